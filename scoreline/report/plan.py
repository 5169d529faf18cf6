"""The site's parts, each with a digest of all that it is made from."""

import datetime as dt
import posixpath
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from scoreline.fingerprint import fingerprint
from scoreline.report.charts.downloads import ChartDownload
from scoreline.report.language import N_
from scoreline.report.pages import (
    accuracy,
    baseball,
    baseball_history,
    checks,
    fixture_list,
    history,
    match,
    overview,
    rankings,
    team,
    teams,
)
from scoreline.report.pages.baseball_tables import BaseballView, stored_baseball
from scoreline.report.rendering import ASSETS, Templates, code_digest
from scoreline.report.season_view import SeasonView, stored_competitions
from scoreline.settings import Settings
from scoreline.storage.store import Store

INDEX = "index.html"
# A file that is no longer planned may be left over in these.
FOLDERS = ("assets", "competitions", "rankings", "baseball")
_BASEBALL = "baseball/index.html"


class File(NamedTuple):
    path: str
    template: str
    values: dict[str, Any]
    # The names of the page's downloads start with this.
    download_prefix: str = "charts/"


class Part(NamedTuple):
    """Files that are made together, under the path of the page that leads them."""

    lead: str
    digest: str
    render: Callable[[], dict[str, str]]


def plan_site(settings: Settings, store: Store, today: dt.date) -> list[Part]:
    """Return the parts in writing order, or none if the store has nothing to show."""
    competitions = stored_competitions(store, today)
    leading = [seasons[0].leading for seasons in competitions]
    pools = rankings.stored_rankings(settings, store, {each.competition for each in leading})
    tables = stored_baseball(store)
    menu = [(season.title, f"{season.competition_folder}/{INDEX}") for season in leading]
    menu += [(pool.title, pool.path) for pool in pools]
    menu += [(N_("Baseball"), _BASEBALL)] if tables else []
    if not menu:
        return []
    templates = Templates(settings, today, menu)

    def part(lead: str, inputs: object, files: Callable[[], Iterable[File]]) -> Part:
        digest = fingerprint(code_digest(), settings.language, menu, inputs)
        return Part(lead, digest, lambda: _rendered(templates, files()))

    parts = [_asset(file) for file in sorted([*ASSETS.glob("*.css"), *ASSETS.glob("*.js")])]
    for seasons in competitions:
        tabs = [(each.name, bool(each.fit), each.has_results) for each in seasons]
        for season in seasons:
            # A team's page shows its strength in earlier seasons too.
            earlier = [each.fit.details.run.run_id for each in season.fitted_so_far if each.fit]
            inputs = season.inputs, tabs, earlier
            parts.append(part(f"{season.folder}/{INDEX}", inputs, partial(_season, season)))
        lead, every = f"{seasons[0].competition_folder}/{INDEX}", [each.inputs for each in seasons]
        parts.append(part(lead, every, partial(_competition, settings, seasons[0].leading)))
    latest = [season.inputs for season in leading]
    for pool in pools:
        ranked = partial(_ranking, store, pool, leading)
        parts.append(part(pool.path, [pool.fit.run_id, latest], ranked))
    for each in tables:
        labels = [other.name for other in tables]
        parts.append(part(each.path, [each.inputs, labels], partial(_baseball, each, tables)))
    if tables:
        parts.append(part(_BASEBALL, [t.inputs for t in tables], partial(_baseball_years, tables)))
    front = partial(_front, leading, pools, tables[-1:])
    return [*parts, part(INDEX, [today, latest, [each.inputs for each in tables[-1:]]], front)]


def _asset(file: Path) -> Part:
    path = f"assets/{file.name}"
    return Part(path, code_digest(), lambda: {path: file.read_text("utf-8")})


def _season(season: SeasonView) -> Iterator[File]:
    def file(name: str, template: str, values: dict[str, Any]) -> File:
        return _season_file(f"{season.folder}/{name}", template, season, values)

    yield file(INDEX, INDEX, overview.values(season))
    for name, values in fixture_list.pages(season):
        yield file(name, "fixtures.html", values)
    posterior, matrices = season.posterior(), season.matrices("scorelines")
    yield file("checks.html", "checks.html", checks.values(season, posterior, matrices))
    if season.fit:
        yield file("teams.html", "teams.html", teams.values(season) if season.strengths else {})
    for name, template, values in match.files(season, posterior, matrices):
        yield file(name, template, values)
    if season.has_team_pages:
        for name, values in team.pages(season):
            yield file(name, "team.html", values)


def _competition(settings: Settings, leading: SeasonView) -> Iterator[File]:
    """Yield the pages whose addresses outlast a season, the leading season's forecast first."""
    for name, values in (
        (INDEX, overview.values(leading)),
        ("history.html", history.values(leading)),
        ("accuracy.html", accuracy.values(settings, leading)),
    ):
        yield _season_file(f"{leading.competition_folder}/{name}", name, leading, values)


def _season_file(path: str, template: str, season: SeasonView, values: dict[str, Any]) -> File:
    page = template.removesuffix(".html")
    return File(
        path, template, {"page": page, "season": season, "credits": season.credits, **values}
    )


def _ranking(store: Store, pool: rankings.Ranking, leagues: list[SeasonView]) -> Iterator[File]:
    yield File(
        pool.path, "ranking.html", rankings.values(store, pool, leagues), _own_folder(pool.path)
    )


def _baseball(shown: BaseballView, tables: list[BaseballView]) -> Iterator[File]:
    values = {"shown": shown, "credits": shown.credits, "labels": tables, **baseball.values(shown)}
    yield File(shown.path, "baseball.html", values, _own_folder(shown.path))


def _baseball_years(tables: list[BaseballView]) -> Iterator[File]:
    values = {"labels": tables, **baseball_history.changes(tables)}
    yield File(_BASEBALL, "baseball_history.html", values)


def _front(
    leading: list[SeasonView], pools: list[rankings.Ranking], tables: list[BaseballView]
) -> Iterator[File]:
    cards = list(map(overview.front_card, leading))
    yield File(INDEX, "front.html", {"cards": cards, "pools": pools, "baseball": tables})


def _own_folder(page: str) -> str:
    return posixpath.basename(page).removesuffix(".html") + "/"


def _rendered(templates: Templates, files: Iterable[File]) -> dict[str, str]:
    """Return the text of each file, and of the SVG and CSV files that it offers, by path."""
    texts = {}
    for path, template, values, prefix in files:
        downloads: dict[str, ChartDownload] = values.get("downloads", {})
        for name, download in downloads.items():
            stem = posixpath.join(posixpath.dirname(path), prefix + name)
            drawn = download.drawing(values["credits"])
            texts[f"{stem}.svg"] = templates.render("download.svg", stem, drawn)
            texts[f"{stem}.csv"] = download.csv()
        links = {name: prefix + name for name in downloads}
        texts[path] = templates.render(template, path, values | {"downloads": links})
    return texts
