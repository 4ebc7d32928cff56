"""Turn order, MAG, help and first aid against figures worked out by hand. See `by_hand` for the defaults."""

from itertools import accumulate
from operator import mul

import pytest

import dracak
from by_hand import HIT, MISS, STRONG, WEAK, check, fight, foe, hero, hit, miss, plays, strong, weak

HELP = {"help": True}
FIRST_AID = {"first_aid": True}
UNAWARE = [foe(opponents=0)]
BOXES = {"light": 2, "heavy": 2}
HEAVY_WOUND = {"danger": {"harm": 2, "certain": True}}


def helped(chance, helper=0):
    """The chance of a roll at +0 after an ally with this modifier has tried to help."""
    return strong(helper) * chance(2) + weak(helper) * chance(1) + miss(helper) * chance(0)


class TestTurnOrder:
    @pytest.mark.parametrize(
        ("order", "weapons"),
        [({}, [4, 3, 2, 1]), ({"turn_order": ["melee", "touch"]}, [2, 1, 4, 3])],
    )
    def test_who_acts_when(self, order, weapons):
        # Every hit on a helpless foe is certain, so the running total shows who has struck.
        attacks = ["touch", "melee", "ranged", "spell"]
        heroes = [hero(kind, attack=kind, weapon=weapon, endurance=1) for weapon, kind in enumerate(attacks, 1)]
        dummy = foe(stance="helpless", endurance=10)
        for exchanges, dealt in enumerate(accumulate(weapons), 1):
            check(fight(exchanges, heroes=heroes, foes=[dummy], **order), dealt=dealt)

    @pytest.mark.parametrize(("order", "win"), [(["Archer"], HIT**2), (["Fighter"], 0)])
    def test_a_push_helps_only_those_who_come_after(self, order, win):
        heroes = [hero("Fighter", policy=plays("finish")), hero("Archer", attack="ranged", policy=plays("push"))]
        check(fight(heroes=heroes, turn_order=order, objective={"deadline": 1}), win=win)

    def test_the_foe_fights_back_against_melee_first(self):
        heroes = [hero("Archer", attack="ranged"), hero("Fighter")]
        check(fight(1, heroes=heroes, turn_order=["Archer"]), zakernost=1, ztec=0)


