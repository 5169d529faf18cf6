"""The entries of a competition file: sources, calendar, formats, stages and corrections."""

import datetime as dt
import unicodedata
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, model_validator

from scoreline.competitions.declared import MOST_ROUND_ROBINS, MOST_TEAMS, Declared
from scoreline.competitions.rating_specs import RatingSources
from scoreline.competitions.rules import Deduction, StatedRules
from scoreline.competitions.season_names import parse_season, parse_span, season_order, start_year
from scoreline.competitions.stages import Knockout, Period, Split
from scoreline.errors import InputError
from scoreline.sports import SportName
from scoreline.statuses import Status


def _span(text: object) -> tuple[str | None, str | None]:
    try:
        first, last = parse_span(str(text))
    except InputError as error:
        raise ValueError(str(error)) from None
    if first and last and start_year(first) > start_year(last):
        raise ValueError(f"{text!r} runs backwards")
    return first, last


def _season(text: object) -> str:
    try:
        return parse_season(str(text))
    except InputError as error:
        raise ValueError(str(error)) from None


def _month_day(text: str) -> str:
    try:
        dt.date.fromisoformat(f"2001-{text}")
    except ValueError:
        raise ValueError(f"{text!r} is not a month and day like 07-01") from None
    return text


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone like Europe/London") from None
    return name


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _one_or_many(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _fill(template: str, season: str) -> str:
    year = start_year(season)
    values = {
        "season": season,
        "dashed": season.replace("-", "–"),
        "year": str(year),
        "next_year": str(year + 1),
        "short": f"{year % 100:02d}{(year + 1) % 100:02d}",
    }
    for name, value in values.items():
        template = template.replace(f"{{{name}}}", value)
    return template


SeasonName = Annotated[str, BeforeValidator(_season)]
Span = Annotated[tuple[str | None, str | None], BeforeValidator(_span)]
MonthDay = Annotated[str, AfterValidator(_month_day)]


class Era(Declared):
    """An entry that holds for a span of seasons; by default, for all."""

    seasons: Span = (None, None)

    def covers(self, season: str) -> bool:
        """Return whether it holds. A bare year at either end covers any season that starts then."""
        first, last = self.seasons
        order = season_order(season)
        if first and order < season_order(first):
            return False
        return not last or order <= season_order(last) or season[:4] == last

    def stated(self) -> dict[str, Any]:
        """Return the keys that the file gives, which override those of earlier entries."""
        return {key: getattr(self, key) for key in self.model_fields_set - {"seasons"}}


class CalendarEra(Era):
    seasons: Span
    # These are the first day that belongs to the season, and roughly when play begins.
    turnover: MonthDay | None = None
    starts: MonthDay | None = None


class Format(Declared):
    """The league or groups that a season opens with.

    Every pair in a group meets `meetings` times, taking turns at home. With `matches_each` the
    schedule is no round robin, so it has to be listed.
    """

    teams: int = Field(ge=2, le=MOST_TEAMS)
    meetings: int | None = Field(default=2, ge=1, le=MOST_ROUND_ROBINS)
    matches_each: int | None = Field(default=None, ge=1, le=500)
    groups: int = Field(default=1, ge=1)
    # The season was abandoned, so what was not played never will be.
    curtailed: bool = False
    # A split or a knockout follows, so matches beyond these are expected.
    followed: bool = False

    @model_validator(mode="before")
    @classmethod
    def _listed_or_round_robin(cls, keys: Any) -> Any:
        if not isinstance(keys, dict) or not keys.get("matches_each"):
            return keys
        if keys.get("meetings"):
            raise ValueError("give meetings or matches_each, not both")
        return keys | {"meetings": None}

    @property
    def matches(self) -> int:
        each = self.matches_each or (self.teams // self.groups - 1) * (self.meetings or 0)
        return self.teams * each // 2


class FormatEra(Format, Era):
    kind: Literal["league"] = "league"
    name: str = "league"
    # If this is given, even empty, only these teams are ever at home.
    hosts: tuple[str, ...] | None = None
    # Loading sets this on a user's league that is laid over built-in stages.
    is_overlay: bool = False


class SplitEra(Split, Era):
    pass


class PeriodEra(Period, Era):
    pass


class KnockoutEra(Knockout, Era):
    pass


StageEra = Annotated[FormatEra | SplitEra | PeriodEra | KnockoutEra, Field(discriminator="kind")]


class RulesEra(StatedRules, Era):
    pass


class _Source(Era):
    # The others supplement a `results` source, and a scrape does not fail for want of them.
    role: Literal["results", "odds", "fixtures", "shootouts"] = "results"

    def for_season(self, season: str) -> Self:
        """Return the source with `{year}` and the other placeholders filled in."""
        texts = {key: _fill(value, season) for key, value in self if isinstance(value, str)}
        return self.model_copy(update=texts)


class JLeagueSource(_Source):
    kind: Literal["jleague"]
    # These are the site's `competition_years` and `competition_frame_ids`.
    year: str = "{year}"
    frame: int
    # These shell-style patterns match the league column, in half-width letters.
    labels: tuple[str, ...]

    def accepts(self, label: str) -> bool:
        plain = " ".join(unicodedata.normalize("NFKC", label).split())
        return any(fnmatchcase(plain, pattern) for pattern in self.labels)


class WikipediaSource(_Source):
    kind: Literal["wikipedia"]
    title: str


class FootballDataSource(_Source):
    kind: Literal["football-data"]
    # This is a path on the site, such as `/mmz4281/2425/E0.csv`.
    path: str


class GitHubSource(_Source):
    kind: Literal["openfootball", "github"]
    # This is a raw file's path, such as `/openfootball/football.json/master/{season}/en.1.json`.
    path: str


class FileSource(_Source):
    kind: Literal["file", "url"]
    # This is a URL or a path. A relative path starts at the competition file's folder.
    location: str

    def beside(self, competition_file: Path) -> Self:
        if "://" in self.location:
            return self
        location = competition_file.parent.absolute() / Path(self.location).expanduser()
        return self.model_copy(update={"location": str(location)})


Source = JLeagueSource | WikipediaSource | FootballDataSource | GitHubSource | FileSource


class MatchCorrection(Declared):
    """Overrides what the source says of one match. What is not given stays as it is."""

    season: SeasonName
    home: str
    away: str
    # This picks the match where the pair meets more than once at that ground.
    date: dt.date | None = None
    status: Status | None = None
    home_score: NonNegativeInt | None = None
    away_score: NonNegativeInt | None = None
    reason: str

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.home_score is None) != (self.away_score is None):
            raise ValueError("give both home_score and away_score, or neither")
        if self.status is None and self.home_score is None:
            raise ValueError("give a status or a score")
        return self


class SeasonDeduction(Deduction):
    season: SeasonName


class Corrections(Declared):
    matches: tuple[MatchCorrection, ...] = ()
    deductions: tuple[Deduction, ...] = ()


class TeamEntry(Declared):
    ja: str | None = None
    aliases: tuple[str, ...] = ()

    def joined(self, other: "TeamEntry") -> "TeamEntry":
        return TeamEntry(ja=other.ja or self.ja, aliases=self.aliases + other.aliases)


class CompetitionFile(Declared):
    title: str | None = None
    sport: Annotated[SportName, BeforeValidator(_lower)]
    timezone: Annotated[str, AfterValidator(_zone)] = "UTC"
    default_model: str | None = None
    # Each is a mean and a standard deviation, by the name that the model gives the prior.
    priors: dict[str, tuple[float, float]] = Field(default_factory=dict)
    ratings: RatingSources = Field(default_factory=RatingSources)
    # These shell-style patterns pick the competition's rows from a file of several leagues.
    leagues: tuple[str, ...] = ()
    # Matches with a team that `teams` does not list are left out.
    listed_teams_only: bool = False
    below: str | None = None
    above: str | None = None
    # This names a competition that these teams played in between two of this one's seasons.
    interlude: str | None = None
    # This is the country of its clubs, as a three-letter code such as ENG.
    country: str | None = None
    # These name the built-in team lists that it shares with other competitions.
    shared_teams: Annotated[tuple[str, ...], BeforeValidator(_one_or_many)] = ()
    teams: dict[str, TeamEntry] = Field(default_factory=dict)
    calendar: tuple[CalendarEra, ...] = ()
    sources: tuple[Annotated[Source, Field(discriminator="kind")], ...] = ()
    formats: tuple[FormatEra, ...] = ()
    stages: tuple[StageEra, ...] = ()
    rules: tuple[RulesEra, ...] = ()
    corrections: tuple[MatchCorrection, ...] = ()
    deductions: tuple[SeasonDeduction, ...] = ()
