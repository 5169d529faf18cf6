"""The command that builds the static report."""

from pathlib import Path
from typing import Literal

from scoreline.cli.options import StoreOption
from scoreline.cli.output import say


def report(
    *,
    to: Path | None = None,
    language: Literal["en", "ja"] | None = None,
    store: StoreOption = None,
) -> None:
    """Build a static site from the store, and print where its first page is.

    It opens from disk with no network. Only the pages whose data has changed are written again.

    Example: scoreline report --to public

    Parameters
    ----------
    to
        A folder. Default: the store's own report folder.
    language
        English or Japanese. Default: SCORELINE_LANGUAGE, or else English.
    """
    from scoreline.report.build import build_report
    from scoreline.settings import load_settings

    settings = load_settings(store)
    settings = settings.model_copy(update={"language": language or settings.language})
    say(build_report(settings, to).index, soft_wrap=True)


COMMANDS = [report]
