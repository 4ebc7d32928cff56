"""House rules against figures worked out by hand. `by_hand` has the default fight's table."""

from fractions import Fraction
from itertools import product

import pytest

import dracak
from by_hand import (
    HIT,
    MISS,
    STRONG,
    WEAK,
    at_least,
    check,
    exactly,
    fight,
    foe,
    gm,
    gm_who_picks,
    hero,
    hit,
    miss,
    plays,
    share,
    strong,
)
from dracak.rules.rolls import band_chances
from dracak.scenario.house_rules import Rules, in_force

COVERS = plays(options=["cover", "risky_cover"])
RISKS = plays(options=["press", "risky_press", "pay", "blood"])
RECKLESS = {
    "options": {"reckless": {"dealt": 2, "taken": 1}},
    "moves": {"ztec": {"strong": {"options": ["press", "cover", "reckless"]}}},
}
TRAP = [{"danger": {"harm": 2}}]


def test_the_default_fight_is_as_tabled():
    check(fight(1), dealt=2 + STRONG, taken=2 + MISS, complications=0)
    check(fight(1, script=[{"ambush": True}]), dealt=2 * HIT, taken=2 * MISS, complications=WEAK)
    check(fight(1, policy=plays("climb")), dealt=0, taken=2 * MISS, complications=WEAK)


class TestOptions:
    def test_changing_cover_leaves_risky_cover_alone(self):
        rules = {"options": {"cover": {"taken": -2}}}
        scenario = fight(1, foes=[foe(weapon=3)], policy=COVERS, rules=rules)
        check(scenario, taken=STRONG * 1 + WEAK * 2 + MISS * 4)

    def test_a_hit_is_never_below_zero(self):
        rules = {"options": {"cover": {"taken": -3}}}
        check(fight(1, policy=COVERS, rules=rules), taken=WEAK * 1 + MISS * 3)

    def test_a_change_keeps_the_other_keys(self):
        rules = {"options": {"risky_press": {"dealt": 2}}}
        check(fight(1, policy=RISKS, rules=rules), dealt=2 + STRONG + 2 * WEAK, complications=WEAK)

    def test_a_change_keeps_instead(self):
        # To refuse while avoiding is still to take the hit, so only a strong hit is spared.
        scenario = fight(
            foes=[],
            script=TRAP,
            gm=gm_who_picks("price"),
            policy=plays(options=["refuse"]),
            rules={"options": {"refuse": {"dealt": -2}}},
        )
        check(scenario, taken=2 * (WEAK + MISS))

    def test_a_new_option(self):
        scenario = fight(1, policy=plays(options=["reckless", "clean"]), rules=RECKLESS)
        check(scenario, dealt=2 + 2 * STRONG, taken=2 + STRONG + MISS)

    @pytest.mark.parametrize(("policy", "win"), [("aggressive", 0), ("optimal", STRONG)])
    def test_only_best_play_finds_a_new_option(self, policy, win):
        # There is one round, and only a reckless blow deals 4.
        one_round = {"deadline": 1}
        check(fight(foes=[foe(endurance=4)], objective=one_round, policy=policy, rules=RECKLESS), win=win)

    @pytest.mark.parametrize("removal", [False, {"remove": True}])
    def test_a_removed_option_is_not_on_offer(self, removal):
        # Cover is all that a strong hit has left.
        scenario = fight(1, policy="aggressive", rules={"options": {"press": removal}})
        check(scenario, dealt=2 + WEAK, taken=2 - STRONG + MISS)

    def test_a_complication_is_forced_once_the_clean_option_is_gone(self):
        rules = {"moves": {"ztec": {"weak": {"options": ["risky_press", "risky_cover"]}}}}
        result = check(fight(1, rules=rules), complications=WEAK, dealt=2 + HIT)
        assert share(result.complications, group="forced", per="fight") == exactly(WEAK)

    @pytest.mark.parametrize(("worst", "extra"), [("disadvantage", 3), ("even", 1)])
    def test_an_option_that_drops_needs_room_to_drop(self, worst, extra):
        rules = {
            "options": {"lunge": {"dealt": 3, "drop": True}},
            "moves": {"ztec": {"strong": {"options": ["lunge", "press"]}}},
        }
        scenario = fight(1, heroes=[hero(worst_position=worst)], policy=plays(options=["lunge"]), rules=rules)
        check(scenario, dealt=2 + extra * STRONG)


