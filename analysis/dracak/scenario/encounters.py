"""What the heroes meet: foes, a script and an objective, once or as a campaign."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, WithJsonSchema, model_validator

from dracak import limits
from dracak.scenario.combatants import Foe
from dracak.scenario.fields import (
    Counter,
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
from dracak.scenario.words import fold


class ScriptRound(Table):
    """What is imposed at the start of one round."""

    heroes: Position | None = None
    foes: Position | None = None
    ambush: bool = False
    danger: Danger | None = None


class Objective(Table):
    """What the fight is about."""

    steps: Counter | None = Field(None, description="So many achieved intents win the fight.")
    by: Annotated[Literal["force", "navzdory", "either"], one_of("way", "force", "navzdory", "either")] = Field(
        "either", description="force allows the intent seize, navzdory the intent dash."
    )
    stat: Stat = Field("OBR", description="Rolled for dash.")
    kind: Annotated[Literal["seize", "stop"], one_of("kind", "seize", "stop")] = Field(
        "seize", description="Force works at range only to stop a foe."
    )
    deadline: Annotated[int, whole(1, limits.SCRIPT_ROUNDS)] | None = Field(
        None, description="The fight is lost if it is not over after this round."
    )
    foe_steps: Counter | None = Field(None, description="So many missed attacks lose the fight.")

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.steps or self.deadline or self.foe_steps):
            raise ValueError("needs steps, deadline or foe_steps")
        return self


class Scene(Table):
    title: Text = ""
    foes: Annotated[tuple[Foe, ...], Field(max_length=limits.FOES)] = ()
    script: Annotated[tuple[ScriptRound, ...], Field(max_length=limits.SCRIPT_ROUNDS)] = ()
    objective: Objective | None = None

    @property
    def has_several_foes(self) -> bool:
        return sum(foe.count for foe in self.foes) > 1


class Encounter(Scene):
    """One fight of a campaign."""

    weight: Weight = Field(1, description='How often it is drawn, with order = "random".')


def _recovery(value: Any) -> int | str:
    if isinstance(value, str) and fold(value) == "full":
        return "full"
    try:
        return whole_number(value, 0, limits.POINTS)
    except ValueError as error:
        raise ValueError(f'{error}; or write "full"') from None


Recovery = Annotated[
    int | Literal["full"],
    PlainValidator(_recovery),
    WithJsonSchema({"anyOf": [whole_schema(0, limits.POINTS), word_schema(["full"])]}),
]


class Campaign(Table):
    """Fight after fight, until a hero is out."""

    heal: Recovery = Field(0, description="Points of endurance, or wounds, recovered between fights.")
    mag: Recovery = Field("full", description="MAG recovered between fights.")
    max_fights: Annotated[int, whole(1, limits.CAMPAIGN_FIGHTS)] = 100
    encounters: Annotated[tuple[Encounter, ...], Field(max_length=limits.ENCOUNTERS)] = ()
    order: Annotated[Literal["listed", "random"], one_of("order", "listed", "random")] = Field(
        "listed", description="listed goes round the encounters in turn; random draws by weight."
    )
