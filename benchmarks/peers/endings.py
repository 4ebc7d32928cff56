"""When a fight stops, and as what."""

from peers import terms
from peers.scene import Scene
from peers.state import Fight


def is_decided(scene: Scene, fight: Fight) -> bool:
    return fight.heroes_left == 0 or (scene.foe_count > 0 and fight.foes_left == 0)


def must_stop(scene: Scene, fight: Fight) -> bool:
    """Asked before each exchange, so that a corridor which ends on the last allowed one is still won."""
    fight.stopped = is_decided(scene, fight) or fight.tallies[terms.EXCHANGES] >= scene.max_exchanges
    return fight.stopped


def outcome(scene: Scene, fight: Fight) -> int:
    if scene.foe_count == 0:
        return terms.LOSS if fight.heroes_left == 0 else terms.UNFINISHED if fight.stopped else terms.WIN
    if fight.heroes_left == 0:
        return terms.MUTUAL if fight.foes_left == 0 and not fight.foe_escaped else terms.LOSS
    if fight.foes_left == 0:
        return terms.ESCAPED if fight.foe_escaped else terms.WIN
    return terms.UNFINISHED
