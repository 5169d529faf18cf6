"""Compiles the package's Stan programs ahead of their first use."""

import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from scoreline.stan.build import executable
from scoreline.stan.processes import stop_stan
from scoreline.stan.programs import program_source

_PACKAGE = Path(__file__).parents[1]


def compile_every_program(cache: Path) -> list[Path]:
    """Install the toolchain if it is missing, and return the compiled programs."""
    with compiling(cache) as programs:
        return [program.result() for program in programs]


@contextmanager
def compiling(cache: Path, *names: str) -> Iterator[list[Future[Path]]]:
    """Compile the named programs, or all, while the block runs. A fit waits for its own."""
    paths = [path for name in names or "*" for path in _PACKAGE.rglob(f"{name}.stan")]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        try:
            yield [
                threads.submit(executable, path.stem, program_source(path), cache)
                for path in paths
                if path.parent.name != "functions"
            ]
        except BaseException:
            stop_stan()
            raise
