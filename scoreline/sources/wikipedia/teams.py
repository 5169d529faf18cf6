"""Team names as cells show them, and one spelling for each team on a page."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from lxml.html import HtmlElement

from scoreline.sources.wikipedia.markup import classes, text

_MARKS = re.compile(
    r"\(? ?\b\d ?(?:BPs?|pts?|points?)\b ?\)?"
    r"|\( ?[A-Z]{1,2}(?: ?, ?[A-Z]{1,2})* ?\)|\( ?\d+\w{0,2} ?\)"
    r"|\[[^\]]*\]|[*†‡§^]"
)
_PLACEHOLDER = re.compile(
    r"^\W*$|^tb[acd]\b|^to be |^bye$|\b(?:winners?|losers?|runners?.up|seed(?:ed)?|qualifier)\b"
    r"|\b(?:group|pool|match|(?:semi|quarter).?final(?:ist)?) [a-z\d]\d*\b|\b(?:ranked|placed?)\b"
    r"|^\d+(?:st|nd|rd|th)\b|^(?:[wl]|[qs]f) ?\d+$|^\d[a-l]$|未定|勝者|敗者|\d位"
    r"| (?:or|/) |^(?:africa|americas|asia|europe|oceania)\S* \d$",
    re.IGNORECASE,
)
_ARTICLE = re.compile(r"(?:/wiki/|^\./)([^?]+)")
_FILLER = frozenset({"fc", "afc", "rfc", "sc", "cf", "al", "el", "the"})


class NamedTeam(NamedTuple):
    """A team as a cell names it, with the article that the name links to, if any."""

    name: str
    article: str | None = None
    redirect: bool = False

    @property
    def nation(self) -> str | None:
        """Return the country that the team's article names, if it is a national team's."""
        found = re.match(r"(.+?)_(?:(?:wo)?men's_)?national_.*team", self.article or "")
        return found[1].replace("_", " ") if found else None

    @property
    def undecided(self) -> bool:
        """Say whether this is a placeholder such as `TBD`, and not a club like `Young Winners`."""
        if self.article and not re.search(r"\d{4}", self.article):
            return False
        return bool(_PLACEHOLDER.search(self.name))


def read_team(cell: HtmlElement) -> NamedTeam:
    name = _unmarked(text(cell))
    for link in cell.iter("a"):
        article = _ARTICLE.search(link.get("href", ""))
        if article and name and _unmarked(text(link)) == name:
            return NamedTeam(name, unquote(article[1]), "mw-redirect" in classes(link))
    return NamedTeam(name)


def _unmarked(words: str) -> str:
    return " ".join(_MARKS.sub(" ", words).split())


def name_words(name: str) -> frozenset[str]:
    """Return the words that tell clubs apart: `Al-Ahly` and `Ahly F.C.` have the same."""
    plain = re.sub("[\u0300-\u036f.'’]", "", unicodedata.normalize("NFD", name.casefold()))
    words = frozenset(re.findall(r"\w+", plain))
    return words - _FILLER or words


def commonest_spellings(
    in_matches: list[NamedTeam], in_tables: list[NamedTeam], rivals: Iterable[Iterable[NamedTeam]]
) -> dict[str, str]:
    """Return the name to use for each name on the page.

    Each group in `rivals` is known to hold different teams, such as a match's two sides, so
    a reserve side that links to its parent club stays apart from it.
    """
    counts = Counter(team.name for team in in_matches)
    groups = [{team.name for team in group} for group in rivals]
    clubs = {team.name: [team.name] for team in in_matches + in_tables}
    for name, alias in _aliases(list(dict.fromkeys(in_matches + in_tables)), in_tables):
        one, other = clubs[name], clubs[alias]
        if one is not other and all(len(group & {*one, *other}) < 2 for group in groups):
            clubs.update(dict.fromkeys(one + other, one + other))
    return {name: max(club, key=counts.__getitem__) for name, club in clubs.items()}


def _aliases(teams: list[NamedTeam], in_tables: list[NamedTeam]) -> Iterator[tuple[str, str]]:
    """Yield pairs of names that look like one team's, the surest first."""
    first_with: dict[object, str] = {}
    for team in teams:
        for key in filter(None, (team.article, name_words(team.name))):
            yield first_with.setdefault(key, team.name), team.name
    # `NSW Waratahs` are the table's `Waratahs`, unless each has an article of its own.
    names = dict.fromkeys(team.name for team in teams)
    with_article = {team.name for team in teams if team.article and not team.redirect}
    listed = {team.name for team in in_tables}
    for short in names if listed else ():
        longer = [name for name in names if name.endswith(f" {short}")]
        if len(longer) == 1 and listed & {short, *longer} and not with_article >= {short, *longer}:
            yield short, longer[0]
