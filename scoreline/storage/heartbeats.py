"""What each flow last did for each competition. Unlike commits, these records are overwritten."""

import datetime as dt
import os
import re
import socket
from contextlib import suppress
from typing import Self

import psutil
from pydantic import BaseModel, Field

from scoreline.errors import StoreError
from scoreline.storage.commits import path_part
from scoreline.storage.store import Store

_FOLDER = "status"
_KEY = re.compile(rf"{_FOLDER}/[\w~-]+\.[a-z]+\.json")


def now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class StepOutcome(BaseModel):
    """How one step went, such as the scrape of one season."""

    step: str
    season: str | None = None
    at: dt.datetime = Field(default_factory=now)
    error: str | None = None
    # Trouble that did not stop the step.
    notes: list[str] = []


class Process(BaseModel):
    started_at: dt.datetime
    host: str
    pid: int

    @classmethod
    def this(cls) -> Self:
        return cls(started_at=now(), host=socket.gethostname(), pid=os.getpid())

    @property
    def is_known_dead(self) -> bool:
        """Whether the process has ended, which only its own machine can tell."""
        return self.host == socket.gethostname() and not psutil.pid_exists(self.pid)


class Heartbeat(BaseModel):
    # This is a competition's name, or `baseball`, `report`, `export` or `prune`.
    subject: str
    flow: str
    # A run that has started and not ended. The other fields are of the last one that did end.
    running: Process | None = None
    finished_at: dt.datetime | None = None
    outcomes: list[StepOutcome] = []

    @property
    def key(self) -> str:
        return f"{_FOLDER}/{path_part(self.subject)}.{self.flow}.json"


def mark_running(store: Store, subject: str, flow: str) -> None:
    heartbeat = Heartbeat(subject=subject, flow=flow)
    # A damaged one is not worth a night's forecasts.
    with suppress(StoreError):
        heartbeat = store.read_json(heartbeat.key, Heartbeat.model_validate) or heartbeat
    heartbeat.running = Process.this()
    _write(store, heartbeat)


def mark_finished(store: Store, subject: str, flow: str, outcomes: list[StepOutcome]) -> None:
    _write(store, Heartbeat(subject=subject, flow=flow, finished_at=now(), outcomes=outcomes))


def heartbeats(store: Store) -> list[Heartbeat]:
    keys = sorted(filter(_KEY.fullmatch, store.files.keys(_FOLDER)))
    found = store.each(lambda key: store.read_json(key, Heartbeat.model_validate), keys)
    return [heartbeat for heartbeat in found if heartbeat]


def forget_heartbeats(store: Store, subject: str) -> None:
    for heartbeat in heartbeats(store):
        if heartbeat.subject == subject:
            store.files.delete(heartbeat.key)


def _write(store: Store, heartbeat: Heartbeat) -> None:
    store.initialise()
    store.files.replace(heartbeat.key, heartbeat.model_dump_json(indent=1).encode())
