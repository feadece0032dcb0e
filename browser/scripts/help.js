// The Hint and Solution buttons, which open the folds that the page came with.

export function setUpHelp(box, hintButton, solutionButton) {
  const hints = [...box.querySelectorAll("details.help")];
  const solution = hints.pop();
  const nextHint = () => hints.find((hint) => !hint.open);

  hintButton.addEventListener("click", () => {
    const next = nextHint();
    if (next) next.open = true;
    else hints.forEach((hint) => (hint.open = false));
  });
  solutionButton.addEventListener("click", () => (solution.open = !solution.open));

  for (const fold of [...hints, solution]) {
    fold.addEventListener("toggle", () => {
      hintButton.textContent = !nextHint() ? "Hide hints" : hints.some((hint) => hint.open) ? "Next hint" : "Hint";
      solutionButton.setAttribute("aria-expanded", solution.open);
      // A closed fold is hidden, and would take the keyboard's place with it.
      if (!fold.open && fold.hadFocus) (fold === solution ? solutionButton : hintButton).focus();
      fold.hadFocus = false;
    });
    fold.querySelector("summary").addEventListener("click", () => (fold.hadFocus = true));
  }
}
