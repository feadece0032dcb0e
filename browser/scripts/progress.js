// How far the reader is with each chapter, and its mark in the sidebar.
import { chapterAt } from "./course.js";
import { element, redraw } from "./dom.js";
import { watch } from "./storage.js";
import { attemptsAt, repliesTo, solvedSourceOf } from "./work.js";

export const stateOf = (name) => (solvedSourceOf(name) !== undefined ? "solved" : attemptsAt(name).length ? "begun" : "new");

export function progressIn({ exercises, quiz, questions }) {
  const states = exercises.map(({ name }) => stateOf(name));
  const replies = repliesTo(quiz);
  const nAnswered = questions.filter(({ text }) => replies.has(text)).length;
  return {
    nSolved: states.filter((state) => state === "solved").length,
    nAnswered,
    nRight: questions.filter(({ text, right }) => replies.get(text)?.answer === right).length,
    isBegun: nAnswered > 0 || states.some((state) => state !== "new"),
  };
}

/** A ring that fills as exercises are solved. */
export const ring = (share) => element("span", { class: "ring", style: `--share: ${share}`, "data-full": share === 1 });

export function showProgressInSidebar() {
  for (const entry of document.querySelectorAll(".bd-docs-nav a.reference")) {
    const chapter = chapterAt(entry.pathname);
    if (!chapter) continue;
    const mark = entry.appendChild(element("span", { class: "chapter-progress", role: "img" }));
    watch(() => {
      const [{ nSolved, isBegun }, n] = [progressIn(chapter), chapter.exercises.length];
      mark.hidden = !isBegun;
      mark.setAttribute("aria-label", `${nSolved} of ${n} exercises solved`);
      redraw(mark, isBegun && [` ${nSolved}/${n}`, ring(nSolved / n)]);
    });
  }
}
