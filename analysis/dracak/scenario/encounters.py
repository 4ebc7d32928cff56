"""What the heroes meet: foes, a script and an objective, once or as a campaign."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, WithJsonSchema, model_validator

from dracak import limits
from dracak.scenario.combatants import Foe
from dracak.scenario.fields import (
    Counter,
    Flag,
    Position,
    Stat,
    Table,
    Text,
    Weight,
    one_of,
    whole,
    whole_number,
    whole_schema,
    word_schema,
)
from dracak.scenario.triggers import Danger
from dracak.scenario.words import fold, readings
from dracak.translation import N_, _


class ScriptRound(Table):
    """What is imposed at the start of one round."""

    heroes: Position | None = Field(
        None, description=N_("The position that the heroes are put in as this round starts.")
    )
    foes: Position | None = Field(None, description=N_("The position that the foes are put in as this round starts."))
    ambush: Flag = Field(False, description=N_("The foes do not fight back in this round."))
    danger: Danger | None = Field(None, description=N_("A trap or hazard that each hero must avoid."))


class Objective(Table):
    """What the fight is about."""

    steps: Counter | None = Field(None, description=N_("So many achieved intents win the fight."))
    by: Annotated[Literal["force", "navzdory", "either"], one_of("way", "force", "navzdory", "either")] = Field(
        "either", description=N_("Whether steps are gained by force, by NAVZDORY, or by either.")
    )
    stat: Stat = Field("OBR", description=N_("Rolled to dash for the objective."))
    kind: Annotated[Literal["seize", "stop"], one_of("kind", "seize", "stop")] = Field(
        "seize", description=N_("Force works at range only to stop a foe.")
    )
    deadline: Annotated[int, whole(1, limits.SCRIPT_ROUNDS)] | None = Field(
        None, description=N_("The fight is lost if it is not over after this round.")
    )
    foe_steps: Counter | None = Field(None, description=N_("So many missed attacks lose the fight."))

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.steps or self.deadline or self.foe_steps):
            raise ValueError(_("needs steps, deadline or foe_steps"))
        return self


class Scene(Table):
    title: Text = Field("", description=N_("What the fight is called; if left out, it goes by who fights."))
    foes: Annotated[tuple[Foe, ...], Field(max_length=limits.FOES)] = Field(
        (), description=N_("Whom the heroes fight.")
    )
    script: Annotated[tuple[ScriptRound, ...], Field(max_length=limits.SCRIPT_ROUNDS)] = Field(
        (), description=N_("What is imposed at the start of each round, from the first on.")
    )
    objective: Objective | None = Field(None, description=N_("What the fight is about, besides defeating the foes."))

    @property
    def has_several_foes(self) -> bool:
        return sum(foe.count for foe in self.foes) > 1


class Encounter(Scene):
    """One fight of a campaign."""

    weight: Weight = Field(1, description=N_("How often it is drawn, if the order is random."))


def _recovery(value: Any) -> int | str:
    if isinstance(value, str) and fold(value) == "full":
        return "full"
    try:
        return whole_number(value, 0, limits.POINTS)
    except ValueError as error:
        raise ValueError(_('{error}; or write "full"', error=error)) from None


Recovery = Annotated[
    int | Literal["full"],
    PlainValidator(_recovery),
    WithJsonSchema({"anyOf": [whole_schema(0, limits.POINTS), word_schema(["full"], readings("recovery"))]}),
]


class Campaign(Table):
    """Fight after fight, until a hero is out."""

    heal: Recovery = Field(0, description=N_("Points of endurance, or wounds, recovered between fights."))
    mag: Recovery = Field("full", description=N_("MAG recovered between fights."))
    max_fights: Annotated[int, whole(1, limits.CAMPAIGN_FIGHTS)] = Field(
        100, description=N_("The campaign ends after so many fights at the latest.")
    )
    encounters: Annotated[tuple[Encounter, ...], Field(max_length=limits.ENCOUNTERS)] = Field(
        (), description=N_("The fights that are met; if left out, the scenario's own again and again.")
    )
    order: Annotated[Literal["listed", "random"], one_of("order", "listed", "random")] = Field(
        "listed", description=N_("Whether the encounters come round in turn, or are drawn by weight.")
    )
