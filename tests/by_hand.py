"""Fights small enough to work out on paper, and the check that each of them passes through.

Unless a test says otherwise, a hero with all stats 0 meets one foe; both have weapon 2 and endurance 9.
A NEPŘÍJEMNOST costs nothing, every GM move hurts, and an idle foe must be avoided. So one roll gives:

                 strong, 1/6        weak, 5/12         miss, 5/12
    ZTEČ         deals 3, takes 2   deals 2, takes 2   deals 2, takes 3
    ZÁKEŘNOST    deals 2            deals 2            takes 2
    NAVZDORY     nothing            nothing            takes 2
"""

from fractions import Fraction
from itertools import product

import pytest

import dracak

FIGHTS = 20_000
SEED = 7


def at_least(total):
    """The chance that 2d6 show `total` or more."""
    return Fraction(sum(a + b >= total for a, b in product(range(1, 7), repeat=2)), 36)


def strong(modifier):
    return at_least(10 - modifier)


def hit(modifier):
    return at_least(7 - modifier)


def weak(modifier):
    return hit(modifier) - strong(modifier)


def miss(modifier):
    return 1 - hit(modifier)


STRONG, WEAK, MISS, HIT = strong(0), weak(0), miss(0), hit(0)


def _combatant(name, keys):
    pool = {} if "wounds" in keys else {"endurance": 9}
    return {"name": name, "weapon": 2, **pool, **keys}


def hero(name="Hero", **keys):
    return _combatant(name, keys)


def foe(name="Foe", **keys):
    return _combatant(name, keys)


def gm(**keys):
    return {"story_only": 1, "hard": 1, "hard_moves": {"harm": 1}, "idle": {"danger": 1}, **keys}


def gm_who_picks(kind):
    """A GM whose every NEPŘÍJEMNOST is real and of this kind."""
    return gm(story_only=0, complications={kind: 1})


def plays(*intents, options=("press", "clean", "risky"), **keys):
    return {"intents": list(intents), "options": list(options), **keys}


def fight(exchanges=None, **keys):
    """A scenario, cut off after so many exchanges."""
    cap = {} if exchanges is None else {"max_exchanges": exchanges}
    return {"heroes": [hero()], "foes": [foe()], "gm": gm(), "policy": plays("harm"), **cap, **keys}


def exactly(value):
    return pytest.approx(float(value), abs=1e-12)


def share(table, **where):
    """The sum of `value` over the rows of a result's table that match."""
    for column, wanted in where.items():
        table = table[table[column] == wanted]
    return table.value.sum()


def check(scenario, survival=None, **metrics):
    """Holds `solve` to figures worked out by hand, and the simulator, replays and best play to `solve`."""
    scenario = dracak.load(scenario)
    exact = dracak.solve(scenario)
    for name, value in metrics.items():
        assert exact[name].value == exactly(value), f"{name} is {exact[name].value}, not {float(value)}"
    if survival is not None:
        solved = [point.value for point in exact.campaign.survival]
        assert solved == [exactly(value) for value in survival], f"survival is {solved}"
    _check_simulation(scenario, exact)
    _check_best_play(scenario)
    return exact


def _assert_covers(sampled, exact, name):
    reach = 2.5 * (sampled.high - sampled.low) / 2 + 1e-12
    assert abs(sampled.value - exact.value) <= reach, f"{name}: simulated {sampled}, solved {exact.value}"


def _check_simulation(scenario, exact):
    sampled = dracak.simulate(scenario, fights=FIGHTS, seed=SEED, workers=1)
    assert sampled.metrics.keys() == exact.metrics.keys()
    for name in exact.metrics:
        _assert_covers(sampled[name], exact[name], name)
    if exact.campaign is not None:
        _assert_covers(sampled.campaign.fights_to_out, exact.campaign.fights_to_out, "fights_to_out")
        for points in zip(sampled.campaign.survival, exact.campaign.survival, strict=True):
            _assert_covers(*points, "survival")
    _check_replays(sampled)


def _check_replays(sampled):
    rows = sampled.fight_rows()
    one_of_each_outcome = rows.drop_duplicates("outcome").fight
    for number in {*one_of_each_outcome, rows.fight[rows.exchanges.idxmax()]}:
        replay = sampled.replay(int(number))
        told, row = replay.to_dict(), rows.iloc[number - 1]
        totals = ("fight", "outcome", "exchanges", "dealt", "taken", "complications")
        assert {name: told[name] for name in totals} == {name: row[name] for name in totals}, (told, row)
        assert f"Fight {number} " in replay.tell("en")
        assert f"Boj č. {number}," in replay.tell("cs")


def _score(result):
    """What best play maximises."""
    best_play = result.scenario.best_play
    value = {name: estimate.value for name, estimate in result.metrics.items()}
    value["standing"] = 1 - value["hero_out"] - value["unfinished"]
    costs = best_play.complication_price * value["complications"] + best_play.harm_price * value["taken"]
    return value[best_play.aim or "win"] - costs


def _check_best_play(scenario):
    # Best play plans as if there were no cap, so the comparison is of whole fights.
    whole = scenario.vary({"max_exchanges": 1000})
    best = whole.with_policy("optimal")
    exact = dracak.solve(best)
    assert _score(exact) >= _score(dracak.solve(whole)) - 1e-9, "best play does worse than the policy"
    _check_simulation(best, exact)
