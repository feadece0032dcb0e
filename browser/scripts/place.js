// Remember where the reader was, and offer it on the landing page.
import { addressOf, addressOfExercise, chapterAt, chapters, exercises } from "./course.js";
import { element, link, para, redraw } from "./dom.js";
import { nSolvedInAll } from "./progress.js";
import { watch } from "./storage.js";
import { timeOf } from "./work-file.js";
import { attemptsAt, repliesTo } from "./work.js";

const KEY = "tabnet-course-place:1";

export function rememberPlace() {
  const chapter = chapterAt(location.pathname);
  if (!chapter) return;
  const headings = [...document.querySelectorAll("article section > h2")];
  function save() {
    const heading = headings.findLast((each) => each.getBoundingClientRect().top < innerHeight / 2);
    const place = { page: chapter.page, anchor: heading?.parentElement.id, detail: heading?.innerText.replace(/#$/, ""), time: Date.now() };
    try {
      localStorage.setItem(KEY, JSON.stringify(place));
    } catch {
      // A place is not worth a notice.
    }
  }
  let timer;
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(save, 300);
  });
  save();
}

export function offerToContinue(node) {
  watch(() => {
    const [place] = [...placeRead(), ...placesWorked()].sort((a, b) => b.time - a.time);
    node.hidden = !place;
    if (!place) return;
    redraw(node,
      link(place.address, element("b", {}, "Continue where you left off"), " ", element("span", {}, place.chapter.title, place.detail && ` › ${place.detail}`)),
      para(link(addressOf("your-work"), `${nSolvedInAll()} of ${exercises.size} exercises solved`)));
  });
}

function placeRead() {
  try {
    const { page, anchor, detail, time } = JSON.parse(localStorage.getItem(KEY));
    return chapters.filter((chapter) => chapter.page === page).map((chapter) => ({ chapter, address: addressOf(page, anchor), detail, time }));
  } catch {
    return []; // there is none yet, or storage is blocked
  }
}

function* placesWorked() {
  for (const { name, number, title, chapter } of exercises.values()) {
    const newest = attemptsAt(name).at(-1);
    if (newest) yield { chapter, address: addressOfExercise(name), detail: `Exercise ${number}: ${title}`, time: timeOf(newest) };
  }
  for (const chapter of chapters) {
    for (const reply of repliesTo(chapter.quiz).values()) yield { chapter, address: addressOf(chapter.page, "quiz"), detail: "Quiz", time: timeOf(reply) };
  }
}
