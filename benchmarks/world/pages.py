"""Every source of a competition in its site's own format, as it stood on a given morning."""

import csv
import datetime as dt
import io
import itertools
import json
import re
from collections import Counter, defaultdict

import pandas as pd

from benchmarks.world.results import as_known, real_matches, saved_file
from scoreline.competitions.competition import Competition
from scoreline.competitions.specs import Source
from scoreline.sources.records import MatchRecord
from tests.support import jleague_pages as jleague
from tests.support import wikipedia_pages as wikipedia
from tests.support.shared_data import SHARED_DATA

# A season's article is mostly prose, squads and references, which come to about 500 kB.
_PROSE = [f"<p>The club signed {wikipedia.link('A Player')}.<sup>[1]</sup></p>" * 5000]
_NATION = "{0} national rugby union team|{0}"
_TEXT_DAY = re.compile(r"\s+\w{3} (\w{3}/\d+)(?: (\d{4}))?\s*")


def page(competition: Competition, season: str, source: Source, day: dt.date) -> bytes | None:
    """Return the source's content on `day`, or None if its site would have no such page."""
    if content := saved_file(source):
        if source.path.endswith(".csv"):
            return _rows_before(content, day)
        return _text_before(content, day) if source.path.endswith(".txt") else content
    if source.kind == "jleague" and not competition.declared.ratings.borrowed_from:
        return jleague.season_page(SHARED_DATA, season, competition.name, played_before=day)
    scheduled = competition.rules(season).season_matches
    matches = as_known(real_matches(competition, season, source), day, scheduled)
    if not matches or matches[0].date > day + dt.timedelta(days=21):
        return None
    if source.kind == "jleague":
        return _jleague_cup(season, matches)
    if source.kind == "openfootball":
        return _openfootball(f"{competition.title} {season}", matches)
    if source.kind == "wikipedia":
        is_league = (
            competition.sport == "football" and not competition.declared.ratings.borrowed_from
        )
        blocks = _cross_tables(matches) if is_league else _boxes(competition, matches)
        return wikipedia.article(source.title.replace("_", " "), *blocks, *_PROSE)
    return None


def _rows_before(content: bytes, day: dt.date) -> bytes:
    header, *lines = content.splitlines(keepends=True)
    names, *rows = csv.reader(io.StringIO(content.decode("latin-1"), newline=""))
    column = [name.lower() for name in names].index("date")
    written = pd.Series([row[column] if row else None for row in rows])
    dates = pd.to_datetime(written, dayfirst="/" in written[0])
    return header + b"".join(itertools.compress(lines, dates < pd.Timestamp(day)))


def _text_before(content: bytes, day: dt.date) -> bytes:
    """Cut openfootball's text at the first round that is not drawn, and hide later scores."""
    kept, date = [], dt.date.min
    for line in content.decode().splitlines():
        if found := _TEXT_DAY.fullmatch(line):
            year = found[2] or date.year
            date = dt.datetime.strptime(f"{found[1]} {year}", "%b/%d %Y").date()
            if date > day + dt.timedelta(days=24):
                break
        kept.append(re.sub(r"\s+\d+-\d+.*", "", line) if date >= day else line)
    return "\n".join(kept).encode()


def _score(match: MatchRecord, dash: str, unplayed: str) -> str:
    return unplayed if match.home_score is None else f"{match.home_score}{dash}{match.away_score}"


def _openfootball(name: str, matches: list[MatchRecord]) -> bytes:
    played: Counter[str] = Counter()
    rows = []
    for match in matches:
        played.update([match.home, match.away])
        row = {"round": f"Matchday {played[match.home]}", "date": str(match.date)}
        score = {} if match.home_score is None else {"ft": [match.home_score, match.away_score]}
        rows.append(row | {"team1": match.home, "team2": match.away, "score": score})
    return json.dumps({"name": name, "matches": rows}, indent=2).encode()


def _jleague_cup(season: str, matches: list[MatchRecord]) -> bytes:
    rows = []
    for match in matches:
        score = _score(match, "-", "vs") + (
            "(PK{}-{})".format(*match.shootout) if match.shootout else ""
        )
        row = jleague.row(
            season, f"ＹＬＣ {match.stage}", 1, match.date, match.home, score, match.away
        )
        row[2] = f"第{match.leg or 1}戦第１日"
        rows.append(row)
    return jleague.render(rows)


def _cross_tables(matches: list[MatchRecord]) -> list[str]:
    """Return a table for each time that a pair meets at one ground."""
    met: Counter[tuple[str, str]] = Counter()
    tables = defaultdict(list)
    for match in matches:
        met[match.home, match.away] += 1
        row = wikipedia.Row(match.home, match.away, _score(match, "–", ""))
        tables[met[match.home, match.away]].append(row)
    teams = sorted({home for home, _ in met})
    usual = (rows for rows in tables.values() if len(rows) > len(teams))
    return [wikipedia.section("Results", *(wikipedia.cross_table(teams, rows) for rows in usual))]


def _boxes(competition: Competition, matches: list[MatchRecord]) -> list[str]:
    stages = defaultdict(list)
    for match in matches:
        score = _score(match, "–", "v") + " (a.e.t.)" * bool(match.extra_time)
        row = wikipedia.Row(match.home, match.away, score, match.date, venue=match.venue or "")
        if competition.sport == "football":
            box = wikipedia.football_box(row, match.shootout and "{}–{}".format(*match.shootout))
        else:
            if match.home_score is not None:
                row.home_scorers, row.away_scorers = map(
                    _scorers, (match.home_score, match.away_score)
                )
            if competition.name == "rugby-international":
                row.home, row.away = map(_NATION.format, (row.home, row.away))
            box = wikipedia.rugbybox(row)
        stages[match.stage or "Fixtures"].append(box)
    return [wikipedia.section(stage, *boxes) for stage, boxes in stages.items()]


def _scorers(points: int) -> str:
    """Invent scorers that add up, since most of the saved results do not count tries."""
    ways = [
        (tries, conversions, (points - 5 * tries - 2 * conversions) // 3)
        for tries in range(points // 5 + 1)
        for conversions in range(tries + 1)
        if (rest := points - 5 * tries - 2 * conversions) >= 0 and rest % 3 == 0
    ]
    return wikipedia.scorers(*min(ways, key=lambda w: abs(w[2] - 1) + abs(w[1] - 0.72 * w[0])))
