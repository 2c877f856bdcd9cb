"""Looks in a model, and in how it runs, for what a green backtest hides. Its service is confined."""
