"""A scenario as the constants that the loop reads: whole numbers, flags and lists of them."""

from dataclasses import dataclass
from itertools import accumulate, product

from peers.chance import CERTAIN
from peers.defaults import ATTACK_STATS, Table, complete_combatant, complete_scenario
from peers.dice import equally_likely_sums, parse_dice
from peers.policies import candidate_intents, preferred_options
from peers.terms import CHOSEN_INTENTS, FIGHTS, HARM, POSITIONS, STANCES, STATS, UNCHANGED

NO_DANGER = -1


@dataclass(slots=True)
class Odds:
    """A draw below `miss` is a miss; otherwise one below `weak` is a weak hit."""

    miss: int
    weak: int


@dataclass(slots=True)
class Sheet:
    """A hero, a foe or a scripted danger."""

    index: int
    weapon_bonus: int
    weapon_rolls: int
    weapon_sides: int
    first_face: int
    armour: int
    has_wounds: bool
    endurance: int
    light_boxes: int
    heavy_boxes: int
    position: int
    best_position: int
    worst_position: int
    ignores_advantage: bool
    attack_stat: int
    attack_odds: list[Odds]  # by the number of heavy wounds
    stat_odds: list[Odds]
    plays_at_random: bool
    options: list[int]
    stance: int
    opponents: int
    defy: int


@dataclass(slots=True)
class Plan:
    """The first `count` of `intents` are equally likely."""

    count: int
    intents: list[int]


@dataclass(slots=True)
class Cue:
    """One entry of the script."""

    heroes_position: int
    foes_position: int
    ambush: bool
    danger: int
    certain: bool


@dataclass(slots=True)
class Scene:
    sheets: list[Sheet]  # heroes, then foes, then dangers
    hero_count: int
    foe_count: int
    initiative: list[int]
    turns: list[int]  # each hero's place in `initiative`
    front_to_back: list[int]
    plans: list[Plan]  # by hero, foe, the hero's position and the foe's
    faces: list[int]
    script: list[Cue]
    script_length: int
    spread: bool
    max_exchanges: int
    story_only: int
    hard: int
    hard_move_harms: int
    complication_limits: list[int]
    idle_limits: list[int]
    # Known for everyone at once, these let the compiler drop a rule even where the combatant varies.
    any_wounds: bool
    any_rolled_weapon: bool
    any_random_policy: bool
    all_foes_fight: bool


def limits(weights: dict[str, float], kinds: tuple[str, ...]) -> list[int]:
    """A draw selects the first kind whose limit it is below."""
    running = list(accumulate(weights.get(kind, 0) for kind in kinds))
    return [round(CERTAIN * weight / running[-1]) for weight in running]


