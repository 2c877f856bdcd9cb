"""Work across runs: scores, sweeps, reports and the improvement of profiles."""
