"""What abilities and teamwork remember of each combatant: how it starts, and what it does to a roll."""

from peers.scene import Scene, Sheet
from peers.state import Fight


def reset_statuses(scene: Scene, fight: Fight) -> None:
    for index in range(scene.hero_count + scene.foe_count):
        status, powers = fight.statuses[index], scene.powers[index]
        if scene.any_burst:
            status.bursts_left = powers.burst_uses
        if scene.any_venom:
            status.poison_rounds = 0
        if scene.any_stun:
            status.stuns_left = powers.stun_uses
            status.stunned_until = 0
        if scene.any_protector:
            status.guards_left = powers.protector_uses
        if scene.any_aid:
            status.bonus = status.treated = status.aside_in_round = 0


def is_stunned(scene: Scene, fight: Fight, foe: int) -> bool:
    return fight.statuses[foe].stunned_until >= fight.round_number


def stands_aside(scene: Scene, fight: Fight, hero: int) -> bool:
    return fight.statuses[hero].aside_in_round == fight.round_number


def traumas(scene: Scene, fight: Fight, hero: int) -> int:
    heavy = fight.conditions[hero].heavy_wounds
    return heavy - fight.statuses[hero].treated if scene.any_aid else heavy


def take_modifier(scene: Scene, fight: Fight, hero: Sheet, stat: int, sneaks: bool) -> int:
    """Where a roll stands in the hero's `modified_odds`. It spends any help."""
    place = hero.stat_places[stat]
    if scene.any_wounds and stat == hero.attack_stat:
        place -= scene.trauma * traumas(scene, fight, hero.index)
    if scene.any_backstab and sneaks:
        place += scene.powers[hero.index].backstab_roll
    if scene.any_aid:
        status = fight.statuses[hero.index]
        place += status.bonus
        status.bonus = 0
    return place
