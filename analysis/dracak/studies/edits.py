"""The changes that studies make to a scenario."""

from collections.abc import Iterable, Mapping
from math import inf
from operator import attrgetter
from typing import Any

from dracak import limits
from dracak.errors import InputError
from dracak.scenario.combatants import Combatant
from dracak.scenario.dice import Dice
from dracak.scenario.house_rules import chapter
from dracak.scenario.model import Scenario
from dracak.scenario.paths import locate
from dracak.scenario.places import combatants_by_place, foes_by_place
from dracak.scenario.policy import POLICY_NAMES, Policy
from dracak.scenario.words import STATS
from dracak.translation import _

Changes = dict[str, Any]
GM_PROFILES = ("gentle", "standard", "harsh")
CONTRASTING_POLICIES = ("steady", "guarded", "tactician")
BONUSES = ("attack", *STATS, "weapon", "armour", "toughness")
OWN = "own"
_ALLOWED = {
    "stats": range(-limits.STAT, limits.STAT + 1),
    "wounds": range(limits.WOUND_BOXES + 1),
    "endurance": range(1, limits.POINTS + 1),
    "mag": range(limits.MAG + 1),
    "footing": range(1, limits.COUNTER + 1),
}


def policy_name(scenario: Scenario) -> str:
    """The name or function that every hero plays by, or else OWN."""
    label = scenario.policy_label
    functions = {scenario.policy_for(hero).function for hero in scenario.heroes}
    return label if label in POLICY_NAMES or (len(functions) == 1 and None not in functions) else OWN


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
        own = policy_name(scenario)
        return {own: scenario} | {name: scenario.with_policy(name) for name in others if name != own}
    labelled: dict[str, Scenario] = {}
    for policy in [policies] if isinstance(policies, str | dict | Policy) or callable(policies) else policies:
        variant = scenario.with_policy(policy)
        label = variant.policy_label
        labelled[f"{label} {len(labelled) + 1}" if label in labelled else label] = variant
    if not labelled:
        raise InputError(_("policies: name at least one"))
    return labelled


def hero_number(scenario: Scenario, hero: int | str) -> int:
    return int(locate(scenario.written(), f"heroes.{hero}", scenario.source)[0][1])


def main_stat(scenario: Scenario) -> str:
    """For `raised`: the hero's attack, or where there is nobody to attack, the stat of the first danger."""
    if foes_by_place(scenario):
        return "attack"
    return next(entry.danger.stat for scene in scenario.scenes for entry in scene.script if entry.danger)


def as_written(weapon: Dice) -> int | str:
    return str(weapon) if weapon.count else weapon.bonus


def key_raised(combatant: Combatant, what: str) -> str:
    """The key that one of BONUSES adds to."""
    if what == "attack":
        pooled = getattr(combatant, "mag", None) is not None and getattr(combatant, "attack_stat", "") == "MAG"
        what = "mag" if pooled else getattr(combatant, "attack_stat", what)
    if what == "toughness":
        return "wounds.light" if combatant.wounds else "endurance"
    return f"stats.{what}" if what in STATS else what


def raised(place: str, combatant: Combatant, what: str, amount: int) -> Changes | None:
    """The change that adds to one of BONUSES, or to another number; None if that would pass a limit."""
    if (key := key_raised(combatant, what)) == "weapon":
        weapon = combatant.weapon.plus(amount)
        return None if weapon is None else {f"{place}.weapon": as_written(weapon)}
    value = attrgetter(key)(combatant) + amount
    allowed = _ALLOWED.get(key.partition(".")[0], range(limits.POINTS + 1))
    return {f"{place}.{key}": value} if value in allowed else None


def all_raised(by_place: Mapping[str, Combatant], what: str, amount: int) -> Changes:
    steps = (raised(place, combatant, what, amount) or {} for place, combatant in by_place.items() if amount)
    return {path: value for step in steps for path, value in step.items()}


def most_toughening(scenario: Scenario) -> float:
    """The largest factor for `toughened` that keeps every foe, and all of them together, within the limits."""
    foes = foes_by_place(scenario).values()
    boxes = max((max(foe.wounds.light, foe.wounds.heavy) for foe in foes if foe.wounds), default=0)
    pools = sum((foe.endurance or 0) * foe.horde for foe in foes)
    return min(limits.WOUND_BOXES / boxes if boxes else inf, limits.POINTS / pools if pools else inf)


def toughened(scenario: Scenario, factor: float) -> Changes:
    """Every foe's endurance, or each grade of its wound boxes, times a `factor` of at most `most_toughening`."""
    changes: Changes = {}
    for place, foe in foes_by_place(scenario).items():
        if foe.wounds:
            changes |= {f"{place}.wounds.{grade}": int(boxes * factor + 0.5) for grade, boxes in foe.wounds}
        else:
            changes[f"{place}.endurance"] = max(1, int((foe.endurance or 0) * factor + 0.5))
    return changes


def on_the_other_track(scenario: Scenario) -> Changes | None:
    """Wound boxes as a pool of the same points, and a pool as boxes that hold as many; None if none could."""
    changes: Changes = {}
    for place, combatant in combatants_by_place(scenario).items():
        points = combatant.capacity
        if combatant.wounds:
            changes[f"{place}.endurance"] = points
        elif points // 3 < limits.WOUND_BOXES:
            changes[f"{place}.wounds"] = {"light": points - 1 - 2 * (points // 3), "heavy": points // 3}
        else:
            return None
    return changes


def advantage_dice(scenario: Scenario, hero: int) -> Changes | None:
    """One more die, and the lowest dropped."""
    dice = scenario.rules_for(scenario.heroes[hero]).dice.with_advantage()
    return None if dice is None else {f"heroes.{hero}.rules.dice": str(dice)}


def only_harming(policy: Policy) -> Any:
    """A policy that picks as this one does, but whose intent is always harm."""
    harming = {"intents": ["harm"]}
    if callable(function := policy.function):

        def answer(seen: Any) -> Any:
            lists = function(seen)
            return {"base": lists} | harming if isinstance(lists, str) else dict(lists) | harming

        return policy.written() | {"function": answer}
    return policy.written() | harming | {"when": [when.written() | harming for when in policy.when]}
