"""A whole scenario."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, ModelWrapValidatorHandler, ValidationInfo, model_validator

from dracak import limits
from dracak.errors import InputError
from dracak.scenario import checks, paths, titles
from dracak.scenario.abilities import Ability, switched_on
from dracak.scenario.changes import Change, changes_at
from dracak.scenario.combatants import Combatant, Hero
from dracak.scenario.encounters import Campaign, Scene
from dracak.scenario.fields import Chance, Listed, Name, Values, explained, one_of, whole
from dracak.scenario.formulas.arithmetic import LEVEL
from dracak.scenario.formulas.recipes import FIRST_LEVEL, Calculation, Recipe
from dracak.scenario.gm import GM, IDLE_KINDS
from dracak.scenario.house_rules import Rules, in_force
from dracak.scenario.includes import may_include, resolve_includes
from dracak.scenario.nesting import refusal
from dracak.scenario.policy import TARGET_RULES, BestPlay, Policy
from dracak.scenario.respelling import all_in_english
from dracak.scenario.vocabulary import proper_key
from dracak.translation import N_, _

FORMAT_VERSION = 1


class Scenario(Scene):
    """One fight, or a campaign of them. It never changes: `vary` makes a changed copy."""

    format: Annotated[int, whole(1, FORMAT_VERSION)] = Field(1, description=N_("The version of the file format."))
    values: Values = Field({}, description=N_("Named numbers that formulas can go by, such as the level."))
    heroes: Annotated[tuple[Hero, ...], Field(max_length=limits.HEROES)] = Field(
        (), description=N_("The players' characters.")
    )
    policy: Policy = Field(
        default_factory=lambda: Policy(base="skilled"),
        description=N_("How every hero chooses who has no policy of their own."),
    )
    skill: Chance = Field(
        1, description=N_("In skilled play, the chance that a choice is the skilled one, and not random.")
    )
    targeting: Annotated[str, one_of("targeting", *TARGET_RULES, "free")] | None = Field(
        None, description=N_("One rule by which every hero picks a target; if it is free, each policy decides.")
    )
    turn_order: Annotated[tuple[Name, ...], Listed] = Field((), description=N_("Heroes who act first, by name."))
    max_exchanges: Annotated[int, whole(1, limits.EXCHANGES)] = Field(
        1000, description=N_("A fight that is not over after so many exchanges counts as undecided.")
    )
    gm: GM = Field(default_factory=GM, description=N_("How the GM chooses."))
    rules: Rules = Field(
        default_factory=Rules, description=N_("Changes to the chapter's dice and moves, and optional rules.")
    )
    best_play: BestPlay = Field(
        default_factory=BestPlay, description=N_("What skilled and optimal play aim for, and what they may not use.")
    )
    campaign: Campaign | None = Field(None, description=N_("Fight after fight, until a hero is out."))

    @cached_property
    def source(self) -> str:
        """The file or preset that it came from, for messages. Validation fills it in."""
        return "scenario"

    @cached_property
    def is_derived(self) -> bool:
        """Whether dracak made it from a designer's scenario, by leaving out heroes, encounters or rules.

        A policy may then speak of an ally, a deadline or a wound that is no longer there, and that is no mistake.
        """
        return False

    @cached_property
    def recipe(self) -> Recipe:
        """Validation fills it in."""
        return Recipe()

    @model_validator(mode="wrap")
    @classmethod
    def _worked_out(cls, data: Any, validate: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Self:
        if not isinstance(data, Mapping):
            return validate(data)
        source = (info.context or {}).get("source", cls.__name__)
        data = all_in_english(paths.editable(data), source)
        calculation = Calculation(data, cls, source)
        with explained(source, retold=calculation.retold):
            scenario = validate(data)
        scenario.__dict__["recipe"] = calculation.recipe
        return scenario

    @model_validator(mode="after")
    def _fits_together(self, info: ValidationInfo) -> Self:
        self.__dict__.update(info.context or {})
        if found := list(checks.problems(self)):
            raise refusal(self.source, found)
        return self

    @classmethod
    def from_data(cls, data: Mapping[str, Any], source: str = "scenario", is_derived: bool = False) -> Self:
        """From plain data shaped like the file. It reads no other file, so `use` is not allowed."""
        if "heroes" not in data and {"weapon", "heroes"} & {proper_key(str(key)) for key in data} == {"weapon"}:
            cure = _('name it in a scenario, like heroes = ["this-file.toml"]')
            raise InputError(
                _("{source}: this describes one hero or foe, not a whole fight; {cure}", source=source, cure=cure)
            )
        with explained(source):
            return cls.model_validate(data, context={"source": source, "is_derived": is_derived})

    def written(self, mode: str = "python") -> dict[str, Any]:
        """Only what was given, as plain data, with its formulas."""
        return self.recipe.put_back(self.model_dump(mode=mode, exclude_unset=True))

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A copy that is changed without `vary` keeps its numbers, and not their formulas."""
        copy = super().model_copy(update=update, deep=deep)
        if update:
            copy.__dict__["recipe"] = Recipe()
        return copy

    def derived(self) -> Self:
        """The same scenario, for a study to make variants of."""
        copy = self.model_copy()
        copy.__dict__["is_derived"] = True
        return copy

    def vary(self, changes: Mapping[str, Any]) -> Self:
        """A copy with values changed by path: `{"heroes.0.stats.SIL": 2, "Skřet.weapon": "1d6"}`.

        None takes a value away, and a dict is laid over the table that is there. Setting `policy` or `skill`
        sets every hero's, since a hero's own would hide it. A title goes with the combatants that it was written for.
        """
        if not isinstance(changes, Mapping):
            raise InputError(_('changes: give a dict, like {{"heroes.0.weapon": 3}}, not {changes!r}', changes=changes))
        if not changes:
            return self
        data = self.written()
        titles.pin(data)
        named = {paths.first_key(data, str(path)) for path in changes}
        overriding = {f"heroes.*.{key}": None for key in ("policy", "skill") if key in named}
        made: list[Change] = []
        for path, value in (*overriding.items(), *changes.items()):
            for change in (own := changes_at(data, path, value, self.source)):
                if change.value is not None:
                    change.refuse_to_undo(made, self.source)
                    made.append(change)
                keys = change.keys
                if len(keys) == 3 and keys[0] == "gm" and not paths.value_at(data, keys[:2]):
                    # One weight alone would replace the whole default table.
                    paths.assign(data, keys[:2], self.gm_weights(GM()).get(str(keys[1]), {}), self.source)
                paths.assign(data, keys, change.value, self.source)
            # At once, so that a later path can reach into what this one brought in.
            if any(may_include(change.keys, change.value) for change in own):
                data = resolve_includes(data, Path(self.source).parent, self.source)
        titles.release(data)
        return self.from_data(data, self.source, self.is_derived)

    def with_policy(self, policy: Any) -> Self:
        """A copy in which every hero follows `policy`: a name, lists or a function."""
        return self.vary({"policy": policy})

    def value_at(self, path: str) -> Any:
        """The value in force at a path of `vary`, or None; the first, if the path names several."""
        data = self.recipe.with_dormant(self.in_full())
        data["values"].setdefault(LEVEL, FIRST_LEVEL)
        return paths.value_at(data, paths.locate(data, path, self.source)[0])

    def in_full(self) -> dict[str, Any]:
        """As plain data, with every default filled in."""
        data = self.model_dump(mode="json")
        data["gm"] |= self.gm_weights()
        data["rules"] = in_force(self.rules).model_dump(mode="json")
        return data

    def gm_weights(self, gm: GM | None = None) -> dict[str, dict[str, float]]:
        rules = in_force(self.rules)
        kinds = {
            "complications": [kind for kind, effect in rules.complications.items() if not effect.remove],
            "hard_moves": [kind for kind, effect in rules.gm_moves.items() if not effect.remove],
            "idle": list(IDLE_KINDS),
        }
        return {table: (gm or self.gm).weights(table, names) for table, names in kinds.items()}

    def rules_for(self, hero: Hero) -> Rules:
        return in_force(self.rules, hero.rules)

    def abilities_of(self, combatant: Combatant) -> list[Ability]:
        """With those that optional rules give a hero."""
        optional = switched_on(self.rules_for(combatant)) if isinstance(combatant, Hero) else []
        return [*optional, *combatant.abilities]

    def policy_for(self, hero: Hero) -> Policy:
        return hero.policy or self.policy

    def skill_of(self, hero: Hero) -> float:
        """Only `skilled` ever slips."""
        if not self.policy_for(hero).uses("skilled"):
            return 1.0
        return self.skill if hero.skill is None else hero.skill

    @property
    def policy_label(self) -> str:
        """The heroes' policies by name, each once."""
        return ", ".join(dict.fromkeys(self.policy_for(hero).label for hero in self.heroes))

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return (self, *(self.campaign.encounters if self.campaign else ()))

    @property
    def has_targets_to_pick(self) -> bool:
        return any(scene.has_several_foes for scene in self.scenes)

    def first_fight(self) -> Scene:
        """The fight that metrics describe: the scenario's own, or else its campaign's first."""
        if self.campaign and self.campaign.encounters and not (self.foes or self.script or self.objective):
            return self.campaign.encounters[0]
        return self
