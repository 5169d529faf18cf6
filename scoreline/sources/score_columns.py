"""Chooses the columns that hold a file's scores, and reads each row's score from them."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from scoreline.errors import InputError
from scoreline.sources.cells import (
    Result,
    as_count,
    is_empty,
    is_kick_off,
    is_score_as_time,
    plain,
    read_count,
    read_odds,
    read_result,
)
from scoreline.sources.columns import alike
from scoreline.sources.tabular import Header, Row, Rows, cell_at, heading_key

# A candidate is one column of scores such as 2-1, or the home and the away column.
Candidate = tuple[str, ...]

_OUTCOMES = {"H": 1, "D": 0, "A": -1}
_CLOCK = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)(?::00)?")
_ADVICE = "name the columns home_score and away_score, or score"
# No league gives a side more points for one match than this.
_MOST_LEAGUE_POINTS = 5
# Candidates that differ in more than this share of rows are not two copies of the score.
_MOST_DISAGREEMENT = 0.1


class ScoreColumns:
    """The columns that hold a file's scores. Where several do, they check each other."""

    def __init__(self, header: Header, headings: list[str], rows: list[Row]) -> None:
        self._header, self._headings, self._rows = header, headings, rows
        self._clock_readings: dict[tuple[str, str], Result] = {}
        for column in self._single_columns():
            self._read_clocks(column)
        self.chosen = self._choose()
        self._refuse_visitors_first()

    def read(self, row: Row) -> Result:
        results = [self._read(one, row) for one in self._final_in(row, self.chosen)]
        # A word or a remark in one column says more than the bare numbers in another.
        result = max(results, key=_fullness, default=Result("scheduled"))
        scores = sorted({each.score for each in results if each.score})
        if len(scores) > 1 and result.score:
            listed = " and ".join(f"{home}-{away}" for home, away in scores)
            return result._replace(doubt=f"its columns give two scores, {listed}")
        has_winner = row.get("result") in _OUTCOMES or not is_empty(row.get("winner", ""))
        if has_winner and not self.chosen:
            raise InputError(f"it says who won, but no column gives the score; {_ADVICE}")
        if self._contradicts_outcome(result, row):
            return result._replace(doubt=f"its result {row['result']} contradicts its score")
        return result

    def uses(self, kind: str) -> bool:
        """Say whether every chosen column is of this kind, such as `full_time`."""
        return bool(self.chosen) and all(kind in candidate[0] for candidate in self.chosen)

    def _choose(self) -> list[Candidate]:
        """Take the columns whose headings can only mean a score; failing those, any that may."""
        columns = self._header.columns
        sure = [*self._pairs("score", "goals", "full_time"), *zip(self._single_columns())]
        possible = list(self._pairs("points", "unlabelled"))
        if "home_shots_on_target" not in columns:
            possible += self._pairs("initial_s")
        points = [one for one in self._pairs("points") if self._holds_scores(one)]
        if points and "home_tries" in columns:
            # In rugby the points are the score, and a goal is a kick.
            sure = [*points, *(one for one in sure if one[0] != "home_goals")]
        if holding := [one for one in sure if self._holds_scores(one)]:
            return self._agreeing(holding)
        if unfilled := [one for one in sure if not one[0].startswith("result")]:
            return unfilled[:1]
        if holding := [one for one in possible if self._holds_scores(one)]:
            return self._agreeing(holding)
        for kind in ("score", "goals", "full_time"):
            if (f"home_{kind}" in columns) != (f"away_{kind}" in columns):
                raise InputError(f"only one side has a score column; {_ADVICE}")
        if leftover := [one for one in possible if self._scores(one)]:
            raise InputError(f"{self._named(leftover[0])} look like league points; {_ADVICE}")
        return [one for one in sure if not any(row[one[0]] in _OUTCOMES for row in self._rows)][:1]

    def _pairs(self, *kinds: str) -> Iterator[Candidate]:
        for kind in kinds:
            homes, aways = (alike(f"{side}_{kind}", self._header) for side in ("home", "away"))
            yield from zip(homes, aways, strict=False)

    def _single_columns(self) -> list[str]:
        kinds = ("score", "full_time", "result")
        return [column for kind in kinds for column in alike(kind, self._header)]

    def _scores(self, candidate: Candidate) -> dict[int, Result]:
        """Return the results that have a score, by their row's position."""
        return dict(self._each_score(candidate))

    def _each_score(self, candidate: Candidate) -> Iterator[tuple[int, Result]]:
        for position, row in enumerate(self._rows):
            with suppress(InputError):
                if (result := self._read(candidate, row)).score:
                    yield position, result

    def _holds_scores(self, candidate: Candidate) -> bool:
        least = _MOST_LEAGUE_POINTS + 1 if "_points" in candidate[0] else 0
        if least and self._are_running_totals(candidate):
            return False
        return any(max(result.score or ()) >= least for _, result in self._each_score(candidate))

    def _are_running_totals(self, candidate: Candidate) -> bool:
        """Say whether each team's figure only ever moves one way, by what a match can earn."""
        latest: dict[str, int] = {}
        steps = []
        for position, result in self._each_score(candidate):
            for side, figure in zip(("home_team", "away_team"), result.score or (), strict=True):
                team = self._rows[position][side]
                steps += [figure - latest[team]] if team in latest else []
                latest[team] = figure
        # A deduction breaks the pattern now and then, and a file may run backwards in time.
        return len(steps) > 1 and any(
            sum(0 <= way * step <= _MOST_LEAGUE_POINTS for step in steps) >= 0.9 * len(steps)
            for way in (1, -1)
        )

    def _agreeing(self, candidates: list[Candidate]) -> list[Candidate]:
        """Drop the candidates that a column of H, D and A contradicts, and ask if others differ."""
        if len(candidates) == 1:
            return candidates
        scores = {one: self._scores(one) for one in candidates}
        consistent = [
            one
            for one, results in scores.items()
            if sum(self._contradicts_outcome(r, self._rows[i]) for i, r in results.items())
            <= _MOST_DISAGREEMENT * len(results)
        ] or candidates
        for first, second in combinations(consistent, 2):
            shared = [
                position
                for position in scores[first].keys() & scores[second].keys()
                if len(self._final_in(self._rows[position], [first, second])) == 2
            ]
            differing = sum(scores[first][i].score != scores[second][i].score for i in shared)
            if differing > _MOST_DISAGREEMENT * len(shared):
                raise InputError(
                    f"the score could be in {self._named(first)} or in {self._named(second)}, "
                    "which differ; delete or rename whichever is not the score"
                )
        return consistent

    @staticmethod
    def _final_in(row: Row, candidates: list[Candidate]) -> list[Candidate]:
        """Leave out the full-time columns in a match that went to extra time, if others remain."""
        if is_empty(row.get("home_extra_time_goals", "")):
            return candidates
        return [one for one in candidates if "full_time" not in one[0]] or candidates

    def _refuse_visitors_first(self) -> None:
        """Refuse a lone score beside teams that stand away first, since it may follow either."""
        columns = self._header.columns
        if not self.chosen or any(len(one) == 2 for one in self.chosen):
            return
        away, others = columns["away_team"], {columns["home_team"], columns[self.chosen[0][0]]}
        if others == {away + 1, away + 2} and self._holds_scores(self.chosen[0]):
            raise InputError(
                f"the away team stands first, so {self._named(self.chosen[0])} could give either "
                "side's score first; put the home team first, or use home_score and away_score"
            )

    def _contradicts_outcome(self, result: Result, row: Row) -> bool:
        outcome = _OUTCOMES.get(row.get("result", ""))
        if outcome is None or not result.score or result.shootout or result.extra_time:
            return False
        home, away = result.score
        return outcome != (home > away) - (home < away)

    def _named(self, candidate: Candidate) -> str:
        return " and ".join(repr(self._headings[self._header.columns[name]]) for name in candidate)

    def _read(self, candidate: Candidate, row: Row) -> Result:
        if len(candidate) == 2:
            return _read_pair(row[candidate[0]], row[candidate[1]])
        cell = row[candidate[0]]
        return self._clock_readings.get((candidate[0], cell)) or read_result(cell)

    def _read_clocks(self, column: str) -> None:
        """Decide from the rest of the column whether cells such as 19:45 are times or scores."""
        cells = {row[column] for row in self._rows if not is_score_as_time(row[column])}
        clocks = {cell: found for cell in cells if (found := _CLOCK.fullmatch(plain(cell)))}
        scores = [
            found
            for cell in cells - clocks.keys()
            if (found := re.match(r"(\d{1,3}) ?([-:x]) ?(\d{1,3})", plain(cell)))
        ]
        has_colon_scores = any(score[2] == ":" for score in scores)
        highest = max((int(score[side]) for score in scores for side in (1, 3)), default=0)
        has_times = any(map(is_kick_off, cells))
        for cell, clock in clocks.items():
            hour, minute = int(clock[1]), int(clock[2])
            is_usual = hour > 9 and minute % 5 == 0
            is_too_high = is_usual and 2 * highest < max(hour, minute)
            if is_kick_off(cell) or (scores and (is_too_high or not has_colon_scores)):
                reading = Result("scheduled")
            elif is_usual and (has_times or not scores):
                doubt = f"{cell} could be a score or a kick-off time; write a score as 2-1"
                reading = Result("played", hour, minute, doubt=doubt)
            else:
                reading = Result("played", hour, minute)
            self._clock_readings[column, cell] = reading


