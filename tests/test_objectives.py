"""Ways to end a fight other than by harm: objectives, retreat and morale. See `by_hand` for the defaults."""

import pytest

import dracak
from by_hand import (
    HIT,
    MISS,
    STRONG,
    WEAK,
    check,
    exactly,
    fight,
    foe,
    gm_who_picks,
    hero,
    hit,
    miss,
    plays,
    share,
    strong,
)

RETREAT = {"retreat": True}


class TestObjective:
    def test_by_force(self):
        # Two hits out of three, with the third round fought only if the first two have not won.
        scenario = fight(
            heroes=[hero(endurance=10)],
            foes=[foe(endurance=10)],
            objective={"steps": 2, "by": "force", "deadline": 3},
            policy=plays("dash", "seize"),
        )
        win = HIT**2 + 2 * HIT**2 * MISS
        check(scenario, win=win, objective=win, loss=1 - win, ztec=3 - HIT**2, navzdory=0)

    @pytest.mark.parametrize(("named", "modifier"), [({}, 1), ({"stat": "CHA"}, 2)])
    def test_by_navzdory(self, named, modifier):
        scenario = fight(
            heroes=[hero(stats={"OBR": 1, "CHA": 2})],
            objective={"steps": 2, "by": "navzdory", "deadline": 2, **named},
            policy=plays("seize", "dash"),
        )
        check(scenario, objective=hit(modifier) ** 2, ztec=0, dealt=0, taken=2 * 2 * miss(modifier))

    @pytest.mark.parametrize("intent", ["seize", "dash"])
    def test_a_partial_success_is_half_a_step(self, intent):
        scenario = fight(
            objective={"steps": 1, "deadline": 2},
            gm=gm_who_picks("partial"),
            policy=plays(intent, options=["press", "risky_press"]),
        )
        # After half a step any hit will do; after none, only a strong one.
        check(scenario, objective=STRONG + WEAK * HIT + MISS * STRONG)

    @pytest.mark.parametrize(("answer", "win"), [("pay", HIT), ("refuse", STRONG)])
    def test_a_refused_price_is_no_step(self, answer, win):
        scenario = fight(
            objective={"steps": 1, "deadline": 1},
            gm=gm_who_picks("price"),
            policy=plays("dash", options=[answer]),
        )
        check(scenario, objective=win)

    @pytest.mark.parametrize("intent", ["seize", "dash"])
    def test_a_cornered_hero_must_get_free_first(self, intent):
        scenario = fight(
            heroes=[hero(position="disadvantage")],
            objective={"steps": 1, "deadline": 2},
            policy=plays(intent, "break_out"),
        )
        check(scenario, objective=HIT**2)

    @pytest.mark.parametrize(
        ("kind", "keys", "win"),
        [
            ("seize", {"attack": "ranged"}, 0),
            ("seize", {"attack": "spell"}, 0),
            ("seize", {"attack": "touch"}, HIT),
            ("stop", {"attack": "ranged"}, HIT),
            ("seize", {"attack": "ranged", "ranged_intents": ["seize"]}, HIT),
        ],
    )
    def test_at_range(self, kind, keys, win):
        objective = {"steps": 1, "by": "force", "kind": kind, "deadline": 1}
        check(fight(heroes=[hero(**keys)], objective=objective, policy=plays("seize")), objective=win)

    def test_taking_the_foe_out_still_wins_in_the_last_round(self):
        # Two rounds deal 5 if either presses.
        scenario = fight(foes=[foe(endurance=5)], objective={"steps": 3, "deadline": 2})
        neither = (1 - STRONG) ** 2
        check(scenario, win=1 - neither, objective=0, loss=neither, foiled=neither, hero_out=0)

    def test_the_deadline_waits_for_the_whole_round(self):
        scenario = fight(
            heroes=[hero("A"), hero("B")],
            foes=[foe(count=2)],
            objective={"steps": 1, "deadline": 1},
            policy=plays("dash"),
        )
        # Both heroes try; if both fail, the second foe still acts.
        check(scenario, objective=1 - MISS**2, exchanges=1 + MISS + MISS**2)

    def test_reaching_it_while_falling_is_mutual(self):
        scenario = fight(heroes=[hero(endurance=2)], objective={"steps": 1}, policy=plays("seize"))
        check(scenario, mutual=HIT, loss=MISS, win=0, objective=0, foiled=0)

    def test_missed_zakernost_is_a_step_for_the_foes(self):
        scenario = fight(3, objective={"foe_steps": 2}, script=[{"ambush": True}] * 3)
        foiled = MISS**2 + 2 * MISS**2 * HIT
        check(scenario, foiled=foiled, loss=foiled)

    def test_so_is_a_missed_ztec(self):
        check(fight(2, objective={"foe_steps": 1}), foiled=1 - HIT**2, unfinished=HIT**2)

    def test_taking_the_last_foe_out_beats_its_last_step(self):
        check(fight(foes=[foe(endurance=2)], objective={"foe_steps": 1}), win=1)

    @pytest.mark.parametrize(("kind", "outcome"), [("seize", "win"), ("stop", "escaped")])
    def test_an_unguarded_prize_is_won(self, kind, outcome):
        scenario = fight(1, foes=[foe(stance="flees")], objective={"steps": 3, "kind": kind})
        check(scenario, objective=0, **{outcome: MISS})

    @pytest.mark.parametrize(("foe_steps", "outcome"), [(1, "foiled"), (2, "escaped")])
    def test_the_foes_aim_outranks_their_escape(self, foe_steps, outcome):
        scenario = fight(foes=[foe(stance="flees", endurance=4)], objective={"foe_steps": foe_steps})
        check(scenario, win=HIT**2, **{outcome: 1 - HIT**2})

    @pytest.mark.parametrize("stat", ["SIL", "OBR"])
    def test_best_play_takes_the_better_way(self, stat):
        scenario = fight(heroes=[hero(stats={stat: 2})], objective={"steps": 1, "deadline": 1})
        check({**scenario, "policy": "optimal"}, objective=hit(2))


