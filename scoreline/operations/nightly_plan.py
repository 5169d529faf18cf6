"""Works out which competitions and seasons a nightly run must scrape."""

import datetime as dt
from dataclasses import dataclass

from scoreline.competitions.catalogue import competition_named, competition_names
from scoreline.competitions.competition import Competition
from scoreline.competitions.season_names import season_order
from scoreline.competitions.specs import Source
from scoreline.competitions.stored import current_season, open_competition
from scoreline.fitting.history import History
from scoreline.settings import Settings
from scoreline.sources.sites import location_of
from scoreline.statuses import AHEAD
from scoreline.storage.store import Store

_NEIGHBOUR_SEASONS = 2
# A source may bring out a season's file some days after play begins.
_WAIT_FOR_NEW_SEASON = dt.timedelta(days=28)
_FOOTBALL_DATA_OFFER = (
    "football-data.co.uk would add odds and shots, but its terms allow private use only; "
    "if yours is, set SCORELINE_FOOTBALL_DATA_URL=https://www.football-data.co.uk"
)


@dataclass(frozen=True)
class NightlyPlan:
    competition: Competition
    season: str
    # This is false for a league that has only the files that its user ingests.
    is_scraped: bool
    # The night goes on with this season if the new one is not out yet.
    fallback: str | None
    uses_odds: bool
    # The model starts from these earlier seasons, oldest first, and the store lacks them.
    missing: list[str]
    # The store has these, but without their last results or their odds.
    incomplete: list[str]
    # These are of the divisions below and above, and of any interlude. They are optional.
    neighbours: list[tuple[Competition, str]]


def followed(settings: Settings, names: list[str] | None) -> list[str]:
    """Return the named competitions, or else those in `SCORELINE_FOLLOW`, each once."""
    named = names or settings.follow.replace(",", " ").split()
    return list(dict.fromkeys(map(competition_named, named)))


def known_names(settings: Settings, names: list[str]) -> list[str]:
    """Leave out the names that were mistyped, whose failure no later run could clear."""
    store = Store(settings.store)
    declared = {*competition_names(settings.competitions), *followed(settings, None)}
    return [name for name in names if name in declared or store.heads("matches", name)]


def rating_sources(settings: Settings, name: str) -> list[str]:
    """Return the competitions that this one's ratings come from, directly or through others."""
    found = [name]
    for each in found:
        sources = open_competition(settings, each).declared.ratings.competitions
        found += [other for other in sources if other not in found]
    return found[1:]


def football_data_offer(settings: Settings, competition: Competition) -> str | None:
    """Return what the site would add, on the first run of a competition that it covers."""
    is_covered = any(source.kind == "football-data" for source in competition.declared.sources)
    is_first = not Store(settings.store).heads("matches", competition.name)
    return (
        _FOOTBALL_DATA_OFFER if is_covered and is_first and not settings.football_data_url else None
    )


def has_results(settings: Settings, competition: Competition, season: str) -> bool:
    """Return whether the season has a source of results that is turned on."""
    return any(each.role != "odds" for each in _usable_sources(settings, competition, season))


def plan_night(
    settings: Settings, name: str, model: str | None = None, season: str | None = None
) -> NightlyPlan:
    competition = open_competition(settings, name)
    season = season or current_season(competition)
    history = History(settings, competition, model)
    has_source = has_results(settings, competition, season)
    if not has_source and history.seasons:
        season = history.seasons[-1]
    is_due = competition.today() >= competition.season_start(season) + _WAIT_FOR_NEW_SEASON
    may_wait = not is_due and season not in history.commits
    model_used, first = history.model, history.ratings.first_season
    if first and season_order(first) < season_order(season):
        earlier = competition.seasons(f"{first}..{season}")[:-1]
    else:
        earlier = competition.seasons_before(season, model_used.history_seasons)
    lacking = _lacking(settings, competition, earlier, model_used.uses_odds)
    nearby = [competition.below, competition.above] if model_used.uses_neighbours else []
    nearby += [competition.declared.interlude] if model_used.chained else []
    return NightlyPlan(
        competition,
        season,
        has_source or not (history.commits or history.ratings.is_pool),
        next(iter(competition.seasons_before(season, 1)), None) if may_wait else None,
        model_used.uses_odds,
        [each for each in lacking if each not in history.commits],
        [each for each in lacking if each in history.commits],
        [
            (neighbour, each)
            for neighbour in (open_competition(settings, each) for each in nearby if each)
            for each in _lacking(
                settings, neighbour, neighbour.seasons_before(season, _NEIGHBOUR_SEASONS)
            )
        ],
    )


def _usable_sources(settings: Settings, competition: Competition, season: str) -> list[Source]:
    return [source for source in competition.sources(season) if location_of(source, settings)]


def _lacking(
    settings: Settings, competition: Competition, seasons: list[str], odds: bool = False
) -> list[str]:
    """Return the seasons that are not stored, or lack their last results or `odds` on offer."""
    store = Store(settings.store)
    stored = {head.season: head for head in store.heads("matches", competition.name)}

    def is_lacking(season: str) -> bool:
        if (head := stored.get(season)) is None:
            return True
        sources = _usable_sources(settings, competition, season)
        if odds and not head.details.priced and any(each.role == "odds" for each in sources):
            return True
        if head.details.played == head.details.matches:
            return False
        return store.load(head, "matches", ["status"])["status"].isin(AHEAD).any()

    return [
        each for each in seasons if has_results(settings, competition, each) and is_lacking(each)
    ]
