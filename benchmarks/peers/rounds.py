"""Whole fights: who acts on whom, round after round, and how it ends."""

from peers import terms
from peers.chance import draw, pick
from peers.dangers import face_danger
from peers.endings import must_stop, outcome
from peers.landing import land
from peers.moves import begin_exchange, gm_move, is_hurt_enough, navzdory, zakernost, ztec
from peers.round_end import end_round
from peers.scene import NO_DANGER, Cue, Scene, Sheet
from peers.state import Fight, Totals
from peers.statuses import is_stunned, reset_statuses, stands_aside
from peers.teamwork import aid_or, give_aid


def begin_fight(scene: Scene, fight: Fight) -> None:
    for index in range(scene.hero_count + scene.foe_count):
        condition = fight.conditions[index]
        condition.standing = True
        condition.under_threat = False
        condition.position = scene.sheets[index].position
        condition.harm = condition.light_wounds = condition.heavy_wounds = condition.engaged_in_round = 0
    for tally in range(len(fight.tallies)):
        fight.tallies[tally] = 0
    fight.heroes_left = scene.hero_count
    fight.foes_left = scene.foe_count
    fight.foe_escaped = fight.stopped = False
    fight.roster_changed = True
    if scene.has_statuses:
        reset_statuses(scene, fight)


def list_standing(fight: Fight, roster: list[int], first: int, end: int) -> None:
    listed = 0
    for index in range(first, end):
        roster[listed] = index
        listed += fight.conditions[index].standing


def assign_targets(scene: Scene, fight: Fight, turn: int) -> None:
    """At turn 0 every hero takes a target; later, only those who have lost theirs and are still to act.

    A hero who has acted and lost theirs stays on the foe that is gone, and so counts against no other.
    """
    mid_round = turn > 0
    fight.targets_held_over = mid_round
    fight.roster_changed = False
    list_standing(fight, fight.standing_heroes, 0, scene.hero_count)
    list_standing(fight, fight.standing_foes, scene.hero_count, scene.hero_count + scene.foe_count)
    # Fixed counts and no branches: who stands is too random for the processor to predict.
    foe_rank = 0
    for index in range(scene.hero_count):
        hero_now = fight.conditions[index]
        keeps = mid_round and (scene.turns[index] < turn) | fight.conditions[hero_now.target].standing
        hero_now.target = hero_now.target if keeps else fight.standing_foes[foe_rank]
        if scene.spread:
            foe_rank += hero_now.standing
            foe_rank *= foe_rank < fight.foes_left


def update_targets(scene: Scene, fight: Fight, turn: int) -> None:
    """Targets are worked out only after somebody falls, and once more when the next round begins."""
    if fight.roster_changed or (turn == 0 and fight.targets_held_over):
        assign_targets(scene, fight, turn)


def is_opposed(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet) -> bool:
    """Whether the foe has a hand free for this hero. Counting each time is faster than keeping the answer."""
    ahead = 0
    for rank in range(scene.hero_count - 1):
        ally = scene.front_to_back[rank]
        if ally == hero.index:
            break
        ally_now = fight.conditions[ally]
        faces = ally_now.standing & (scene.foe_count == 1 or ally_now.target == foe.index)
        ahead += faces & (not (scene.any_aid and stands_aside(scene, fight, ally)))
    return ahead < foe.opponents


def declare_intent(scene: Scene, fight: Fight, hero: Sheet, foe: Sheet) -> int:
    pair = hero.index * scene.foe_count + foe.index - scene.hero_count
    positions = 3 * fight.conditions[hero.index].position + fight.conditions[foe.index].position
    if scene.any_when:
        pair += scene.hero_count * scene.foe_count * is_hurt_enough(scene, fight, hero)
    plan = scene.plans[9 * pair + positions]
    if scene.any_aid:
        return aid_or(scene, fight, hero, plan)
    return plan.intents[pick(fight, plan.count) if scene.any_random_policy else 0]


def hero_acts(scene: Scene, fight: Fight, hero: Sheet, round_number: int, ambush: bool) -> None:
    target = fight.conditions[hero.index].target if scene.foe_count > 1 else scene.hero_count
    foe = scene.sheets[target]
    stance = terms.FIGHTS if scene.all_foes_fight else foe.stance
    intent = declare_intent(scene, fight, hero, foe)
    begin_exchange(scene, fight)
    aids = scene.any_aid and intent > terms.AVOID
    if not aids:
        fight.conditions[target].engaged_in_round = round_number
    if scene.any_stun and is_stunned(scene, fight, target):
        ambush = True
    if aids:
        give_aid(scene, fight, hero, foe, intent)
    elif intent >= terms.SLIP_OUT:
        navzdory(scene, fight, hero, foe, intent, terms.OBR)
    elif stance == terms.HELPLESS:
        fight.effects.achieved = fight.effects.deals = True
    elif stance == terms.FLEES or ambush or not is_opposed(scene, fight, hero, foe):
        zakernost(scene, fight, hero, foe, intent)
    else:
        ztec(scene, fight, hero, foe, intent)
    land(scene, fight, hero, foe, intent)


