"""A run: its log, its world model, the gate that acts on the game, and the tools that an agent calls."""
