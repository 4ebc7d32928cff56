"""How far from the rest a rare fight could lie, which is what the interval of a mean must allow for.

A rare stalemate moves a mean a long way, and a run may well hold none. It comes about when those who could end the
fight have fallen, so a few *last stands* are played to look for one: each hero alone, against one foe or all.
"""

from functools import lru_cache
from itertools import product

import numpy as np

from dracak.arrays import Floats, Ints
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.words import ROUTED
from dracak.engine.sampling import blocks
from dracak.engine.sampling.kernels import DirectKernel
from dracak.engine.sampling.stepping import SteppingSampler
from dracak.rules.events import TALLIES
from dracak.rules.state import Ending
from dracak.scenario.loading import load_under

EXCHANGES = TALLIES.index("exchanges")
_COPIES = 8
_MOST_WORDS = 1 << 21
_LEAST_PATIENCE = 128


def shortest_share(cast: EncodedCast, shortest: float, mean: float) -> float:
    """The length of the shortest fight to allow for, as a share of the mean length."""
    # Where stalemates are the rule, the rare fight is one that ends at once.
    return 0 if mean > cast.scenario.max_exchanges / 2 else shortest / mean


def highest_in_last_stands(cast: EncodedCast, longest_seen: int) -> Floats:
    """For each of TALLIES. It depends on the scenario and on the run's longest fight, but not on the seed."""
    can_be_worn_down = len(cast.combatants) > 2 or cast.layout.masks.mag or cast.powers
    if not (cast.foes and can_be_worn_down) or longest_seen >= cast.scenario.max_exchanges:
        return np.zeros(len(TALLIES))
    patience = _LEAST_PATIENCE
    while patience < 4 * longest_seen:
        patience *= 2
    return _highest_within(cast, min(patience, cast.scenario.max_exchanges))


@lru_cache(maxsize=1)
def _highest_within(cast: EncodedCast, patience: int) -> Floats:
    """A last stand that outlasts `patience` exchanges is taken to go on at the same rate until `max_exchanges`."""
    # A plan covers only the states of the real fight, so a named policy and a fair GM take its place.
    scenario = load_under(cast.scenario, "tactician") if cast.plays_best or cast.plays_skilled else cast.scenario
    fair = scenario.gm.model_copy(update={"style": "fair"})
    brief = EncodedCast(scenario.model_copy(update={"max_exchanges": patience, "gm": fair}), cast.scene)
    stream = blocks.stream(0, blocks.FIGHTS, 0)
    highest = np.zeros(len(TALLIES))
    for fights, _ in SteppingSampler(DirectKernel(brief)).play_from(stream, _last_stands(brief)):
        stretch = np.where(fights.ending == Ending.UNFINISHED, cast.scenario.max_exchanges / patience, 1)
        highest = np.maximum(highest, (fights.tallies * stretch).max(axis=1, initial=0))
    return highest


def _last_stands(cast: EncodedCast) -> Ints:
    """The words of fights in which all but one hero are out."""
    foes = range(cast.foe_rows.start, cast.foe_rows.stop)
    one_of_each_kind = {cast.kind_of_row[row]: [row] for row in foes}
    lineups = list(product(range(len(cast.heroes)), [list(foes), *one_of_each_kind.values()]))
    fallen = np.ones((len(cast.combatants), len(lineups)), bool)
    for fight, (hero, opponents) in enumerate(lineups):
        fallen[[hero, *opponents], fight] = False
    words = cast.fresh(len(lineups))
    words[: len(cast.combatants)][fallen] |= ROUTED
    words = np.repeat(words, min(_COPIES, 1 + _MOST_WORDS // words.size), axis=1)
    # In every other fight the hero's MAG is spent, too.
    words[cast.hero_rows, ::2] &= ~cast.layout.masks.mag
    return words
