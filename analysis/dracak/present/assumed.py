"""The assumptions that a scenario's figures rest on, in words."""

from dracak.engine.estimates import Estimate
from dracak.present.figures import percent, short
from dracak.present.line_words import target_words
from dracak.present.terms import dice, term
from dracak.rules.tactics import aim_of, plays_skilled, targeting_of
from dracak.scenario.fights import named_scenes
from dracak.scenario.house_rules import Rules, in_force
from dracak.scenario.model import Scenario
from dracak.translation import _, listed


def _weights(kind: str, weights: dict[str, float]) -> str:
    return ", ".join(f"{term(kind, name)} {short(weight)}" for name, weight in weights.items() if weight)


def _rolls(rules: Rules) -> str:
    return _(
        "Rolls are {dice} + stat: {strong} or more is a strong hit, {weak} or more a weak one.",
        dice=dice(rules.dice),
        strong=rules.strong,
        weak=rules.weak,
    )


def moved_bands(scenario: Scenario) -> list[str]:
    """Czech calls the bands 10+ and 7–9, as the chapter does, so where house rules move them that must be said."""
    chapter = in_force()
    by_hero = {hero.name: scenario.rules_for(hero) for hero in scenario.heroes}
    moved = {name: own for name, own in by_hero.items() if (own.strong, own.weak) != (chapter.strong, chapter.weak)}
    if len(moved) == len(by_hero) and len(shared := set(map(_rolls, moved.values()))) == 1:
        return list(shared)
    return [f"{name} – {_rolls(own)}" for name, own in moved.items()]


def assumptions(scenario: Scenario, of_one_fight: bool = True) -> list[str]:
    """Unless they are `of_one_fight`, only those that hold for any fight under the scenario's rules."""
    rules, gm = in_force(scenario.rules), scenario.gm
    fights = [scene for scene in named_scenes(scenario).values() if scene.foes]
    everyone = (*scenario.heroes, *(foe for scene in fights for foe in scene.foes))
    weights = scenario.gm_weights()
    hard_moves = weights["hard_moves"]
    found = [_rolls(rules)]
    if own_rules := [hero.name for hero in scenario.heroes if hero.rules]:
        found.append(_("House rules of their own may change this for: {heroes}.", heroes=listed(own_rules)))
    if gm.style == "fair":
        found += [
            _(
                "A GM move is hard with chance {hard}. After a threat, or where a rule says so, it always is, "
                "so the real share can be higher. Of hard moves, {harm} do harm.",
                hard=percent(Estimate.exact(gm.hard), 0),
                harm=percent(Estimate.exact(hard_moves.get("harm", 0) / sum(hard_moves.values())), 0),
            ),
            _(
                "A NEPŘÍJEMNOST stays in the story with chance {story}; else its kind is drawn by weight "
                "({kinds}). What each kind does is assumed.",
                story=percent(Estimate.exact(gm.story_only), 0),
                kinds=_weights("complication", weights["complications"]),
            ),
        ]
    else:
        found.append(
            _("The GM is {style}: this bounds the chance to win, and no other figure.", style=term("gm", gm.style))
        )
    if any(combatant.wounds for combatant in everyone):
        found.append(
            _(
                "The number of wound boxes is assumed, and a wound with no free box becomes the next grade. "
                "Each heavy wound takes {trauma} off the hero's attack stat.",
                trauma=rules.trauma,
            )
        )
    if any(combatant.endurance for combatant in everyone):
        found.append(_("Endurance is a plain pool, as in related games; this game itself uses wound boxes."))
    if any(sum(combatant.count for combatant in (*scenario.heroes, *scene.foes)) > 2 for scene in fights):
        found.append(_("Rounds are strict. A foe that nobody engages acts at random."))
    if of_one_fight and scenario.has_targets_to_pick:
        rules_used = dict.fromkeys(targeting_of(scenario, scenario.policy_for(hero)) for hero in scenario.heroes)
        found.append(_("The heroes' targets: {rules}.", rules=listed(map(target_words, rules_used))))
    if plays_skilled(scenario):
        found.append(_("Skilled heroes know all the odds, and aim at {aim}.", aim=term("aim", aim_of(scenario))))
        if (least := min(map(scenario.skill_of, scenario.heroes))) < 1:
            found.append(_("Up to {share} of their choices are random.", share=percent(Estimate.exact(1 - least), 0)))
    can_leave = any(scenario.rules_for(hero).retreat for hero in scenario.heroes)
    has_other_ends = any(
        scene.objective or any(f.morale or f.stance == "flees" for f in scene.foes) for scene in fights
    )
    if of_one_fight and fights and not (can_leave or has_other_ends):
        found.append(_("The fight is about nothing but itself, and goes on until one side is out."))
    if any(combatant.abilities for combatant in everyone):
        found.append(_("Abilities are not the chapter's; each does just what the scenario says."))
    if free := [hero.name for hero in scenario.heroes if hero.attack_stat == "MAG" and hero.mag is None]:
        found.append(_("MAG is never used up: {heroes}.", heroes=listed(free)))
    return found
