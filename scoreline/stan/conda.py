"""Installs conda-forge packages once: `python -m scoreline.stan.conda PREFIX REQUEST...`.

A request lists packages that are solved together, as in `cmdstan >=2.37; clangxx`. A package in a
later request replaces the version that an earlier one chose.

It is a program because the installer can be stopped only by killing it. Each line of its output
is progress, and after a failure the last is the reason.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock


def is_installed(prefix: Path) -> bool:
    return (prefix / "installed").exists()


def _install_once(prefix: Path, requests: list[str]) -> None:
    with FileLock(f"{prefix}.lock"):
        if not is_installed(prefix):
            name = requests[0].split()[0]
            print(f"Installing {name} from conda-forge into {prefix} (once)", flush=True)
            shutil.rmtree(prefix, ignore_errors=True)
            downloads = Path(f"{prefix}.downloads")
            asyncio.run(_install(prefix, requests, downloads))
            # The marker comes last, so an interrupted install is started again.
            (prefix / "installed").touch()
            shutil.rmtree(downloads, ignore_errors=True)


async def _install(prefix: Path, requests: list[str], downloads: Path) -> None:
    import rattler

    gateway = rattler.Gateway(cache_dir=downloads / "index")
    system = rattler.VirtualPackage.detect()
    chosen: dict[str, rattler.RepoDataRecord] = {}
    for request in requests:
        solved = await rattler.solve(
            ["conda-forge"], request.split("; "), gateway=gateway, virtual_packages=system
        )
        chosen |= {record.name.normalized: record for record in solved}
    records = list(chosen.values())
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"Downloading {len(records)} packages, {megabytes:.0f} MB", flush=True)
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    # These exits skip Python's own, during which rattler's threads can abort the process.
    try:
        _install_once(Path(sys.argv[1]), sys.argv[2:])
    except KeyboardInterrupt:
        os._exit(130)
    except Exception as error:  # rattler's errors share no base class
        print(str(error).partition("\n")[0], flush=True)
        os._exit(1)
    os._exit(0)
