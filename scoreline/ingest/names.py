"""One name for each team, however its sources and its seasons spell it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import cache

from scoreline.competitions.competition import Competition
from scoreline.competitions.team_names import bare, fold
from scoreline.ingest.match import Match, appearances, teams_of

# A shared date and score, or a shared opponent, counts 1 towards taking two names for one team.
_ENOUGH_EVIDENCE = 3
_SMALLEST_LEAGUE = 6


def unify_names(
    sources: Sequence[Sequence[Match]],
    competition: Competition,
    elsewhere: Callable[[], Mapping[str, str]],
    previous: Collection[str],
) -> tuple[Callable[[str], str], dict[str, str]]:
    """Rename the teams in place. Return the function that names a team, and the aliases learnt.

    A listed name comes first, then one of another season (`elsewhere` maps its spellings to it),
    then the `previous` one of this season while a source still uses it.
    """
    listed = cache(competition.teams.canonical)
    unlisted = [
        [name for name, _ in appearances(rows).most_common() if not listed(name)]
        for rows in sources
    ]
    known = elsewhere() if any(unlisted) else {}
    # Paris and Paris FC are two clubs if they meet.
    pairs = {row.pair for rows in sources for row in rows} if any(unlisted) else ()
    namesakes = {bare(one) for one, other in pairs if bare(one) == bare(other)}
    club = cache(lambda name: fold(name) if bare(name) in namesakes else bare(name) or name)
    # Each source offers its commonest spelling of a club.
    offered = [n for spellings in unlisted for n in {club(n): n for n in spellings[::-1]}.values()]
    names: dict[str, str] = {}
    for name in sorted(offered, key=lambda name: name not in previous):
        names.setdefault(club(name), name)
    names |= {club(spelling): name for spelling, name in known.items()}
    exact = {fold(spelling): name for spelling, name in known.items()}

    @cache
    def name_of(spelling: str) -> str:
        return (
            listed(spelling) or exact.get(fold(spelling)) or names.get(club(spelling)) or spelling
        )

    for rows in sources:
        _rename(rows, name_of)

    def preference(name: str) -> tuple[int, ...]:
        uses = sum(name in teams_of(rows) for rows in sources)
        return bool(listed(name)), uses > 1, fold(name) in exact, name in previous

    aliases: dict[str, str] = {}
    for place in range(1, len(sources)):
        others = [row for rows in sources[:place] for row in rows]
        # Each alias makes an opponent known, which may reveal the next.
        while found := {
            min(pair, key=preference): max(pair[::-1], key=preference)
            for pair in _same_teams(sources[place], others, listed)
        }:
            aliases = {alias: found.get(name, name) for alias, name in aliases.items()} | found
            for rows in sources:
                _rename(rows, lambda name: found.get(name, name))
    return lambda name: aliases.get(name_of(name), name_of(name)), aliases


def _rename(rows: Sequence[Match], name_of: Callable[[str], str]) -> None:
    for row in rows:
        row.home, row.away = name_of(row.home), name_of(row.away)


def _same_teams(
    rows: Sequence[Match], others: Sequence[Match], listed: Callable[[str], str | None]
) -> Iterator[tuple[str, str]]:
    """Yield a name in `rows` and one in `others` whose matches show them to be one team."""
    here, there = teams_of(rows), teams_of(others)
    if here == there:
        return
    own, theirs = _TeamMatches(rows), _TeamMatches(others)
    candidates = []
    for name, agreeing in own.agreements(theirs).items():
        for other, points in agreeing.items():
            # Each source's own word stands that two of its teams are two.
            if (name in there and other in here) or (listed(name) and listed(other)):
                continue
            evidence = sum(points.values()) + 2 * _is_short_for(name, other)
            if evidence >= _ENOUGH_EVIDENCE and own.is_consistent(name, theirs, other, len(points)):
                candidates.append((evidence, name, other))
    for evidence, name, other in candidates:
        rivals = [one for one in candidates if one[0] >= evidence and {name, other} & set(one[1:])]
        if len(rivals) == 1:
            yield name, other
    if not candidates and len(here) == len(there) and all(map(_lists_every_pair, (rows, others))):
        yield from _by_elimination(sorted(here - there), sorted(there - here), listed, len(here))


def _lists_every_pair(rows: Sequence[Match]) -> bool:
    teams = len(teams_of(rows))
    return len({row.pair for row in rows}) == teams * (teams - 1) // 2


def _by_elimination(
    names: list[str], others: list[str], listed: Callable[[str], str | None], teams: int
) -> Iterator[tuple[str, str]]:
    """Pair the names left over in two lists of one league, as before a ball is kicked."""
    if teams < _SMALLEST_LEAGUE or 2 * len(names) > teams:
        return
    alike = [(n, o) for n in names for o in others if len(names) == 1 or _is_short_for(n, o)]
    uses = Counter(name for pair in alike for name in pair)
    for name, other in alike:
        if uses[name] == uses[other] == 1 and not (listed(name) and listed(other)):
            yield name, other


class _TeamMatches:
    """Each team's matches in one source, indexed by facts that another source would share."""

    def __init__(self, rows: Sequence[Match]) -> None:
        self.rows: dict[str, list[Match]] = defaultdict(list)
        self.facts: dict[Hashable, list[tuple[str, Match]]] = defaultdict(list)
        for row in rows:
            for team, opponent, at_home in (row.home, row.away, True), (row.away, row.home, False):
                self.rows[team].append(row)
                if row.date:
                    self.facts[at_home, row.date, opponent].append((team, row))
                if row.has_result:
                    self.facts[at_home, opponent, row.score].append((team, row))
                if row.date and row.has_result:
                    self.facts[at_home, row.date, row.score].append((team, row))

    def agreements(self, theirs: "_TeamMatches") -> dict[str, dict[str, Counter[Match]]]:
        """Count, for each two names and each row, the facts that the two sources share."""
        counts: dict[str, dict[str, Counter[Match]]] = defaultdict(lambda: defaultdict(Counter))
        for fact, sides in self.facts.items():
            for name, row in sides:
                for other, their_row in theirs.facts.get(fact, ()):
                    is_other_day = row.date and their_row.date and row.date != their_row.date
                    if name != other and not is_other_day:
                        counts[name][other][row] += 1
        return counts

    def is_consistent(self, name: str, theirs: "_TeamMatches", other: str, agreeing: int) -> bool:
        """Say whether the two never meet, and agree in most matches that both should have."""
        own, their = self.rows[name], theirs.rows[other]
        if any({name, other} == set(row.pair) for row in (*own, *their)):
            return False
        # Without dates, a result can be compared only if both sources know the opponent.
        is_dated = all(row.date for row in (*own, *their) if row.has_result)
        results = [
            sum(row.has_result and (is_dated or set(row.pair) - {team} <= known) for row in rows)
            for team, rows, known in (
                (name, own, theirs.rows.keys()),
                (other, their, self.rows.keys()),
            )
        ]
        return 3 * agreeing >= 2 * (min(results) or min(len(own), len(their)))


def _is_short_for(one: str, other: str) -> bool:
    """Say whether each word of one name begins a word of the other, as in Man City."""
    short, long = sorted(([*map(fold, re.findall(r"\w+", name))] for name in (one, other)), key=len)
    return all(any(w.startswith(word) or word.startswith(w) for w in long) for word in short)
