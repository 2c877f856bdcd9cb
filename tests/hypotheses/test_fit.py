"""A fit gives what trying each assignment in plain CPython gives, however the model uses its unknowns."""

import json
import re
from textwrap import dedent

import pytest

import schema_fast
from schema_fast import FitOptions, InputError, SearchOptions
from schema_fast.core.packed import pack
from schema_fast.engine.hypotheses.messages import RunFit, Subject
from tests.support import command
from tests.support.corpus import GAMES
from tests.support.rivals import Truth, brute_force, fixed
from tests.support.small_models import BLANK, load, played

# Each defines `advance(state, action)`, whose result is drawn coarsely, so that several assignments survive.
FRAME = """
def predict(state, grid, action, x, y):
    state["n"] = state.get("n", 0) + 1
    grid[0][0] = advance(state, action) // 2 % 16
    return grid, {"level_up": action == 4}, state
"""
A, B, C = (f'unknown("{name}", range(4))' for name in "abc")
USES = {
    "globals": f"A, B = {A}, {B}\nC: int = {C}\ndef advance(s, k): return A * k + (B if k == 2 else C)",
    "slots by action": f"T = {{1: {A}, 2: {B}, 3: {C}}}\ndef advance(s, k): return T[k] if k in T else 0",
    "slots by level": """
        T = [unknown(name, range(4)) for name in "abc"]
        def advance(s, k): return T[CURRENT_LEVEL % 3] * s["n"]
    """,
    "nested slots": f"""
        T = {{1: ({A}, 1), 2: dict(size={B}, more=[{C}])}}
        def advance(s, k):
            one, two = T.get(1), T[2]
            return sum(one) if k == 1 else two["size"] + two["more"][0] * k
    """,
    "slots stored later": f"T = {{}}\nT[1] = {A}\nT[2], T[3] = {B}, ({C},)\nT[4] = 1\n"
    "def advance(s, k): return T[3][0] if k == 3 else T[k]",
    "slots under two names": f"T = {{}}\nU = T\nT[1] = {A}\nT[2] = {B} + {C}\n"
    "def advance(s, k): return U.get(k, 0)",
    "worked on at the top": f"A = {A}\nD = [A + 1, {B} * 2]\nC = {C}\n"
    "def advance(s, k): return D[k % 2] + C * (k == 3)",
    "read at entry": f"""
        T, LEVEL = ({A}, {B}, {C}), {{}}
        def init_state(entry):
            LEVEL["size"] = T[CURRENT_LEVEL % 3]
            return {{"n": T[0]}}
        def advance(s, k): return LEVEL["size"] + s["n"]
    """,
    "kept from level to level": f"""
        T, SEEN = ({A}, {B}, {C}), {{"all": []}}
        class Level: pass
        def init_state(entry):
            SEEN["all"].append(T[CURRENT_LEVEL % 3])
            return {{}}
        def advance(s, k): return sum(SEEN["all"])
    """,
    "declared late": f"""
        def init_state(entry): return {{"n": unknown("ab"[CURRENT_LEVEL % 2], range(4))}}
        def advance(s, k): return s["n"] + ({C} if CURRENT_LEVEL > 1 else 0)
    """,
    "where no step has been": f"A, B = {A}, {B}\ndef advance(s, k): return A + B if k else {C}",
    "behind a cache": f"""
        from functools import cache
        A, B, C = {A}, {B}, {C}
        @cache
        def size(k): return (A, B, C, 0)[k - 1]
        def advance(s, k): return size(k)
    """,
    "with state in a global": f"""
        A, B, C, TOTAL = {A}, {B}, {C}, [0]
        def advance(s, k):
            TOTAL[0] += A if k == 1 else B if k == 2 else C
            return TOTAL[0]
    """,
    "changed in a step": f"""
        T = [{A}, {B}, {C}]
        def advance(s, k):
            alias = T
            alias[k % 3] += 1
            return T[0] + T[k % 3]
    """,
    "read without its name": f"A, B, C = {A}, {B}, {C}\ndef advance(s, k): return globals()['ABCA'[k - 1]]",
    "failing for some": f"""
        A, B, C = {A}, {B}, {C}
        TOP = 6 // (3 - A)
        def init_state(entry): return {{"n": 6 // B + 6 // (B - 3 * CURRENT_LEVEL + 9)}}
        def advance(s, k): return TOP + 6 // C * (k == 2) + B * (k == 3)
    """,
    "in odd spots": f"""
        É = {A}; T = {{"é": {B}, 2: 0 if False else[{C}]}}
        def advance(s, k, first=É):
            return int(f"{{first}}") if k == 1 else(T)["é"] + [v for v in(T[2])][-1:][0]
    """,
}
CANDIDATES = dict.fromkeys("abc", range(4))
PLAY = ["1", "2", "3", "4", "2", "1", "0", "3", "4", "1", "3", "2", "4", "1"]


