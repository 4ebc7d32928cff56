"""Optional rules of position and harm against figures worked out by hand. See `by_hand` for the defaults."""

import pytest

from by_hand import HIT, MISS, STRONG, WEAK, check, exactly, fight, foe, gm, gm_who_picks, hero, hit, plays, share

CORNERS = plays("finish", "push", options=["cover", "clean"])
LINKED = {"linked_positions": True}


def wrestling(rounds, attacker=None, target=None, **keys):
    """So many rounds in which nobody can fall by harm, so that only the route through positions wins."""
    heroes = [hero(weapon=0, **(attacker or {}))]
    foes = [foe(weapon=0, **(target or {}))]
    return fight(heroes=heroes, foes=foes, objective={"deadline": rounds}, **{"policy": CORNERS, **keys})


class TestFooting:
    @pytest.mark.parametrize(("rounds", "win"), [(2, 0), (3, HIT**3), (4, HIT**3 * (1 + 3 * MISS))])
    def test_two_pushes_and_a_finish(self, rounds, win):
        # A miss between the pushes does not lose the count.
        check(wrestling(rounds, target={"footing": 2}), win=win)

    def test_the_step_down_from_advantage_takes_one_push(self):
        check(wrestling(4, target={"footing": 2, "position": "advantage"}), win=HIT**4)

    @pytest.mark.parametrize(("rounds", "win"), [(4, 0), (5, HIT**4)])
    def test_the_count_starts_anew_when_the_foe_moves(self, rounds, win):
        # Whatever round 1 gained is lost: one push down, two to corner, and the finish.
        check(wrestling(rounds, target={"footing": 2}, script=[{}, {"foes": "advantage"}]), win=win)

    def test_a_script_that_does_not_move_the_foe_keeps_the_count(self):
        check(wrestling(3, target={"footing": 2}, script=[{}, {"foes": "even"}]), win=HIT**3)

    def test_allies_share_the_count(self):
        scenario = fight(3, heroes=[hero(weapon=0, endurance=2, count=3)], policy=CORNERS)
        check({**scenario, "foes": [foe(weapon=0, endurance=4, footing=2)]}, win=HIT**3)


class TestFinishAfter:
    def test_finishing_waits_for_harm(self):
        # Only a press deals the 3 that allow a finish in the second exchange.
        scenario = fight(2, foes=[foe(position="disadvantage", finish_after=3)], policy=plays("finish"))
        check(scenario, win=STRONG * HIT)

    def test_a_heavy_wound_is_two_harm(self):
        cornered = foe(position="disadvantage", finish_after=2, wounds={"light": 2, "heavy": 2})
        # A press with weapon 1 is a heavy wound. No two blows of 1 or 2 fill these boxes.
        check(fight(2, heroes=[hero(weapon=1)], foes=[cornered], policy=plays("finish")), win=STRONG * HIT)

    def test_best_play_risks_a_press_to_get_there(self):
        foes = [foe(position="disadvantage", finish_after=3)]
        check(fight(foes=foes, objective={"deadline": 2}, policy="optimal"), win=HIT**2)


class TestLinkedPositions:
    @pytest.mark.parametrize(("linked", "win"), [(False, 0), (True, HIT**2)])
    def test_climbing_corners_the_foe(self, linked, win):
        check(wrestling(2, policy=plays("finish", "climb"), rules={"linked_positions": linked}), win=win)

    def test_a_push_raises_the_hero_and_a_setback_the_foe(self):
        scenario = fight(1, gm=gm(hard_moves={"position": 1}), policy=plays("push"), rules=LINKED)
        after = check(scenario).transitions
        assert share(after, hero_after="advantage", foe_after="disadvantage") == exactly(HIT)
        assert share(after, hero_after="disadvantage", foe_after="advantage") == exactly(MISS)

    def test_breaking_out_levels_both(self):
        scenario = wrestling(
            3,
            {"position": "disadvantage"},
            {"position": "advantage"},
            policy=plays("break_out", "finish", "push"),
            rules=LINKED,
        )
        check(scenario, win=HIT**3)

    def test_an_exchange_that_moves_both_is_not_linked(self):
        # A weak hit pushes the foe and gives ground.
        policy = plays("push", options=["risky_press", "ground"])
        after = check(fight(1, gm=gm_who_picks("lesser_evil"), policy=policy, rules=LINKED)).transitions
        assert share(after, hero_after="disadvantage", foe_after="disadvantage") == exactly(WEAK)

    def test_the_link_stops_at_the_worst_position(self):
        scenario = wrestling(2, target={"worst_position": "even"}, policy=plays("finish", "climb"), rules=LINKED)
        check(scenario, win=0)

    def test_starting_positions_and_scripts_are_not_linked(self):
        check(wrestling(1, {"position": "advantage"}, rules=LINKED), win=0)
        check(wrestling(1, script=[{"heroes": "advantage"}], rules=LINKED), win=0)

    def test_dangers_are_not_linked(self):
        scenario = wrestling(
            1,
            target={"position": "disadvantage"},
            script=[{"heroes": "advantage", "danger": {"harm": 1}}],
            gm=gm_who_picks("lesser_evil"),
            policy=plays("finish", options=["clean", "ground"]),
            rules=LINKED,
        )
        # The hero may give ground to the danger, and the foe stays cornered all the same.
        check(scenario, win=HIT)

    def test_best_play_climbs_when_that_is_the_better_roll(self):
        check(wrestling(2, {"stats": {"OBR": 2}}, policy="optimal", rules=LINKED), win=hit(2) * HIT)


