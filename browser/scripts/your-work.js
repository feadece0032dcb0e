// The page that lists all of the reader's work, and downloads and uploads its file.
import { addressOf, addressOfExercise, chapters, exercises } from "./course.js";
import { button, counted, element, link, para, redraw } from "./dom.js";
import { nSolvedInAll, progressIn, ring, stateOf } from "./progress.js";
import { storageNotice } from "./storage-notice.js";
import { trouble, watch, work } from "./storage.js";
import { BadFile, readFile } from "./work-file.js";
import { addUpload, download } from "./work.js";

const WORDS = { solved: "Solved", begun: "Begun", new: "" };

export function showYourWork(node) {
  const [total, list] = [element("div", { class: "total" }), element("div", { class: "chapters" })];
  const status = element("div", { role: "status", class: "tex2jax_ignore" });
  const chooser = element("input", { type: "file", accept: ".json,application/json", hidden: "" });
  chooser.addEventListener("change", async () => {
    const [file] = chooser.files;
    if (file) redraw(status, await upload(file));
    chooser.value = ""; // or choosing the same file again would do nothing
  });
  const controls = element("div", { class: "work-controls" }, button("Download your work", download), button("Upload a file", () => chooser.click()), chooser);
  redraw(node, element("div", { class: "overview" }, total, controls), storageNotice(), status, list);

  watch(() => {
    const sum = (count) => chapters.map(count).reduce((a, b) => a + b);
    const nSolved = nSolvedInAll();
    const nUnknown = [...work().exercises.keys()].filter((name) => !exercises.has(name)).length;
    redraw(total, ring(nSolved / exercises.size), element("div", {},
      para(element("b", {}, `${nSolved} of ${exercises.size} exercises solved`)),
      para(`${sum((chapter) => progressIn(chapter).nRight)} of ${sum((chapter) => chapter.questions.length)} quiz questions right`)));
    redraw(list, chapters.map(drawChapter),
      nUnknown > 0 && para(`Your work also has ${counted(nUnknown, "exercise")} from another edition of the course, which your file will keep.`));
  });
}

function drawChapter(chapter) {
  const [{ nSolved, nAnswered, nRight }, nQuestions] = [progressIn(chapter), chapter.questions.length];
  const row = (state, number, title, words) =>
    element("li", { "data-progress": state }, element("span", { class: "number" }, number), " ", title, " ", element("span", { class: "state" }, words));
  const quizState = nRight === nQuestions ? "solved" : nAnswered ? "begun" : "new";
  return element("div", { class: "chapter" },
    element("h2", {}, link(addressOf(chapter.page), chapter.title), " ",
      element("span", { class: "chapter-progress" }, `${nSolved}/${chapter.exercises.length}`, ring(nSolved / chapter.exercises.length))),
    element("ul", {},
      chapter.exercises.map(({ name, number, title }) => row(stateOf(name), number, link(addressOfExercise(name), title), WORDS[stateOf(name)])),
      row(quizState, "", link(addressOf(chapter.page, "quiz"), "Quiz"), nAnswered > 0 && `${nRight} of ${nQuestions} right`)));
}

async function upload(file) {
  const refusal = (why) => element("div", { class: "verdict wrong" }, para(`${file.name} could not be added. ${why} Your work here is unchanged.`));
  let lot;
  try {
    lot = await readFile(file);
  } catch (error) {
    return refusal(error instanceof BadFile ? error.message : "The browser could not read it.");
  }
  if (!addUpload(lot)) return refusal(trouble() === "blocked" ? "This browser blocks storage for this site." : "This browser’s storage has no room for it.");
  const nReplies = [...lot.quizzes.values()].reduce((n, replies) => n + replies.size, 0);
  return element("div", { class: "verdict solved" },
    para(`Added ${file.name}, with work on ${counted(lot.exercises.size, "exercise")} and ${counted(nReplies, "quiz question")}. All that was here is kept too.`));
}
