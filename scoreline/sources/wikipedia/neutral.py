"""Marking neutral ground, where the page makes it clear."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib import resources
from typing import Any

from scoreline.sources.records import MatchRecord
from scoreline.sources.wikipedia.entries import Entry
from scoreline.sources.wikipedia.teams import NamedTeam, name_words

_HOSTED_TOURNAMENT = re.compile(
    r"^(?!.*(?:qualif|予選|club|クラブ))"
    r".*(?:world cup|uefa euro\b|copa américa|cup of nations|asian cup|olympics|ワールドカップ)",
    re.IGNORECASE,
)
_EDITION = re.compile(r"(\d{4}) (?:Men's )?(FIFA World Cup|Rugby World Cup)")
_STATE_WORDS = frozenset({"republic", "of", "west"})
_MARKED_NEUTRAL = re.compile(r"\((?:N|[Nn]eutral[^)]*|中立地?)\)")
_FINAL = re.compile(r"(?:^|, |grand |play.?off )final$", re.IGNORECASE)
# Two clubs may share a ground; three "home" sides there in one round are its guests.
_HOME_SIDES_AT_SHARED_EVENT = 3


def mark_neutral(entries: list[Entry], title: str, hosts: list[str]) -> list[str]:
    """Mark the matches that the first-named team does not host, and return notes on any doubt.

    `hosts` are the countries that the page names as a tournament's hosts.
    """
    is_hosted = bool(_HOSTED_TOURNAMENT.search(title))
    if is_hosted and (edition := _EDITION.match(title)):
        hosts = _places()["hosts"][edition[2]].get(edition[1], hosts)
    notes = []
    if not is_hosted:
        _mark_shared_grounds([entry.match for entry in entries if not entry.home.nation])
    elif not hosts:
        notes.append("The page names no host country, so unknown grounds are taken as neutral.")
    for entry in entries:
        match = entry.match
        if _MARKED_NEUTRAL.search(match.venue or ""):
            match.neutral = True
        elif (is_hosted or entry.home.nation) and (abroad := _is_abroad(entry)) is not None:
            match.neutral = abroad
        elif is_hosted:
            is_host = _is_among(entry.home, hosts)
            match.neutral = not is_host or len(hosts) > 1
            if is_host and match.neutral:
                notes.append(f"{entry} is taken as neutral: its ground's country is not known.")
    return notes


def _is_abroad(entry: Entry) -> bool | None:
    """Say whether the ground is outside the first-named team's country, or None if unknown."""
    if not (countries := _countries_of(entry.match.venue)):
        return None
    # A country whose towns are not listed may have one of the same name, as San José shows.
    if _is_among(entry.home, _places()["towns"]) or _is_among(entry.away, countries):
        return not _is_among(entry.home, countries)
    return None


@cache
def _places() -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath("places.toml").read_text("utf-8"))


@cache
def _countries_by_place() -> dict[frozenset[str], list[str]]:
    countries = defaultdict(list)
    for country, towns in _places()["towns"].items():
        for place in (country, *towns.split(",")):
            countries[name_words(place)].append(country)
    return countries


def _countries_of(venue: str | None) -> list[str]:
    """Return the countries that a ground may be in, from the town or country in its venue."""
    places = [name_words(place) for place in re.split(r"[,(]", venue or "")]
    known = [_countries_by_place()[place] for place in places if place in _countries_by_place()]
    # A later part can only narrow the town down: `Atlanta, Georgia` is not in the Caucasus.
    return ([one for one in known[0] if one in known[-1]] or known[0]) if known else []


def _is_among(team: NamedTeam, countries: Iterable[str]) -> bool:
    """Say whether the team is one of the countries, by its name or its article's."""
    names = [name_words(name) - _STATE_WORDS for name in (team.name, team.nation or team.name)]
    return any(name_words(country) - _STATE_WORDS in names for country in countries)


def _mark_shared_grounds(matches: list[MatchRecord]) -> None:
    """Mark a final, or a round played at one ground, where it is not the home club's own."""
    by_home, by_event = defaultdict(list), defaultdict(set)
    matches = [match for match in matches if match.venue]
    for match in matches:
        by_home[match.home].append(match)
        by_event[match.stage, match.round, match.venue].add(match.home)
    for match in matches:
        sides = by_event[match.stage, match.round, match.venue]
        shared = (match.round or match.playoff) and len(sides) >= _HOME_SIDES_AT_SHARED_EVENT
        if shared or _FINAL.search(match.stage or ""):
            elsewhere = [other for other in by_home[match.home] if other is not match]
            match.neutral = bool(elsewhere) and all(
                _ground_and_town(match).isdisjoint(_ground_and_town(other)) for other in elsewhere
            )


def _ground_and_town(match: MatchRecord) -> set[str]:
    """Return both names of a match's venue, since sponsors rename grounds within a season."""
    return set((match.venue or "").casefold().split(", ")[:2])
