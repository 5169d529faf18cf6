"""A season's matches, each with a forecast from before it where one is stored."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

from scoreline.report.language import N_, _
from scoreline.report.rendering import day, label
from scoreline.report.team_links import TeamLink
from scoreline.statuses import AHEAD, DECIDED

if TYPE_CHECKING:
    from scoreline.report.season_view import SeasonView

# `published` came before kick-off. `unconfirmed` did not know the result, but was made later or at
# a time that is not recorded. `hindsight` knew the result.
Basis = Literal["forecast", "published", "backtested", "unconfirmed", "hindsight"]

# Until a day has passed, a match may not even have begun in its own time zone.
_ONE_DAY = dt.timedelta(days=1)
_WEEK = dt.timedelta(days=7)
_SIDES = ["match_id", "home", "away"]
_RESULT_CHANCES = ["p_home", "p_draw", "p_away"]
_DETAILS = ["date", "kickoff", "venue", "stage", "round", "status", "neutral", "extra_time"]
_SCORES = ["home_score", "away_score", "home_shootout", "away_shootout", "shootout_winner"]
_STATUSES = {"postponed": N_("postponed"), "cancelled": N_("cancelled"), "awarded": N_("awarded")}


class Forecast(NamedTuple):
    basis: Basis
    as_of: dt.date
    # These are the chances of a home win, a draw and an away win.
    chances: list[float]


@dataclass(frozen=True)
class Fixture:
    match_id: str
    date: dt.date | None
    # These are the teams' stored names, by which other tables know them.
    sides: tuple[str, str]
    home: TeamLink
    away: TeamLink
    status: str
    round: int | None
    score: tuple[int, int] | None
    # This says that a match went to extra time, and who won its shoot-out.
    decider: str
    # These are the kick-off, the stage, the ground and an unusual status, where they are known.
    details: list[str]
    forecast: Forecast | None
    # This is whether the shown fit knew the result.
    in_sample: bool
    # This is whether its day has passed with no result.
    is_awaited: bool

    @property
    def score_text(self) -> str:
        return "{}–{}".format(*self.score) if self.score else _("v")


def listed_fixtures(season: "SeasonView") -> list[Fixture]:
    """Return the season's matches in order of kick-off, with the undated ones last."""
    fitted = _by_sides(season.rows("forecasts", [*_SIDES, *_RESULT_CHANCES, "as_of", "in_sample"]))
    earlier = _by_sides(season.rows("prematch"))
    zone = ZoneInfo(season.matches.details.timezone)
    rows = season.rows("matches", [*_SIDES, *_DETAILS, *_SCORES])
    rows.sort(key=lambda row: (row["date"] or dt.date.max, str(row["kickoff"])))
    fixtures = []
    for key, row in _by_sides(rows).items():
        home, away = season.team(row["home"]), season.team(row["away"])
        is_due = row["date"] is not None and row["date"] < season.today - _ONE_DAY
        fixtures.append(
            Fixture(
                match_id=row["match_id"],
                date=row["date"],
                sides=key[1:],
                home=home,
                away=away,
                status=row["status"],
                round=row["round"],
                score=(row["home_score"], row["away_score"]) if row["status"] in DECIDED else None,
                decider=_decider(row, home, away),
                details=_details(row, zone),
                forecast=_forecast(row["status"], fitted.get(key), earlier.get(key)),
                in_sample=key in fitted and fitted[key]["in_sample"],
                is_awaited=row["status"] == "scheduled" and is_due and season.awaits_results,
            )
        )
    return fixtures


def coming(season: "SeasonView") -> list[Fixture]:
    """Return the matches that are still ahead. Those passed over with no new date go last."""
    if season.is_cut:
        return [each for each in season.fixtures if each.forecast and not each.in_sample]
    ahead = [each for each in season.fixtures if each.status in AHEAD and not each.is_awaited]
    return sorted(ahead, key=lambda each: each.status == "postponed")


def first_week(fixtures: list[Fixture]) -> list[Fixture]:
    """Return the matches of the seven days that start with the first one's."""
    if not fixtures or (start := fixtures[0].date) is None:
        return fixtures
    return [each for each in fixtures if each.date and start <= each.date < start + _WEEK]


def latest_results(season: "SeasonView") -> list[Fixture]:
    """Return the results, newest first, without any that a cut-off hid from the fit."""
    results = [
        each for each in season.fixtures if (each.in_sample if season.is_cut else each.score)
    ]
    return sorted(results, key=lambda each: each.date or dt.date.min)[::-1]


def _by_sides(rows: Iterable[dict[str, Any]]) -> dict[tuple[str, str, str], dict[str, Any]]:
    # A forecast for the other ground is not one for this match, though the id is the same.
    return {(row["match_id"], row["home"], row["away"]): row for row in rows}


def _forecast(
    status: str, fitted: dict[str, Any] | None, earlier: dict[str, Any] | None
) -> Forecast | None:
    basis: Basis
    if status in DECIDED and earlier:
        row, basis = earlier, "backtested" if earlier["backtested"] else "unconfirmed"
        if earlier["before_kickoff"]:
            basis = "published"
    elif fitted and status in DECIDED:
        row, basis = fitted, "hindsight" if fitted["in_sample"] else "unconfirmed"
    elif fitted and status in AHEAD and not fitted["in_sample"]:
        row, basis = fitted, "forecast"
    else:
        return None
    return Forecast(basis, row["as_of"], [row[name] for name in _RESULT_CHANCES])


def _decider(row: dict[str, Any], home: TeamLink, away: TeamLink) -> str:
    penalties = row["home_shootout"], row["away_shootout"]
    if None in penalties:
        if side := row["shootout_winner"]:
            return _("%(team)s won on penalties", team=(home if side == "home" else away).name)
        return _("After extra time") if row["extra_time"] else ""
    winner = home if penalties[0] > penalties[1] else away
    score = f"{max(penalties)}–{min(penalties)}"
    return _("%(team)s won %(score)s on penalties", team=winner.name, score=score)


def _details(row: dict[str, Any], zone: ZoneInfo) -> list[str]:
    details = (
        row["kickoff"] and _kickoff(row["kickoff"].astimezone(zone), row["date"]),
        row["stage"] != "league" and label(row["stage"]),
        row["venue"],
        row["neutral"] and _("neutral ground"),
        _(_STATUSES.get(row["status"], "")),
    )
    return [detail for detail in details if detail]


def _kickoff(moment: dt.datetime, local_date: dt.date | None) -> str:
    """Give the day too where the competition's time zone is on another one than the ground."""
    other_day = "" if moment.date() == local_date else day(moment.date(), N_("d MMM")) + " "
    return f"{other_day}{moment:%H:%M %Z}"
