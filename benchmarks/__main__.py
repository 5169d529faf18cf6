"""Runs every speed benchmark, each in its own process: `python -m benchmarks`."""

import subprocess
import sys

SPEED = "targets world features baseball ingest projections store report plumbing"
SPEED += " rugby_speed international_speed"

if __name__ == "__main__":
    for name in SPEED.split():
        print(f"\n== {name}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
