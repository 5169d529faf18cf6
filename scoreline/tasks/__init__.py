"""Thin Prefect wrappers. Prefect and NumPy read settings on import, so defaults are set here."""

import os

# BLAS threads spin on the cores that Stan needs, and their number changes a sum's last digits.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Telemetry has two routes: the server's and the client's.
if os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false").lower() not in ("1", "true"):
    os.environ.setdefault("DO_NOT_TRACK", "1")

# Prefect starts its own server for a flow called from Python, and a cold machine misses its 20 s.
os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS", "180")
