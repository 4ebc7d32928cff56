"""Every way of sampling gives the exact odds, and tells the very fights that it counted."""

import numpy as np
import pytest
from hypothesis import given, settings

import dracak
from dracak.engine.encoding import keys
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.exact import graph
from dracak.engine.runs import Run
from dracak.engine.sampling import blocks
from dracak.engine.sampling.alias import Alias
from dracak.engine.sampling.kernels import DirectKernel
from dracak.engine.sampling.pairing import PairKernel
from dracak.engine.sampling.samplers import fight_sampler, upgrade_for
from dracak.engine.sampling.stepping import SteppingSampler
from dracak.engine.sampling.totals import Totals
from dracak.engine.sampling.windows import Window
from random_scenarios import scenarios
from support import BENCH, CASES, DUEL, assert_within_error

FIGHTS = 30_000
MIXED = sorted(CASES.glob("mixed/*.toml"))
DEEP = {"heroes.0.endurance": 90, "foes.0.endurance": 100, "foes.0.worst_position": "even"}


def cast_of(source, changes=None):
    scenario = dracak.load(source, changes)
    return EncodedCast(scenario, scenario.first_fight())


def assert_sound(sampler):
    cast = sampler.tables.cast
    played = sampler.play(blocks.stream(1, 0, 0), FIGHTS)
    exact = dracak.solve(cast.scenario.vary({"campaign": None}))
    for name, estimate in Totals.of(played, 0, None).metrics(cast).items():
        assert_within_error(estimate, exact[name].value, name)

    steps = sampler.trace(blocks.stream(1, 0, 0), FIGHTS, range(300))
    told = np.array([np.bincount(steps.fight, amounts) for amounts in (None, steps.dealt, steps.taken)])
    for part in played:
        part = part.spelled_out() if hasattr(part, "spelled_out") else part
        part = part.where(part.fight < 300)
        assert (told[:, part.fight] == part.tallies[[0, 4, 5]]).all()
    return steps


@pytest.mark.parametrize("path", [*MIXED, CASES / "pack.toml", CASES / "stalemate.toml"], ids=lambda path: path.stem)
def test_stepping_with_either_kernel(path):
    cast = cast_of(path)
    assert_sound(SteppingSampler(DirectKernel(cast)))
    if PairKernel.fits(cast):
        assert_sound(SteppingSampler(PairKernel(cast)))


def test_most_small_fights_fit_the_pair_table():
    assert sum(PairKernel.fits(cast_of(path)) for path in MIXED) > 40
    assert PairKernel.fits(cast_of(BENCH / "party.toml"))


@pytest.mark.parametrize("most", [1, 3, 7, 9, 1000])
def test_strides_stop_at_max_exchanges(most):
    assert_sound(fight_sampler(cast_of(CASES / "wounds.toml", {"max_exchanges": most})))


@pytest.mark.parametrize(
    ("source", "changes"),
    [
        (CASES / "dragon.toml", {}),
        (DUEL, DEEP),
        (DUEL, DEEP | {"policy": "random", "max_exchanges": 41}),
        (DUEL, DEEP | {"heroes.0.endurance": 5, "foes.0.endurance": 900, "foes.0.weapon": 1}),
        (DUEL, DEEP | {"heroes.0.weapon": "1d4", "foes.0.weapon": "1d4+1", "policy": "cautious"}),
    ],
)
def test_the_samplers_of_long_runs(source, changes):
    cast = cast_of(source, changes)
    steps = assert_sound(upgrade_for(cast).build())
    first = steps.where(steps.fight == 0)
    assert [cast.harm_of(int(word))[0] for word in first.hero_before] == list(np.cumsum(first.taken) - first.taken)


def test_hits_of_wide_dice_are_rolled_apart():
    wide = {"heroes.0.weapon": "1d20", "foes.0.weapon": "2d10", "heroes.0.endurance": 25, "foes.0.endurance": 25}
    kernel = DirectKernel(cast_of(DUEL, wide))
    assert kernel.tables.roll_hits_apart
    assert_sound(SteppingSampler(kernel))


def test_a_fight_after_the_handover_replays_as_it_was_counted():
    result = dracak.simulate(BENCH / "party.toml", 400_000, seed=2)
    run = Run(result.scenario, 2)
    assert run._sampler(run._blocks.holding(399_999)) is not run._sampler(0)
    row, told = result.fight_rows().iloc[-1], result.replay(400_000).to_dict()
    assert all(told[key] == row[key] for key in ("outcome", "exchanges", "dealt", "taken", "complications"))


def test_alias_tables_hold_the_chances_given():
    rng = np.random.default_rng(0)
    rows = [rng.dirichlet(np.full(size, 0.3)) for size in (1, 2, 3, 7, 16, 33)] + [np.full(4, 0.25), np.eye(3)[1]]
    bounds, alias = np.cumsum([0, *map(len, rows)]), Alias()
    for handle, first, chances in zip(alias.add(np.concatenate(rows), bounds), bounds, rows, strict=False):
        seen = np.bincount(alias.draw(handle, rng.bit_generator, 200_000) - first, minlength=len(chances)) / 200_000
        assert (abs(seen - chances) <= 5 * np.sqrt(chances * (1 - chances) / 200_000) + 2e-5 * (chances > 0)).all()


