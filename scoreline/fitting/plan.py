"""Works out what a fit would learn from, and the fits that it starts from. It never runs Stan."""

import datetime as dt
from contextlib import nullcontext, suppress
from dataclasses import replace

import pandas as pd

from scoreline.competitions.season_names import season_order
from scoreline.errors import InputError
from scoreline.fingerprint import fingerprint
from scoreline.fitting.cutoffs import MatchesAsOf, matches_as_of, teams_of
from scoreline.fitting.history import History, played_before
from scoreline.fitting.planned_fit import PlannedFit, draws_fingerprint
from scoreline.models.base import Division, TrainingData

_DAY = dt.timedelta(days=1)


def plan_fit(history: History, season: str, cutoff: dt.date | None = None) -> PlannedFit:
    """Plan a season's fit from the results before `cutoff`, chaining the earlier seasons to it."""
    if history.lender:
        with suppress(InputError) if history.ratings.optional else nullcontext():
            return _plan_borrowing(history, history.lender, season, cutoff)
    previous, plan = None, _plan_pool if history.ratings.is_pool else _plan_season
    for earlier in history.earlier_seasons(season) if history.model.chained else []:
        previous = plan(history, earlier, cutoff, previous, season)
    return plan(history, season, cutoff, previous, season)


def _plan_season(
    history: History, season: str, cutoff: dt.date | None, previous: PlannedFit | None, target: str
) -> PlannedFit:
    own = history.known(history.commit(season), cutoff, target)
    since = season_order(previous.season if previous else season)
    interludes = {s: c for s, c in history.interludes.items() if season_order(s) > since}
    interlude, *others = (
        history.known(commits[-1], cutoff, target) if commits else None
        for seasons in (interludes, history.commits, history.below, history.above)
        for commits in [list(played_before(seasons, season).values())]
    )
    used = [each for each in (own, interlude, *others) if each]
    days = [each.last_result + _DAY for each in used if each.last_result]
    if own.undated_results or not days:
        days.append(min(history.competition.season_start(season), cutoff or dt.date.max))
    # A season's undated results may be read years later, but no model should let that time pass.
    as_of = max(
        [*days, min(own.last_seen + _DAY, cutoff or dt.date.max)] if own.last_seen else days
    )
    days.append(min(as_of, history.latest_end(season)))
    cut = any(each.cut for each in (*used, previous) if each)
    digests = [each and each.digest for each in (own, *others)]
    key = (season, as_of, max(days), cut, *digests, interlude and interlude.digest, previous)
    if key not in history.plans:
        frames = [each.matches if each else None for each in others]
        teams = tuple(sorted({*teams_of(own.matches), *_absent_teams(history, season, cutoff)}))
        data = TrainingData(own.matches, teams, max(days), priors=history.priors)
        data = replace(data, earlier=frames[0], below=frames[1], above=frames[2])
        if previous and interlude:
            previous = _through_interlude(previous, interlude, data)
        members = teams_of(own.matches[~own.matches["playoff"]])
        data = replace(data, matches_per_team=history.rules(season).matches_per_team(len(members)))
        digest = draws_fingerprint(history, data, [digests, data.matches_per_team], previous)
        history.plans[key] = PlannedFit(history, season, as_of, data, digest, cut, previous)
    return history.plans[key]


def _plan_borrowing(
    history: History, lender: History, season: str, cutoff: dt.date | None
) -> PlannedFit:
    own = history.known(history.commit(season), cutoff, season)
    # A tournament may be played in the year after the one that it is named for.
    last = own.matches["date"].max()
    end = history.latest_end(season) if pd.isna(last) else last.date() + _DAY
    name = lender.competition.name
    if not (lent := lender.latest_season(min(end, cutoff or end))):
        raise InputError(
            f"{history.competition.name} {season} takes its ratings from {name}, which has "
            f"nothing stored by then; run: scoreline nightly {name}"
        )
    # A cup shares its pool's seasons, even where its last ties are put off into the next.
    if lender.ratings.is_pool:
        lent = lender.competition.season_of(history.competition.season_start(season))
    ratings, teams = plan_fit(lender, lent, cutoff), teams_of(own.matches)
    if unrated := sorted(set(teams) - set(ratings.data.teams)):
        raise InputError(
            f"{name} {lent} has no rating for {', '.join(unrated[:5])}; "
            f"give the name that it uses as an alias in {history.competition.name}.toml"
        )
    is_behind = own.last_result and ratings.as_of <= own.last_result
    if history.ratings.optional and (is_behind or not lender.is_fitted(lent)):
        raise InputError(f"{name} lacks the latest results of {history.competition.name}")
    as_of = max(ratings.as_of, own.last_result + _DAY if own.last_result else dt.date.min)
    data, digest = (
        TrainingData(own.matches, teams, as_of),
        fingerprint(own.digest, ratings.fingerprint),
    )
    return PlannedFit(history, season, as_of, data, digest, own.cut or ratings.cut, lender=ratings)


