"""The cliffs of weapon against armour."""

from dracak.rules.harm import Track, strength
from dracak.scenario.combatants import Combatant, Foe
from dracak.scenario.house_rules import Rules


def plain_hit(attacker: Combatant, target: Combatant, roll: int, adjustment: int = 0) -> int:
    return int(strength(attacker, target, roll, adjustment))


def is_immune(attacker: Combatant, target: Combatant) -> bool:
    """To a hit that nothing has made stronger, whatever the weapon rolls."""
    return not plain_hit(attacker, target, attacker.weapon.highest)


def falls_on_a_miss(hero: Combatant, foe: Foe, rules: Rules) -> float:
    """The chance that the hit which a missed ZTEČ still deals takes out an unhurt foe."""
    effects = [effect for row, effect in rules.moves["ztec"].items() if row in ("always", "miss") and not effect.remove]
    if not any(effect.deal for effect in effects):
        return 0.0
    track, adjustment = Track(foe, foe.horde), sum(effect.dealt for effect in effects)
    out = track.landing()[1]
    return sum(
        chance
        for roll, chance in hero.weapon.chances().items()
        if out[min(track.member.hardest, plain_hit(hero, foe, roll, adjustment))]
    )
