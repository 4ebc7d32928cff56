"""Small scenarios that mix the settings, for property tests."""

from hypothesis import strategies as st

POSITIONS = ("disadvantage", "even", "advantage")
weapons = st.sampled_from([0, 1, 2, 2, 3, "1d3", "1d4-1", "2d2"])


def sometimes(**keys):
    return st.fixed_dictionaries({}, optional=keys)


@st.composite
def combatants(draw, name, **extra):
    worst, start, best = sorted(draw(st.sampled_from([(0, 1, 2), (0, 1, 2), (1, 1, 1), (0, 0, 1), (1, 2, 2)])))
    boxes = st.fixed_dictionaries({"light": st.integers(0, 1), "heavy": st.integers(0, 1)})
    track = draw(st.fixed_dictionaries({"endurance": st.integers(1, 3)}) | st.fixed_dictionaries({"wounds": boxes}))
    places = {"worst_position": POSITIONS[worst], "position": POSITIONS[start], "best_position": POSITIONS[best]}
    shared = sometimes(armour=st.integers(0, 2), ignores_advantage=st.booleans(), **extra)
    return {"name": name, "weapon": draw(weapons)} | track | places | draw(shared)


@st.composite
def scenarios(draw, optional_rules=False, most=4):
    hero_keys = {
        "stats": sometimes(SIL=st.integers(-2, 3), OBR=st.integers(-2, 3), MAG=st.integers(0, 2)),
        "attack": st.sampled_from(["melee", "ranged", "spell", "touch"]),
    }
    foe_keys = {"stance": st.sampled_from(["fights", "fights", "flees", "helpless"]), "opponents": st.integers(0, 2)}
    danger = st.fixed_dictionaries({"harm": weapons}, optional={"certain": st.booleans()})
    places = st.sampled_from(POSITIONS)
    keys = {
        "policy": st.sampled_from(["steady", "aggressive", "cautious", "guarded", "tactician", "random"]),
        "targeting": st.sampled_from(["focus", "spread"]),
        "gm": sometimes(hard=st.sampled_from([0, 0.3, 1]), story_only=st.sampled_from([0, 0.5])),
        "script": st.lists(sometimes(heroes=places, foes=places, ambush=st.booleans(), danger=danger), max_size=2),
    }
    if optional_rules:
        hero_keys["mag"] = st.integers(0, 1)
        morale = st.sampled_from([{"harm": 1}, {"fallen": 1}, {"fallen": 1, "reaction": "yields"}])
        foe_keys |= {"footing": st.integers(1, 2), "reach": st.just("close"), "morale": morale, "horde": st.just(2)}
        switches = ("linked_positions", "levelling", "retreat", "help", "first_aid")
        keys["rules"] = sometimes(**dict.fromkeys(switches, st.booleans()))
        keys["objective"] = st.sampled_from([{"steps": 1}, {"deadline": 2}, {"steps": 2, "foe_steps": 1}])
    heroes = draw(st.integers(1, min(2, most - 1)))
    foes = draw(st.integers(1, min(2, most - heroes)))
    return {
        "policy": "guarded",
        "heroes": [draw(combatants(f"H{n}", **hero_keys)) for n in range(heroes)],
        "foes": [draw(combatants(f"F{n}", **foe_keys)) for n in range(foes)],
    } | draw(sometimes(**keys))