def odds_of(rules: Table, sums: list[int], modifier: int) -> Odds:
    miss = sum(total + modifier < rules["weak"] for total in sums)
    not_strong = sum(total + modifier < rules["strong"] for total in sums)
    return Odds(CERTAIN * miss // len(sums), CERTAIN * not_strong // len(sums))


def weapon_faces(weapon: str | int) -> tuple[int, list[int]]:
    """How many times to roll a die with which faces. Dice that are not all kept become one large die."""
    dice = parse_dice(weapon)
    if dice.kept < dice.rolled:
        return 1, equally_likely_sums(dice)
    return dice.rolled, list(range(1, dice.sides + 1))


def build_sheets(combatants: list[Table], rules: Table) -> tuple[list[Sheet], list[int]]:
    """The sheets, and the faces of all their weapons end to end."""
    dice = parse_dice(rules["dice"])
    sums = [total + dice.bonus for total in equally_likely_sums(dice)]
    most_heavy = max(combatant.get("wounds", {}).get("heavy", 0) for combatant in combatants)
    traumas = [heavy * rules["trauma"] for heavy in range(most_heavy + 1)]
    sheets: list[Sheet] = []
    all_faces: list[int] = []
    for index, combatant in enumerate(combatants):
        rolls, faces = weapon_faces(combatant["weapon"])
        stats, policy = combatant["stats"], combatant.get("policy", {})
        sheet = Sheet(
            index=index,
            weapon_bonus=parse_dice(combatant["weapon"]).bonus,
            weapon_rolls=rolls,
            weapon_sides=len(faces),
            first_face=len(all_faces),
            armour=combatant["armour"],
            has_wounds="wounds" in combatant,
            endurance=combatant.get("endurance", 0),
            light_boxes=combatant.get("wounds", {}).get("light", 0),
            heavy_boxes=combatant.get("wounds", {}).get("heavy", 0),
            position=combatant["position"],
            best_position=combatant["best_position"],
            worst_position=combatant["worst_position"],
            ignores_advantage=combatant["ignores_advantage"],
            attack_stat=STATS.index(combatant["stat"]),
            attack_odds=[odds_of(rules, sums, stats.get(combatant["stat"], 0) - lost) for lost in traumas],
            stat_odds=[odds_of(rules, sums, stats.get(stat, 0)) for stat in STATS],
            plays_at_random=policy == "random",
            options=preferred_options(policy),
            stance=STANCES.index(combatant["stance"]),
            opponents=combatant["opponents"],
            defy=STATS.index(combatant["defy"]),
        )
        sheets.append(sheet)
        all_faces += faces
    return sheets, all_faces


def build_plan(intents: list[int]) -> Plan:
    return Plan(len(intents), intents + [HARM] * (len(CHOSEN_INTENTS) - len(intents)))


def build_script(entries: list[Table], first_danger: int) -> tuple[list[Cue], list[Table]]:
    """The cues, and their dangers in the shape of foes."""
    cues: list[Cue] = []
    dangers: list[Table] = []
    for entry in entries:
        danger = entry.get("danger", {})
        cue = Cue(
            heroes_position=POSITIONS.index(entry["heroes"]) if "heroes" in entry else UNCHANGED,
            foes_position=POSITIONS.index(entry["foes"]) if "foes" in entry else UNCHANGED,
            ambush=entry.get("ambush", False),
            danger=first_danger + len(dangers) if danger else NO_DANGER,
            certain=danger.get("certain", False),
        )
        cues.append(cue)
        if danger:
            dangers.append(complete_combatant({"weapon": danger["harm"], "defy": danger.get("stat", "OBR")}))
    return cues, dangers


def build_scene(written: Table, policy: str | None = None) -> Scene:
    scenario = complete_scenario(written, policy)
    heroes, foes, gm = scenario["heroes"], scenario["foes"], scenario["gm"]
    # Numba cannot type an empty list, hence the blank cue here and the idle plan below.
    script, dangers = build_script(scenario["script"] or [{}], len(heroes) + len(foes))
    sheets, faces = build_sheets(heroes + foes + dangers, scenario["rules"])
    situations = product(heroes, foes, range(len(POSITIONS)), range(len(POSITIONS)))
    hero_indices = range(len(heroes))
    initiative = sorted(hero_indices, key=lambda hero: list(ATTACK_STATS).index(heroes[hero]["attack"]))
    return Scene(
        sheets=sheets,
        hero_count=len(heroes),
        foe_count=len(foes),
        initiative=initiative,
        turns=[initiative.index(hero) for hero in hero_indices],
        front_to_back=sorted(hero_indices, key=lambda hero: heroes[hero]["at_range"]),
        plans=[build_plan(candidate_intents(*situation)) for situation in situations] or [build_plan([])],
        faces=faces,
        script=script,
        script_length=len(scenario["script"]),
        spread=scenario["targeting"] == "spread",
        max_exchanges=scenario["max_exchanges"],
        story_only=round(CERTAIN * gm["story_only"]),
        hard=round(CERTAIN * gm["hard"]),
        hard_move_harms=limits(gm["hard_moves"], ("harm", "position"))[0],
        complication_limits=limits(gm["complications"], ("partial", "price", "lesser_evil", "future")),
        idle_limits=limits(gm["idle"], ("danger", "clash", "move")),
        any_wounds=any(sheet.has_wounds for sheet in sheets),
        any_rolled_weapon=any(sheet.weapon_rolls for sheet in sheets),
        any_random_policy=any(sheet.plays_at_random for sheet in sheets),
        all_foes_fight=all(sheet.stance == FIGHTS for sheet in sheets),
    )
