"""The store of invented data that version 0.1.0 wrote, and the examples in its manual."""

import re
import tarfile

from scoreline.storage.store import Store
from tests.support.processes import CHECKOUT

RELEASE = CHECKOUT / "tests/compatibility/0.1.0"


def unpack_old_store(folder):
    with tarfile.open(RELEASE / "store.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return Store(folder / "scoreline-demo")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", (RELEASE / "examples.md").read_text(), re.DOTALL)


COMMANDS = [
    command.strip()
    for block in examples("(?:console|sh)")
    for command in re.findall(r"(?:^|\$ |&& |:8786 )scoreline ([^#&\n]+)", block, re.MULTILINE)
]
