"""Turns a built season into its tables and its commit record."""

import datetime as dt
import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa

from scoreline.competitions.competition import Competition
from scoreline.competitions.stages import Knockout
from scoreline.competitions.stored import rules_with
from scoreline.errors import StoreError
from scoreline.fingerprint import fingerprint
from scoreline.ingest.building import SeasonDraft
from scoreline.ingest.joining import is_same_market
from scoreline.ingest.match import FIELDS, Match, Notice, to_arrow, values_of
from scoreline.ingest.notices import point_disagreements
from scoreline.ingest.staleness import rules_digest
from scoreline.league.standings import standing_tables
from scoreline.sources.layouts import CREDITS
from scoreline.sources.records import Price
from scoreline.storage.commits import Change, MatchesCommit, Rows
from scoreline.storage.details import MatchesDetails, SourceDetails
from scoreline.storage.schemas.matches import MATCHES, PRICES, SLOTS, SOURCE_MATCHES
from scoreline.storage.store import Store

_URL = FIELDS.index("source_url")
_PRICE_COLUMNS = ["match_id", *Price._fields, "seen_at", "source_url"]


def season_details(
    season: SeasonDraft, head: MatchesCommit | None, inputs: str | None
) -> MatchesDetails:
    competition = season.competition
    results = [match for match in season.matches if match.has_result]
    stated = {r.team: (r.played, r.points) for r in season.standings if r.points is not None}
    if head and not stated and not any(source.standings for source in head.details.sources):
        # A store that predates `source_matches` has a page's table here alone.
        stated = head.details.stated_points
    draws = (stage for stage in competition.stages(season.name) if isinstance(stage, Knockout))
    countries = _countries(season.matches) if any("country" in d.apart for d in draws) else {}
    return MatchesDetails(
        sport=competition.sport,
        title=competition.title,
        timezone=competition.timezone,
        matches=len(season.matches),
        played=len(results),
        priced=sum(match.odds_home is not None for match in season.matches),
        held=sum(notice.kind == "held" for notice in season.notices),
        last_result=max((match.date for match in results if match.date), default=None),
        sources=[listing.source for listing in season.listings],
        aliases=season.aliases,
        stated_points=stated,
        countries={team: own for team, own in countries.items() if own},
        meetings=season.meetings,
        rules=rules_digest(competition, season.name),
        inputs=inputs,
    )


def season_digest(season: SeasonDraft, details: MatchesDetails) -> str:
    """Return a digest of all that would be stored, but for when and at which mirror it was read."""

    def content(rows: Sequence[Match]) -> list[object]:
        return [values[:_URL] + values[_URL + 1 :] for values in map(values_of, rows)]

    volatile = {"source_url", "fetched_at", "sha256", "revision"}
    parts: list[object] = []
    for listing in sorted(season.listings, key=lambda listing: listing.key):
        parts += [listing.key, listing.source.model_dump(exclude=volatile), content(listing.rows)]
    facts = details.model_dump(exclude={"sources", "inputs"})
    return fingerprint(facts, sorted(season.notices), content(season.matches), *parts)


def season_change(
    store: Store,
    season: SeasonDraft,
    head: MatchesCommit | None,
    details: MatchesDetails,
    digest: str,
) -> Change:
    """Return the season's tables, ready to commit."""
    matches = to_arrow(season.matches, MATCHES)
    rules = rules_with(season.competition, season.name, details)
    standings, no_table = standing_tables(MATCHES.to_frame(matches), rules)
    notices = list(season.notices)
    if no_table:
        notices.append(Notice("no_table", f"There is no table: {no_table.rstrip('.')}."))
    if (table := standings.get("standings")) is not None:
        rows = zip(table["team"], table["played"], table["points"], strict=True)
        notices += point_disagreements(rows, details.stated_points)
    stored_prices = PRICES.arrow_schema.empty_table()
    with suppress(StoreError):
        stored_prices = store.load_arrow(head, "prices")
    listed = [row for listing in season.listings for row in listing.rows]
    tables: dict[str, Rows] = {
        **standings,
        "matches": matches,
        "teams": _teams(season.matches, season.competition),
        "sources": _sources(details.sources),
        "source_matches": to_arrow(listed, SOURCE_MATCHES),
        "notices": pa.Table.from_pylist([notice._asdict() for notice in dict.fromkeys(notices)]),
    }
    if prices := _prices(season, stored_prices, dt.datetime.now(dt.UTC)):
        tables["prices"] = prices
    if season.slots:
        tables["slots"] = to_arrow(season.slots, SLOTS)
    return Change(tables, digest, details)


def _countries(matches: Sequence[Match]) -> dict[str, str | None]:
    countries: dict[str, str | None] = {}
    for match in matches:
        for team, country in (match.home, match.home_country), (match.away, match.away_country):
            countries[team] = countries.get(team) or country
    return countries


def _teams(matches: Sequence[Match], competition: Competition) -> pa.Table:
    countries = _countries(matches)
    return pa.Table.from_pylist(
        [
            {"team": team, "name_ja": competition.teams.japanese(team), "country": countries[team]}
            for team in sorted(countries)
        ]
    )


def _sources(sources: Sequence[SourceDetails]) -> pa.Table:
    columns = {"source_url", "fetched_at", "sha256", "revision"}
    return pa.Table.from_pylist(
        [
            source.model_dump(include=columns) | {"credit": CREDITS[source.layout]}
            for source in sources
            if source.sha256
        ]
    )


def _prices(season: SeasonDraft, stored: pa.Table, now: dt.datetime) -> pa.Table:
    """Return the stored prices and any new ones. One that was read after its match is replaced."""
    history: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
    for row in stored.select(_PRICE_COLUMNS).to_pylist():
        selection = row["match_id"], row["market"], row["selection"], row["line"], row["closing"]
        history.setdefault(selection, []).append(row)
    quotes: dict[tuple[Any, ...], dict[str, Any]] = {}
    for match in season.matches:
        for listed in season.rows.get(match, ()):
            if listed.prices and listed.home == match.home and is_same_market(listed, match):
                for price in map(Price._make, json.loads(listed.prices)):
                    quotes.setdefault(
                        (match.match_id, price.market, price.selection, price.line, price.closing),
                        price._asdict()
                        | {"match_id": match.match_id, "seen_at": now}
                        | {"source_url": listed.source_url},
                    )
    dates = {match.match_id: match.date or dt.date.max for match in season.matches}
    rows = []
    for selection in {**quotes, **history}:
        seen, quote = history.get(selection, []), quotes.get(selection)
        if quote and seen and seen[-1]["odds"] == quote["odds"]:
            *seen, quote = seen
        last_day = dates.get(selection[0], dt.date.min)
        rows += [row for row in seen if not row["closing"] and row["seen_at"].date() <= last_day]
        rows += [quote] if quote else []
    return pa.Table.from_pylist(rows, pa.schema(map(PRICES.arrow_schema.field, _PRICE_COLUMNS)))
