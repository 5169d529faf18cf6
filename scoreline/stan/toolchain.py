"""Finds a CmdStan and a compiler, or installs conda-forge's into the cache."""

import hashlib
import logging
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow
from cmdstanpy import cmdstan_path, cmdstan_version
from filelock import FileLock

from scoreline.errors import StanError
from scoreline.stan import conda
from scoreline.stan.processes import stoppable

log = logging.getLogger(__name__)

OLDEST_CMDSTAN = (2, 37)
_REQUESTS = ["cmdstan >=2.37,<3"]
# These undo conda-forge's defaults, which suit programs that read `errno` or face a network.
_FLAGS = "-fno-math-errno -fno-stack-protector"
if sys.platform == "linux":
    # CmdStan brings GCC there, which takes half as long again as Clang, and twice the memory. It
    # also brings C headers so old that Clang would call a function for every test of NaN.
    _REQUESTS = [f"{_REQUESTS[0]}; clangxx 23.*", "sysroot_linux-64 2.28.*"]
    # A chain is so short that loading and calling a shared library shows in its time.
    _FLAGS += " -static-libstdc++"
if platform.machine() == "x86_64":
    # Arrow needs this much anyway.
    _FLAGS += " -march=x86-64-v2"
_AVX2_FLAGS = (
    "-march=x86-64-v3",
    # Eigen's own AVX code would not match CmdStan's compiled parts, so Clang writes it instead.
    "-DEIGEN_DONT_VECTORIZE -DEIGEN_MAX_ALIGN_BYTES=16 -DEIGEN_MAX_STATIC_ALIGN_BYTES=16",
    # Small matrices are quicker to multiply directly than in blocks.
    "-DEIGEN_GEMM_TO_COEFFBASED_THRESHOLD=40",
    # The C library gives `exp` and `log` for vectors. Only its later versions give `tan`.
    "-fveclib=libmvec -fno-builtin-tan",
    # A sum may then be added in any order. Stan's tests for NaN and infinity still hold.
    "-fassociative-math -fno-signed-zeros -fno-trapping-math",
)
_SAFE_FOR_MAKE = re.compile(r"[A-Za-z0-9_./+-]+")


def usable_cache(cache: Path) -> Path:
    """Return the cache under a name that make can handle, which for some paths is a link.

    Compiled programs find their libraries through this name, so it ignores TMPDIR.
    """
    cache = cache.expanduser().absolute()
    cache.mkdir(parents=True, exist_ok=True)
    if _SAFE_FOR_MAKE.fullmatch(str(cache)):
        return cache
    links = Path(f"/tmp/scoreline-{os.getuid()}")
    links.mkdir(mode=0o700, exist_ok=True)
    if links.lstat().st_uid != os.getuid():
        raise StanError(f"{links} belongs to another user; set SCORELINE_CACHE to a plain path")
    link = links / hashlib.sha256(os.fsencode(cache)).hexdigest()[:16]
    with FileLock(links / "links.lock"):
        if not link.is_symlink():
            link.symlink_to(cache)
    return link


def vector_flags() -> str:
    """Return Clang's flags for a program of short vectors, if this processor can run the result."""
    has_avx2 = pyarrow.runtime_info().simd_level in ("avx2", "avx512")
    return " ".join(_AVX2_FLAGS) if has_avx2 and sys.platform == "linux" else ""


def activation_script(cache: Path, clang_flags: str = "") -> str:
    """Return shell commands after which `CMDSTAN` names a CmdStan that can compile."""
    if cmdstan := users_cmdstan():
        return f"export CMDSTAN={shlex.quote(str(cmdstan))}"
    from rattler.shell import ActivationVariables, Shell, activate

    prefix = cache / "toolchain"
    if not conda.is_installed(prefix):
        _install(prefix)
    search_path = os.environ.get("PATH", os.defpath).split(os.pathsep)
    script = activate(prefix, ActivationVariables(None, search_path), Shell.bash).script
    if (clang := prefix / "bin" / "clang++").exists():
        return f'{script}\nexport CXX={clang} CXXFLAGS="$CXXFLAGS {_FLAGS} {clang_flags}"'
    return f'{script}\nexport CXXFLAGS="$CXXFLAGS {_FLAGS}"'


def users_cmdstan() -> Path | None:
    """Return the user's own CmdStan, if it is recent and built and has make and a compiler."""
    if (cmdstan_version() or (0,)) < OLDEST_CMDSTAN:
        return None
    cmdstan = Path(cmdstan_path())
    compiler = os.environ.get("CXX", "c++").split()[0]
    tools = ("make", compiler, str(cmdstan / "bin" / "stanc"))
    suitable = all(map(shutil.which, tools)) and _SAFE_FOR_MAKE.fullmatch(str(cmdstan))
    return cmdstan if suitable else None


def _install(prefix: Path) -> None:
    command = [sys.executable, "-P", "-m", conda.__name__, str(prefix), *_REQUESTS]
    said = "it was stopped"
    with stoppable(prefix), subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        for said in child.stdout or ():
            log.info("%s", said.strip())
    if not conda.is_installed(prefix):
        raise StanError(
            f"cannot install CmdStan from conda-forge ({said.strip()}); "
            "try again, or set CMDSTAN to your own, 2.37 or later"
        )
