"""An article as a tree of what a reader sees, and its tables as rows of cells."""

import re
import unicodedata

from lxml import etree, html
from lxml.html import HtmlElement

from scoreline.errors import InputError
from scoreline.sources.wikipedia.dates import mentions_date
from scoreline.sources.wikipedia.scores import SCORE

Elements = list[HtmlElement]

_UNREAD_CLASSES = re.compile(
    r"(?:^| )(?:reference|mw-ref|flagicon|navbox|navbar|sidebar|mw-editsection|sortkey|sr-only"
    r"|Inline-Template)(?: |$)"
)
_HIDDEN = re.compile(r"display: *none")
_AWARD = re.compile(r"\bawarded\b[^.]*\b\d+[–-]\d+|\b\d+[–-]\d+[^.]*\bawarded\b|没収試合")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
# Source newlines mean nothing in HTML, so the breaks that a reader sees need their own mark.
_BREAK = "\u2028"
_WIDEST_SPAN = 100
_WITH_CLASS = etree.XPath(
    "descendant::*[contains(@class, $name)]"
    "[contains(concat(' ', normalize-space(@class), ' '), concat(' ', $name, ' '))]"
)

AWARD_NOTE = "data-award-note"


def load(source: str) -> HtmlElement:
    """Parse a page and drop its footnote marks, flags, hidden text and navigation."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    # One class for every element spares a call into Python for each.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    root = etree.fromstring(source.encode(), parser)
    if root is None:
        raise InputError("the page is empty; expected a Wikipedia article")
    if "<html" in source[:2000] and "</html>" not in source:
        raise InputError("the page is cut off before its end; save or fetch it again")
    etree.strip_elements(root, "style", "script", "link", "img", with_tail=False)
    awards = {
        f"#{note.get('id')}"
        for note in root.xpath("//li[starts-with(@id, 'cite_note')][not(.//cite)]")
        if _AWARD.search(note.text_content())
    }
    unread = [
        element
        for element in root.iter("sup", "span", "div", "table")
        if _UNREAD_CLASSES.search(element.get("class", ""))
        or (element.tag == "span" and _HIDDEN.search(element.get("style", "")))
    ]
    for element in unread:
        if awards and element.tag == "sup":
            _mark_award(element, awards)
        element.drop_tree()
    for struck in list(root.iter("s", "del", "strike")):
        _drop_struck_figures(struck)
    for element in root.iter("br", "li", "div", "p"):
        element.tail = _BREAK + (element.tail or "")
    return root


def _mark_award(footnote: HtmlElement, awards: set[str]) -> None:
    targets = {"#" + link.get("href", "").partition("#")[2] for link in footnote.iter("a")}
    cell = next(footnote.iterancestors("td", "th"), None)
    if cell is not None and targets & awards:
        cell.set(AWARD_NOTE, "")


def _drop_struck_figures(struck: HtmlElement) -> None:
    """Drop struck-out dates, which were moved, and struck-out scores, which are void."""
    words, cell = text(struck), next(struck.iterancestors("td", "th"), None)
    if cell is not None and text(cell) == words and SCORE.fullmatch(words):
        struck.text = f"void {struck.text or ''}"
    elif SCORE.fullmatch(words) or mentions_date(words):
        struck.drop_tree()


def text(element: HtmlElement) -> str:
    return tidy(element.text_content())


def lines(element: HtmlElement) -> list[str]:
    return [line for line in map(tidy, element.text_content().split(_BREAK)) if line]


def tidy(words: str) -> str:
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFKC", words)).split())


def classes(element: HtmlElement) -> set[str]:
    return set(element.get("class", "").split())


def with_class(element: HtmlElement, *names: str) -> list[HtmlElement]:
    """Return the descendants with each class in turn."""
    return [inner for name in names for inner in _WITH_CLASS(element, name=name)]


def cells(row: HtmlElement) -> Elements:
    return list(row.iterchildren("td", "th"))


def own_rows(table: HtmlElement) -> Elements:
    return table.xpath("tr | thead/tr | tbody/tr | tfoot/tr")


def spread(table: HtmlElement) -> list[Elements]:
    """Return the table's rows, with a cell repeated in every row and column that it spans."""
    rows = own_rows(table)
    placed: list[dict[int, HtmlElement]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in cells(row):
            while column in placed[number]:
                column += 1
            columns = range(column, column + _span(cell, "colspan"))
            for covered in placed[number : number + _span(cell, "rowspan")]:
                covered.update(dict.fromkeys(columns, cell))
    return [[row[column] for column in sorted(row)] for row in placed if row]


def _span(cell: HtmlElement, attribute: str) -> int:
    digits = re.match(r"[1-9]\d{0,3}", cell.get(attribute, ""))
    return min(int(digits[0]), _WIDEST_SPAN) if digits else 1