class TestMag:
    @pytest.mark.parametrize(
        ("keys", "modifiers"), [({}, [1, 1, 1]), ({"spend": 2}, [2, 1, 0]), ({"spend": 0}, [0, 0, 0])]
    )
    def test_a_roll_adds_what_is_spent_and_not_the_stat(self, keys, modifiers):
        caster = hero(attack="spell", mag=3, stats={"MAG": 3})
        scenario = fight(3, heroes=[caster], policy=plays("harm", **keys))
        check(scenario, dealt=sum(2 + strong(m) for m in modifiers), taken=sum(2 + miss(m) for m in modifiers))

    def test_without_a_pool_it_is_a_stat(self):
        check(fight(3, heroes=[hero(attack="spell", stats={"MAG": 2})]), dealt=3 * (2 + strong(2)))

    def test_other_rolls_spend_none(self):
        # Dodging the danger is OBR, so the 2 MAG are still there for the attack.
        scenario = fight(
            2, heroes=[hero(attack="spell", mag=2)], script=[{"danger": {"harm": 1}}], policy=plays(spend=2)
        )
        check(scenario, dealt=2 + strong(2), taken=MISS + 2 + miss(2))

    def test_any_roll_with_mag_draws_on_the_pool(self):
        scenario = fight(
            heroes=[hero(mag=3)],
            objective={"steps": 2, "stat": "MAG", "deadline": 2},
            policy=plays("dash", spend=2),
        )
        check(scenario, objective=hit(2) * hit(1))

    def test_a_certain_hit_spends_none(self):
        foes = [foe("Dummy", stance="helpless", endurance=2), foe(weapon=0)]
        # The certain hit, the idle foe's attack, and a ZTEČ with the one MAG.
        check(fight(3, heroes=[hero(attack="spell", mag=1)], foes=foes), dealt=4 + strong(1))

    def test_a_casters_help_draws_on_the_pool(self):
        helper = hero("Helper", attack="spell", mag=2, endurance=3, policy=plays("help", spend=2))
        check(fight(1, heroes=[helper, hero(endurance=3)], rules=HELP), taken=2 * miss(2))

    def test_trauma_still_counts(self):
        caster = hero(attack="spell", mag=2, wounds=BOXES)
        check(fight(2, heroes=[caster], script=[HEAVY_WOUND], policy=plays(spend=2)), dealt=2 + strong(1))

    @pytest.mark.parametrize(
        ("recovery", "spent"),
        [("full", [2, 2, 2, 2]), (0, [2, 1, 0, 0]), (1, [2, 2, 1, 1])],
    )
    def test_the_pool_carries_over_in_a_campaign(self, recovery, spent):
        # Each fight is one ZTEČ, and only a miss takes the caster out.
        scenario = fight(
            heroes=[hero(attack="spell", mag=3, endurance=3)],
            foes=[foe(endurance=2)],
            policy=plays(spend=2),
            campaign={"heal": "full", "mag": recovery, "max_fights": 4},
        )
        check(scenario, survival=accumulate(map(hit, spent), mul))

    def test_recovery_stops_at_the_size_of_the_pool(self):
        scenario = fight(
            heroes=[hero(attack="spell", mag=1, endurance=3)],
            foes=[foe(endurance=2)],
            policy=plays(spend=3),
            campaign={"heal": "full", "mag": 3, "max_fights": 2},
        )
        check(scenario, survival=[hit(1), hit(1) ** 2])

    @pytest.mark.parametrize(("steps", "rounds", "pool"), [(2, 2, 4), (1, 2, 3), (2, 3, 4)])
    def test_best_play_budgets_the_pool(self, steps, rounds, pool):
        def best(steps, rounds, pool):
            if steps == 0 or rounds == 0:
                return int(steps == 0)
            return max(
                hit(spend) * best(steps - 1, rounds - 1, pool - spend)
                + miss(spend) * best(steps, rounds - 1, pool - spend)
                for spend in range(pool + 1)
            )

        scenario = fight(
            heroes=[hero(attack="spell", mag=pool, weapon=0)],
            foes=[foe(weapon=0)],
            objective={"steps": steps, "by": "force", "kind": "stop", "deadline": rounds},
            policy="optimal",
        )
        check(scenario, win=best(steps, rounds, pool))


