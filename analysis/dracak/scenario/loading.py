"""From a file or a shipped name to a Scenario."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dracak.errors import InputError
from dracak.scenario.includes import describes_a_game, resolve_includes
from dracak.scenario.model import Scenario
from dracak.scenario.presets import preset_names, preset_path
from dracak.scenario.toml_file import read_toml
from dracak.scenario.words import listing, unknown
from dracak.translation import N_, _

Source = Scenario | str | os.PathLike[str] | Mapping[str, Any]
_A_GAME = N_(
    "this is a game or a sheet, not one fight; ask encounters, classes, stats, audit or report about it, "
    'or name its rows in a scenario, like foes = ["book.xlsx#Skřet"]'
)


def load(source: Source, changes: Mapping[str, Any] | None = None) -> Scenario:
    """A scenario from a TOML file, the name of a shipped one, or a dict shaped like the file.

    `changes` are applied as by `Scenario.vary`.
    """
    if isinstance(source, Scenario):
        scenario = source
    elif isinstance(source, Mapping):
        scenario = Scenario.from_data(resolve_includes(source, Path(), "scenario"))
    elif isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        if describes_a_game({"use": name}, Path()):
            raise InputError(f"{name}: " + _(_A_GAME))
        path = _file(name)
        scenario = Scenario.from_data(resolve_includes(read_toml(path), path.parent, name), name)
    else:
        raise InputError(
            _("{source!r} is not a scenario; give a file, a shipped name, a dict or a Scenario", source=source)
        )
    return scenario.vary(changes or {})


def load_under(source: Source, policy: Any) -> Scenario:
    """With `policy` as every hero's, unless it is None."""
    return load(source) if policy is None else load(source).with_policy(policy)


def _file(name: str) -> Path:
    if os.path.isfile(name):
        return Path(name)
    if preset := preset_path("scenarios", name):
        return preset
    for hidden_ending in (".txt", ".toml"):
        if os.path.isfile(name + hidden_ending):
            raise InputError(
                _(
                    "{name}: there is no such file; did you mean {name}{hidden_ending}?",
                    name=name,
                    hidden_ending=hidden_ending,
                )
            )
    examples = unknown("example", name, preset_names())
    if Path(name).suffix:
        examples = _(
            "`dracak init {name}` writes one; or name an example: {listing}",
            name=name,
            listing=listing(preset_names(), "example"),
        )
    raise InputError(
        _("{name}: there is no such file, and a scenario is needed; {examples}", name=name, examples=examples)
    )
