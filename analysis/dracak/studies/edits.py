"""The changes that studies make to a scenario."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from dracak import limits
from dracak.engine.metrics import METRICS, endings_reported
from dracak.errors import InputError
from dracak.rules.cast import Cast
from dracak.rules.harm import Track
from dracak.scenario.combatants import Combatant, Hero
from dracak.scenario.encounters import Campaign
from dracak.scenario.fields import chosen
from dracak.scenario.house_rules import chapter
from dracak.scenario.model import Scenario
from dracak.scenario.paths import locate
from dracak.scenario.policy import LISTED_POLICIES, Policy
from dracak.scenario.words import STATS

Changes = dict[str, Any]
GM_PROFILES = ("gentle", "standard", "harsh")
CONTRASTING_POLICIES = ("steady", "guarded", "tactician")
HIGHER_IS_BETTER = ("win", "flawless", "objective", "dealt", "fights_to_out")
BONUSES = ("attack", *STATS, "weapon", "armour", "toughness")


def one_fight(scenario: Scenario) -> Scenario:
    """The fight that metrics describe, without its campaign."""
    if not scenario.campaign:
        return scenario
    scene = scenario.first_fight().written()
    return scenario.vary({key: scene.get(key) for key in ("foes", "script", "objective")} | {"campaign": None})


def for_metrics(scenario: Scenario, metrics: Iterable[str]) -> Scenario:
    """With a campaign only if one of the metrics needs it; the default one if the scenario has none."""
    metrics = set(metrics)
    if rare := metrics & {"objective", "foiled", "retreated"}:
        for metric in rare - endings_reported(Cast(scenario, scenario.first_fight())).keys():
            needs = "retreat = true in [rules]" if metric == "retreated" else "an [objective]"
            raise InputError.at(scenario.source, [("metric", f"{metric} needs {needs}")])
    if "fights_to_out" not in metrics:
        return one_fight(scenario)
    return scenario if scenario.campaign else scenario.vary({"campaign": {}})


def campaign_note(scenario: Scenario, metrics: Iterable[str]) -> str:
    if scenario.campaign or "fights_to_out" not in metrics:
        return ""
    most = Campaign().max_fights
    return f"The scenario has no [campaign], so the defaults are used: no healing, {most} fights at most."


def metric_named(metric: str) -> str:
    return chosen("metric", metric, METRICS)


def gm_profile(scenario: Scenario, profile: str) -> Changes:
    """A shipped GM, who still draws the scenario's own kinds of trouble by the scenario's weights."""
    changes: Changes = {"gm": profile}
    for weights, table in (("complications", "complications"), ("hard_moves", "gm_moves")):
        every = {kind for hero in scenario.heroes for kind in getattr(scenario.rules_for(hero), table)}
        own = scenario.gm.weights(weights, sorted(every - chapter()[table].keys()))
        changes |= {f"gm.{weights}.{kind}": weight for kind, weight in own.items()}
    return changes


def with_gm(scenario: Scenario, profile: str) -> Scenario:
    return scenario.vary(gm_profile(scenario, profile))


def under_policies(
    scenario: Scenario, policies: Iterable[Any] | None, others: Iterable[str] = CONTRASTING_POLICIES
) -> dict[str, Scenario]:
    """By label. Unless `policies` are given: the scenario's own, and then `others`."""
    if policies is None:
        own = scenario.policy_label if scenario.policy_label in (*LISTED_POLICIES, "random", "optimal") else "own"
        return {own: scenario} | {name: scenario.with_policy(name) for name in others if name != own}
    labelled: dict[str, Scenario] = {}
    for policy in [policies] if isinstance(policies, str | dict | Policy) or callable(policies) else policies:
        variant = scenario.with_policy(policy)
        label = variant.policy_label
        labelled[f"{label} {len(labelled) + 1}" if label in labelled else label] = variant
    if not labelled:
        raise InputError("policies: name at least one")
    return labelled


def hero_number(scenario: Scenario, hero: int | str) -> int:
    return int(locate(scenario.written(), f"heroes.{hero}", scenario.source)[0][1])


