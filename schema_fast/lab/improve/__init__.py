"""Improves a profile by evidence.

The `loop` mines training runs for `weaknesses`, has a proposer (`neighbours` or `llm`) suggest `edits`, plays
each in `trials`, and keeps every proposal in the `journal`.

A proposer is given a `Brief` and nothing else. Even the profile in it must not tell of validation, as it
would by which edits it holds. So there are two: the draft, which takes each edit that helps in training, and
the best, which takes those that are promoted.
"""
