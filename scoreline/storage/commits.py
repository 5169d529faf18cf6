"""Commit records. Each scope has a numbered line of them, and the highest number is current."""

import datetime as dt
import json
import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar
from urllib.parse import quote

import pandas as pd
import pyarrow as pa

from scoreline.storage.details import DETAILS, BaseballDetails, Details, FitDetails, MatchesDetails
from scoreline.storage.schemas.declaration import Kind

Rows: TypeAlias = pd.DataFrame | pa.Table
D = TypeVar("D", bound=Details)


def path_part(name: str) -> str:
    """Return any name as one harmless path segment that no reader will try to URL-decode."""
    return quote(name, safe="").replace("~", "%7E").replace(".", "%2E").replace("%", "~")


class Scope(NamedTuple):
    """What is replaced as a whole: a season's matches, one model's view of them, or baseball."""

    kind: Kind
    competition: str | None = None
    season: str | None = None
    model: str | None = None

    @property
    def folder(self) -> str:
        return "/".join(["commits", *(path_part(part) for part in self if part is not None)])

    def record_key(self, sequence: int) -> str:
        return f"{self.folder}/{sequence:08d}.json"


@dataclass(frozen=True)
class Change:
    """What a writer wants the next commit in a scope to hold."""

    tables: Mapping[str, Rows]
    fingerprint: str
    details: Details
    # The parent commit's tables that stay current.
    kept: Collection[str] = ()
    # Tables stored under the run's id without becoming current.
    aside: Mapping[str, Rows] = field(default_factory=dict)
    # Values for columns that the rows leave out, beyond the scope and the run id.
    constants: Mapping[str, object] = field(default_factory=dict)
    is_default: bool = True


@dataclass(frozen=True)
class Commit(Generic[D]):
    kind: Kind
    competition: str | None
    season: str
    model: str | None
    sequence: int
    run_id: str
    committed_at: str
    fingerprint: str
    is_default: bool
    # Keys of the files that are current as of this commit.
    files: list[str]
    # Keys of the files that this run wrote.
    written: list[str]
    details: D

    @property
    def scope(self) -> Scope:
        return Scope(self.kind, self.competition, self.season, self.model)

    @property
    def key(self) -> str:
        return self.scope.record_key(self.sequence)

    @property
    def tables(self) -> dict[str, str]:
        return {table_of(key): key for key in self.files}

    def to_json(self) -> bytes:
        fields = {**vars(self), "details": self.details.model_dump(mode="json")}
        return json.dumps(fields, ensure_ascii=False, indent=1).encode()


MatchesCommit: TypeAlias = Commit[MatchesDetails]
FitCommit: TypeAlias = Commit[FitDetails]
BaseballCommit: TypeAlias = Commit[BaseballDetails]


def commit_from(fields: dict[str, Any]) -> Commit:
    details = DETAILS[fields["kind"]].model_validate(fields["details"])
    return Commit(**{**fields, "details": details})


def new_run_id() -> str:
    return f"{dt.datetime.now(dt.UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(4)}"


def run_started(run_id: str) -> dt.datetime:
    """Return when a run began to write its tables."""
    return dt.datetime.fromisoformat(f"{run_id.partition('-')[0]}Z")


def run_key(run_id: str, table: str) -> str:
    return f"runs/{run_id}/{table}.parquet"


def table_of(key: str) -> str:
    return key.rpartition("/")[2].removesuffix(".parquet")
