"""One nightly run over every built-in competition: `python -m benchmarks.world`."""
