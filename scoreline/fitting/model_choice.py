"""Chooses a competition's model, and the priors that it is given."""

from collections.abc import Iterable

from scoreline.competitions.competition import Competition
from scoreline.errors import InputError
from scoreline.models import model_name, model_named
from scoreline.models.base import Model, Prior
from scoreline.settings import Settings
from scoreline.sports import SPORTS
from scoreline.stan.programs import program_source
from scoreline.storage.commits import MatchesCommit


def default_model(
    settings: Settings, competition: Competition, stored_seasons: Iterable[MatchesCommit]
) -> str:
    """Return the declared model, or else the sport's, which learns from odds if there are any."""
    if declared := competition.declared.default_model:
        is_file = model_name(declared) != declared.lower()
        return str(settings.competitions / declared) if is_file else declared
    fetches_odds = any(
        settings.football_data_url if source.kind == "football-data" else source.role == "odds"
        for source in competition.declared.sources
    )
    has_odds = fetches_odds or any(each.details.priced for each in stored_seasons)
    sport = SPORTS[competition.sport]
    return sport.model_with_odds if has_odds else sport.default_model


def chosen_model(choice: str | Model | None, default: str, sport: str) -> Model:
    if isinstance(choice, Model):
        return choice
    is_default = not choice or choice.lower() == model_name(default)
    return model_named(default if is_default else choice or "", sport)


def declared_priors(competition: Competition, model: Model, default: str) -> dict[str, Prior]:
    """Return the competition's priors that `model` has. Any other must be a default model's."""
    priors = {name: Prior(*prior) for name, prior in competition.declared.priors.items()}
    for name, prior in priors.items():
        # The defaults are loaded only if needed, since a Dask worker may lack a user's Stan file.
        # A built-in file's priors are for the sport's model, whichever one the user has chosen.
        defaults = map(model_named, (SPORTS[competition.sport].default_model, default))
        if not (_has_prior(model, name) or any(_has_prior(each, name) for each in defaults)):
            known = ", ".join(model.priors or model_named(default).priors) or "none"
            raise InputError(f"{competition.name}: {model} has no prior {name!r}; it has {known}")
        if not 0 < prior.sd < float("inf"):
            raise InputError(f"{competition.name}: the prior {name} needs an sd above 0")
    return {name: prior for name, prior in priors.items() if _has_prior(model, name)}


def _has_prior(model: Model, name: str) -> bool:
    return name in model.priors or f" prior_{name};" in program_source(model.program)
