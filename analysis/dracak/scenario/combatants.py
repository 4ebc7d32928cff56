"""Heroes and foes."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from dracak import limits
from dracak.scenario import words
from dracak.scenario.abilities import Ability
from dracak.scenario.fields import (
    Chance,
    Counter,
    Intents,
    Modifier,
    Name,
    Points,
    Position,
    Stat,
    Table,
    Weapon,
    Word,
    one_of,
    whole,
)
from dracak.scenario.house_rules import Rules
from dracak.scenario.policy import Policy

Boxes = Annotated[int, whole(0, limits.WOUND_BOXES)]
Threshold = Annotated[int, whole(1, limits.POINTS)]
_ATTACK_STATS: dict[str, words.Stat] = {"spell": "MAG", "ranged": "OBR", "melee": "SIL", "touch": "MAG"}


class Stats(Table):
    """Added to rolls; -2 to +3 in play."""

    SIL: Modifier = 0
    OBR: Modifier = 0
    ODL: Modifier = 0
    INT: Modifier = 0
    CHA: Modifier = 0
    MAG: Modifier = 0


class Wounds(Table):
    """The game's harm track: boxes for light and heavy wounds."""

    light: Boxes = 0
    heavy: Boxes = 0


class Combatant(Table):
    name: Name
    weapon: Weapon = Field(description='Strength of a hit: a whole number, or dice such as "1d6".')
    armour: Points = 0
    piercing: Points = Field(0, description="So much of the target's armour is ignored.")
    fixed_grade: bool = Field(False, description="Neither armour nor any adjustment changes the hit.")
    endurance: Threshold | None = Field(None, description="A plain pool of harm, in place of wounds.")
    wounds: Wounds | None = None
    position: Position | None = Field(None, description="At the start; the allowed one nearest even.")
    best_position: Position = "advantage"
    worst_position: Position = "disadvantage"
    ignores_advantage: bool = False
    count: Annotated[int, whole(1, limits.FOES)] = 1
    harm_kind: Word | None = Field(None, description="A word for its hits that abilities can go by, such as fire.")
    abilities: Annotated[tuple[Ability, ...], Field(max_length=limits.ABILITIES)] = ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if (self.endurance is None) == (self.wounds is None):
            raise ValueError(
                "needs exactly one of endurance and wounds: write endurance = 6, or wounds = { light = 2, heavy = 2 }"
            )
        bounds = f"worst_position {self.worst_position!r} and best_position {self.best_position!r}"
        worst, best = self.position_range
        if worst > best:
            raise ValueError(f"{bounds} are the wrong way round; swap them")
        if self.position and not worst <= words.POSITIONS.index(self.position) <= best:
            raise ValueError(f"position {self.position!r} must lie between {bounds}; change one of them")
        return self

    @property
    def position_range(self) -> tuple[int, int]:
        return words.POSITIONS.index(self.worst_position), words.POSITIONS.index(self.best_position)

    @property
    def capacity(self) -> int:
        """The harm at which it is out whatever the hits were. A light wound is one point and a heavy wound two."""
        return self.wounds.light + 2 * self.wounds.heavy + 1 if self.wounds else self.endurance or 0

    @property
    def most_harm(self) -> int:
        """While it still stands."""
        return self.capacity - 1

    @property
    def harm_kinds(self) -> set[str | None]:
        return {self.harm_kind}


class Hero(Combatant):
    """A player's character."""

    stats: Stats = Field(default_factory=Stats)
    attack: Annotated[words.Attack, one_of("attack", *words.INITIATIVE)] = "melee"
    stat: Stat | None = Field(None, description="The stat of attacks; by default it follows from attack.")
    policy: Policy | None = None
    skill: Chance | None = Field(None, description="In place of the scenario's.")
    mag: Annotated[int, whole(0, limits.MAG)] | None = Field(
        None, description="A pool: a roll with MAG adds what is spent on it, not the stat."
    )
    ranged_intents: Intents = Field(("push",), description="Which of push, finish and seize work at range.")
    rules: Rules | None = Field(None, description="House rules for this hero alone.")

    @property
    def attack_stat(self) -> words.Stat:
        return self.stat or _ATTACK_STATS[self.attack]

    @property
    def rolled_stats(self) -> tuple[int, ...]:
        """What each stat adds to a roll. A pool of MAG adds only what is spent of it."""
        return tuple(0 if stat == "MAG" and self.mag is not None else getattr(self.stats, stat) for stat in words.STATS)

    @property
    def at_range(self) -> bool:
        return self.attack in ("spell", "ranged")

    @property
    def harm_kinds(self) -> set[str | None]:
        return {self.harm_kind, self.attack}


class Morale(Table):
    """When a foe's nerve breaks, and what it does then."""

    harm: Threshold | None = Field(None, description="It breaks at this much harm.")
    fallen: Threshold | None = Field(None, description="It breaks once so many foes no longer stand.")
    reaction: Annotated[Literal["flees", "yields"], one_of("reaction", "flees", "yields")] = "flees"

    @model_validator(mode="after")
    def _has_a_threshold(self) -> Self:
        if self.harm is None and self.fallen is None:
            raise ValueError("needs harm or fallen, like morale = { harm = 3 }")
        return self


class Foe(Combatant):
    """An enemy. The GM never rolls for it."""

    stance: Annotated[Literal["fights", "flees", "helpless"], one_of("stance", "fights", "flees", "helpless")] = (
        "fights"
    )
    opponents: Annotated[int, whole(0, limits.POINTS)] = Field(
        1, description="How many heroes it fights back against at once."
    )
    defy: Stat = Field("OBR", description="The stat that avoids its attacks.")
    morale: Morale | None = None
    footing: Counter = Field(1, description="How many pushes corner it.")
    finish_after: Points = Field(0, description="It can be finished only at this much harm.")
    reach: Annotated[Literal["any", "close"], one_of("reach", "any", "close")] = Field(
        "any", description="close: it cannot strike a hero at advantage."
    )
    horde: Counter = Field(1, description="So many members, each with this harm track, that act as one.")

    @property
    def most_harm(self) -> int:
        return self.horde * self.capacity - 1

    @property
    def must_close_in(self) -> bool:
        """Whether a hero at advantage is out of its reach."""
        return self.reach == "close" and not self.ignores_advantage
