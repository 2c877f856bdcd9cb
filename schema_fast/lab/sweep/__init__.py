"""Sweeps: many runs, backtests and searches on a Dask cluster, with their results in one folder.

`config` is what the user asks for, and `plan` makes `jobs` of it. The `driver` hands them out in the order of
`lanes`, within the `budget`, and keeps their `rows` in the `folder`. On a worker of the `cluster`, a thread
(`post`) only waits: the job is done in a `runner` process, so that nothing it does can harm the worker.
"""
