"""Clicking lamps."""
