"""Recognises the files of martj42/international_results, and joins the shoot-outs on."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from scoreline.sources.records import HomeOrAway, ParsedSource
from scoreline.sources.tabular import Rows, heading_key

LAYOUT = "international-results"

_RESULTS = "date,home_team,away_team,home_score,away_score,tournament,city,country,neutral"
_SHOOTOUTS = "date,home_team,away_team,winner,first_shooter"
_FORMER_NAMES = "current,former,start_date,end_date"


def is_results(sheets: Mapping[str, Rows]) -> bool:
    """Say whether the file has exactly the columns of `results.csv`."""
    return _headings(sheets) == heading_key(_RESULTS)


def shootouts_beside(location: str) -> str | None:
    """Return the path of the `shootouts.csv` that was downloaded with a `results.csv`, if any."""
    results = Path(location).expanduser()
    if results.name == "results.csv" and (path := results.with_name("shootouts.csv")).is_file():
        with path.open("rb") as file:
            return str(path) if _SHOOTOUTS.encode() in file.read(100) else None
    return None


def parse_companion(sheets: Mapping[str, Rows]) -> ParsedSource | None:
    """Read `shootouts.csv` or `former_names.csv`, which list no matches. Others give None."""
    if _headings(sheets) == heading_key(_SHOOTOUTS):
        rows = [row for sheet in sheets.values() for row in sheet[1:] if len(row) > 3]
        winners = {(date, home, away): winner for date, home, away, winner, *_ in rows}
        return ParsedSource([], layout=LAYOUT, shootout_winners=winners)
    return (
        ParsedSource([], layout=LAYOUT) if _headings(sheets) == heading_key(_FORMER_NAMES) else None
    )


def join_shootouts(files: Sequence[ParsedSource]) -> None:
    """Give each match in any of the files the winner of its shoot-out, where another names one."""
    winners = {tie: team for file in files for tie, team in file.shootout_winners.items()}
    for match in (match for file in files for match in file.matches) if winners else ():
        sides: dict[str | None, HomeOrAway] = {match.home: "home", match.away: "away"}
        match.shootout_winner = sides.get(winners.get((str(match.date), match.home, match.away)))


def _headings(sheets: Mapping[str, Rows]) -> str:
    return heading_key("".join(next((rows[0] for rows in sheets.values() if rows), [])))