class TestRetreat:
    def test_withdrawing_is_navzdory_with_obr(self):
        scenario = fight(2, heroes=[hero(stats={"OBR": 1})], rules=RETREAT, policy=plays("withdraw"))
        away = 1 - miss(1) ** 2
        check(scenario, retreated=away, loss=away, hero_out=0, navzdory=1 + miss(1))

    def test_it_needs_the_rule(self):
        with pytest.raises(dracak.InputError, match="retreat = true"):
            dracak.solve(fight(policy=plays("withdraw")))

    def test_a_cornered_hero_must_get_free_first(self):
        cornered = hero(position="disadvantage")
        check(fight(2, heroes=[cornered], rules=RETREAT, policy=plays("withdraw", "slip_out")), retreated=HIT**2)

    @pytest.mark.parametrize(("kind", "answer"), [("price", "pay"), ("lesser_evil", "ground")])
    def test_the_parting_hit_can_take_the_hero_out(self, kind, answer):
        # There is no ground to give while withdrawing, so every weak hit costs blood.
        scenario = fight(
            heroes=[hero(endurance=2)],
            gm=gm_who_picks(kind),
            rules=RETREAT,
            policy=plays("withdraw", options=[answer]),
        )
        check(scenario, retreated=STRONG, hero_out=WEAK + MISS, loss=1)

    @pytest.mark.parametrize(
        ("endurance", "expected"),
        [(9, {"win": 1, "flawless": 1}), (2, {"retreated": HIT, "win": MISS, "mutual": 0})],
    )
    def test_the_ally_who_stays_decides(self, endurance, expected):
        # The one who stays always fells the foe, and falls too if frail.
        heroes = [hero("Goes", policy=plays("withdraw")), hero("Stays", endurance=endurance)]
        check(fight(heroes=heroes, foes=[foe(endurance=2, opponents=2)], rules=RETREAT), **expected)

    def test_unless_the_objective_was_reached(self):
        heroes = [hero("Goes", policy=plays("withdraw")), hero("Stays", endurance=2, policy=plays("seize"))]
        scenario = fight(2, heroes=heroes, foes=[foe(opponents=2)], objective={"steps": 1}, rules=RETREAT)
        check(scenario, mutual=HIT * HIT, retreated=HIT * MISS, win=MISS * HIT)

    def test_best_play_withdraws_from_a_hopeless_fight(self):
        # Any hit of the foe is the end, and every ZTEČ takes one.
        scenario = fight(
            heroes=[hero(endurance=2)],
            foes=[foe(weapon=3)],
            rules=RETREAT,
            policy="optimal",
            best_play={"aim": "standing"},
        )
        check(scenario, retreated=HIT, hero_out=MISS, exchanges=1)

    def test_best_play_withdraws_only_once_it_must(self):
        # With 4 endurance one ZTEČ is safe, and any hit can press for the 3 that fell the foe. A miss leaves
        # 1 endurance, so another ZTEČ would be the end, and the hero tries to leave instead.
        scenario = fight(
            heroes=[hero(endurance=4, stats={"SIL": 2})],
            foes=[foe(endurance=3)],
            rules=RETREAT,
            policy="optimal",
            best_play={"aim": "standing"},
        )
        check(scenario, win=hit(2), retreated=miss(2) * HIT, hero_out=miss(2) * MISS)


