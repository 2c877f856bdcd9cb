// The list of the model's versions, and the text of one. It follows the step, unless another is chosen.

class ModelHistory {
  constructor(run, go) {
    this.run = run;
    this.list = find("#model .versions");
    this.whole = find("#model input");
    this.whole.addEventListener("change", () => this.draw());
    const buttons = run.versions.map((version, index) => {
      const onclick = () => {
        if (version.at !== null) go(run.placeAfter(version.at));
        this.choose(index);
      };
      const when = version.at === null ? "" : version.at < run.end ? `step ${version.at}` : "end";
      return element(
        "button",
        { onclick },
        version.title,
        element("span", { class: "muted" }, when),
        diffSize(version),
      );
    });
    refill(this.list, buttons);
  }

  show(at) {
    this.choose(
      Math.max(
        0,
        this.run.versions.findLastIndex((version) => version.at < at),
      ),
    );
  }

  choose(index) {
    if (index === this.chosen) return;
    this.chosen = index;
    [...this.list.children].forEach((button, i) => button.setAttribute("aria-pressed", i === index));
    // Not scrollIntoView, which would move the page too.
    this.list.scrollTop = this.list.children[index].offsetTop - this.list.clientHeight / 2;
    this.draw();
  }

  draw() {
    const version = this.run.versions[this.chosen];
    const isUndated = version.at === null;
    find("#model output").value = isUndated
      ? `${version.name}, as found beside the log, which does not say when it changed`
      : `${version.title}, ${version.name}`;
    refill(find("#model .source"), diffView(version, this.whole.checked)).scrollTop = 0;
  }
}
