"""The peers are the second opinion on dracak, so they answer to the reference cases themselves."""

import json
import tomllib
from pathlib import Path

import pytest

from peers.loop import prepare

CASES = Path(__file__).parent / "cases"
EXCHANGES_PER_ROW = 6000


def load(file):
    return tomllib.loads((CASES / file).read_text(encoding="utf-8"))


# Rows under best play or a GM style give only `win`, and the peers play neither.
ROWS = [
    row for row in json.loads((CASES / "expected.json").read_text(encoding="utf-8")) if "exchanges" in row["metrics"]
]
OWN_POLICY_ROWS = {row["file"]: row for row in ROWS if row["policy"] is None}
SMALL_DUELS = {"duel.toml", "chase.toml", "house-rules.toml", "stalemate.toml"}
SMALL_DUEL_ROWS = [row for row in ROWS if row["file"] in SMALL_DUELS and row["policy"] != "random"]


def name_of(row):
    return f"{row['file']}-{row['policy'] or 'own'}"


def assert_agrees(estimates, exact, fights):
    assert estimates.keys() == exact.keys()
    for metric, (mean, standard_error) in estimates.items():
        # An event seen a few times or never has too small a standard error to go by.
        tolerance = max(5 * standard_error, 10 / fights)
        assert mean == pytest.approx(exact[metric], abs=tolerance), metric


@pytest.fixture
def solve():
    pytest.importorskip("icepool")
    from peers.exact_icepool import solve

    return solve


@pytest.mark.parametrize("row", ROWS, ids=name_of)
def test_plain_loop_matches_the_reference(row):
    fights = max(200, int(EXCHANGES_PER_ROW / row["metrics"]["exchanges"]))
    run = prepare(load(row["file"]), compiled=False, policy=row["policy"])
    assert_agrees(run(fights, 1), row["metrics"], fights)


@pytest.mark.parametrize(
    ("targeting", "endurances", "exchanges", "ztec"),
    [
        # The first hero has no target left, so the second foe is free to fight the second hero.
        ("focus", [1, 99], 2, 2),
        # The others keep a foe each; choosing afresh would send the third hero to the first one's foe.
        ("spread", [1, 99, 99], 3, 3),
        # The next round does start afresh, with three heroes on two foes.
        ("spread", [1, 99, 99], 6, 5),
    ],
)
def test_heroes_keep_their_targets_for_a_round(targeting, endurances, exchanges, ztec):
    scenario = {
        "policy": "steady",
        "targeting": targeting,
        "max_exchanges": exchanges,
        "heroes": [{"name": "Unerring", "count": 3, "stats": {"SIL": 10}, "weapon": 1, "endurance": 99}],
        "foes": [{"name": "Orc", "weapon": 1, "endurance": endurance} for endurance in endurances],
    }
    assert prepare(scenario, compiled=False)(10, 1)["ztec"] == (ztec, 0)


def test_a_seed_repeats_its_fights():
    run = prepare(load("duel.toml"), compiled=False)
    assert run(100, 0) == run(100, 0) != run(100, 1)


def test_standard_error_of_a_chance_is_binomial():
    win, standard_error = prepare(load("duel.toml"), compiled=False)(1000, 1)["win"]
    assert standard_error == pytest.approx((win * (1 - win) / 999) ** 0.5)


@pytest.mark.parametrize(
    ("file", "policy", "complaint"), [("duel.toml", "optimal", "optimal"), ("cruel-gm.toml", None, "fair GM")]
)
def test_loop_refuses_what_it_cannot_play(file, policy, complaint):
    with pytest.raises(ValueError, match=complaint):
        prepare(load(file), compiled=False, policy=policy)


def test_compiled_loop_matches_the_reference():
    pytest.importorskip("numba")
    run = prepare(load("duel.toml"), compiled=True)
    assert_agrees(run(500_000, 1), OWN_POLICY_ROWS["duel.toml"]["metrics"], 500_000)
    assert run(100, 0) == run(100, 0) != run(100, 1)


@pytest.mark.parametrize("row", SMALL_DUEL_ROWS, ids=name_of)
def test_icepool_matches_the_reference(solve, row):
    scenario = load(row["file"])
    if row["policy"] is not None:
        scenario["policy"] = row["policy"]
    assert solve(scenario) == pytest.approx(row["metrics"], abs=1e-9)


def test_icepool_agrees_with_the_loop_on_rolled_weapons(solve):
    scenario = load("dragon.toml")
    scenario["heroes"][0] |= {"weapon": "2d6kh1", "endurance": 7}
    scenario["foes"][0] |= {"endurance": 6}
    assert_agrees(prepare(scenario, compiled=False)(10_000, 1), solve(scenario), 10_000)


@pytest.mark.parametrize("file", ["wounds.toml", "pack.toml", "rampart.toml"])
def test_icepool_refuses_what_it_cannot_solve(solve, file):
    with pytest.raises(ValueError, match="solves only"):
        solve(load(file))
