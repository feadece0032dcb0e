// What the reader has done, and the ways to add to it. Nothing here removes anything.
import { exercises } from "./course.js";
import { element } from "./dom.js";
import { keep, keepIfThereIsRoom, record, work } from "./storage.js";
import { FILE_NAME, merge, noWork, stringify, timeOf } from "./work-file.js";

const draftKeys = new Map(); // for each exercise, the one record that typing in this tab replaces

export const versionsOf = (name) => work().exercises.get(name) ?? [];
export const draftOf = (name) => versionsOf(name).at(-1)?.source;
export const solvedSourceOf = (name) => versionsOf(name).findLast((version) => version.solved)?.source;
export const repliesTo = (quiz) => work().quizzes.get(quiz) ?? new Map();

/** The versions that are the reader's own. Reset saves the stub, and that is not one. */
export const attemptsAt = (name) => versionsOf(name).filter(({ source }) => source.trim() && source !== exercises.get(name).stub);

export function saveDraft(name, source) {
  if (!draftKeys.has(name)) draftKeys.set(name, newKey(name));
  keep(draftKeys.get(name), oneVersion(name, { source, saved: after(versionsOf(name).at(-1)), solved: false }));
}

/** Leave the present draft for good, so that the next typing starts a new version. */
export const closeDraft = (name) => draftKeys.delete(name);

/** The reader may have typed on while the source was checked. If so, that stays their draft. */
export function saveSolved(name, source, textNow) {
  const newest = versionsOf(name).at(-1);
  if (newest?.solved && newest.source === source) return;
  keep(newKey(name), oneVersion(name, { source, saved: after(newest), solved: true }));
  if (textNow !== source) saveDraft(name, textNow);
}

export function saveReply(quiz, question, answer) {
  const reply = { answer, saved: after(repliesTo(quiz).get(question)) };
  keep(`quiz:${quiz}:${question}`, { ...noWork(), quizzes: new Map([[quiz, new Map([[question, reply]])]]) });
}

/** Add a file's work, all of it or none, and say which. */
export const addUpload = (lot) => keepIfThereIsRoom("uploads", merge(record("uploads"), lot));

export function download() {
  const href = URL.createObjectURL(new Blob([`${stringify(work(), 1)}\n`], { type: "application/json" }));
  element("a", { href, download: FILE_NAME }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const oneVersion = (name, version) => ({ ...noWork(), exercises: new Map([[name, [version]]]) });
const newKey = (name) => `exercise:${name}:${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;

// New work must come last, even after a file from a machine whose clock is ahead.
const after = (entry) => new Date(Math.max(Date.now(), entry ? timeOf(entry) + 1 : 0)).toISOString();
