"""Conditions, Python policies and best play against figures worked out by hand. See `by_hand`."""

import pytest

import dracak
from by_hand import HIT, MISS, STRONG, WEAK, check, fight, foe, gm, gm_who_picks, hero, hit, plays, strong

# The sign that a condition held: a NAVZDORY, in fights that have no other.
SIGN = ["slip_out", "climb"]
BOXES = {"light": 2, "heavy": 2}
WOUNDABLE = fight(2, heroes=[hero(wounds=BOXES)], foes=[foe(weapon=1)])
SEIZING = fight(2, objective={"steps": 3}, policy=plays("seize"))
HALF_STEPS = {**SEIZING, "gm": gm_who_picks("partial"), "policy": plays("seize", options=["risky_press"])}
TWO_FOES = fight(3, foes=[foe("First", endurance=3), foe("Second")], gm=gm(idle={"move": 1}))

# The condition, the same as a function, a fight in which it can first hold at the last roll, and its chance.
CONDITIONS = {
    "harm": ({"harm": 3}, lambda seen: seen.hero.harm >= 3, fight(2), MISS),
    "harm or more": ({"harm": 2}, lambda seen: seen.hero.harm >= 2, fight(2), 1),
    "harm of wounds": ({"harm": 2}, lambda seen: seen.hero.harm == 2, WOUNDABLE, MISS),
    "heavy": ({"heavy": 1}, lambda seen: seen.hero.heavy == 1, WOUNDABLE, MISS),
    "position": (
        {"position": "disadvantage"},
        lambda seen: seen.hero.position == "disadvantage",
        fight(2, gm=gm(hard_moves={"position": 1})),
        MISS,
    ),
    "threat": ({"threat": True}, lambda seen: seen.hero.threat, fight(2, gm=gm(hard=0)), MISS),
    "no threat": (
        {"threat": False, "harm": 1},
        lambda seen: not seen.hero.threat and seen.hero.harm > 0,
        fight(2, gm=gm(hard=0)),
        HIT,
    ),
    "foe_harm": ({"foe_harm": 3}, lambda seen: seen.foe.harm == 3, fight(2), STRONG),
    "foe_position": (
        {"foe_position": "disadvantage"},
        lambda seen: seen.foe.position == "disadvantage",
        fight(2, policy=plays("push")),
        HIT,
    ),
    "heroes_out": (
        {"heroes_out": 1},
        lambda seen: seen.heroes_out == 1,
        fight(2, heroes=[hero("Frail", endurance=3), hero()]),
        MISS,
    ),
    "foes_out": ({"foes_out": 1}, lambda seen: seen.foes_out == 1, TWO_FOES, STRONG),
    "progress": ({"progress": 1}, lambda seen: seen.progress == 1, SEIZING, HIT),
    "whole steps": ({"progress": 1}, lambda seen: seen.progress >= 1, HALF_STEPS, STRONG),
    "rounds_left": (
        {"rounds_left": 2},
        lambda seen: seen.rounds_left == 2,
        fight(2, objective={"deadline": 3}),
        1,
    ),
}

# What only a function can see.
SIGHTS = {
    "hero.name": (lambda seen: seen.hero.name == "B", fight(2, heroes=[hero("A"), hero("B")]), 1),
    "hero.light": (lambda seen: seen.hero.light == 1, WOUNDABLE, HIT),
    "hero.trauma": (lambda seen: seen.hero.trauma == 1, WOUNDABLE, MISS),
    "hero.bonus": (
        lambda seen: seen.hero.bonus == 2,
        fight(2, heroes=[hero("A"), hero("B")], rules={"help": True}, policy=plays("help")),
        STRONG,
    ),
    "foe.name": (lambda seen: seen.foe.name == "Second", TWO_FOES, STRONG),
    "foe.stance": (
        lambda seen: seen.foe.stance == "flees",
        fight(2, foes=[foe(morale={"harm": 3, "reaction": "flees"})]),
        STRONG,
    ),
    "half a step": (lambda seen: seen.progress == 0.5, HALF_STEPS, WEAK),
    "foe_progress": (
        lambda seen: seen.foe_progress == 1,
        fight(2, objective={"foe_steps": 2}, script=[{"ambush": True}]),
        MISS,
    ),
}


def with_function(scenario, holds):
    usual = scenario["policy"]
    return {**scenario, "policy": lambda seen: {**usual, "intents": SIGN} if holds(seen) else usual}


