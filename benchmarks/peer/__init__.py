"""The default football models beside PyMC with nutpie: `python -m benchmarks.peer PYTHON`."""