class TestBands:
    @staticmethod
    def banded(sil, bands, **rows):
        return fight(1, heroes=[hero(stats={"SIL": sil})], rules={"bands": bands, "moves": {"ztec": rows}})

    def test_a_total_counts_the_stat(self):
        # At +2 the dice need 10. The row still presses, as a copy of the strong one.
        scenario = self.banded(2, {"great": {"total": 12}}, great={"dealt": 1})
        check(scenario, dealt=2 + strong(2) + at_least(10))

    def test_a_natural_ignores_the_stat(self):
        # At -3 two sixes are a total of 9, yet they press and add 1.
        scenario = self.banded(-3, {"critical": {"natural": 12}}, critical={"dealt": 1})
        check(scenario, dealt=2 + 2 * at_least(12))

    @pytest.mark.parametrize("dice", ["2d6+1", "2d6-2"])
    def test_a_natural_ignores_a_bonus_written_with_the_dice(self, dice):
        bands = {"critical": {"natural": 12}, "fumble": {"natural_at_most": 2}}
        chances = band_chances(in_force(Rules(dice=dice, bands=bands)), 0)
        assert (chances["critical"], chances["fumble"]) == pytest.approx((1 / 36, 1 / 36))

    def test_a_total_counts_that_bonus(self):
        rules = in_force(Rules(dice="2d6+1", bands={"great": {"total": 12}}))
        assert band_chances(rules, 0)["great"] == pytest.approx(3 / 36)

    def test_a_fumble_misses_whatever_the_total(self):
        # At +5 nothing else misses.
        check(self.banded(5, {"fumble": {"natural_at_most": 2}}), taken=2 + Fraction(1, 36))

    def test_a_fumble_can_force_a_hard_move(self):
        scenario = self.banded(0, {"fumble": {"natural_at_most": 3}}, fumble={"gm_move": "hard"})
        check({**scenario, "gm": gm(hard=0)}, taken=2 + Fraction(3, 36))

    def test_a_ceiling_on_the_total(self):
        # At -1, dice of 5 or less.
        scenario = self.banded(-1, {"awful": {"total_at_most": 4}}, awful={"taken": 2})
        check(scenario, taken=2 + miss(-1) + 2 * Fraction(10, 36))

    def test_like_names_the_row_to_copy(self):
        # Two sixes lose the choice to press.
        check(self.banded(0, {"dull": {"total": 12, "like": "weak"}}), dealt=2 + STRONG - at_least(12))

    def test_a_natural_band_comes_before_a_total(self):
        # At +3, dice of 9 to 11 are great and two sixes are critical, not both.
        bands = {"great": {"total": 12}, "critical": {"natural": 12}}
        scenario = self.banded(3, bands, great={"dealt": 3}, critical={"dealt": 1})
        check(scenario, dealt=2 + strong(3) + 3 * Fraction(9, 36) + Fraction(1, 36))

    @pytest.mark.parametrize("order", [("good", "great"), ("great", "good")])
    def test_the_more_extreme_floor_comes_first(self, order):
        floors = {"good": 11, "great": 12}
        bands = {name: {"total": floors[name]} for name in order}
        scenario = self.banded(0, bands, good={"dealt": 1}, great={"dealt": 3})
        check(scenario, dealt=2 + STRONG + Fraction(2, 36) + 3 * Fraction(1, 36))

    @pytest.mark.parametrize("order", [("bad", "awful"), ("awful", "bad")])
    def test_the_more_extreme_ceiling_comes_first(self, order):
        ceilings = {"bad": 4, "awful": 2}
        bands = {name: {"total_at_most": ceilings[name]} for name in order}
        scenario = self.banded(0, bands, bad={"taken": 1}, awful={"taken": 3})
        check(scenario, taken=2 + MISS + Fraction(5, 36) + 3 * Fraction(1, 36))

    def test_a_band_copies_the_row_as_house_ruled(self):
        check(self.banded(0, {"great": {"total": 12}}, strong={"dealt": 1}), dealt=2 + 2 * STRONG)

    def test_a_band_applies_to_every_move(self):
        rules = {"bands": {"fumble": {"natural_at_most": 2}}}
        scenario = fight(heroes=[hero(stats={"OBR": 5})], foes=[], script=TRAP, rules=rules)
        check(scenario, taken=2 * Fraction(1, 36))


