// The strip of the whole run, and the heading that says where in it the page is.

class Timeline {
  constructor(run, go) {
    this.run = run;
    this.slider = find("#timeline input");
    this.slider.max = run.end;
    this.slider.addEventListener("input", () => go(this.slider.valueAsNumber));
    find("#timeline").style.setProperty("--half-step", this.share(0.5));
    this.drawLevels();
    this.drawMarks();
  }

  share(places) {
    return `${(100 * places) / (this.run.end + 1)}%`;
  }

  drawLevels() {
    const { run } = this;
    const starts = [0, ...run.placesOf(({ index, level }) => index && level !== run.steps[index - 1].level)];
    const bands = starts.map((start, i) => {
      const width = (starts[i + 1] ?? run.end + 1) - start;
      const level = run.stepAt(start)?.level ?? run.openingLevel;
      const style = `left: ${this.share(start)}; width: ${this.share(width)}`;
      return element("div", { style }, width > run.end / 12 ? `Level ${level}` : `${level}`);
    });
    refill(find("#timeline .bands"), bands);
  }

  drawMarks() {
    const { run } = this;
    const withVerdict = (...verdicts) => run.placesOf(({ verdict }) => verdicts.includes(verdict));
    const changes = run.versions.filter(({ at }) => at !== null).map(({ at }) => run.placeAfter(at));
    // Later kinds are drawn over earlier ones. The last two numbers are a mark's top and height, of 46.
    const kinds = [
      ["as predicted", "good", withVerdict("held"), 38, 8],
      ["probe or no model", "accent", withVerdict("probe", "modelless"), 38, 8],
      ["reset", "muted", withVerdict("reset"), 30, 16],
      ["level lost", "warn", run.placesOf(({ outcome }) => outcome === "lost"), 26, 20],
      ["mispredicted", "bad", withVerdict("refuted"), 28, 18],
      ["model changed", "changed", changes, 19, 4],
    ].filter(([, , places]) => places.length);
    const paths = kinds.map(([, tone, places, top, height]) =>
      shape("path", {
        class: tone,
        d: places.map((at) => `M${at + 0.15} ${top}h.7v${height}h-.7z`).join(""),
      }),
    );
    filled(find("#timeline svg"), { viewBox: `0 0 ${run.end + 1} 46` }, paths);
    refill(
      find("#legend"),
      kinds.map(([name, tone]) => element("span", { class: tone }, name)),
    );
  }

  show(at) {
    const step = this.run.stepAt(at);
    const title = step ? `Step ${step.index}` : "Opening";
    const details = step
      ? `level ${step.level} · ${actionWords(step.action)}`
      : `level ${this.run.openingLevel}`;
    refill(find("#place"), title, element("span", {}, ` · ${details}`));
    const badges = [VERDICTS[step?.verdict], OUTCOMES[step?.outcome]].filter((each) => each?.name);
    refill(
      find("#badges"),
      badges.map(({ name, tone }) => element("span", { class: `badge ${tone}` }, name)),
    );
    this.slider.value = at;
    this.slider.setAttribute(
      "aria-valuetext",
      [title, details, ...badges.map(({ name }) => name)].join(", "),
    );
    find("#timeline .cursor").style.left = this.share(at + 0.5);
  }
}
