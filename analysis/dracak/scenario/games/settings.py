"""What a game file says besides its classes, its bestiary and the settings that any scenario has."""

import re
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from dracak import limits
from dracak.scenario.fields import Chance, Listed, Modifier, Name, Table, Text, Weight, one_of, whole
from dracak.scenario.words import STATS, plain_signs
from dracak.translation import N_, _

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

    hero_out: Chance = Field(description=N_("The chance that a hero goes out, from which a fight is of this grade."))
    defeat: Chance = Field(description=N_("The chance of defeat from which a fight is of this grade."))


_BARS = {"fair": (0.1, 0.02), "hard": (0.3, 0.1), "deadly": (0.6, 0.3)}


class Difficulty(Table):
    fair: Bar = Field(description=N_("From what chances a fight is fair."))
    hard: Bar = Field(description=N_("From what chances a fight is hard."))
    deadly: Bar = Field(description=N_("From what chances a fight is deadly."))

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
            raise ValueError(_("the chances must rise from fair to hard to deadly"))
        return self


class Builds(Table):
    """How a player may set a new hero's stats. What is left out is read from the classes."""

    array: Annotated[tuple[Modifier, ...], Field(min_length=len(STATS), max_length=len(STATS))] | None = Field(
        None, description=N_("Six numbers that a player deals out to the stats.")
    )
    points: Modifier | None = Field(None, description=N_("What a new hero's stats add up to."))
    lowest: Modifier | None = Field(None, description=N_("The lowest that a new hero's stat may be."))
    highest: Modifier | None = Field(None, description=N_("The highest that a new hero's stat may be."))

    @model_validator(mode="after")
    def _is_one_rule(self) -> Self:
        if self.array and self.model_fields_set != {"array"}:
            raise ValueError(_("give either an array, or points with lowest and highest"))
        return self


class TypicalFight(Table):
    """One of a game's situations. Its foes, script and objective are checked as a scenario's, at each level."""

    title: Name = Field(description=N_("What the situation is called."))
    kind: Annotated[str, one_of("kind", *KINDS)] = Field(
        description=N_("What sort of situation it is; in a duel one hero fights alone.")
    )
    weight: Weight = Field(1, description=N_("How often it comes up, against the others."))
    levels: Levels | None = Field(None, description=N_("The levels at which it is met; if left out, all."))
    foes: Annotated[tuple[Any, ...], Listed] = Field(
        (), description=N_("Whom the heroes fight; if left out, monsters are picked from the bestiary.")
    )
    script: Any = Field((), description=N_("What is imposed at the start of each round, from the first on."))
    objective: Any = Field(None, description=N_("What the fight is about, besides defeating the foes."))
    rank: Chance = Field(0.5, description=N_("Which monster is picked, from the weakest (0) to the strongest (1)."))
    success: Chance = Field(0.6, description=N_("The party's success that it is scaled to at each level."))

    @property
    def is_solo(self) -> bool:
        return self.kind == "duel"

    @property
    def picks_foes(self) -> bool:
        return not self.foes and self.kind != "trap"


class GameSettings(Table):
    format: Annotated[int, whole(1, 1)] = Field(1, description=N_("The version of the file format."))
    title: Text = Field("", description=N_("What the game is called."))
    levels: Levels | None = Field(None, description=N_("The levels at which the game is judged."))
    parties: Annotated[tuple[Any, ...], BeforeValidator(_numbers), Field(min_length=1, max_length=limits.PARTIES)] = (
        Field(
            (3, 4, 5),
            description=N_(
                "The parties of the encounter tables: a number takes the first so many classes, and a list names them."
            ),
        )
    )
    most_foes: Annotated[int, whole(1, limits.FOES)] = Field(
        12, description=N_("The most of one monster that are tried.")
    )
    within: Chance = Field(0.05, description=N_("Classes that differ by no more than this count as balanced."))
    difficulty: Difficulty = Field(
        default_factory=Difficulty,  # type: ignore[arg-type]
        description=N_("From what chances a fight is fair, hard or deadly."),
    )
    builds: Builds = Field(default_factory=Builds, description=N_("How a player may set a new hero's stats."))
    situations: Annotated[tuple[TypicalFight, ...], Field(max_length=limits.ENCOUNTERS)] = Field(
        (), description=N_("The typical situations in which classes and stats are judged.")
    )
