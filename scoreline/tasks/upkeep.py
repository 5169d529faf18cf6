"""Tasks on the store as a whole."""

from scoreline.operations.prune import prune
from scoreline.settings import Settings
from scoreline.storage.pruning import Pruned
from scoreline.tasks.runtime import step_task


@step_task("build the report")
def report(settings: Settings) -> str:
    # This is imported late, so that a Dask worker never loads the report's code.
    from scoreline.report.build import build_report

    return build_report(settings).index


@step_task("prune the store")
def free_space(settings: Settings, grace_days: float) -> Pruned:
    return prune(settings, grace_days)


@step_task("export to the database")
def export(settings: Settings) -> None:
    from scoreline.storage.database import export_if_set

    export_if_set(settings)
