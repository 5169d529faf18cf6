"""Working out what each baseball input is, and which season's tables it feeds."""

import datetime as dt
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal
from urllib.parse import unquote, urlsplit

import numpy as np
import pandas as pd

from scoreline.baseball.advancement import RuleName
from scoreline.baseball.plays import PlayByPlay
from scoreline.baseball.sources import statcast_pitches
from scoreline.baseball.sources.batting import (
    Batting,
    parse_probabilities,
    probabilities_of,
    read_batting,
)
from scoreline.baseball.sources.retrosheet import archive
from scoreline.baseball.sources.retrosheet.archive import EventFile
from scoreline.baseball.sources.statcast import read_pitches
from scoreline.baseball.tables import Frequencies
from scoreline.baseball.years import years_label
from scoreline.errors import FetchError, InputError
from scoreline.fingerprint import fingerprint
from scoreline.settings import Settings
from scoreline.sources.http import MEGABYTE, NotFoundError, read_source
from scoreline.sources.tabular import naming, read_sheets

SourceKind = Literal["retrosheet", "statcast", "frequencies"]

_YEARS_SEARCHED = 6
_MOST_TEAMS = 1000
_MAX_TABLE_BYTES = 100 * MEGABYTE
# Everything that Retrosheet has published is about 1 GB.
_MAX_EVENT_BYTES = 2048 * MEGABYTE


@dataclass(frozen=True)
class Dataset:
    """The play-by-play or frequencies that one label's tables are made from."""

    label: str
    kind: SourceKind
    source_urls: list[str]
    fingerprint: str
    content: list[EventFile] | PlayByPlay | Frequencies = field(repr=False)
    # The season, for play-by-play that is published under it.
    year: int | None = None
    # The league's name, where the user or a table of totals gives it.
    league: str | None = None


def download_season(settings: Settings, year: int | None) -> Dataset:
    """Download a season from Retrosheet, or with no year the latest that it has published."""
    if year is not None:
        url = f"{settings.retrosheet_url.rstrip('/')}/events/{year}eve.zip"
        inputs = _Inputs(settings)
        inputs.add_archive(*read_source(url, settings, limit=archive.MAX_ARCHIVE_BYTES))
        return inputs.datasets([year])[0]
    today = dt.date.today()
    # A season is published some weeks after it ends.
    latest = today.year - (today.month < 11)
    for earlier in range(_YEARS_SEARCHED):
        with suppress(NotFoundError):
            return download_season(settings, latest - earlier)
    raise FetchError(f"Retrosheet has no season from {latest - earlier} on; give --seasons")


def read_inputs(
    settings: Settings,
    sources: Iterable[str],
    years: Sequence[int] = (),
    advance: RuleName = "learnt",
    encoding: str | None = None,
) -> list[Dataset]:
    """Read zips, folders, event files, Statcast exports and totals, keeping only `years`."""
    inputs = _Inputs(settings, encoding)
    for source in sources:
        inputs.add(source)
    return inputs.datasets(years, advance)


def typed_frequencies(text: str, advance: RuleName) -> Dataset:
    return _frequencies("custom", text, [parse_probabilities(text)], advance)


