"""What a sweep's rows add up to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from statistics import fmean
from typing import Literal

from msgspec import Struct

from schema_fast.harness.spend import total_cost
from schema_fast.lab.sweep.intervals import Interval, Scores, interval
from schema_fast.lab.sweep.manifest import Manifest
from schema_fast.lab.sweep.rows import Row, RunRow, ToolUse


class Standing(Struct, frozen=True, kw_only=True):
    """Of one agent. All but the last three fields are of its single runs, with no fallback.

    The scores are None if no game has baselines, and the costs if a request had no price.
    """

    agent: str
    runs: int
    wins: int
    levels: int
    actions: int
    tokens: int
    score: Interval | None
    cost: float | None
    score_with_fallback: Interval | None
    fallback_runs: int
    cost_with_fallback: float | None


class Comparison(Struct, frozen=True, kw_only=True):
    """The single-run score of `agent` less that of `other`, paired by game and seed."""

    agent: str
    other: str
    difference: Interval
    better: int
    worse: int
    equal: int


class Callout(Struct, frozen=True):
    """Something that a reader of the scores must know."""

    kind: Literal["tool", "unfinished", "baselines", "sandbox", "retired"]
    text: str
    agent: str | None = None
    tool: str | None = None


class Sweep(Struct, frozen=True, kw_only=True):
    """`runs` counts the jobs of every kind. `reused` counts those that an earlier call had finished.

    `score` is the mean of the agents' single-run scores. `cost` is of every attempt, retired ones too.
    """

    runs: int
    reused: int
    failed: int
    unfinished: int
    score: float | None
    score_with_fallback: float | None
    cost: float | None
    standings: list[Standing]
    comparisons: list[Comparison]
    callouts: list[Callout]
    manifest: Manifest
    rows: list[Row]


def summarise(manifest: Manifest, every_row: Iterable[Row], reused: int = 0) -> Sweep:
    every_row = list(every_row)
    rows = [row for row in every_row if not row.retired]
    runs = [row for row in rows if isinstance(row, RunRow)]
    by_agent: dict[str, list[RunRow]] = defaultdict(list)
    for run in runs:
        if not run.is_fallback:
            by_agent[run.agent].append(run)
    fallbacks = fallbacks_of(manifest, runs)
    scored = {game.id for game in manifest.games if game.baselines != ()}
    # To leave out the runs that broke would flatter the agent that broke them.
    scores = {
        agent: {(run.game, run.seed): run.score or 0.0 for run in own if run.game in scored}
        for agent, own in by_agent.items()
    }
    standings = [_standing(manifest, own, scores[agent], fallbacks) for agent, own in by_agent.items()]
    return Sweep(
        runs=len(rows),
        reused=reused,
        failed=sum(row.status == "failed" for row in rows),
        unfinished=sum(row.status in ("pending", "paused") for row in rows),
        score=_mean(each.score for each in standings),
        score_with_fallback=_mean(each.score_with_fallback for each in standings),
        cost=_cost(row for row in every_row if isinstance(row, RunRow)),
        standings=standings,
        comparisons=[_compare(*pair, scores) for pair in combinations(scores, 2) if scores[pair[0]]],
        callouts=[*_failing_tools(runs), *_gaps(runs, scored), *_retired(every_row)],
        manifest=manifest,
        rows=rows,
    )


def needs_fallback(manifest: Manifest, run: RunRow) -> bool:
    rule = manifest.fallback
    return rule is not None and not run.is_fallback and run.score is not None and run.score < rule.below


def fallbacks_of(manifest: Manifest, runs: list[RunRow]) -> dict[str, RunRow]:
    """By the id of each run that needed one. The agents share a game and seed's."""
    made = {(run.game, run.seed): run for run in runs if run.is_fallback}
    weak = (run for run in runs if needs_fallback(manifest, run))
    return {run.id: second for run in weak if (second := made.get((run.game, run.seed)))}


def kept_score(run: RunRow, fallbacks: dict[str, RunRow]) -> float | None:
    second = fallbacks.get(run.id)
    return max(run.score or 0.0, second.score or 0.0) if second else run.score


def _standing(
    manifest: Manifest, runs: list[RunRow], scores: Scores, fallbacks: dict[str, RunRow]
) -> Standing:
    second = [fallbacks[run.id] for run in runs if run.id in fallbacks]
    kept = {
        (run.game, run.seed): kept_score(run, fallbacks) or 0.0
        for run in runs
        if (run.game, run.seed) in scores
    }
    return Standing(
        agent=runs[0].agent,
        runs=len(runs),
        wins=sum(run.state == "WIN" for run in runs),
        levels=sum(run.levels for run in runs),
        actions=sum(run.actions for run in runs),
        tokens=sum(run.tokens for run in runs),
        score=interval(scores) if scores else None,
        cost=_cost(runs),
        score_with_fallback=interval(kept) if kept and manifest.fallback else None,
        fallback_runs=len(second),
        cost_with_fallback=_cost([*runs, *second]),
    )


def _compare(agent: str, other: str, scores: dict[str, dict[tuple[str, int], float]]) -> Comparison:
    leads = {place: score - scores[other][place] for place, score in scores[agent].items()}
    return Comparison(
        agent=agent,
        other=other,
        difference=interval(leads, least=-100.0),
        better=sum(lead > 0 for lead in leads.values()),
        worse=sum(lead < 0 for lead in leads.values()),
        equal=sum(lead == 0 for lead in leads.values()),
    )


def _mean(intervals: Iterable[Interval | None]) -> float | None:
    means = [each.mean for each in intervals if each]
    return fmean(means) if means else None


def _cost(runs: Iterable[RunRow]) -> float | None:
    return total_cost(run.cost for run in runs)


def _failing_tools(runs: list[RunRow]) -> Iterator[Callout]:
    totals: dict[tuple[str, str], ToolUse] = defaultdict(ToolUse)
    for run in runs:
        for tool, use in run.tools.items():
            totals[run.agent, tool].calls += use.calls
            totals[run.agent, tool].failures += use.failures
    for (agent, tool), use in sorted(totals.items()):
        if 2 * use.failures > use.calls:
            text = f"the tool {tool} failed on {use.failures:,} of its {use.calls:,} calls by {agent}"
            yield Callout("tool", text, agent, tool)


def _gaps(runs: list[RunRow], scored: set[str]) -> Iterator[Callout]:
    for agent in dict.fromkeys(run.agent for run in runs):
        own = [run for run in runs if run.agent == agent]
        if count := sum(run.status != "finished" for run in own):
            text = f"{count:,} of the {len(own):,} runs of {agent} did not finish, and count as 0"
            yield Callout("unfinished", text, agent)
    if games := sorted({run.game for run in runs} - scored):
        yield Callout("baselines", f"the scores leave out games with no baselines: {', '.join(games)}")
    ill_fitted = {
        run.game for run in runs if run.win_levels and len(run.baselines) not in (0, run.win_levels)
    }
    if games := sorted(ill_fitted):
        yield Callout(
            "baselines", f"distrust the scores of {', '.join(games)}: the baselines do not match the levels"
        )
    if count := sum(not run.sandbox for run in runs):
        yield Callout("sandbox", f"{count:,} of the runs had no sandbox, so a model could read its game")


def _retired(rows: list[Row]) -> Iterator[Callout]:
    if count := sum(row.retired and isinstance(row, RunRow) for row in rows):
        yield Callout("retired", f"the configuration leaves out {count:,} of the runs made in this folder")
