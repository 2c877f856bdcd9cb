"""Fits a model's unknowns to a history, and finds the actions that tell rival models apart."""
