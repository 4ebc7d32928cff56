"""Intervals where they are hardest to get right."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import binom

import dracak
from dracak.engine import estimates
from support import BENCH, DUEL

UNMOVED = {"worst_position": "even"}
FIGHTER = {"name": "Fighter", "stats": {"SIL": 2}, "weapon": "1d6", "armour": 1, "endurance": 24} | UNMOVED
STATUE = {"name": "Statue", "weapon": 0, "armour": 20, "endurance": 5} | UNMOVED
FOE = {"name": "Foe", "weapon": "1d6", "armour": 1, "endurance": 7} | UNMOVED


def test_a_bound_at_a_shape_of_exactly_1000():
    assert estimates.chance(999, 10110) == pytest.approx((0.098813, 0.093063, 0.104795), abs=1e-6)
    _, low, high = dracak.simulate("bog", 10110, seed=24, policy="aggressive")["loss"]
    assert high - low < 0.012


@pytest.mark.parametrize("trials", [1001, 2000, 10_110, 131_072, 10**6])
def test_bounds_leave_the_right_tail_of_the_binomial(trials):
    for seen in {1, 2, 30, 999, 1000, trials // 2, trials - 1000, trials - 999, trials - 1}:
        value, low, high = estimates.chance(seen, trials)
        assert low < value < high
        assert binom.pmf(np.arange(seen, trials + 1), trials, low).sum() == pytest.approx(0.025, rel=1e-6)
        assert binom.pmf(np.arange(seen + 1), trials, high).sum() == pytest.approx(0.025, rel=1e-6)


def beta_chance_below(x, first, second):
    """By integrating the density, which is scaled to 1 at its mean."""
    mean = first / (first + second)
    reach = 40 * np.sqrt(mean * (1 - mean) / (first + second))

    def density(t):
        return np.exp((first - 1) * np.log(t / mean) + (second - 1) * (np.log1p(-t) - np.log1p(-mean)))

    below, above = (
        quad(density, *ends, epsabs=0, epsrel=1e-9)[0]
        for ends in ((max(0, mean - reach), x), (x, min(1, mean + reach)))
    )
    return below / (below + above)


@pytest.mark.parametrize("seen", [1.5, 17.25, 999, 999.5, 1000, 4321.1])
@pytest.mark.parametrize("missed", [2.5, 999, 1000, 9110.7, 1e8, 1e12])
def test_bounds_at_fractional_and_huge_counts(seen, missed):
    _, low, high = estimates.chance_bounds(seen, seen + missed)
    assert beta_chance_below(low, seen, missed + 1) == pytest.approx(0.025, rel=1e-5)
    assert beta_chance_below(high, seen + 1, missed) == pytest.approx(0.975, rel=1e-6)


def test_an_interval_holds_its_value():
    trials = np.array([1, 1.5, 7, 1000, 1e12])[:, None]
    value, low, high = estimates.chance_bounds(trials * [0, 1e-12, 1e-3, 0.5, 1 - 1e-12, 1], trials)
    assert ((low >= 0) & (low <= value) & (value <= high) & (high <= 1) & (low < high)).all()


def share_covered(exact, intervals):
    return np.mean([low <= exact <= high for _, low, high in intervals])


@pytest.mark.parametrize("fights", [1000, 10_000], ids=["seldom seen", "seen a few times"])
def test_means_allow_for_rare_stalemates(fights):
    scenario = dracak.load({"policy": "steady", "heroes": [FIGHTER, STATUE], "foes": [FOE]})
    exact = dracak.solve(scenario)
    assert exact["unfinished"].value == pytest.approx(0.0003, abs=0.0001)
    runs = [dracak.simulate(scenario, fights, seed=seed, workers=1) for seed in range(30)]
    for name in ("exchanges", "ztec"):
        assert share_covered(exact[name].value, (run[name] for run in runs)) >= 0.93


def test_tables_allow_for_rare_stalemates():
    risky = {"policy": {"options": ["risky_cover"]}}
    scenario = dracak.load(
        {
            "policy": "steady",
            "heroes": [FIGHTER, STATUE | risky],
            "foes": [FOE],
            "gm": {"complications": {"future": 1}, "hard_moves": {"harm": 1}},
        }
    )

    def figures(result):
        return result.complications.query("by == 'all'")[["value", "low", "high"]].to_numpy()

    exact = figures(dracak.solve(scenario))[:, 0]
    runs = np.array([figures(dracak.simulate(scenario, 1000, seed=seed)) for seed in range(30)])
    for row, value in enumerate(exact):
        assert share_covered(value, runs[:, row]) >= 0.93


def test_fights_to_out_allows_for_rare_early_outs():
    scenario = dracak.load({"policy": "steady", "heroes": [FIGHTER], "foes": [FOE]})
    scenario = scenario.vary({"heroes.0.endurance": 28, "campaign": {"heal": 99, "max_fights": 30}})
    exact = dracak.solve(scenario)["fights_to_out"].value
    runs = [dracak.simulate(scenario, 500, seed=seed)["fights_to_out"] for seed in range(60)]
    assert share_covered(exact, runs) >= 0.93


@pytest.mark.parametrize("path", [DUEL, BENCH / "party.toml", BENCH / "dragon.toml"], ids=lambda path: path.stem)
def test_ordinary_means_have_about_students_interval(path):
    result = dracak.simulate(path, 10_000, seed=1)
    for name in ("exchanges", "dealt", "taken"):
        assert result[name].reach < 1.05 * 1.96 * result.fight_rows()[name].sem()
