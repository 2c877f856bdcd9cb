"""Grids, actions, traces and scoring. Depends on nothing else in the package."""
