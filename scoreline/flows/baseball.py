"""Publish run expectancy and the other baseball tables, from play-by-play or event frequencies."""

from pydantic import SecretStr

from scoreline.baseball.advancement import RuleName
from scoreline.baseball.inputs import read_inputs, typed_frequencies
from scoreline.baseball.pipeline import Published, choose_labels, pools
from scoreline.baseball.years import parse_years
from scoreline.errors import InputError
from scoreline.flows import steps
from scoreline.flows.runtime import pipeline
from scoreline.flows.supervision import supervised
from scoreline.settings import load_settings
from scoreline.tasks.baseball import download, pool, publish_input


@pipeline("baseball")
def baseball(
    seasons: str | None = None,
    sources: list[str | SecretStr] | None = None,
    probabilities: str | None = None,
    advance: RuleName = "learnt",
    label: str | None = None,
    accept: bool = False,
    skip_bad_games: bool = False,
    encoding: str | None = None,
    league: str | None = None,
    store: str | None = None,
) -> list[Published]:
    """Publish the given inputs, or else download `seasons` or Retrosheet's latest."""
    settings = load_settings(store)
    years = parse_years(seasons) if seasons is not None else []
    if probabilities is not None and (years or sources):
        raise InputError("--probabilities stands alone, without --seasons or --from")
    if label is not None and len(years) > 1 and not sources:
        raise InputError("--label names one season, not a range")
    # Files are read here, since a Dask worker may not have them.
    if probabilities is not None:
        given = [typed_frequencies(probabilities, advance)]
    else:
        locations = [s.get_secret_value() if isinstance(s, SecretStr) else s for s in sources or []]
        given = read_inputs(settings, locations, years, advance, encoding) if locations else []
    datasets = choose_labels(settings, given, label, league) if given else []

    with supervised("baseball", settings, ["baseball"]) as run:
        settings, options = run.settings, (accept, skip_bad_games)
        running = [
            (each.label, publish_input.submit(settings, each, *options)) for each in datasets
        ]
        to_download = () if datasets else [*years] or (None,)
        for year in to_download:
            name = str(year or "latest")
            with run.step("baseball", "download", name):
                (season,) = choose_labels(settings, [download(settings, name, year)], label, league)
                running.append((name, publish_input.submit(settings, season, *options)))
        for name, future in running:
            with run.step("baseball", "publish", name):
                run.baseball.append(steps.result_of(future))
        # A range with a season missing must not be published under the whole range's name.
        is_whole = len(run.baseball) == len(datasets or to_download)
        for seasons_to_pool in pools(run.baseball) if is_whole else []:
            with run.step("baseball", "pool"):
                pooled = pool.submit(settings, seasons_to_pool, accept)
                run.baseball.append(steps.result_of(pooled))
        steps.publish(run)
    return run.baseball