def main_stat(scenario: Scenario, hero: Hero) -> str:
    """The hero's attack stat, or where there is nobody to attack, the stat of the first danger."""
    scene = scenario.first_fight()
    return hero.attack_stat if scene.foes else next(entry.danger.stat for entry in scene.script if entry.danger)


def raised(place: str, combatant: Combatant, what: str, amount: int) -> Changes | None:
    """The change that adds to one of BONUSES; None if that would take it below what is possible."""
    if what == "attack":
        pooled = getattr(combatant, "mag", None) is not None and getattr(combatant, "attack_stat", "") == "MAG"
        what = "mag" if pooled else getattr(combatant, "attack_stat", what)
    if what == "weapon":
        weapon = replace(combatant.weapon, bonus=combatant.weapon.bonus + amount)
        return {f"{place}.weapon": str(weapon) if weapon.count else weapon.bonus} if weapon.highest >= 0 else None
    if what in STATS:
        return {f"{place}.stats.{what}": getattr(getattr(combatant, "stats", None), what) + amount}
    if what == "toughness" and combatant.wounds:
        key, value, allowed = "wounds.light", combatant.wounds.light + amount, range(limits.WOUND_BOXES + 1)
    elif what == "toughness":
        key, value, allowed = "endurance", (combatant.endurance or 0) + amount, range(1, limits.POINTS + 1)
    else:
        key, value = what, getattr(combatant, what) + amount
        allowed = range(1 + (limits.MAG if what == "mag" else limits.POINTS))
    return {f"{place}.{key}": value} if value in allowed else None


def all_raised(by_place: Mapping[str, Combatant], what: str, amount: int) -> Changes:
    steps = (raised(place, combatant, what, amount) or {} for place, combatant in by_place.items() if amount)
    return {path: value for step in steps for path, value in step.items()}


def toughened(scenario: Scenario, factor: float) -> Changes:
    """Every foe's endurance, or each grade of its wound boxes, times `factor`."""
    changes: Changes = {}
    for place, foe in foes_by_place(scenario).items():
        if foe.wounds:
            boxes = foe.wounds.model_dump().items()
            changes[f"{place}.wounds"] = {key: min(limits.WOUND_BOXES, int(n * factor + 0.5)) for key, n in boxes}
        else:
            changes[f"{place}.endurance"] = min(limits.POINTS, max(1, int((foe.endurance or 0) * factor + 0.5)))
    return changes


def foes_by_place(scenario: Scenario) -> dict[str, Any]:
    places = ["foes", *(f"campaign.encounters.{number}.foes" for number in range(len(scenario.scenes) - 1))]
    scenes = zip(places, scenario.scenes, strict=True)
    return {f"{place}.{number}": foe for place, scene in scenes for number, foe in enumerate(scene.foes)}


def heroes_by_place(scenario: Scenario) -> dict[str, Combatant]:
    return {f"heroes.{number}": hero for number, hero in enumerate(scenario.heroes)}


def combatants_by_place(scenario: Scenario) -> dict[str, Combatant]:
    return heroes_by_place(scenario) | foes_by_place(scenario)


def on_the_other_track(scenario: Scenario) -> Changes:
    """Wound boxes as a pool of the same points, and a pool as boxes that hold about as many."""
    changes: Changes = {}
    for place, combatant in combatants_by_place(scenario).items():
        capacity = Track(combatant).member.capacity
        if combatant.wounds:
            changes[f"{place}.endurance"] = capacity
        else:
            heavy = min(limits.WOUND_BOXES, capacity // 3)
            light = min(limits.WOUND_BOXES, capacity - 1 - 2 * heavy)
            changes[f"{place}.wounds"] = {"light": light, "heavy": heavy}
    return changes


def advantage_dice(scenario: Scenario, hero: int) -> Changes | None:
    """One more die, and the lowest dropped."""
    dice = scenario.rules_for(scenario.heroes[hero]).dice
    if dice.keep < 0 or dice.count >= limits.KEEP_DICE or dice.sides > limits.KEEP_SIDES:
        return None
    return {f"heroes.{hero}.rules.dice": str(replace(dice, count=dice.count + 1, keep=dice.keep or dice.count))}


def recast(scenario: Scenario, changes: Changes) -> Scenario:
    """With other heroes, so without the turn order, which names the old ones."""
    return scenario.vary({"turn_order": None} | changes)
