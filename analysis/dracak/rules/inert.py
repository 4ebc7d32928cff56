"""Settings that load, but provably never come into play. A value equal to its default is never one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from dracak.scenario.combatants import Combatant, Foe, Hero
from dracak.scenario.encounters import Scene
from dracak.scenario.fields import Table
from dracak.scenario.house_rules import Band, Effect, Rules
from dracak.scenario.model import Scenario
from dracak.scenario.policy import Policy, When
from dracak.scenario.triggers import ONE_OF_SEVERAL, Trigger
from dracak.scenario.words import POSITIONS

Reason = Literal[
    "never_reached",  # A threshold above `limit`, the most there can be.
    "never_finished",  # A finish_after above `limit`, the most harm that the foe stands with: it rules finish out.
    "never_cornered",  # The foe's worst_position is above disadvantage.
    "never_holds",  # A position that is not allowed, or no rounds left.
    "never_rolled",  # A band beyond `limit`, the nearest that the dice alone can show.
    "shadowed",  # The earlier clause number `limit` holds whenever this one does.
    "past_deadline",  # This script entry and any later ones come after round `limit`.
    "outside_help",  # A bonus on an effect that is never part of an achieved help.
    "rule_off",  # It belongs to help or first aid, which is not switched on.
    "lone_hero",  # It needs a second hero.
    "no_heavy_wounds",  # It needs a hero with a box for a heavy wound.
    "no_mag_pool",  # It needs a hero with a MAG pool.
    "never_triggers",  # An ability asks for more harm, trauma or MAG than its owner can have, or for a foe that acts.
    "unnamed",  # A value that no formula goes by.
    "overridden",  # Other settings leave it nothing to decide.
]


class Inert(NamedTuple):
    place: str
    reason: Reason
    limit: int | None = None


def inert_settings(scenario: Scenario) -> list[Inert]:
    """Each such setting once, by its path. Not being listed is no proof that a setting matters."""
    found = [*_party(scenario), *_scene("", scenario), *_campaign(scenario)]
    found += _policy("policy", scenario.policy, [hero for hero in scenario.heroes if not hero.policy], scenario)
    found += _rules("rules", scenario.rules, scenario.heroes, scenario)
    found += [Inert(f"values.{name}", "unnamed") for name in scenario.values if name not in scenario.recipe.names]
    for number, hero in enumerate(scenario.heroes):
        place = f"heroes.{number}"
        found += _combatant(place, hero)
        if hero.policy:
            found += _policy(f"{place}.policy", hero.policy, [hero], scenario)
        if hero.rules:
            found += _rules(f"{place}.rules", hero.rules, [hero], scenario)
    first_reasons: dict[str, Inert] = {}
    for inert in found:
        first_reasons.setdefault(inert.place, inert)
    return list(first_reasons.values())


def _given(place: str, table: Table, reason: Reason, *keys: str) -> Iterator[Inert]:
    for key in keys:
        if table.is_given(key):
            yield Inert(f"{place}.{key}".removeprefix("."), reason)


def _above(place: str, table: Table, most: Mapping[str, int], reason: Reason = "never_reached") -> Iterator[Inert]:
    return (Inert(f"{place}.{key}", reason, limit) for key, limit in most.items() if (getattr(table, key) or 0) > limit)


def _headcount(side: Iterable[Combatant]) -> int:
    return sum(combatant.count for combatant in side)


def _most_heavy(heroes: Iterable[Hero]) -> int:
    return max((hero.wounds.heavy for hero in heroes if hero.wounds), default=0)


def _party(scenario: Scenario) -> Iterator[Inert]:
    if _headcount(scenario.heroes) == 1:
        yield from _given("", scenario, "lone_hero", "turn_order", *["targeting"] * (scenario.targeting == "spread"))
    if not scenario.has_targets_to_pick and scenario.targeting != "focus":
        yield from _given("", scenario, "overridden", "targeting")
    if not any(hero.skill is None and scenario.policy_for(hero).uses("skilled") for hero in scenario.heroes):
        yield from _given("", scenario, "overridden", "skill")
    for number, hero in enumerate(scenario.heroes):
        if not scenario.policy_for(hero).uses("skilled"):
            yield from _given(f"heroes.{number}", hero, "overridden", "skill")
    if all(hero.policy and hero.policy != scenario.policy for hero in scenario.heroes):
        yield from _given("", scenario, "overridden", "policy")


def _can_trigger(trigger: Trigger, owner: Combatant, uses: int | None) -> bool:
    only_if, is_passive = trigger.only_if, isinstance(owner, Foe) and owner.stance != "fights"
    return (
        ((only_if.harm or 0) <= owner.most_harm)
        and (trigger.cost.uses or 0) <= (uses or 0)
        and (only_if.trauma or 0) <= (owner.wounds.heavy if owner.wounds else 0)
        and max(trigger.cost.mag or 0, only_if.mag or 0) <= (getattr(owner, "mag", None) or 0)
        and not (
            is_passive and (trigger.danger or trigger.on == "turn_end" or (trigger.on, trigger.whose) == ("hit", "own"))
        )
    )


def _combatant(place: str, combatant: Combatant) -> Iterator[Inert]:
    for number, ability in enumerate(combatant.abilities):
        if not any(_can_trigger(trigger, combatant, ability.uses) for trigger in ability.parsed if not trigger.during):
            yield Inert(f"{place}.abilities.{number}", "never_triggers")
    if combatant.fixed_grade:
        yield from _given(place, combatant, "overridden", "piercing")
    if isinstance(combatant, Hero) and not combatant.at_range:
        yield from _given(place, combatant, "overridden", "ranged_intents")


def _campaign(scenario: Scenario) -> Iterator[Inert]:
    if not (campaign := scenario.campaign):
        return
    if not any(hero.mag for hero in scenario.heroes):
        yield from _given("campaign", campaign, "no_mag_pool", "mag")
    for number, encounter in enumerate(campaign.encounters):
        yield from _scene(f"campaign.encounters.{number}.", encounter)
        if campaign.order == "listed":
            yield from _given(f"campaign.encounters.{number}", encounter, "overridden", "weight")


def _scene(prefix: str, scene: Scene) -> Iterator[Inert]:
    for number, foe in enumerate(scene.foes):
        yield from _foe(f"{prefix}foes.{number}", foe, others=_headcount(scene.foes) - 1)
    for number, entry in enumerate(scene.script):
        if entry.danger and entry.danger.certain:
            yield from _given(f"{prefix}script.{number}.danger", entry.danger, "overridden", "stat")
        if entry.danger and entry.danger.fixed_grade:
            yield from _given(f"{prefix}script.{number}.danger", entry.danger, "overridden", "piercing")
    if not (objective := scene.objective):
        return
    if objective.deadline and len(scene.script) > objective.deadline:
        yield Inert(f"{prefix}script.{objective.deadline}", "past_deadline", objective.deadline)
    unread_by_way = {"force": ("stat",), "navzdory": ("kind",), "either": ()}
    unread = unread_by_way[objective.by] if objective.steps else ("by", "stat", "kind")
    yield from _given(f"{prefix}objective", objective, "overridden", *unread)


def _foe(place: str, foe: Foe, others: int) -> Iterator[Inert]:
    yield from _combatant(place, foe)
    if foe.worst_position != "disadvantage":
        yield from _given(place, foe, "never_cornered", "footing", "finish_after")
    yield from _above(place, foe, {"finish_after": foe.most_harm}, "never_finished")
    if foe.morale:
        yield from _above(f"{place}.morale", foe.morale, {"harm": foe.most_harm, "fallen": others})
        if foe.stance != "fights" and foe.morale.reaction == "flees":
            yield from _given(f"{place}.morale", foe.morale, "overridden", "harm")


def _policy(place: str, policy: Policy, followers: Sequence[Hero], scenario: Scenario) -> Iterator[Inert]:
    if not followers:
        return
    if scenario.targeting not in (None, "free") or not scenario.has_targets_to_pick:
        yield from _given(place, policy, "overridden", "targets", "targeting")
    clauses = {f"{place}.when.{number}": clause for number, clause in enumerate(policy.when)}
    for where, lists in ({place: policy} | clauses).items():
        if not any(hero.mag for hero in followers):
            yield from _given(where, lists, "no_mag_pool", "spend")
        triggers = [each for hero in followers for ability in scenario.abilities_of(hero) for each in ability.parsed]
        if not any(trigger.on == "action" and trigger.to in ONE_OF_SEVERAL for trigger in triggers):
            yield from _given(where, lists, "rule_off", "ally")
    for number, (where, clause) in enumerate(clauses.items()):
        yield from _conditions(where, clause, followers, scenario)
        yield from (Inert(where, "shadowed", first) for first in range(number) if _implies(clause, policy.when[first]))


def _conditions(place: str, clause: When, followers: Sequence[Hero], scenario: Scenario) -> Iterator[Inert]:
    foes = [foe for scene in scenario.scenes for foe in scene.foes]
    most = {
        "harm": max(hero.most_harm for hero in followers),
        "heavy": _most_heavy(followers),
        "mag": max(hero.mag or 0 for hero in followers),
        "foe_harm": max((foe.most_harm for foe in foes), default=0),
        "heroes_out": _headcount(scenario.heroes) - 1,
        "foes_out": max(1, *(_headcount(scene.foes) for scene in scenario.scenes)) - 1,
        "progress": max((scene.objective and scene.objective.steps) or 1 for scene in scenario.scenes) - 1,
    }
    yield from _above(place, clause, most)
    # A hero who avoids a danger sees it as a foe on even ground.
    of_dangers = {"even" for scene in scenario.scenes for entry in scene.script if entry.danger}
    of_dangers |= {"even" for foe in foes for ability in foe.abilities for each in ability.parsed if each.danger}
    for key, allowed in (("position", _positions(followers)), ("foe_position", _positions(foes) | of_dangers)):
        if getattr(clause, key) not in allowed:
            yield from _given(place, clause, "never_holds", key)
    if clause.rounds_left == 0:
        yield Inert(f"{place}.rounds_left", "never_holds")


def _positions(side: Iterable[Combatant]) -> set[str]:
    ranges = (combatant.position_range for combatant in side)
    return {position for worst, best in ranges for position in POSITIONS[worst : best + 1]}


def _implies(clause: When, other: When) -> bool:
    floors = ("harm", "heavy", "mag", "foe_harm", "heroes_out", "foes_out", "progress")
    return (
        all((getattr(clause, key) or 0) >= (getattr(other, key) or 0) for key in floors)
        and all(
            getattr(other, key) in (None, getattr(clause, key)) for key in ("position", "threat", "foe", "foe_position")
        )
        and (other.rounds_left is None or (clause.rounds_left is not None and clause.rounds_left <= other.rounds_left))
    )


def _rules(place: str, written: Rules, heroes: Sequence[Hero], scenario: Scenario) -> Iterator[Inert]:
    """One layer of house rules, judged by the rules in force for all the `heroes` under it."""
    in_force = [scenario.rules_for(hero) for hero in heroes]
    helpers = [rules for rules in in_force if rules.help]
    rolls_help = any(each.move == "help" for hero in heroes for own in hero.abilities for each in own.parsed)
    if not helpers:
        yield from _given(place, written, "rule_off", "help_stat")
        if "help" in written.moves and not rolls_help:
            yield Inert(f"{place}.moves.help", "rule_off")
    elif _headcount(scenario.heroes) == 1:
        yield from _given(place, written, "lone_hero", "help", "help_stat")
    if not any(rules.first_aid for rules in in_force):
        yield from _given(place, written, "rule_off", "first_aid_stat")
    if not _most_heavy(scenario.heroes):
        yield from _given(place, written, "no_heavy_wounds", "first_aid", "first_aid_stat")
    if not _most_heavy(heroes):
        yield from _given(place, written, "no_heavy_wounds", "trauma")
    for name, band in written.bands.items():
        yield from _band(f"{place}.bands.{name}", band, in_force)

    # With help off, a bonus is still judged as if it were on, since switching it on would not cure a misplaced one.
    helping = {where for rules in helpers or in_force for where in _in_achieved_help(rules)}
    if any(each.stacks == "bonus" for hero in heroes for own in hero.abilities for each in own.parsed):
        return
    for where, effect in _effects(written):
        if effect.bonus and where not in helping:
            yield Inert(f"{place}.{where}.bonus", "outside_help")
        elif effect.bonus and not helpers and not where.startswith("moves.help."):
            yield Inert(f"{place}.{where}.bonus", "rule_off")


def _band(place: str, band: Band, in_force: Sequence[Rules]) -> Iterator[Inert]:
    highest = max(rules.dice.highest - rules.dice.bonus for rules in in_force)
    lowest = min(rules.dice.lowest - rules.dice.bonus for rules in in_force)
    if band.natural is not None and band.natural > highest:
        yield Inert(f"{place}.natural", "never_rolled", highest)
    if band.natural_at_most is not None and band.natural_at_most < lowest:
        yield Inert(f"{place}.natural_at_most", "never_rolled", lowest)


def _effects(rules: Rules) -> Iterator[tuple[str, Effect]]:
    tables = {f"moves.{move}": rows for move, rows in rules.moves.items()}
    tables |= {"options": rules.options, "complications": rules.complications, "gm_moves": rules.gm_moves}
    while tables:
        effects = {f"{table}.{name}": effect for table, entries in tables.items() for name, effect in entries.items()}
        yield from effects.items()
        tables = {f"{place}.instead": effect.instead for place, effect in effects.items()}


def _in_achieved_help(rules: Rules) -> Iterator[str]:
    """The places of the effects that may be part of a help that is achieved."""
    effects = dict(_effects(rules))
    for row in rules.moves["help"].keys() - {"always"}:
        reached = _following(rules, effects, ["moves.help.always", f"moves.help.{row}"])
        if any(effects[place].achieve for place in reached):
            yield from reached
            if band := rules.bands.get(row):
                # Its row is a copy of another, where the bonus may have been written.
                yield from _following(rules, effects, [f"moves.help.{band.base}"])


def _following(rules: Rules, effects: Mapping[str, Effect], places: list[str]) -> set[str]:
    """Those effects as a helping hero meets them, and all that they can lead to."""
    reached, waiting = set[str](), [place for place in places if place in effects]
    while waiting:
        place = waiting.pop()
        effect = effects[place]
        if place in reached or effect.remove:
            continue
        if "help" in effect.instead:
            waiting.append(f"{place}.instead.help")
            if not place.endswith(".instead.help"):
                continue
        reached.add(place)
        waiting += [f"options.{name}" for name in effect.options]
        waiting += [f"complications.{kind}" for kind in rules.complications if effect.complication]
        waiting += [f"gm_moves.{kind}" for kind in rules.gm_moves if effect.gm_move != "none"]
    return reached