@pytest.mark.parametrize(
    ("source", "changes", "fights", "totals", "naturals"),
    [
        (DUEL, {}, 2000, {"win": 1360, "exchanges": 9246, "taken": 13335}, [7, 12, 6, 5, 7]),
        (DUEL, {"policy": "optimal", "gm.style": "cruel"}, 2000, {"win": 1419, "exchanges": 5704}, [7, 8]),
        (CASES / "wounds.toml", {}, 2000, {"exchanges": 12536, "fights_to_out": 16956}, [8, 12, 2, 7, 7, 7]),
        (
            "expedition",
            {"campaign.order": "random", "policy": "guarded"},
            2000,
            {"exchanges": 8238, "fights_to_out": 32662},
            [8, 7, 8],
        ),
        (BENCH / "party.toml", {}, 400_000, {"win": 395456, "exchanges": 9398426}, [9, 7, 3, 6, 6, 8]),
        (BENCH / "dragon.toml", {}, 600_000, {"win": 409917, "exchanges": 4105594}, [8, 6, 8, 3]),
    ],
)
def test_a_seed_gives_the_fights_that_this_sampler_version_always_gave(source, changes, fights, totals, naturals):
    result = dracak.simulate(dracak.load(source, changes), fights, seed=7, workers=1)
    assert {name: round(result[name].value * fights) for name in totals} == totals
    assert [exchange.natural for exchange in result.replay(fights).exchanges][:6] == naturals


def test_the_last_of_equal_keys_leads_in_whatever_order_numpy_assigns(monkeypatch):
    class Backwards(np.ndarray):
        def __setitem__(self, places, values):
            super().__setitem__(places[::-1], values[::-1])

    some = keys.scramble(np.random.default_rng(0).integers(3000, size=5000))
    last = sorted({key: place for place, key in enumerate(some.tolist())}.values())
    monkeypatch.setattr(np, "empty", lambda size, dtype: np.zeros(size, dtype).view(Backwards))
    leaders, which = keys.distinct(some)
    assert leaders.tolist() == last
    assert (some[leaders[which]] == some).all()


def test_states_worked_out_a_few_at_a_time_give_the_same_fights(monkeypatch):
    at_once = dracak.simulate(DUEL, 500, seed=1, policy="optimal").fight_rows()
    monkeypatch.setattr(graph, "_WORDS_AT_ONCE", 150)
    assert dracak.simulate(DUEL, 500, seed=1, policy="optimal").fight_rows().equals(at_once)


def test_blocks_cover_every_fight_once():
    cut = blocks.Blocks(1 << 13)
    assert all(cut.start(cut.holding(n)) <= n < cut.start(cut.holding(n) + 1) for n in range(0, 50_000, 256))
    assert max(map(cut.size, range(20))) == 1 << 13


@settings(max_examples=40)
@given(scenarios(optional_rules=True))
def test_every_sampler_that_fits_follows_the_optional_rules(scenario):
    cast = cast_of(scenario, {"max_exchanges": 25})
    assert_sound(SteppingSampler(DirectKernel(cast)))
    if PairKernel.fits(cast):
        assert_sound(SteppingSampler(PairKernel(cast)))


@pytest.mark.parametrize(
    "changes",
    [
        {"policy": "random"},
        {"foes.0.reach": "close", "rules.linked_positions": True, "policy": "cautious"},
        {"foes.0.worst_position": "disadvantage", "foes.0.footing": 9, "policy": "tactician"},
        {"heroes.0.attack": "spell", "heroes.0.mag": 3},
        {"foes.0.stance": "flees", "heroes.0.stats.SIL": 4},
    ],
)
def test_the_window_follows_the_optional_rules(changes):
    cast = cast_of(DUEL, DEEP | changes)
    assert Window.fits(cast)
    assert_sound(upgrade_for(cast).build())


@pytest.mark.parametrize("changes", [{"foes.0.abilities": ["regeneration"]}, {"rules.retreat": True}])
def test_no_fast_path_takes_a_cast_with_abilities(changes):
    assert not Window.fits(cast_of(DUEL, DEEP | changes))
    assert not PairKernel.fits(cast_of(BENCH / "party.toml", changes))


def test_campaigns_of_fights_too_large_to_tabulate(monkeypatch):
    monkeypatch.setattr("dracak.engine.sampling.samplers._whole_table_budget", lambda *_: None)
    caster = {"heroes": ["kouzelnik"], "heroes.0.armour": 1, "campaign.mag": 1, "rules.first_aid": True}
    for scenario in (dracak.load("expedition", caster | {"policy": "random"}), CASES / "ogre.toml"):
        exact = dracak.solve(dracak.load(scenario, {"campaign.max_fights": 4}))
        sampled = dracak.simulate(exact.scenario, FIGHTS, seed=1)
        assert_within_error(sampled["fights_to_out"], exact["fights_to_out"].value)
