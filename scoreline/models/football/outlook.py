"""Holds the old name of `RatingPaths` until `nations` has moved."""

from scoreline.models.football.paths import RatingPaths as Outlook

__all__ = ["Outlook"]
