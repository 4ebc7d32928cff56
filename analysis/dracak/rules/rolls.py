"""From dice and a modifier to strong hit, weak hit or miss."""

from dracak.scenario.house_rules import Band, Rules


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
