"""An ability as a designer writes it: a name, uses, parameters, and triggers that may speak of them as "$name"."""

import json
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationError, model_validator

from dracak import limits
from dracak.scenario.czech import typed
from dracak.scenario.fields import Level, Name, Named, Table, explain, one_of, respell, whole
from dracak.scenario.house_rules import Rules
from dracak.scenario.presets import FOLDER
from dracak.scenario.toml_file import read_toml
from dracak.scenario.triggers import HEROES_OWN, Trigger
from dracak.scenario.words import fold, unknown
from dracak.translation import N_, _

SWITCHES = ("levelling", "retreat", "help", "first_aid")
"""The keys of [rules] that give every hero the ability of that name in shipped/optional."""


class _Filled(Table):
    triggers: tuple[Trigger, ...]


def parameter_in(value: Any) -> str | None:
    return fold(value.strip()[1:]) if isinstance(value, str) and value.strip().startswith("$") else None


def _places(value: Any, place: tuple[str | int, ...] = ()) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Where each parameter is spoken of."""
    if len(place) > limits.NESTING:
        raise ValueError(_("is nested deeper than the limit of {limit}", limit=limits.NESTING))
    if (name := parameter_in(value)) is not None:
        yield place, name
    elif isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _places(inner, (*place, fold(str(key))))
    elif isinstance(value, list | tuple):
        for number, inner in enumerate(value):
            yield from _places(inner, (*place, number))


def parameters_in(value: Any, depth: int = 0) -> set[str]:
    """Those that are spoken of anywhere in plain data, however unsound it is."""
    if isinstance(value, Mapping | list | tuple) and depth < limits.NESTING:
        inner = value.values() if isinstance(value, Mapping) else value
        return set().union(*(parameters_in(each, depth + 1) for each in inner))
    return {name} if (name := parameter_in(value)) else set()


def _filled(value: Any, parameters: Mapping[str, Any]) -> Any:
    if isinstance(value, Mapping):
        return {key: _filled(inner, parameters) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_filled(inner, parameters) for inner in value]
    return value if (name := parameter_in(value)) is None else parameters[name]


class Ability(Table):
    """A class move or a monster move. Any further key is a parameter."""

    model_config = ConfigDict(extra="allow")

    name: Name = Field(description=N_("What it is called in results."))
    uses: Annotated[int, whole(0, limits.COUNTER)] | None = Field(
        None, description=N_("How many uses its triggers have to spend.")
    )
    per: Annotated[Literal["fight", "campaign"], one_of("span", "fight", "campaign")] = Field(
        "fight", description=N_("How long the uses must last.")
    )
    from_level: Level | None = Field(None, description=N_("Its owner has it from this level on."))
    to_level: Level | None = Field(None, description=N_("Its owner has it up to this level."))
    czech: Annotated[dict[str, Name], Named] = Field({}, description=N_("Czech for its name and its statuses."))
    triggers: Annotated[tuple[dict[str, Any], ...], Field(max_length=limits.TRIGGERS)] = Field(
        description=N_("What it does: when, on what condition, at what cost and to what effect.")
    )

    @model_validator(mode="before")
    @classmethod
    def _proper_keys(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return value
        table = respell(value)
        if "on" in table and "triggers" not in table:
            raise ValueError(_('what it does goes in a list, like triggers = [{{ on = "hit", dealt = 1 }}]'))
        if isinstance(table.get("triggers"), Mapping):
            table["triggers"] = [table["triggers"]]
        return table

    @property
    def parameters(self) -> dict[str, Any]:
        return self.model_extra or {}

    @property
    def _values(self) -> dict[str, Any]:
        return self.parameters | ({} if self.uses is None else {"uses": self.uses})

    @property
    def word(self) -> str:
        """Its name as policies and paths know it."""
        return fold(self.name)

    @cached_property
    def parsed(self) -> tuple[Trigger, ...]:
        """The triggers, with the parameters filled in."""
        return _Filled.model_validate({"triggers": _filled(self.triggers, self._values)}).triggers

    @cached_property
    def _identity(self) -> str:
        return json.dumps(self.model_dump(), sort_keys=True, default=str)

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ability) and self._identity == other._identity

    def is_had_at(self, level: float) -> bool:
        return (self.from_level or 0) <= level <= (limits.LEVEL if self.to_level is None else self.to_level)

    def intent_of(self, trigger: Trigger) -> str:
        return trigger.intent or self.word

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.triggers:
            raise ValueError(_('it can never trigger; add triggers, like [{{ on = "hit", dealt = 1 }}]'))
        places = dict(_places(self.triggers, ("triggers",)))
        for key in self.parameters.keys() - places.values():
            raise ValueError(
                unknown("key", key, [*places.values(), *type(self).model_fields], within="key of an ability")
            )
        for name in set(places.values()) - self._values.keys():
            raise ValueError(_('its triggers speak of "${name}"; give it a value, like {name} = 1', name=name))
        try:
            triggers = self.parsed
        except ValidationError as error:
            # A wrong parameter is named as the designer wrote it, not by the place where it is used.
            for mistake in error.errors():
                if parameter := places.get(mistake["loc"]):
                    raise ValueError(f"{typed(parameter, 'key of an ability')}: {explain(mistake)[1]}") from None
            raise
        if problem := self._problem(triggers):
            raise ValueError(problem)
        return self

    def _problem(self, triggers: tuple[Trigger, ...]) -> str | None:
        spenders = [trigger for trigger in triggers if trigger.cost.uses]
        before_the_hits = [trigger for trigger in spenders if trigger.on in HEROES_OWN]
        stacking = {trigger.give for trigger in triggers if trigger.stacks}
        given = {trigger.give for trigger in triggers}
        intents = [self.intent_of(trigger) for trigger in triggers if trigger.on == "action"]
        for status in {trigger.during for trigger in triggers} - given - {None}:
            return _(
                'during = "{status}" can never hold, since none of its triggers has give = "{status}"', status=status
            )
        mistakes = {
            N_("it is had at no level; put from_level below to_level"): not self.is_had_at(self.from_level or 0),
            N_("a trigger costs uses, but it has none; add uses = 1"): spenders and self.uses is None,
            N_("nothing spends its uses; give a trigger cost = {{ uses = 1 }}"): self.uses is not None and not spenders,
            N_("per says how long its uses last; add uses"): self.per != "fight" and self.uses is None,
            N_("used_up can never change; add uses"): (
                self.uses is None and any(trigger.only_if.used_up is not None for trigger in triggers)
            ),
            N_("two of its triggers could spend the same last use on one roll; make each an ability of its own"): (
                len(before_the_hits) > 1
                and any(
                    each.is_decided_in_the_exchange or (each.on == "roll" and each.roll) for each in before_the_hits
                )
            ),
            N_('pinned leaves a hero only this ability\'s actions; add one, with on = "action"'): (
                any(trigger.pinned for trigger in triggers) and not intents
            ),
            N_("again and danger cannot stack; give the status no stacks"): any(
                trigger.during in stacking and (trigger.again or trigger.danger) for trigger in triggers
            ),
            N_("it has more than one choice; make each an ability of its own"): (
                sum(trigger.is_decided_in_the_exchange for trigger in triggers) > 1
            ),
            N_("two of its actions have one name; give each an intent of its own"): len(set(intents)) < len(intents),
        }
        return next((_(message) for message, is_made in mistakes.items() if is_made), None)


def switched_on(rules: Rules) -> list[Ability]:
    """The optional rules that are abilities. Their parameters are the keys of [rules] with the same names."""
    return [
        _optional(switch, tuple((name, getattr(rules, name)) for _, name in _places(_optional_data(switch))))
        for switch in SWITCHES
        if getattr(rules, switch)
    ]


@cache
def _optional_data(switch: str) -> dict[str, Any]:
    return read_toml(FOLDER / "optional" / f"{switch}.toml")


@cache
def _optional(switch: str, parameters: tuple[tuple[str, Any], ...]) -> Ability:
    return Ability.model_validate(_optional_data(switch) | dict(parameters))
