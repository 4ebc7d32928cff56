"""Random draws. Chances are whole numbers out of `CERTAIN`, which spares a conversion to float."""

from peers.state import Fight

DRAW_BITS = 32
CERTAIN = 1 << DRAW_BITS


def draw(fight: Fight) -> int:
    """The one function that the compiled loop replaces, with an inline generator."""
    return fight.random_bits(DRAW_BITS)


def pick(fight: Fight, alternatives: int) -> int:
    return draw(fight) * alternatives >> DRAW_BITS


def happens(fight: Fight, chance: int) -> bool:
    return chance > 0 and (chance == CERTAIN or draw(fight) < chance)
