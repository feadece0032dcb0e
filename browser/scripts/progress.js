// How far the reader is with each chapter, and its mark in the sidebar.
import { addressOf, chapterAt, exercises } from "./course.js";
import { element, redraw } from "./dom.js";
import { watch, work } from "./storage.js";
import { attemptsAt, repliesTo, solvedSourceOf } from "./work.js";

export const stateOf = (name) => (solvedSourceOf(name) !== undefined ? "solved" : attemptsAt(name).length ? "begun" : "new");

export function progressIn({ exercises: own, quiz, questions }) {
  const states = own.map(({ name }) => stateOf(name));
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

export const nSolvedInAll = () => [...exercises.keys()].filter((name) => stateOf(name) === "solved").length;

export function showProgressInSidebar() {
  for (const entry of document.querySelectorAll(".bd-docs-nav a.reference")) {
    const chapter = chapterAt(entry.pathname);
    if (chapter) entry.append(mark(chapter.exercises.length, () => progressIn(chapter)));
  }
  // The page that lists it all is among the appendices, so give it a way in from the top.
  const overall = () => ({ nSolved: nSolvedInAll(), isBegun: work().exercises.size + work().quizzes.size > 0 });
  const line = element("li", { class: "toctree-l1 overall-progress" },
    element("a", { class: "reference", href: addressOf("your-work") }, "Your progress", mark(exercises.size, overall)));
  document.querySelector(".bd-sidenav__home-link")?.append(line);
}

function mark(n, progress) {
  const node = element("span", { class: "chapter-progress", role: "img" });
  watch(() => {
    const { nSolved, isBegun } = progress();
    node.hidden = !isBegun;
    node.setAttribute("aria-label", `${nSolved} of ${n} exercises solved`);
    redraw(node, isBegun && [` ${nSolved}/${n}`, ring(nSolved / n)]);
  });
  return node;
}
