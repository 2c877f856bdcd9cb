// Loads what payload.py packs. An `at` counts the actions taken: 0 is the opening, and step 0 shows at 1.

async function loadRun() {
  const part = (name) => inflated(find(`#data-${name}`).textContent).json();
  const [game, entries, animations] = await Promise.all(["game", "journal", "animations"].map(part));
  const steps = game.steps.map((step, index) => ({ ...step, index, animation: animations[index] }));
  for (const plan of game.plans) {
    for (const step of steps.slice(plan.at, plan.at + plan.taken)) step.plan = plan;
  }
  return {
    ...game,
    steps,
    entries,
    end: steps.length,
    grid: await unreel(game.grids),
    hasPredictions: steps.some(({ verdict }) => verdict === "held" || verdict === "refuted"),
    stepAt: (at) => steps[at - 1],
    // The places that show the steps for which `holds` is true.
    placesOf: (holds) => steps.filter(holds).map(({ index }) => index + 1),
    // What happened after `at` actions shows with the step that it led to.
    placeAfter: (at) => Math.min(at + 1, steps.length),
  };
}

const clamp = (index, last) => Math.max(0, Math.min(index, last));
