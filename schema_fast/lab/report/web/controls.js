// Where in the run the page is, and the keys, buttons and address that move it.

const STEP_MS = 160;
const FRAME_MS = 40;
const LONGEST_ANIMATION_FRAMES = 30;
const PAUSE_ICON = "M3.5 3h3v10h-3zM9.5 3h3v10h-3z";

const KEYS = {
  ArrowLeft: "back",
  ArrowRight: "next",
  Home: "first",
  End: "last",
  " ": "play",
  "[": "levelBefore",
  "]": "nextLevel",
  M: "missBefore",
  m: "nextMiss",
  P: "planBefore",
  p: "nextPlan",
  C: "changeBefore",
  c: "nextChange",
  ",": "frameBefore",
  ".": "nextFrame",
  a: "animate",
  "?": "help",
};

class Controls {
  constructor(run, boards) {
    Object.assign(this, { run, boards, views: [boards], at: -1, timer: null });
    this.icon = find('[data-command="play"] path');
    this.playIcon = this.icon.getAttribute("d");
    this.commands = this.listCommands();
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("hashchange", () => this.followAddress());
    addEventListener("click", ({ target, detail: clicks }) => {
      // After a mouse click, Space should play, and not press the same button again.
      if (clicks) target.closest("button, summary")?.blur();
      const { command, at } = target.closest("[data-command], [data-at]")?.dataset ?? {};
      if (command) this.commands[command](1);
      if (!at) return;
      this.go(run.placeAfter(Number(at)));
      find(".viewer").scrollIntoView({ block: "nearest" });
    });
    find("#animation input").addEventListener("input", () => this.pause());
  }

  listCommands() {
    const { run, boards } = this;
    const levels = [0, ...run.placesOf(({ outcome }) => outcome === "cleared"), run.end];
    const misses = run.placesOf(({ verdict }) => verdict === "refuted");
    const plans = run.plans.map(({ at }) => at + 1);
    const changes = run.versions.filter(({ at }) => at !== null).map(({ at }) => run.placeAfter(at));
    const next = (places) => () => this.go(places.find((at) => at > this.at) ?? this.at);
    const before = (places) => () => this.go(places.findLast((at) => at < this.at) ?? this.at);
    const toFrame = (frame) => {
      this.pause();
      boards.showFrame(frame);
    };
    const help = find("#help");
    return {
      back: (stride) => this.go(this.at - stride),
      next: (stride) => this.go(this.at + stride),
      first: () => this.go(0),
      last: () => this.go(run.end),
      play: () => (this.timer ? this.pause() : this.play()),
      levelBefore: before(levels),
      nextLevel: next(levels),
      missBefore: before(misses),
      nextMiss: next(misses),
      planBefore: before(plans),
      nextPlan: next(plans),
      changeBefore: before(changes),
      nextChange: next(changes),
      frameBefore: () => toFrame(boards.frame - 1),
      nextFrame: () => toFrame((boards.frame + 1) % (boards.lastFrame + 1)),
      animate: () => {
        toFrame(0);
        this.wait(false);
      },
      help: () => (help.open ? help.close() : help.showModal()),
    };
  }

  press(event) {
    const { key, target } = event;
    const isNative =
      (key === " " && target.matches("button, summary, [type=checkbox]")) ||
      (/^(Arrow|Home|End)/.test(key) && target.matches("#animation input, .source, pre, .diff"));
    // Many keyboards type brackets with AltGr or Option.
    const isShortcut = event.metaKey || (event.altKey ? !"[]".includes(key) : event.ctrlKey);
    if (!KEYS[key] || isNative || isShortcut) return;
    event.preventDefault();
    this.commands[KEYS[key]](event.shiftKey ? 10 : 1);
  }

  go(at) {
    this.pause();
    this.show(at);
  }

  show(wanted) {
    const at = clamp(wanted, this.run.end);
    if (at === this.at) return;
    this.at = at;
    for (const view of this.views) view.show(at);
    // Browsers limit how often the address may change.
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(
      () => history.replaceState(null, "", at ? `#step=${at - 1}` : location.href.split("#")[0]),
      250,
    );
  }

  followAddress() {
    const step = /^#step=(\d+)$/.exec(location.hash)?.[1];
    this.go(step ? Number(step) + 1 : 0);
  }

  play() {
    if (this.at === this.run.end) this.show(0);
    this.icon.setAttribute("d", PAUSE_ICON);
    this.wait(true);
  }

  // Shows the next frame after a while and, if it `goesOn`, the next step once the frames are over.
  wait(goesOn) {
    const { boards } = this;
    const isAnimating = boards.frame < boards.lastFrame;
    if (!isAnimating && !(goesOn && this.at < this.run.end)) return this.pause();
    const advance = () => {
      if (isAnimating) {
        boards.showFrame(
          boards.frame + (goesOn ? Math.ceil(boards.lastFrame / LONGEST_ANIMATION_FRAMES) : 1),
        );
      } else {
        this.show(this.at + 1);
        boards.showFrame(0);
      }
      this.wait(goesOn);
    };
    this.timer = setTimeout(advance, isAnimating ? FRAME_MS : STEP_MS);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.icon.setAttribute("d", this.playIcon);
  }
}
