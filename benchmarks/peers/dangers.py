"""A danger, from a script or a breath, comes to each standing hero in turn."""

from peers import terms
from peers.endings import must_stop
from peers.landing import land
from peers.moves import begin_exchange, navzdory
from peers.scene import Scene, Sheet
from peers.state import Fight


def face_danger(scene: Scene, fight: Fight, danger: Sheet, certain: bool) -> None:
    for turn in range(scene.hero_count):
        hero = scene.sheets[scene.initiative[turn]]
        if fight.conditions[hero.index].standing and not must_stop(scene, fight):
            begin_exchange(scene, fight)
            if certain:
                fight.effects.takes = True
            else:
                navzdory(scene, fight, hero, danger, terms.AVOID, danger.defy)
            land(scene, fight, hero, danger, terms.AVOID)
