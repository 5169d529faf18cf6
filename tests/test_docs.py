"""The manual's examples run, and what it generates or links to is there."""

import datetime as dt
import re
import shlex

import duckdb
import pytest

from scoreline.cli import build_app
from scoreline.competitions.catalogue import competition_names
from scoreline.fitting.refit import fit
from scoreline.operations.demo import store_demo_matches
from scoreline.settings import Settings
from scoreline.storage.schemas.__main__ import data_dictionary
from tests.support.shared_data import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]

pytestmark = pytest.mark.xdist_group("docs")


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (CHECKOUT / page).read_text(), re.DOTALL)


@pytest.fixture(scope="module")
def demo_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    settings = Settings(store=str(folder / "scoreline-demo"))
    for competition, season in store_demo_matches(settings):
        fit(settings, competition, season)
    fit(settings, competition, season, cutoff=dt.date(2025, 4, 1))
    return folder


@pytest.fixture
def beside_the_demo(demo_folder, monkeypatch):
    monkeypatch.chdir(demo_folder)


@pytest.mark.parametrize("example", examples("docs/reading.md", "python"), ids=["pandas", "polars"])
def test_frame_recipes(beside_the_demo, example):
    made = {}
    exec(example, made)
    assert len(made["week"]) == 5
    assert made["cells"]["probability"].sum() == pytest.approx(1, abs=1e-6)
    assert len(made["matrix"]) == made["cells"]["home_score"].max() + 1
    assert len(made["title"]) == 2


def test_duckdb_recipes(beside_the_demo, demo_folder):
    (script,) = examples("docs/reading.md", "sql")
    connection = duckdb.connect()
    connection.execute(re.sub(r"\.read (.+)", lambda m: (demo_folder / m[1]).read_text(), script))
    assert len(connection.sql("FROM week")) == 5
    assert 0.95 < connection.sql("FROM matrix").df().iloc[:, 1:].sum().sum() < 1
    chances = connection.sql("SELECT sum(p_title) FROM title GROUP BY as_of").fetchall()
    assert chances == [(pytest.approx(1),)] * 2


@pytest.mark.parametrize("example", examples("docs/python.md", "python"), ids=["fit", "load", "if"])
def test_python_examples(beside_the_demo, capsys, example):
    exec(example, {})
    assert re.search(r"0\.\d\d", capsys.readouterr().out)


def test_every_command_parses():
    blocks = "".join(block for page in PAGES for block in examples(page, "sh"))
    commands = re.findall(r"(?:^|:8786 )scoreline (.+)", blocks, re.MULTILINE)
    assert len(commands) > 20
    app = build_app()
    for command in commands:
        app.parse_args(shlex.split(command, comments=True), exit_on_error=False)


def test_the_data_dictionary_is_current():
    assert (CHECKOUT / "docs/tables.md").read_text() == data_dictionary() + "\n", "run: make docs"


def test_every_built_in_competition_is_listed(tmp_path):
    text = "".join((CHECKOUT / f"docs/{n}.md").read_text() for n in ("built-in", "models-clubs"))
    unlisted = {name for name in competition_names(tmp_path) if f"`{name}`" not in text}
    assert unlisted == {"simulated-league"}


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    assert [page.name for page in others if f"(docs/{page.name})" not in readme.read_text()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
