// The fold that lists an exercise's other versions, and lets the reader take one back.
import { button, element, para, redraw } from "./dom.js";
import { watch } from "./storage.js";
import { attemptsAt } from "./work.js";

const AT_A_TIME = 10;
const when = (saved) => new Date(saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function versionsFold(name, textNow, onChoose) {
  const [summary, list] = [element("summary"), element("div")];
  const fold = element("details", { class: "versions tex2jax_ignore", ontoggle: draw }, summary, list);
  let nShown = AT_A_TIME;

  const entry = ({ source, saved, solved }) =>
    element("div", { class: "version" },
      para(element("span", {}, when(saved), solved && element("b", {}, " Solved")), button("Use this version", () => {
        fold.open = false;
        onChoose(source);
      })),
      element("pre", {}, source.slice(0, 5000)));

  function draw() {
    const text = textNow();
    const others = attemptsAt(name).filter(({ source }) => source !== text).reverse();
    fold.hidden = !others.length;
    summary.textContent = `Your other versions (${others.length})`;
    const showMore = () => draw((nShown += AT_A_TIME));
    redraw(list, fold.open && [others.slice(0, nShown).map(entry), others.length > nShown && button("Show older ones", showMore)]);
  }
  watch(draw);
  return fold;
}
