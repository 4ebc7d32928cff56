"""Best play, GM styles and policies that depend on the situation."""

import pytest

import dracak
from dracak.engine.exact import best_play
from support import BENCH, CASES, DUEL, assert_within_error, refusal

STALEMATE = dracak.load(CASES / "stalemate.toml", {"max_exchanges": 1000})


def test_where_only_position_can_end_the_fight_the_plan_does_not_stall():
    exact = dracak.solve(STALEMATE, policy="optimal")
    assert exact["win"].value == pytest.approx(1, abs=1e-9)
    assert exact["exchanges"].value <= dracak.solve(STALEMATE, policy="tactician")["exchanges"].value + 1e-9
    assert set(exact.plan.intent) == {"push", "finish"}
    assert dracak.simulate(STALEMATE, 2000, seed=1, policy="optimal")["win"].value == 1


def test_prices_do_not_make_stalling_pay():
    priced = STALEMATE.vary({"policy": "optimal", "best_play.harm_price": 5, "best_play.complication_price": 5})
    assert dracak.solve(priced)["win"].value == pytest.approx(1, abs=1e-9)


def test_a_cruel_gm_finds_a_way_to_stall():
    # With every hit 1 weaker the hero does nothing, so the GM can hold out for ever on partial successes.
    changes = {"heroes.0.weapon": 6, "rules.strong": 99, "rules.weak": 0, "gm.style": "cruel"}
    policy = {"policy": {"options": ["risky_cover"]}, "gm.complications": {"future": 1, "partial": 1}}
    assert dracak.solve(STALEMATE.vary(changes | policy))["win"].value == 0
    assert dracak.solve(STALEMATE.vary(changes | policy | {"gm.style": "fair"}))["win"].value == pytest.approx(1)


def test_restricted_play_loses_what_the_choice_is_worth():
    study = dracak.choices(STALEMATE, ["finish", "press"]).set_index("forbidden")
    assert study.value.to_dict() == pytest.approx({"finish": 1, "press": 0}, abs=1e-9)


def test_the_plan_is_told_in_the_games_words():
    from dracak.present.plan_words import plan_in_words

    study = dracak.plan("duel")
    told = plan_in_words(study)
    assert told.situation[0] == "on even ground, unhurt"
    assert told.advice[0].startswith("push back; strong hit: take cover")
    assert study.visits.sum() == pytest.approx(dracak.solve("duel", policy="optimal")["exchanges"].value)
    loss = dracak.solve("duel", policy="optimal")["win"].value - dracak.solve("duel", policy="steady")["win"].value
    assert f"steady {100 * loss:.1f}" in study.about.notes[0]


def test_bounds_and_why_one_is_trivial():
    duel = dracak.bounds(DUEL, policies="optimal").set_index("gm").value
    assert (duel["cruel"], duel["kind"]) == pytest.approx((0.719480854883, 0.9845202713), abs=1e-9)
    mobbed = dracak.bounds(
        dracak.load(DUEL, {"foes.0.count": 4, "foes.0.endurance": 2, "foes.0.weapon": 1}), policies="guarded"
    )
    assert mobbed.set_index("gm").value["cruel"] == 0
    assert "idle foes" in mobbed.about.notes[0]


def test_a_function_equals_the_same_policy_written_as_conditions():
    in_a_file = {"base": "steady", "when": [{"harm": 3, "base": "guarded"}, {"foe_harm": 4, "base": "tactician"}]}

    def in_python(seen):
        return "guarded" if seen.hero.harm >= 3 else "tactician" if seen.foe.harm >= 4 else "steady"

    exact = dracak.solve(DUEL, policy=in_a_file)["win"].value
    assert dracak.solve(DUEL, policy=in_python)["win"].value == pytest.approx(exact, abs=1e-12)
    assert exact != pytest.approx(dracak.solve(DUEL, policy="steady")["win"].value)
    assert_within_error(dracak.simulate(DUEL, 20_000, seed=1, policy=in_python)["win"], exact)


def test_a_function_in_a_party_too_large_to_tabulate():
    by_function = dracak.simulate(BENCH / "party.toml", 3000, seed=1, policy=lambda _seen: "steady")
    assert by_function.metrics == dracak.simulate(BENCH / "party.toml", 3000, seed=1, policy="steady").metrics


@pytest.mark.parametrize(
    ("answer", "words"), [(None, "return a name"), ("gaurded", "guarded"), ({"options": ["cvoer"]}, "cover")]
)
def test_a_function_that_answers_badly(answer, words):
    assert words in refusal(dracak.solve, DUEL, policy=lambda _seen: answer)


def test_too_large_a_fight_is_refused_with_skilled_play_as_the_cure():
    assert "skilled" in refusal(dracak.simulate, BENCH / "party.toml", 10, policy="optimal")
    assert "skilled" in refusal(dracak.compare, BENCH / "party.toml", policies=["optimal", "cautious"], fights=3000)


@pytest.mark.parametrize("changes", [{"policy": "optimal"}, {"gm.style": "cruel"}], ids=["heroes", "GM"])
def test_choices_that_have_not_settled_are_refused(monkeypatch, changes):
    monkeypatch.setattr(best_play, "_MOST_ROUNDS", 1)
    with pytest.raises(dracak.TooLargeError, match="not settled"):
        dracak.solve(dracak.load(DUEL, changes))


def test_only_reachable_states_count():
    crowd = dracak.load(DUEL, {"foes.0.count": 40, "foes.0.stance": "helpless", "policy": "steady"})
    assert dracak.solve(crowd)["exchanges"].value == pytest.approx(40 * 4)
