"""Sweeps: many runs, backtests and searches on a Dask cluster, with their results in one folder.

`config` is what the user asks for, and `plan` makes jobs of it, as empty `rows`. Those that the `folder` does
not hold wait in `lanes`, from which `dispatch` sends them to the `cluster`, within the `budget`. There a
`task` only waits: the job is done in a `runner` process, so that nothing it does can harm the worker.
`driver` ties these together, and `results` adds up the rows.
"""
