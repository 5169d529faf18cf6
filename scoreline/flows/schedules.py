"""What `scoreline serve` deploys. A test keeps `prefect.yaml` the same."""

from typing import Any, NamedTuple

from scoreline.competitions.stored import open_competition
from scoreline.operations.nightly_plan import followed
from scoreline.settings import Settings


class Deployment(NamedTuple):
    flow: str
    name: str
    parameters: dict[str, Any]
    # A deployment with no schedule runs on demand.
    cron: str | None = None
    timezone: str = "UTC"


def deployments(settings: Settings) -> list[Deployment]:
    competitions = [open_competition(settings, name) for name in followed(settings, None)]
    return [
        # By 04:30 the latest matches have ended, and any change of the clocks is over.
        *(
            Deployment("nightly", c.name, {"competitions": [c.name]}, "30 4 * * *", c.timezone)
            for c in competitions
        ),
        Deployment("backfill", "backfill", {"competition": "j1", "seasons": "2015..2018"}),
        Deployment("backtest", "backtest", {"competition": "j1", "seasons": "2018"}),
        Deployment("baseball", "baseball", {}, "0 9 * * 1"),
        Deployment("prune", "prune", {}, "0 12 * * *"),
    ]
