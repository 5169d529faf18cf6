"""Finds and reads competition files: the package's, with the user's laid over them."""

import re
import tomllib
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from scoreline.competitions.competition import Competition
from scoreline.competitions.rounds import check_places, plan_rounds
from scoreline.competitions.rules import DEFAULT_RULES
from scoreline.competitions.specs import CompetitionFile, FileSource, FormatEra, RulesEra, TeamEntry
from scoreline.competitions.stages import check_splits
from scoreline.competitions.team_names import TeamRegistry, fold
from scoreline.errors import InputError, NoTable

_PACKAGE = Path(__file__).parent
_LARGEST_FILE = 5_000_000
_NAME = re.compile(r"\w[\w.-]{0,79}")


def competition_names(user_folder: Path) -> list[str]:
    return sorted(_files(_PACKAGE / "builtin") | _files(user_folder))


def load_competition(name: str, user_folder: Path, sport: str | None = None) -> Competition:
    """Read a competition's files. A name with none needs a `sport`, and gets its usual rules."""
    name, sport = competition_named(name), sport and competition_named(sport)
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a competition; use letters, digits and hyphens")
    if sport and sport not in DEFAULT_RULES:
        raise InputError(f"the sport must be {' or '.join(DEFAULT_RULES)}, not {sport!r}")
    folders = _files(_PACKAGE / "builtin"), _files(user_folder)
    paths = [files[name] for files in folders if name in files]
    if not paths and not sport:
        names = competition_names(user_folder)
        close = get_close_matches(name, names, n=1)
        hint = f"did you mean {close[0]}?" if close else f"there are {', '.join(names)}."
        raise InputError(f"there is no competition {name!r}; {hint} A new one needs --sport")
    return _assembled(name, sport, tuple(paths), tuple(map(_content, paths)))


# A nightly run asks for each competition dozens of times.
# `contents` is only part of the cache's key, so that an edited file is read again.
@lru_cache(maxsize=256)
def _assembled(
    name: str, sport: str | None, paths: tuple[Path, ...], contents: tuple[bytes, ...]
) -> Competition:
    declared = _declaration(paths[0]) if paths else CompetitionFile.model_validate({"sport": sport})
    if len(paths) > 1:
        declared = _declaration(paths[1], built_in=declared)
    if sport and sport != declared.sport:
        raise InputError(f"{name} is a {declared.sport} competition, not {sport}")
    try:
        competition = Competition(name, declared.calendar, declared, TeamRegistry(declared.teams))
    except InputError as error:
        raise InputError(f"{paths[-1]}: teams: {error}") from None
    try:
        _check_stages(competition)
    except NoTable as error:
        raise InputError(f"{paths[-1]}: stages: {error}") from None
    return competition


def _check_stages(competition: Competition) -> None:
    """Raise NoTable if a stage refers to nothing, in any season where the stages change."""
    ends = {end for stage in competition.declared.stages for end in stage.seasons if end}
    for season in sorted(ends or {"2100"}) if competition.declared.stages else ():
        rules, league = competition.rules(season), competition.format(season)
        rounds = plan_rounds(rules.stages)
        # Groups that the file does not list are known only once there are matches.
        sizes: dict[str | None, int] = {name: len(teams) for name, teams in rules.groups.items()}
        if league and league.groups == 1 and not sizes:
            sizes = {None: league.teams}
        if sizes:
            check_places(rounds, rules.stages, sizes)
            check_splits(rules.stages, list(sizes.values()))


def _declaration(path: Path, built_in: CompetitionFile | None = None) -> CompetitionFile:
    content = _read(path)
    if built_in:
        content.setdefault("sport", built_in.sport)
    declared = _validate(content, path)
    if built_in and built_in.sport != declared.sport:
        built_in = None
    stated = {key: getattr(declared, key) for key in declared.model_fields_set}
    if declared.sources:
        stated["sources"] = tuple(
            source.beside(path) if isinstance(source, FileSource) else source
            for source in declared.sources
        )
    leagues = tuple(stage for stage in declared.stages if isinstance(stage, FormatEra))
    stated |= {"formats": leagues + declared.formats, "teams": _teams(path, declared, built_in)}
    declared = declared.model_copy(update=stated)
    return (
        built_in.model_copy(update=stated | _extended(built_in, declared)) if built_in else declared
    )


