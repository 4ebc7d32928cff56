"""A scenario as the constants that the loop reads: whole numbers, flags and lists of them."""

from dataclasses import dataclass
from itertools import accumulate, product

from peers.chance import CERTAIN
from peers.defaults import ATTACK_STATS, Table, complete_combatant, complete_scenario
from peers.dice import equally_likely_sums, parse_dice
from peers.policies import candidate_intents, clause_of, once_hurt, preferred_aids, preferred_options
from peers.powers import PARAMETERS, Powers, build_powers
from peers.scope import unplayable
from peers.terms import AIDS, CHOSEN_INTENTS, FIGHTS, HARM, MOST_HELP, POSITIONS, STANCES, STATS, UNCHANGED

NO_DANGER = -1


@dataclass(slots=True)
class Odds:
    """A draw below `miss` is a miss; otherwise one below `weak` is a weak hit."""

    miss: int
    weak: int


@dataclass(slots=True)
class Sheet:
    """A hero, a foe or a danger."""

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
    options: list[int]  # by choice; then again for when the policy's `when` holds, if anyone has one
    stance: int
    opponents: int
    defy: int
    when_harm: int
    when_heavy: int
    modified_odds: list[Odds]  # by all that is added to the dice, where help or an ability can add to it
    stat_places: list[int]  # where each stat alone stands in `modified_odds`


@dataclass(slots=True)
class Plan:
    """The first `count` of `intents` are equally likely. The first `aid_count` of `aids` are tried before them."""

    count: int
    intents: list[int]
    aid_count: int
    aids: list[int]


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
    plans: list[Plan]  # by whether `when` holds, hero, foe, the hero's position and the foe's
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
    trauma: int
    powers: list[Powers]  # by sheet
    # Known for everyone at once, these let the compiler drop a rule even where the combatant varies.
    any_wounds: bool
    any_rolled_weapon: bool
    any_random_policy: bool
    all_foes_fight: bool
    any_when: bool
    any_aid: bool
    any_modifiers: bool
    any_abilities: bool
    any_round_end: bool
    any_rage: bool
    any_burst: bool
    any_venom: bool
    any_regeneration: bool
    any_backstab: bool
    any_cleave: bool
    any_stun: bool
    any_protector: bool
    any_breath: bool
    has_statuses: bool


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


def build_sheets(
    combatants: list[Table], rules: Table, most_added: int | None, any_when: bool
) -> tuple[list[Sheet], list[int]]:
    """The sheets, and the faces of all their weapons end to end.

    `most_added` is how far help and abilities can move a roll either way, or None if nothing but trauma does.
    """
    most_heavy = max(combatant.get("wounds", {}).get("heavy", 0) for combatant in combatants)
    traumas = [heavy * rules["trauma"] for heavy in range(most_heavy + 1)]
    every_stat = [0, *(stat for combatant in combatants for stat in combatant["stats"].values())]
    modifiers = range(1)
    if most_added is not None:
        modifiers = range(min(every_stat) - traumas[-1] - most_added, max(every_stat) + most_added + 1)
    sheets: list[Sheet] = []
    all_faces: list[int] = []
    for index, combatant in enumerate(combatants):
        rolls, faces = weapon_faces(combatant["weapon"])
        stats, policy = combatant["stats"], combatant.get("policy", {})
        dice = parse_dice((rules | combatant.get("rules", {}))["dice"])
        sums = [total + dice.bonus for total in equally_likely_sums(dice)]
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
            options=preferred_options(policy) + preferred_options(once_hurt(policy)) * any_when,
            stance=STANCES.index(combatant["stance"]),
            opponents=combatant["opponents"],
            defy=STATS.index(combatant["defy"]),
            when_harm=clause_of(policy).get("harm", 0),
            when_heavy=clause_of(policy).get("heavy", 0),
            modified_odds=[odds_of(rules, sums, modifier) for modifier in modifiers],
            stat_places=[stats.get(stat, 0) - modifiers.start for stat in STATS],
        )
        sheets.append(sheet)
        all_faces += faces
    return sheets, all_faces


def build_plan(intents: list[int], aids: list[int]) -> Plan:
    padding = [HARM] * len(CHOSEN_INTENTS)
    return Plan(len(intents), (intents + padding)[: len(CHOSEN_INTENTS)], len(aids), (aids + padding)[: len(AIDS)])


def build_plans(heroes: list[Table], foes: list[Table], rules: Table, any_when: bool) -> list[Plan]:
    hurt = [hero | {"policy": once_hurt(hero["policy"])} for hero in heroes if any_when]
    plans = []
    for hero, foe, own, other in product(heroes + hurt, foes, range(len(POSITIONS)), range(len(POSITIONS))):
        intents = candidate_intents(hero, foe, own, other)
        plans.append(build_plan(intents, preferred_aids(hero, own, intents[0], rules)))
    return plans


def as_foe(danger: Table) -> Table:
    return complete_combatant({"weapon": danger["harm"], "defy": danger.get("stat", "OBR")})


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
            dangers.append(as_foe(danger))
    return cues, dangers


def build_scene(written: Table, policy: str | Table | None = None) -> Scene:
    if left_out := unplayable(written, policy):
        raise ValueError(f"the loop does not play {', '.join(left_out)}")
    scenario = complete_scenario(written, policy)
    heroes, foes, gm, rules = scenario["heroes"], scenario["foes"], scenario["gm"], scenario["rules"]
    # Numba cannot type an empty list, hence the blank cue here and the idle plan below.
    script, dangers = build_script(scenario["script"] or [{}], len(heroes) + len(foes))
    combatants = heroes + foes + dangers
    powers, breaths = build_powers(combatants, len(combatants))
    used = {ability["use"] for combatant in combatants for ability in combatant["abilities"]}
    any_when = any(clause_of(hero["policy"]) for hero in heroes)
    plans = build_plans(heroes, foes, rules, any_when) or [build_plan([], [])]
    any_aid = any(plan.aid_count for plan in plans)
    any_modifiers = any_aid or "backstab" in used
    most_added = MOST_HELP + max(abs(own.backstab_roll) for own in powers) if any_modifiers else None
    sheets, faces = build_sheets([*combatants, *map(as_foe, breaths)], rules, most_added, any_when)
    hero_indices = range(len(heroes))
    initiative = sorted(hero_indices, key=lambda hero: list(ATTACK_STATS).index(heroes[hero]["attack"]))
    return Scene(
        sheets=sheets,
        hero_count=len(heroes),
        foe_count=len(foes),
        initiative=initiative,
        turns=[initiative.index(hero) for hero in hero_indices],
        front_to_back=sorted(hero_indices, key=lambda hero: heroes[hero]["at_range"]),
        plans=plans,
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
        trauma=rules["trauma"],
        powers=powers + [Powers() for _ in breaths],
        any_wounds=any(sheet.has_wounds for sheet in sheets),
        any_rolled_weapon=any(sheet.weapon_rolls for sheet in sheets),
        any_random_policy=any(sheet.plays_at_random for sheet in sheets),
        all_foes_fight=all(sheet.stance == FIGHTS for sheet in sheets),
        any_when=any_when,
        any_aid=any_aid,
        any_modifiers=any_modifiers,
        any_abilities=bool(used),
        any_round_end=bool(used & {"breath", "venom", "regeneration"}),
        **{f"any_{name}": name in used for name in PARAMETERS},
        has_statuses=any_aid or bool(used),
    )
