"""What abilities do when everyone has acted: breaths, then poison, then regeneration."""

from peers import terms
from peers.dangers import face_danger
from peers.endings import is_decided
from peers.scene import Scene
from peers.state import Fight
from peers.statuses import is_stunned
from peers.strikes import wound


def breathe(scene: Scene, fight: Fight) -> None:
    for index in range(scene.hero_count, scene.hero_count + scene.foe_count):
        powers = scene.powers[index]
        if powers.breath_every == 0 or fight.round_number % powers.breath_every:
            continue
        able = fight.conditions[index].standing and scene.sheets[index].stance == terms.FIGHTS
        if able and not (scene.any_stun and is_stunned(scene, fight, index)):
            face_danger(scene, fight, scene.sheets[powers.breath_danger], False)


def land_poison(scene: Scene, fight: Fight) -> None:
    for index in range(scene.hero_count + scene.foe_count):
        status = fight.statuses[index]
        if (status.poison_rounds > 0) & fight.conditions[index].standing:
            status.poison_rounds -= 1
            wound(scene, fight, index, status.poison_strength)


def regenerate(scene: Scene, fight: Fight) -> None:
    """Those who are out heal too, which spares a branch: nothing reads their tracks again."""
    for index in range(scene.hero_count + scene.foe_count):
        amount, condition = scene.powers[index].regeneration_amount, fight.conditions[index]
        if amount == 0:
            continue
        condition.harm = max(condition.harm - amount, 0)
        if scene.any_wounds:
            light = min(condition.light_wounds, amount)
            condition.light_wounds -= light
            condition.heavy_wounds = max(condition.heavy_wounds - (amount - light), 0)
            if scene.any_aid:
                fight.statuses[index].treated = min(fight.statuses[index].treated, condition.heavy_wounds)


def end_round(scene: Scene, fight: Fight, ambush: bool) -> None:
    if scene.any_breath and not ambush:
        breathe(scene, fight)
    if scene.any_venom and not (fight.stopped or is_decided(scene, fight)):
        land_poison(scene, fight)
    if scene.any_regeneration:
        regenerate(scene, fight)
    fight.stopped |= is_decided(scene, fight)
