"""What the rest of the package asks about a competition."""

import datetime as dt
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from scoreline.competitions.calendar import Calendar
from scoreline.competitions.rules import DEFAULT_RULES, Deduction, TableRules
from scoreline.competitions.specs import CompetitionFile, Corrections, Format, FormatEra, Source
from scoreline.competitions.stages import Knockout, Stage
from scoreline.competitions.team_names import TeamRegistry
from scoreline.sports import SPORTS


@dataclass(frozen=True)
class Competition(Calendar):
    """A competition as its file declares it, season by season."""

    declared: CompetitionFile = field(repr=False, hash=False)
    teams: TeamRegistry = field(repr=False, compare=False)

    @property
    def title(self) -> str:
        return self.declared.title or self.name

    @property
    def sport(self) -> str:
        return self.declared.sport

    @property
    def timezone(self) -> str:
        return self.declared.timezone

    @property
    def below(self) -> str | None:
        return self.declared.below

    @property
    def above(self) -> str | None:
        return self.declared.above

    def today(self) -> dt.date:
        """Return the date in the competition's own time zone."""
        return dt.datetime.now(ZoneInfo(self.timezone)).date()

    def current_season(self, today: dt.date) -> str:
        """Return the season in play, or else the coming one if its fixtures can be had yet."""
        season = super().current_season(today)
        kinds = {source.kind for source in self.sources(season) if source.role == "results"}
        if kinds == {"football-data"} and today < self.season_start(season):
            return next(iter(self.seasons_before(season, 1)), season)
        return season

    def sources(self, season: str) -> list[Source]:
        return [one.for_season(season) for one in self.declared.sources if one.covers(season)]

    def format(self, season: str) -> Format | None:
        """Return the league or groups that the season opens with, if they are declared."""
        league = self._league(season)
        if league is None:
            return None
        keys = {key: getattr(league, key) for key in Format.model_fields}
        return Format(**keys | {"followed": bool(self.stages(season))})

    def stages(self, season: str) -> tuple[Stage, ...]:
        """Return the stages after the opening league, or all those of a cup."""
        league, usual = self._league(season), self._league(season, built_in=True)
        # Built-in stages cannot follow a league that a user has given another shape.
        if league and (league.curtailed or league.matches != (usual or league).matches):
            return ()
        return tuple(
            self._completed(stage, league) if isinstance(stage, Knockout) else stage
            for stage in self.declared.stages
            if stage.covers(season) and not isinstance(stage, FormatEra)
        )

    def corrections(self, season: str) -> Corrections:
        """Return a season's corrections and deductions, with each team under its one name."""
        return Corrections(
            matches=tuple(
                one.model_copy(
                    update={"home": self._named(one.home), "away": self._named(one.away)}
                )
                for one in self.declared.corrections
                if one.season == season
            ),
            deductions=tuple(
                Deduction(team=self._named(one.team), points=one.points, reason=one.reason)
                for one in self.declared.deductions
                if one.season == season
            ),
        )

    def rules(self, season: str) -> TableRules:
        rules = DEFAULT_RULES[self.sport]
        for era in self.declared.rules:
            if era.covers(season):
                rules = rules.model_copy(update=era.stated())
        shape = self._league(season)
        hosts = shape.hosts if shape else None
        return rules.model_copy(
            update={
                "groups": {
                    group: tuple(map(self._named, teams)) for group, teams in rules.groups.items()
                },
                "decider_winners": tuple(map(self._named, rules.decider_winners)),
                "deductions": self.corrections(season).deductions,
                "season_teams": shape.teams if shape else None,
                "season_matches": shape.matches if shape else None,
                "meetings": shape.meetings if shape else None,
                "hosts": hosts and tuple(map(self._named, hosts)),
                "stages": self.stages(season),
                "extra_time_share": SPORTS[self.sport].extra_time_share,
            }
        )

    def _league(self, season: str, built_in: bool = False) -> FormatEra | None:
        eras = [era for era in self.declared.formats if not (built_in and era.is_overlay)]
        return next((era for era in reversed(eras) if era.covers(season)), None)

    def _completed(self, stage: Knockout, league: FormatEra | None) -> Knockout:
        """Give each team its one name, and keep a tournament's later rounds on neutral ground."""
        if league and league.hosts is not None and "home" not in stage.model_fields_set:
            sole_host = league.hosts if len(league.hosts) == 1 else ()
            stage = stage.model_copy(update={"home": "neutral", "hosts": sole_host})

        def slots(texts: tuple[str, ...]) -> tuple[str, ...]:
            parts = (text.partition("team ") for text in texts)
            return tuple(
                start + word + (rest if start else self._named(rest)) for start, word, rest in parts
            )

        return stage.model_copy(
            update={
                "ties": tuple(map(slots, stage.ties)),
                "entrants": slots(stage.entrants),
                "hosts": tuple(map(self._named, stage.hosts)),
            }
        )

    def _named(self, team: str) -> str:
        return self.teams.canonical(team) or team