class TestHelp:
    def test_the_helper_stands_aside_and_trades_no_blows(self):
        # So the foe fights back against the ally. The helper is hurt on a miss.
        scenario = fight(2, heroes=[hero("Helper", policy=plays("help")), hero()], rules=HELP)
        check(scenario, ztec=1, zakernost=0, dealt=2 + helped(strong), taken=2 * MISS + 2 + helped(miss))

    def test_a_lone_foe_is_idle_if_everyone_stands_aside(self):
        check(fight(3, heroes=[hero("A"), hero("B")], policy=plays("help"), rules=HELP), navzdory=1, ztec=0)

    def test_bonuses_of_one_exchange_add_up(self):
        rules = {**HELP, "moves": {"help": {"always": {"bonus": 1}}}}
        scenario = fight(2, heroes=[hero("Helper", policy=plays("help")), hero()], foes=UNAWARE, rules=rules)
        check(scenario, dealt=2 * (STRONG * hit(3) + WEAK * hit(2) + MISS * HIT))

    @pytest.mark.parametrize(("rules", "modifier"), [({}, 1), ({"help_stat": "CHA"}, 3)])
    def test_the_stat_of_help(self, rules, modifier):
        helper = hero("Helper", stats={"SIL": 1, "CHA": 3}, policy=plays("help"))
        check(fight(2, heroes=[helper, hero()], foes=UNAWARE, rules={**HELP, **rules}), dealt=2 * helped(hit, modifier))

    def test_the_bonus_lasts_for_one_roll(self):
        once = plays("help", options=["cover"], when=[{"rounds_left": 1, "intents": ["harm"]}])
        helper = hero("Helper", weapon=0, policy=once)
        scenario = fight(heroes=[helper, hero()], foes=UNAWARE, objective={"deadline": 2}, rules=HELP)
        check(scenario, dealt=2 * helped(hit) + 2 * HIT)

    def test_the_next_roll_can_be_any_roll(self):
        # The helper acts last, so the bonus waits for the danger of round 2, which only the ally feels.
        scenario = fight(
            3,
            heroes=[hero(), hero("Helper", armour=3, policy=plays("help"))],
            foes=[foe(stance="helpless", weapon=0)],
            script=[{}, {"danger": {"harm": 3}}],
            rules=HELP,
        )
        check(scenario, taken=3 * helped(miss))

    def test_an_ally_with_a_bonus_cannot_be_helped_again(self):
        # Each helper may also help the other; the second has only the first left once the striker has a bonus.
        helpers = [hero(name, endurance=3, policy=plays("help", ally="Hero")) for name in "AB"]
        scenario = fight(
            3, heroes=[*helpers, hero(endurance=3)], foes=[foe(weapon=0, endurance=3, opponents=0)], rules=HELP
        )
        # B rolls unhelped, and gets to help the striker only if A missed.
        check(scenario, dealt=2 * (STRONG * hit(2) + WEAK * hit(1) + MISS * helped(hit)))

    @pytest.mark.parametrize(("ally", "dealt"), [("B", helped(hit) + 3 * HIT), ("C", HIT + 3 * helped(hit))])
    def test_ally_names_whom_to_help(self, ally, dealt):
        heroes = [hero("A", policy=plays("help", ally=ally)), hero("B", weapon=1), hero("C", weapon=3)]
        check(fight(heroes=heroes, foes=UNAWARE, objective={"deadline": 1}, rules=HELP), dealt=dealt)

    @pytest.mark.parametrize(
        "keys",
        [
            {"heroes": [hero()], "rules": HELP},
            {"heroes": [hero("A", position="disadvantage"), hero("B")], "rules": HELP},
        ],
        ids=["alone", "cornered"],
    )
    def test_when_it_is_not_legal(self, keys):
        check(fight(1, policy=plays("help"), objective={"deadline": 1}, **keys), ztec=1)

    def test_a_house_rule_changes_the_bonus(self):
        rules = {**HELP, "moves": {"help": {"strong": {"bonus": 3}}}}
        scenario = fight(2, heroes=[hero("Helper", policy=plays("help")), hero()], foes=UNAWARE, rules=rules)
        check(scenario, dealt=2 * (STRONG * hit(3) + WEAK * hit(1) + MISS * HIT))

    def test_a_bonus_does_not_outlast_the_fight(self):
        practice = {"foes": [foe(stance="helpless", weapon=0)], "objective": {"deadline": 1}}
        pit = {"script": [{"danger": {"harm": 9}}]}
        scenario = fight(
            heroes=[hero(), hero("Helper", armour=9, policy=plays("help"))],
            foes=[],
            rules=HELP,
            campaign={"max_fights": 2, "encounters": [practice, pit]},
        )
        check(scenario, survival=[1, HIT])

    def test_best_play_helps_the_one_who_can_win(self):
        # Only C gets through the armour, and B acts too late to help.
        scenario = fight(
            heroes=[hero("A"), hero("B"), hero("C", weapon=5)],
            foes=[foe(armour=3, endurance=2, worst_position="even")],
            turn_order=["A", "C"],
            objective={"deadline": 1},
            rules=HELP,
            policy="optimal",
        )
        check(scenario, win=helped(hit))


