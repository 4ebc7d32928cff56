"""What a game file says besides its classes, its bestiary and the settings that any scenario has."""

import re
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from dracak import limits
from dracak.scenario.fields import Chance, Listed, Modifier, Name, Table, Text, Weight, one_of, whole
from dracak.scenario.words import STATS, plain_signs

KINDS = ("duel", "pack", "boss", "ambush", "trap", "objective")
GRADES = ("easy", "fair", "hard", "deadly")
SCALE = "scale"
"""The value that is picked for each level, to make a situation as hard as it should be."""


def _numbers(value: Any) -> Any:
    """3, "1..5" or a list."""
    found = isinstance(value, str) and re.fullmatch(r"\s*(\d{1,3})\s*(?:\.\.|-)\s*(\d{1,3})\s*", plain_signs(value))
    if found:
        return list(range(int(found[1]), int(found[2]) + 1))
    return value if isinstance(value, list | tuple) else value.split(",") if isinstance(value, str) else [value]


Levels = Annotated[
    tuple[Annotated[int, whole(0, limits.LEVEL)], ...],
    BeforeValidator(_numbers),
    Field(min_length=1, max_length=limits.GAME_LEVELS),
]


class Bar(Table):
    """A fight is of a grade once it reaches either chance."""

    hero_out: Chance
    defeat: Chance


_BARS = {"fair": (0.1, 0.02), "hard": (0.3, 0.1), "deadly": (0.6, 0.3)}


class Difficulty(Table):
    fair: Bar
    hard: Bar
    deadly: Bar

    @classmethod
    def _from_shorthand(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        usual = {grade: {"hero_out": hero_out, "defeat": defeat} for grade, (hero_out, defeat) in _BARS.items()}
        given = {key: usual[key] | own if key in usual and isinstance(own, dict) else own for key, own in value.items()}
        return usual | given

    @property
    def bars(self) -> tuple[Bar, ...]:
        return self.fair, self.hard, self.deadly

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if any(low.hero_out > high.hero_out or low.defeat > high.defeat for low, high in pairwise(self.bars)):
            raise ValueError("the chances must rise from fair to hard to deadly")
        return self


class Builds(Table):
    """How a player may set a new hero's stats. What is left out is read from the classes."""

    array: Annotated[tuple[Modifier, ...], Field(min_length=len(STATS), max_length=len(STATS))] | None = None
    points: Modifier | None = None
    lowest: Modifier | None = None
    highest: Modifier | None = None

    @model_validator(mode="after")
    def _is_one_rule(self) -> Self:
        if self.array and self.model_fields_set != {"array"}:
            raise ValueError("give either an array, or points with lowest and highest")
        return self


class TypicalFight(Table):
    """One of a game's situations. Its foes, script and objective are checked as a scenario's, at each level."""

    title: Name
    kind: Annotated[str, one_of("kind", *KINDS)]
    weight: Weight = 1
    levels: Levels | None = None
    foes: Annotated[tuple[Any, ...], Listed] = ()
    script: Any = ()
    objective: Any = None
    rank: Chance = 0.5
    success: Chance = 0.6

    @property
    def is_solo(self) -> bool:
        return self.kind == "duel"

    @property
    def picks_foes(self) -> bool:
        return not self.foes and self.kind != "trap"


class GameSettings(Table):
    format: Annotated[int, whole(1, 1)] = 1
    title: Text = ""
    levels: Levels | None = None
    parties: Annotated[tuple[Any, ...], BeforeValidator(_numbers), Field(min_length=1, max_length=limits.PARTIES)] = (
        3,
        4,
        5,
    )
    most_foes: Annotated[int, whole(1, limits.FOES)] = 12
    within: Chance = 0.05
    difficulty: Difficulty = Field(default_factory=Difficulty)  # type: ignore[arg-type]
    builds: Builds = Field(default_factory=Builds)
    situations: Annotated[tuple[TypicalFight, ...], Field(max_length=limits.ENCOUNTERS)] = ()