class TestRows:
    def test_a_missed_ztec_that_deals_nothing(self):
        ztec = {"always": {"deal": False}, "strong": {"deal": True}, "weak": {"deal": True}}
        check(fight(1, rules={"moves": {"ztec": ztec}}), dealt=3 * STRONG + 2 * WEAK, taken=2 + MISS)

    def test_a_ztec_that_hurts_only_on_a_miss(self):
        # The GM's move is then the foe's plain hit, not a stronger one.
        rules = {"moves": {"ztec": {"always": {"take": False}}}}
        check(fight(1, rules=rules), dealt=2 + STRONG, taken=2 * MISS)

    def test_a_miss_with_a_fixed_cost_and_no_gm_move(self):
        rules = {"moves": {"ztec": {"miss": {"gm_move": "none", "taken": 2, "dealt": -1}}}}
        check(fight(1, rules=rules), dealt=2 + STRONG - MISS, taken=2 + 2 * MISS)

    def test_a_miss_that_brings_a_complication(self):
        check(fight(1, rules={"moves": {"ztec": {"miss": {"complication": True}}}}), complications=MISS)

    @pytest.mark.parametrize(("intent", "dealt"), [("push", 2), ("harm", 2 + STRONG)])
    def test_instead_replaces_a_row_for_one_intent(self, intent, dealt):
        rules = {"moves": {"ztec": {"strong": {"instead": {"push": {"achieve": True}}}}}}
        check(fight(1, policy=plays(intent), rules=rules), dealt=dealt)

    def test_certain_hits_and_dangers_can_be_changed(self):
        moves = {"certain_hit": {"always": {"dealt": 2}}, "certain_danger": {"always": {"taken": 1}}}
        script = [{"danger": {"harm": 2, "certain": True}}]
        scenario = fight(2, foes=[foe(stance="helpless")], script=script, rules={"moves": moves})
        check(scenario, dealt=4, taken=3)


class TestRolls:
    def test_thresholds(self):
        check(fight(1, rules={"strong": 9, "weak": 6}), dealt=2 + at_least(9), taken=3 - at_least(6))

    def test_other_dice(self):
        # On a d12, 10 to 12 are strong and 1 to 6 miss.
        check(fight(1, rules={"dice": "1d12"}), dealt=2 + Fraction(3, 12), taken=2 + Fraction(6, 12))

    @pytest.mark.parametrize("trauma", [0, 1, 2])
    def test_trauma(self, trauma):
        scenario = fight(
            2,
            heroes=[hero(wounds={"light": 2, "heavy": 2})],
            script=[{"danger": {"harm": 2, "certain": True}}],
            rules={"trauma": trauma},
        )
        check(scenario, dealt=2 + strong(-trauma))

    @pytest.mark.parametrize("hurt", [0, 3])
    def test_hurt_adds_to_a_hit_already_taken(self, hurt):
        # The hero is hurt by the price of a weak hit, and by the GM on a miss.
        scenario = fight(1, gm=gm_who_picks("price"), policy=RISKS, rules={"hurt": hurt})
        check(scenario, taken=2 + hurt * (WEAK + MISS))

    def test_hurt_does_not_add_to_a_first_hit(self):
        check(fight(1, script=[{"ambush": True}], rules={"hurt": 3}), taken=2 * MISS)


