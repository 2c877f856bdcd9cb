// The charts of levels cleared and of cost, both against the actions taken.

const MARGIN = { left: 44, right: 10, top: 8, bottom: 34 };
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
const dollars = (value) => `$${value >= 0.1 && value < 10 ? value.toFixed(2) : compact(value)}`;

// Round values from 0, of which the last is at least `most`.
function roundTicks(most, wanted, smallest = 0) {
  const rough = Math.max((most || 1) / wanted, smallest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * [1, 2, 5, 10].find((times) => times * power >= rough);
  return Array.from({ length: Math.ceil((most || 1) / gap - 1e-9) + 1 }, (_, i) => i * gap);
}

class Plot {
  constructor(box, go) {
    this.box = box;
    this.at = 0;
    new ResizeObserver(() => this.draw()).observe(box);
    box.addEventListener("click", ({ clientX }) => {
      const [left, right] = [this.x(0), this.x(1)];
      go(Math.round((clientX - box.getBoundingClientRect().left - left) / (right - left)));
    });
  }

  // `lines` maps a class to its [x, y] points. `smallest` is the least gap between marks on the y axis.
  set(name, lines, label, smallest) {
    Object.assign(this, { name, lines, label, smallest });
    this.draw();
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.box;
    const most = (axis) =>
      Object.values(this.lines).reduce((top, points) => Math.max(top, points.at(-1)[axis]), 0);
    const right = Math.max(1, most(0));
    const xs = roundTicks(right, width / 80, 1).filter((tick) => tick <= right);
    const ys = roundTicks(most(1), 5, this.smallest);
    const x = (this.x = (value) => MARGIN.left + (value / right) * (width - MARGIN.left - MARGIN.right));
    const y = (value) => height - MARGIN.bottom - (value / ys.at(-1)) * (height - MARGIN.top - MARGIN.bottom);
    const text = (left, top, anchor, words) =>
      shape("text", { x: left, y: top, "text-anchor": anchor }, words);
    const stairs = (points) =>
      `M${x(0)} ${y(0)}${points.map(([a, b]) => `H${x(a).toFixed(1)}V${y(b).toFixed(1)}`).join("")}`;
    this.cursor = shape("path", { class: "cursor", d: `M0 ${MARGIN.top}V${y(0)}` });
    const parts = [
      shape("path", {
        class: "rule",
        d: ys.map((tick) => `M${x(0)} ${Math.round(y(tick)) + 0.5}H${x(right)}`).join(""),
      }),
      ...ys.map((tick) => text(x(0) - 8, y(tick) + 4, "end", this.label(tick))),
      ...xs.map((tick) => text(x(tick), y(0) + 16, "middle", tick.toLocaleString("en"))),
      text(x(right / 2), height - 2, "middle", "actions"),
      ...Object.entries(this.lines).map(([name, points]) =>
        shape("path", { class: name, d: stairs(points) }),
      ),
      this.cursor,
    ];
    refill(
      this.box,
      shape("svg", { role: "img", "aria-label": `${this.name}, against the actions taken` }, parts),
    );
    this.show(this.at);
  }

  show(at) {
    this.at = at;
    this.cursor.setAttribute("transform", `translate(${this.x(at)})`);
  }
}

function progressChart(run, go) {
  const cleared = run.levels.filter((level) => level.cleared);
  const agent = [
    ...cleared.map(({ at, actions }, index) => [at + actions, index + 1]),
    [run.end, cleared.length],
  ];
  const baseline = [[0, 0]];
  for (const level of run.levels) {
    if (level.baseline) baseline.push([baseline.at(-1)[0] + level.baseline, level.number + 1]);
  }
  const plot = new Plot(find("#progress .plot"), go);
  plot.set("Levels cleared", { baseline, agent }, String, 1);
  return plot;
}

function costMeasures(run) {
  const seconds = run.seconds.at(-1);
  const [unit, size] = seconds > 3 * 3600 ? ["h", 3600] : seconds > 180 ? ["min", 60] : ["s", 1];
  return [
    { name: "Dollars", values: run.dollars, label: dollars, isPartial: run.unpriced > 0 },
    { name: "Tokens", values: run.tokens, label: compact, smallest: 1 },
    {
      name: "Time",
      values: run.seconds.map((value) => value / size),
      label: (value) => `${compact(value)} ${unit}`,
    },
  ].filter(({ values }) => values.at(-1) > 0);
}

class CostChart {
  constructor(run, go) {
    const measures = costMeasures(run);
    if (!measures.length) {
      refill(find("#cost .plot"), element("p", {}, "The log records no cost, tokens or times."));
      return;
    }
    this.plot = new Plot(find("#cost .plot"), go);
    for (const measure of measures)
      measure.button = element("button", { onclick: () => this.choose(measure) }, measure.name);
    refill(
      find("#cost .choices"),
      measures.map(({ button }) => button),
    );
    this.choose(measures[0]);
  }

  choose(measure) {
    this.measure = measure;
    for (const button of find("#cost .choices").children)
      button.setAttribute("aria-pressed", button === measure.button);
    this.plot.set(
      measure.name,
      { agent: measure.values.map((value, at) => [at, value]) },
      measure.label,
      measure.smallest,
    );
    this.show(this.plot.at);
  }

  show(at) {
    if (!this.plot) return;
    const { label, values, isPartial } = this.measure;
    this.plot.show(at);
    find("#cost output").value = `${isPartial ? "at least " : ""}${label(values[at] ?? 0)} so far`;
  }
}
