/* A multiple-choice quiz. Choosing an option marks it and explains why it is right or wrong. */
defineFigure(({ question: questions }, publish, onSite) => {
  const firstTries = questions.map(() => null);
  const tally = html("p", { class: "prompt", "aria-live": "polite" });
  // Text between backticks is code.
  const prose = (text) => text.split("`").map((part, i) => (i % 2 ? html("code", {}, part) : part));
  let [save, isRestored] = [() => {}, false];

  function draw() {
    const tried = firstTries.filter((wasRight) => wasRight !== null);
    // What is saved is the last answer, which need not have been the first.
    const when = isRestored ? ", with your saved answers" : " at the first try";
    redraw(tally, tried.length
      ? `${tried.filter(Boolean).length} of ${tried.length} right${when}. Choose the other options to see why they fail.`
      : "Choose an option to see whether it is right, and why.");
    publish({ firstTries });
  }

  function option({ text, why, right = false }, number) {
    const verdict = html("div", { "aria-live": "polite" });
    function mark() {
      firstTries[number] ??= right;
      choice.className = right ? "right" : "wrong";
      redraw(verdict, para(strong(right ? "mask" : "gradient", right ? "Right. " : "No. "), prose(why)));
      draw();
    }
    const choice = button(prose(text), () => {
      // Reading why the other options fail does not take back a right answer.
      if (!choice.parentNode.querySelector(".right")) save(questions[number].text, text);
      mark();
    });
    return { text, mark, nodes: [choice, verdict] };
  }

  const options = questions.map((question, number) => question.option.map((each) => option(each, number)));
  draw();
  onSite((site) => {
    save = site.save;
    const saved = questions.flatMap(({ text }, number) => options[number].filter((each) => each.text === site.savedAnswer(text)));
    isRestored = saved.length > 0;
    saved.forEach((each) => each.mark());
  });
  return [
    questions.map(({ text }, number) =>
      html("fieldset", {}, html("legend", {}, `${number + 1}. `, prose(text)), options[number].map((each) => each.nodes))),
    tally,
  ];
}, `
  fieldset { min-width: 0; margin: 0 0 18px; padding: 0; border: 0; }
  legend { margin-bottom: 4px; padding: 0; font-weight: 600; }
  fieldset button { display: block; width: 100%; margin-top: 6px; padding: 7px 12px; font-size: 15px; text-align: left; }
  fieldset p { margin: 6px 12px 10px; font-size: 14px; }
  fieldset b { white-space: normal; }
  button.right { border-color: var(--mask); background: ${tint("mask", 0.16)}; }
  button.wrong { border-color: var(--gradient); background: ${tint("gradient", 0.1)}; }
  code { font-size: .92em; }
`);