class TestMorale:
    def test_a_foe_yields_as_soon_as_its_harm_is_reached(self):
        scenario = fight(foes=[foe(morale={"harm": 3, "reaction": "yields"})])
        check(scenario, win=1, exchanges=2 - STRONG)

    @pytest.mark.parametrize(("weapon", "win"), [(1, STRONG), (2, 1)])
    def test_a_heavy_wound_is_two_harm(self, weapon, win):
        timid = foe(wounds={"light": 2, "heavy": 2}, morale={"harm": 2, "reaction": "yields"})
        check(fight(1, heroes=[hero(weapon=weapon)], foes=[timid]), win=win)

    def test_a_fleeing_foe_is_chased_by_zakernost(self):
        # The first ZTEČ breaks it. Then 2 more fell it after a press, and otherwise it takes two hits.
        scenario = fight(foes=[foe(endurance=5, morale={"harm": 2, "reaction": "flees"})])
        win = STRONG * HIT + (1 - STRONG) * HIT**2
        check(scenario, win=win, escaped=1 - win, ztec=1, zakernost=1 + (1 - STRONG) * HIT)

    def test_a_felled_foe_does_not_flee(self):
        scenario = fight(foes=[foe(endurance=2, morale={"harm": 2, "reaction": "flees"})])
        check(scenario, win=1, exchanges=1)

    def test_a_foe_yields_at_the_start_of_the_round_after_a_fall(self):
        # A ZTEČ fells the first. The second still attacks in that round, and then takes an exchange to yield.
        foes = [foe("First", endurance=2), foe("Second", morale={"fallen": 1, "reaction": "yields"})]
        check(fight(foes=foes), win=1, exchanges=3, ztec=1, navzdory=1, taken=(2 + MISS) + 2 * MISS)

    def test_a_foe_flees_after_a_fall(self):
        foes = [foe("First", endurance=2), foe("Second", endurance=2, morale={"fallen": 1, "reaction": "flees"})]
        check(fight(foes=foes), win=HIT, escaped=MISS, exchanges=4, zakernost=1)

    def test_a_foe_that_flees_acts_no_more(self):
        # Round 1: the first falls and two are avoided. Round 2: the third breaks and the second falls.
        foes = [
            foe("First", weapon=0, endurance=2),
            foe("Second", weapon=0, endurance=4),
            foe("Third", weapon=0, endurance=2, morale={"fallen": 1, "reaction": "flees"}),
        ]
        check(fight(foes=foes), navzdory=2, ztec=3, zakernost=1, escaped=MISS)

    def test_a_foe_that_escaped_no_longer_stands(self):
        foes = [
            foe("Runner", stance="flees", endurance=2),
            foe("Second", morale={"fallen": 1, "reaction": "yields"}),
        ]
        result = check(fight(foes=foes), win=HIT, escaped=MISS, exchanges=3)
        assert share(result.outs, combatant="Second") == exactly(1)

    def test_best_play_presses_to_break_a_foe(self):
        foes = [foe(morale={"harm": 3, "reaction": "yields"})]
        scenario = fight(heroes=[hero(stats={"SIL": 1})], foes=foes, objective={"deadline": 1})
        check(scenario, win=strong(1))
        check({**scenario, "policy": "optimal"}, win=hit(1))
