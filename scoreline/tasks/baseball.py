"""A task for each season, and one for each pooled range."""

from scoreline.baseball import pipeline as baseball
from scoreline.baseball.inputs import Dataset, download_season
from scoreline.baseball.pipeline import Published
from scoreline.settings import Settings
from scoreline.tasks.runtime import step_task


@step_task("download baseball {name}")
def download(settings: Settings, name: str, year: int | None) -> Dataset:
    """Download a season. Call it, never submit it, since Ctrl-C stops only the flow's thread."""
    return download_season(settings, year)


@step_task("baseball {dataset.label}")
def publish_input(
    settings: Settings, dataset: Dataset, accept: bool, skip_bad_games: bool
) -> Published:
    return baseball.publish_dataset(settings, dataset, accept, skip_bad_games)


@step_task("baseball pooled seasons")
def pool(settings: Settings, seasons: list[Published], accept: bool) -> Published:
    return baseball.publish_pooled(settings, seasons, accept)