def _extended(built_in: CompetitionFile, own: CompetitionFile) -> dict[str, tuple[Any, ...]]:
    """Return the lists in which a user's entries follow the built-in ones, not replace them."""
    is_overlay = "stages" not in own.model_fields_set
    formats = tuple(era.model_copy(update={"is_overlay": is_overlay}) for era in own.formats)
    # A league that has no table only for want of a format gets one from the user's.
    tabled = tuple(
        RulesEra(no_table=None).model_copy(update={"seasons": era.seasons})
        for era in (() if built_in.formats else formats)
    )
    return {
        "calendar": built_in.calendar + own.calendar,
        "formats": built_in.formats + formats,
        "rules": built_in.rules + tabled + own.rules,
        "corrections": built_in.corrections + own.corrections,
        "deductions": built_in.deductions + _without_repeats(own, built_in),
    }


def _without_repeats(own: CompetitionFile, built_in: CompetitionFile) -> tuple[Any, ...]:
    """Leave out a user's deductions that are also built in, or they would count twice."""
    name = _team_namer(own.teams)
    known = {(each.season, name(each.team), each.points) for each in built_in.deductions}
    return tuple(d for d in own.deductions if (d.season, name(d.team), d.points) not in known)


def _team_namer(teams: dict[str, TeamEntry]) -> Callable[[str], str]:
    names = {fold(text): team for team, entry in teams.items() for text in (*entry.aliases, team)}
    return lambda spelling: names.get(fold(spelling), spelling)


def _teams(
    path: Path, declared: CompetitionFile, built_in: CompetitionFile | None
) -> dict[str, TeamEntry]:
    teams = dict(built_in.teams) if built_in else {}
    shared: dict[str, TeamEntry] = {}
    for name in declared.shared_teams:
        lists = _files(_PACKAGE / "teams")
        if (file := lists.get(competition_named(name))) is None:
            raise InputError(f"{path}: shared_teams: must be one of {', '.join(lists)}")
        listed = _validate({"sport": declared.sport, "teams": _read(file)}, file).teams
        if twice := sorted(shared.keys() & listed.keys()):
            raise InputError(f"{path}: shared_teams: {twice[0]} is in two of the lists")
        shared |= listed
    teams |= shared
    name_of, listed_before = _team_namer(teams), set(teams)
    for team, entry in declared.teams.items():
        # An entry adds to the listed team that its name, or else one of its aliases, means.
        meant = map(name_of, (team, *entry.aliases))
        same = next((each for each in meant if each in listed_before), team)
        added = entry.model_copy(update={"aliases": (*entry.aliases, team)})
        teams[same] = teams[same].joined(added) if same in teams else entry
    return teams


def _content(path: Path) -> bytes:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise InputError(f"{path} is over {_LARGEST_FILE // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error}") from None


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_content(path).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} must be saved as UTF-8, as all TOML is") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None


def _validate(content: dict[str, Any], path: Path) -> CompetitionFile:
    try:
        return CompetitionFile.model_validate(content)
    except ValidationError as error:
        # A misspelt key also shows up as a missing one, which says less.
        problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        key = "".join(f"[{at + 1}]" if isinstance(at, int) else f".{at}" for at in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            message = "there is no such key"
        raise InputError(f"{path}: {key.removeprefix('.')}: {message}") from None


def competition_named(name: str) -> str:
    """Return a name as it is stored: `Premier League` becomes `premier-league`."""
    return re.sub(r"[\s_]+", "-", name.strip().lower())


def _files(folder: Path) -> dict[str, Path]:
    return {
        competition_named(path.stem): path for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))
    }
