"""Rounds, deaths, hits that do nothing, and wins after a heavy wound."""

import pytest

import dracak
from dracak.engine.metrics import FURTHER
from support import assert_within_error

HERO = {"name": "Ada", "weapon": 2, "wounds": {"light": 0, "heavy": 1}}


def traps(*harms, hero=None):
    script = [{"danger": {"harm": harm, "certain": True}} for harm in harms]
    return {"policy": "steady", "heroes": [HERO | (hero or {})], "script": script}


def test_by_hand():
    # A d4 is a heavy wound for 1 or 2, as there is no light box. Then only the half of a d2 that armour stops is safe.
    result = dracak.solve(traps("1d4+1", "1d2", hero={"armour": 1}))
    figures = {name: result[name].value for name in ("rounds", "deaths", "harmless_taken", "comeback", "win")}
    assert figures == pytest.approx(
        {"rounds": 1.5, "deaths": 0.25, "harmless_taken": 0.25 / 1.5, "comeback": 0.5, "win": 0.25}
    )


def test_with_endurance_half_of_it_counts_as_a_heavy_wound():
    pool = {"wounds": None, "endurance": 4}
    assert dracak.solve(traps("1d3", "1d2", hero=pool))["comeback"].value == pytest.approx(0.25)


def test_a_share_of_nothing_is_unknown_and_meets_no_target():
    assert dracak.solve(traps(4))["comeback"] == (0, 0, 1)
    study = dracak.tune(traps(4), "comeback<=10%", {"heroes.0.weapon": [2]})
    assert (study.meets[0], study.comeback_kind[0]) == ("cut off", "between")


@pytest.mark.parametrize(
    "changes",
    [
        {"foes.0.weapon": "1d5"},
        {"heroes": ["valecnik", "zlodej"], "foes.0.weapon": "1d4", "foes.0.wounds.heavy": 2},
        {
            "heroes.0.abilities": ["regeneration"],
            "foes.0.weapon": "1d3",
            "foes.0.abilities": [{"use": "venom", "strength": 4}],
        },
    ],
)
def test_both_engines_agree(changes, tmp_path):
    scenario = dracak.load("duel", {"campaign": None, "policy": "guarded"} | changes)
    exact, sampled = dracak.solve(scenario), dracak.simulate(scenario, 40_000, seed=1)
    for name in FURTHER:
        assert_within_error(sampled[name], exact[name].value, name)
    outs = exact.outs.query("side == 'hero' and cause == 'death'")
    assert 0 < exact["deaths"].value == pytest.approx(outs.value.sum())
    assert exact["rounds"].value == pytest.approx(exact.rounds.rounds @ exact.rounds.value)
    assert dracak.open_result(sampled.save(tmp_path / "result.json"))["comeback"] == sampled["comeback"]


@pytest.mark.parametrize("metric", FURTHER)
def test_each_can_be_studied(metric):
    duel = dracak.load(
        "duel", {"campaign": None, "policy": "guarded", "foes.0.weapon": "1d4", "heroes.0.weapon": "1d3"}
    )
    truths = [dracak.solve(duel.vary({"heroes.0.armour": armour}))[metric].value for armour in (0, 1)]
    grid = {"heroes.0.armour": "0..1"}
    assert list(dracak.sweep(duel, grid, metric=metric)[metric]) == pytest.approx(truths)
    assert sorted(dracak.compare(duel, vary=grid, metric=metric, policies="guarded").value) == pytest.approx(
        sorted(truths)
    )
    assert dracak.tune(duel, {metric: (round(truths[0] - 1e-5, 6), round(truths[0] + 1e-5, 6))}, grid).meets[0] == "yes"
