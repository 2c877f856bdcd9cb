"""Scores that anyone can check: from a log alone, against the real game, and in a copy fit to publish."""
