import datetime as dt
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from scoreline.baseball.pipeline import publish_example
from scoreline.cli import main
from scoreline.competitions.stored import open_competition
from scoreline.errors import InputError
from scoreline.ingest.pipeline import ingest, remove
from scoreline.report import plan
from scoreline.report.build import build_report
from scoreline.storage.commits import Change, Scope
from scoreline.storage.details import FitDetails
from scoreline.storage.site import Site
from scoreline.storage.store import Store
from tests.report.leagues import read, texts
from tests.support.leagues import TEAMS, invented_results
from tests.support.pipeline import put


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def assert_as_if_fresh(settings, tmp_path):
    build_report(settings, tmp_path / "fresh")
    assert contents(f"{settings.store}/report") == contents(tmp_path / "fresh")


def test_an_empty_store_says_what_to_run(settings):
    with pytest.raises(InputError, match="nothing to report; run: scoreline demo"):
        build_report(settings)
    assert not Path(settings.store).exists()


def test_withdrawing_the_last_season_takes_down_its_site_and_a_mistyped_store_does_not(
    settings, tmp_path
):
    put(settings, invented_results(2020))
    build_report(settings, site := tmp_path / "public")
    (site / "competitions/mine.html").write_text("mine")
    published = contents(site)
    with pytest.raises(InputError, match="nothing to report"):
        build_report(settings.model_copy(update={"store": str(tmp_path / "stoer")}), site)
    assert contents(site) == published
    remove(settings, open_competition(settings, "woods"), "2020")
    with pytest.raises(InputError, match="nothing to report"):
        build_report(settings, site)
    assert contents(site) == {"competitions/mine.html": b"mine"}


