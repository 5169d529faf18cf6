"""Times a command or a piece of Python in a process of its own, with all of its children."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

from scoreline.operations.setup import compile_every_program
from scoreline.settings import load_settings
from tests.support.site import Site

SCORELINE = (sys.executable, "-m", "scoreline")

_TIMED = """
import json, time
{setup}
started = time.perf_counter()
{work}
print(json.dumps(time.perf_counter() - started))
"""
_FLOW = """
import json, sys, time
from scoreline.flows import server, steps
from prefect import Flow
marks = []
def marked(function):
    def call(*arguments, **options):
        marks.append(time.perf_counter())
        return function(*arguments, **options)
    return call
Flow.__call__, steps.report = marked(Flow.__call__), marked(steps.report)
server.run_flow(sys.argv[1], *json.loads(sys.argv[2]), store=None)
print(marks[1] - marks[0])
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    # The largest sum over the process and its children, with shared pages counted once.
    megabytes: float
    output: str


@contextmanager
def scratch(port: int = 0) -> Iterator[tuple[Path, Site]]:
    """A new folder and a loopback site, with every setting of this process aimed at them."""
    compile_every_program(load_settings().cache)
    with tempfile.TemporaryDirectory(prefix="scoreline-benchmark-") as folder, Site(port) as site:
        os.environ.update(
            site.environment,
            SCORELINE_STORE=f"{folder}/store",
            SCORELINE_COMPETITIONS=f"{folder}/competitions",
            SCORELINE_REQUEST_DELAY="0",
            PREFECT_HOME=f"{folder}/prefect",
            OPENBLAS_NUM_THREADS="1",
        )
        yield Path(folder), site


def process(*command: object, watched: bool = True) -> Cost:
    samples, finished = [0], threading.Event()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started, used = time.perf_counter(), _used_by_children()
        child = subprocess.Popen(
            list(map(str, command)),
            stdout=output,
            stderr=errors,
        )
        if watched:
            threading.Thread(target=_watch, args=(child.pid, samples, finished)).start()
        child.wait()
        seconds = time.perf_counter() - started
        finished.set()
        output.seek(0)
        errors.seek(0)
        if child.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read()[-2000:]}")
        return Cost(seconds, _used_by_children() - used, max(samples) / 1e6, output.read())


def repeated(run: Callable[..., Cost], repeats: int) -> Cost:
    """Watching memory slows a short command, so `repeats` are timed apart, for their median.

    `run` takes `watched`, as `process` does. The timed runs' outputs are joined.
    """
    cost = run(watched=True)
    if not (timed := [run(watched=False) for _ in range(repeats)]):
        return cost
    seconds = statistics.median(each.seconds for each in timed)
    return cost._replace(seconds=seconds, output="".join(each.output for each in timed))


def command(*arguments: object, repeats: int = 0) -> Cost:
    return repeated(partial(process, *SCORELINE, *arguments), repeats)


def python(work: str, setup: str = "") -> Cost:
    """Only `work` is timed."""
    source = _TIMED.format(setup=textwrap.dedent(setup), work=textwrap.dedent(work))
    cost = process(sys.executable, "-c", source)
    return cost._replace(seconds=json.loads(cost.output.splitlines()[-1]))


def flow(name: str, *arguments: object) -> Cost:
    """Without the start of Prefect's server, or the report. The memory includes both."""
    cost = process(sys.executable, "-c", _FLOW, name, json.dumps(arguments))
    return cost._replace(seconds=json.loads(cost.output))


def _used_by_children() -> float:
    return os.times().children_user + os.times().children_system


def _watch(pid: int, samples: list[int], finished: threading.Event) -> None:
    pause = 0.05
    while not finished.wait(pause):
        pause = min(1.2 * pause, 0.5)
        with suppress(psutil.Error):
            parent = psutil.Process(pid)
            family = [parent, *parent.children(recursive=True)]
            samples.append(sum(member.memory_full_info().pss for member in family))