def fit(examiner, source, trace, **job):
    job = RunFit(subject=Subject(source, "model.py"), trace=pack(trace), wants_nearest=True, **job)
    return examiner.fit(job).report


def check(examiner, source, *, is_spoilt=False):
    trace = Truth(fixed(source, {"a": 2, "b": 1, "c": 3}), [BLANK]).play(PLAY)
    if is_spoilt:
        trace.steps[1] = played((2, 9)).steps[0]
    fewest, best = brute_force(source, trace, CANDIDATES)
    report = fit(examiner, source, trace)
    assert (fewest > 0) == is_spoilt
    assert (report.mismatches, report.count, report.complete) == (fewest, len(best), True)
    assert (report.nearest if is_spoilt else report.survivors) == best
    return report


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("is_spoilt", [False, True], ids=["survivors", "nearest"])
def test_it_equals_brute_force(examiners, use, is_spoilt):
    check(examiners["python"], dedent(USES[use]) + FRAME, is_spoilt=is_spoilt)


@pytest.mark.slow
@pytest.mark.parametrize("use", sorted(USES.keys() - {"read without its name"}))
def test_a_kernel_equals_brute_force(examiners, use):
    for is_spoilt in (False, True):
        report = check(examiners["native"], dedent(USES[use]) + FRAME, is_spoilt=is_spoilt)
        assert report.fallbacks == 0 or use in ("declared late", "changed in a step")


def test_a_table_that_a_step_changes_under_another_name_is_read_as_changed(examiners):
    source = f"T = [{A}, {B}, {C}]\nU = T\ndef advance(s, k):\n U[0] += 1\n return T[0] + T[k % 3]{FRAME}"
    trace = Truth(fixed(source, {"a": 2, "b": 1, "c": 3}), [BLANK]).play("12321")
    assert (0, fit(examiners["python"], source, trace).survivors) == brute_force(source, trace, CANDIDATES)


def test_a_candidate_that_the_model_changes_is_told_as_it_was_declared(examiners):
    source = """
QUEUE = unknown("queue", [[0], [1]])
def step(grid, action, x, y):
    grid[0][0] = QUEUE.pop()
    return grid
"""
    assert fit(examiners["python"], source, played((1, 1))).survivors == [{"queue": [1]}]


TOO_MANY = """
TOTAL = sum(unknown(str(n), range(10)) for n in range(9))
def step(grid, action, x, y):
    grid[0][0] = TOTAL
    return grid
"""


def test_the_first_survivor_is_found_without_trying_the_rest(examiners):
    report = fit(examiners["python"], TOO_MANY, played((1, 0)), wants_first=True)
    assert (report.survivors, report.transitions) == ([dict.fromkeys("012345678", 0)], 1)


@pytest.mark.parametrize("wants_first", [False, True])
def test_a_fit_that_runs_out_of_time_keeps_a_survivor_that_is_in_force(examiners, wants_first):
    job = {"options": FitOptions(seconds=0.4), "in_force": {"0": 7, "1": 8}, "wants_first": wants_first}
    source = TOO_MANY.replace("= TOTAL", "= int(TOTAL == 15 and unknown('0', range(10)) == 7)")
    report = fit(examiners["python"], source, played((1, 1)), **job)
    assert (report.mismatches, report.complete) == (0, False)


def test_a_remembered_helper_follows_the_unknowns_that_it_reads(examiners):
    source = f"""
A, T = {A}, {{1: {B}, 2: {C}}}
def weigh(k):
    return sum(x * y for x in range(64) for y in range(64)) % 2 + (T[k] if k in T else A)
def advance(s, k): return A + weigh(k) + weigh(k)
{FRAME}"""
    report = check(examiners["native"], source)
    assert (report.engine, report.fallbacks) == ("native", 0)


@pytest.mark.parametrize(
    ("at_entry", "in_a_step"), [("0", "T[CURRENT_LEVEL]"), ("T[CURRENT_LEVEL]", "state[0]")]
)
def test_unknowns_of_different_levels_are_not_tried_together(examiners, at_entry, in_a_step):
    source = f"""
T = {{level: unknown(f"level {{level}}", range(16)) for level in range(30)}}
def init_state(entry): return [{at_entry}]
def predict(state, grid, action, x, y):
    grid[0][0] = {in_a_step} // 2
    return grid, {{"level_up": action == 4}}, state
"""
    report = fit(examiners["python"], source, Truth(fixed(source, {}), [BLANK]).play("14" * 10))
    assert report.count == pytest.approx(2**10 * 16**20)
    assert [each.values for each in report.unknowns[9:11]] == [[0, 1], list(range(16))]
    assert report.tried <= 16 * 10
    assert len(report.survivors) == FitOptions().most


