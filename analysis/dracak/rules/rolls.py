"""From dice and a modifier to strong hit, weak hit or miss."""

from typing import NamedTuple, Self

from dracak.rules.events import ATTACK_STAT, Roll
from dracak.scenario.combatants import Hero
from dracak.scenario.house_rules import Band, Rules
from dracak.scenario.words import STATS


class Modifiers(NamedTuple):
    """What a hero brings to rolls: each stat, a `penalty` from traumas on their attack stat, and a `bonus` to any."""

    stats: tuple[int, ...]
    attack_stat: str
    penalty: int
    bonus: int

    @classmethod
    def of(cls, hero: Hero, rules: Rules, traumas: int, bonus: int) -> Self:
        return cls(hero.rolled_stats, hero.attack_stat, rules.trauma * traumas, bonus)

    def stat_of(self, roll: Roll) -> str:
        return self.attack_stat if roll.stat == ATTACK_STAT else roll.stat

    def on(self, roll: Roll) -> int:
        stat = self.stat_of(roll)
        return self.stats[STATS.index(stat)] - self.penalty * (stat == self.attack_stat) + self.bonus + roll.added


def bands_of(rules: Rules) -> tuple[str, ...]:
    return "strong", "weak", "miss", *rules.bands


def band_of(rules: Rules, roll: int, modifier: int) -> str:
    """The result of a `roll` of `rules.dice`, which includes any bonus written with them."""
    natural, total = roll - rules.dice.bonus, roll + modifier
    matching = [name for name, band in rules.bands.items() if _matches(band, natural, total)]
    if matching:
        return max(matching, key=lambda name: _rarity(rules.bands[name]))
    return "strong" if total >= rules.strong else "weak" if total >= rules.weak else "miss"


def _matches(band: Band, natural: int, total: int) -> bool:
    floors = ((band.total, total), (band.natural, natural))
    ceilings = ((band.total_at_most, total), (band.natural_at_most, natural))
    return all(bound is None or value >= bound for bound, value in floors) and all(
        bound is None or value <= bound for bound, value in ceilings
    )


def _rarity(band: Band) -> tuple[bool, int]:
    """Where bands overlap, one on the dice alone comes first, and then the more extreme."""
    natural = band.natural is not None or band.natural_at_most is not None
    if band.from_below:
        return natural, -(band.natural_at_most or band.total_at_most or 0)
    return natural, band.natural or band.total or 0


def band_chances(rules: Rules, modifier: int) -> dict[str, float]:
    """The chance of each result that can come up, best roll first."""
    chances: dict[str, float] = {}
    for roll, chance in reversed(rules.dice.chances().items()):
        band = band_of(rules, roll, modifier)
        chances[band] = chances.get(band, 0.0) + chance
    return chances