class TestOwnRules:
    def test_advantage_dice_and_a_class_move(self):
        totals = [sum(dice) - min(dice) for dice in product(range(1, 7), repeat=3)]
        presses = Fraction(sum(total >= 10 for total in totals), 216)
        misses = Fraction(sum(total <= 6 for total in totals), 216)
        gifted = hero("Gifted", rules={"dice": "3d6kh2", "options": {"press": {"dealt": 2}}})
        # One ZTEČ each; the ally rolls and presses by the book.
        scenario = fight(2, heroes=[gifted, hero()], foes=[foe(opponents=2)])
        check(scenario, dealt=(2 + 2 * presses) + (2 + STRONG), taken=(2 + misses) + (2 + MISS))

    def test_they_lie_over_the_scenarios_key_by_key(self):
        scenario = fight(
            1,
            heroes=[hero(rules={"options": {"press": {"dealt": 3}}})],
            rules={"options": {"press": {"dealt": 2, "taken": 1}}},
        )
        check(scenario, dealt=2 + 3 * STRONG, taken=2 + STRONG + MISS)

    def test_an_option_removed_for_one_hero(self):
        heroes = [hero("Meek", rules={"options": {"press": False}}), hero()]
        check(fight(2, heroes=heroes, foes=[foe(opponents=2)]), dealt=4 + STRONG)

    def test_a_band_for_one_hero(self):
        rules = {"bands": {"great": {"total": 11}}, "moves": {"ztec": {"great": {"dealt": 1}}}}
        scenario = fight(2, heroes=[hero(), hero("Lucky", rules=rules)], foes=[foe(opponents=2)])
        check(scenario, dealt=4 + 2 * STRONG + at_least(11))

    def test_a_switch_for_one_hero(self):
        heroes = [hero("Coward", rules={"retreat": True}), hero()]
        check(fight(2, heroes=heroes, foes=[foe(opponents=2)], policy=plays("withdraw")), navzdory=1, ztec=1)


class TestWhatTheGmCanDo:
    def test_a_redefined_complication(self):
        rules = {"complications": {"partial": {"dealt": -2}}}
        # A weak hit presses for +1 and loses 2.
        check(fight(1, gm=gm_who_picks("partial"), policy=RISKS, rules=rules), dealt=2 + STRONG - WEAK)

    def test_a_new_complication_has_weight_one(self):
        scenario = fight(
            1,
            gm=gm(story_only=0),
            policy=RISKS,
            rules={"complications": {"gash": {"taken": 3}}},
        )
        # Of five kinds, price and lesser_evil add 1 and the new one 3.
        result = check(scenario, taken=2 + MISS + WEAK * Fraction(1 + 1 + 3, 5))
        assert share(result.complications, group="gash", per="fight") == exactly(WEAK / 5)

    def test_a_new_complication_by_weight(self):
        scenario = fight(
            1,
            gm=gm(story_only=0, complications={"price": 1, "stumble": 2}),
            policy=RISKS,
            rules={"complications": {"stumble": {"drop": True}}},
        )
        result = check(scenario, taken=2 + MISS + WEAK / 3)
        assert share(result.transitions, hero_after="disadvantage") == exactly(WEAK * 2 / 3)

    def test_a_removed_complication_is_never_drawn(self):
        scenario = fight(1, gm=gm(story_only=0), policy=RISKS, rules={"complications": {"future": False}})
        check(scenario, dealt=2 + HIT - WEAK / 3, taken=2 + MISS + WEAK * 2 / 3)

    def test_a_harder_gm_move(self):
        # It still hurts, and adds 1 on top.
        check(fight(1, rules={"gm_moves": {"harm": {"taken": 1}}}), taken=2 + 2 * MISS)

    def test_a_new_gm_move_has_weight_one(self):
        # The weights are harm 2, position 1 and parry 1.
        rules = {"gm_moves": {"parry": {"dealt": -2}}}
        check(fight(1, gm={"hard": 1}, rules=rules), dealt=2 + STRONG - 2 * MISS / 4, taken=2 + MISS / 2)

    def test_a_gm_move_that_offers_a_choice(self):
        rules = {"gm_moves": {"dilemma": {"options": ["blood", "ground"]}}}
        scenario = fight(1, gm=gm(hard_moves={"dilemma": 1}), policy=plays(options=["ground"]), rules=rules)
        result = check(scenario, taken=2)
        assert share(result.transitions, hero_after="disadvantage") == exactly(MISS)


