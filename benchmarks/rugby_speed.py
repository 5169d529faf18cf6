"""Times one gated fit of the rugby model on invented leagues of several sizes, from final scores.

python -m benchmarks.rugby_speed [TEAMS...]
"""

import os
import sys
import time

import numpy as np

from tests.support.rugby import fit, played, schedule, scores_only


def main(*sizes: str) -> None:
    # The first fit may have to compile the program.
    fit(schedule().assign(home_score=None, away_score=None))
    for size in map(int, sizes or (6, 10, 14, 30, 60)):
        fixtures = schedule(days=270, teams=[f"Club {number:02}" for number in range(size)])
        matches = scores_only(played(fixtures, np.random.default_rng(0))[0])
        started, cpu_before = time.perf_counter(), sum(os.times()[:4])
        attempts = fit(matches).diagnostics.attempts
        print(
            f"{size} teams, {len(matches)} matches: {time.perf_counter() - started:.1f} s, "
            f"{sum(os.times()[:4]) - cpu_before:.1f} CPU s, {attempts} attempt(s)",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
