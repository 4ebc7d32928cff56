"""A quick guess at the size of a fight, before any of it is explored."""

from math import prod

from dracak.rules.cast import Cast


def conceivable_states(cast: Cast) -> int:
    """Usually too high: every harm with every position."""
    kinds = [cast.kinds[kind] for kind in cast.kind_of_row]
    positions = (kind.position_range[1] - kind.position_range[0] + 1 for kind in kinds)
    harms = prod(cast.tracks[kind].states for kind in cast.kind_of_row)
    return harms * prod(positions) * 2 ** len(cast.heroes) * _states_of_abilities(cast)


def _states_of_abilities(cast: Cast) -> int:
    """Each holder's uses, and each status on one bearer, since few bear one at a time."""
    with_uses = {(power.ability, row) for power in cast.powers if power.spent for row in power.holders.nonzero()[0]}
    statuses = (1 + max(1, status.rounds.highest) for status in cast.powers.statuses.values())
    return prod(1 + (ability.uses or 0) for ability, _ in with_uses) * prod(statuses)
