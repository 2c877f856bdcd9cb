"""Mine, propose, judge; and at the end, test."""

from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from schema_fast.core.errors import InputError
from schema_fast.core.files import write_whole
from schema_fast.harness.profile import Profile
from schema_fast.harness.spend import total_cost
from schema_fast.lab.improve.config import SPLITS, Config, Proposer, SplitName, check_splits, load_config
from schema_fast.lab.improve.edits import Brief, Proposed, Tried, apply, editable_keys
from schema_fast.lab.improve.journal import (
    BEST_NAME,
    FIRST_NAME,
    Gain,
    Proposal,
    Round,
    Verdict,
    open_journal,
)
from schema_fast.lab.improve.neighbours import propose_neighbours
from schema_fast.lab.improve.trials import OutOfBudget, RunsFailed, Trials, gain, mean_score
from schema_fast.lab.improve.weaknesses import mine
from schema_fast.lab.sweep.cluster import Cluster
from schema_fast.lab.sweep.journal import holding

if TYPE_CHECKING:
    from schema_fast.agents.loop.client import Client

_MARGIN = 1.25
"""On what the test is expected to cost."""


class Improvement(Struct, frozen=True, kw_only=True):
    """`profile` is the best one's file. The scores are None if the budget did not reach to the test."""

    promoted: int
    test_before: float | None
    test_after: float | None
    reason: str
    cost: float | None
    first_hash: str
    best_hash: str
    profile: str
    proposals: list[Proposal]


def improve(
    config: Config | str | PathLike[str],
    out: str | PathLike[str],
    *,
    on_progress: Callable[[str], object] | None = None,
) -> Improvement:
    """Improves the profile of `config`, a TOML file, or goes on with the improvement in the folder `out`.

    `on_progress` gets a line for each step. Bad input raises InputError.
    """
    config = config if isinstance(config, Config) else load_config(Path(config))
    check_splits(config)
    with ExitStack() as stack:
        client = (
            stack.enter_context(closing(_connect(config.proposer, config.budget.cost)))
            if config.proposer
            else None
        )
        stack.enter_context(holding(Path(out)))
        cluster = stack.enter_context(Cluster(config.cluster))
        return _Loop(config, Path(out), cluster, client, on_progress or (lambda _: None)).run()


def _connect(proposer: Proposer, budget: float | None) -> "Client":
    from schema_fast.agents.loop.client import Client

    cap = budget or None  # With one, a model that has no price is refused.
    return Client(Profile(llm=proposer.llm, effort=proposer.effort, prices=proposer.prices, max_cost=cap))


def _terms(config: Config) -> dict[str, Any]:
    splits: dict[str, Any] = {
        name: [sorted(config.split(name).games), config.split(name).every_seed] for name in SPLITS
    }
    return {
        "profile": config.profile.hash,
        "editable": config.editable,
        "min_gain": config.min_gain,
        **splits,
    }


