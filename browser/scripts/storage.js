// The reader's work in localStorage. It is kept as many records, each of them a small work file,
// and read as their union. A tab writes records of its own, so two tabs never overwrite each other.
import { BadFile, FORMAT, VERSION, merge, noWork, parse, stringify } from "./work-file.js";

const PREFIX = `${FORMAT}:${VERSION}:`;
const unsaved = new Map(); // records that the browser refused, which last as long as the page
const listeners = [];
let [records, union] = [readRecords(), null];

export const work = () => (union ??= merge(...records.values(), ...unsaved.values()));
export const record = (key) => records.get(PREFIX + key) ?? noWork();

/** Why the work is not being kept: "blocked" or "full". Otherwise null. */
export const trouble = () => (!storage() ? "blocked" : unsaved.size ? "full" : null);

/** Call the listener now, and whenever the work changes, in this tab or another. */
export function watch(listener) {
  listeners.push(listener);
  listener();
}

/** Write a record, or else hold it in memory. */
export function keep(key, lot) {
  unsaved.set(key, lot);
  for (const each of unsaved) if (store(...each)) unsaved.delete(each[0]);
  announce();
}

/** Write a record or do nothing, and say which. */
export function keepIfThereIsRoom(key, lot) {
  const isStored = store(key, lot);
  announce();
  return isStored;
}

function store(key, lot) {
  try {
    localStorage.setItem(PREFIX + key, stringify(lot));
  } catch {
    return false;
  }
  records.set(PREFIX + key, lot);
  return true;
}

function storage() {
  try {
    return localStorage.length >= 0 && localStorage;
  } catch {
    return null;
  }
}

function readRecords() {
  const found = new Map();
  for (const [key, text] of Object.entries(storage() || {})) {
    try {
      if (key.startsWith(PREFIX)) found.set(key, parse(text));
    } catch (error) {
      if (!(error instanceof BadFile)) throw error; // one damaged record must not hide the rest
    }
  }
  return found;
}

function announce() {
  union = null;
  listeners.forEach((listener) => listener());
}

function readAgain() {
  records = readRecords();
  announce();
}
addEventListener("storage", ({ key }) => (key === null || key.startsWith(PREFIX)) && readAgain());
addEventListener("pageshow", ({ persisted }) => persisted && readAgain()); // after Back
