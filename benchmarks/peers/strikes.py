"""What abilities do as an exchange lands."""

from peers import terms
from peers.harm import harm_of, hit_strength, suffer
from peers.scene import Scene, Sheet
from peers.state import Fight


def extra_strength(scene: Scene, fight: Fight, attacker: Sheet) -> int:
    powers, extra = scene.powers[attacker.index], 0
    if scene.any_rage:
        extra += powers.rage_dealt * (harm_of(scene, fight.conditions[attacker.index]) >= powers.rage_harm)
    if scene.any_burst:
        status = fight.statuses[attacker.index]
        extra += powers.burst_dealt * (status.bursts_left > 0)
        status.bursts_left -= 1
    return extra


def strengthen_hits(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet, violent: bool) -> None:
    """Comes before either hit lands, since rage goes by the harm at the start of the exchange."""
    effects = fight.effects
    if effects.deals:
        effects.dealt_bonus += extra_strength(scene, fight, hero)
        if scene.any_backstab:
            effects.dealt_bonus += scene.powers[hero.index].backstab_dealt * effects.sneaks
    if violent and effects.takes:
        effects.taken_bonus += extra_strength(scene, fight, foe)


def envenom(scene: Scene, fight: Fight, attacker: Sheet, victim: Sheet, strength: int) -> None:
    powers = scene.powers[attacker.index]
    if (powers.venom_rounds > 0) & (strength > 0):
        status = fight.statuses[victim.index]
        status.poison_strength = powers.venom_strength
        status.poison_rounds = powers.venom_rounds


def wound(scene: Scene, fight: Fight, index: int, strength: int) -> None:
    """Harms someone who is not one of an exchange's two."""
    is_hero = index < scene.hero_count
    fight.tallies[terms.TAKEN if is_hero else terms.DEALT] += strength
    condition = fight.conditions[index]
    if suffer(scene, scene.sheets[index], condition, strength):
        condition.standing = False
        fight.heroes_left -= is_hero
        fight.foes_left -= not is_hero
        fight.roster_changed = True


def is_intercepted(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet) -> bool:
    """Lands the foe's hit on a protector, if one can step in."""
    for index in range(scene.hero_count):
        status = fight.statuses[index]
        if (status.guards_left > 0) & fight.conditions[index].standing & (index != hero.index):
            status.guards_left -= 1
            protector = scene.sheets[index]
            strength = hit_strength(scene, fight, foe, protector, fight.effects.taken_bonus)
            wound(scene, fight, index, strength)
            if scene.any_venom:
                envenom(scene, fight, foe, protector, strength)
            return True
    return False


def follow_strong_hit(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet) -> None:
    status, weapon = fight.statuses[hero.index], scene.powers[hero.index].cleave_weapon
    if scene.any_stun and status.stuns_left > 0:
        status.stuns_left -= 1
        fight.statuses[foe.index].stunned_until = fight.round_number + 1
    if scene.any_cleave and weapon > 0:
        for index in range(scene.hero_count, scene.hero_count + scene.foe_count):
            if fight.conditions[index].standing & (index != foe.index):
                wound(scene, fight, index, max(weapon - scene.sheets[index].armour, 0))
