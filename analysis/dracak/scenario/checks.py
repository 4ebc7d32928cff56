"""Mistakes that show only when the tables of a scenario are read together."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING

from dracak import limits
from dracak.scenario import ability_checks
from dracak.scenario.combatants import Combatant
from dracak.scenario.czech import typed
from dracak.scenario.encounters import Scene
from dracak.scenario.gm import IDLE_KINDS
from dracak.scenario.house_rules import CORE_BANDS, Effect, Rules, chapter, in_force
from dracak.scenario.nesting import inside, shown_place
from dracak.scenario.policy import Lists, Policy
from dracak.scenario.words import INTENTS, fold, looks_like, unknown
from dracak.translation import N_, _

if TYPE_CHECKING:
    from dracak.scenario.model import Scenario

Problems = Iterator[tuple[str, str]]
_SWITCHES = {"level": "levelling", "withdraw": "retreat", "help": "help", "first_aid": "first_aid"}


def problems(scenario: "Scenario") -> Problems:
    """Each mistake as (place, message)."""
    if not scenario.heroes:
        yield ("heroes", _("at least one hero is needed: add [[heroes]] with name, weapon and wounds or endurance"))
    if sum(hero.count for hero in scenario.heroes) > limits.HEROES:
        yield "heroes", _("there are more than the limit of {limit} heroes; lower count", limit=limits.HEROES)
    yield from _scene("", scenario.first_fight())
    if campaign := scenario.campaign:
        for number, encounter in enumerate(campaign.encounters):
            yield from _scene(f"campaign.encounters.{number}.", encounter)
        if campaign.encounters and not any(encounter.weight for encounter in campaign.encounters):
            yield "campaign.encounters", _("at least one weight must be above 0")
    if scenario.is_derived:
        return
    yield from _names("turn_order", "hero", scenario.turn_order, scenario.heroes)
    yield from _gm_and_rules(scenario)
    yield from _policies(scenario)
    yield from ability_checks.problems(scenario)


def _scene(place: str, scene: Scene) -> Problems:
    if not scene.foes and not any(entry.danger for entry in scene.script):
        yield f"{place}foes", _("the heroes need something to face: add [[foes]], or a [[script]] with a danger")
    if sum(foe.count for foe in scene.foes) > limits.FOES:
        yield f"{place}foes", _("there are more than the limit of {limit} foes; lower count", limit=limits.FOES)
    if scene.objective and not scene.foes:
        yield f"{place}objective", _("needs a foe to contest it; add [[foes]]")


def _unknown(place: str, what: str, given: Iterable[str], known: Iterable[str], within: str = "") -> Problems:
    choices = list(known)
    return ((place, unknown(what, word, choices, within=within)) for word in given if word not in choices)


def _names(place: str, what: str, given: Iterable[str], side: Iterable[Combatant]) -> Problems:
    names = {fold(each.name): each.name for each in side}
    return ((place, unknown(what, name, names.values())) for name in given if fold(name) not in names)


def _gm_and_rules(scenario: "Scenario") -> Problems:
    shared = in_force(scenario.rules)
    variants = {
        f"heroes.{number}.rules": scenario.rules_for(hero) for number, hero in enumerate(scenario.heroes) if hero.rules
    }
    shared_problems = list(_tables(shared, scenario)) if scenario.rules.model_fields_set else []
    yield from ((f"rules.{place}", message) for place, message in shared_problems)
    for prefix, rules in variants.items():
        yield from (
            (f"{prefix}.{place}", message)
            for place, message in _tables(rules, scenario)
            if (place, message) not in shared_problems
        )
    yield from _unknown("gm.idle", "kind", scenario.gm.idle or (), IDLE_KINDS, "idle move")
    for weights, table in (("complications", "complications"), ("hard_moves", "gm_moves")):
        everyones = [getattr(rules, table) for rules in (shared, *variants.values())]
        given = getattr(scenario.gm, weights) or ()
        yield from _unknown(
            f"gm.{weights}", "kind", given, {kind: 0 for kinds in everyones for kind in kinds}, inside("Rules", table)
        )
        own_kinds = {kind for kinds in everyones for kind in kinds if kind not in chapter()[table]}
        for kind in sorted(own_kinds - set(given)):
            if meant := looks_like(kind, chapter()[table]):
                cure = _(
                    "did you mean {meant!r}? If it is a new kind, give it a weight in gm.{weights}",
                    meant=typed(meant, inside("Rules", table)),
                    weights=typed(weights, "GM"),
                )
                yield f"rules.{table}.{kind}", cure
            elif given:
                yield (
                    f"gm.{weights}",
                    _("leaves out {kind!r} of the house rules; give it a weight, or 0 to drop it", kind=kind),
                )
        for kinds in everyones:
            left = [kind for kind, effect in kinds.items() if not effect.remove]
            if set(given) <= set(kinds) and not any(scenario.gm.weights(weights, left).values()):
                yield (
                    f"gm.{weights}",
                    _("rules.{table} leaves no kind with a weight above 0; keep one", table=typed(table, "Rules")),
                )


def _with_variants(effect: Effect) -> list[Effect]:
    return [effect, *effect.instead.values()]


def _tables(rules: Rules, scenario: "Scenario") -> Problems:
    if rules.weak > rules.strong:
        yield "weak", _("{weak} is above strong; weak must be at most {strong}", weak=rules.weak, strong=rules.strong)
    for name in rules.bands.keys() & {"always", *CORE_BANDS}:
        yield (f"bands.{name}", _("is taken; move that band with rules.strong or rules.weak, or pick another name"))
    yield from _unknown("moves", "move", rules.moves, chapter()["moves"])
    effects = {
        f"{table}.{name}": effect
        for table in ("options", "complications", "gm_moves")
        for name, effect in getattr(rules, table).items()
    }
    for move, rows in rules.moves.items():
        rolled = "miss" in chapter()["moves"].get(move, {"miss": None})
        bands = (*CORE_BANDS, *rules.bands) if rolled else ()
        yield from _unknown(f"moves.{move}", "row", rows, ("always", *bands))
        effects |= {f"moves.{move}.{row}": effect for row, effect in rows.items()}

    leads_to: dict[str, list[str]] = {}
    occasions = (*INTENTS, "avoid", *rules.moves, *ability_checks.choice_words(scenario))
    for place, effect in effects.items():
        yield from _unknown(f"{place}.instead", "intent or move", effect.instead, occasions)
        following = leads_to.setdefault(place, [])
        for variant in _with_variants(effect):
            yield from _unknown(f"{place}.options", "option", variant.options, rules.options)
            following += [f"options.{name}" for name in variant.options]
            following += [f"complications.{kind}" for kind in rules.complications if variant.complication]
            following += [f"gm_moves.{kind}" for kind in rules.gm_moves if variant.gm_move != "none"]
    offered = {place for following in leads_to.values() for place in following}
    for name in rules.options:
        if f"options.{name}" not in offered and name not in chapter()["options"]:
            hint = unknown("option", name, chapter()["options"])
            yield f"options.{name}", _("no row offers it, so add it to a row's options; or else: {hint}", hint=hint)
    try:
        TopologicalSorter(leads_to).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        yield (
            circle[0],
            _(
                "leads back to itself for ever ({listing}); break the circle",
                listing=" -> ".join(shown_place(each, "Rules") for each in circle),
            ),
        )


def _policies(scenario: "Scenario") -> Problems:
    everyones = [scenario.rules_for(hero) for hero in scenario.heroes] or [in_force(scenario.rules)]
    options = {name: 0 for rules in everyones for name in rules.options}
    policies = {"policy": scenario.policy} | {
        f"heroes.{number}.policy": hero.policy for number, hero in enumerate(scenario.heroes) if hero.policy
    }
    for place, policy in policies.items():
        yield from _conditions(place, policy, scenario)
        foes = [foe for scene in scenario.scenes for foe in scene.foes]
        yield from _names(f"{place}.targets", "foe", policy.targets, foes)
        for number, clause in enumerate(policy.when):
            yield from _names(f"{place}.when.{number}.foe", "foe", [clause.foe] if clause.foe else [], foes)
        clauses = {f"{place}.when.{number}": clause for number, clause in enumerate(policy.when)}
        for where, lists in ({place: policy} | clauses).items():
            yield from list_problems(where, lists, everyones)
            yield from ability_problems(where, lists, scenario)
            yield from _names(f"{where}.ally", "hero", [lists.ally] if lists.ally else [], scenario.heroes)
    if scenario.best_play.forbid:
        moves = chapter()["moves"]
        within_moves = [f"{move}.{option}" for move in ("ztec", "zakernost", "navzdory") for option in options]
        forbidden = [word for word in scenario.best_play.forbid if word not in within_moves]
        abilities = [ability.word for hero in scenario.heroes for ability in hero.abilities]
        abilities += [ability.word for _place, ability in scenario.recipe.dormant]
        known = (*options, *INTENTS, *moves, *abilities, *ability_checks.choice_words(scenario))
        yield from _unknown("best_play.forbid", "option, intent or move", forbidden, known)


def ability_problems(place: str, lists: Lists, scenario: "Scenario") -> Problems:
    if lists.abilities:
        choices = ability_checks.choice_words(scenario)
        yield from _unknown(f"{place}.abilities", "choice of an ability", lists.abilities, choices)


def list_problems(place: str, lists: Lists, rule_sets: list[Rules]) -> Problems:
    """Options that no rules define, and intents that none switch on."""
    options = {name: 0 for rules in rule_sets for name in rules.options}
    yield from _unknown(f"{place}.options", "option", lists.options or (), options)
    for intent in lists.intents or ():
        if intent in _SWITCHES and not any(getattr(rules, _SWITCHES[intent]) for rules in rule_sets):
            yield (
                f"{place}.intents",
                _(
                    "{intent} is an optional rule; add {switch} = true to [rules]",
                    intent=typed(intent, "intent"),
                    switch=typed(_SWITCHES[intent], "Rules"),
                ),
            )


def _conditions(place: str, policy: Policy, scenario: "Scenario") -> Problems:
    followers = [hero for hero in scenario.heroes if scenario.policy_for(hero) is policy] or scenario.heroes
    objectives = [scene.objective for scene in scenario.scenes if scene.objective]
    needs = {
        "rounds_left": (any(objective.deadline for objective in objectives), N_("a deadline in [objective]")),
        "progress": (any(objective.steps for objective in objectives), N_("steps in [objective]")),
        "heavy": (any(hero.wounds for hero in followers), N_("a hero with wounds; with endurance, use harm")),
        "mag": (any(hero.mag is not None for hero in followers), N_("a hero with a pool, like mag = 3")),
    }
    for number, clause in enumerate(policy.when):
        for key, (is_there, what) in needs.items():
            if getattr(clause, key) and not is_there:
                yield f"{place}.when.{number}.{key}", _("can never hold: it needs {what}", what=_(what))
