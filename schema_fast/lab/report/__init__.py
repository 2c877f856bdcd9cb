"""Pages and GIFs of runs, sweeps and traces."""
