"""What is current in a store, what is stale, and why."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from scoreline.competitions.catalogue import competition_named
from scoreline.competitions.season_names import season_order
from scoreline.competitions.stored import current_season, open_competition, table_rules
from scoreline.errors import InputError, StoreError
from scoreline.operations.nightly_plan import followed
from scoreline.queries.freshness import results_changed
from scoreline.queries.overdue import OVERDUE_DAYS, overdue_results
from scoreline.settings import Settings
from scoreline.statuses import AHEAD
from scoreline.storage.commits import Commit, FitCommit, MatchesCommit
from scoreline.storage.heartbeats import Heartbeat, StepOutcome, forget_heartbeats, heartbeats, now
from scoreline.storage.store import Store

_LONGEST_RUN = dt.timedelta(hours=6)
# These subjects are shown only when something is wrong with them.
_CHORES = ("report", "export", "prune")


@dataclass
class Health:
    """What `status` says of one competition, or of baseball or a chore."""

    name: str
    # The latest stored season, and its current forecasts if it has any.
    season: str | None = None
    model: str | None = None
    as_of: str | None = None
    run_id: str | None = None
    published_at: str | None = None
    # When a flow last ended, and whether one is at work now.
    checked_at: str | None = None
    running: bool = False
    # Why it is stale; empty if it is not.
    problems: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def state(self) -> str:
        return "STALE" if self.problems else "current" if self.run_id else "no forecasts"


def status(
    settings: Settings,
    max_age_hours: float,
    names: Sequence[str] = (),
    overdue_days: float = OVERDUE_DAYS,
) -> list[Health]:
    """Return the status of `names`, or else of all that is stored, has been run or is followed."""
    store = Store(settings.store)
    beats = heartbeats(store)
    stored = {head.competition or "" for head in store.heads("matches")}
    stored |= {"baseball"} if store.heads("baseball") else set()
    expected = followed(settings, None) if "follow" in settings.model_fields_set else []
    wanted = list(map(competition_named, names))
    found = list(map(Health, wanted or sorted({*stored, *expected, *(b.subject for b in beats)})))
    for each in found:
        own = [beat for beat in beats if beat.subject == each.name]
        try:
            _check_runs(store, each, own)
            each.problems += _damaged_files(store, each.name)
            _check_data(settings, store, each, own, max_age_hours, overdue_days)
        except StoreError as error:
            each.problems.append(str(error))
    shown = [each for each in found if wanted or each.problems or each.name not in _CHORES]
    if not shown:
        raise InputError(f"{store.location} has nothing in it; run: scoreline nightly")
    return shown


def forget(settings: Settings, names: Sequence[str]) -> None:
    """Drop what flows recorded of `names`. Their data stays."""
    for name in names:
        forget_heartbeats(Store(settings.store), competition_named(name))


def _check_runs(store: Store, found: Health, beats: list[Heartbeat]) -> None:
    if ends := [beat.finished_at for beat in beats if beat.finished_at]:
        found.checked_at = max(ends).isoformat()
    for beat in beats:
        elsewhere = [outcome for other in beats if other is not beat for outcome in other.outcomes]
        found.problems += [
            f"{beat.flow} failed at {_when(outcome.at)}: {outcome.error}"
            for outcome in beat.outcomes
            if outcome.error and not _is_resolved(store, found.name, outcome, elsewhere)
        ]
        if beat.running is None:
            continue
        started = f"{beat.flow} started at {_when(beat.running.started_at)}"
        if beat.running.is_known_dead:
            found.problems.append(f"{started} and was killed")
        elif now() - beat.running.started_at > _LONGEST_RUN:
            found.problems.append(f"{started} on {beat.running.host} and has not ended")
        else:
            found.running = True


def _check_data(
    settings: Settings,
    store: Store,
    found: Health,
    beats: list[Heartbeat],
    max_age_hours: float,
    overdue_days: float,
) -> None:
    name = found.name
    nightly = next((beat for beat in beats if beat.flow == "nightly"), None)
    if nightly:
        found.notices += [note for outcome in nightly.outcomes for note in outcome.notes]
    if name == "baseball" and (tables := store.heads("baseball")):
        _describe(found, max(tables, key=lambda head: head.committed_at))
    elif seasons := store.heads("matches", name):
        matches = max(seasons, key=lambda head: season_order(head.season))
        found.season = matches.season
        found.notices += store.load_arrow(matches, "notices")["message"].to_pylist()
        for fit in store.current("forecasts", name, matches.season):
            _describe(found, fit)
            found.problems += _unfitted_results(store, matches, fit)
            found.problems += _changed_rules(settings, matches, fit)
        if overdue := overdue_results(store, matches, now().date(), overdue_days):
            found.problems.append(f"results are overdue: {overdue}")
        if nightly and nightly.finished_at:
            hours = (now() - nightly.finished_at) / dt.timedelta(hours=1)
            if hours > max_age_hours and _has_more_to_scrape(settings, store, matches):
                last = _when(nightly.finished_at)
                found.problems.append(f"nightly has not run since {last}; is its schedule running?")
    elif pools := store.current("ratings", name):
        _describe(found, max(pools, key=lambda head: season_order(head.season)))
    elif not beats:
        found.problems.append("nothing is stored, and no flow has run")
    found.notices = list(dict.fromkeys(found.notices))


def _describe(found: Health, commit: Commit) -> None:
    run = commit.details.run if commit.kind == "fits" else None
    found.season, found.model, found.published_at = commit.season, commit.model, commit.committed_at
    found.as_of, found.run_id = (str(run.as_of), run.run_id) if run else (None, commit.run_id)


def _is_resolved(
    store: Store, name: str, failure: StepOutcome, outcomes: list[StepOutcome]
) -> bool:
    """Return whether a flow has since succeeded at the same step, or a command has committed."""
    if any(
        (other.step, other.season, other.error) == (failure.step, failure.season, None)
        and other.at > failure.at
        for other in outcomes
    ):
        return True
    if failure.step == "scrape":
        # A file that was merged in says nothing about the site.
        heads = [h for h in store.heads("matches", name, failure.season) if h.details.inputs]
        published = [head.committed_at for head in heads]
    elif failure.step == "fit":
        fits = store.current("forecasts", name, failure.season)
        published = [h.committed_at for h in fits if h.details.run.run_id == h.run_id]
    else:
        return False
    return any(dt.datetime.fromisoformat(moment) > failure.at for moment in published)


def _unfitted_results(store: Store, matches: MatchesCommit, fit: FitCommit) -> Iterator[str]:
    if not fit.details.run.cut and results_changed(store, matches, fit):
        yield f"results have changed since the last fit; {_refit_advice(matches)}"


def _changed_rules(settings: Settings, matches: MatchesCommit, fit: FitCommit) -> Iterator[str]:
    # A monitor on another machine may not have the competition's file.
    with suppress(InputError):
        competition = open_competition(settings, matches.competition or "")
        if fit.details.run.rules not in (None, table_rules(competition, matches).fingerprint):
            yield f"the table rules have changed since the last fit; {_refit_advice(matches)}"


def _damaged_files(store: Store, name: str) -> Iterator[str]:
    heads: list[Commit] = [*store.heads("matches", name), *store.heads("fits", name)]
    for head in store.heads("baseball") if name == "baseball" else heads:
        if tables := store.damaged(head):
            advice = "run it again" if head.kind == "baseball" else _refit_advice(head)
            advice += f" --model {head.model}" * (not head.is_default)
            yield f"the files of {', '.join(tables)} in {head.season} are damaged or gone; {advice}"


def _refit_advice(commit: Commit) -> str:
    return f"run: scoreline fit {commit.competition} --season {commit.season}"


def _has_more_to_scrape(settings: Settings, store: Store, matches: Commit) -> bool:
    """Return whether `nightly` has more to fetch, unlike for a finished season or a file."""
    try:
        competition = open_competition(settings, matches.competition or "")
    except InputError:
        return True
    season = current_season(competition)
    statuses = store.load_arrow(matches, "matches", ["status"])["status"].to_pylist()
    has_ended = matches.season == season and not set(statuses).intersection(AHEAD)
    return bool(competition.sources(season)) and not has_ended


def _when(moment: dt.datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"
