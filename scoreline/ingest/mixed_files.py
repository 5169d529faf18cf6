"""Which rows of a file with several leagues are one competition's."""

import re
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from scoreline.competitions.competition import Competition
from scoreline.competitions.team_names import fold
from scoreline.errors import InputError
from scoreline.ingest.match import some_of
from scoreline.sources.jleague import Accepts
from scoreline.sources.records import MatchRecord, ParsedSource

# This is what makes `2024 Six Nations Championship` of `Six Nations`.
_EDITION = re.compile(r"\d{4}([-–/]\d+)?|(?<=\w) Championship$")
_MOST_LISTED = 40


def jleague_labels(competition: Competition) -> Accepts | None:
    """Return the test for the competition's rows in the J.League's table, if it declares one."""
    sources = [source for source in competition.declared.sources if source.kind == "jleague"]
    return (lambda label: any(source.accepts(label) for source in sources)) if sources else None


def own_records(
    parsed: ParsedSource, competition: Competition, leagues: Sequence[str]
) -> tuple[list[MatchRecord], list[str]]:
    """Return the rows of the `leagues` asked for, or else the competition's, and any note."""
    counts = Counter(record.division or "" for record in parsed.matches)
    labels = sorted(filter(None, counts))
    if not leagues and (not labels or (parsed.layout == "jleague" and jleague_labels(competition))):
        return parsed.matches, []
    listed = ", ".join(map(repr, labels[:_MOST_LISTED])) + ", …" * (len(labels) > _MOST_LISTED)
    for league in leagues:
        if not any(_is_named(label, [league]) for label in labels):
            has = f"its leagues are {listed}" if labels else "it has no column of leagues"
            raise InputError(f"no row is of the league {league!r}; {has}")
    own = {label for label in counts if _is_named(label, leagues)}
    own = own or _recognised(parsed, labels, competition)
    if len({fold(_EDITION.sub("", label)) for label in labels}) == 1 and not leagues:
        if not own and _is_another_league(parsed, labels[0], competition):
            raise InputError(f"expected {competition.title}, but its matches are from {labels[0]}")
        # People write a league's name once, beside its first match.
        return parsed.matches, []
    if not own:
        raise InputError(
            f"it mixes leagues ({listed}), and none is known to be {competition.title}; "
            "pick one or more with --league, or all with --league '*'"
        )
    left_out = [f"{n} of {label or 'no league'}" for label, n in counts.items() if label not in own]
    note = f"Rows of other leagues were left out ({some_of(left_out)}); --league picks them."
    records = [record for record in parsed.matches if (record.division or "") in own]
    return records, [note] if left_out else []


def _is_named(label: str, names: Sequence[str]) -> bool:
    return any(
        fnmatchcase(label.casefold(), name.casefold())
        or (label and fold(name) in (fold(label), fold(_EDITION.sub("", label))))
        for name in names
    )


def _codes(competition: Competition) -> list[str]:
    """Return football-data's names for the competition's files, such as `E0`."""
    sources = competition.declared.sources
    return [PurePosixPath(one.path).stem for one in sources if one.kind == "football-data"]


def _recognised(parsed: ParsedSource, labels: list[str], competition: Competition) -> set[str]:
    """Return the labels that name the competition, outright or after a sponsor or a country."""
    names = [competition.name, competition.title]
    declared = [*names, *_codes(competition), *competition.declared.leagues]
    if own := {label for label in labels if _is_named(label, declared)}:
        return own
    longer = {
        label
        for label in labels
        if fold(label).endswith(tuple(map(fold, names)))
        and _listed_share([one for one in parsed.matches if one.division == label], competition)
        > 0.5
    }
    return longer if len(longer) == 1 else set()


def _listed_share(records: Sequence[MatchRecord], competition: Competition) -> float:
    teams = {team for record in records for team in (record.home, record.away)}
    return sum(bool(competition.teams.canonical(team)) for team in teams) / len(teams)


def _is_another_league(parsed: ParsedSource, label: str, competition: Competition) -> bool:
    """Say whether a file with one label, which is not the competition's, must be refused."""
    codes = _codes(competition)
    if parsed.layout == "football-data" and codes and len(label) <= 3:
        return True
    lists_teams = bool(competition.declared.sources and competition.declared.teams)
    return (
        lists_teams and parsed.layout != "file" and not _listed_share(parsed.matches, competition)
    )
