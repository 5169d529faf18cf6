"""Scrape the current seasons, refit what changed, and publish."""

from scoreline.fitting.backtest import lacks_earlier_chances
from scoreline.fitting.history import History
from scoreline.fitting.refit import FitJob, Fitted, fit_jobs
from scoreline.flows.runtime import pipeline
from scoreline.flows.scraping import scrape_tonight
from scoreline.flows.steps import fit_in_order, publish, score_in_parallel
from scoreline.flows.supervision import Run, supervised
from scoreline.operations.mending import mend_matches
from scoreline.operations.nightly_plan import NightlyPlan, followed, known_names
from scoreline.settings import load_settings


@pipeline("nightly")
def nightly(
    competitions: list[str] | None = None, model: str | None = None, store: str | None = None
) -> list[Fitted]:
    """Scrape the current seasons, refit what changed, and publish."""
    settings = load_settings(store)
    names = followed(settings, competitions)
    with supervised("nightly", settings, known_names(settings, names)) as run:
        # Every scrape comes before any fit, since one competition's fit may read another.
        plans = scrape_tonight(run, names, model)
        fitted = _fit(run, plans, model)
        _reconstruct_chances(run, fitted)
        publish(run)
    return run.fits


def _fit(run: Run, plans: list[NightlyPlan], model: str | None) -> dict[FitJob, Fitted]:
    jobs: dict[FitJob, list[FitJob]] = {}
    wanted = []
    for plan in plans:
        competition = plan.competition
        with run.step(competition.name, "plan", plan.season):
            mend_matches(run.settings, competition, plan.season)
            # A pool's latest season is known only once its members have been scraped.
            is_pool = competition.declared.ratings.is_pool
            seasons = History(run.settings, competition).seasons[-1:] if is_pool else []
            jobs |= (own := fit_jobs(run.settings, competition, seasons or [plan.season], model))
            wanted.append(list(own)[-1])
    done = fit_in_order(run, jobs, wanted)
    run.fits += done.values()
    return done


def _reconstruct_chances(run: Run, fitted: dict[FitJob, Fitted]) -> None:
    """Fill in how the chances moved before a first night that comes in mid-season."""
    changed = [job for job, fit in fitted.items() if fit.changed]
    score_in_parallel(run, [job for job in changed if lacks_earlier_chances(run.settings, job)])
