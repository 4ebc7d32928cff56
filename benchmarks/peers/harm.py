"""How strong a hit is, and what it leaves on a harm track."""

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


def harm_of(scene: Scene, condition: Condition) -> int:
    """In points. The track that a combatant does not use stays at 0."""
    if scene.any_wounds:
        return condition.harm + LIGHT * condition.light_wounds + HEAVY * condition.heavy_wounds
    return condition.harm
