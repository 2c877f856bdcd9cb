// The predicted, real and difference boards, and the frames of a step's animation.

const MARKS = {
  refuted: { colour: [240, 50, 50], remark: "" },
  held: { colour: [230, 160, 20], remark: ", not counted" },
  unpredicted: { colour: [60, 130, 246], remark: " since the step before" },
};
const WIDEST_RINGED = 12;

const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const differingCells = (a, b) => [...a.keys()].filter((i) => a[i] !== b[i]);
// A see-through grey, which shows the board's shape in either theme.
const ghost = ([red, green, blue]) => [128, 128, 128, (1020 - red - 2 * green - blue) / 10 + 4];

// The start and the length of what holds all these coordinates, with a margin.
function extent(coordinates) {
  const least = Math.min(...coordinates);
  return [least - 1.5, Math.max(...coordinates) - least + 4];
}

class Board {
  constructor(selector) {
    this.figure = find(selector);
    this.canvas = find("canvas", this.figure);
  }

  // `colourOf` takes a cell's index, and gives its red, green, blue and, if it is not opaque, alpha.
  paint(title, remark, colourOf) {
    const image = new ImageData(SIDE, SIDE);
    for (let i = 0; i < CELLS; i++) {
      image.data[4 * i + 3] = 255;
      image.data.set(colourOf(i), 4 * i);
    }
    this.canvas.getContext("2d").putImageData(image, 0, 0);
    this.label(title, remark, "");
  }

  clear(title, why) {
    this.canvas.getContext("2d").clearRect(0, 0, SIDE, SIDE);
    this.label(title, "", why);
  }

  label(title, remark, absence) {
    find("b", this.figure).textContent = title;
    find("span", this.figure).textContent = remark;
    this.canvas.setAttribute("aria-label", `${title} ${remark}`);
    Object.assign(find(".absent", this.figure), { textContent: absence, hidden: !absence });
    this.canvas.hidden = Boolean(absence);
  }

  overlay(name, attributes) {
    filled(find(`.${name}`, this.figure), attributes, []);
  }
}

class Boards {
  constructor(run) {
    this.run = run;
    this.colours = run.palette.map(rgb);
    this.ghosts = this.colours.map(ghost);
    this.all = ["#predicted", "#real", "#difference"].map((selector) => new Board(selector));
    [this.left, this.real, this.difference] = this.all;
    this.slider = find("#animation input");
    this.slider.addEventListener("input", () => this.showFrame(this.slider.valueAsNumber));
    for (const { canvas } of this.all) {
      const cellAt = (offset) => clamp(Math.floor((offset * SIDE) / canvas.clientWidth), SIDE - 1);
      canvas.addEventListener("pointermove", (event) =>
        this.point([event.offsetX, event.offsetY].map(cellAt)),
      );
      canvas.addEventListener("pointerleave", () => this.point(null));
    }
  }

  show(at) {
    const { run } = this;
    const step = (this.step = run.stepAt(at));
    const before = step && run.grid(at - 1);
    const predicted = step?.predicted && run.grid(step.predicted);
    this.settled = run.grid(at);
    this.animation = null;
    // The settled grid is the last frame.
    this.lastFrame = this.slider.max = step?.animation[1] ?? 0;
    find("#animation").style.visibility = this.lastFrame ? "" : "hidden";

    this.showLeft(run.hasPredictions ? predicted : before);
    const differing = this.showDifference(predicted, before);
    find("#verdict").textContent = step ? verdictWords(step, differing) : "";
    const [x, y] = (step && parseAction(step.action).point?.split(",").map(Number)) || [];
    const click = x >= 0 && y >= 0 ? { cx: x + 0.5, cy: y + 0.5, r: 2 } : { r: 0 };
    this.real.overlay("click", click);
    this.left.overlay("click", this.leftGrid ? click : { r: 0 });
    this.showFrame(this.lastFrame);
  }

  // With no prediction in the whole log, this board is of more use for the grid before.
  showLeft(grid) {
    const { step, run } = this;
    const title = (this.leftTitle = run.hasPredictions ? "Predicted" : "Before");
    const remark = step?.version === undefined ? "" : `by version ${step.version + 1}`;
    this.leftGrid = grid;
    if (grid) this.left.paint(title, remark, (i) => this.colours[grid[i]]);
    else this.left.clear(title, step ? VERDICTS[step.verdict].absent : "No action has been taken yet.");
  }

  // Gives the number of cells in which the prediction differs.
  showDifference(predicted, before) {
    const { step, settled, difference } = this;
    const title = predicted || (!step && this.run.hasPredictions) ? "Difference" : "Change";
    difference.overlay("ring", { width: 0 });
    if (!step || (step.outcome === "cleared" && step.predicted !== step.index + 1)) {
      difference.clear(
        title,
        step ? "The real grid shows the next level." : "Press → to step through the game.",
      );
      return 0;
    }
    const other = predicted || before;
    const cells = differingCells(other, settled);
    const kind = predicted ? step.verdict : "unpredicted";
    const { colour, remark } = MARKS[kind];
    const count = counted(cells.length, "cell") + (cells.length ? remark : "");
    difference.paint(title, count, (i) => (other[i] === settled[i] ? this.ghosts[settled[i]] : colour));
    if (predicted && cells.length) this.ring(cells, colour);
    return cells.length;
  }

  // A few wrong cells are easy to overlook.
  ring(cells, colour) {
    const [x, width] = extent(cells.map((i) => i % SIDE));
    const [y, height] = extent(cells.map((i) => Math.floor(i / SIDE)));
    if (Math.max(width, height) > WIDEST_RINGED) return;
    this.difference.overlay("ring", { x, y, width, height, rx: 1, stroke: `rgb(${colour})` });
  }

  async showFrame(wanted) {
    const { step, lastFrame } = this;
    const frame = (this.frame = this.slider.value = clamp(wanted, lastFrame));
    let grid = this.settled;
    if (frame < lastFrame) {
      grid = (await (this.animation ??= unreel(step.animation, grid)))(frame);
      if (step !== this.step || frame !== this.frame) return;
    }
    const length = step?.animation[0] ?? 0;
    const number = frame < lastFrame ? Math.floor(((frame + 1) * length) / lastFrame) : length + 1;
    const remark = length
      ? `frame ${number} of ${length + 1}${lastFrame < length ? `, ${lastFrame + 1} kept` : ""}`
      : "";
    this.realGrid = grid;
    this.real.paint("Real", remark, (i) => this.colours[grid[i]]);
    this.point(this.pointed);
  }

  point(cell) {
    const [x, y] = (this.pointed = cell) ?? [0, 0];
    for (const board of this.all)
      board.overlay("pointer", { x, y, width: cell && !board.canvas.hidden ? 1 : 0, height: 1 });
    const left = this.leftGrid ? `${this.leftTitle.toLowerCase()} ${this.leftGrid[y * SIDE + x]}, ` : "";
    find("#cell").value = cell ? `x ${x}, y ${y}: ${left}real ${this.realGrid[y * SIDE + x]}` : "";
  }
}
