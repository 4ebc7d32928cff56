"""From a file or a workbook to a Game."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dracak.errors import InputError
from dracak.scenario.czech import typed
from dracak.scenario.games.amendments import resolve_amended_game
from dracak.scenario.games.game import Game, game_of
from dracak.scenario.includes import describes_a_game
from dracak.scenario.presets import preset_path
from dracak.scenario.sheets.books import is_a_sheet
from dracak.scenario.toml_file import read_toml
from dracak.translation import _

GameSource = Game | str | os.PathLike[str] | Mapping[str, Any]
EXAMPLE = "example"


def is_game(source: object) -> bool:
    """As against a scenario."""
    if isinstance(source, Mapping):
        return describes_a_game(source, Path())
    if isinstance(source, str | os.PathLike):
        return describes_a_game({"use": os.fspath(source)}, Path())
    return isinstance(source, Game)


def load_game(source: GameSource = EXAMPLE, changes: Mapping[str, Any] | None = None) -> Game:
    """A game from a TOML file, a workbook with a sheet of classes and one of monsters, a dict, or the example.

    `changes` are applied as by `Game.vary`.
    """
    if isinstance(source, Game):
        return source.vary(changes or {})
    if isinstance(source, Mapping):
        return _resolved(source, Path(), "game").vary(changes or {})
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    if name and not os.path.isfile(name) and "." in name:
        raise InputError(
            _("{name}: there is no such file; `dracak init game.xlsx` writes a workbook to fill in", name=name)
        )
    if not is_game(source):
        if os.path.isfile(name):
            read_toml(Path(name))  # A slip in it may be why.
        cure = _(
            "name a workbook, a game file with classes and bestiary, or {example}", example=typed(EXAMPLE, "games")
        )
        raise InputError(_("{name}: this is not a game; {cure}", name=name or type(source).__name__, cure=cure))
    is_named = is_a_sheet(name) or (not os.path.isfile(name) and preset_path("games", name))
    data, folder = ({"use": name}, Path()) if is_named else (read_toml(Path(name)), Path(name).parent)
    return _resolved(data, folder, name).vary(changes or {})


def _resolved(data: Mapping[str, Any], folder: Path, source: str) -> Game:
    resolved, passed_over = resolve_amended_game(data, folder, source)
    return game_of(resolved, source, passed_over)