def idle_foe_acts(scene: Scene, fight: Fight, foe: Sheet) -> None:
    if scene.hero_count > 1:
        # This lists the standing heroes, and its targets serve the next round.
        update_targets(scene, fight, 0)
    hero = scene.sheets[fight.standing_heroes[pick(fight, fight.heroes_left)] if scene.hero_count > 1 else 0]
    begin_exchange(scene, fight)
    if scene.any_protector:
        fight.effects.idle = True
    kind = draw(fight)
    if kind < scene.idle_limits[0]:
        navzdory(scene, fight, hero, foe, terms.AVOID, foe.defy)
    elif kind < scene.idle_limits[1]:
        ztec(scene, fight, hero, foe, terms.HARM)
    else:
        gm_move(scene, fight, hero, foe)
    land(scene, fight, hero, foe, terms.HARM)


def place(scene: Scene, fight: Fight, first: int, end: int, position: int) -> None:
    if position != terms.UNCHANGED:
        for index in range(first, end):
            sheet = scene.sheets[index]
            fight.conditions[index].position = min(max(position, sheet.worst_position), sheet.best_position)


def follow_script(scene: Scene, fight: Fight, cue: Cue) -> None:
    place(scene, fight, 0, scene.hero_count, cue.heroes_position)
    place(scene, fight, scene.hero_count, scene.hero_count + scene.foe_count, cue.foes_position)
    if cue.danger != NO_DANGER:
        face_danger(scene, fight, scene.sheets[cue.danger], cue.certain)


def heroes_act(scene: Scene, fight: Fight, round_number: int, ambush: bool) -> None:
    for turn in range(scene.hero_count):
        hero = scene.sheets[scene.initiative[turn] if scene.hero_count > 1 else 0]
        # A fallen hero's turn is no exchange, so the round may yet reach its end within the limit.
        passes = scene.any_round_end and not fight.conditions[hero.index].standing
        if not passes and must_stop(scene, fight):
            return
        if scene.foe_count > 1:
            update_targets(scene, fight, turn)
        if not passes and (scene.hero_count == 1 or fight.conditions[hero.index].standing):
            hero_acts(scene, fight, hero, round_number, ambush)


def idle_foes_act(scene: Scene, fight: Fight, round_number: int) -> None:
    idle_count = 0
    for index in range(scene.hero_count, scene.hero_count + scene.foe_count):
        condition = fight.conditions[index]
        fight.idle_foes[idle_count] = index
        if scene.sheets[index].stance == terms.FIGHTS:
            able = not (scene.any_stun and is_stunned(scene, fight, index))
            idle_count += condition.standing & (condition.engaged_in_round != round_number) & able
    for turn in range(idle_count):
        if scene.any_cleave and not fight.conditions[fight.idle_foes[turn]].standing:
            continue
        if must_stop(scene, fight):
            return
        idle_foe_acts(scene, fight, scene.sheets[fight.idle_foes[turn]])


def play_fight(scene: Scene, fight: Fight) -> None:
    begin_fight(scene, fight)
    round_number = 0
    while not fight.stopped:
        ambush = False
        if scene.script_length > 0 and round_number < scene.script_length:
            cue = scene.script[round_number]
            follow_script(scene, fight, cue)
            ambush = cue.ambush
        elif scene.foe_count == 0:
            return
        round_number += 1
        if scene.has_statuses:
            fight.round_number = round_number
        if scene.foe_count > 0:
            heroes_act(scene, fight, round_number, ambush)
        # A lone foe is engaged in every round, unless the heroes stand aside.
        if (scene.foe_count > 1 or scene.any_aid) and not ambush:
            idle_foes_act(scene, fight, round_number)
        if scene.any_round_end and not fight.stopped:
            end_round(scene, fight, ambush)


def play_fights(scene: Scene, fight: Fight, totals: Totals, fights: int) -> None:
    for _ in range(fights):
        play_fight(scene, fight)
        totals.outcomes[outcome(scene, fight)] += 1
        fight.tallies[terms.HERO_OUT] = fight.heroes_left < scene.hero_count
        for tally in range(len(fight.tallies)):
            value = fight.tallies[tally]
            totals.sums[tally] += value
            totals.squares[tally] += value * value
