"""Matches that are listed one to a row of a table, or one to a line of text."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from scoreline.sources.wikipedia.boxes import Box, box_at, score_column
from scoreline.sources.wikipedia.dates import mentions_date, read_date, without_date
from scoreline.sources.wikipedia.entries import Entry, read_entry
from scoreline.sources.wikipedia.headings import Section
from scoreline.sources.wikipedia.markup import Elements, lines, text
from scoreline.sources.wikipedia.scores import SCORE
from scoreline.sources.wikipedia.teams import NamedTeam

_COLUMNS = {
    role: re.compile(names, re.IGNORECASE)
    for role, names in {
        "home": "home(?: team)?|team #?1|ホーム(?:チーム)?|チーム ?#?1",
        "away": "away(?: team)?|visitors?|team #?2|アウェ[イー](?:チーム)?|チーム ?#?2",
        "score": "score|result|(?:1st|first) leg|スコア|結果|第1戦",
        "second leg": "(?:2nd|second) leg|第2戦",
        "when": "date|time|kick.?off|日時|日付|開催日",
        "venue": "venue|stadium|ground|会場",
    }.items()
}
# A name is a few words with no lower-case start and no punctuation that a sentence would have.
_NAME = r"[^\Wa-z_][\w.'’&-]*(?: (?:[^\Wa-z_][\w.'’&-]*|&|and|of|de|del|la|y)){0,5}"
_RESULT = re.compile(
    rf"\W*(?P<home>{_NAME}) (?P<score>{SCORE.pattern}) (?P<away>{_NAME})(?P<remark> ?[(,].*)?"
)


def headed_rows(rows: list[Elements]) -> Iterator[Box]:
    """Yield the matches under a header that names the two teams' columns and the score's."""
    for number, header in enumerate(rows[:3]):
        names = [text(cell) for cell in header]
        columns = {
            role: [at for at, name in enumerate(names) if pattern.fullmatch(name)]
            for role, pattern in _COLUMNS.items()
        }
        if all(len(columns[role]) == 1 for role in ("home", "score", "away")):
            for row in rows[number + 1 :]:
                if [text(cell) for cell in row] != names:
                    yield from _legs(
                        {role: [row[i] for i in at if i < len(row)] for role, at in columns.items()}
                    )
            return


def _legs(row: dict[str, Elements]) -> Iterator[Box]:
    for home, score, away in zip(row["home"], row["score"], row["away"], strict=False):
        if len({home, score, away}) == 3:
            yield Box(home, score, away, row["when"], row["venue"], [])
            for second in row["second leg"]:
                yield Box(away, second, home, [], [], [], visitors_first=True)


def dated_rows(rows: list[Elements]) -> Iterator[Box]:
    """Yield unheaded rows of date, home, score and away. A date may head the rows below it."""
    rows = [list(dict.fromkeys(row)) for row in rows]
    if any(sum(cell.tag == "th" for cell in row) == len(row) > 2 for row in rows[:2]):
        return
    columns = [score_column(row) for row in rows]
    # In a table of one match, the next row has its time and scorers.
    alone = sum(map(bool, columns)) == 1
    day: Elements = []
    started = False
    for row, column in zip(rows, columns, strict=True):
        before = row[: column - 1] if column else row[:1]
        dated = any(mentions_date(text(cell)) for cell in before)
        started |= dated
        if column and started:
            box = box_at(row, column)
            when = before if dated else day + before
            yield box if alone and dated else box._replace(when=when, details=[])
        elif dated:
            day = before


def read_lines(element: HtmlElement, section: Section, season: str | None) -> list[Entry]:
    """Return the results, such as `26 August Brook 29–8 Cole`, that stand alone on a line."""
    entries = []
    for line in lines(element):
        if SCORE.search(line) and (found := _RESULT.fullmatch(without_date(line).strip())):
            words = found["score"] + (found["remark"] or "")
            entry = read_entry(
                NamedTeam(found["home"]), NamedTeam(found["away"]), words, element, section, []
            )
            entry.match.date = read_date(line, season)
            entries.append(entry)
    return entries
