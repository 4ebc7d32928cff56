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
from dracak.scenario.fields import Modifier, Named, Roll, Stat, Table, Word, Words, one_of, whole

Total = Annotated[int, whole(-limits.DICE_TOTAL, limits.DICE_TOTAL)]
CORE_BANDS = ("strong", "weak", "miss")
TABLES = ("moves", "options", "complications", "gm_moves")


class Effect(Table):
    """What a row of a move, an option, a NEPŘÍJEMNOST or a GM move does."""

    deal: bool = Field(False, description="The hero deals a hit.")
    take: bool = Field(False, description="The hero takes the foe's hit.")
    dealt: Modifier = Field(0, description="Added to the strength of the hero's hit.")
    taken: Modifier = Field(0, description="Added to the strength of the foe's hit.")
    hurt: bool = Field(False, description="The hero takes the foe's hit, or takes it stronger.")
    achieve: bool | None = Field(None, description="Whether the intent is achieved.")
    halve: bool = Field(False, description="A step towards an objective counts as half.")
    drop: bool = Field(False, description="The hero drops one step; offered only where they can.")
    setback: bool = Field(False, description="The GM's move against position.")
    threat: bool = Field(False, description="The hero is under threat, or hurt if they already were.")
    escape: bool = Field(False, description="A foe that flees escapes; any foe gains on its own aim.")
    foe_step: bool = Field(False, description="The foes gain a step on their own aim.")
    drive: bool = Field(False, description="The foe is driven back a step, as by a push.")
    break_cover: bool = Field(False, description="A hero at an advantage comes down to even.")
    bonus: Annotated[int, whole(0, limits.BONUS)] = Field(0, description="What help adds to an ally's roll.")
    options: Words = Field((), description="The hero picks one of these.")
    complication: bool = Field(False, description="A NEPŘÍJEMNOST follows.")
    gm_move: Annotated[Literal["none", "any", "hard"], one_of("GM move", "none", "any", "hard")] = Field(
        "none", description="A GM move follows: soft or hard (any), or hard."
    )
    instead: Annotated[dict[str, "Effect"], Named] = Field({}, description="Another effect for a given intent or move.")
    remove: bool = Field(False, description="Strikes this entry from the tables.")

    @classmethod
    def _from_shorthand(cls, value: Any) -> Any:
        return {"remove": True} if value is False else value


class Band(Table):
    """A further result of a roll, tried before strong, weak and miss."""

    total: Total | None = Field(None, description="The dice plus the stat reach this.")
    natural: Total | None = Field(None, description="The dice alone, with no stat or bonus, reach this.")
    total_at_most: Total | None = None
    natural_at_most: Total | None = None
    like: Annotated[Word, one_of("band", *CORE_BANDS)] | None = Field(
        None, description="The row that a move's row for this band builds on."
    )

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if all(getattr(self, key) is None for key in ("total", "natural", "total_at_most", "natural_at_most")):
            raise ValueError("needs total, natural, total_at_most or natural_at_most")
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

    dice: Roll = Dice((Group(2, 6),))
    strong: Total = Field(10, description="The total for a strong hit.")
    weak: Total = Field(7, description="The total for a weak hit.")
    trauma: Annotated[int, whole(0, limits.STAT)] = Field(1, description="Lost for each heavy wound.")
    hurt: Annotated[int, whole(0, limits.STAT)] = Field(1, description="What being hurt adds to a hit.")
    linked_positions: bool = Field(False, description="One side's advantage is the other's disadvantage.")
    get_free_first: bool = Field(False, description="A hero at a disadvantage cannot simply attack.")
    levelling: bool = Field(False, description="Allows the intent level.")
    retreat: bool = Field(False, description="Allows the intent withdraw.")
    help: bool = Field(False, description="Allows the intent help.")
    first_aid: bool = Field(False, description="Allows the intent first_aid.")
    help_stat: Stat | None = Field(None, description="Rolled to help; the attack stat if left out.")
    first_aid_stat: Stat = "INT"
    bands: Annotated[dict[str, Band], Named] = Field({})
    moves: Annotated[dict[str, Effects], Named] = Field({})
    options: Effects = Field({})
    complications: Effects = Field({})
    gm_moves: Effects = Field({})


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
