"""Turns knockout stages into rounds whose every slot names its possible origins."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from scoreline.competitions.stages import Knockout, Period, Stage
from scoreline.errors import NoTable

_NUMBERS = r"(\d+(?:/\d+)*)"
_PLACE = re.compile(rf"{_NUMBERS} ?(.*)")
_RESULT = re.compile(rf"(winner|loser) (?:(.+) )?{_NUMBERS}")


class Origin(NamedTuple):
    """One way into a round."""

    kind: Literal["place", "winner", "loser", "best loser", "newcomer", "team"]
    # This is a group, a period, a round or a team. A place with no name is in the whole league.
    name: str
    # This is the place, the tie or the newcomer, counted from 1.
    number: int = 0


# A slot with several origins is a pot, which it shares with the other slots that have the same.
Slot = tuple[Origin, ...]


@dataclass(frozen=True)
class KnockoutRound:
    stage: Knockout
    # Each tie takes two slots in turn.
    slots: tuple[Slot, ...]
    # Ties are also numbered through the whole competition, and this is the round's first.
    first_tie: int
    winner: str | None

    @property
    def name(self) -> str:
        return self.stage.name

    @property
    def ties(self) -> int:
        return len(self.slots) // 2

    @property
    def origins(self) -> list[Origin]:
        return list(dict.fromkeys(origin for slot in self.slots for origin in slot))

    @property
    def pots(self) -> dict[Slot, list[int]]:
        """The positions of the slots that each pot fills. A fixed slot is a pot of one."""
        sharing: dict[Slot, list[int]] = {}
        for position, slot in enumerate(self.slots):
            sharing.setdefault(slot, []).append(position)
        return {pot: slots for pot, slots in sharing.items() if len(slots) == len(pot)}

    @property
    def best_placed(self) -> list[int]:
        """The slots for the best of the teams that take some place in their groups."""
        pots = self.pots
        return [position for position, slot in enumerate(self.slots) if slot not in pots]

    @property
    def allocations(self) -> dict[frozenset[str], list[str]]:
        """The group that fills each of `best_placed`, by the set of groups that go through."""
        rows = (row.split() if " " in row else list(row) for row in self.stage.allocation)
        return {frozenset(groups): groups for groups in rows}


def plan_rounds(stages: Sequence[Stage]) -> list[KnockoutRound]:
    """Return the knockout rounds, or raise NoTable if a stage refers to nothing."""
    if twice := [name for name, count in Counter(s.name for s in stages).items() if count > 1]:
        raise NoTable(f"two stages are called {twice[0]}")
    knockouts = [stage for stage in stages if isinstance(stage, Knockout)]
    rounds: list[KnockoutRound] = []
    for stage in knockouts:
        winner = stage.winner or ("title" if stage is knockouts[-1] and not stage.loser else None)
        try:
            first_tie = sum(each.ties for each in rounds) + 1
            rounds.append(KnockoutRound(stage, _slots(stage, rounds), first_tie, winner))
            _check_round(rounds[-1])
        except NoTable as error:
            raise NoTable(f"{stage.name}: {error}") from None
    return rounds


def check_places(
    rounds: Sequence[KnockoutRound], stages: Sequence[Stage], group_sizes: dict[str | None, int]
) -> None:
    """Raise NoTable if a round takes a place that the league does not have."""
    teams = sum(group_sizes.values())
    whole_league = {"", *(stage.name for stage in stages if isinstance(stage, Period))}
    for each in rounds:
        for kind, name, place in each.origins:
            if kind != "place":
                continue
            if not teams:
                raise NoTable(f"{each.name}: there is no league to take place {place} from")
            group = group_named(name, list(group_sizes))
            if name not in whole_league and group is None:
                raise NoTable(f"{each.name}: there is no group or period {name!r}")
            if not 1 <= place <= (teams if name in whole_league else group_sizes[group]):
                raise NoTable(f"{each.name}: {name or 'the table'} has no place {place}")


def group_named(name: str, groups: Sequence[str | None]) -> str | None:
    """Return the group that a slot means: `A` stands for `Group A` or `Pool A` too."""
    if name in groups:
        return name
    found = {group for group in groups if group and name in group.split()}
    return found.pop() if len(found) == 1 else None


def _slots(stage: Knockout, earlier: list[KnockoutRound]) -> tuple[Slot, ...]:
    # A match for third place is not the round that the final follows.
    main = [each for each in earlier if any(origin.kind != "loser" for origin in each.origins)]
    last = main[-1] if main else None
    if stage.ties:
        return tuple(_slot(text, last, earlier) for tie in stage.ties for text in tie)
    winners = [(Origin("winner", last.name, tie + 1),) for tie in range(last.ties)] if last else []
    pool: list[Slot] = [
        *winners,
        *(_slot(text, last, earlier) for text in stage.entrants),
        *((Origin("newcomer", stage.name, each + 1),) for each in range(stage.newcomers)),
    ]
    if not pool:
        raise NoTable("no round comes before it, so give its ties, entrants or newcomers")
    if len(pool) % 2:
        raise NoTable(f"its {len(pool)} teams cannot be paired")
    if stage.pairing in (None, "bracket") and not stage.newcomers:
        return tuple(pool)
    if any(len(slot) > 1 for slot in pool):
        raise NoTable("entrants that are seeded or drawn must each name one place or result")
    return (tuple(origin for (origin,) in pool),) * len(pool)


def _slot(text: str, last: KnockoutRound | None, earlier: list[KnockoutRound]) -> Slot:
    text = " ".join(text.split())
    if text.startswith("team "):
        return (Origin("team", text.removeprefix("team ")),)
    if text == "best loser" and last:
        return (Origin("best loser", last.name),)
    if place := _PLACE.fullmatch(text):
        numbers, names = place[1].split("/"), place[2].split("/")
        return tuple(Origin("place", name.strip(), int(n)) for name in names for n in numbers)
    if not (result := _RESULT.fullmatch(text)):
        raise NoTable(f'{text!r} is not a slot like "3", "1 A", "winner 2" or "team Japan"')
    source = {each.name: each for each in earlier}.get(result[2]) if result[2] else last
    if source is None:
        raise NoTable(f"{text!r} refers to no earlier round")
    ties = [int(number) for number in result[3].split("/")]
    if not all(1 <= tie <= source.ties for tie in ties):
        raise NoTable(f"{text!r} refers to no tie, as {source.name} has {source.ties}")
    kind: Literal["winner", "loser"] = "winner" if result[1] == "winner" else "loser"
    return tuple(Origin(kind, source.name, tie) for tie in ties)


def _check_round(each: KnockoutRound) -> None:
    open_slots = [each.slots[position] for position in each.best_placed]
    contenders = {origin for slot in open_slots for origin in slot}
    entries = Counter([*contenders, *(origin for pot in each.pots for origin in pot)])
    if len(contenders) < len(open_slots) or max(entries.values()) > 1:
        raise NoTable("it gives one place or result to two slots")
    kinds = {(origin.kind, origin.number) for origin in contenders}
    if len(kinds) > 1 or any(kind != "place" for kind, _ in kinds):
        raise NoTable("a pot needs as many slots as it has teams")
    for groups in each.allocations.values():
        allowed = [{origin.name for origin in slot} for slot in open_slots]
        distinct = len(set(groups)) == len(groups) == len(allowed)
        if not distinct or not all(map(set.__contains__, allowed, groups)):
            raise NoTable(f"the allocation {' '.join(groups)} does not fit its slots")
    if len(each.stage.hosts) not in (0, 1, each.ties):
        raise NoTable(f"give one host, or one for each of its {each.ties} ties")