class TestFirstAid:
    @pytest.mark.parametrize(("rules", "modifier"), [({}, 1), ({"first_aid_stat": "ODL"}, 2)])
    def test_treating_oneself(self, rules, modifier):
        # The wound, one try, the idle foe's attack, and if the try worked an attack without the trauma.
        scenario = fight(
            4,
            heroes=[hero(wounds=BOXES, stats={"INT": 1, "ODL": 2})],
            foes=[foe(weapon=0)],
            script=[HEAVY_WOUND],
            rules={**FIRST_AID, **rules},
            policy=plays("first_aid"),
        )
        check(scenario, ztec=hit(modifier), navzdory=2 + miss(modifier), dealt=hit(modifier) * (2 + STRONG))

    def test_treating_an_ally(self):
        medic = hero("Medic", armour=2, stats={"INT": 1}, policy=plays("first_aid"))
        scenario = fight(
            heroes=[medic, hero(wounds=BOXES)],
            foes=[foe(weapon=0, opponents=2)],
            script=[HEAVY_WOUND],
            objective={"deadline": 1},
            rules=FIRST_AID,
        )
        check(scenario, dealt=2 + hit(1) * STRONG + miss(1) * strong(-1))

    @pytest.mark.parametrize(
        ("ally", "dealt"),
        [("B", 2 * HIT * STRONG + 2 * MISS * strong(-1)), ("Medic", 2 * strong(-1))],
    )
    def test_ally_names_whom_to_treat(self, ally, dealt):
        # Both are wounded, and only B attacks, for 2 more on a press.
        scenario = fight(
            heroes=[hero("Medic", wounds=BOXES, policy=plays("first_aid", ally=ally)), hero("B", wounds=BOXES)],
            foes=[foe(weapon=0, opponents=2)],
            script=[HEAVY_WOUND],
            objective={"deadline": 1},
            rules={**FIRST_AID, "options": {"press": {"dealt": 2}}},
        )
        check(scenario, dealt=2 + dealt)

    def test_the_wound_stays(self):
        scenario = fight(
            heroes=[hero(wounds={"light": 2, "heavy": 1})],
            foes=[foe(weapon=0)],
            script=[HEAVY_WOUND, HEAVY_WOUND],
            rules=FIRST_AID,
            policy=plays("first_aid"),
        )
        check(scenario, hero_out=1, exchanges=4, navzdory=2)

    @pytest.mark.parametrize(
        "keys",
        [
            {"script": [{"danger": {"harm": 1, "certain": True}}], "rules": FIRST_AID},
            {"script": [{**HEAVY_WOUND, "heroes": "disadvantage"}], "rules": FIRST_AID},
        ],
        ids=["without a trauma", "cornered"],
    )
    def test_when_it_is_not_legal(self, keys):
        check(fight(2, heroes=[hero(wounds=BOXES)], policy=plays("first_aid"), **keys), ztec=1, navzdory=0)

    @pytest.mark.parametrize(
        ("heal", "traumas"),
        [
            (0, {0: HIT**2, 1: 2 * HIT * MISS, 2: MISS**2}),
            (1, {0: 1 - MISS**2, 1: MISS**2}),
            (2, {0: 1}),
        ],
    )
    def test_treated_wounds_stay_treated_and_untreated_ones_heal_first(self, heal, traumas):
        # The first fight gives two heavy wounds and two tries. The second is one deadly roll of SIL.
        wounding = {
            "foes": [foe(weapon=0)],
            "script": [HEAVY_WOUND, HEAVY_WOUND],
            "objective": {"deadline": 2},
        }
        deadly = {"script": [{"danger": {"harm": 3, "stat": "SIL"}}]}
        scenario = fight(
            heroes=[hero(wounds=BOXES)],
            foes=[],
            rules=FIRST_AID,
            policy=plays("first_aid"),
            campaign={"heal": heal, "max_fights": 2, "encounters": [wounding, deadly]},
        )
        check(scenario, survival=[1, sum(chance * hit(-count) for count, chance in traumas.items())])

    def test_best_play_treats_the_one_who_can_win(self):
        # The medic cannot seize at range, so the round is best spent on the fighter's trauma.
        scenario = fight(
            heroes=[hero("Medic", attack="ranged", wounds=BOXES), hero(wounds=BOXES)],
            foes=[foe(weapon=0, worst_position="even")],
            script=[HEAVY_WOUND],
            objective={"steps": 1, "by": "force", "deadline": 1},
            rules=FIRST_AID,
            policy="optimal",
        )
        check(scenario, win=HIT * HIT + MISS * hit(-1))


def test_a_foe_that_must_close_in_fights_back_against_the_hero_it_can_reach():
    above, below = hero("A", position="advantage"), hero("B")
    for heroes in ([above, below], [below, above]):
        result = dracak.solve(fight(2, heroes=heroes, foes=[foe(reach="close")], gm={"hard": 0, "story_only": 1}))
        assert (result["ztec"].value, result["zakernost"].value) == pytest.approx((1, 1))
