"""One mention of a match on a page, before repeats and spellings are settled."""

from dataclasses import dataclass

from lxml.html import HtmlElement

from scoreline.sources.cells import Result
from scoreline.sources.records import MatchRecord
from scoreline.sources.wikipedia.headings import Section
from scoreline.sources.wikipedia.markup import AWARD_NOTE
from scoreline.sources.wikipedia.scores import is_walkover, read_score_cell
from scoreline.sources.wikipedia.teams import NamedTeam


@dataclass(eq=False)
class Entry:
    home: NamedTeam
    away: NamedTeam
    section: Section
    match: MatchRecord

    @property
    def score(self) -> tuple[int | None, int | None]:
        return self.match.home_score, self.match.away_score

    @property
    def pair(self) -> tuple[str, str]:
        return self.match.home, self.match.away

    def __str__(self) -> str:
        return " v ".join(self.pair)


def new_entry(home: NamedTeam, away: NamedTeam, result: Result, section: Section) -> Entry:
    match = result.as_match(home.name, away.name)
    match.stage, match.playoff, match.round = section.stage, section.playoff, section.round
    return Entry(home, away, section, match)


def read_entry(
    home: NamedTeam,
    away: NamedTeam,
    words: str,
    cell: HtmlElement,
    section: Section,
    notes: list[str],
) -> Entry:
    """Read one match. A result that cannot be read leaves it unplayed, and in doubt."""
    unread = Result("scheduled", doubt=f"the result {words[:40]!r} is not understood")
    result = read_score_cell(words, award_note=AWARD_NOTE in cell.attrib) or unread
    entry = new_entry(home, away, result, section)
    if result.status == "cancelled" and is_walkover(words):
        notes.append(f"{entry} was awarded with no score: kept as cancelled.")
    return entry
