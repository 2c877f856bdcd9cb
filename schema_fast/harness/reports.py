"""What the tools say: a run's position, and the results of searches, dry runs and commits, in words."""

from itertools import groupby, pairwise

from schema_fast.core.actions import RESET, spaced
from schema_fast.core.grid import Grid
from schema_fast.core.trace import Outcome
from schema_fast.harness.cells import box_around, clusters, differing, union
from schema_fast.harness.changes import is_at_most_a_tick, show_changes, tell_changes
from schema_fast.harness.gate import Commit, meets
from schema_fast.harness.perception import counted, listed, show
from schema_fast.harness.run import Run
from schema_fast.harness.tiles import find_lattice, is_tiled, tile_map
from schema_fast.harness.verdicts import explain, standing

_WORTH_TILING = 0.65
"""A tile map is harder to read than the cells, so it has to be this much shorter."""
_MOST_FRAMES = 6


def position(run: Run) -> str:
    frame, taken = run.gate.frame, len(run.trace.steps)
    progress = f"{frame.level} of {frame.win_levels} levels cleared"
    if frame.state == "WIN":
        return f"The game is won: {progress} in {taken} actions."
    is_lost = frame.state == "GAME_OVER"
    legal = f"only {RESET} (RESET), as the level is lost" if is_lost else spaced(frame.legal)
    return (
        f"Level {frame.level}, with {progress}. Legal actions: {legal}. "
        f"Actions taken: {taken}; left: {run.gate.actions_left}. {standing(run.theory)}"
    )


def shortest_view(grid: Grid) -> str:
    cells, lattice = show(grid), find_lattice(grid)
    tiles = is_tiled(grid, lattice) and tile_map(grid, lattice)
    return tiles if tiles and len(tiles) < _WORTH_TILING * len(cells) else cells


def commit_report(commit: Commit, run: Run, *, probe: bool) -> str:
    trace, last = run.trace, commit.steps[-1]
    end = len(trace.steps) - 1
    first = end + 1 - len(commit.steps)
    steps = f"step {end}" if first == end else f"steps {first}-{end}"
    lines = [f"Took {spaced(step.action for step in commit.steps)} ({steps}), and {last.outcome}."]
    if (expect := run.gate.expectation) and not commit.dropped and not meets(last.outcome, expect):
        lines.append(f"You expected {expect}.")
    if commit.ends_in_no_op and commit.dropped:
        lines.append("The probe stopped at an action that left the grid as it was, but for any step bar.")
    if commit.dropped:
        lines.append(f"Dropped: {spaced(commit.dropped)}{' (`resume` takes it up)' * bool(run.gate.dropped)}")
    if commit.counterexample:
        lines.append(f"The model is refuted. {explain(commit.counterexample)}")
    if last.action.id == RESET:
        lines.append(_restart(run))
    elif probe and first < end:
        lines += [
            f"Step {i}, action {trace.steps[i].action}:\n{step_report(run, i)}" for i in range(first, end + 1)
        ]
    elif commit.counterexample and commit.counterexample.kind == "grid":
        lines += _animation_note(run, end)
    elif first == end or commit.counterexample or last.outcome != Outcome():
        lines += [f"{'The last action: ' * (first < end)}{step_report(run, end)}"]
    elif not run.gate.checks_steps:
        lines.append(f"In all: {tell_changes(trace.grid_before(first), last.grid, 6)}")
    else:
        excused = sum(index >= first for index in run.theory.review().misses)
        verdict = f'The model was wrong on {counted(excused, "step")}, but only inside info["ignore"].'
        changes = tell_changes(trace.grid_before(first), last.grid, 6)
        lines.append(f"{verdict if excused else 'As predicted.'} In all: {changes}")
    if last.outcome.clears and not last.outcome.win:
        lines.append(f"The new level:\n{shortest_view(last.grid)}")
    return "\n".join([*lines, position(run)])


def step_report(run: Run, index: int) -> str:
    """What one action did."""
    before, step = run.trace.grid_before(index), run.trace.steps[index]
    after = last_of_level(run, index)
    if after is None:
        return f"{step.outcome}, with no frame to show how"
    if any(frame not in (before, after) for frame in run.gate.animation(index)) and is_at_most_a_tick(
        before, after
    ):
        ending = "is unchanged" if before == after else f"differs only in this: {tell_changes(before, after)}"
        frames = counted(len(run.gate.animation(index)), "animation frame")
        heading = f"The final grid {ending}. On the way, in {frames}:"
        return "\n".join([heading, *animation_report(run, index, _MOST_FRAMES)])
    return "\n".join([show_changes(before, after), *_animation_note(run, index)])


def last_of_level(run: Run, index: int) -> Grid | None:
    """The grid after a step, unless that shows the next level. Then only an animation can tell."""
    step = run.trace.steps[index]
    if step.outcome.clears and not step.outcome.win:
        return next(reversed(run.gate.animation(index)), None)
    return step.grid


def animation_report(run: Run, index: int, most: int) -> list[str]:
    """A line for each frame in which something changed, or for each run of frames if there are too many."""
    grids = [run.trace.grid_before(index), *run.gate.animation(index)]
    changed = [number for number in range(1, len(grids)) if grids[number] != grids[number - 1]]
    stops = [0, *changed[(len(changed) - 1) % (every := -(-len(changed) // most) or 1) :: every]]
    return [f"frame {b - 1}: {tell_changes(grids[a], grids[b], 4)}" for a, b in pairwise(stops)]


def _animation_note(run: Run, index: int) -> list[str]:
    frames = run.gate.animation(index)
    before, after = run.trace.grid_before(index), last_of_level(run, index) or b""
    if all(frame in (before, after) for frame in frames):
        return []
    passing = union(differing(before, frame) for frame, _ in groupby(frames)) & ~differing(before, after)
    boxes = [box_around(cells) for cells in clusters(passing, 2)]
    places = listed([f"{box.size} at {box.corner};" for box in boxes], 3).removesuffix(";")
    hidden = f", in which more happens ({places})" if passing else ""
    return [f"{counted(len(frames), 'animation frame')}{hidden}: see read_history with step {index}."]


def _restart(run: Run) -> str:
    entry, grid = run.trace.at_entry(run.trace.last_level).grid, run.trace.last_grid
    if grid == entry:
        return "The level is as it began."
    return f"The level restarted, and differs from how it began:\n{show_changes(entry, grid)}"
