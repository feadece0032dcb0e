/* Two scores as a point in the plane, and all possible masks as the line segment from (1, 0) to
   (0, 1). A circle grows from the point until it touches the segment, at the sparsemax. From
   the two shaded regions, it touches an end, where one weight is exactly zero. */
defineFigure((_, publish) => {
  const LIMITS = [-0.9, 2.1];
  let scores = [1.1, 0.7];
  const setScores = (values) => {
    scores = values.map((value) => snap(clamp(value, -0.75, 1.95), 0.05));
    draw();
  };
  const [x, y] = [scale(LIMITS, [0, 300]), scale(LIMITS, [300, 0])];
  const place = ([z1, z2]) => [x(z1), y(z2)];
  const region = (corners) => svg("polygon", { points: corners.map(place).join(" "), fill: "var(--rule)", opacity: 0.55 });

  const marks = svg("g");
  const point = handle({
    name: "The two scores, as one point",
    onDrag: (px, py) => setScores([x.invert(px), y.invert(py)]),
    onNudge: (right, up) => setScores([scores[0] + 0.05 * right, scores[1] + 0.05 * up]),
  });
  const plane = canvas(300, 300, "The plane of two scores",
    region([[0.1, -0.9], [2.1, 1.1], [2.1, -0.9]]), region([[-0.9, 0.1], [1.1, 2.1], [-0.9, 2.1]]),
    line([[0, y(0)], [300, y(0)]], { class: "axis" }), line([[x(0), 0], [x(0), 300]], { class: "axis" }),
    label([296, y(0) - 7], "z₁", END), label([x(0) + 7, 14], "z₂", START),
    label([x(1), y(0) + 21], "1", NOTE), label([x(0) - 16, y(1) + 4], "1", NOTE),
    label([292, 290], "lands on (1, 0)", { ...NOTE, ...END }), label([6, 18], "lands on", { ...NOTE, ...START }),
    label([6, 33], "(0, 1)", { ...NOTE, ...START }),
    line([place([1, 0]), place([0, 1])], { ...stroke("mask", 4), "stroke-linecap": "round" }),
    marks, point);

  const numbers = readout();
  function draw() {
    const p = sparsemax(scores);
    const distance = Math.hypot(p[0] - scores[0], p[1] - scores[1]);
    redraw(marks,
      dot(place(scores), x(distance) - x(0), { fill: tint("score", 0.08), ...stroke("score", 1) }),
      line([place(scores), place(p)], { class: "axis dashed" }),
      dot(place(p), 7, { fill: "none", ...stroke("mask", 3.5) }));
    point.place(place(scores), scores[0], tuple(scores));
    redraw(numbers,
      para("scores z = ", strong("score", tuple(scores))),
      para("nearest mask p = ", strong("mask", bracketed(writeShares(p, 3)))),
      para("z − p = ", html("b", {}, tuple(scores.map((z, j) => z - p[j]), 3))),
      para(p.includes(0) ? "One weight has hit 0, and can fall no further." : "Both scores moved by the same amount."));
    publish({ scores, sparsemax: p });
  }
  draw();
  return [prompt("Drag the blue point into a shaded region, and out again."), panels(plane, numbers), controls(resetButton())];
});
