"""The `[ratings]` table of a competition file, which says where its teams' ratings come from."""

from pydantic import NonNegativeInt

from scoreline.competitions.declared import Declared


class RatingSources(Declared):
    # A tournament or a cup names the competition whose ratings it uses in place of a fit.
    borrowed_from: str | None = None
    # With this, it is fitted on its own matches unless the lender is stored and up to date.
    optional: bool = False
    # A pool of clubs has no matches of its own. It joins these leagues through these cups' ties.
    leagues: tuple[str, ...] = ()
    cups: tuple[str, ...] = ()
    # Earlier seasons are stored, but no fit starts from them.
    first_season: str | None = None
    # A team keeps a rating through this many seasons in which it does not play.
    absent_seasons: NonNegativeInt = 0

    @property
    def is_pool(self) -> bool:
        return bool(self.leagues or self.cups)

    @property
    def competitions(self) -> tuple[str, ...]:
        """The competitions that must be fetched before this one is fitted."""
        return tuple(
            filter(None, (None if self.optional else self.borrowed_from, *self.leagues, *self.cups))
        )