class _Loop:
    def __init__(
        self,
        config: Config,
        folder: Path,
        cluster: Cluster,
        client: "Client | None",
        tell: Callable[[str], object],
    ) -> None:
        self._config, self._folder, self._client, self._tell = config, folder, client, tell
        self._editable = editable_keys(config.editable)
        self._journal = open_journal(folder, _terms(config), config.profile)
        self._trials = Trials(config, folder, cluster, tell)

    def run(self) -> Improvement:
        self._save()
        try:
            reason = self._improve()
        except OutOfBudget:
            reason = "the budget is spent"
        trials, first, best = self._trials, self._config.profile, self._journal.best
        trials.held_back, before, after = 0.0, None, None
        with suppress(OutOfBudget):
            trials.play("test", first, best)
            before, after = (mean_score(trials.runs("test", profile)) for profile in (first, best))
        return Improvement(
            promoted=sum(proposal.verdict == "promoted" for proposal in self._journal.proposals),
            test_before=before,
            test_after=after,
            reason=reason,
            cost=total_cost(trials.costs.values()),
            first_hash=first.hash,
            best_hash=best.hash,
            profile=str(self._folder / BEST_NAME),
            proposals=self._journal.proposals,
        )

    def _improve(self) -> str:
        """Returns why it stopped."""
        config, journal = self._config, self._journal
        runs, tests = self._trials.runs("train", config.profile), config.test
        usual_cost = (total_cost(run.cost for run in runs) or 0.0) / len(runs)
        self._trials.held_back = _MARGIN * usual_cost * 2 * len(tests.games) * len(tests.every_seed)
        while True:
            for proposal in journal.proposals:
                if proposal.verdict is None:
                    self._judge(proposal)
                    self._save()
                    self._tell(f"{proposal.verdict}: {proposal.edit}: {proposal.why}")
            if journal.rounds and not journal.rounds[-1].proposals:
                return "there is nothing more to propose"
            if len(journal.rounds) >= config.rounds:
                return f"the limit of {config.rounds} rounds is reached"
            journal.rounds.append(self._propose(self._brief()))
            self._save()

    def _brief(self) -> Brief:
        """Nothing here may depend on `best`, or on a verdict."""
        draft = self._journal.draft
        runs = self._trials.runs("train", draft)
        weaknesses = mine((self._folder / "train" / run.folder, run.baselines) for run in runs)
        tried = [Tried(proposal.edit, proposal.told) for proposal in self._journal.proposals]
        return Brief(draft, self._editable, mean_score(runs), weaknesses, tried, self._config.proposals)

    def _propose(self, brief: Brief) -> Round:
        rounds, found = self._journal.rounds, Round(brief.weaknesses, [])
        causes = ", ".join(f"{each.cause} ({each.count})" for each in brief.weaknesses)
        self._tell(f"round {len(rounds) + 1}: training scores {brief.score:.1f}; {causes or 'no weakness'}")
        if self._client is None:
            edits = list(map(Proposed, propose_neighbours(brief)))
        else:
            from schema_fast.lab.improve.llm import ask_for_edits

            if (left := self._trials.left) is not None and left <= ((rounds[-1].cost or 0) if rounds else 0):
                raise OutOfBudget
            edits, reply = ask_for_edits(self._client, brief, self._tell)
            found.said, found.tokens, found.cost = (
                reply.text,
                reply.input_tokens + reply.output_tokens,
                reply.cost,
            )
        for number, (edit, fault) in enumerate(edits):
            evidence = next((each for each in brief.weaknesses if each.cause == edit.cause), None)
            share = found.cost and found.cost / len(edits)
            found.proposals.append(Proposal(round=len(rounds) + 1, edit=edit, evidence=evidence, cost=share))
            if fault or number >= brief.wanted:
                self._refuse(found.proposals[-1], fault or f"a round has at most {brief.wanted} edits")
        return found

    def _refuse(self, proposal: Proposal, why: str) -> None:
        proposal.verdict, proposal.why, proposal.told = "refused", why, f"refused: {why}"

    def _judge(self, proposal: Proposal) -> None:
        """The journal changes only once all the runs are in, so this can be done again after a stop."""
        journal, trials = self._journal, self._trials
        try:
            draft = apply(proposal.edit, journal.draft, self._editable)
        except InputError as error:
            return self._refuse(proposal, str(error))
        on_draft = self._gain("train", journal.draft, draft)
        try:
            best = apply(proposal.edit, journal.best, self._editable)
        except InputError as error:
            best, proposal.verdict, proposal.why = draft, "rejected", f"in the best profile, {error}"
        else:
            proposal.verdict, proposal.why = self._verdict(proposal, best)
            proposal.profile_hash = best.hash
        runs = trials.known([draft, best])
        proposal.runs, proposal.cost = len(runs), total_cost([proposal.cost, *(run.cost for run in runs)])
        is_kept = isinstance(on_draft, Gain) and on_draft.improves(self._config.min_gain)
        outcome = f"the training score went {on_draft}" if isinstance(on_draft, Gain) else "its runs failed"
        proposal.told = f"{outcome}, so it was {'kept' if is_kept else 'undone'}"
        journal.draft = draft if is_kept else journal.draft
        journal.best = best if proposal.verdict == "promoted" else journal.best
        return None

    def _verdict(self, proposal: Proposal, edited: Profile) -> tuple[Verdict, str]:
        gains: dict[SplitName, Gain] = {}
        for split in SPLITS[:2]:
            found = self._gain(split, self._journal.best, edited)
            if isinstance(found, RunsFailed):
                return "rejected", str(found)
            gains[split] = found
            proposal.train, proposal.validation = gains["train"], gains.get("validation")
            if found.harms:
                return "rejected", f"it harms {split}, {found}"
        scores = "; ".join(f"{split} {found}" for split, found in gains.items())
        if any(found.improves(self._config.min_gain) for found in gains.values()):
            return "promoted", scores
        return "rejected", f"it shows no clear gain: {scores}"

    def _gain(self, split: SplitName, profile: Profile, edited: Profile) -> Gain | RunsFailed:
        """Runs that break are the edit's fault only if they are whole without it."""
        self._trials.play(split, profile, edited)
        before = self._trials.runs(split, profile)
        try:
            return gain(before, self._trials.runs(split, edited))
        except RunsFailed as failure:
            return failure

    def _save(self) -> None:
        self._journal.save(self._folder)
        self._trials.costs["proposer"] = total_cost(each.cost for each in self._journal.rounds)
        for name, profile in ((FIRST_NAME, self._config.profile), (BEST_NAME, self._journal.best)):
            write_whole(self._folder / name, profile.as_file().encode())