def _plan_pool(
    history: History, season: str, cutoff: dt.date | None, previous: PlannedFit | None, _: str
) -> PlannedFit:
    """Plan a fit of the cups that begin in this season, beside each league's latest fit."""
    competition = history.competition
    leagues = {
        name: plan_fit(history.leagues[name], latest, cutoff)
        for name, latest in history.league_seasons(season, cutoff).items()
    }
    commits = history.cup_seasons.get(season, [])
    cups = [history.known(commit, cutoff, commit.season) for commit in commits]
    digests = [each.digest for each in cups] + [each.fingerprint for each in leagues.values()]
    cut = any(each.cut for each in cups) or any(
        each.cut for each in (*leagues.values(), previous) if each
    )
    if (key := (season, cut, *digests, previous)) in history.plans:
        return history.plans[key]
    if not digests:
        raise InputError(f"{competition.name} {season} has no league or cup stored")
    frames = [
        cup.matches.assign(competition=c.competition) for cup, c in zip(cups, commits, strict=True)
    ]
    none = matches_as_of(history.store.load(None, "matches"), False).matches.assign(competition="")
    ties = pd.concat(frames or [none], ignore_index=True)
    divisions = _divisions(leagues)
    teams = {*teams_of(ties), *(team for each in divisions.values() for team in each.members)}
    days = [each.last_result + _DAY for each in cups if each.last_result]
    days += [each.data.as_of for each in leagues.values()]
    as_of = max(days, default=min(competition.season_start(season), cutoff or dt.date.max))
    countries = {team: history.countries.get(team) for team in teams_of(ties)}
    data = TrainingData(
        ties,
        tuple(sorted(teams)),
        as_of,
        priors=history.priors,
        divisions=divisions,
        countries={team: country for team, country in countries.items() if country},
    )
    digest = draws_fingerprint(history, data, [digests, divisions, data.countries], previous)
    history.plans[key] = PlannedFit(
        history, season, as_of, data, digest, cut, previous, leagues=leagues
    )
    return history.plans[key]


def _divisions(leagues: dict[str, PlannedFit]) -> dict[str, Division]:
    """Place each league in its pyramid, and each club in the league that it joined last."""
    league_of: dict[str, str] = {}
    starts = {n: fit.history.competition.season_start(fit.season) for n, fit in leagues.items()}
    for name in sorted(starts, key=starts.__getitem__):
        matches = leagues[name].data.matches
        league_of |= dict.fromkeys(teams_of(matches[~matches["playoff"]]), name)
    return {
        name: Division(
            tuple(team for team in fit.data.teams if league_of.get(team) == name),
            fit.history.competition.declared.country,
            fit.history.pyramid[-1],
            len(fit.history.pyramid),
            fit.data.as_of,
        )
        for name, fit in leagues.items()
    }


def _absent_teams(history: History, season: str, cutoff: dt.date | None) -> set[str]:
    recent = list(played_before(history.commits, season).values())[::-1]
    known = (
        history.known(each, cutoff, season) for each in recent[: history.ratings.absent_seasons]
    )
    return {team for each in known for team in teams_of(each.matches)}


def _through_interlude(
    previous: PlannedFit, interlude: MatchesAsOf, coming: TrainingData
) -> PlannedFit:
    """Plan a fit of the interlude's matches among the coming season's teams, if it has any."""
    matches = interlude.matches
    among = matches[matches[["home", "away"]].isin(coming.teams).all(axis=1)]
    if not among["status"].eq("played").any():
        return previous
    return replace(
        previous,
        data=replace(coming, matches=among),
        previous=previous,
        fingerprint=fingerprint(previous.fingerprint, among, coming.teams),
        is_interlude=True,
    )
