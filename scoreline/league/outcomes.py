"""What a season can bring a team, such as the title or a semi-final, and the ways to each."""

from collections import defaultdict
from typing import Literal, NamedTuple

import numpy as np

from scoreline.competitions.declared import Places, from_the_top
from scoreline.competitions.rounds import KnockoutRound, Origin
from scoreline.league.bounds import can_win_every_match, matches_left
from scoreline.league.places import UNKNOWN
from scoreline.league.season import Season


class Route(NamedTuple):
    """One way to an outcome: some places, a Grand Slam, or a part in a knockout round."""

    kind: Literal["places", "overall", "grand-slam", "plays", "wins", "loses"]
    places: Places = (1, 1)
    round: int = 0


def outcome_routes(season: Season) -> dict[str, list[Route]]:
    """Return the routes to each outcome, with the outcomes in the order to show them in."""
    rules, league = season.rules, season.league
    routes: dict[str, list[Route]] = defaultdict(list, title=[])
    if season.first_place_wins_title:
        routes["title"].append(Route("places"))
    if league and rules.grand_slam is not None:
        routes["grand-slam"].append(Route("grand-slam"))
    zones = rules.all_zones if league else {}
    for name, places in rules.overall_zones.items() if league else ():
        routes[name].append(Route("overall", places))
    for name, places in zones.items():
        routes[name].append(Route("places", places))
    for split, places in league.sections.spans.items() if league else ():
        routes[split.name].append(Route("places", places))
    for number, each in reversed(list(enumerate(season.bracket.rounds))):
        if each.winner:
            routes[each.winner].append(Route("wins", round=number))
        routes[each.name].append(Route("plays", round=number))
        if each.stage.loser:
            routes[each.stage.loser].append(Route("loses", round=number))
    # Where play-offs are a second way to an outcome, the first is worth a figure of its own.
    for name in zones:
        if len(routes[name]) > 1 and routes[name][0].kind == "places":
            routes[f"automatic-{name}"] = routes[name][:1]

    def rank(name: str) -> tuple[bool, int]:
        plain = name.removeprefix("automatic-")
        position = list(routes).index(plain if plain in routes else name)
        return plain.startswith("relegation"), position

    return {name: routes[name] for name in sorted(routes, key=rank) if routes[name]}


def span(season: Season, route: Route) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each team, the fewest and most teams above it if it ends in a route's places."""
    assert season.league is not None
    members = season.league.members
    start, sizes = members.group_start[:, 0], members.group_size[:, 0]
    if route.kind == "overall":
        start, sizes = 0 * start, np.full_like(sizes, len(sizes))
    first, last = np.array([from_the_top(route.places, size) for size in sizes]).T
    return start + first - 1, start + last - 1


def settled(season: Season, routes: dict[str, list[Route]]) -> np.ndarray:
    """Return, by outcome and team, whether no results can change it."""
    rounds = _knockout_prospects(season)
    rows = []
    for ways in routes.values():
        can, must = np.zeros((2, len(season.bracket.teams)), bool)
        for route in ways:
            if route.kind in ("plays", "wins", "loses"):
                possible, sure = rounds[route.round][route.kind]
            else:
                possible, sure = _league_prospects(season, route)
            can[: len(possible)] |= possible
            must[: len(sure)] |= sure
        rows.append(must | ~can)
    return np.array(rows, bool).reshape(len(routes), len(season.bracket.teams))


# These say which teams can, and which must, do something.
_Prospects = tuple[np.ndarray, np.ndarray]


def _league_prospects(season: Season, route: Route) -> _Prospects:
    league, finish = season.league, season.finish
    assert league is not None and finish is not None
    if route.kind == "grand-slam":
        left = matches_left(league, league.opening.remaining)
        can = can_win_every_match(league, league.real.opening, left)
        return can, can & (left == 0)
    reach = finish.reach["" if route.kind == "overall" else "groups"]
    return reach.can(*span(season, route)), reach.must(*span(season, route))


def _knockout_prospects(season: Season) -> list[dict[str, _Prospects]]:
    bracket = season.bracket
    teams = np.arange(len(bracket.teams))
    # These are the teams that can come from each tie, by `winner` or `loser`, round and number.
    from_tie: dict[Origin, np.ndarray] = {}

    def can_come(origin: Origin) -> np.ndarray:
        if (known := bracket.known.team(origin)[0]) >= 0:
            return teams == known
        if origin.kind == "place" and season.finish:
            return np.isin(teams, season.finish.possible(origin))
        return from_tie.get(origin, teams >= 0)

    prospects = []
    for each, real in zip(bracket.rounds, bracket.real, strict=True):
        seated = np.isin(teams, real.sides)
        pots = {slot: np.any([can_come(o) for o in slot], axis=0) for slot in set(each.slots)}
        slots = np.array(
            [
                pots[slot] & ~seated if team == UNKNOWN else teams == team
                for slot, team in zip(each.slots, real.sides, strict=True)
            ]
        )
        ties = slots[::2] | slots[1::2]
        winners = ties & ~np.isin(teams, real.losers)
        losers = ties & ~np.isin(teams, real.winners)
        for tie in range(each.ties):
            from_tie[Origin("winner", each.name, tie + 1)] = winners[tie]
            from_tie[Origin("loser", each.name, tie + 1)] = losers[tie]
        from_tie[Origin("best loser", each.name)] = losers.any(axis=0)
        prospects.append(
            {
                "plays": (ties.any(axis=0), seated | _must_enter(season, each)),
                "wins": (winners.any(axis=0), np.isin(teams, real.winners)),
                "loses": (losers.any(axis=0), np.isin(teams, real.losers)),
            }
        )
    return prospects


def _must_enter(season: Season, each: KnockoutRound) -> np.ndarray:
    """Return the teams that are sure of some slot in a round, though not yet of which."""
    origins = [origin for pot in each.pots for origin in pot]
    known = [season.bracket.known.team(origin)[0] for origin in origins]
    sure = np.isin(np.arange(len(season.bracket.teams)), known)
    if finish := season.finish:
        places = [finish.reach_of(origin) for origin in origins if origin.kind == "place"]
        for reach in finish.reach["groups"], finish.reach[""]:
            taken = {ahead for table, ahead in places if table is reach}
            for team, (best, worst) in enumerate(zip(reach.best, reach.worst, strict=True)):
                sure[team] |= taken.issuperset(range(best, worst + 1))
    return sure
