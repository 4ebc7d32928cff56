"""What the text of a file says: as data for a form even where it has mistakes, and as a scenario or a game."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dracak import limits
from dracak.editing.shapes import GAME, SCENARIO, Shape, tidied
from dracak.errors import InputError, PassedOver
from dracak.scenario.games.amendments import resolve_amended_game
from dracak.scenario.games.game import SHARED, SIDE_OF, Game, game_of
from dracak.scenario.includes import describes_a_game, resolve_includes
from dracak.scenario.model import Scenario
from dracak.scenario.paths import Keys
from dracak.scenario.respelling import all_in_english
from dracak.scenario.toml_file import parse_toml
from dracak.translation import _

Subject = Scenario | Game


def at(data: Any, keys: Keys) -> Any:
    """The value at a place, or None."""
    for key in keys:
        if isinstance(key, int):
            data = data[key] if isinstance(data, list) and key < len(data) else None
        else:
            data = data.get(key) if isinstance(data, Mapping) else None
    return data


def resolved(written: Mapping[str, Any], path: Path, shape: Shape) -> dict[str, Any]:
    """With every `use` filled in."""
    if shape == GAME:
        data, _passed_over = resolve_amended_game(written, path.parent, str(path))
        return data
    scenario: dict[str, Any] = all_in_english(resolve_includes(written, path.parent, str(path)), str(path))
    return scenario


@dataclass
class Reading:
    text: str
    path: Path
    shape: Shape = SCENARIO
    data: dict[str, Any] | None = None
    """Tidied, with every `use` filled in; None if the text cannot be read that far."""
    subject: Subject | None = None
    in_force: dict[str, Any] = field(default_factory=dict)
    """With the defaults too, and formulas worked out; empty while there is a mistake."""
    error: InputError | None = None
    notices: list[str] = field(default_factory=list)
    """What was passed over in its sheets."""

    @property
    def problems(self) -> tuple[tuple[str, str], ...]:
        """Each as (place, message)."""
        if not self.error:
            return ()
        return self.error.problems or (("", str(self.error).replace(f"{self.path}: ", "")),)


def read(text: str, path: Path) -> Reading:
    """`path` is where the text belongs, for the files that it uses."""
    reading = Reading(text, path)
    try:
        with warnings.catch_warnings(record=True, action="always", category=PassedOver) as caught:
            _fill(reading)
        reading.notices = list(dict.fromkeys(str(each.message) for each in caught if each.category is PassedOver))
    except InputError as error:
        reading.error = error
    return reading


def _fill(reading: Reading) -> None:
    source = str(reading.path)
    if len(reading.text.encode(errors="replace")) > limits.FILE_BYTES:
        raise InputError(_("the text is longer than the limit of {limit} bytes", limit=limits.FILE_BYTES))
    written = parse_toml(reading.text, source)
    reading.shape = GAME if describes_a_game(written, reading.path.parent) else SCENARIO
    data = resolved(written, reading.path, reading.shape)
    reading.data = tidied(data, reading.shape)
    if reading.shape == GAME:
        reading.subject = game = game_of(data, source, ())
        reading.in_force = _game_in_force(game)
    else:
        reading.subject = scenario = Scenario.from_data(data, source)
        reading.in_force = _in_force(scenario)


def _in_force(scenario: Scenario) -> dict[str, Any]:
    data = scenario.recipe.with_dormant(scenario.in_full())
    for entry, hero in zip(data["heroes"], scenario.heroes, strict=True):
        entry["rules"] = scenario.rules_for(hero).model_dump(mode="json")
    return data


def _game_in_force(game: Game) -> dict[str, Any]:
    everyone = _in_force(game.at(game.levels[0]))
    del everyone["values"]["level"]
    data = {key: everyone[side] for key, side in SIDE_OF.items()} | {key: everyone[key] for key in SHARED}
    settings = game.settings.model_dump(mode="json")
    situations = tidied({"situations": [each.written() for each in game.situations]}, GAME)
    return data | settings | situations | {"levels": list(game.levels)}
