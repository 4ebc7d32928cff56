"""When a foe's nerve breaks."""

import numpy as np

from dracak.arrays import Array
from dracak.rules.state import Posture
from dracak.scenario.combatants import Foe


def breaks_at(foe: Foe, harm: Array | int) -> Array:
    return np.asarray(harm) >= (foe.morale.harm if foe.morale and foe.morale.harm else np.inf)


def yields(foe: Foe) -> bool:
    return foe.morale is not None and foe.morale.reaction == "yields"


def stance_of(foe: Foe, posture: Posture, harm: int) -> str:
    is_broken = foe.morale and (posture.broken or breaks_at(foe, harm))
    return "flees" if is_broken and foe.stance == "fights" else foe.stance
