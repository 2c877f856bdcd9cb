// Puts a run's page together. Each view has a `show(at)`.

const run = await loadRun();
rebuildVersions(run.versions);

const controls = new Controls(run, new Boards(run));
const go = (at) => controls.go(at);
controls.views.push(new Timeline(run, go), progressChart(run, go), new CostChart(run, go));
if (find("#agent")) controls.views.push(new Journal(run, go));
if (find("#model")) controls.views.push(new ModelHistory(run, go));
controls.followAddress();
document.body.dataset.ready = "";
