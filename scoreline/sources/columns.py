"""Works out which column of a results file holds what, from its heading and its values."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from scoreline.sources.cells import as_flag, is_empty, plain, read_status
from scoreline.sources.tabular import Header, Rows, cell_at, first_rows, heading_key

SIDES = ("home", "away")
# This is a column's name, and its rank among the columns that could take that name.
Meaning = tuple[str, int]

# Each pattern matches a heading's letters and digits. Where several headings mean the same, the
# one that matches the earliest pattern takes the name, and the others are numbered: `date#2`.
_MATCH_HEADINGS = {
    "score": ["(final|match)?score(line)?|スコア"],
    "full_time": ["(ft|fulltime)(score)?"],
    "result": ["(ft|fulltime|final|match)?(result|res)|ftr|結果|ergebnis|resultado|risultato"],
    "date": [
        "date",
        "(match|game|fixture|kickoff|start|local|utc)?date(time)?(utc|gmt|local)?|playedon|dateevent",
        "日付|日時|試合日|datum|fecha|data|starttimestamp",
    ],
    "time": ["(match|start|local)?time(utc|gmt)?|(kickoff|ko)(time)?(utc|gmt)?|(ko)?時刻"],
    "season": ["(league)?season(name)?|シーズン|年度|saison|temporada"],
    "year": ["year"],
    "month": ["month"],
    "day": ["day"],
    "division": [
        "div(ision)?(name)?",
        "league(name)?|liga",
        "(competition|tournament)(name)?|comp|大会名?",
        "(league|competition|tournament)(id|code)",
        "tier",
    ],
    "stage": ["(stage|phase)(name)?", "group|pool"],
    "round": [
        "(league)?round(number|no|name)?",
        "(match|game)(day|week)|week|wk|節|spieltag|jornada|journée|giornata|rodada",
    ],
    "leg": ["leg"],
    "playoff": ["(is)?playoffs?"],
    "status": ["(match|game|fixture)?status(short|long|name|type)?", "isresult|finished"],
    "notes": ["notes?|comments?|remarks?|備考"],
    "neutral": ["(is)?neutral(venue|ground|site)?|中立"],
    "venue": ["(venue|stadium|ground|location)(name)?|スタジアム", "city"],
    "country": ["(venue|league)?country"],
    "extra_time": ["aet|et|extratime"],
    "shootout": ["pens|penalties|pk|pso|shootout"],
    "winner": ["winner"],
    "odds_home": ["oddshome|homeodds"],
    "odds_draw": ["oddsdraw|drawodds"],
    "odds_away": ["oddsaway|awayodds"],
    "odds_over": ["oddsover(25)?|over(25)?odds"],
    "odds_under": ["oddsunder(25)?|under(25)?odds"],
}
# A side's heading is one of its labels, anywhere in it, and one of the words below.
_SIDE_LABELS = {
    "home": re.compile("(?=(home|hosts?|ホーム|heim|local|casa|mandante|domicile))|(?=([h1]))"),
    "away": re.compile(
        "(?=(away|visitors?|visiting|guests?|アウェイ|アウェー|gast|auswärts|visitante|ospite|extérieur))"
        "|(?=([av2]))"
    ),
}
_TEAM = re.compile("teams?|club|side|チーム|mannschaft|equipo")
_FULL_TIME = "(ft|fulltime)"
_SIDE_WORDS = {
    "team": ["name|title"],
    "score": ["(final)?score(current)?|placar|得点|スコア"],
    "goals": ["(final)?goals?(count|scored)?|g|tore|goles|gols|buts"],
    "full_time": [f"{_FULL_TIME}(score|goals?|g)?|(score|goals?|g){_FULL_TIME}"],
    "points": ["points|pts"],
    # `HS` is the home score in some files, and the home shots in others.
    "initial_s": ["s"],
    "shootout": ["(score)?(shootout|pens|pk|pso)(score)?|penaltyscore|scorepenalty"],
    "after_extra_time": ["(score|goals)?aet(score|goals)?"],
    "extra_time_goals": ["(score|goals|g)?(et|extratime)(score|goals)?"],
    "included_extra_time_goals": ["scoreex"],
    "tries": ["tries"],
    "conversions": ["conversions|cons"],
    "kicks": ["kicks"],
    "penalties": ["penalties|penaltygoals"],
    "drop_goals": ["dropgoals|drops"],
    "unexplained_points": ["unexplainedpoints"],
    "shots": ["(total)?shots"],
    "shots_on_target": ["shotson(target|goal)|target|sot|st"],
    "corners": ["corner(s|count|kicks)|c"],
    "red_cards": ["red(s|cards)?|r"],
    "xg": ["xg|expectedgoals"],
}
_LETTERED = re.compile(r"(?:(?<=team)|(?<=score)|(?<=goals))[ab](?=$|score)")
# Some feeds put a type before each name, as in `intHomeScore`.
_TYPE_PREFIX = re.compile("^(str|int)(?=[A-Z])")
_WHOLE_DATE = re.compile(
    r"(\w+,? )?(\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\d\d? \w{3,9} \d{4})\b.*|\d{4}-.{5}t.*"
)
_KIND_OF_MATCH = re.compile(r"^(league|cup|friendly)$", re.MULTILINE)
_NOT_PLAYED = re.compile(r"\b(postp|cancel|aband|award|walk.?over|w/o|forfeit|void)|中止|延期")
_AROUND_FLAG = re.compile("^(match|game)?(is|has|was)?(been)?")
# Such a heading may as well be over a region.
_STATE = re.compile("stat[eou]|estado|état")
_MOST_STATUSES = 20
_MOST_COLUMNS_SEARCHED = 256
_LAST_RANK = 9

_HEADLESS_COLUMNS = ("season", "date", "home_team", "away_team", "home_score", "away_score")
# A row has an optional season, a date, two names, and then two scores or two blanks.
_HEADLESS_ROW = re.compile(
    r"(\d[,. ]?\d{3}(?:[-/.,]\d+)?\t)?\d+[-./]\d+[-./]\d+[^\t]*(?:\t(?=[^\t]*[^\W\d])[^\t]*){2}"
    r"(?:(?:\t\d+(?:[.,]0+)?){2}|\t\t)(?:\t.*)?"
)


def results_header(rows: Rows) -> Header | None:
    """Return the first row that names both teams, with every column that is understood."""
    for index, row in first_rows(rows):
        keys = _keys(row)
        meanings = {place: found for place, key in enumerate(keys) if (found := _meaning(key))}
        columns = _numbered(meanings)
        if "home_team" in columns and "away_team" in columns:
            meanings |= _told_by_place(keys, columns)
            return Header(index, _numbered(meanings | _told_by_values(rows[index:], meanings)))
    return None


def assumed_header(rows: Rows) -> Header | None:
    """Return the columns of a file with no header whose rows read date, home, away and scores."""
    full_rows = [row for row in rows if sum(map(bool, row)) > 2]
    shapes = [_HEADLESS_ROW.fullmatch("\t".join(map(plain, row))) for row in full_rows]
    has_season = {bool(shape[1]) for shape in shapes if shape}
    if len(has_season) != 1 or not shapes[0] or shapes.count(None) > len(shapes) / 10:
        return None
    names = _HEADLESS_COLUMNS if has_season.pop() else _HEADLESS_COLUMNS[1:]
    return Header(-1, {name: place for place, name in enumerate(names)})


def alike(name: str, header: Header) -> list[str]:
    """Return the names of all the columns that mean `name`, the likeliest first."""
    return [column for column in header.columns if column.partition("#")[0] == name]


def _keys(headings: list[str]) -> list[str]:
    # pandas numbers a repeated heading, as in `xG.1`.
    bases = (re.sub(r"\.\d$", "", heading) for heading in headings)
    keys = [
        heading_key(_TYPE_PREFIX.sub("", base if base in headings else heading))
        for base, heading in zip(bases, headings, strict=True)
    ]
    # Beside `Team B`, an A is the first team and not the away one.
    if "teamb" in keys:
        return [_LETTERED.sub(lambda found: str(1 + (found[0] == "b")), key) for key in keys]
    return keys


def _look_up(key: str, headings: dict[str, list[str]]) -> Meaning | None:
    for name, patterns in headings.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, key):
                return name, rank
    return None


@lru_cache(maxsize=4096)
def _meaning(key: str) -> Meaning | None:
    """Return the column that a heading names, and its rank among the headings for that column."""
    if len(key) > 40:
        return None
    if found := _look_up(key, _MATCH_HEADINGS):
        return found
    bare = _TEAM.sub("", key)
    for side, labels in _SIDE_LABELS.items():
        for label in labels.finditer(bare):
            word = bare[: label.start()] + bare[label.start() + len(label[1] or label[2]) :]
            if not word and (bare != key or label[1]):
                return f"{side}_team", 1 if bare != key else 2
            if found := _look_up(word, _SIDE_WORDS):
                return f"{side}_{found[0]}", found[1]
    return None


def _numbered(meanings: dict[int, Meaning]) -> dict[str, int]:
    columns, seen = {}, Counter[str]()
    for place, (name, _) in sorted(meanings.items(), key=lambda item: item[1][1]):
        seen[name] += 1
        columns[name if seen[name] == 1 else f"{name}#{seen[name]}"] = place
    return columns


def _told_by_place(keys: list[str], columns: dict[str, int]) -> dict[int, Meaning]:
    """Name the pairs of columns whose sides are told only by where they stand."""
    order = sorted(SIDES, key=lambda side: columns[f"{side}_team"])
    first, second = (columns[f"{side}_team"] for side in order)
    pairs = {}
    # A heading that comes twice is once for each team: Home, Score, Away, Score.
    for key, count in Counter(keys).items():
        if count == 2 and (found := _look_up(key, _SIDE_WORDS)) and found[0] != "team":
            pairs[found[0]] = [place for place, other in enumerate(keys) if other == key]
    # A merged heading leaves a blank: Home, Score, (blank), Away.
    between = keys[first + 1 : second]
    if len(between) == 2 and not between[1] and between[0] in ("", "score", "result"):
        pairs["score"] = [first + 1, first + 2]
    told = {
        place: (f"{side}_{name}", 0)
        for name, places in pairs.items()
        for side, place in zip(order, places, strict=True)
    }
    if between == [""] and not any(re.search("score|goals|full_time|result", c) for c in columns):
        told[first + 1] = "result", 0
    # The sides may be named again over their scores: Home team, Away team, Home, Away.
    for name, place in columns.items():
        if "_team#" in name and keys[place] in SIDES:
            told[place] = f"{keys[place]}_unlabelled", 0
    return told


def _told_by_values(rows: Rows, meanings: dict[int, Meaning]) -> dict[int, Meaning]:
    """Name the columns whose headings are unknown or missing, but whose cells bear on a match."""
    named = {name for name, _ in meanings.values()}
    told: dict[int, Meaning] = {}
    for place in range(min(max(map(len, rows)), _MOST_COLUMNS_SEARCHED)):
        # A column headed `Kick-off` may hold whole dates.
        if place in meanings and (meanings[place][0] != "time" or "date" in named):
            continue
        heading = cell_at(rows[0], place)
        cells = Counter(filter(None, (cell_at(row, place) for row in rows[1:])))
        del cells[heading]
        if name := _name_from_cells(heading, cells, named):
            told[place] = name, _LAST_RANK
    # Of several columns of dates, none is known to be the match's.
    dates = [place for place, (name, _) in told.items() if name == "date"]
    return {place: told[place] for place in told if len(dates) < 2 or place not in dates}


def _name_from_cells(heading: str, cells: Counter[str], named: set[str]) -> str | None:
    def mostly(fits: Callable[[str], object]) -> bool:
        common = cells.most_common(100)
        return 2 * sum(n for cell, n in common if fits(cell)) > sum(n for _, n in common)

    status = read_status(_AROUND_FLAG.sub("", heading_key(heading))) if len(heading) > 3 else None
    if status and all(as_flag(cell) is not None or is_empty(cell) for cell in cells):
        return f"is_{status}"
    if "date" not in named and mostly(lambda cell: _WHOLE_DATE.fullmatch(plain(cell[:60]))):
        return "date"
    # Short codes and the word `Final` fill other columns too.
    if "status" not in named and (
        mostly(lambda cell: len(cell) > 5 and read_status(cell))
        or _tells_played_apart(cells)
        or (_STATE.search(plain(heading)) and any(len(c) > 2 and read_status(c) for c in cells))
    ):
        return "status"
    text = "\n".join(cells).casefold()
    if "division" not in named and len(cells) > 1 and _KIND_OF_MATCH.search(text):
        return "division"
    return "notes" if _NOT_PLAYED.search(text) else None


def _tells_played_apart(cells: Counter[str]) -> bool:
    """Say whether a column calls some matches played, and others by a status or a few words."""
    if len(cells) > _MOST_STATUSES:
        return False
    statuses = {cell: read_status(cell) if len(cell) > 1 else None for cell in cells}
    played = [cell for cell, status in statuses.items() if status == "played"]
    if all(statuses.values()):
        return 0 < len(played) < len(cells)
    return any(len(cell) > 5 and cells[cell] > 1 for cell in played) and len(cells) < 5
