"""A whole article, as matches and stated standings."""

import re
from collections import Counter
from statistics import fmean
from urllib.parse import quote, unquote

from lxml.html import HtmlElement

from scoreline.sources.records import MatchRecord, ParsedSource
from scoreline.sources.tabular import decode
from scoreline.sources.wikipedia import markup
from scoreline.sources.wikipedia.blocks import Blocks, read_blocks
from scoreline.sources.wikipedia.dates import season_in_title
from scoreline.sources.wikipedia.entries import Entry
from scoreline.sources.wikipedia.neutral import mark_neutral
from scoreline.sources.wikipedia.other_events import drop_other_events
from scoreline.sources.wikipedia.refusals import account_for_unread, require_a_competition
from scoreline.sources.wikipedia.repeats import distinct_matches
from scoreline.sources.wikipedia.standings import overall_standings
from scoreline.sources.wikipedia.teams import commonest_spellings, read_team

_REVISION = re.compile(r'"wgRevisionId": ?([1-9]\d*)|Special:Redirect/revision/(\d+)')
_INFOBOX = "(//table[contains(@class, 'infobox')])[1]"
_IN_PROGRESS = re.compile(r"Updated to (?:match|game)|will be played on|最新の更新")
# Where matches average this many points, 0-0 is how a match that was called off is recorded.
_POINTS_THAT_RULE_OUT_NIL_ALL = 35


def page_path(title: str) -> str:
    return "/wiki/" + quote(unquote(title).strip().replace(" ", "_"), safe="/:(),")


def parse_page(content: bytes, *, season: str | None = None) -> ParsedSource:
    """Read an article's HTML. `season` gives dates their year where the page does not."""
    source = decode(content)
    root = markup.load(source)
    title = _title(root)
    own_season = season_in_title(title) or season_in_title(
        " ".join(_infobox(root, "Season|シーズン"))
    )
    found = read_blocks(root, own_season or season)
    _take_lines(found)
    drop_other_events(found, title)
    undecided = _drop_undecided(found)
    spellings = _respell(found)
    in_progress = bool(_IN_PROGRESS.search(source))
    entries = distinct_matches(found.boxes, found.rows, found.grids, in_progress, found.notes)
    matches = [entry.match for entry in entries]
    unread = account_for_unread(found.unknown_tables, matches, knockout=bool(undecided))
    unread += _unread_lines(found.lines, entries)
    require_a_competition(matches, undecided)
    group = re.search(r"\b(?:Group|Pool) [A-Z]\b", title)
    for match in matches:
        match.season, match.stage = own_season, match.stage or (group[0] if group else None)
    _mark_unplayed_draws(matches, found.notes)
    found.notes += mark_neutral(entries, title, _hosts(root))
    revision = _REVISION.search(source)
    return ParsedSource(
        matches,
        overall_standings(found.tables, spellings, matches),
        revision=revision[1] or revision[2] if revision else None,
        notes=found.notes,
        unread=unread,
    )


def _title(root: HtmlElement) -> str:
    """Return the title or, for an article saved without it, its infobox's first line."""
    for path in ("//h1[@id='firstHeading']", "//head/title", f"{_INFOBOX}//th[@colspan]"):
        if found := root.xpath(path):
            return markup.text(found[0])
    return ""


def _infobox(root: HtmlElement, label: str) -> list[str]:
    """Return the lines beside a label in the infobox."""
    for row in root.xpath(f"{_INFOBOX}//tr[th and td]"):
        name, value = markup.cells(row)[:2]
        if re.fullmatch(label, markup.text(name)):
            return markup.lines(value)
    return []


def _hosts(root: HtmlElement) -> list[str]:
    """Return the hosts that the infobox names or, failing that, those marked `(H)` in a table."""
    named = _infobox(root, r"Host\S*(?: (?:countr|nation)\S*)?|開催国")
    marked = root.xpath("//th[@scope='row'][contains(., '(H')]")
    hosts = [host for line in named for host in re.split(", | and ", line)]
    return hosts or list(dict.fromkeys(read_team(cell).name for cell in marked))


def _take_lines(found: Blocks) -> None:
    """Take a line of text as a match where it has a date, and two teams that play on the page."""
    known = {
        team.name: team
        for each in _entry_lists(found)
        for one in each
        for team in (one.home, one.away)
    }
    for line in found.lines:
        if line.match.date and not line.match.doubt and known.keys() >= {*line.pair}:
            line.home, line.away = (known[name] for name in line.pair)
            found.rows.append(line)
    found.lines = [line for line in found.lines if line not in found.rows]


def _unread_lines(lines: list[Entry], entries: list[Entry]) -> list[str]:
    read = {(entry.pair, entry.score) for entry in entries}
    missed = Counter(line.section.name for line in lines if (line.pair, line.score) not in read)
    return [
        f"Lines under {place!r} that look like results are not read: {count}."
        for place, count in missed.items()
    ]


def _entry_lists(found: Blocks) -> list[list[Entry]]:
    cells = [entries for grid in found.grids for entries in (grid.entries, grid.blanks)]
    return [found.boxes, found.rows, *cells]


def _drop_undecided(found: Blocks) -> int:
    before = len(found.boxes), len(found.rows)
    for entries in _entry_lists(found):
        entries[:] = [one for one in entries if not (one.home.undecided or one.away.undecided)]
    undecided = before[0] - len(found.boxes) or before[1] - len(found.rows)
    if undecided:
        found.notes.append(f"Matches left out until both teams are known: {undecided}.")
    return undecided


def _respell(found: Blocks) -> dict[str, str]:
    entries = [entry for entries in _entry_lists(found) for entry in entries]
    rosters = [block.teams for block in found.grids] + [table.teams for table in found.tables]
    pairs = {(box.home, box.away) for box in found.boxes + found.rows}
    mentions = [team for entry in entries for team in (entry.home, entry.away)]
    listed = [team for roster in rosters for team in roster]
    spellings = commonest_spellings(mentions, listed, [*rosters, *pairs])
    for entry in entries:
        entry.match.home, entry.match.away = spellings[entry.home.name], spellings[entry.away.name]
    return spellings


def _mark_unplayed_draws(matches: list[MatchRecord], notes: list[str]) -> None:
    played = [match for match in matches if match.status == "played"]
    totals = [(match.home_score or 0) + (match.away_score or 0) for match in played]
    if totals and fmean(totals) > _POINTS_THAT_RULE_OUT_NIL_ALL:
        for match, total in zip(played, totals, strict=True):
            if total == 0:
                match.status, match.extra_time = "awarded", None
                notes.append(f"{match.home} v {match.away} is 0-0: taken as an awarded draw.")
