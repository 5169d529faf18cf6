"""Publishing a season's baseball tables, or those of several seasons pooled."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa

from scoreline.baseball import splits, tables
from scoreline.baseball.inputs import Dataset, typed_frequencies
from scoreline.baseball.plays import PlayByPlay, games_of
from scoreline.baseball.sources.retrosheet.games import read_games
from scoreline.baseball.tables import Analysis
from scoreline.baseball.years import years_label
from scoreline.errors import HeldBackError, InputError, StanError
from scoreline.fingerprint import fingerprint
from scoreline.settings import Settings
from scoreline.sources.tabular import naming
from scoreline.storage.commits import BaseballCommit, Change, Commit, Scope
from scoreline.storage.credits import RATES_NOTICE, RETROSHEET_NOTICE, STATCAST_NOTICE
from scoreline.storage.details import BaseballDetails
from scoreline.storage.schemas.baseball import PLAYS
from scoreline.storage.store import Store

log = logging.getLogger(__name__)

_CREDITS = {"retrosheet": RETROSHEET_NOTICE, "statcast": STATCAST_NOTICE, "rates": RATES_NOTICE}
_LONGEST_LABEL = 60
_UNUSED_IN_POOLS = ("season", "game_id", "event", "p_home_win")
_POOLED = "pooled"
# A corrected game may lose a play or two. One that loses more has been cut short.
_MOST_PLAYS_CORRECTED = 3


@dataclass(frozen=True)
class Published:
    label: str
    kind: str
    # The season, for play-by-play that is published under it.
    year: int | None
    # This is false if the store held these tables already.
    is_new: bool
    # What they were made from, in a few words.
    summary: str
    # The chain's run expectancy in each of the 24 states.
    markov: list[float]
    notes: list[str]
    credits: list[str]
    league: str | None
    # The names of the tables that are stored for it.
    tables: list[str]


def publish_example(settings: Settings) -> Published:
    """Publish the tables for a game of singles, home runs and strikeouts alone."""
    dataset = typed_frequencies("1B=0.30,HR=0.03,SO=0.67", "station")
    return publish_dataset(settings, replace(dataset, label="three-event"))


def choose_labels(
    settings: Settings,
    datasets: Sequence[Dataset],
    label: str | None = None,
    league: str | None = None,
) -> list[Dataset]:
    """Label each dataset. Statcast's year gets a suffix where Retrosheet's has the plain name."""
    if league is not None:
        datasets = [replace(dataset, league=league.strip() or None) for dataset in datasets]
    if label is not None:
        if len(datasets) > 1:
            found = ", ".join(dataset.label for dataset in datasets)
            raise InputError(f"--label names one season or file, but the input holds {found}")
        return [replace(datasets[0], label=label.strip(), year=None)]
    taken = {dataset.label for dataset in datasets if dataset.kind == "retrosheet"}
    heads = Store(settings.store).heads("baseball")
    taken |= {head.season for head in heads if head.details.kind == "retrosheet"}
    chosen = [
        replace(dataset, label=f"{dataset.label}-statcast")
        if dataset.kind == "statcast" and dataset.label in taken
        else dataset
        for dataset in datasets
    ]
    if len({dataset.label for dataset in chosen}) < len(chosen):
        raise InputError("two inputs have the same name; give each its own run and --label")
    return chosen


def publish_dataset(
    settings: Settings, dataset: Dataset, accept: bool = False, skip_bad_games: bool = False
) -> Published:
    """Publish a dataset's tables. Only with `accept` may that lose games that are stored."""
    store, scope = Store(settings.store), _scope(dataset.label)
    program = splits.PROGRAM.read_bytes()
    digest = fingerprint(tables.VERSION, program, dataset.kind, dataset.fingerprint, dataset.league)
    head = store.head(scope)
    if head and head.fingerprint == digest:
        return _published(store, head, dataset.year, is_new=False)
    change = _change(settings, *analyse_dataset(dataset, skip_bad_games), dataset.kind, digest)
    return _commit(store, scope, change, dataset.year, accept)


def analyse_dataset(dataset: Dataset, skip_bad_games: bool = False) -> tuple[Analysis, str]:
    """Return every table but the splits, and a few words on what they were made from."""
    sources: list[tuple[str, str]] = [(dataset.kind, url) for url in dataset.source_urls]
    content, league = dataset.content, dataset.league
    if isinstance(content, list):
        content = read_games(content, skip_bad_games)
    if isinstance(content, PlayByPlay):
        with naming(dataset.label):
            analysis = tables.from_plays(content)
        games, league = len(games_of(content.plays).first), league or content.league
        summary = f"{len(content.plays):,} plays in {games:,} game{'s' * (games != 1)}"
    else:
        analysis = tables.from_frequencies(content)
        basis = f"{content.sample:,.0f} plate appearances" if content.sample else "probabilities"
        summary = f"{basis}, runners advancing by the {content.advance} rule"
        sources += [("rates", "built in")] * (content.advance == "learnt")
    return _with_sources(analysis, sources, league), summary


def with_splits(settings: Settings, analysis: Analysis) -> Analysis:
    """Add the splits, if there are any to pool. This runs Stan."""
    if not analysis.samples:
        return analysis
    from scoreline.stan.sampler import StanSampler

    pooled = splits.split_tables(analysis.samples, analysis.rule, StanSampler(settings))
    return analysis._replace(tables=analysis.tables | pooled)


def pools(seasons: Sequence[Published]) -> list[list[Published]]:
    """Return the sets of seasons to pool: those from one kind of play-by-play."""
    dated = sorted((season for season in seasons if season.year), key=lambda season: season.label)
    by_kind = [[s for s in dated if s.kind == kind] for kind in ("retrosheet", "statcast")]
    return [pool for pool in by_kind if len(pool) > 1]


