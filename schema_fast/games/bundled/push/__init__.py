"""Pushing crates."""
