"""Campaigns of encounters against figures worked out by hand. See `by_hand` for the defaults."""

from fractions import Fraction
from itertools import accumulate
from operator import mul

import pytest

from by_hand import HIT, MISS, STRONG, check, exactly, fight, foe, gm, hero, hit, miss, plays

# The hero survives the first with hit(0) and the second with hit(2).
PIT = {"title": "Pit", "script": [{"danger": {"harm": 9}}]}
GAS = {"title": "Gas", "script": [{"danger": {"harm": 9, "stat": "ODL"}}]}


def expedition(encounters, max_fights, campaign=None, **keys):
    campaign = {"encounters": encounters, "max_fights": max_fights, **(campaign or {})}
    return fight(**{"heroes": [hero(stats={"ODL": 2})], "foes": [], "campaign": campaign, **keys})


def certain(harm):
    return {"script": [{"danger": {"harm": harm, "certain": True}}]}


def test_listed_encounters_go_round_in_turn():
    survival = list(accumulate([HIT, hit(2), HIT, hit(2), HIT], mul))
    result = check(expedition([PIT, GAS], 5), survival=survival)
    # Fight k is fought if the k - 1 before it were survived.
    assert result.campaign.fights_to_out.value == exactly(1 + sum(survival[:-1]))
    assert result.campaign.at_least


def test_listed_encounters_ignore_weights():
    check(expedition([{**PIT, "weight": 3}, GAS], 2), survival=[HIT, HIT * hit(2)])


def test_random_encounters_are_drawn_by_weight_from_the_first_fight_on():
    each = Fraction(3, 4) * HIT + Fraction(1, 4) * hit(2)
    scenario = expedition([{**PIT, "weight": 3}, GAS], 3, {"order": "random"})
    check(scenario, survival=[each, each**2, each**3])


def test_harm_carries_over_between_random_encounters():
    def lasts(fights, harm):
        """Each fight is a blow of 2 or, twice as often, of 5. Then 1 heals."""
        if fights == 0:
            return 1
        blows = {2: Fraction(1, 3), 5: Fraction(2, 3)}
        return sum(p * lasts(fights - 1, harm + blow - 1) for blow, p in blows.items() if harm + blow < 9)

    scenario = expedition([certain(2), {**certain(5), "weight": 2}], 6, {"order": "random", "heal": 1})
    check(scenario, survival=[lasts(fights, 0) for fights in range(1, 7)])


@pytest.mark.parametrize(("heal", "lasted"), [(0, 2), (1, 2), (2, 4), (3, 6), ("full", 6)])
def test_healing_between_listed_encounters(heal, lasted):
    # Blows of 4 and 3 in turn, against 9. With heal = 1 the harm peaks at 4, 6, 9; with 2, at 4, 5, 7, 8, 10.
    scenario = expedition([certain(4), certain(3)], 6, {"heal": heal})
    check(scenario, survival=[int(number <= lasted) for number in range(1, 7)])


def test_light_wounds_heal_first():
    # A light and a heavy wound, and one heals. The trauma is still there for the roll of SIL.
    both = {"script": certain(1)["script"] + certain(2)["script"]}
    deadly = {"script": [{"danger": {"harm": 3, "stat": "SIL"}}]}
    scenario = expedition([both, deadly], 2, {"heal": 1}, heroes=[hero(wounds={"light": 2, "heavy": 2})])
    check(scenario, survival=[1, hit(-1)])


def test_each_encounter_has_its_own_foes():
    # Each foe falls to one ZTEČ. The rat takes the hero out only on a miss, and the wolf unless they cover.
    rat = {"foes": [foe("Rat", weapon=2, endurance=2)]}
    wolf = {"foes": [foe("Wolf", weapon=3, endurance=2)]}
    scenario = expedition(
        [rat, wolf], 3, {"heal": "full"}, heroes=[hero(endurance=3)], policy=plays(options=["cover", "clean"])
    )
    check(scenario, survival=[HIT, HIT * STRONG, HIT * STRONG * HIT])


def test_one_fights_metrics_are_of_the_first_encounter():
    check(expedition([GAS, PIT], 2, {"order": "random"}), hero_out=miss(2))


def test_or_of_the_scenarios_own_foes_which_the_campaign_does_not_meet():
    scenario = expedition([GAS], 2, foes=[foe(endurance=2)])
    check(scenario, win=1, taken=2 + MISS, survival=[hit(2), hit(2) ** 2])


def test_positions_start_anew():
    # The GM takes out only a hero who is already cornered, so never with one roll a fight.
    skirmish = {"foes": [foe(weapon=0)], "objective": {"deadline": 1}}
    check(expedition([skirmish], 3, gm=gm(hard_moves={"position": 1})), survival=[1, 1, 1])


def test_threats_start_anew():
    # The first miss only threatens. A second would hurt, and that is all the hero has.
    skirmish = {"foes": [foe(weapon=0)], "objective": {"deadline": 1}}
    check(expedition([skirmish], 3, gm=gm(hard=0), heroes=[hero(endurance=1)]), survival=[1, 1, 1])


def test_an_encounters_objective_starts_anew():
    # Two dashes a fight, and any miss is the end.
    race = {"foes": [foe(weapon=9)], "objective": {"steps": 2}}
    check(expedition([race], 3, policy=plays("dash")), survival=[HIT**2, HIT**4, HIT**6])


def test_a_hero_who_withdrew_fights_the_next_encounter():
    ogre = {"foes": [foe(weapon=9)]}
    scenario = expedition([ogre, GAS], 3, rules={"retreat": True}, policy=plays("withdraw"))
    check(scenario, survival=[HIT, HIT * hit(2), HIT * hit(2) * HIT])


def test_an_unfinished_fight_does_not_end_the_campaign():
    scenario = expedition([{"foes": [foe(weapon=8)]}], 3, {"heal": "full"}, max_exchanges=1)
    check(scenario, unfinished=HIT, survival=[HIT, HIT**2, HIT**3])


def test_the_first_hero_out_ends_a_partys_campaign():
    scenario = expedition([PIT], 2, heroes=[hero("A"), hero("B", stats={"OBR": 1})])
    both = HIT * hit(1)
    check(scenario, survival=[both, both**2])


def test_best_play_plans_each_encounter():
    # It dashes past the first with OBR, and past the second with ODL; every ZTEČ would be the end.
    first = {"foes": [foe(weapon=10)], "objective": {"steps": 1}}
    second = {"foes": [foe(weapon=10)], "objective": {"steps": 1, "stat": "ODL"}}
    check(expedition([first, second], 2, policy="optimal"), survival=[HIT, HIT * hit(2)])
