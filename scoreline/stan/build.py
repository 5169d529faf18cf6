"""Compiles each program once, under a lock, in a cache keyed by its text and its flags."""

import hashlib
import logging
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from filelock import FileLock

from scoreline.errors import StanError
from scoreline.stan.processes import stoppable
from scoreline.stan.toolchain import activation_script, usable_cache, vector_flags

log = logging.getLogger(__name__)

_ROOMY_BYTES = 8 * 2**30
_STANC_ERROR = re.compile(r"(Syntax|Semantic) error.*?(?=\nmake|\nCommand|\Z)", re.DOTALL)
# A program asks for this itself, since it speeds up few and makes each slower to compile.
_ASKS_TO_OPTIMISE = re.compile(r"^// stanc --O1$", re.MULTILINE)
_COMPILE = "import cmdstanpy, sys; cmdstanpy.compile_stan_file(sys.argv[1], stanc_options=%r)"


def executable(name: str, source: str, cache: Path) -> Path:
    try:
        cache = usable_cache(cache)
        digest = hashlib.sha256((source + _flags(source)).encode()).hexdigest()[:16]
        target = cache / "programs" / f"{name}-{digest}"
        if not target.exists():
            target.parent.mkdir(exist_ok=True)
            with FileLock(f"{target}.lock"), _room_to_compile(cache):
                if not target.exists():
                    _compile(name, source, target, cache)
    except OSError as error:
        raise StanError(f"cannot build Stan programs in {cache}: {error.strerror}") from error
    return target


def _flags(source: str) -> str:
    """Return the flags that depend on the processor, since machines may share a cache."""
    return vector_flags() if _ASKS_TO_OPTIMISE.search(source) else ""


def _room_to_compile(cache: Path) -> AbstractContextManager[object]:
    """Make programs take turns on a small machine, since the compiler takes gigabytes."""
    import psutil

    is_roomy = psutil.virtual_memory().available > _ROOMY_BYTES
    return nullcontext() if is_roomy else FileLock(cache / "compiler.lock")


def _compile(name: str, source: str, target: Path, cache: Path) -> None:
    activation = activation_script(cache, _flags(source))
    log.info("Compiling the Stan program %s (once, in a minute or so)", name)
    # A killed run's compiler may still be writing to its folder, so each attempt has its own.
    for abandoned in target.parent.glob(f"{target.name}.build*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(
        prefix=f"{target.name}.build-", dir=target.parent, ignore_cleanup_errors=True
    ) as folder:
        stan_file = Path(folder) / f"{name}.stan"
        stan_file.write_text(source, "utf-8")
        # In a child: cmdstanpy changes directory, and the compiler needs its own environment.
        script = f'{activation}\nexport TMPDIR={folder}\nexec "$@"'
        code = _COMPILE % ({"O1": True} if _ASKS_TO_OPTIMISE.search(source) else None,)
        with stoppable(stan_file):
            outcome = subprocess.run(
                ["bash", "-c", script, "bash", sys.executable, "-c", code, stan_file],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        if outcome.returncode:
            report = Path(f"{target}.log")
            report.write_bytes(outcome.stdout)
            said = _STANC_ERROR.search(outcome.stdout.decode(errors="replace"))
            reason = f":\n{said[0].replace(f'{folder}/', '').strip()}\nSee" if said else "; see"
            raise StanError(f"the Stan program {name} did not compile{reason} {report}")
        stan_file.with_suffix("").rename(target)
