"""Reads supposed results, such as `Arsenal 0-1 Chelsea`, into a season's matches."""

import re
import unicodedata
from collections.abc import Sequence

import pandas as pd

from scoreline.competitions.competition import Competition
from scoreline.competitions.rules import TableRules
from scoreline.errors import InputError
from scoreline.fitting.cutoffs import teams_of
from scoreline.league.season import read_season
from scoreline.league.standings import owed_fixtures
from scoreline.sports import SPORTS
from scoreline.statuses import AHEAD

_PAIR = r"(\d{1,4}) ?[-–—−:ー] ?(\d{1,4})"
_RESULT = re.compile(rf"(.+?) ?(?<!\d){_PAIR}(?!\d) ?(.+?)(?: ?\({_PAIR} (tries|pens)\))?")


def with_supposed(
    matches: pd.DataFrame, results: Sequence[str], competition: Competition, rules: TableRules
) -> tuple[pd.DataFrame, list[str]]:
    """Return the matches with each result given to its pair's next fixture, and each in full."""
    matches, read = matches.reset_index(drop=True), {}
    for text in results:
        if len(owed := owed_fixtures(matches, rules)):
            ids = [f"owed-{len(matches) + row}" for row in range(len(owed))]
            owed = owed.assign(match_id=ids, status="scheduled", playoff=False)
            matches = pd.concat([matches, owed], ignore_index=True)
        home, away, counts = _parse(text, competition, teams_of(matches), rules)
        row = _next_fixture(matches, home, away, text)
        sides = ("home", "away") if matches.at[row, "home"] == home else ("away", "home")
        for name, pair in counts.items():
            matches.loc[row, [f"{side}_{name}" for side in sides]] = pair
        matches.loc[row, ["status", "extra_time"]] = "played", "shootout" in counts
        detail = "".join(
            f" ({counts[name][0]}-{counts[name][1]} {word})"
            for name, word in (("tries", "tries"), ("shootout", "pens"))
            if name in counts
        )
        scored, conceded = counts["score"]
        read[matches.at[row, "match_id"]] = f"{home} {scored}-{conceded} {away}{detail}"
    if results and rules.stages and (idle := read.keys() - read_season(matches, rules).match_ids):
        raise InputError(f"{read[min(idle)]} is in a round whose teams are not yet known")
    return matches, list(read.values())


def _parse(
    text: str, competition: Competition, teams: Sequence[str], rules: TableRules
) -> tuple[str, str, dict[str, tuple[int, int]]]:
    plain = " ".join(unicodedata.normalize("NFKC", text).split())
    if not (found := _RESULT.fullmatch(plain[:300])):
        raise InputError(f'{text!r} is not a result like "Arsenal 0-1 Chelsea"')
    home, away = (competition.teams.find(found[part], teams) for part in (1, 4))
    score = int(found[2]), int(found[3])
    if max(score) > SPORTS[competition.sport].highest_score:
        raise InputError(f"{text!r} has a score that is too high for {competition.sport}")
    counts = {"score": score}
    if found[7]:
        counts["tries" if found[7] == "tries" else "shootout"] = int(found[5]), int(found[6])
    is_level = score[0] == score[1]
    if is_level and rules.shootout_win is not None and "shootout" not in counts:
        raise InputError(f'a level match goes to a shoot-out; write "{plain} (4-3 pens)"')
    if converted_try := SPORTS[competition.sport].converted_try:
        counts.setdefault("tries", (score[0] // converted_try, score[1] // converted_try))
    return home, away, counts


def _next_fixture(matches: pd.DataFrame, home: str, away: str, text: str) -> int:
    ahead = matches[matches["status"].isin(AHEAD)].sort_values("date", kind="stable")
    swapped = (ahead["home"] == away) & (ahead["away"] == home)
    suits = (ahead["home"] == home) & (ahead["away"] == away) | (swapped & ahead["neutral"])
    if suits.any():
        return int(suits.idxmax())
    hint = f"; {away} v {home} is, and the home side comes first" if swapped.any() else ""
    raise InputError(f"{text!r} fits no fixture: {home} v {away} is not still to be played{hint}")
