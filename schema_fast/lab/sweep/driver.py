"""Runs a sweep: finds what is left to do in its folder, has it done, and keeps the results."""

from collections.abc import Callable
from contextlib import ExitStack
from os import PathLike
from pathlib import Path

from schema_fast.core.confinement import policy
from schema_fast.lab.sweep import journal
from schema_fast.lab.sweep.cluster import Cluster
from schema_fast.lab.sweep.config import Config, load_config
from schema_fast.lab.sweep.dispatch import Dispatcher
from schema_fast.lab.sweep.plan import make_plan
from schema_fast.lab.sweep.results import Sweep, summarise
from schema_fast.lab.sweep.state import Progress, State
from schema_fast.lab.sweep.table import write_table


def sweep(
    config: Config | str | PathLike[str],
    out: str | PathLike[str],
    *,
    cluster: Cluster | None = None,
    on_progress: Callable[[Progress], object] | None = None,
) -> Sweep:
    """Does the jobs of `config`, a TOML file, that are not yet done in the folder `out`.

    A `cluster` stands in for the configuration's, and is left open. `on_progress` is called as jobs end, and
    at least twice a second. Bad input raises InputError, but a job that fails only says so in its row.
    """
    config = config if isinstance(config, Config) else load_config(Path(config))
    if config.cluster.is_local and cluster is None:
        policy.require()
    plan, folder = make_plan(config), Path(out).absolute()
    with journal.holding(folder), ExitStack() as stack:
        state = State(plan, folder, config.budget)
        file = stack.enter_context(journal.begin(folder, state.manifest, state.rows.values()))
        stack.callback(lambda: write_table(folder, state.manifest, state.wanted()))
        if any(map(state.ledger.admits, state.lanes)):
            cluster = cluster or stack.enter_context(Cluster(config.cluster))
            dispatcher = stack.enter_context(
                Dispatcher(cluster, config.budget, folder, state.lanes, state.ledger)
            )
            is_busy = dispatcher.hand_out()
            while is_busy:
                ended = []
                for lane, row in dispatcher.collect():
                    changed = state.settle(lane, row)
                    journal.append(file, changed)
                    ended += changed[:1] if changed[0].status in ("finished", "failed") else []
                is_busy = dispatcher.hand_out()
                if on_progress:
                    on_progress(state.progress(dispatcher.slots, dispatcher.running(), ended))
        journal.append(file, state.pause_the_rest())
    return summarise(state.manifest, state.rows.values(), state.reused)
