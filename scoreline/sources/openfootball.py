"""Reads openfootball's JSON, and completes the matches of that or of its text format."""

import datetime as dt
import json
import re
from collections import defaultdict
from typing import Any

from scoreline.errors import InputError
from scoreline.sources.cells import Result, Score, as_count, plain
from scoreline.sources.dates import read_time
from scoreline.sources.records import MatchRecord, ParsedSource
from scoreline.sources.result_details import with_status
from scoreline.sources.rounds import place_in_round
from scoreline.sources.team_labels import separate_countries

_SEASON = re.compile(r"\b(?:18|19|20)\d\d(?:[/-](?:\d\d){1,2})?\b")
_CUP = re.compile(r"\b(cup|pokal|copa|coppa|coupe|taça|trophy)\b|quali")
# Fewer matches than this may well all be played on one day.
_LEAST_NOMINAL_ROUND = 4


def is_json(text: str) -> bool:
    return re.match(r'\s*(\[\s*)?\{\s*"', text) is not None


def parse_json(text: str) -> ParsedSource:
    """Read a file of `football.json` or `worldcup.json`."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON, or is cut short: {error}") from None
    parsed = ParsedSource([], layout="openfootball")
    for number, entry in enumerate(_entries(document), 1):
        try:
            parsed.matches.append(_match(entry))
        except InputError as error:
            parsed.unread.append(f"match {number}: {error}")
        except (AttributeError, KeyError, TypeError, ValueError):
            parsed.unread.append(f"match {number}: expected team1, team2, an ISO date and a score")
    return completed(parsed, str(document.get("name") or ""))


def _entries(document: Any) -> list[Any]:
    """Return the matches, which older files list round by round."""
    try:
        if "rounds" not in document:
            return list(document["matches"])
        return [
            {"round": round_["name"], **entry}
            for round_ in document["rounds"]
            for entry in round_["matches"]
        ]
    except (KeyError, TypeError):
        raise InputError(
            "expected openfootball's JSON, with a list of `matches`; save other data as CSV"
        ) from None


def _match(entry: dict[str, Any]) -> MatchRecord:
    score = entry.get("score") or {}
    if isinstance(score, list):
        score = {"ft": score}
    elif entry.get("score1") is not None:
        score = {
            part: [entry[f"score1{ending}"], entry[f"score2{ending}"]]
            for part, ending in (("ft", ""), ("et", "et"), ("p", "p"))
            if entry.get(f"score1{ending}") is not None
        }
    result = result_from(*(_pair(score.get(part)) for part in ("ft", "et", "p")))
    result = with_status(result, entry.get("status") or "")
    match = result.as_match(_name(entry["team1"]), _name(entry["team2"]))
    match.date = dt.date.fromisoformat(entry["date"]) if entry.get("date") else None
    match.time = read_time(entry.get("time") or "")
    match.venue = _name(entry["ground"]) if entry.get("ground") else None
    place_in_round(
        match, entry.get("group") or entry.get("stage") or "", str(entry.get("round") or "")
    )
    return match


def _name(named: Any) -> str:
    if not (name := (named["name"] if isinstance(named, dict) else named).strip()):
        raise InputError("a name is missing")
    return str(name)


def _pair(numbers: Any) -> Score | None:
    if numbers in (None, [], [None, None]):
        return None
    home, away = (as_count(str(number)) for number in numbers)
    if home is None or away is None:
        raise InputError(f"{str(numbers)[:40]} is not a score")
    return home, away


def result_from(normal_time: Score | None, extra_time: Score | None, kicks: Score | None) -> Result:
    """Return the result that the scores after normal time, extra time and penalties make."""
    if not (final := extra_time or normal_time):
        if kicks:
            raise InputError("it has a shoot-out, but no score")
        return Result("scheduled")
    went_on = True if extra_time else False if kicks else None
    result = Result("played", *final, shootout=kicks, extra_time=went_on)
    if not (extra_time and normal_time):
        return result
    if extra_time[0] < normal_time[0] or extra_time[1] < normal_time[1]:
        return result._replace(doubt="its score after extra time is below that after normal time")
    return result._replace(normal_time_score=normal_time)


def completed(parsed: ParsedSource, title: str) -> ParsedSource:
    """Add what the file's title, and its matches taken together, say of each match."""
    season = _SEASON.search(title)
    league = " ".join(_SEASON.sub("", title).split()).strip(" -|,")
    separate_countries(parsed.matches)
    if season and not season[0].isdigit():
        _turn_the_year(parsed, int(season[0][:4]))
    is_cup = _CUP.search(plain(title)) is not None
    has_groups = any(match.stage and not match.playoff for match in parsed.matches)
    rounds = defaultdict(list)
    for match in parsed.matches:
        match.season, match.division = season and season[0], league or None
        if is_cup and not has_groups and match.round and not match.stage:
            match.stage, match.playoff = f"Round {match.round}", True
        elif match.playoff and match.round in (1, 2):
            match.leg = match.round
        if match.playoff:
            match.round = None
        rounds[match.stage, match.round].append(match)
    last_day = max((match.date for match in parsed.matches if match.date), default=None)
    for matches in rounds.values():
        if matches[0].playoff:
            _number_legs(matches)
        else:
            _mark_nominal_dates(matches, last_day)
    return parsed


def _turn_the_year(parsed: ParsedSource, first_year: int) -> None:
    """Mend a season of two years in which the rounds after New Year kept the first year."""
    dated = [(match, match.date) for match in parsed.matches if match.date and match.round]
    opening = [date for match, date in dated if match.round == 1]
    midsummer = dt.date(first_year, 7, 1)
    if not opening or min(opening) < midsummer:
        return
    early = [(match, date) for match, date in dated if date.year == first_year and date < midsummer]
    for match, date in early:
        if (date.month, date.day) != (2, 29):
            match.date = date.replace(year=first_year + 1)
    if early:
        parsed.notes.append(
            f"{len(early)} matches of later rounds are dated before the first round, in "
            f"{first_year}; they were taken to be in {first_year + 1}."
        )


def _number_legs(matches: list[MatchRecord]) -> None:
    """Number the legs of a round's ties, unless its second matches are replays of draws."""
    ties = defaultdict(list)
    for match in matches:
        ties[frozenset((match.home, match.away))].append(match)
    doubles = [tie for tie in ties.values() if len(tie) == 2 and tie[0].home == tie[1].away]
    all_drawn = all(
        tie[0].status == "played" and tie[0].home_score == tie[0].away_score for tie in doubles
    )
    if len(doubles) == len(ties) or not all_drawn:
        for tie in doubles:
            first, second = sorted(tie, key=lambda match: match.date or dt.date.max)
            first.leg, second.leg = 1, 2


def _mark_nominal_dates(matches: list[MatchRecord], last_day: dt.date | None) -> None:
    """Mark a round whose matches all have one date and time, as they do until they are fixed."""
    moments = {(match.date, match.time) for match in matches}
    if len(matches) < _LEAST_NOMINAL_ROUND or len(moments) > 1:
        return
    # A season's last round really is played all at once.
    if matches[0].date and not (matches[0].time and matches[0].date == last_day):
        for match in matches:
            match.date_is_nominal = match.status == "scheduled"
