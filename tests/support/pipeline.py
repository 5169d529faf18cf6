"""Puts invented leagues into a store, the way that a user's file gets there."""

from pathlib import Path

import pandas as pd

from scoreline.competitions.stored import open_competition
from scoreline.ingest.pipeline import ingest


def declare(settings, text):
    settings.competitions.mkdir(exist_ok=True)
    (settings.competitions / "woods.toml").write_text(f'sport = "football"\n{text}')


def put(settings, *seasons, name="woods", sport="football", accept=False):
    """Ingest frames from `leagues.invented_results` as one CSV file. Returns the competition."""
    competition = open_competition(settings, name, sport)
    path = Path(settings.competitions).with_name(f"{name}.csv")
    pd.concat(seasons).to_csv(path, index=False)
    ingest(settings, competition, sources=[str(path)], accept=accept)
    return competition


def stored_files(store):
    return sorted(store.files.keys("runs") + store.files.keys("commits"))
