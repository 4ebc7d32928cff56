"""Any mix of abilities: the samplers, tables and replays agree with the solver, and the tables stay small."""

import random

import pytest

import dracak
from by_hand import foe, hero
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.sampling import blocks
from dracak.engine.sampling.kernels import DirectKernel
from dracak.engine.sampling.stepping import SteppingSampler
from support import BENCH, CASES, assert_within_error

FOR_BOTH = ["rage", "burst", "venom", "regeneration", "multiattack", "knock_back", "leader", "sunder", "second_phase"]
FOR_HEROES = [
    *FOR_BOTH,
    "backstab",
    "cleave",
    "stun",
    "protector",
    "ammunition",
    "healing_spell",
    "area_spell",
    "reroll",
    "berserk",
]
FOR_FOES = [*FOR_BOTH, "breath", "grab", "fear", {"use": "resistance", "against": "melee"}]


def mixed(seed):
    dice = random.Random(seed)
    heroes = [
        hero(
            name,
            mag=1,
            abilities=dice.sample(FOR_HEROES, 2),
            **dice.choice([{"endurance": 3}, {"wounds": {"heavy": 1}}]),
        )
        for name in "AB"[: 1 + seed % 2]
    ]
    foes = [foe(endurance=3, weapon=dice.choice([1, "1d2"]), abilities=dice.sample(FOR_FOES, 2))]
    foes += [foe("Late", endurance=2, abilities=[{"use": "reinforcement", "round": 2}])] * (len(heroes) == 1)
    policy = dice.choice(["guarded", "steady", "random"])
    scenario = {"heroes": heroes, "foes": foes, "policy": policy, "max_exchanges": 12, "campaign": {"max_fights": 2}}
    scenario |= {"gm": {"story_only": 1}, "rules": {"first_aid": seed % 4 == 1, "help": seed % 4 == 3}}
    return dracak.load(scenario)


@pytest.mark.parametrize("seed", range(16))
def test_stepping_agrees_with_the_solver_in_every_table(seed, monkeypatch):
    monkeypatch.setattr("dracak.engine.sampling.samplers._whole_table_budget", lambda *_: None)
    exact, sampled = dracak.solve(mixed(seed)), dracak.simulate(mixed(seed), 8000, seed=seed, workers=1)
    for name, figure in exact.figures.items():
        assert_within_error(sampled[name], figure.value, name)
    for name in ("abilities", "outs", "hits"):
        labels = [column for column in exact.table(name) if column not in ("value", "low", "high")]
        both = sampled.table(name).merge(exact.table(name), "left", on=labels, suffixes=("", "_exact")).fillna(0)
        for row in both.itertuples():
            assert_within_error(row, row.value_exact, (name, row))
    totals = sampled.dealt_vs_taken
    for side in ("dealt", "taken"):
        assert totals[side] @ totals.value == pytest.approx(sampled[side].value)
    for row in sampled.fight_rows(3).itertuples():
        told = sampled.replay(row.fight).to_dict()
        assert (told["dealt"], told["taken"], told["exchanges"]) == (row.dealt, row.taken, row.exchanges)


@pytest.mark.parametrize("path", sorted((CASES / "optional").glob("*.toml"))[::4], ids=lambda path: path.name)
def test_an_ability_that_adds_nothing_changes_nothing(path):
    idle = dracak.load(path, {"heroes.0.abilities": [{"use": "rage", "dealt": 0}]})
    for name, figure in dracak.solve(path).figures.items():
        assert dracak.solve(idle)[name] == pytest.approx(figure, abs=1e-10)


def test_the_bounds_and_best_play_hold_with_abilities():
    scenario = dracak.load(
        "duel",
        {"heroes.0.abilities": ["berserk"], "foes.0.abilities": ["venom"], "campaign": None, "policy": "guarded"},
    )
    cruel, fair, kind = (
        dracak.solve(scenario.vary({"gm.style": style}))["win"].value for style in ("cruel", "fair", "kind")
    )
    assert cruel < fair < kind
    best = dracak.solve(scenario, policy="optimal")
    assert best["win"].value > fair
    assert "berserk" in set(best.plan.ability)
    totals = best.dealt_vs_taken
    assert totals.taken @ totals.value == pytest.approx(best["taken"].value)


def size_after(scenario, fights):
    sampler = SteppingSampler(DirectKernel(EncodedCast(scenario, scenario)))
    sampler.play(blocks.stream(1, 0, 0), fights)
    return len(sampler.tables.pairings), len(sampler.tables.event)


def test_teamwork_at_random_keeps_its_tables_small():
    pairings, outcomes = size_after(dracak.load("party", {"rules": "teamwork", "policy": "random"}), 20_000)
    assert pairings < 8_000
    assert outcomes < 600_000


def test_counters_that_no_tree_reads_add_nothing_to_the_tables():
    def with_uses(uses):
        abilities = [{"use": "burst", "uses": uses, "dealt": 0}, {"use": "venom", "rounds": uses, "strength": 0}]
        return dracak.load(BENCH / "party.toml", {"heroes.*.abilities": abilities, "foes.*.abilities": abilities})

    assert size_after(with_uses(1), 2000) == size_after(with_uses(90), 2000)
