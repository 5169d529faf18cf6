"""The stages that can follow a league or make up a cup, as a competition file declares them."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from scoreline.competitions.declared import (
    MOST_ROUND_ROBINS,
    MOST_TEAMS,
    Declared,
    Places,
    from_the_top,
)
from scoreline.errors import NoTable

# A slot says where one side of a tie comes from. `rounds.py` reads its text.
SlotText = Annotated[str, BeforeValidator(lambda slot: str(slot) if type(slot) is int else slot)]
TieBreak = Literal["away_goals", "replay", "extra_time", "tries", "seed", "shootout"]


class Split(Declared):
    """A part of the table whose teams play on among themselves, and cannot leave it."""

    kind: Literal["split"] = "split"
    name: str
    places: Places
    meetings: int = Field(default=1, ge=1, le=MOST_ROUND_ROBINS)
    # This is how many of their points the teams take with them.
    carry: Literal["all", "half-up", "half-down", "none"] = "all"


class Period(Declared):
    """A part of the league season that has a table of its own, such as its first half."""

    kind: Literal["period"] = "period"
    name: str
    # These are the first and last of each pair's meetings that count.
    meetings: tuple[PositiveInt, PositiveInt]


class Knockout(Declared):
    """One round of ties."""

    kind: Literal["knockout"] = "knockout"
    name: str
    ties: tuple[tuple[SlotText, SlotText], ...] = ()
    # Without `ties`, the last round's winners and those who enter now are paired in this way.
    pairing: Literal["bracket", "seeded", "draw"] | None = None
    entrants: tuple[SlotText, ...] = ()
    # The draw never pairs two teams that have one of these in common.
    apart: tuple[Literal["group", "country"], ...] = ()
    # This many teams play their first match of the competition in this round.
    newcomers: int = Field(default=0, ge=0, le=MOST_TEAMS)
    # These are the source's names for the round, where they differ from `name`.
    labels: tuple[str, ...] = ()
    # The best loser falls this many places among the seeds. By default it is seeded last.
    loser_drops: int = Field(default=MOST_TEAMS, ge=0)
    # Each entry gives the groups of the best-placed teams, in the order of their slots.
    allocation: tuple[str, ...] = ()

    legs: Literal[1, 2] = 1
    best_of: Literal[1, 3, 5, 7] = 1
    # This side is at home in the only or the deciding match.
    home: Literal["first", "seed", "neutral"] = "first"
    # On neutral ground, this team is at home all the same. Give one, or one for each tie.
    hosts: tuple[str, ...] = ()
    if_level: tuple[TieBreak, ...] = ("extra_time", "shootout")

    # These name the outcomes of winning and of losing. The last round's winner takes the title.
    winner: str | None = None
    loser: str | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.ties and (self.pairing or self.entrants or self.newcomers):
            raise ValueError("give either ties, or pairing, entrants and newcomers")
        if self.best_of > 1 and (self.legs > 1 or "replay" in self.if_level):
            raise ValueError("a best-of series has neither legs nor replays")
        if self.newcomers and self.pairing not in (None, "draw"):
            raise ValueError("newcomers have no seed or place in a bracket, so they need a draw")
        if self.apart and self.pairing in ("bracket", "seeded"):
            raise ValueError("only a draw can keep teams apart")
        if self.hosts and self.home != "neutral":
            raise ValueError('hosts go with home = "neutral"')
        return self

    @property
    def most_matches(self) -> int:
        return max(self.legs + ("replay" in self.if_level), self.best_of)


Stage = Split | Period | Knockout


def check_splits(stages: Sequence[Stage], group_sizes: Sequence[int]) -> None:
    """Raise NoTable unless each split has places of its own in a single table."""
    taken: set[int] = set()
    for stage in stages:
        if isinstance(stage, Knockout):
            continue
        if len(group_sizes) != 1:
            raise NoTable(f"{stage.name}: a {stage.kind} needs a league of one group")
        if isinstance(stage, Split):
            first, last = from_the_top(stage.places, group_sizes[0])
            if first >= last or max(map(abs, stage.places)) > group_sizes[0]:
                raise NoTable(f"{stage.name}: the table has no places {list(stage.places)}")
            if taken & set(range(first, last + 1)):
                raise NoTable(f"{stage.name}: its places belong to another split")
            taken.update(range(first, last + 1))