def publish_pooled(
    settings: Settings, seasons: Sequence[Published], accept: bool = False
) -> Published:
    """Publish the tables of several seasons together, from their stored plays."""
    store = Store(settings.store)
    label = years_label([season.year for season in seasons if season.year])
    scope = _scope(label + "-statcast" * (seasons[0].kind == "statcast"))
    commits = [commit for season in seasons if (commit := store.head(_scope(season.label)))]
    digest = fingerprint([commit.fingerprint for commit in commits])
    head = store.head(scope)
    if head and head.fingerprint == digest:
        return _published(store, head, None, is_new=False)
    columns = [column.name for column in PLAYS.columns if column.name not in _UNUSED_IN_POOLS]
    plays = pa.concat_tables(store.load_arrow(commit, "plays", columns) for commit in commits)
    names: dict[str, str] = {}
    batters, pitchers = (store.load_all(commits, table) for table in ("batters", "pitchers"))
    teams = store.load_all(commits, "splits").query("split == 'batting_team'")
    for rows, key in ((batters, "batter_id"), (pitchers, "pitcher_id"), (teams, "split_id")):
        names.update(rows[[key, "name"]].dropna().to_numpy())
    inputs = store.load_all(commits, "baseball_sources").query("kind != 'rates'")
    sources = list(inputs[["kind", "source_url"]].drop_duplicates().itertuples(index=False))
    league = ", ".join(inputs["league"].dropna().unique()) or None
    analysis = _with_sources(tables.from_plays(PlayByPlay(plays, names)), sources, league)
    del analysis.tables["plays"]
    summary = f"{len(plays):,} plays in {len(commits)} seasons"
    change = _change(settings, analysis, summary, _POOLED, digest)
    return _commit(store, scope, change, None, accept)


def _scope(label: str) -> Scope:
    if not label or not label.isprintable() or len(label.encode()) > _LONGEST_LABEL:
        raise InputError(f"{label[:80]!r} cannot name a season; give a short --label")
    return Scope("baseball", season=label)


def _with_sources(
    analysis: Analysis, sources: list[tuple[str, str]], league: str | None
) -> Analysis:
    if analysis.tables["run_expectancy"]["borrowed"].any():
        sources = [*sources, ("rates", "built in")]
    rows = [(kind, url, _CREDITS.get(kind), league) for kind, url in sources]
    table = pd.DataFrame(rows, columns=["kind", "source_url", "credit", "league"])
    return analysis._replace(tables=analysis.tables | {"baseball_sources": table})


def _change(settings: Settings, analysis: Analysis, summary: str, kind: str, digest: str) -> Change:
    try:
        analysis = with_splits(settings, analysis)
    except StanError as error:
        # The other tables need no Stan. With another fingerprint, the next run tries again.
        log.warning("The splits were not fitted: %s", error)
        analysis.notes.append("There are no splits, because Stan failed; the next run tries again.")
        digest = fingerprint(digest, "without splits")
    details = BaseballDetails(kind=kind, summary=summary, notes=analysis.notes)
    return Change(analysis.tables, digest, details)


def _commit(
    store: Store, scope: Scope, change: Change, year: int | None, accept: bool
) -> Published:
    def decide(head: Commit | None, _: str) -> Change | None:
        if head and head.fingerprint == change.fingerprint:
            return None
        assert isinstance(change.details, BaseballDetails)
        kind, plays = change.details.kind, change.tables.get("plays")
        if head and not accept and (loss := _describe_loss(store, head, kind, plays)):
            raise HeldBackError(
                f"{scope.season} was held back: {loss}. Keep both with --label NAME, "
                "or replace the stored tables with --accept"
            )
        return change

    commit = store.update(scope, decide)
    current = commit or store.head(scope)
    assert current is not None
    return _published(store, current, year, is_new=commit is not None)


def _published(store: Store, commit: Commit, year: int | None, is_new: bool) -> Published:
    details, sources = commit.details, store.load(commit, "baseball_sources")
    state = "published" if is_new else "unchanged"
    log.info("baseball %s: %s, from %s", commit.season, state, details.summary)
    return Published(
        commit.season,
        details.kind,
        year,
        is_new,
        details.summary,
        store.load(commit, "run_expectancy")["markov"].tolist(),
        details.notes,
        sources["credit"].dropna().unique().tolist(),
        next(iter(sources["league"].dropna()), None),
        sorted(commit.tables),
    )


def _describe_loss(store: Store, head: BaseballCommit, kind: str, plays: pa.Table) -> str | None:
    """Say what is lost if tables of this `kind`, with these `plays`, replace `head`."""
    stored_kind = head.details.kind
    if stored_kind == "frequencies" or stored_kind == kind == _POOLED:
        return None
    displaced = f"it would replace {stored_kind} tables made from {head.details.summary}"
    if stored_kind != kind and (stored_kind, kind) != ("statcast", "retrosheet"):
        return displaced
    old = store.load_arrow(head, "plays", ["game_id", "batter_hand"])
    stored, new = _plays_by_game(old), _plays_by_game(plays)
    if stored_kind != kind:
        return displaced if len(new) < len(stored) else None
    lost = stored.index[stored - new.reindex(stored.index, fill_value=0) > _MOST_PLAYS_CORRECTED]
    if len(lost):
        return (
            f"it lacks all or part of {len(lost):,} of the {len(stored):,} stored games ({lost[0]})"
        )
    if old["batter_hand"].null_count < len(old) and plays["batter_hand"].null_count == len(plays):
        return "it does not say which hand each player used, as the stored plays do"
    return None


def _plays_by_game(plays: pa.Table) -> pd.Series:
    return plays["game_id"].to_pandas().value_counts(sort=False)