class TestSharedFiles:
    @pytest.mark.parametrize("headed", [False, True])
    def test_rules_gm_hero_and_foe(self, tmp_path, headed):
        files = {
            "rules": ("[rules]", "hurt = 2\noptions.press = { dealt = 3, taken = 1 }"),
            "gm": ("[gm]", "hard = 0.25\nhard_moves = { harm = 1 }"),
            "hero": ("[[heroes]]", 'name = "Rytíř"\nweapon = 1\nendurance = 9\nstats = { SIL = 1 }'),
            "foe": ("[[foes]]", 'name = "Vlk"\nweapon = 3\nendurance = 9'),
        }
        (tmp_path / "lib").mkdir()
        for name, (heading, keys) in files.items():
            text = f"{heading}\n{keys}" if headed else keys
            (tmp_path / "lib" / f"{name}.toml").write_text(text, encoding="utf-8")
        path = tmp_path / "scenario.toml"
        path.write_text(
            """
            max_exchanges = 1
            policy = "steady"
            heroes = [{ use = "lib/hero.toml", weapon = 2 }]
            foes = ["lib/foe.toml"]
            gm = "lib/gm.toml"
            rules = { use = "lib/rules.toml", options.press.dealt = 2 }
            """,
            encoding="utf-8",
        )
        # The scenario's own weapon and `dealt` go on top; everything else is from the files.
        check(path, dealt=2 + 2 * strong(1), taken=3 + strong(1) + 2 * miss(1) / 4)

    def test_a_list_is_laid_in_order_and_paths_follow_the_file(self, tmp_path):
        (tmp_path / "lib").mkdir()
        (tmp_path / "lib" / "base.toml").write_text("hurt = 3\nweak = 6")
        (tmp_path / "lib" / "first.toml").write_text('use = "base.toml"')
        (tmp_path / "second.toml").write_text("hurt = 2")
        rules = {"use": [str(tmp_path / "lib" / "first.toml"), "criticals", str(tmp_path / "second.toml")]}
        check(fight(1, rules=rules), dealt=2 + STRONG + at_least(12), taken=2 + 2 * (1 - hit(1)))

    def test_a_heros_own_rules_from_a_preset(self):
        check(fight(1, heroes=[hero(rules="criticals")]), dealt=2 + STRONG + at_least(12))


class TestOtherReadings:
    def test_pressing_drives_the_foe_back_and_costs_the_advantage(self):
        scenario = fight(2, policy=plays("finish", "harm"), rules="consequences")
        check(scenario, win=STRONG * HIT)
        above = dracak.solve(fight(1, heroes=[hero(position="advantage")], rules="consequences")).transitions
        assert share(above, hero_after="even", foe_after="disadvantage") == exactly(STRONG)

    def test_a_cornered_hero_must_get_free_first(self):
        cornered = [hero(position="disadvantage")]
        stays = dracak.solve(fight(1, heroes=cornered, rules="get_free_first")).transitions
        assert share(stays, hero_after="even") == exactly(HIT)
        check(fight(1, heroes=[hero(best_position="disadvantage")], rules="get_free_first"), ztec=1)

    @pytest.mark.parametrize(("rules", "lost"), [({}, WEAK), ("firm_refusal", 0)])
    def test_refusing_need_not_weaken_the_hit(self, rules, lost):
        refusing = plays("harm", options=["cover", "risky_cover", "refuse"])
        check(fight(1, policy=refusing, gm=gm_who_picks("price"), rules=rules), dealt=2 - lost)

    @pytest.mark.parametrize(("rules", "hard"), [({}, 1), ("soft_navzdory", 0.25)])
    def test_a_missed_navzdory_can_be_soft(self, rules, hard):
        check(fight(1, policy=plays("climb"), gm=gm(hard=0.25), rules=rules), taken=2 * MISS * hard)

    def test_robustness_tries_each_the_other_way(self):
        study = dracak.robustness(dracak.load("duel", {"rules": "consequences", "policy": "steady"}))
        tried = study.set_index("assumption")
        readings = ["consequences", "get_free_first", "firm_refusal", "soft_navzdory"]
        assert list(tried.setting[readings]) == ["off", "on", "on", "on"]
        assert tried.value["consequences"] == pytest.approx(dracak.solve("duel", policy="steady")["win"].value)
