"""Whom heroes fight: by a rule, by name, at random, or as they think best."""

from fractions import Fraction

import pytest

import dracak
from by_hand import MISS, check, fight, foe, hero, plays
from dracak.studies.fingerprints import fingerprint
from support import refusal

# With no foe fighting back and every roll a strong hit, nothing is left to chance.
SURE = {"strong": -99, "weak": -99}


def band(**keys):
    foes = [
        foe("Guard", weapon=1, endurance=6, stance="helpless"),
        foe("Imp", weapon=2, endurance=4, stance="helpless"),
        foe("Ogre", weapon="1d6", endurance=8, stance="helpless"),
    ]
    return fight(**{"foes": foes, "rules": SURE} | keys)


def order_fought(scenario):
    return [step["foe"] for step in dracak.replay(scenario, seed=1).to_dict()["steps"]]


@pytest.mark.parametrize(
    ("keys", "order"),
    [
        ({}, "Guard Imp Ogre"),
        ({"targeting": "free"}, "Guard Imp Ogre"),
        ({"targeting": "weakest"}, "Imp Guard Ogre"),
        ({"targeting": "most dangerous"}, "Ogre Imp Guard"),
        ({"policy": plays("harm", targeting="weakest")}, "Imp Guard Ogre"),
        ({"policy": plays("harm", targets=["ogre"])}, "Ogre Guard Imp"),
        ({"policy": plays("harm", targets="Ogre", targeting="weakest")}, "Ogre Imp Guard"),
        ({"policy": plays("harm", targets=["Imp", "Ogre"])}, "Imp Ogre Guard"),
        ({"policy": plays("harm", targets=["Ogre"]), "targeting": "focus"}, "Guard Imp Ogre"),
    ],
)
def test_rules_and_names(keys, order):
    assert list(dict.fromkeys(order_fought(band(**keys)))) == order.split()
    check(band(**keys), exchanges=9, win=1)


def test_the_most_dangerous_is_one_that_fights():
    foes = [foe("Giant", weapon=9, endurance=2, stance="helpless"), foe("Rat", weapon=0, endurance=2)]
    assert order_fought(band(foes=foes, targeting="dangerous")) == ["Rat", "Giant"]


def test_the_weakest_is_judged_once_a_round():
    heroes = [hero("A", weapon=3, policy=plays("harm", targets=["Guard"])), hero("B", weapon=1)]
    # A leaves the guard weaker than the imp, but B has taken a target by then.
    assert order_fought(band(heroes=heroes, policy=plays("harm", targeting="weakest")))[:2] == ["Guard", "Imp"]


def test_random_takes_any_foe_only_where_targets_are_free():
    scenario = band(exchanges=1, policy={"base": "random", "intents": ["harm"]}, heroes=[hero(weapon=4)])
    assert not len(dracak.solve(scenario).outs)
    outs = check(scenario | {"targeting": "free"}).outs
    assert dict(zip(outs.combatant, outs.value, strict=True)) == pytest.approx({"Imp": 1 / 3})


@pytest.mark.parametrize("policy", ["optimal", "skilled"])
def test_good_play_fells_the_dangerous_foe_first(policy):
    # Either foe falls to one hit. Left idle, the assassin takes the hero out unless avoided.
    foes = [foe("Dummy", endurance=1, stance="helpless"), foe("Assassin", weapon=9, endurance=1, opponents=0)]
    scenario = fight(foes=foes, policy={"base": policy, "intents": ["harm"]}, heroes=[hero(stats={"SIL": 9})])
    assert dracak.solve(scenario | {"targeting": "focus"})["win"].value == pytest.approx(float(1 - MISS))
    assert dracak.solve(scenario | {"targeting": "free"})["win"].value == pytest.approx(1)
    unset = dracak.solve(scenario)["win"].value
    assert unset == pytest.approx(1 if policy == "skilled" else float(1 - MISS))


def test_a_slip_is_as_likely_to_be_any_target():
    foes = [foe("Dummy", endurance=1, stance="helpless"), foe("Assassin", weapon=9, endurance=1, opponents=0)]
    policy = {"base": "skilled", "intents": ["harm"]}
    scenario = fight(foes=foes, policy=policy, skill=0.6, heroes=[hero(stats={"SIL": 9})])
    for method in ("exact", "learned"):
        result = dracak.solve(scenario | {"best_play": {"method": method}})
        assert result["win"].value == pytest.approx(float(1 - Fraction(2, 10) * MISS))


def test_a_line_for_one_foe():
    when = [{"foe": "imp", "intents": ["climb"]}]
    scenario = band(policy=plays("harm", when=when), exchanges=4)
    steps = dracak.replay(scenario, seed=1).to_dict()["steps"]
    assert [step["intent"] for step in steps] == ["harm", "harm", "harm", "climb"]


@pytest.mark.parametrize("keys", [{"targets": ["Ogr"]}, {"when": [{"foe": "Ogr", "intents": ["push"]}]}])
def test_a_foe_that_is_not_there(keys):
    assert "Ogre" in refusal(dracak.load, band(policy=plays("harm", **keys)))


def test_names_count_in_a_fingerprint_only_where_a_policy_reads_them():
    swapped = {"foes.0.name": "Imp", "foes.1.name": "Guard"}
    plain, by_name = (dracak.load(band(policy=plays("harm", targets=names))) for names in ([], ["Imp"]))
    assert fingerprint(plain) == fingerprint(plain.vary(swapped))
    assert fingerprint(by_name) != fingerprint(by_name.vary(swapped))
