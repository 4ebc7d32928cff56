"""When a fight is over, and how it ended."""

import numpy as np

from dracak.arrays import Array, Bools
from dracak.rules.fights import Fights, Who
from dracak.rules.state import Ending
from dracak.scenario.encounters import Objective

_NEVER = 10_000


def _aims_reached(fights: Fights, objective: Objective) -> tuple[Array, Array]:
    half_steps, foe_steps = fights.progress()
    return half_steps >= 2 * (objective.steps or _NEVER), foe_steps >= (objective.foe_steps or _NEVER)


def goes_on(fights: Fights) -> Bools:
    cast = fights.cast
    on: Bools = np.logical_or.reduce(fights.standing[cast.hero_rows])
    if cast.foes:
        on &= np.logical_or.reduce(fights.standing[cast.foe_rows])
    if cast.scene.objective:
        on &= ~np.logical_or(*_aims_reached(fights, cast.scene.objective))
    return on


def endings(fights: Fights) -> Array:
    """How each fight stands; UNFINISHED where it goes on."""
    cast, objective = fights.cast, fights.cast.scene.objective
    hero_stands = np.logical_or.reduce(fights.standing[cast.hero_rows])
    foes_gone = ~np.logical_or.reduce(fights.standing[cast.foe_rows]) & bool(cast.foes)
    foes_out = np.logical_and.reduce(fights.is_out(Who(cast.foe_rows))) & foes_gone
    withdrew = np.logical_or.reduce(fights.has_left(Who(cast.hero_rows)))
    achieved, foiled = _aims_reached(fights, objective) if objective else (None, None)
    prize_is_unguarded = objective and objective.steps and objective.kind != "stop"
    first_that_holds = [
        *([] if achieved is None else [(achieved & hero_stands, Ending.OBJECTIVE), (achieved, Ending.MUTUAL)]),
        (~hero_stands & withdrew, Ending.RETREATED),
        (~hero_stands & foes_out, Ending.MUTUAL),
        (~hero_stands, Ending.LOSS),
        (foes_out, Ending.WIN),
        *([] if foiled is None else [(foiled, Ending.FOILED)]),
        (foes_gone, Ending.WIN if prize_is_unguarded else Ending.ESCAPED),
    ]
    ending = np.zeros(len(hero_stands), np.uint8)
    for holds, result in first_that_holds:
        ending += (holds & (ending == 0)).view(np.uint8) * np.uint8(result)
    return ending


def hero_is_out(fights: Fights) -> Bools:
    is_out: Bools = np.logical_or.reduce(fights.is_out(Who(fights.cast.hero_rows)))
    return is_out
