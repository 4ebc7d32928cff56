"""The peers are the second opinion on dracak, so they answer to the reference cases themselves."""

import json
import tomllib
from pathlib import Path

import pytest

import dracak
from peers.loop import prepare
from peers.powers import PARAMETERS

CASES = Path(__file__).parent / "cases"
EXCHANGES_PER_ROW = 6000


def load(file):
    return tomllib.loads((CASES / file).read_text(encoding="utf-8"))


# Rows under best play or a GM style give only `win`, and the peers play neither.
ROWS = [
    row for row in json.loads((CASES / "expected.json").read_text(encoding="utf-8")) if "exchanges" in row["metrics"]
]
ABILITY_ROWS = [
    row
    for row in json.loads((CASES / "abilities" / "expected.json").read_text(encoding="utf-8"))
    if "exchanges" in row["metrics"]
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


@pytest.mark.parametrize("row", ABILITY_ROWS, ids=name_of)
def test_plain_loop_matches_the_reference_on_abilities(row):
    fights = int(EXCHANGES_PER_ROW / row["metrics"]["exchanges"] / 2)
    assert_agrees(prepare(load(row["file"]), compiled=False)(fights, 1), row["metrics"], fights)


def skirmish(hero=(), foe=(), **keys):
    """Both heroes go for one foe, so that the other is idle and some attacks are unopposed."""
    heroes = [
        {"name": "A", "stats": {"SIL": 2, "INT": 2}, "weapon": 1, "wounds": {"light": 0, "heavy": 2}} | dict(hero),
        {"name": "B", "stats": {"OBR": -1}, "weapon": 1, "endurance": 2},
    ]
    foes = [{"name": "F", "weapon": 1, "endurance": 3} | dict(foe), {"name": "G", "weapon": 1, "endurance": 1}]
    return {"policy": "steady", "targeting": "focus", "heroes": heroes, "foes": foes} | keys


def assert_plays_what_changed(scenario, without, fights=1500):
    """The loop agrees with `solve`, in a fight that the rule changes too much for it to agree by accident."""
    estimates = prepare(scenario, compiled=False)(fights, 1)
    exact, plain = (dracak.solve(each) for each in (scenario, without))
    assert_agrees(estimates, {metric: exact[metric].value for metric in estimates}, fights)
    with pytest.raises(AssertionError):
        assert_agrees(estimates, {metric: plain[metric].value for metric in estimates}, fights)


HERO_ABILITIES = {
    "rage": {"harm": 2, "dealt": 3},
    "burst": {"uses": 1, "dealt": 3},
    "backstab": {"roll": -3, "dealt": 5},
    "cleave": {"weapon": 2},
    "stun": {"uses": 1},
    "protector": {"uses": 2},
}
FOE_ABILITIES = {
    "venom": {"strength": 1, "rounds": 2},
    "regeneration": {"amount": 2},
    "breath": {"every": 1, "harm": "1d2", "stat": "OBR"},
}


@pytest.mark.parametrize("name", PARAMETERS)
def test_loop_plays_each_ability(name):
    own = {"abilities": [{"use": name} | (HERO_ABILITIES | FOE_ABILITIES)[name]]}
    keys = {"script": [{"ambush": name == "backstab"}], "gm": {"idle": {"clash": 1}}}
    scenario = skirmish(hero=own, **keys) if name in HERO_ABILITIES else skirmish(foe=own, **keys)
    assert_plays_what_changed(scenario, skirmish(**keys))


@pytest.mark.parametrize(
    "policy",
    [
        {"base": "steady", "intents": ["break_out", "help"]},
        {"base": "steady", "intents": ["first_aid", "harm"]},
        {"base": "steady", "when": [{"harm": 1, "base": "cautious"}]},
    ],
    ids=["help", "first aid", "when"],
)
def test_loop_plays_teamwork_and_a_change_of_policy(policy):
    scenario = skirmish(hero={"policy": policy}, rules={"help": True, "first_aid": True})
    assert_plays_what_changed(scenario, skirmish())


def test_poison_lands_after_the_last_exchange_allowed_though_a_fallen_hero_had_a_turn_to_come():
    poisoner = {"name": "A", "weapon": 1, "armour": 9, "endurance": 1}
    poisoner["abilities"] = [{"use": "venom", "strength": 1, "rounds": 1}]
    scenario = {
        "policy": "steady",
        "max_exchanges": 3,
        "script": [{"danger": {"harm": 1, "certain": True}}],
        "heroes": [poisoner, {"name": "B", "weapon": 1, "endurance": 1}],
        "foes": [{"name": "F", "weapon": 1, "endurance": 2, "stance": "helpless"}],
    }
    assert prepare(scenario, compiled=False)(5, 1)["win"] == (1, 0)


@pytest.mark.parametrize(
    ("scenario", "complaint"),
    [
        (skirmish(foe={"reach": "close"}), "reach"),
        (skirmish(rules={"retreat": True}), "retreat"),
        (skirmish(hero={"abilities": ["reroll"]}), "reroll"),
        (skirmish(hero={"abilities": [{"use": "stun"}]}), "stun"),
        (skirmish(policy="random", rules={"help": True}), "random"),
    ],
)
def test_loop_leaves_no_rule_out_in_silence(scenario, complaint):
    with pytest.raises(ValueError, match=complaint):
        prepare(scenario, compiled=False)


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
