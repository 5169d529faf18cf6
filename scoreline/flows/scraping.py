"""The scrapes of a nightly run: the current seasons, and all that their fits start from."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from scoreline.competitions.competition import Competition
from scoreline.errors import HeldBackError, InputError, ScorelineError
from scoreline.flows.supervision import Run
from scoreline.operations.nightly_plan import (
    NightlyPlan,
    football_data_offer,
    has_results,
    plan_night,
    rating_sources,
)
from scoreline.sources.http import NotFoundError
from scoreline.tasks.matches import scrape

log = logging.getLogger(__name__)


def scrape_tonight(run: Run, names: list[str], model: str | None) -> list[NightlyPlan]:
    """Scrape `names` and their rating sources, and return the plans that can be fitted."""
    plans, seen, offers = [], set(names), set()
    for name in names:
        with run.step(name, "scrape") as outcome:
            plan = plan_night(run.settings, name, model)
            outcome.season = plan.season
            offers.add(football_data_offer(run.settings, plan.competition))
            plan = _scrape_current(run, plan, model, outcome.notes)
            _scrape_earlier(run, plan, outcome.notes)
            for other in rating_sources(run.settings, name):
                if other not in seen:
                    seen.add(other)
                    _scrape_lender(run, plan_night(run.settings, other), name, outcome.notes)
            plans.append(plan)
    for offer in filter(None, offers):
        log.info("%s", offer)
    return plans


def _scrape_current(
    run: Run, plan: NightlyPlan, model: str | None, notes: list[str]
) -> NightlyPlan:
    """Scrape the current season, and return the plan for the season that was found."""
    try:
        if plan.is_scraped:
            notes += scrape(run.settings, plan.competition, plan.season, plan.uses_odds)
    except HeldBackError as error:
        # The rest of the page was stored, so the night fails but its fit goes ahead.
        run.record_failure(plan.competition.name, "scrape", plan.season, error)
    except (NotFoundError, InputError) as error:
        if plan.fallback is None:
            raise
        _go_on_without(plan.competition, plan.season, error, notes)
        plan = plan_night(run.settings, plan.competition.name, model, plan.fallback)
        notes += scrape(run.settings, plan.competition, plan.season, plan.uses_odds)
    return plan


def _scrape_earlier(run: Run, plan: NightlyPlan, notes: list[str]) -> None:
    """Scrape the earlier seasons. The fit waits for one, unless the site has no such page."""
    for season in plan.missing:
        with _optional(plan.competition, season, notes, NotFoundError):
            scrape(run.settings, plan.competition, season, plan.uses_odds)
    for season in plan.incomplete:
        with run.step(plan.competition.name, "scrape", season):
            scrape(run.settings, plan.competition, season, plan.uses_odds)
    for neighbour, season in plan.neighbours:
        with _optional(neighbour, season, notes, ScorelineError):
            scrape(run.settings, neighbour, season, plan.uses_odds)


def _scrape_lender(run: Run, plan: NightlyPlan, borrower: str, notes: list[str]) -> None:
    """Scrape a source of `borrower`'s ratings. If that fails, what is stored is still used."""
    if has_results(run.settings, plan.competition, plan.season):
        with run.step(borrower, f"scrape {plan.competition.name}"):
            with _optional(plan.competition, plan.season, notes, NotFoundError):
                plan = _scrape_current(run, plan, None, notes)
            _scrape_earlier(run, plan, notes)


@contextmanager
def _optional(
    competition: Competition, season: str, notes: list[str], tolerated: type[Exception]
) -> Iterator[None]:
    try:
        yield
    except tolerated as error:
        _go_on_without(competition, season, error, notes)


def _go_on_without(
    competition: Competition, season: str, error: Exception, notes: list[str]
) -> None:
    notes.append(f"Going on without {competition.name} {season}: {error}")
    log.warning("%s", notes[-1])
