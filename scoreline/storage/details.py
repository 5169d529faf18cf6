"""What each kind of commit record says beside its list of files."""

import datetime as dt

from pydantic import BaseModel, ConfigDict

from scoreline.storage.schemas.declaration import Kind


class Details(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class SourceDetails(Details):
    """A page or file behind a season's matches. Its rows are in `source_matches`."""

    source_url: str
    layout: str = "file"
    role: str = "results"
    # A source is scraped if the competition's file declares it, and not if `--from` gave it.
    scraped: bool = False
    fetched_at: dt.datetime | None = None
    sha256: str | None = None
    revision: str | None = None
    # Each notice is a kind and a message.
    notices: list[tuple[str, str]] = []
    # A row of the page's own table is a team, played, scored, conceded and points.
    standings: list[tuple[str, int, int, int, int | None]] = []
    # These changes to its rows were seen at the last reading, and not taken.
    waiting: list[str] = []


class MatchesDetails(Details):
    sport: str
    title: str
    timezone: str = "UTC"
    # These count all matches, those with a result, and those with odds.
    matches: int
    played: int
    priced: int
    last_result: dt.date | None
    # The sources are in order of precedence.
    sources: list[SourceDetails] = []
    # These are the spellings that the season's sources were found to use for other names.
    aliases: dict[str, str] = {}
    # A source's own table gives each team's matches played and points.
    stated_points: dict[str, tuple[int, int]] = {}
    # These are the teams' countries, in a season with a draw that keeps them apart.
    countries: dict[str, str] = {}
    # This is the digest of the scrape that made the commit. A user's file leaves it empty.
    inputs: str | None = None
    # How often each pair meets, where `ingest --meetings` declared a round robin.
    meetings: int | None = None
    # This is the digest of the competition's rules that the tables were built under.
    rules: str | None = None
    # This counts the rows that wait for a later reading or for `--accept`.
    held: int = 0


class FitRun(Details):
    """A published fit, and the matches that it was fitted to."""

    run_id: str
    as_of: dt.date
    # A run is cut if a cut-off hid any result from it.
    cut: bool
    matches_sequence: int
    no_projection: str | None
    # This is the digest of the table rules that the projections used.
    rules: str | None = None

    def displaces(self, current: "FitRun | None") -> bool:
        """Return whether this run becomes the current one in place of `current`."""
        if current is None:
            return True
        if self.cut:
            return (self.as_of, False) >= (current.as_of, not current.cut)
        # Even a correction that moves `as_of` back wins; a slow fit of older matches does not.
        return self.matches_sequence >= current.matches_sequence


class FitDetails(Details):
    # A season that has only been backtested has no current run.
    current: FitRun | None = None
    # Runs with a cut-off that did not become current have their ids here, by fingerprint.
    early_runs: dict[str, str] = {}

    @property
    def run(self) -> FitRun:
        """The current run, which every commit with draws or forecasts has."""
        assert self.current is not None
        return self.current


class BaseballDetails(Details):
    kind: str
    summary: str
    notes: list[str]


DETAILS: dict[Kind, type[Details]] = {
    "matches": MatchesDetails,
    "fits": FitDetails,
    "baseball": BaseballDetails,
}
