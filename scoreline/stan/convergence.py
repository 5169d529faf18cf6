"""Measures R-hat and ESS with ArviZ, in this process or in one that has loaded it ahead.

ArviZ takes longer to import than a league takes to sample, and only another process can import it
meanwhile. This module is that process's program too.
"""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

_worker: ContextVar[subprocess.Popen[bytes] | None] = ContextVar("worker", default=None)


def measured(values: "np.ndarray") -> tuple[float, float, float]:
    """Return the largest R-hat and the least bulk and tail ESS of (quantity, chain, draw)."""
    if worker := _worker.get():
        return _ask(worker, values)
    from arviz_stats.base import array_stats

    rhat = array_stats.rhat(values, method="rank")
    bulk = array_stats.ess(values, method="bulk")
    tail = array_stats.ess(values, method="tail", prob=(0.05, 0.95))
    return float(rhat.max()), float(bulk.min()), float(tail.min())


@contextmanager
def measuring_apart() -> Iterator[None]:
    """Start the other process, and let it take this thread's measurements until the block ends."""
    command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
    # In its own session it hears no Ctrl-C, and if this process dies its input ends.
    worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
    token = _worker.set(worker)
    try:
        yield
    finally:
        _worker.reset(token)
        worker.kill()
        worker.communicate()


def _ask(worker: subprocess.Popen[bytes], values: "np.ndarray") -> tuple[float, float, float]:
    assert worker.stdin
    assert worker.stdout
    try:
        pickle.dump(values, worker.stdin)
        worker.stdin.flush()
        rhat, bulk, tail = map(float, worker.stdout.readline().split())
    except (BrokenPipeError, ValueError):
        raise ChildProcessError("the process that checks convergence stopped") from None
    return rhat, bulk, tail


if __name__ == "__main__":
    import_module("arviz_stats.base")
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError):
        while True:
            print(*measured(pickle.load(sys.stdin.buffer)), flush=True)
