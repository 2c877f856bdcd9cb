"""Loads a model as a kernel in a worker process; backtest, search and simulation."""
