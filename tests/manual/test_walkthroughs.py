"""The walk-throughs are run from their Markdown, and must print what their pages show."""

import json
import re
import shlex
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from tests.support.console import Console
from tests.support.leagues import invented_results
from tests.support.shared_data import CHECKOUT
from tests.support.wikipedia_pages import Row, article, cross_table, section

pytestmark = pytest.mark.xdist_group("walkthroughs")

CLUBS = (
    *("Arsenal", "Liverpool", "Manchester City", "Chelsea", "Newcastle United", "Aston Villa"),
    *("Manchester United", "Tottenham Hotspur", "Brighton & Hove Albion", "Bournemouth"),
    *("Crystal Palace", "Brentford", "Fulham", "Everton", "Nottingham Forest", "West Ham United"),
    *("Leeds United", "Sunderland", "Wolverhampton Wanderers", "Burnley"),
)
# A matrix shows a tiny chance as a lone dot.
ESTIMATE = re.compile(r"<?[-+]?\d+(?:\.\d+%?|%)|(?<= )\.(?!\S)")
# The clock goes on ticking while a command runs.
TIME_OF_DAY = re.compile(r"\b\d\d:\d\d\b")


@pytest.fixture(scope="module")
def console(tmp_path_factory):
    with closing(Console({"PREFECT_HOME": str(tmp_path_factory.mktemp("prefect"))})) as console:
        yield console


@pytest.fixture
def follow(console, site, tmp_path):
    """Do what a page says on the given day, with `~` in a scratch folder."""
    # As for a new user, football-data is off.
    env = site.environment | {"SCORELINE_FOOTBALL_DATA_URL": ""}

    def at_home(text):
        return text.replace("~", str(tmp_path))

    def run(command, moment):
        program, *arguments = shlex.split(at_home(command), comments=True)
        if program == "export":
            env.update(argument.split("=") for argument in arguments)
            return ""
        assert program == "scoreline"
        finished = console.run(*arguments, env=env, moment=moment)
        return finished.err + finished.out

    def follow(page, moment):
        text = (CHECKOUT / "docs" / page).read_text()
        for block in re.findall(r"```(?:console|toml)\n(.*?)```", text, re.DOTALL):
            # A file to be saved begins with its path, as a comment.
            if path := re.match(r"# (~\S+)", block):
                Path(at_home(path[1])).write_text(block)
            for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, _, shown = step.partition("\n")
                printed = run(command, moment)
                assert missing_lines(at_home(shown), printed) == [], f"{command}\n{printed}"

    return follow


def missing_lines(shown, printed):
    """Return the lines that were not printed, in order. A line of `...` stands for any lines."""
    rest = iter(printed.splitlines())
    lines = [line for line in shown.splitlines() if line.strip(" .")]
    return [line for line in lines if not any(agree(line, other) for other in rest)]


def agree(shown, printed):
    """Words and counts must be equal, and estimates close, since draws differ between machines."""
    words = [ESTIMATE.sub("#", TIME_OF_DAY.sub("", line)).split() for line in (shown, printed)]
    return words[0] == words[1] and all(map(close, *map(ESTIMATE.findall, (shown, printed))))


def close(shown, printed):
    expected, found = (float(text.strip("<%.") or 0) for text in (shown, printed))
    last_digit = 10 ** -len(shown.rstrip("%").partition(".")[2])
    return found == pytest.approx(expected, rel=0.1, abs=3 * last_digit)


def serve_season(site, year, rounds_played):
    """Serve an invented Premier League season, as openfootball and Wikipedia would list it."""
    matches = invented_results(year, teams=CLUBS, played=10 * rounds_played)
    matches["date"] += pd.Timedelta(weeks=23)
    entries, cells = [], []
    for number, match in enumerate(matches.itertuples()):
        goals = [] if pd.isna(match.home_score) else [int(match.home_score), int(match.away_score)]
        entries.append(
            {
                "round": f"Matchday {number // 10 + 1}",
                "date": f"{match.date:%F}",
                "time": "15:00" if number % 10 else "17:30",
                "team1": match.home,
                "team2": match.away,
                "score": {"ft": goals} if goals else {},
            }
        )
        cells.append(Row(match.home, match.away, "–".join(map(str, goals))))
    season = f"{year}-{(year + 1) % 100}"
    listing = json.dumps({"name": f"English Premier League {season}", "matches": entries})
    site.pages[f"/openfootball/football.json/master/{season}/en.1.json"] = listing.encode()
    title = f"{season.replace('-', '–')} Premier League"
    page = article(title, section("Results", cross_table(CLUBS, cells)))
    site.pages[f"/wiki/{title.replace(' ', '_')}"] = page


def test_follow_a_league(follow, site):
    serve_season(site, 2024, rounds_played=38)
    serve_season(site, 2025, rounds_played=3)
    follow("follow-a-league.md", "2025-09-02 06:00")


def test_forecast_your_own_league(follow):
    follow("your-own-league.md", "2026-04-28 06:00")


def test_bring_a_model(follow):
    follow("your-own-model.md", "2026-04-28 06:00")


def test_the_model_page_quotes_its_example():
    page = (CHECKOUT / "docs/your-own-model.md").read_text()
    quoted = "".join(re.findall(r"```stan\n(?!// extends)(.*?)```", page, re.DOTALL)).splitlines()
    program = (CHECKOUT / "docs/examples/second.stan").read_text()
    assert quoted
    assert [line for line in quoted if line not in program] == []


@pytest.mark.parametrize("printed", ["Ash 9 60% 1.50", "Ash 8 50% 1.50", "Elm 9 50% 1.50", ""])
def test_other_output_is_noticed(printed):
    assert missing_lines("Ash 9 50% 1.50", "Ash  9  52%  1.47") == []
    assert missing_lines("Ash 9 50% 1.50", printed) == ["Ash 9 50% 1.50"]