class TestLevelling:
    @pytest.mark.parametrize(("levelling", "win"), [(False, 0), (True, hit(1) ** 3)])
    def test_an_archer_levels_pushes_and_lassoes(self, levelling, win):
        archer = {"attack": "ranged", "ranged_intents": ["push", "finish"], "stats": {"OBR": 1}}
        scenario = wrestling(3, archer, {"position": "advantage"}, rules={"levelling": levelling})
        check({**scenario, "policy": "tactician"}, win=win)

    @pytest.mark.parametrize(("own", "foes"), [("even", "even"), ("disadvantage", "advantage")])
    def test_when_it_is_not_legal(self, own, foes):
        scenario = wrestling(1, {"position": own}, {"position": foes}, rules={"levelling": True})
        check({**scenario, "policy": plays("level")}, navzdory=0, ztec=1)

    def test_best_play_levels_when_that_is_the_better_roll(self):
        scenario = wrestling(3, {"stats": {"OBR": 2}}, {"position": "advantage"}, rules={"levelling": True})
        check({**scenario, "policy": "optimal"}, win=hit(2) * HIT**2)

    def test_ignoring_advantage_needs_no_levelling(self):
        check(wrestling(2, {"ignores_advantage": True}, {"position": "advantage"}), win=HIT**2)


class TestReach:
    def test_a_close_foe_closes_in_instead_of_striking(self):
        # The first attack is ZÁKEŘNOST. A miss brings the foe up unhurt, and the second is then ZTEČ.
        scenario = fight(2, heroes=[hero(position="advantage")], foes=[foe(reach="close")])
        check(scenario, zakernost=1 + HIT, ztec=MISS, taken=MISS * (2 + MISS))

    def test_it_strikes_a_hero_who_is_even(self):
        check(fight(1, foes=[foe(reach="close")]), ztec=1, taken=2 + MISS)

    def test_it_strikes_if_it_ignores_advantage(self):
        flier = foe(reach="close", ignores_advantage=True)
        check(fight(1, heroes=[hero(position="advantage")], foes=[flier]), ztec=1, taken=2 + MISS)

    def test_a_price_is_paid_in_position(self):
        scenario = fight(
            1,
            heroes=[hero(position="advantage")],
            foes=[foe(reach="close")],
            gm=gm_who_picks("price"),
            policy=plays(options=["clean", "risky", "pay"]),
        )
        assert share(check(scenario, taken=0).transitions, hero_after="even") == exactly(WEAK + MISS)

    def test_when_idle_it_is_avoided_not_clashed_with(self):
        scenario = fight(
            2,
            heroes=[hero(position="advantage")],
            foes=[foe("Dummy", stance="helpless"), foe(reach="close")],
            gm=gm(idle={"clash": 1}),
        )
        check(scenario, navzdory=1, ztec=0, taken=0)

    def test_a_danger_still_reaches_the_hero(self):
        scenario = fight(
            1, heroes=[hero(position="advantage")], foes=[foe(reach="close")], script=[{"danger": {"harm": 3}}]
        )
        check(scenario, taken=3 * MISS)

    def test_best_play_climbs_out_of_reach(self):
        # Any hit of the foe is the end. The hero must climb and then hit; a miss up there means climbing
        # again: win = HIT * (HIT + MISS * win).
        scenario = fight(heroes=[hero(endurance=1)], foes=[foe(endurance=2, reach="close")], policy="optimal")
        check(scenario, win=HIT**2 / (1 - HIT * MISS))