def _read_pair(home: str, away: str) -> Result:
    if (home_score := as_count(home)) is not None and (away_score := as_count(away)) is not None:
        return Result("played", home_score, away_score)
    # A word may stand in either cell or across both: `P`, `P`; `H`, `W`; `1 (4)`, `1 (3)`.
    is_one_word = is_empty(home) or is_empty(away) or home == away
    for text in (f"{home}-{away}", *([away if is_empty(home) else home] if is_one_word else [])):
        with suppress(InputError):
            if not (result := read_result(text)).score or text != (home or away):
                return result
    # This raises if either cell is not a number.
    read_count(home), read_count(away)
    raise InputError("only one side has a score")


def _fullness(result: Result) -> tuple[bool, int]:
    """Rank a result by how much it says: an unusual status first, then its number of details."""
    return result.status not in ("played", "scheduled"), sum(field is not None for field in result)


def refuse_unnamed_scores(rows: Rows, header: Header, numbers: list[int]) -> None:
    """Refuse rows that seem to hold scores under unknown headings, lest they pass for fixtures."""
    headings = rows[header.row]
    columns = [[cell_at(rows[n - 1], place) for n in numbers] for place in range(len(headings))]
    passed_over = {
        place for name, place in header.columns.items() if not re.search("notes|initial_s", name)
    }
    for place in range(len(headings) - 2):
        if _is_market(columns[place : place + 3]):
            passed_over |= {place, place + 1, place + 2}
    counts = Counter[tuple[bool, ...]]()
    for place, cells in enumerate(columns):
        filled = [cell for cell in cells if not is_empty(cell)]
        is_label = re.search(r"(id|no|number|rank|position)$|^$", heading_key(headings[place]))
        if not filled or place in passed_over:
            continue
        if all((count := as_count(cell)) is not None and count < 250 for cell in filled):
            counts[tuple(map(is_empty, cells))] += not (is_label and (headings[place] or not place))
        has_pairs = any(re.match(r"\d{1,3} ?- ?\d{1,3}(?![-\d])", plain(cell)) for cell in filled)
        if has_pairs or max(counts.values(), default=0) > 1:
            raise InputError(
                f"the column {headings[place]!r} seems to hold scores, "
                f"but no column is recognised as one; {_ADVICE}"
            )


def _is_market(columns: list[list[str]]) -> bool:
    """Say whether three columns are odds, whose implied chances add up to a little over one."""
    rows = [cells for cells in zip(*columns, strict=True) if any(cells)]
    books = (sum(1 / price for price in read_odds(*cells) or ()) for cells in rows)
    return bool(rows) and all(0.95 < book < 1.3 for book in books)
