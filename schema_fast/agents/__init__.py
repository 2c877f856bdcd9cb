"""Who calls a run's tools: a planner with a given world model, or an LLM."""
