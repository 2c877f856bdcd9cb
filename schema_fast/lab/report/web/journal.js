// The plan that a step belongs to, with its reason, and what the agent said and did to arrive at it.

const OPEN_KINDS = ["said", "notice", "review", "model"];

class Journal {
  constructor(run, go) {
    this.run = run;
    this.go = go;
    this.panel = find("#agent > div");
  }

  show(at) {
    const { run } = this;
    const step = run.stepAt(at);
    const plan = step?.plan;
    const [first, last] = plan ? [plan.at, plan.at + plan.taken - 1] : [at - 1, at - 1];
    // Within a plan the panel stays as the reader has scrolled and opened it.
    if (first !== this.first) {
      this.first = first;
      const within = (from, to) => run.entries.filter((entry) => from <= entry.at && entry.at <= to);
      refill(
        this.panel,
        !step && this.outlineView(),
        step &&
          (plan
            ? this.planView(plan)
            : element("p", { class: "muted" }, "The log gives no reason for this step.")),
        this.entriesView("What led to it", within(first, last)),
        last === run.end - 1 &&
          this.entriesView(step ? "After the last step" : "Before any step", within(run.end, run.end)),
      );
      this.panel.scrollTop = 0;
    }
    this.panel.querySelectorAll(".plan button").forEach((button, offset) => {
      if (first + offset === at - 1) button.setAttribute("aria-current", "step");
      else button.removeAttribute("aria-current");
    });
  }

  // The opening has no plan of its own, so it lists them all.
  outlineView() {
    const { plans } = this.run;
    const rows = plans.map(({ at, taken, reason }) => {
      const last = this.run.stepAt(at + taken);
      const endings = [last.verdict === "refuted" && VERDICTS.refuted, OUTCOMES[last.outcome]].filter(
        Boolean,
      );
      const steps = element(
        "span",
        { class: "muted" },
        taken > 1 ? `Steps ${at} to ${last.index}` : `Step ${at}`,
      );
      const heading = element(
        "small",
        {},
        steps,
        endings.map(({ name, tone }) => element("span", { class: tone }, name)),
      );
      return element(
        "button",
        { class: "outline", tabindex: -1, onclick: () => this.go(at + 1) },
        heading,
        element("span", {}, reason),
      );
    });
    return [element("h3", {}, counted(plans.length, "plan")), ...rows];
  }

  planView({ at, actions, taken, reason, note, expect, probe }) {
    const size = actions.length ? ` of ${counted(actions.length, "action")}` : "";
    const dropped = taken < actions.length ? `, ${actions.length - taken} not taken` : "";
    const buttons = actions.map((action, offset) => {
      const attributes = {
        disabled: offset >= taken,
        tabindex: -1,
        title: actionWords(action),
        onclick: () => this.go(at + offset + 1),
      };
      return element("button", attributes, parseAction(action).sign);
    });
    return [
      element("h3", {}, `${probe ? "Probe" : "Plan"}${size}${dropped}`),
      element("p", { class: reason ? "reason" : "muted" }, reason || "No reason was given."),
      note && element("p", { class: "muted" }, `Note: ${note}`),
      expect && element("p", { class: "muted" }, `Expects: ${expect.replace("_", " ")}`),
      element("div", { class: "plan" }, buttons),
    ];
  }

  entriesView(title, entries) {
    const isOpen = (entry) =>
      OPEN_KINDS.includes(entry.kind) && (entry.kind !== "model" || entry.version > 0);
    return entries.length
      ? [element("h3", {}, title), ...entries.map((entry) => this.entryView(entry, isOpen(entry)))]
      : [];
  }

  entryView(entry, isOpen) {
    const version = this.run.versions[entry.version];
    const preview = version
      ? diffSize(version)
      : element("span", { class: "preview" }, (entry.text ?? "").trimStart().split("\n", 1)[0].slice(0, 200));
    const summary = element(
      "summary",
      {},
      element("b", {}, version ? `Model, ${version.title.toLowerCase()}` : entry.title),
      " ",
      preview,
    );
    const details = element(
      "details",
      { class: `entry ${entry.kind}${entry.failed ? " failed" : ""}`, open: isOpen },
      summary,
    );
    // Most are never opened, and some are long.
    const fill = () => filled(details, {}, version ? [diffView(version)] : this.textViews(entry));
    if (isOpen) fill();
    else details.addEventListener("toggle", fill, { once: true });
    return details;
  }

  textViews({ kind, given, text }) {
    if (kind !== "tool") return [element("p", {}, text)];
    const answer =
      text === undefined
        ? element("p", { class: "muted" }, "The log has no answer.")
        : element("pre", { class: "aligned" }, text);
    return [given && element("pre", {}, given), answer];
  }
}
