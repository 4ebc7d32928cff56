"""Abilities that are sound in themselves, but can never trigger for this owner or in this scenario."""

from collections.abc import Iterator
from math import lcm
from typing import TYPE_CHECKING

from dracak import limits
from dracak.scenario.abilities import Ability
from dracak.scenario.combatants import Combatant, Hero
from dracak.scenario.czech import typed
from dracak.scenario.encounters import Scene
from dracak.scenario.house_rules import CORE_BANDS
from dracak.scenario.places import combatants_by_place, scenes_by_prefix
from dracak.scenario.triggers import HEROES_OWN, Condition, Trigger
from dracak.scenario.words import INITIATIVE, INTENTS, looks_like, readings, unknown
from dracak.translation import _, current

if TYPE_CHECKING:
    from dracak.scenario.model import Scenario

Problems = Iterator[tuple[str, str]]


def every_ability(scenario: "Scenario") -> list[Ability]:
    """The optional rules that are abilities too."""
    return [ability for owner in combatants_by_place(scenario).values() for ability in scenario.abilities_of(owner)]


def choice_words(scenario: "Scenario") -> list[str]:
    """What a policy can be told to use or to leave: the actions and choices of abilities."""
    return [
        ability.intent_of(trigger)
        for ability in (*every_ability(scenario), *(ability for _place, ability in scenario.recipe.dormant))
        for trigger in ability.parsed
        if trigger.is_optional
    ]


def problems(scenario: "Scenario") -> Problems:
    if not any(owner.abilities for owner in combatants_by_place(scenario).values()):
        return
    for prefix, scene in scenes_by_prefix(scenario).items():
        yield from _of_a_fight(prefix, scene, scenario)
    known = _known_words(scenario)
    for place, owner in combatants_by_place(scenario).items():
        words = [ability.word for ability in scenario.abilities_of(owner)]
        for number, ability in enumerate(owner.abilities):
            messages = [_for_owner(ability, trigger, owner) for trigger in ability.parsed]
            messages += [_unknown_word(trigger, known) for trigger in ability.parsed]
            if words.count(ability.word) > 1:
                messages.append(_("is given twice; give one of them another name"))
            for message in dict.fromkeys(filter(None, messages)):
                yield (
                    f"{place}.abilities.{number}",
                    _("{ability} {message}", ability=_name_of(ability), message=message),
                )


def _name_of(ability: Ability) -> str:
    return ability.czech.get(ability.word, ability.name) if current() == "cs" else ability.name


def _of_a_fight(prefix: str, scene: Scene, scenario: "Scenario") -> Problems:
    triggers = [each for owner in (*scenario.heroes, *scene.foes) for one in owner.abilities for each in one.parsed]
    periods = [each.every for one in triggers for each in (one.only_if, one.sensible) if each and each.every]
    if lcm(*periods) > limits.SCRIPT_ROUNDS:
        message = _("the abilities' rhythms (every) repeat only after {rounds} rounds", rounds=lcm(*periods))
        yield (
            f"{prefix}foes",
            _(
                "{message}, past the limit of {limit}; make some of them alike",
                message=message,
                limit=limits.SCRIPT_ROUNDS,
            ),
        )
    waits = [any(trigger.wait for ability in foe.abilities for trigger in ability.parsed) for foe in scene.foes]
    if waits and all(waits):
        yield f"{prefix}foes", _("every foe waits to arrive, so there is no fight; let one be there from the start")
    elif any(waits) != any(trigger.arrive for trigger in triggers):
        lack = _("a foe waits, but nothing can ever bring it in") if any(waits) else _("no foe waits to be brought in")
        yield f"{prefix}foes", _("{lack}; wait = true and arrive = true need each other", lack=lack)


def _for_owner(ability: Ability, trigger: Trigger, owner: Combatant) -> str | None:
    if trigger.is_optional and ability.intent_of(trigger) in (*INTENTS, "avoid"):
        return _(
            "is chosen as {intent}, which is one of the game's intents; rename it",
            intent=typed(ability.intent_of(trigger), "intent"),
        )
    is_hero = isinstance(owner, Hero)
    if ability.per == "campaign" and not is_hero:
        return _('has per = "campaign", but a foe is fresh in each fight; leave it out')
    if trigger.during:
        # It belongs to whoever is given the status.
        givers = [giver for giver in ability.parsed if giver.give == trigger.during]
        sides = {is_hero != (giver.to in ("opponent", "enemies", "other_enemies")) for giver in givers}
        if len(sides) > 1 or any(giver.during for giver in givers):
            return None
        (is_hero,) = sides
    concerns_a_hero = is_hero != (trigger.whose == "enemy")
    needs_mag = (trigger.cost.mag or trigger.only_if.mag) and not (trigger.during and is_hero)
    reasons = {
        _("a foe has no {on} of its own, since the GM never rolls", on=typed(trigger.on, "trigger")): (
            trigger.on in HEROES_OWN and not concerns_a_hero
        ),
        _("only a foe can be a danger, wait or be brought in"): (
            is_hero and (trigger.danger or trigger.wait or trigger.arrive)
        ),
        _("only a foe can be ambushed"): trigger.ambushed and concerns_a_hero,
        _("only a hero can be pinned, or have a hit intercepted"): (
            (trigger.pinned or trigger.intercept) and not concerns_a_hero
        ),
        _("it needs a hero with a pool of MAG, like mag = 3"): needs_mag and getattr(owner, "mag", None) is None,
    }
    return next((_("can never trigger: {reason}", reason=reason) for reason, holds in reasons.items() if holds), None)


def _known_words(scenario: "Scenario") -> dict[str, set[str]]:
    triggers = [trigger for ability in every_ability(scenario) for trigger in ability.parsed]
    dangers = [trigger.danger for trigger in triggers] + [
        each.danger for scene in scenario.scenes for each in scene.script
    ]
    kinds = [owner.harm_kind for owner in combatants_by_place(scenario).values()] + [
        trigger.harm_kind for trigger in triggers
    ]
    kinds += [danger.harm_kind for danger in dangers if danger]
    return {
        "status": {trigger.give for trigger in triggers if trigger.give},
        "band": {*CORE_BANDS, *(band for hero in scenario.heroes for band in scenario.rules_for(hero).bands)},
        "kind of harm": {*INITIATIVE, *filter(None, kinds)},
        "intent": {*INTENTS, "avoid", *choice_words(scenario)},
    }


def _unknown_word(trigger: Trigger, known: dict[str, set[str]]) -> str | None:
    conditions = (trigger.only_if, trigger.sensible or Condition())
    states = [state for each in conditions for state in (each, each.opponent, each.target) if state]
    spoken_of: dict[str, list[str | None]] = {
        "status": [trigger.end, *(word for state in states for word in (state.has, state.lacks))],
        # A kind that nobody here deals is no mistake, since the owner may meet it elsewhere. A slip is.
        "kind of harm": [
            kind
            for kind in trigger.only_if.harm_kind
            if kind not in readings("kind of harm") and looks_like(kind, known["kind of harm"])
        ],
        "band": list(trigger.only_if.band),
        "intent": list(trigger.only_if.intent),
    }
    for what, words in spoken_of.items():
        for word in words:
            if word and word not in known[what]:
                return _("speaks of an {problem}", problem=unknown(what, word, sorted(known[what])))
    return None