class TestRangedIntents:
    @pytest.mark.parametrize("attack", ["ranged", "spell"])
    @pytest.mark.parametrize(
        ("keys", "win"),
        [({}, 0), ({"ranged_intents": ["finish"]}, 0), ({"ranged_intents": ["push", "finish"]}, HIT**2)],
    )
    def test_a_lasso_needs_both_push_and_finish(self, attack, keys, win):
        check(wrestling(2, {"attack": attack, **keys}), win=win)

    @pytest.mark.parametrize(("keys", "cornered"), [({}, HIT), ({"ranged_intents": []}, 0)])
    def test_a_shot_pushes_by_default(self, keys, cornered):
        result = check(fight(1, heroes=[hero(attack="ranged", **keys)], policy=plays("push")))
        assert share(result.transitions, foe_after="disadvantage") == exactly(cornered)


class TestPiercingAndFixedGrade:
    @pytest.mark.parametrize(("piercing", "plain"), [(0, 1), (2, 3), (5, 4)])
    def test_piercing_ignores_armour_and_no_more(self, piercing, plain):
        gear = {"weapon": 4, "armour": 3, "piercing": piercing}
        check(fight(1, heroes=[hero(**gear)], foes=[foe(**gear)]), dealt=plain + STRONG, taken=plain + MISS)

    def test_a_heros_fixed_grade_ignores_armour_and_pressing(self):
        check(fight(1, heroes=[hero(fixed_grade=True)], foes=[foe(armour=3)]), dealt=2, taken=2 + MISS)

    def test_a_foes_fixed_grade_ignores_armour_cover_and_hurt(self):
        scenario = fight(1, heroes=[hero(armour=1)], foes=[foe(fixed_grade=True)], policy="guarded")
        check(scenario, taken=2)

    def test_a_fixed_grade_must_still_hit(self):
        scenario = fight(1, heroes=[hero(fixed_grade=True)], script=[{"ambush": True}], policy="steady")
        check(scenario, dealt=2 * HIT)

    @pytest.mark.parametrize(
        ("keys", "taken"),
        [({}, 2 * MISS + WEAK), ({"piercing": 1}, 3 * MISS + 2 * WEAK), ({"fixed_grade": True}, 4 * (MISS + WEAK))],
    )
    def test_dangers(self, keys, taken):
        # A partial success takes the hit 1 weaker, unless its grade is fixed.
        script = [{"danger": {"harm": 4, **keys}}]
        check(fight(heroes=[hero(armour=2)], foes=[], script=script, gm=gm_who_picks("partial")), taken=taken)


class TestHordes:
    def test_a_hit_fells_at_most_one(self):
        scenario = fight(heroes=[hero(weapon=6, endurance=10)], foes=[foe(endurance=2, horde=3)])
        check(scenario, win=1, exchanges=3, ztec=3, taken=3 * (2 + MISS))

    def test_harm_falls_on_one_member_at_a_time(self):
        # Each of the two takes one press, or else two blows, and nothing spills over.
        check(fight(foes=[foe(weapon=0, endurance=3, horde=2)]), win=1, exchanges=2 * (2 - STRONG))

    def test_it_fights_back_for_each_member_it_began_with(self):
        # The first hero fells one of the two. The second still meets ZTEČ, and the third does not.
        heroes = [hero("A", endurance=4), hero("B", weapon=0, endurance=4), hero("C", endurance=4)]
        check(fight(3, heroes=heroes, foes=[foe(endurance=2, horde=2)]), ztec=2, zakernost=1, win=HIT)

    def test_it_has_one_action_a_round(self):
        foes = [foe("Dummy", stance="helpless"), foe(endurance=2, horde=3)]
        check(fight(foes=foes, objective={"deadline": 2}), navzdory=2, exchanges=4, taken=2 * 2 * MISS)

    def test_a_fallen_member_counts_towards_finish_after(self):
        horde = foe(weapon=0, endurance=2, horde=3, finish_after=2, position="disadvantage")
        check(fight(2, foes=[horde], policy=plays("finish")), win=HIT)

    def test_it_flees_as_one(self):
        # The first to fall breaks it, and one miss lets all the rest escape.
        horde = foe(weapon=0, endurance=2, horde=3, morale={"harm": 2, "reaction": "flees"})
        check(fight(foes=[horde]), win=HIT**2, escaped=1 - HIT**2)

    def test_finishing_routs_them_all(self):
        check(wrestling(2, target={"horde": 4, "endurance": 3}), win=HIT**2)

    @pytest.mark.parametrize("body", [{"endurance": 4}, {"wounds": {"light": 1, "heavy": 1}}])
    @pytest.mark.parametrize(("threshold", "blows"), [(4, 1), (5, 2), (8, 2), (9, 3)])
    def test_what_a_fallen_member_counts_for(self, body, threshold, blows):
        # Each blow fells one, who counts as 4 either way.
        horde = foe(weapon=0, horde=4, morale={"harm": threshold, "reaction": "yields"}, **body)
        check(fight(heroes=[hero(weapon=6)], foes=[horde]), win=1, exchanges=blows)
