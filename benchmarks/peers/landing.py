"""The end of an exchange: hits, wounds and changes of position, all at once."""

from peers import terms
from peers.chance import pick
from peers.scene import Scene, Sheet
from peers.state import Condition, Fight

LIGHT, HEAVY = 1, 2


def hit_strength(scene: Scene, fight: Fight, attacker: Sheet, victim: Sheet, bonus: int) -> int:
    strength = attacker.weapon_bonus - victim.armour + bonus
    if scene.any_rolled_weapon:
        for _ in range(attacker.weapon_rolls):
            strength += scene.faces[attacker.first_face + pick(fight, attacker.weapon_sides)]
    return strength if strength > 0 else 0


def suffer(scene: Scene, victim: Sheet, condition: Condition, strength: int) -> bool:
    """Marks a hit on the harm track, and says whether it puts the victim out."""
    if not (scene.any_wounds and victim.has_wounds):
        condition.harm += strength
        return condition.harm >= victim.endurance
    overflows = (strength == LIGHT) & (condition.light_wounds >= victim.light_boxes)
    grade = strength + overflows
    condition.light_wounds += grade == LIGHT
    condition.heavy_wounds += grade == HEAVY
    return (grade > HEAVY) | (condition.heavy_wounds > victim.heavy_boxes)


def drop(mover: Sheet, condition: Condition, opponent: Sheet) -> None:
    steps = 2 if opponent.ignores_advantage and condition.position == terms.ADVANTAGE else 1
    condition.position = max(condition.position - steps, mover.worst_position)


def land(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet, intent: int) -> None:
    effects = fight.effects
    hero_now, foe_now = fight.conditions[hero.index], fight.conditions[foe.index]
    hero_out, foe_gone = False, effects.foe_escapes
    violent = scene.all_foes_fight or foe.stance == terms.FIGHTS
    if effects.deals:
        dealt = hit_strength(scene, fight, hero, foe, effects.dealt_bonus)
        fight.tallies[terms.DEALT] += dealt
        foe_gone = suffer(scene, foe, foe_now, dealt)
    if violent and effects.takes:
        taken = hit_strength(scene, fight, foe, hero, effects.taken_bonus)
        fight.tallies[terms.TAKEN] += taken
        hero_out = suffer(scene, hero, hero_now, taken)

    if intent != terms.HARM and effects.achieved:
        if intent == terms.PUSH:
            drop(foe, foe_now, hero)
        elif intent == terms.FINISH:
            foe_gone = True
        elif intent != terms.AVOID:
            hero_now.position += 1
    hero_now.position -= effects.gives_ground
    if effects.forced_back and not foe_gone:
        if hero_now.position != terms.DISADVANTAGE:
            drop(hero, hero_now, foe)
        elif violent:
            hero_out = True

    if hero_out | foe_gone:
        hero_now.standing = not hero_out
        foe_now.standing = not foe_gone
        fight.heroes_left -= hero_out
        fight.foes_left -= foe_gone
        fight.foe_escaped |= effects.foe_escapes
        fight.roster_changed = True
