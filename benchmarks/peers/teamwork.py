"""Help and first aid."""

from peers import terms
from peers.chance import draw
from peers.moves import attack_odds, gm_move, navzdory
from peers.scene import Plan, Scene, Sheet
from peers.state import Fight
from peers.statuses import traumas

NOBODY = -1


def first_in_need(scene: Scene, fight: Fight, hero: Sheet, intent: int) -> int:
    for index in range(scene.hero_count):
        if intent == terms.HELP:
            in_need = (index != hero.index) & (fight.statuses[index].bonus == 0)
        else:
            in_need = traumas(scene, fight, index) > 0
        if in_need & fight.conditions[index].standing:
            return index
    return NOBODY


def aid_or(scene: Scene, fight: Fight, hero: Sheet, plan: Plan) -> int:
    """The first of the plan's aids that somebody needs, or else its intent."""
    for rank in range(plan.aid_count):
        fight.aided = first_in_need(scene, fight, hero, plan.aids[rank])
        if fight.aided != NOBODY:
            return plan.aids[rank]
    return plan.intents[0]


def give_aid(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet, intent: int) -> None:
    fight.statuses[hero.index].aside_in_round = fight.round_number
    aided = fight.statuses[fight.aided]
    if intent == terms.FIRST_AID:
        navzdory(scene, fight, hero, foe, intent, terms.INT)
        aided.treated += fight.effects.achieved
        return
    odds, roll = attack_odds(scene, fight, hero, False), draw(fight)
    if roll < odds.miss:
        gm_move(scene, fight, hero, foe)
    else:
        aided.bonus = terms.MOST_HELP if roll >= odds.weak else 1