def test_the_command_prints_the_first_page(settings, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("scoreline.cli.show_progress", lambda: None)
    publish_example(settings)
    assert main(["report", "--store", settings.store, "--to", str(tmp_path / "public")]) == 0
    assert capsys.readouterr().out.strip() == str(tmp_path / "public/index.html")
    assert "0.356" in (tmp_path / "public/index.html").read_text()


def test_a_shoot_out_with_unknown_goals_still_has_its_winner(settings, tmp_path):
    files = {
        "results.csv": "date,home_team,away_team,home_score,away_score,tournament,neutral\n"
        "2024-07-04,Wales,Peru,1,1,Friendly,FALSE",
        "shootouts.csv": "date,home_team,away_team,winner,first_shooter\n"
        "2024-07-04,Wales,Peru,Peru,",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    competition = open_competition(settings, "international")
    ingest(settings, competition, sources=[str(tmp_path / name) for name in files])
    build_report(settings, tmp_path / "site")
    page = read(tmp_path / "site", "competitions/international/2024/fixtures.html")
    assert "Peru won on penalties" in page.get_text()


def test_a_rebuild_redoes_only_what_changed(settings, tmp_path):
    publish_example(settings)
    put(settings, invented_results(2020), invented_results(2021, played=3))
    build_report(settings)
    before = contents(f"{settings.store}/report")
    assert build_report(settings).files_written == 0

    put(settings, invented_results(2020), invented_results(2021, played=6))
    written = build_report(settings).files_written
    after = contents(f"{settings.store}/report")
    pages = ["2021/index", "2021/fixtures", "2021/checks", "index", "history", "accuracy"]
    pages += [f"2021/team-{team.lower()}" for team in TEAMS]
    expected = {"index.html", *(f"competitions/woods/{page}.html" for page in pages)}
    assert {path for path in after if after[path] != before[path]} == expected
    assert written == len(expected)
    assert_as_if_fresh(settings, tmp_path)


def test_a_new_season_appears_in_the_old_seasons_menu(settings, tmp_path):
    put(settings, invented_results(2020))
    build_report(settings)
    put(settings, invented_results(2021, played=3))
    build_report(settings)
    assert_as_if_fresh(settings, tmp_path)


def test_new_code_redoes_everything(settings, monkeypatch):
    publish_example(settings)
    everything = build_report(settings).files_written
    monkeypatch.setattr(plan, "code_digest", lambda: "0123")
    assert build_report(settings).files_written == everything


def test_the_next_build_finishes_a_killed_one(settings, tmp_path, monkeypatch):
    put(settings, invented_results(2020, played=3))
    build_report(settings)
    put(settings, invented_results(2020, played=6))
    write = Site.write

    def write_one_and_die(site, *page):
        write(site, *page)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Site, "write", write_one_and_die)
        build_report(settings)
    Path(settings.store, "report/assets/page.css").unlink()
    Path(settings.store, "report/competitions/woods/2020/checks.html").unlink()
    build_report(settings)
    assert_as_if_fresh(settings, tmp_path)


def test_a_slow_build_does_not_leave_its_old_pages_over_a_newer_ones(
    settings, tmp_path, monkeypatch
):
    put(settings, invented_results(2020, played=3))

    def be_overtaken(site, *page):
        monkeypatch.undo()
        put(settings, invented_results(2020), invented_results(2021, played=3))
        build_report(settings)
        site.write(*page)

    monkeypatch.setattr(Site, "write", be_overtaken)
    build_report(settings)
    assert_as_if_fresh(settings, tmp_path)


def test_only_its_own_leftovers_are_deleted(settings, tmp_path):
    public = tmp_path / "public"
    publish_example(settings)
    build_report(settings, public)
    shutil.copy(public / "baseball/index.html", public / "baseball/my-copy.html")
    for name in ("CNAME", "assets/mine.css"):
        (public / name).write_text("mine")

    other = settings.model_copy(update={"store": str(tmp_path / "other")})
    put(other, invented_results(2020))
    build_report(other, public)
    kept = contents(public)
    assert [path for path in kept if path.startswith("baseball")] == ["baseball/my-copy.html"]
    assert kept["CNAME"] == kept["assets/mine.css"] == b"mine"


@pytest.mark.parametrize(("to", "message"), [(".", "in the way"), ("index.html", "is a file")])
def test_somebody_elses_file_is_never_overwritten(settings, tmp_path, to, message):
    publish_example(settings)
    (public := tmp_path / "public").mkdir()
    (public / "index.html").write_text("My home page")
    with pytest.raises(InputError, match=message):
        build_report(settings, public / to)
    assert contents(public) == {"index.html": b"My home page"}


def test_pages_with_matches_ahead_are_rebuilt_each_day(settings):
    put(settings, invented_results(2020), invented_results(2021, played=3))
    build_report(settings, today=dt.date(2021, 3, 7))
    before = contents(f"{settings.store}/report")
    build_report(settings, today=dt.date(2021, 3, 8))
    changed = {p for p, text in contents(f"{settings.store}/report").items() if text != before[p]}
    assert {"index.html", "competitions/woods/2021/index.html"} <= changed
    assert not [path for path in changed if "/2020/" in path]


def test_a_year_of_internationals_is_split_into_small_pages(settings):
    """Only the leading season has a page for each team; the others' names filter its matches."""
    rng, nations = np.random.default_rng(0), [f"Democratic Republic {n:03d}" for n in range(200)]
    years = []
    for year in (2019, 2020):
        days = pd.date_range(f"{year}-01-10", periods=12, freq="28D").repeat(100)
        sides = np.concatenate([rng.permutation(nations) for _ in range(12)]).reshape(-1, 2)
        rows = {"season": year, "date": days, "home": sides[:, 0], "away": sides[:, 1]}
        years.append(pd.DataFrame(rows).assign(home_score=1, away_score=0, venue="The Stadium"))
    put(settings, *years)
    folder = Path(build_report(settings).index).parent / "competitions/woods"
    assert max(path.stat().st_size for path in folder.rglob("*.*")) < 500_000
    assert [len(list(folder.glob(f"{year}/team-*"))) for year in (2019, 2020)] == [0, 200]
    pages = [read(folder, path) for path in folder.glob("2019/fixtures*.html")]
    assert [len(page.select(".fixture")) for page in pages] == [400] * 3


def test_a_numbers_file_goes_with_its_chart_and_is_never_somebody_elses(settings, tmp_path):
    site, chart = Site(Store(settings.store), tmp_path), {"a/b.svg": "<svg/>", "a/b.csv": "1"}
    site.write("a/index.html", "01", {"a/index.html": "", **chart})
    assert set(site.current_files("a/index.html", "01", site.listing(["a"]))) > set(chart)
    (tmp_path / "a/mine.csv").write_text("2")
    with pytest.raises(InputError, match="in the way"):
        site.write("a/index.html", "02", {"a/index.html": "", "a/mine.svg": "", "a/mine.csv": ""})
    site.remove(site.listing(["a"]))
    assert contents(tmp_path / "a") == {"mine.csv": b"2"}


def test_a_pools_clubs_are_ranked_and_linked_to_their_leagues(settings):
    put(settings, invented_results(2020))
    means = {"Oak": (0.5, 0.5), "Far Rovers": (0.1, -0.1), "Ash": (-0.6, -0.4)}
    rows = [("intercept", None, np.log(1.5))]
    for team, (attack, defence) in means.items():
        rows += [("attack", team, attack), ("defence", team, defence)]
    ratings = pd.DataFrame(rows, columns=["parameter", "team", "mean"])
    constants = {"as_of": dt.date(2020, 6, 1), "median": 0, "q05": 0, "q95": 0}
    change = Change({"ratings": ratings}, "", FitDetails(), constants=constants)
    Store(settings.store).update(Scope("fits", "clubs", "2019-20", "clubs"), lambda *_: change)

    root = Path(build_report(settings).index).parent
    assert read(root, "index.html").select('main a[href="rankings/clubs.html"]')
    page = read(root, "rankings/clubs.html")
    assert [texts(row, ".team, td") for row in page.select(".ranking tr:has(td)")] == [
        ["Oak", "woods", "+1.56", "2.47", "0.91"],
        ["Far Rovers", "", "+0.00", "1.66", "1.66"],
        ["Ash", "woods", "−1.56", "0.82", "2.24"],
    ]
    for link in page.select("main a"):
        assert (root / "rankings" / link["href"]).is_file()