class _Inputs:
    def __init__(self, settings: Settings, encoding: str | None = None) -> None:
        self.settings, self.encoding = settings, encoding
        # Each with the URL that it came from.
        self.seasons: dict[int, list[tuple[str, EventFile]]] = {}
        self.exports: dict[str, pd.DataFrame] = {}
        self.totals: dict[str, list[Batting]] = {}
        self.event_bytes = 0

    def add(self, source: str) -> None:
        folder = Path(source).expanduser()
        if "://" in source or not folder.is_dir():
            self._add_file(source)
            return
        paths = [path for path in sorted(folder.rglob("[!.]*")) if path.is_file()]
        rosters = [path for path in paths if archive.roster_year(path.name)]
        paths = [
            p for p in paths if archive.is_event_file(p.name) or p.suffix.lower() == ".zip"
        ] or [p for p in paths if p.suffix.lower() in (".csv", ".xlsx")]
        if not paths:
            raise InputError(f"{folder} holds no event files, zips or CSV files")
        for path in [*paths, *rosters]:
            self._add_file(str(path))

    def add_archive(self, url: str, content: bytes) -> None:
        self._add_events(url, archive.unpack(_file_name(url), content))

    def datasets(self, years: Sequence[int], advance: RuleName = "learnt") -> list[Dataset]:
        found = [*self._retrosheet(years), *self._statcast(years)]
        missing = set(years) - {dataset.year for dataset in found}
        if missing and not self.totals:
            raise InputError(f"the input holds no game of {years_label(sorted(missing))}")
        if not found and not self.totals:
            raise InputError("the input holds rosters but no game")
        return found + [self._totals(url, years, advance) for url in self.totals]

    def _add_file(self, source: str) -> None:
        is_zip = source.lower().endswith(".zip")
        limit = statcast_pitches.MAX_EXPORT_BYTES
        if is_zip or archive.is_event_file(source):
            limit = archive.MAX_ARCHIVE_BYTES
        url, content = read_source(source, self.settings, limit=limit)
        name = _file_name(url)
        if is_zip or (content.startswith(b"PK\x03\x04") and not _is_xlsx(content)):
            self.add_archive(url, content)
        elif (
            archive.is_event_file(name)
            or archive.roster_year(name)
            or archive.starts_a_game(content)
        ):
            self._add_events(url, [EventFile(name, content)])
        else:
            with naming(name):
                self._add_table(url, content)

    def _add_events(self, url: str, files: list[EventFile]) -> None:
        self.event_bytes += sum(len(file.content) for file in files)
        if self.event_bytes > _MAX_EVENT_BYTES:
            raise InputError("the event files come to more than the limit of 2 GB for one run")
        for year, parts in archive.by_season(files).items():
            self.seasons.setdefault(year, []).extend((url, part) for part in parts)

    def _add_table(self, url: str, content: bytes) -> None:
        if (cells := statcast_pitches.columns_as_exported(content)) is None:
            if len(content) > _MAX_TABLE_BYTES:
                raise InputError("only a Statcast CSV as exported may pass the limit of 100 MB")
            sheets = read_sheets(content, self.encoding)
            rows = [row for sheet in sheets.values() for row in sheet]
            if (cells := statcast_pitches.columns_from_rows(rows)) is None:
                self.totals[url] = read_batting(sheets)
                return
        self.exports[url] = statcast_pitches.parse_pitches(cells)

    def _retrosheet(self, years: Sequence[int]) -> Iterator[Dataset]:
        for year, parts in sorted(self.seasons.items()):
            urls = list(dict.fromkeys(url for url, f in parts if not archive.roster_year(f.name)))
            if urls and (year in years or not years):
                # Where a game is given twice, a scored copy comes before a deduced one.
                files = sorted((f for _, f in parts), key=lambda f: ".ED" in f.name[-4:].upper())
                digest = fingerprint(sorted(fingerprint(file.content) for file in files))
                yield Dataset(str(year), "retrosheet", urls, digest, files, year)

    def _statcast(self, years: Sequence[int]) -> Iterator[Dataset]:
        if not self.exports:
            return
        urls = list(self.exports)
        pitches = statcast_pitches.joined_exports(list(self.exports.values()))
        for year, season in pitches.groupby("game_year"):
            if year in years or not years:
                with naming(", ".join(map(_file_name, urls))):
                    plays = read_pitches(season)
                rows = pd.util.hash_pandas_object(plays.plays.to_pandas()).to_numpy().tobytes()
                digest = fingerprint(rows, plays.names, plays.notes)
                yield Dataset(str(year), "statcast", urls, digest, plays, int(year))

    def _totals(self, url: str, years: Sequence[int], advance: RuleName) -> Dataset:
        lines, label = self.totals[url], PurePosixPath(_file_name(url)).stem
        with naming(_file_name(url)):
            seasons, wanted = {line.labels.season for line in lines}, set(map(str, years))
            if wanted and any(seasons):
                if missing := wanted - seasons:
                    raise InputError(f"there are no rows for {min(missing)}")
                lines = [line for line in lines if line.labels.season in wanted]
            summed = sorted({int(season) for season in seasons if season.isdecimal()})
            label += f"-{years_label(years or summed)}" if years or len(summed) > 1 else ""
            return _frequencies(label, url, lines, advance)


def _frequencies(label: str, source: str, lines: list[Batting], advance: RuleName) -> Dataset:
    totals = np.sum([line.outcomes for line in lines], axis=0)
    sample = float(totals.sum()) if all(line.is_count for line in lines) else None
    teams: dict[str, np.ndarray] = {}
    for line in lines:
        if sample and line.labels.team and not line.labels.spans_teams and line.outcomes.any():
            teams[line.labels.team] = teams.get(line.labels.team, 0) + line.outcomes
    if len(teams) > _MOST_TEAMS:
        raise InputError(f"the team column holds more than the limit of {_MOST_TEAMS:,} teams")
    content = Frequencies(probabilities_of(np.atleast_1d(totals)), sample, advance, teams)
    by_team = {team: outcomes.tolist() for team, outcomes in sorted(teams.items())}
    digest = fingerprint(content.probabilities.tolist(), sample, advance, by_team)
    league = ", ".join(sorted({line.labels.league for line in lines} - {""})) or None
    return Dataset(label, "frequencies", [source], digest, content, league=league)


def _file_name(url: str) -> str:
    """Return a source's file name. A user's URL may hold a key, so its digest names it instead."""
    parts = urlsplit(url)
    return PurePosixPath(unquote(parts.path)).name or parts.fragment


def _is_xlsx(content: bytes) -> bool:
    with suppress(zipfile.BadZipFile):
        return "[Content_Types].xml" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    return False
