"""The actions that it takes to find the true one among rival models, by experiments and by random probing."""

import statistics
from contextlib import closing
from random import Random

from schema_fast import Action, ExperimentOptions, FitOptions
from schema_fast.core.packed import pack
from schema_fast.core.trace import Trace
from schema_fast.engine.hypotheses.examiner import Examiner
from schema_fast.engine.hypotheses.experiment import design_experiment
from schema_fast.engine.hypotheses.messages import RunFit, Subject
from tests.support.rivals import Truth, maze_family

SEEDS, WALKS, LONGEST_WALK = range(100, 120), 5, 1000


def is_settled(examiner, subject, trace):
    report = examiner.fit(RunFit(subject=subject, trace=pack(trace), options=FitOptions(most=1))).report
    assert report.survivors
    return report.count == 1


def by_experiments(examiner, subject, game):
    """Restarts the level whenever nothing more can be learnt safely."""
    while not is_settled(examiner, subject, game.trace):
        plan = design_experiment(examiner, [subject], game.trace, ExperimentOptions(seek_win=False)).plan
        assert plan or game.trace.is_under_way
        for action in plan or [Action(0)]:
            assert not game.act(action).dead
    return len(game.trace.steps)


def by_random_probing(examiner, subject, game, random):
    """It is credited with stopping at the very action that settles the matter."""
    walk = game.play(random.choices("1234", k=LONGEST_WALK))
    low, high = 0, len(walk.steps)
    while high - low > 1:
        middle = (low + high) // 2
        start = Trace(walk.grid, steps=walk.steps[:middle])
        low, high = (low, middle) if is_settled(examiner, subject, start) else (middle, high)
    return high


def test_actions_to_find_the_truth(target, report):
    chosen, random = [], []
    with closing(Examiner("native")) as examiner:
        for seed in SEEDS:
            source, truth, grid = maze_family(seed)
            subject = Subject(source, "maze.py")
            chosen.append(by_experiments(examiner, subject, Truth(truth, [grid])))
            walks = (
                by_random_probing(examiner, subject, Truth(truth, [grid]), Random(n)) for n in range(WALKS)
            )
            random.append(statistics.median(walks))
    shares = [ours / theirs for ours, theirs in zip(chosen, random, strict=True)]
    report(
        f"experiments: {statistics.mean(chosen):.1f} actions, against {statistics.mean(random):.1f} at "
        f"random; at most half in {sum(share <= 0.5 for share in shares)} of {len(shares)} families"
    )
    target("Actions to find the true model, against random probing", sum(chosen) / sum(random), at_most=0.5)
