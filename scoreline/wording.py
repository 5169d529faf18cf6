"""Labels and figures as the terminal and the report both show them."""

import re

# These are the columns of `projection_history` that hold a chance, with the outcome of each.
OUTCOME_BY_COLUMN = {
    "p_title": "title",
    "p_grand_slam": "grand-slam",
    "p_promotion": "promotion",
    "p_playoffs": "playoffs",
    "p_relegation_playoff": "relegation-playoff",
    "p_relegation": "relegation",
}

_OUTCOME_LABELS = {
    "grand-slam": "Grand Slam",
    "promotion": "Promoted",
    "relegation-playoff": "Rel. play-off",
    "relegation": "Relegated",
    "champions-league": "Champions League",
    "europa-league": "Europa League",
    "conference-league": "Conference League",
    "supporters-shield": "Supporters' Shield",
}


def outcome_label(outcome: str) -> str:
    """Return the heading for an outcome in `chances`, or for a zone or a stage."""
    spaced = re.sub(r"(?<!semi)(?<!quarter)-", " ", outcome).replace("playoff", "play-off")
    return _OUTCOME_LABELS.get(outcome, spaced[:1].upper() + spaced[1:])


def percent(probability: float) -> str:
    """Format a probability without rounding it to 0% or 100%."""
    if 0 < probability < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= probability < 1 - 1e-9 else f"{probability:.0%}"


def chance(probability: float, settled: bool) -> str:
    """Format a simulated chance, which reads 0% or 100% only if it is mathematically settled."""
    return percent(probability if settled else min(max(probability, 0.001), 0.999))