class TestConditions:
    @pytest.mark.parametrize("name", CONDITIONS)
    def test_when(self, name):
        condition, _, scenario, chance = CONDITIONS[name]
        policy = {**scenario["policy"], "when": [{**condition, "intents": SIGN}]}
        check({**scenario, "policy": policy}, navzdory=chance)

    @pytest.mark.parametrize("name", CONDITIONS)
    def test_the_same_as_a_function(self, name):
        _, holds, scenario, chance = CONDITIONS[name]
        check(with_function(scenario, holds), navzdory=chance)

    @pytest.mark.parametrize("name", SIGHTS)
    def test_what_else_a_function_sees(self, name):
        holds, scenario, chance = SIGHTS[name]
        check(with_function(scenario, holds), navzdory=chance)

    @pytest.mark.parametrize(
        "policy",
        [plays(spend=0, when=[{"mag": 3, "spend": 2}]), lambda seen: plays(spend=2 * (seen.hero.mag >= 3))],
        ids=["when", "function"],
    )
    def test_mag(self, policy):
        # The pool goes 5, 3, 1.
        scenario = fight(3, heroes=[hero(attack="spell", mag=5)], policy=policy)
        check(scenario, dealt=6 + 2 * strong(2) + STRONG)

    def test_the_first_when_that_holds_is_used(self):
        # After a miss both hold, and the hero goes on attacking.
        policy = plays(when=[{"harm": 3, "intents": ["harm"]}, {"harm": 2, "intents": SIGN}])
        check(fight(2, policy=policy), navzdory=HIT)

    @pytest.mark.parametrize(
        "policy",
        [
            {"base": "aggressive", "when": [{"harm": 1, "base": "guarded"}]},
            lambda seen: "guarded" if seen.hero.harm else "aggressive",
        ],
        ids=["when", "function"],
    )
    def test_switching_between_named_policies(self, policy):
        # Any hit presses in the first exchange and covers in the second.
        check(fight(2, policy=policy), dealt=4 + HIT, taken=(2 + MISS) + (2 + MISS - HIT))

    def test_a_when_keeps_the_lists_it_leaves_out(self):
        policy = plays("climb", options=["cover"], when=[{"harm": 0, "intents": ["harm"]}])
        check(fight(1, policy=policy), taken=2 + MISS - STRONG)

    def test_trauma_is_what_first_aid_has_not_ended(self):
        def policy(seen):
            return plays("first_aid") if seen.hero.trauma else plays("climb" if seen.hero.heavy == 0 else "harm")

        # The wound, the try, the idle foe's attack, and then the exchange in question.
        scenario = fight(
            4,
            heroes=[hero(wounds=BOXES)],
            foes=[foe(weapon=0)],
            script=[{"danger": {"harm": 2, "certain": True}}],
            rules={"first_aid": True},
            policy=policy,
        )
        check(scenario, ztec=HIT)


def one_round(best_play, **keys):
    """Best play against a foe that falls to a press, with one round to do it in."""
    usual = {"foes": [foe(endurance=3)], "objective": {"deadline": 1}}
    return fight(policy="optimal", best_play=best_play, **{**usual, **keys})


class TestBestPlay:
    @pytest.mark.parametrize(
        ("aim", "expected"),
        [
            ("win", {"win": 1, "hero_out": 1}),
            ("flawless", {"flawless": HIT * STRONG, "hero_out": MISS}),
            ("standing", {"hero_out": MISS}),
        ],
    )
    def test_aims(self, aim, expected):
        # The frail hero's ZTEČ fells both. If they climb instead, they fall only on a miss, and the other
        # needs the press of a strong ZÁKEŘNOST.
        heroes = [hero("Frail", endurance=2), hero("Tank", weapon=1, armour=5)]
        check(one_round({"aim": aim}, heroes=heroes, foes=[foe(weapon=3, endurance=2)]), **expected)

    @pytest.mark.parametrize(("price", "risked"), [(0, WEAK), (0.95, WEAK), (1.05, 0)])
    def test_a_complication_is_risked_while_it_costs_less_than_the_win(self, price, risked):
        check(one_round({"complication_price": price}), win=STRONG + risked, complications=risked)

    @pytest.mark.parametrize(
        ("price", "expected"),
        [(0.36, {"win": HIT, "taken": 2 + MISS}), (0.38, {"win": 0, "taken": 2 * MISS})],
    )
    def test_harm_can_cost_too_much_to_attack(self, price, expected):
        # Attacking wins 7/12 and takes 29/12; climbing takes 10/12. They are level at a price of 7/19.
        check(one_round({"harm_price": price}), **expected)

    def test_among_equal_choices_it_takes_the_least_harm(self):
        # Any ZTEČ wins at once.
        result = check(one_round({}, foes=[foe(endurance=2)]), win=1, exchanges=1)
        assert result.plan.strong.tolist() == ["cover"]

    @pytest.mark.parametrize(
        ("forbid", "win"),
        [
            (["press"], WEAK),
            (["risky_press"], STRONG),
            (["ztec.risky_press"], STRONG),
            (["zakernost.risky_press"], HIT),
            (["press", "risky_press"], 0),
            (["press", "cover"], HIT),
        ],
    )
    def test_forbidden_options(self, forbid, win):
        # With both of a strong hit's options forbidden, the first is taken: press.
        check(one_round({"forbid": forbid}), win=win)

    @pytest.mark.parametrize(
        ("forbid", "win"),
        [([], hit(2)), (["dash"], HIT), (["navzdory"], HIT), (["dash", "seize"], 0)],
    )
    def test_forbidden_intents_and_moves(self, forbid, win):
        scenario = one_round(
            {"forbid": forbid},
            heroes=[hero(stats={"OBR": 2})],
            foes=[foe()],
            objective={"steps": 1, "deadline": 1},
        )
        check(scenario, win=win)


def test_switching_to_a_named_policy_keeps_the_mag_to_spend():
    policy = {"spend": 3, "when": [{"harm": 0, "base": "steady"}]}
    caster = dracak.load("duel", {"heroes.0": "kouzelnik", "policy": policy})
    assert dracak.replay(caster, seed=1).to_dict()["steps"][0]["spent"] == 3
