"""The move tables as data, and how a designer's changes are laid over the chapter's."""

import json
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from dracak import limits
from dracak.scenario.dice import Dice, Group
from dracak.scenario.fields import Flag, Modifier, Named, Roll, Stat, Table, Word, Words, one_of, whole
from dracak.translation import N_, _

Total = Annotated[int, whole(-limits.DICE_TOTAL, limits.DICE_TOTAL)]
CORE_BANDS = ("strong", "weak", "miss")
TABLES = ("moves", "options", "complications", "gm_moves")


class Effect(Table):
    """What a row of a move, an option, a NEPŘÍJEMNOST or a GM move does."""

    deal: Flag = Field(False, description=N_("The hero deals a hit."))
    take: Flag = Field(False, description=N_("The hero takes the foe's hit."))
    dealt: Modifier = Field(0, description=N_("Added to the strength of the hero's hit."))
    taken: Modifier = Field(0, description=N_("Added to the strength of the foe's hit."))
    hurt: Flag = Field(False, description=N_("The hero takes the foe's hit, or takes it stronger."))
    achieve: Flag | None = Field(None, description=N_("Whether the intent is achieved."))
    halve: Flag = Field(False, description=N_("A step towards an objective counts as half."))
    drop: Flag = Field(False, description=N_("The hero drops one step; offered only where they can."))
    setback: Flag = Field(False, description=N_("The GM's move against position."))
    threat: Flag = Field(False, description=N_("The hero is under threat, or hurt if they already were."))
    escape: Flag = Field(False, description=N_("A foe that flees escapes; any foe gains on its own aim."))
    foe_step: Flag = Field(False, description=N_("The foes gain a step on their own aim."))
    drive: Flag = Field(False, description=N_("The foe is driven back a step, as by a push."))
    break_cover: Flag = Field(False, description=N_("A hero at an advantage comes down to even."))
    bonus: Annotated[int, whole(0, limits.BONUS)] = Field(0, description=N_("What help adds to an ally's roll."))
    options: Words = Field((), description=N_("The hero picks one of these."))
    complication: Flag = Field(False, description=N_("A NEPŘÍJEMNOST follows."))
    gm_move: Annotated[Literal["none", "any", "hard"], one_of("GM move", "none", "any", "hard")] = Field(
        "none", description=N_("Whether a GM move follows, and whether it may be soft.")
    )
    instead: Annotated[dict[str, "Effect"], Named] = Field(
        {}, description=N_("Another effect for a given intent or move.")
    )
    remove: Flag = Field(False, description=N_("Strikes this entry from the tables."))

    @classmethod
    def _from_shorthand(cls, value: Any) -> Any:
        return {"remove": True} if value is False else value


class Band(Table):
    """A further result of a roll, tried before strong, weak and miss."""

    total: Total | None = Field(None, description=N_("The dice plus the stat reach this."))
    natural: Total | None = Field(None, description=N_("The dice alone, with no stat or bonus, reach this."))
    total_at_most: Total | None = Field(None, description=N_("The dice plus the stat come to this at most."))
    natural_at_most: Total | None = Field(
        None, description=N_("The dice alone, with no stat or bonus, come to this at most.")
    )
    like: Annotated[Word, one_of("band", *CORE_BANDS)] | None = Field(
        None, description=N_("The row that a move's row for this band builds on.")
    )

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if all(getattr(self, key) is None for key in ("total", "natural", "total_at_most", "natural_at_most")):
            raise ValueError(_("needs total, natural, total_at_most or natural_at_most"))
        return self

    @property
    def from_below(self) -> bool:
        return self.total is None and self.natural is None

    @property
    def base(self) -> str:
        return self.like or ("miss" if self.from_below else "strong")


Effects = Annotated[dict[str, Effect], Named]


class Rules(Table):
    """Dice, thresholds, optional rules and changes to the move tables."""

    dice: Roll = Field(Dice((Group(2, 6),)), description=N_("The dice of every roll."))
    strong: Total = Field(10, description=N_("The least total for a strong hit, the chapter's 10+."))
    weak: Total = Field(7, description=N_("The least total for a weak hit, the chapter's 7–9."))
    trauma: Annotated[int, whole(0, limits.STAT)] = Field(
        1, description=N_("Taken off the attack stat for each heavy wound.")
    )
    hurt: Annotated[int, whole(0, limits.STAT)] = Field(
        1, description=N_("What being hurt adds to a hit that is already being taken.")
    )
    linked_positions: Flag = Field(False, description=N_("One side's advantage is the other's disadvantage."))
    get_free_first: Flag = Field(False, description=N_("A hero at a disadvantage cannot simply attack."))
    levelling: Flag = Field(False, description=N_("A hero may try to gain the same advantage as the foe."))
    retreat: Flag = Field(False, description=N_("A hero may try to withdraw from the fight."))
    help: Flag = Field(False, description=N_("A hero may help an ally's next roll."))
    first_aid: Flag = Field(False, description=N_("A hero may give first aid, which ends a trauma."))
    help_stat: Stat | None = Field(None, description=N_("Rolled to help; the attack stat if left out."))
    first_aid_stat: Stat = Field("INT", description=N_("Rolled to give first aid."))
    bands: Annotated[dict[str, Band], Named] = Field(
        {}, description=N_("Further results of a roll, such as a critical hit.")
    )
    moves: Annotated[dict[str, Effects], Named] = Field({}, description=N_("What each result of each move does."))
    options: Effects = Field({}, description=N_("What each option that a hero can pick does."))
    complications: Effects = Field({}, description=N_("What each kind of NEPŘÍJEMNOST does."))
    gm_moves: Effects = Field({}, description=N_("What each hard GM move does."))


def overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, table within table."""
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = overlay(merged[key], value) if both_tables else value
    return merged


@cache
def chapter() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("chapter.toml").read_text(encoding="utf-8"))


def in_force(*layers: Rules | None) -> Rules:
    """The chapter's tables with each layer of changes on top."""
    return _in_force(tuple(layer.model_dump_json(exclude_unset=True) for layer in layers if layer))


@lru_cache(maxsize=256)
def _in_force(layers: tuple[str, ...]) -> Rules:
    merged = chapter()
    for layer in layers:
        merged = overlay(merged, json.loads(layer))
    rules = Rules.model_validate(merged)
    moves = {
        move: rows
        | {
            name: overlay(rows[band.base], rows.get(name, {}))
            for name, band in rules.bands.items()
            if band.base in rows
        }
        for move, rows in merged["moves"].items()
    }
    return Rules.model_validate(merged | {"moves": moves})