def test_too_many_to_try_together_are_fitted_one_at_a_time(examiners):
    source = """
T = [unknown(f"cell {n}", range(16)) for n in range(12)]
def step(grid, action, x, y):
    grid[0][:12] = T
    return grid
"""
    truth = {f"cell {n}": (5 * n + 3) % 16 for n in range(12)}
    trace = Truth(fixed(source, truth), [BLANK]).play("1")
    report = fit(examiners["python"], source, trace, options=FitOptions(seconds=4))
    assert (report.survivors, report.complete) == ([truth], False)


@pytest.mark.parametrize("engine", ["python", "native"])
def test_ignored_cells_and_waived_steps_rule_nothing_out(examiners, engine):
    source = """
WIDTH, COLOUR = unknown("width", [0, 1, 64]), unknown("colour", range(3))
def step(grid, action, x, y):
    grid[0][0] = COLOUR
    return grid, {"ignore": [(0, 0, WIDTH, 64)] if action == 2 else None}
"""
    trace, examiner = played((1, 2), (2, 7), (3, 9)), examiners[engine]
    assert fit(examiner, source, trace, waived=[2]).survivors == [{"width": 1, "colour": 2}]
    assert fit(examiner, source, trace, waived=[2], heeds_ignore=False).mismatches == 1


def test_candidates_of_every_kind_are_told_by_value(examiners):
    source = """
def one(): return 1
def giving(n):
    def give(): return n
    return give
RULE = unknown("rule", [one, lambda: 1, lambda: 2, giving(2), giving(1)])
WAY, WORD = unknown("way", {(0, 1), (1, 0)}), unknown("word", iter(["é", None, 0.5]))
def step(grid, action, x, y):
    grid[0][0] = RULE() * WAY[1]
    return grid
"""
    report = fit(examiners["python"], source, played((1, 1)))
    assert [each.values for each in report.unknowns] == [
        ["one", "<lambda> #1", "give #4"],
        [[0, 1]],
        ["é", None, 0.5],
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            'A = unknown("a", [])',
            "line 1: ValueError: the unknown 'a' must have from 1 to 1,000,000 candidates",
        ),
        ('A = unknown("a", range(10**30))', "from 1 to 1,000,000 candidates"),
        ('A = unknown("a", 5)', "the candidates for 'a' must be a list"),
        ('A = unknown("a", "up", "down")', "the candidates for 'a' must be a list"),
        ('def size(): return unknown("a", [])', "from 1 to 1,000,000 candidates"),
        ("A = unknown(3, [1])", "name must be a line of text"),
        ('A, B = unknown("a", [1]), unknown("a", [2])', "'a' must have the same candidates"),
        ("A = [unknown(str(n), [1]) for n in range(999)]", "at most 400 unknowns"),
        ('A = unknown("a", [1]', "line 1: syntax error"),
    ],
)
def test_a_bad_declaration_is_named(examiners, line, message):
    with pytest.raises(InputError, match=re.escape(message)):
        fit(examiners["python"], f"{line}\ndef step(grid, action, x, y): return grid", played((1, 0)))


SIZED = """
SIZE = unknown("size", range(8))
HALF = 8 // SIZE
def step(grid, action, x, y):
    grid[0][0] += SIZE
    return grid, {"level_up": grid[0][0] >= 12}
"""


def test_every_job_uses_a_survivor_of_its_own_trace():
    with load(SIZED, engine="python") as model:
        for size in (3, 2):
            trace = played((1, size))
            assert model.backtest(trace).green
            found = model.search(trace, SearchOptions(strategy="bfs"))
            assert (found.assignment, len(found.plan)) == ({"size": size}, 12 // size - 1)
        red = model.backtest(played((1, 3), (1, 6), (1, 7)))
        assert (red.mismatches, red.assignment) == ([2], {"size": 3})
        assert "no assignment" in red.notices[0]


def test_unknowns_that_are_declared_under_another_name_are_fitted():
    with load(SIZED.replace("SIZE = unknown", "guess = unknown\nSIZE = guess"), engine="python") as model:
        assert model.backtest(played((1, 3))).assignment == {"size": 3}


def test_the_commands_fit_a_corpus_model(tmp_path):
    game, model = GAMES["tu93"], tmp_path / "model.py"
    model.write_text(game.model.read_text().replace("{2: 35,", '{2: unknown("budget", range(20, 60)),'))
    answer = command.run("fit", model, game.log, "--json", "--engine", "python")
    assert answer.returncode == 0
    assert {key: json.loads(answer.stdout)[key] for key in ("survivors", "tried")} == {
        "survivors": [{"budget": 35}],
        "tried": 40,
    }
    (pairing,) = schema_fast.backtest_many([model], [game.log], engine="python")
    assert (pairing.verdict, pairing.report.assignment) == ("green", {"budget": 35})
    model.write_text(model.read_text().replace("range(20, 60)", "[10, 36]"))
    answer = command.run("fit", model, game.log, "--engine", "python")
    assert answer.returncode == 1
    assert "None of the 2 assignments explains the history" in answer.stdout
    assert "budget: 36" in answer.stdout
