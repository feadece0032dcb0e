/* Stored runs of TabNet with each change of the modern recipe. One view adds the changes in turn to the
   paper's recipe, and the other takes each away from the default. A dot is one seed's error over XGBoost's.
   Choosing a change shows its effect on the error, the time and the zeros in the masks. */
defineFigure(({ changes, tables }, publish) => {
  let [chosen, isAdding, change] = [0, true, 2];
  const [plot, numbers] = [svg("g"), readout()];
  const then = (apply) => () => {
    apply();
    draw();
  };
  const tableButtons = tables.map(({ name }, t) => button(name, then(() => (chosen = t))));
  const viewButtons = ["Add in turn", "Take one away"].map((name, v) => button(name, then(() => {
    isAdding = v === 0;
    change = Math.max(change, isAdding ? 0 : 1);
  })));
  const changeButtons = changes.map((name, c) => button(name, then(() => {
    change = c;
    isAdding ||= c === 0; // the others are built on the basics
  })));

  /* One very bad seed would squeeze all the other dots together, so a wide range gets a log scale. */
  function axisFor(ratios) {
    const isLog = Math.max(...ratios) > 3;
    const place = isLog ? Math.log2 : (ratio) => ratio;
    const [least, most] = [place(Math.min(...ratios)), place(Math.max(...ratios))];
    const step = isLog ? 1 : [0.05, 0.1, 0.2, 0.5, 1].find((size) => most - least < 4 * size);
    const places = range(Math.ceil(most / step) - Math.floor(least / step) + 1).map((k) => (Math.floor(least / step) + k) * step);
    const along = scale([places[0], places.at(-1)], [122, 314]);
    const ticks = places.map((at) => (isLog ? [2 ** at, String(2 ** at)] : [at, fixed(at, step < 0.1 ? 2 : 1)]));
    return { x: (ratio) => along(place(ratio)), ticks, isLog };
  }

  function draw() {
    const find = (wanted) => tables[chosen].runs.find((run) => run.changes.join() === wanted.join());
    const [upTo, without] = [(c) => find(changes.slice(0, c)), (c) => find(changes.filter((_, other) => other !== c))];
    const lines = isAdding
      ? [["paper", upTo(0), -1], ...changes.map((name, c) => [`+ ${name}`, upTo(c + 1), c])]
      : [["default", find(changes), -1], ...changes.slice(1).map((name, c) => [`− ${name}`, without(c + 1), c + 1])];
    const { x, ticks, isLog } = axisFor(lines.flatMap(([, run]) => run.ratios).concat(1));
    const y = scale([-0.5, lines.length - 0.5], [20, 228]);
    redraw(plot,
      ticks.map(([tick, text]) => [line([[x(tick), 20], [x(tick), 228]], { class: "grid" }), label([x(tick), 243], text, NOTE)]),
      line([[x(1), 16], [x(1), 228]], { class: "axis dashed" }), label([x(1), 12], "XGBoost", NOTE),
      label([211, 261], isLog ? "error over XGBoost’s, log scale" : "test error over XGBoost’s", NOTE),
      isAdding && line(lines.map(([, run], k) => [x(mean(run.ratios)), y(k)]), { class: "axis" }),
      lines.map(([name, run, c], k) => [
        label([112, y(k) + 4], name, { ...END, "font-weight": c === change ? 700 : 400 }),
        run.ratios.map((ratio) => dot([x(ratio), y(k)], c === change ? 5 : 3.5, { fill: tint(c === change ? "mask" : "feature", 0.8) }))]));
    const [off, on] = isAdding ? [upTo(change), upTo(change + 1)] : [without(change), find(changes)];
    redraw(numbers,
      para(strong("mask", changes[change]), isAdding ? ", after the changes above it" : ", with all the other changes"),
      table(["", "without", "with"], [
        ["error ratio", ...[off, on].map((run) => fixed(mean(run.ratios), 3))],
        ["seconds to fit", ...[off, on].map((run) => fixed(run.seconds, 1))],
        ["zeros in the masks", ...[off, on].map((run) => `${fixed(100 * run.zeros, 0)}%`)]]));
    for (const [buttons, pressed] of [[tableButtons, chosen], [viewButtons, isAdding ? 0 : 1], [changeButtons, change]])
      buttons.forEach((each, k) => each.setAttribute("aria-pressed", k === pressed));
    publish({ without: mean(off.ratios), within: mean(on.ratios) });
  }
  draw();
  return [
    prompt("Choose a table, a view and a change. Each dot is a seed, and further left is better."),
    controls(tableButtons, html("span", { style: "flex:1" }), viewButtons),
    panels(canvas(330, 268, "Error with each change", plot), html("div", {}, controls(changeButtons), numbers)),
  ];
});
