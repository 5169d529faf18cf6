"""Removes draws that were superseded, and files that were never committed."""

import datetime as dt
import re
import time
from dataclasses import dataclass
from itertools import groupby

from scoreline.errors import StoreError
from scoreline.storage.commits import Commit, table_of
from scoreline.storage.files import PARTIAL_FOLDER
from scoreline.storage.schemas import TABLES
from scoreline.storage.store import LONGEST_WRITE_SECONDS, Store

_RUN_FILE = re.compile(rf"runs/\d{{8}}T\d{{6}}-[0-9a-f]{{8}}/({'|'.join(TABLES)})\.parquet")
_PARTIAL_FILE = re.compile(rf"{PARTIAL_FOLDER}/[0-9a-f]{{32}}\.partial")


@dataclass(frozen=True)
class Pruned:
    superseded_draws: int
    uncommitted_files: int
    size: int


def prune_store(store: Store, grace: dt.timedelta, dry_run: bool = False) -> Pruned:
    """Delete draws that were superseded over `grace` ago, and files never committed."""
    # Files are listed before commits, so one that is committed meanwhile is seen to be so.
    files = store.files.stats("runs") | store.files.stats(PARTIAL_FOLDER)
    commits = store.each(store.record, store.record_keys("commits"))
    superseded_at = _superseded_at(store, commits)
    committed = {key for commit in commits for key in (*commit.written, *commit.files)}

    oldest_kept = time.time() - grace.total_seconds()
    oldest_write = min(oldest_kept, time.time() - 2 * LONGEST_WRITE_SECONDS)
    draws, uncommitted = [], []
    for key, (modified, _) in files.items():
        if not (_RUN_FILE.fullmatch(key) or _PARTIAL_FILE.fullmatch(key)):
            continue
        if key not in committed and modified < oldest_write:
            uncommitted.append(key)
        elif table_of(key) == "draws" and superseded_at.get(key, oldest_kept) < oldest_kept:
            draws.append(key)
    if not dry_run:
        store.each(store.files.delete, draws + uncommitted)
    return Pruned(len(draws), len(uncommitted), sum(files[key][1] for key in draws + uncommitted))


def _superseded_at(store: Store, commits: list[Commit]) -> dict[str, float]:
    moments: dict[str, float] = {}
    for scope, line in groupby(commits, key=lambda commit: commit.scope):
        current: list[str] = []
        for sequence, commit in enumerate(line, start=1):
            if commit.sequence != sequence:
                # The lost record's files would pass for uncommitted.
                raise StoreError(
                    f"{store.location}/{scope.folder} lacks commit {sequence}, so nothing was "
                    "pruned; restore it"
                )
            moment = dt.datetime.fromisoformat(commit.committed_at).timestamp()
            moments |= dict.fromkeys({*current, *commit.written} - set(commit.files), moment)
            current = commit.files
    return moments
