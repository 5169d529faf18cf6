"""How one season's table is made. Competition files fill these in, key for key."""

from statistics import median
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from scoreline.competitions.declared import Declared, Places, from_the_top
from scoreline.competitions.stages import Split, Stage
from scoreline.fingerprint import fingerprint
from scoreline.sports import SPORTS

# `head_to_head_*` count only the matches among the teams that are level.
Criterion = Literal[
    "points",
    "points_per_game",
    "wins",
    "difference",
    "scored",
    "away_scored",
    "away_wins",
    "tries",
    "try_difference",
    "decider",
    "unrounded_points",
    "place_before_split",
    "head_to_head_points",
    "head_to_head_difference",
    "head_to_head_scored",
    "head_to_head_away_scored",
]
# These are bounded so that simulated matches can hold their points in single bytes.
Points = Annotated[int, Field(ge=-50, le=50)]


class Deduction(Declared):
    team: str
    # This is negative for points that were granted.
    points: int
    reason: str


class StatedRules(Declared):
    """The keys of a `[[rules]]` entry."""

    win: Points = 3
    draw: Points = 1
    loss: Points = 0
    extra_time_win: Points | None = None
    # Where these are set, a level match goes to a shoot-out.
    shootout_win: Points | None = None
    shootout_loss: Points = 0

    # This many tries, or this many more than the other side, earn a point. 0 means no bonus.
    try_bonus: NonNegativeInt = 0
    try_lead_bonus: NonNegativeInt = 0
    # Losing by this margin or less earns a point.
    losing_bonus: NonNegativeInt = 0
    # Winning every match earns these points. Even 0 means that a Grand Slam is recognised.
    grand_slam: int | None = None

    order: tuple[Criterion, ...] = Field(default=("points", "difference", "scored"), min_length=1)
    # This ranks the teams once the league has split, where it differs from `order`.
    order_after_split: tuple[Criterion, ...] = ()
    # Head-to-head counts only once the level teams have all met home and away.
    head_to_head_when_complete: bool = False
    # Whenever head-to-head parts some teams, it starts again among those still level.
    head_to_head_again: bool = False
    # These won a match between level teams, so the `decider` criterion puts them ahead.
    decider_winners: tuple[str, ...] = ()
    # These are the teams by group. Without them, stages that share no team are the groups.
    groups: dict[str, tuple[str, ...]] = Field(default_factory=dict)

    # This is false where play-offs, not first place, decide the title.
    title: bool = True
    promotion: Places | None = None
    playoffs: Places | None = None
    relegation_playoff: Places | None = None
    relegation: Places | None = None
    # These are further runs of places, by the name of the outcome that they lead to.
    zones: dict[str, Places] = Field(default_factory=dict)
    # These are the same, in one table of all the groups.
    overall_zones: dict[str, Places] = Field(default_factory=dict)

    # The source lists every fixture from the start, so a season needs no format to be projected.
    all_fixtures_listed: bool = False
    # This is why no table can be given.
    no_table: str | None = None


class TableRules(StatedRules):
    """Everything that decides one season's table and bracket, gathered from its file."""

    deductions: tuple[Deduction, ...] = ()
    # These describe the opening league or groups, as far as they are declared.
    season_teams: int | None = None
    season_matches: int | None = None
    meetings: int | None = None
    # A tournament is on neutral ground for all but these teams. A league has None.
    hosts: tuple[str, ...] | None = None
    # These follow the opening league, or make up a cup.
    stages: tuple[Stage, ...] = ()
    # This is the length of extra time, as a share of normal time.
    extra_time_share: float = 1 / 3
    # A source's own table gives each team's matches played and points.
    stated_points: dict[str, tuple[int, int]] = Field(default_factory=dict)
    # The sources give the teams' countries, which a draw may keep apart.
    countries: dict[str, str] = Field(default_factory=dict)

    @property
    def fingerprint(self) -> str:
        """What a fit records of these rules, so that a later change to them shows."""
        return fingerprint(self.model_dump())

    def matches_per_team(self, listed_teams: int) -> float | None:
        """Return how many league matches most teams play, splits included, if that is declared."""
        teams = self.season_teams or listed_teams
        if teams and self.season_matches:
            opening = 2 * self.season_matches / teams
        elif teams and self.meetings:
            opening = self.meetings * (teams - 1)
        else:
            return None
        after_split = [0] * teams
        for split in (stage for stage in self.stages if isinstance(stage, Split)):
            first, last = from_the_top(split.places, teams)
            after_split[first - 1 : last] = [split.meetings * (last - first)] * (last - first + 1)
        return opening + median(after_split)

    @property
    def all_zones(self) -> dict[str, Places]:
        """Every run of places within a group that leads to something, from the top down."""
        zones = {
            "promotion": self.promotion,
            "playoffs": self.playoffs,
            "relegation-playoff": self.relegation_playoff,
            "relegation": self.relegation,
        } | self.zones
        stated = [(name, places) for name, places in zones.items() if places]
        return dict(sorted(stated, key=lambda zone: (zone[1][0] < 0, zone[1])))


DEFAULT_RULES = {
    name: TableRules.model_validate(sport.default_rules) for name, sport in SPORTS.items()
}
