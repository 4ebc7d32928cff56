"""Both engines against figures from a separately written solver, and against published dice tables."""

import json

import pytest

import dracak
from support import CASES, assert_within_error

FILES = ("expected.json", "optional/expected.json", "abilities/expected.json")
ROWS = [row for file in FILES for row in json.loads((CASES / file).read_text(encoding="utf-8"))]
every_row = pytest.mark.parametrize("row", ROWS, ids=[f"{row['file']}-{row['policy']}" for row in ROWS])


@every_row
def test_solve_matches(row):
    result = dracak.solve(CASES / row["file"], policy=row["policy"])
    for name, exact in row["metrics"].items():
        assert result[name] == pytest.approx((exact,) * 3, abs=1e-9), name
    if campaign := row.get("campaign"):
        assert result["fights_to_out"].value == pytest.approx(campaign["fights_to_out"], abs=1e-9)
        assert list(result.survival.value) == pytest.approx(campaign["survival"], abs=1e-9)


@every_row
def test_simulate_matches(row):
    result = dracak.simulate(CASES / row["file"], 40_000, seed=7, policy=row["policy"])
    for name, exact in row["metrics"].items():
        assert_within_error(result[name], exact, name)
    if campaign := row.get("campaign"):
        assert_within_error(result["fights_to_out"], campaign["fights_to_out"])
        for estimate, exact in zip(result.campaign.survival, campaign["survival"], strict=True):
            assert_within_error(estimate, exact)


# Ways to a miss, a weak hit and a strong hit, from dyce (dyce/h.py) and jmettraux/aachen.
@pytest.mark.parametrize(
    ("dice", "stat", "ways"),
    [("2d6", 1, (10, 16, 10)), ("2d6", -1, (21, 12, 3)), ("2d6", 3, (3, 12, 21)), ("3d6kh2", 0, (42, 97, 77))],
)
def test_published_tables(dice, stat, ways):
    scenario = dracak.load("duel", {"rules.dice": dice})
    row = dracak.exchange(scenario, moves="ztec", stats=[stat], policies="steady").iloc[0]
    assert [row["miss"], row["weak"], row["strong"]] == pytest.approx([n / sum(ways) for n in ways])
