"""What must hold of any scenario."""

import numpy as np
import pytest
from hypothesis import assume, given, settings

import dracak
from dracak.rules.state import OUTCOMES
from dracak.studies.fingerprints import fingerprint
from peers.loop import prepare
from random_scenarios import scenarios
from support import CASES, assert_within_error

ROUNDING = 1e-9


@given(scenarios(optional_rules=True))
def test_the_engines_agree_and_outcomes_sum_to_one(scenario):
    scenario |= {"max_exchanges": 30, "campaign": {"heal": 1, "max_fights": 3}}
    exact, sampled = dracak.solve(scenario), dracak.simulate(scenario, 4000, seed=3)
    for result in (exact, sampled):
        assert sum(result[name].value for name in OUTCOMES) == pytest.approx(1, abs=ROUNDING)
    for name, figure in exact.figures.items():
        assert_within_error(sampled[name], figure.value, name)


@settings(max_examples=40)
@given(scenarios())
def test_solve_agrees_with_the_plain_loop(scenario):
    scenario |= {"max_exchanges": 20}
    exact, fights = dracak.solve(scenario), 2000
    for name, (mean, error) in prepare(scenario, compiled=False)(fights, 5).items():
        assert abs(mean - exact[name].value) <= 5 * error + 20 / fights, name


def uncut_win(scenario, changes):
    result = dracak.solve(dracak.load(scenario, changes))
    # A fight that is cut off while it could still be won would lower only one side of a comparison.
    longer = dracak.solve(dracak.load(scenario, changes | {"max_exchanges": 2000}))
    assume(abs(result["win"].value - longer["win"].value) < 1e-12)
    return result["win"].value


@settings(max_examples=30)
@given(scenarios(optional_rules=True, most=3))
def test_best_play_is_no_worse_than_any_policy(scenario):
    best = uncut_win(scenario, {"policy": "optimal"})
    for policy in dracak.NAMED_POLICIES:
        assert best >= dracak.solve(scenario, policy=policy)["win"].value - ROUNDING


@pytest.mark.parametrize("changes", [{}, {"policy": "optimal"}])
@settings(max_examples=20)
@given(scenarios(optional_rules=True, most=2))
def test_a_fair_gm_lies_between_cruel_and_kind(changes, scenario):
    cruel, fair, kind = (uncut_win(scenario, changes | {"gm.style": style}) for style in ("cruel", "fair", "kind"))
    assert cruel - ROUNDING <= fair <= kind + ROUNDING


@settings(max_examples=30)
@given(scenarios(optional_rules=True, most=3))
def test_scenarios_with_one_fingerprint_have_the_same_odds(scenario):
    base = dracak.load(scenario, {"policy": "random", "max_exchanges": 10})
    variants = [base.vary({f"heroes.0.stats.{stat}": 4}) for stat in ("SIL", "OBR", "ODL", "INT", "CHA", "MAG")]
    alike = [variant for variant in variants if fingerprint(variant) == fingerprint(base)]
    assert 2 <= len(alike) < len(variants)
    assert all(dracak.solve(variant).metrics == dracak.solve(base).metrics for variant in alike)


def test_intervals_cover_about_95_percent_over_random_scenarios():
    covered = []

    @settings(max_examples=150)
    @given(scenarios())
    def collect(scenario):
        scenario |= {"max_exchanges": 30}
        exact, sampled = dracak.solve(scenario), dracak.simulate(scenario, 2000, seed=len(covered))
        for name, (value, low, high) in sampled.metrics.items():
            # What never varies is always covered, and would flatter the count.
            if value != round(value):
                covered.append(low <= exact[name].value <= high)

    collect()
    assert len(covered) > 500
    assert 0.92 <= np.mean(covered) <= 0.98


def test_intervals_of_tables_cover_about_95_percent():
    exact, covered = dracak.solve(CASES / "wounds.toml"), []
    for seed in range(30):
        sampled = dracak.simulate(dracak.load(CASES / "wounds.toml", {"campaign": None}), 1000, seed=seed)
        for name in ("hits", "complications", "positions", "transitions", "outs", "lengths"):
            labels = list(exact.table(name).columns[:-3])
            both = sampled.table(name).merge(exact.table(name), on=labels, suffixes=("", "_exact"))
            both = both[both.value_exact.between(0.02, 0.98)]
            covered += list(both.value_exact.between(both.low, both.high))
    assert 0.925 <= np.mean(covered) <= 0.985


@settings(max_examples=15)
@given(scenarios(optional_rules=True, most=3))
def test_what_was_saved_opens_whole(tmp_path, scenario):
    scenario |= {"max_exchanges": 10, "campaign": {"max_fights": 3}}
    for result in (dracak.solve(scenario), dracak.simulate(scenario, 200, seed=0)):
        opened = dracak.open_result(result.save(tmp_path / "result.json"))
        assert opened == result
        assert opened.table_names == result.table_names
        for name, table in result.tables().items():
            assert opened.table(name).to_dict("list") == table.to_dict("list")
