"""The end of an exchange: hits, wounds and changes of position, all at once."""

from peers import terms
from peers.harm import hit_strength, suffer
from peers.scene import Scene, Sheet
from peers.state import Condition, Fight
from peers.strikes import envenom, follow_strong_hit, is_intercepted, strengthen_hits


def drop(mover: Sheet, condition: Condition, opponent: Sheet) -> None:
    steps = 2 if opponent.ignores_advantage and condition.position == terms.ADVANTAGE else 1
    condition.position = max(condition.position - steps, mover.worst_position)


def land(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet, intent: int) -> None:
    effects = fight.effects
    hero_now, foe_now = fight.conditions[hero.index], fight.conditions[foe.index]
    hero_out, foe_gone = False, effects.foe_escapes
    violent = scene.all_foes_fight or foe.stance == terms.FIGHTS
    if scene.any_abilities:
        strengthen_hits(scene, fight, hero, foe, violent)
    if effects.deals:
        dealt = hit_strength(scene, fight, hero, foe, effects.dealt_bonus)
        fight.tallies[terms.DEALT] += dealt
        foe_gone = suffer(scene, foe, foe_now, dealt)
        if scene.any_venom:
            envenom(scene, fight, hero, foe, dealt)
    takes = violent and effects.takes
    if takes and not (scene.any_protector and effects.idle and is_intercepted(scene, fight, hero, foe)):
        taken = hit_strength(scene, fight, foe, hero, effects.taken_bonus)
        fight.tallies[terms.TAKEN] += taken
        hero_out = suffer(scene, hero, hero_now, taken)
        if scene.any_venom:
            envenom(scene, fight, foe, hero, taken)
    if (scene.any_stun or scene.any_cleave) and effects.strong_attack:
        follow_strong_hit(scene, fight, hero, foe)

    if intent != terms.HARM and effects.achieved:
        if intent == terms.PUSH:
            drop(foe, foe_now, hero)
        elif intent == terms.FINISH:
            foe_gone = True
        elif intent < terms.AVOID:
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
