"""The building blocks of a competition file's entries."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

MOST_TEAMS = 1000
MOST_ROUND_ROBINS = 12


class Declared(BaseModel):
    """Something read from a competition file, where a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def _places(ends: tuple[int, int]) -> tuple[int, int]:
    if 0 in ends or (ends[0] > ends[1] and ends[0] * ends[1] > 0):
        raise ValueError("give the higher place first, like [3, 6] or [-3, -1]")
    return ends


# These are the first and last of a run of places. Negative ones count up from the bottom.
Places = Annotated[tuple[int, int], AfterValidator(_places)]


def from_the_top(places: Places, teams: int) -> tuple[int, int]:
    """Return the first and last of `places` in a table of `teams`, both counted from the top."""
    first, last = (end if end > 0 else teams + 1 + end for end in places)
    return max(first, 1), min(last, teams)
