"""What a run shows in Prefect's UI."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd
from prefect.artifacts import create_markdown_artifact

from scoreline.baseball.pipeline import Published
from scoreline.baseball.states import bases_label
from scoreline.fitting.refit import Fitted
from scoreline.statuses import AHEAD
from scoreline.storage.commits import Commit, Scope, path_part
from scoreline.storage.store import Store

_FIXTURES_SHOWN = 20
# These characters can start a link, a tag, emphasis or a new cell.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~!#:@$]|(?<=www)\.", re.IGNORECASE)


def fit_artifacts(store: Store, fits: Sequence[Fitted]) -> None:
    """Show the competitions that were refitted. Prefect keeps the others' latest by their keys."""
    for competition in dict.fromkeys(fit.competition for fit in fits if fit.changed):
        own = (fit for fit in fits if fit.competition == competition)
        scopes = (Scope("fits", competition, fit.season, fit.model) for fit in own)
        heads = list(filter(None, map(store.head, scopes)))
        _diagnostics(store, competition, heads)
        _next_fixtures(store, competition, heads[-1])


def baseball_artifacts(seasons: Sequence[Published]) -> None:
    for season in seasons:
        _create(
            f"run-expectancy-{season.label}",
            " ".join([f"Run expectancy, {season.label}, from {season.summary}.", *season.credits]),
            ["Bases", "0 out", "1 out", "2 out"],
            [
                [bases_label(bases), *(f"{runs:.3f}" for runs in season.markov[bases::8])]
                for bases in range(8)
            ],
        )


def _markdown_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [map(_as_text, headers), ["---"] * len(headers), *(map(_as_text, r) for r in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _diagnostics(store: Store, competition: str, heads: list[Commit]) -> None:
    fits = store.load_all(heads, "diagnostics")
    _create(
        f"{competition}-diagnostics",
        f"Diagnostics of {competition} with {heads[0].model}.",
        ["Season", "As of", "R-hat", "Bulk ESS", "Tail ESS", "Divergences", "Attempts", "Seconds"],
        [
            [
                *(fit.season, f"{fit.as_of:%Y-%m-%d}", f"{fit.max_rhat:.3f}"),
                *(f"{fit.min_ess_bulk:.0f}", f"{fit.min_ess_tail:.0f}"),
                *(fit.divergences, fit.attempts, f"{fit.seconds:.1f}"),
            ]
            for fit in fits.itertuples()
        ],
    )


def _next_fixtures(store: Store, competition: str, head: Commit) -> None:
    forecasts = store.load(head, "forecasts")
    ahead = forecasts[forecasts["status"].isin(AHEAD)].sort_values("date", kind="stable")
    _create(
        f"{competition}-next-fixtures",
        f"{competition} {head.season}: {len(ahead)} to play.",
        ["Date", "Home", "Away", "Home win", "Draw", "Away win", "Expected"],
        [
            [
                *("" if pd.isna(row.date) else f"{row.date:%Y-%m-%d}", row.home, row.away),
                *(f"{chance:.1%}" for chance in (row.p_home, row.p_draw, row.p_away)),
                f"{row.expected_home:.1f}-{row.expected_away:.1f}",
            ]
            for row in ahead.head(_FIXTURES_SHOWN).itertuples()
        ],
    )


def _create(name: str, about: str, headers: list[str], rows: list[list[object]]) -> None:
    key = re.sub(r"[^a-z0-9]+", "-", path_part(name).lower()).strip("-")
    create_markdown_artifact(f"{_as_text(about)}\n\n{_markdown_table(headers, rows)}", key=key)


def _as_text(value: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split()))
