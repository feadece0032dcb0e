// The format that carries a reader's work, as docs/work-file.md describes it.
//
// In memory, work is { exercises: Map(name → versions), quizzes: Map(name → Map(question → reply)) }.
// They are Maps because a file may use any name, even "__proto__".

export const FILE_NAME = "tabnet-course-work.json";
export const FORMAT = "tabnet-course-work";
export const VERSION = 1;
const MOST_BYTES = 10_000_000;
const TIME = /^(?!0000|9999)\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?$/;

export class BadFile extends Error {}

export const noWork = () => ({ exercises: new Map(), quizzes: new Map() });
export const timeOf = (entry) => Date.parse(entry.saved);

export async function readFile(file) {
  if (file.size > MOST_BYTES) throw new BadFile("It is larger than 10 MB, which is the limit.");
  const bytes = await file.arrayBuffer();
  try {
    return parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes)); // which drops a byte order mark
  } catch (error) {
    throw error instanceof BadFile ? error : new BadFile("It is not UTF-8 text, so it is damaged or is another kind of file.");
  }
}

export function parse(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw new BadFile("It is not JSON, so it is damaged or is another kind of file.");
  }
  if (file?.format !== FORMAT) throw new BadFile(`It is not a file of work from this course. Look for ${FILE_NAME}.`);
  insist(Number.isInteger(file.version) && file.version >= 1, "its version");
  if (file.version > VERSION) {
    throw new BadFile(`It is from a newer edition of the course: its format is version ${file.version}, and this site reads up to ${VERSION}.`);
  }
  const exercises = mapOf(file.exercises ?? {}, "its list of exercises", (versions, name) => {
    const where = `the exercise “${name.slice(0, 60)}”`;
    insist(Array.isArray(versions), where);
    return versions.map((each) => {
      insist(typeof each?.source === "string" && typeof each.solved === "boolean", where);
      return { ...each, saved: inUtc(each.saved, where) };
    });
  });
  const quizzes = mapOf(file.quizzes ?? {}, "its list of quizzes", (replies, name) => {
    const where = `the quiz “${name.slice(0, 60)}”`;
    return mapOf(replies, where, (reply) => {
      insist(typeof reply?.answer === "string", where);
      return { ...reply, saved: inUtc(reply.saved, where) };
    });
  });
  return { exercises, quizzes };
}

export function stringify({ exercises, quizzes }, indent) {
  const plain = (_, value) => (value instanceof Map ? Object.fromEntries(value) : value);
  return JSON.stringify({ format: FORMAT, version: VERSION, exercises, quizzes }, plain, indent);
}

/** The union of several lots of work. Each exercise's versions come out oldest first. */
export function merge(...lots) {
  const [bySource, quizzes] = [new Map(), new Map()];
  const inner = (map, name) => map.get(name) ?? map.set(name, new Map()).get(name);
  const later = (known, other) => (known && timeOf(known) >= timeOf(other) ? known : other);
  for (const lot of lots) {
    for (const [name, versions] of lot.exercises) {
      const all = inner(bySource, name);
      for (const version of versions) {
        const known = all.get(version.source);
        all.set(version.source, { ...later(known, version), solved: version.solved || Boolean(known?.solved) });
      }
    }
    for (const [name, replies] of lot.quizzes) {
      const all = inner(quizzes, name);
      for (const [question, reply] of replies) all.set(question, later(all.get(question), reply));
    }
  }
  const inOrder = ([name, all]) => [name, [...all.values()].sort((a, b) => timeOf(a) - timeOf(b))];
  return { exercises: new Map([...bySource].map(inOrder)), quizzes };
}

/** A time with no zone is in UTC already. */
function inUtc(text, where) {
  const match = typeof text === "string" && TIME.exec(text);
  const time = match ? Date.parse(text.replace(" ", "T") + (match[1] ? "" : "Z")) : NaN;
  insist(Number.isFinite(time), where);
  return new Date(time).toISOString();
}

function insist(isSound, where) {
  if (!isSound) throw new BadFile(`It is damaged, at ${where}.`);
}

function mapOf(object, where, read) {
  insist(object && typeof object === "object" && !Array.isArray(object), where);
  return new Map(Object.entries(object).map(([name, value]) => [name, read(value, name)]));
}
