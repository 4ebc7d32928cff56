"""The moves, complications and GM moves: from a declared intent to the effects of one exchange."""

from peers import terms
from peers.chance import draw, happens, pick
from peers.harm import harm_of
from peers.scene import Odds, Scene, Sheet
from peers.state import Effects, Fight
from peers.statuses import take_modifier


def begin_exchange(scene: Scene, fight: Fight) -> None:
    fight.tallies[terms.EXCHANGES] += 1
    effects = fight.effects
    effects.achieved = effects.deals = effects.takes = False
    effects.gives_ground = effects.forced_back = effects.foe_escapes = False
    effects.dealt_bonus = effects.taken_bonus = 0
    if scene.any_abilities:
        effects.strong_attack = effects.sneaks = effects.idle = False


def attack_odds(scene: Scene, fight: Fight, hero: Sheet, sneaks: bool) -> Odds:
    if scene.any_modifiers:
        return hero.modified_odds[take_modifier(scene, fight, hero, hero.attack_stat, sneaks)]
    return hero.attack_odds[fight.conditions[hero.index].heavy_wounds if scene.any_wounds else 0]


def is_hurt_enough(scene: Scene, fight: Fight, hero: Sheet) -> bool:
    """Whether the `when` of the hero's policy holds."""
    condition = fight.conditions[hero.index]
    return (harm_of(scene, condition) >= hero.when_harm) & (condition.heavy_wounds >= hero.when_heavy)


def choose(scene: Scene, fight: Fight, hero: Sheet, choice: int, offered: int) -> int:
    if scene.any_random_policy and hero.plays_at_random:
        return pick(fight, offered)
    if scene.any_when:
        return hero.options[choice + terms.CHOICE_COUNT * is_hurt_enough(scene, fight, hero)]
    return hero.options[choice]


def hurt(effects: Effects) -> None:
    effects.taken_bonus += effects.takes
    effects.takes = True


def name_a_price(scene: Scene, fight: Fight, hero: Sheet, intent: int) -> None:
    effects = fight.effects
    if choose(scene, fight, hero, terms.PRICE_CHOICE, 2) == terms.PAY or intent == terms.AVOID:
        hurt(effects)
    else:
        effects.achieved = False
        effects.dealt_bonus -= 1


def offer_lesser_evil(scene: Scene, fight: Fight, hero: Sheet, intent: int) -> None:
    rising = terms.BREAK_OUT <= intent <= terms.CLIMB
    has_ground = not rising and fight.conditions[hero.index].position > hero.worst_position
    if has_ground and choose(scene, fight, hero, terms.LESSER_EVIL_CHOICE, 2) == terms.GROUND:
        fight.effects.gives_ground = True
    else:
        hurt(fight.effects)


def complicate(scene: Scene, fight: Fight, hero: Sheet, intent: int) -> None:
    fight.tallies[terms.COMPLICATIONS] += 1
    if happens(fight, scene.story_only):
        return
    effects = fight.effects
    kind = draw(fight)
    if kind < scene.complication_limits[0]:
        if effects.deals:
            effects.dealt_bonus -= 1
        else:
            effects.takes = True
            effects.taken_bonus -= 1
    elif kind < scene.complication_limits[1]:
        name_a_price(scene, fight, hero, intent)
    elif kind < scene.complication_limits[2]:
        offer_lesser_evil(scene, fight, hero, intent)
    else:
        condition = fight.conditions[hero.index]
        if condition.under_threat:
            hurt(effects)
        condition.under_threat = True


def hard_move(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet) -> None:
    hero_now, foe_now = fight.conditions[hero.index], fight.conditions[foe.index]
    hero_now.under_threat = False
    if happens(fight, scene.hard_move_harms):
        hurt(fight.effects)
    elif foe_now.position == terms.DISADVANTAGE:
        if foe.best_position > terms.DISADVANTAGE:
            foe_now.position = terms.EVEN
        else:
            hurt(fight.effects)
    elif hero_now.position == terms.DISADVANTAGE or hero_now.position > hero.worst_position:
        fight.effects.forced_back = True
    else:
        hurt(fight.effects)


def gm_move(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet) -> None:
    condition = fight.conditions[hero.index]
    if condition.under_threat or happens(fight, scene.hard):
        hard_move(scene, fight, hero, foe)
    else:
        condition.under_threat = True


def ztec(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet, intent: int) -> None:
    fight.tallies[terms.ZTEC] += 1
    effects = fight.effects
    effects.deals = effects.takes = True
    odds, roll = attack_odds(scene, fight, hero, False), draw(fight)
    if scene.any_abilities:
        effects.strong_attack = roll >= odds.weak
    if roll < odds.miss:
        gm_move(scene, fight, hero, foe)
        return
    effects.achieved = True
    if roll >= odds.weak:
        if choose(scene, fight, hero, terms.ZTEC_STRONG, 2) == terms.PRESS:
            effects.dealt_bonus = 1
        else:
            effects.taken_bonus = -1
        return
    option = choose(scene, fight, hero, terms.ZTEC_WEAK, 3)
    if option == terms.RISKY_PRESS:
        effects.dealt_bonus = 1
    elif option == terms.RISKY_COVER:
        effects.taken_bonus = -1
    if option != terms.CLEAN:
        complicate(scene, fight, hero, intent)


def zakernost(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet, intent: int) -> None:
    fight.tallies[terms.ZAKERNOST] += 1
    effects = fight.effects
    odds, roll = attack_odds(scene, fight, hero, True), draw(fight)
    if scene.any_abilities:
        effects.sneaks, effects.strong_attack = True, roll >= odds.weak
    if roll < odds.miss:
        effects.foe_escapes = not scene.all_foes_fight and foe.stance == terms.FLEES
        gm_move(scene, fight, hero, foe)
        return
    effects.achieved = effects.deals = True
    if roll >= odds.weak:
        if choose(scene, fight, hero, terms.ZAKERNOST_STRONG, 2) == terms.CLEAN:
            return
        effects.dealt_bonus = 1
    elif choose(scene, fight, hero, terms.ZAKERNOST_WEAK, 2) == terms.CAREFUL:
        effects.dealt_bonus = -1
        return
    complicate(scene, fight, hero, intent)


def navzdory(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet, intent: int, stat: int) -> None:
    fight.tallies[terms.NAVZDORY] += 1
    if scene.any_modifiers:
        odds = hero.modified_odds[take_modifier(scene, fight, hero, stat, False)]
    elif scene.any_wounds and stat == hero.attack_stat:
        odds = hero.attack_odds[fight.conditions[hero.index].heavy_wounds]
    else:
        odds = hero.stat_odds[stat]
    roll = draw(fight)
    if roll >= odds.miss:
        fight.effects.achieved = True
        if roll < odds.weak:
            complicate(scene, fight, hero, intent)
    elif intent == terms.AVOID:
        fight.effects.takes = True
    else:
        hard_move(scene, fight, hero, foe)
