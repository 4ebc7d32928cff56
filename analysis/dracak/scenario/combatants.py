"""Heroes and foes."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from dracak import limits
from dracak.scenario import words
from dracak.scenario.abilities import Ability
from dracak.scenario.czech import typed
from dracak.scenario.fields import (
    Chance,
    Counter,
    Flag,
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
from dracak.translation import N_, _

Boxes = Annotated[int, whole(0, limits.WOUND_BOXES)]
Threshold = Annotated[int, whole(1, limits.POINTS)]
_ATTACK_STATS: dict[str, words.Stat] = {"spell": "MAG", "ranged": "OBR", "melee": "SIL", "touch": "MAG"}


class Stats(Table):
    """Added to rolls; -2 to +3 in play."""

    SIL: Modifier = Field(0, description=N_("Strength: added to attacks in melee."))
    OBR: Modifier = Field(0, description=N_("Dexterity: added to ranged attacks and to dodging."))
    ODL: Modifier = Field(0, description=N_("Constitution: added to NAVZDORY against poison and the like."))
    INT: Modifier = Field(0, description=N_("Intelligence: added to NAVZDORY against beguiling spells and the like."))
    CHA: Modifier = Field(0, description=N_("Charisma: added to NAVZDORY when talking one's way out."))
    MAG: Modifier = Field(0, description=N_("Magic: added to spells, unless the hero has a MAG pool."))


class Wounds(Table):
    """The game's harm track: boxes for light and heavy wounds."""

    light: Boxes = Field(0, description=N_("Boxes for light wounds."))
    heavy: Boxes = Field(0, description=N_("Boxes for heavy wounds."))


class Combatant(Table):
    name: Name = Field(description=N_("What it is called in results."))
    weapon: Weapon = Field(description=N_("The strength of its ZÁSAH: a whole number, or dice such as 1d6."))
    armour: Points = Field(0, description=N_("Taken off each ZÁSAH that it takes."))
    piercing: Points = Field(0, description=N_("So much of the target's armour is ignored."))
    fixed_grade: Flag = Field(False, description=N_("Neither armour nor any adjustment changes the hit."))
    endurance: Threshold | None = Field(None, description=N_("A plain pool of harm, in place of wound boxes."))
    wounds: Wounds | None = Field(None, description=N_("Boxes for light and heavy wounds, in place of endurance."))
    position: Position | None = Field(
        None,
        description=N_(
            "Where it starts; if left out, as near ROVNÉ as is allowed, or VÝHODNÉ for a hero at range against foes "
            "who must close in."
        ),
    )
    best_position: Position = Field("advantage", description=N_("The best position that the scene allows it."))
    worst_position: Position = Field("disadvantage", description=N_("The worst position that it can be put in."))
    ignores_advantage: Flag = Field(False, description=N_("An opponent's VÝHODNÉ counts as ROVNÉ against it."))
    count: Annotated[int, whole(1, limits.FOES)] = Field(1, description=N_("How many of them there are."))
    harm_kind: Word | None = Field(None, description=N_("A word for its hits that abilities can go by, such as fire."))
    abilities: Annotated[tuple[Ability, ...], Field(max_length=limits.ABILITIES)] = Field(
        (), description=N_("Its class moves or monster moves.")
    )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if (self.endurance is None) == (self.wounds is None):
            raise ValueError(
                _(
                    "needs exactly one of endurance and wounds: "
                    "write endurance = 6, or wounds = {{ light = 2, heavy = 2 }}"
                )
            )
        worst, best = self.position_range
        if worst > best:
            raise ValueError(_("{bounds} are the wrong way round; swap them", bounds=self._bounds))
        if self.position and not worst <= words.POSITIONS.index(self.position) <= best:
            raise ValueError(
                _(
                    "position {position!r} must lie between {bounds}; change one of them",
                    position=typed(self.position, "position"),
                    bounds=self._bounds,
                )
            )
        return self

    @property
    def _bounds(self) -> str:
        return _(
            "worst_position {worst_position!r} and best_position {best_position!r}",
            worst_position=typed(self.worst_position, "position"),
            best_position=typed(self.best_position, "position"),
        )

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

    stats: Stats = Field(default_factory=Stats, description=N_("Added to rolls; in play they run from -2 to +3."))
    attack: Annotated[words.Attack, one_of("attack", *words.INITIATIVE)] = Field(
        "melee", description=N_("How the hero attacks; spells and shots work at range.")
    )
    stat: Stat | None = Field(
        None, description=N_("The stat of attacks; if left out, SIL in melee, OBR for shots, and else MAG.")
    )
    policy: Policy | None = Field(None, description=N_("How this hero chooses, in place of the scenario's policy."))
    skill: Chance | None = Field(None, description=N_("This player's skill, in place of the scenario's."))
    mag: Annotated[int, whole(0, limits.MAG)] | None = Field(
        None, description=N_("A pool: a roll with MAG adds what is spent on it, not the stat.")
    )
    ranged_intents: Intents = Field(
        ("push",), description=N_("Which of pushing back, finishing and forcing the objective work at range.")
    )
    rules: Rules | None = Field(None, description=N_("House rules for this hero alone."))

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

    harm: Threshold | None = Field(
        None, description=N_("It breaks at this much harm; a light wound is 1 and a heavy one 2.")
    )
    fallen: Threshold | None = Field(None, description=N_("It breaks once so many foes no longer stand."))
    reaction: Annotated[Literal["flees", "yields"], one_of("reaction", "flees", "yields")] = Field(
        "flees", description=N_("What it does once it breaks.")
    )

    @model_validator(mode="after")
    def _has_a_threshold(self) -> Self:
        if self.harm is None and self.fallen is None:
            raise ValueError(_("needs harm or fallen, like morale = {{ harm = 3 }}"))
        return self


class Foe(Combatant):
    """An enemy. The GM never rolls for it."""

    stance: Annotated[Literal["fights", "flees", "helpless"], one_of("stance", "fights", "flees", "helpless")] = Field(
        "fights", description=N_("Whether it fights back, flees, or is helpless.")
    )
    opponents: Annotated[int, whole(0, limits.POINTS)] = Field(
        1, description=N_("How many heroes it fights back against at once.")
    )
    defy: Stat = Field("OBR", description=N_("The stat that avoids its attacks."))
    morale: Morale | None = Field(None, description=N_("When its nerve breaks, and what it does then."))
    footing: Counter = Field(1, description=N_("How many pushes put it in NEVÝHODNÉ."))
    finish_after: Points = Field(0, description=N_("It can be finished only at this much harm."))
    reach: Annotated[Literal["any", "close"], one_of("reach", "any", "close")] = Field(
        "any", description=N_("With close reach it cannot strike a hero in VÝHODNÉ.")
    )
    horde: Counter = Field(1, description=N_("So many members, each with this harm track, that act as one."))

    @property
    def most_harm(self) -> int:
        return self.horde * self.capacity - 1

    @property
    def must_close_in(self) -> bool:
        """Whether a hero at advantage is out of its reach."""
        return self.reach == "close" and not self.ignores_advantage
