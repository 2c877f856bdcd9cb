// What the page calls actions and verdicts.

const ACTION_NAMES = ["reset", "up", "down", "left", "right", "interact", "click", "undo"];
const ACTION_SIGNS = ["reset", "↑", "↓", "←", "→", "5", "click", "undo"];

function parseAction(text) {
  const [id, point] = text.split(":");
  return { id, point, sign: point ?? ACTION_SIGNS[Number(id)] ?? id, name: ACTION_NAMES[Number(id)] };
}

function actionWords(text) {
  const { id, point, name } = parseAction(text);
  return point ? `click at ${point}` : `action ${id}${name ? ` (${name})` : ""}`;
}

// `absent` stands in for the predicted grid where there is none.
const VERDICTS = {
  held: { name: "as predicted", tone: "good" },
  refuted: { name: "mispredicted", tone: "bad", absent: "The log has no grid from the model." },
  probe: { name: "probe", tone: "accent", absent: "A probe makes no prediction." },
  reset: { absent: "A reset is not predicted." },
  modelless: { name: "no model", tone: "accent", absent: "There was no model yet." },
  unrecorded: { absent: "The log holds no prediction for this step." },
};

const OUTCOMES = {
  cleared: { name: "level cleared", tone: "good" },
  won: { name: "game won", tone: "good" },
  lost: { name: "level lost", tone: "warn" },
};

function verdictWords(step, differing) {
  if (step.verdict === "refuted") return step.surprise || "The model was wrong about this step.";
  if (step.verdict !== "held") return "";
  if (step.outcome) return "The model foresaw how the level ended. On such a step its grid is not checked.";
  return differing
    ? "The model was right, apart from cells that it declared ignored."
    : "The model was right in every cell.";
}
