"""Finds, in a store, the competition, season and run that a user means."""

from scoreline.competitions.catalogue import competition_named, load_competition
from scoreline.competitions.competition import Competition
from scoreline.competitions.rules import TableRules
from scoreline.competitions.season_names import season_order
from scoreline.errors import InputError
from scoreline.settings import Settings
from scoreline.storage.commits import Commit
from scoreline.storage.details import MatchesDetails
from scoreline.storage.store import Store


def open_competition(settings: Settings, name: str, sport: str | None = None) -> Competition:
    """Load a competition. One that has no file needs its `sport` only until it is stored."""
    stored = Store(settings.store).heads("matches", competition_named(name))
    stored_sport = stored[0].details.sport if stored else None
    if sport and stored_sport and sport.lower() != stored_sport:
        raise InputError(f"{name} is stored as {stored_sport}, not {sport}")
    return load_competition(name, settings.competitions, sport or stored_sport)


def one_season(competition: Competition, text: str) -> str:
    first, *others = competition.seasons(text)
    if others:
        raise InputError(f"{text!r} is more than one season")
    return first


def latest_commit(
    store: Store, table: str, competition: Competition, season: str | None, model: str | None = None
) -> Commit:
    """Return the current commit with `table`, in `season` or else the latest that has one."""
    season = season and one_season(competition, season)
    if commits := store.current(table, competition.name, season, model and model.lower()):
        return max(commits, key=lambda commit: season_order(commit.season))
    if table == "matches" and competition.declared.ratings.is_pool:
        name = competition.name
        raise InputError(
            f"{name} has no matches or table of its own, and only rates its leagues' clubs; "
            f"run: scoreline nightly {name}, and then: scoreline ratings {name}"
        )
    subject = " ".join(filter(None, [competition.name, season]))
    if matches := store.heads("matches", competition.name, season):
        last = max((commit.season for commit in matches), key=season_order)
        command = f"fit {competition.name} --season {last}" + (f" --model {model}" if model else "")
    elif season:
        command = f"backfill {competition.name} --seasons {season}"
    else:
        command = f"nightly {competition.name}"
    lacking = "fit" if table == "draws" else table
    raise InputError(f"{store.location} has no {lacking} for {subject}; run: scoreline {command}")


def current_season(competition: Competition) -> str:
    return competition.current_season(competition.today())


def table_rules(competition: Competition, matches: Commit) -> TableRules:
    """Return the rules of a stored season, with what its commit adds to the competition's."""
    return rules_with(competition, matches.season, matches.details)


def rules_with(competition: Competition, season: str, details: MatchesDetails) -> TableRules:
    """Return a season's rules with what its sources say, and any `--meetings` that was given."""
    stated = {"stated_points": details.stated_points, "countries": details.countries}
    rules = competition.rules(season).model_copy(update=stated)
    if details.meetings in (None, rules.meetings):
        return rules
    return rules.model_copy(update={"meetings": details.meetings, "season_matches": None})
