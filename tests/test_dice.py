"""Dice as books print them, and their chances."""

from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dracak
from dracak.scenario.dice import Dice, Group
from dracak.scenario.notation import parse_dice
from dracak.scenario.paths import parse_value
from dracak.studies.grids import parse_values
from support import DUEL, refusal

PRINTED = {
    "b[2d10]+2": "2d10kh1+2",
    "B[2k12 + 1] + 1k4": "2d12kh1+1d4+1",
    "w[2d8-2]": "2d8kl1-2",
    "2d10kh": "2d10kh1",
    "2d8kl": "2d8kl1",
    "2k6 KH 1": "2d6kh1",
    "4d6dl1": "4d6kh3",
    "3d6dh": "3d6kl2",
    "1k6 + 3 + 1k8": "1d6+1d8+3",
    "d6+d4": "1d6+1d4",
    "k6+k6": "2d6",
    "2+1d6": "1d6+2",
    "+1d6": "1d6",
    "1d8 − 1d4 + 2 - 1": "1d8-1d4+1",
    "7-1d6": "-1d6+7",
    "k%": "1d100",
    "5 (1k6 + 2)": "1d6+2",
    "1d6+2 (5.5)": "1d6+2",
    "(2d6)": "2d6",
}


@pytest.mark.parametrize(("printed", "meant"), PRINTED.items())
def test_dice_as_printed(printed, meant):
    for value in (printed, parse_value(printed), *parse_values(printed)):
        assert str(dracak.load(DUEL, {"foes.0.weapon": value}).foes[0].weapon) == meant


@pytest.mark.parametrize(
    ("printed", "words"),
    [
        *((text, "exploding dice") for text in ("2k6!", "1k6+", "2k6+ + 1", "d6!!", "2d6!>5", "1d6x", "2d6e+1")),
        *((text, "rerolled dice") for text in ("2d6r1", "2d6ro<2")),
        *((text, "multiplied or divided") for text in ("1d6x10", "1k6 × 2", "2*1d6", "1d6/2")),
        ("4dF", "4d3-8"),
        ("2d20k", "kh1"),
        ("2 (1d10)", "average is 5.5"),
        *((text, "is not dice") for text in ("1-6", "1 2d6", "(5)", "1d6 1d4", "5-b[2d6+1]", "b[d6+d8]")),
        ("0d6", "at least one die"),
        ("2d6dl2", "keep from 1 to 2"),
        ("60d6+60d4", "limit of 100 dice"),
        ("6d1000+6d999", "at most 10000"),
        ("21d6kh", "for kh and kl"),
    ],
)
def test_dice_that_are_refused_by_name(printed, words):
    assert words in refusal(dracak.load, DUEL, {"foes.0.weapon": printed})


def groups(most):
    def group(count, sides, keep, sign):
        return Group(count, sides, max(-count, min(count, keep)), sign)

    return st.builds(group, st.integers(1, most), st.integers(1, most), st.integers(-3, 3), st.sampled_from([1, -1]))


def dice_of(most):
    return st.builds(Dice.sum_of, st.lists(groups(most), min_size=1, max_size=3), st.integers(-50, 50))


@given(dice_of(20), st.sampled_from("dDkK"))
def test_dice_read_back_as_they_print(dice, letter):
    assert parse_dice(f" {dice} ".replace("d", letter).replace("-", " − ")) == dice
    assert str(dice).count("d") == len(dice.groups)


@given(dice_of(3))
def test_chances_against_every_throw(dice):
    def totals(group):
        throws = product(range(1, group.sides + 1), repeat=group.count)
        return [group.sign * sum(sorted(throw, reverse=group.keep > 0)[: abs(group.keep) or None]) for throw in throws]

    ways = Counter(sum(parts) + dice.bonus for parts in product(*map(totals, dice.groups)))
    assert list(dice.chances()) == list(range(dice.lowest, dice.highest + 1)) == sorted(ways)
    assert dice.chances() == pytest.approx({total: count / ways.total() for total, count in ways.items()})


@pytest.mark.parametrize(("weapon", "mean"), [("1d6+1d4", 6), ("1d4-1d4", 10 / 16), ("b[2d4]", 50 / 16)])
def test_both_engines_roll_them(weapon, mean):
    blow = {"heroes.0.weapon": weapon, "foes.0.stance": "helpless", "foes.0.endurance": 99, "max_exchanges": 1}
    scenario = dracak.load(DUEL, blow)
    assert dracak.solve(scenario)["dealt"].value == pytest.approx(mean)
    assert dracak.simulate(scenario, 50_000, seed=1)["dealt"].value == pytest.approx(mean, abs=0.05)


def test_plus():
    assert [str(parse_dice("1d6+1d4").plus(amount)) for amount in (2, -10, -11)] == ["1d6+1d4+2", "1d6+1d4-10", "None"]
    assert [Dice(bonus=2).plus(amount) for amount in (-2, -3, 10**6)] == [Dice(), None, None]
    assert (Dice(bonus=2).count, parse_dice("2d6-1d4").count) == (0, 3)


def test_with_advantage():
    assert [str(parse_dice(text).with_advantage()) for text in ("2d6+1", "3d6kh2")] == ["3d6kh2+1", "4d6kh2"]
    assert not any(parse_dice(text).with_advantage() for text in ("3d6kl2", "d6+d4", "9-d6", "20d6", "1d101"))
    assert Dice(bonus=2).with_advantage() is None
