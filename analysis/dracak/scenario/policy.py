"""How a hero chooses: named policies, a designer's lists, conditions and Python functions."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema

from dracak import limits
from dracak.scenario.fields import (
    Flag,
    Intents,
    Listed,
    Name,
    Named,
    Points,
    Position,
    Table,
    Word,
    Words,
    one_of,
    up_to,
    whole,
)
from dracak.translation import N_, _

# seize, dash and level are legal only where a scenario has an objective or levelling.
NAMED_LISTS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "steady": (("break_out", "seize", "dash", "harm"), ("press", "clean", "careful", "pay", "blood")),
    "aggressive": (("seize", "dash", "harm"), ("press", "risky_press", "risky", "pay", "ground")),
    "cautious": (("slip_out", "dash", "seize", "climb", "harm"), ("cover", "clean", "careful", "refuse", "ground")),
    "guarded": (("break_out", "seize", "dash", "harm"), ("cover", "risky_cover", "clean", "risky", "refuse", "ground")),
    "tactician": (
        ("break_out", "seize", "dash", "finish", "push", "level", "harm"),
        ("cover", "clean", "careful", "pay", "blood"),
    ),
}
LISTED_POLICIES = tuple(NAMED_LISTS)
NAMED_POLICIES = (*LISTED_POLICIES, "random")
POLICY_NAMES = (*NAMED_POLICIES, "optimal", "skilled")
TARGET_RULES = ("focus", "spread", "weakest", "dangerous")


class Lists(Table):
    """What to pick, in order of preference."""

    base: Annotated[str, one_of("policy", *POLICY_NAMES)] | None = Field(
        None, description=N_("A named policy that supplies whatever is not given here.")
    )
    intents: Intents | None = Field(
        None, description=N_("In order of preference; the hero takes the first that is allowed.")
    )
    options: Words | None = Field(
        None, description=N_("In order of preference; the hero takes the first that is on offer.")
    )
    spend: Annotated[int, whole(0, limits.MAG)] | None = Field(
        None, description=N_("How much MAG is spent on a roll; 1 if left out.")
    )
    ally: Name | None = Field(None, description=N_("Whom to help or treat first."))
    abilities: Annotated[dict[str, Flag], Named] | None = Field(
        None, description=N_("For each ability that is a choice: use it whenever possible, or never.")
    )

    @classmethod
    def _from_shorthand(cls, value: Any) -> Any:
        return {"base": value} if isinstance(value, str) else value


class When(Lists):
    """Other lists for when all of the conditions hold."""

    harm: Points | None = Field(None, description=N_("The hero has at least this much harm."))
    heavy: Points | None = Field(None, description=N_("The hero has at least this many heavy wounds."))
    position: Position | None = Field(None, description=N_("The hero is in this position."))
    threat: Flag | None = Field(None, description=N_("Whether the hero is under threat."))
    mag: Points | None = Field(None, description=N_("The hero has at least this much MAG left."))
    foe: Name | None = Field(None, description=N_("The foe of the exchange has this name."))
    foe_harm: Points | None = Field(None, description=N_("The target has at least this much harm."))
    foe_position: Position | None = Field(None, description=N_("The target is in this position."))
    heroes_out: Points | None = Field(None, description=N_("At least this many heroes no longer stand."))
    foes_out: Points | None = Field(None, description=N_("At least this many foes no longer stand."))
    progress: Points | None = Field(None, description=N_("At least this many steps of the objective are done."))
    rounds_left: Points | None = Field(
        None, description=N_("At most this many rounds remain before the deadline, this one included.")
    )


def _function_or_its_name(value: Any) -> Any:
    if callable(value) or isinstance(value, str):
        return value
    raise ValueError(_("must be a Python function"))


def _function_name(function: Any) -> str:
    return function if isinstance(function, str) else getattr(function, "__name__", "function")


class Policy(Lists):
    """A name, a designer's own lists, or a Python function of what the hero sees."""

    targets: Annotated[tuple[Name, ...], Listed] = Field((), description=N_("Foes to fight first, by name."))
    targeting: Annotated[str, one_of("targeting", *TARGET_RULES)] | None = Field(
        None, description=N_("How to pick a target among the rest.")
    )
    when: Annotated[tuple[When, ...], Field(max_length=limits.TABLE_ROWS)] = Field(
        (), description=N_("Exceptions: the first whose conditions all hold overrides the lists.")
    )
    function: (
        Annotated[
            Callable[..., Any] | str,
            PlainValidator(_function_or_its_name),
            PlainSerializer(_function_name, when_used="json"),
            WithJsonSchema({"type": "string"}),
        ]
        | None
    ) = Field(None, description=N_("Set from Python only; a saved result keeps just its name."))

    @classmethod
    def _from_shorthand(cls, value: Any) -> Any:
        if isinstance(value, Mapping) and isinstance(value.get("when"), Mapping):
            return {**value, "when": [value["when"]]}
        return {"function": value} if callable(value) else super()._from_shorthand(value)

    @property
    def tells_foes_by_name(self) -> bool:
        """Within an exchange."""
        return self.function is not None or any(when.foe for when in self.when)

    def uses(self, *names: str) -> bool:
        """Whether it ever falls back on one of these named policies."""
        return any(lists.base in names for lists in (self, *self.when))

    @property
    def label(self) -> str:
        """The policy's name, its function's name, or "custom"."""
        if self.function is not None:
            return _function_name(self.function)
        return self.base if self.base and self.model_fields_set == {"base"} else "custom"


Price = Annotated[float, up_to(100, N_("a price, in wins,"))]


class BestPlay(Table):
    """What `skilled` and `optimal` aim for, and what they may not use."""

    aim: Annotated[str, one_of("aim", "win", "standing", "balanced", "flawless")] | None = Field(
        None,
        description=N_(
            "A win, an end with no hero out, half of each, or both at once; if left out, optimal play aims at a win "
            "and skilled play at half of each."
        ),
    )
    method: Annotated[Literal["auto", "exact", "learned"], one_of("method", "auto", "exact", "learned")] = Field(
        "auto", description=N_("How skilled play is found; automatically, it is exact where that is quick.")
    )
    complication_price: Price = Field(0, description=N_("What one NEPŘÍJEMNOST costs, in wins."))
    harm_price: Price = Field(0, description=N_("What one point of ZÁSAH taken costs, in wins."))
    forbid: Annotated[tuple[Word, ...], Listed] = Field(
        (), description=N_("Options, intents, moves or abilities to do without.")
    )
