"""Skilled play: how it is found, how good it is, and that both engines play the same table."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings

import dracak
from by_hand import fight, foe, hero
from dracak.engine.learning import skilled
from dracak.engine.tables.learned import LearnedTable, SkilledPlay
from dracak.scenario.policy import LISTED_POLICIES
from random_scenarios import scenarios
from support import CASES, DUEL, ROOT, assert_within_error, refusal, run

PARTIES = json.loads((CASES / "parties" / "expected.json").read_text(encoding="utf-8"))
TO_WIN = {"policy": "skilled", "best_play.aim": "win"}
LEARNED = {"best_play.method": "learned"}
BOXES = {"wounds": {"light": 1, "heavy": 1}}
PAIR = {
    "heroes": [
        hero("Ada", stats={"SIL": 1}, armour=1, **BOXES),
        hero("Ben", attack="ranged", stats={"OBR": 2}, endurance=3, best_position="even"),
    ],
    "foes": [foe("Imp", endurance=2, best_position="even"), foe("Orc", armour=1, opponents=2, endurance=4)],
}
ALONE = {"heroes": PAIR["heroes"][:1], "foes": PAIR["foes"]}
SMALL = {
    "a pair": dracak.load(PAIR, {"targeting": "free"}),
    "help and retreat": dracak.load(PAIR, {"foes": PAIR["foes"][1:], "rules": {"help": True, "retreat": True}}),
    "abilities": dracak.load(ALONE, {"targeting": "free", "Ada.abilities": ["berserk"], "Orc.abilities": ["rage"]}),
    "a pool": dracak.load(ALONE, {"targeting": "spread", "Ada.attack": "touch", "Ada.mag": 3}),
    "dice": dracak.load(ALONE, {"targeting": "free", "Ada.weapon": "1d4", "Ada.endurance": 30, "Orc.weapon": "1d12"}),
    "an objective": dracak.load(ALONE, {"targeting": "free", "objective": {"steps": 3, "deadline": 4}}),
}


def test_it_is_the_default_and_exact_in_a_duel():
    result = dracak.solve(dracak.load(DUEL, {"policy": None}))
    assert (result.scenario.policy.label, result.skilled.method) == ("skilled", "exact")
    assert result["win"].value == pytest.approx(dracak.solve(DUEL, policy="optimal")["win"].value)
    assert {name: win.value for name, win in result.named_policies.items()} == {
        name: dracak.solve(DUEL, policy=name)["win"].value for name in LISTED_POLICIES
    }
    assert "exact best play" in repr(result)
    assert "The named policies win from 18.9" in repr(result)
    assert dracak.solve(DUEL).skilled is None


@pytest.mark.parametrize("row", PARTIES, ids=lambda row: row["file"])
def test_it_reaches_what_a_plain_learner_did(row):
    result = dracak.simulate(dracak.load(CASES / row["file"], TO_WIN), 30_000, seed=1, workers=1)
    assert result.skilled.method == "learned"
    assert result["win"].low >= row["learned"]


@pytest.mark.parametrize("name", SMALL)
def test_learning_comes_near_best_play_and_both_engines_play_its_table(name):
    learning = SMALL[name].vary(TO_WIN | LEARNED)
    best, exact = dracak.solve(SMALL[name], policy="optimal")["win"].value, dracak.solve(learning)
    assert 0.05 < best < 0.995
    assert best - 0.01 <= exact["win"].value <= best + 1e-9
    for each in (learning, learning.vary({"skill": 0.7})):
        exact, sampled = dracak.solve(each), dracak.simulate(each, 30_000, seed=2, workers=1)
        for metric, figure in exact.metrics.items():
            assert_within_error(sampled[metric], figure.value, metric)
        assert sampled.replay("longest").to_dict()["exchanges"] == sampled.fight_rows().exchanges.max()


@settings(max_examples=12)
@given(scenarios(optional_rules=True))
def test_any_small_fight_can_be_learned_and_is_never_played_worse_than_by_a_named_policy(scenario):
    learning = dracak.load(scenario, TO_WIN | LEARNED)
    win = dracak.solve(learning)["win"].value
    assert_within_error(dracak.simulate(learning, 4000, seed=1, workers=1)["win"], win)
    assert win >= max(dracak.solve(learning, policy=name)["win"].value for name in LISTED_POLICIES) - 0.004


def test_a_named_policy_that_beats_the_table_is_played_in_its_place(monkeypatch):
    blank = SkilledPlay("learned", (LearnedTable.blank(np.empty(0)),), exchanges=1)
    monkeypatch.setattr("dracak.engine.learning.schooling.learn_a_fight", lambda *_: blank)
    monkeypatch.setattr(skilled, "_kept", {})
    scenario = dracak.load(DUEL, TO_WIN | LEARNED)
    result = dracak.solve(scenario)
    assert (result.skilled.method, result.skilled.policy) == ("named", "tactician")
    assert result.metrics == dracak.solve(DUEL, policy="tactician").metrics
    assert "is tactician, which beat" in repr(result)
    assert dracak.solve(scenario.vary({"skill": 0.9})).skilled.method == "learned"


def test_it_depends_on_the_scenario_alone():
    program = (
        "import dracak, json, sys; scenario = dracak.load(json.loads(sys.argv[1]));"
        "print(json.dumps(dracak.simulate(scenario, 20_000, seed=int(sys.argv[2]), workers=2).skilled))"
    )
    scenario = dracak.load(PAIR, LEARNED)
    threads = {"OPENBLAS_NUM_THREADS": "2"}
    arguments = [sys.executable, "-c", program, scenario.model_dump_json(exclude_unset=True), "5"]
    elsewhere = subprocess.run(arguments, capture_output=True, check=True, env=os.environ | threads).stdout
    renamed = scenario.vary({"Orc.name": "Troll", "title": "Another", "Ada.stats.CHA": 3, "skill": 0.5})
    for each in (scenario, renamed):
        assert list(dracak.simulate(each, 100, seed=6, workers=1).skilled) == json.loads(elsewhere)


def test_the_order_of_the_foes_does_not_count():
    scenario = dracak.load(PAIR, LEARNED | {"Imp.abilities": ["venom"], "Orc.abilities": ["burst"]})
    swapped = scenario.vary({"foes": [each.written() for each in reversed(scenario.foes)]})
    first, second = (
        dracak.simulate(each, 60_000, seed=seed, workers=1) for seed, each in enumerate((scenario, swapped))
    )
    assert first.skilled == second.skilled
    assert abs(first["win"].value - second["win"].value) < 2.5 * first["win"].reach
    study = dracak.compare(scenario, [swapped], policies="skilled", fights=20_000, seed=1)
    assert set(study.verdict) <= {"tie", "never used"}


@pytest.mark.parametrize("method", ["exact", "learned"])
def test_no_skill_is_random_play_and_more_skill_wins_more(method):
    scenario = dracak.load(ALONE, {"best_play.method": method, "targeting": "free"})
    wins = [dracak.solve(scenario.vary({"skill": skill}))["win"].value for skill in (0, "50 %", 1)]
    assert wins[0] == pytest.approx(dracak.solve(scenario, policy="random")["win"].value)
    assert wins[0] < wins[1] < wins[2]


def test_each_hero_has_a_skill_of_their_own():
    scenario = dracak.load(PAIR, {"foes": PAIR["foes"][1:], "Ada.skill": 0})
    wins = [dracak.solve(scenario.vary(changes))["win"].value for changes in ({"skill": 0}, {}, {"skill": 1})]
    assert wins[0] < wins[1] < wins[2]
    assert "from 0 to 1" in refusal(scenario.vary, {"skill": 2})
    assert "skill" in repr(dracak.solve(dracak.load(DUEL, {"skill": 0.5}))).partition("How it ends")[0]


@pytest.mark.parametrize("method", ["exact", "learned"])
def test_it_weighs_winning_and_staying_up_equally(method):
    scenario = dracak.load(DUEL, {"rules.retreat": True, "foes.0.weapon": 5, "heroes.0.stats.OBR": 2})
    scenario = scenario.vary({"policy": "skilled", "best_play.method": method})

    def balance(changes):
        result = dracak.solve(scenario.vary(changes))
        return (result["win"].value + 1 - result["hero_out"].value) / 2

    own = balance({})
    assert own == pytest.approx(balance({"policy": "optimal", "best_play.aim": "balanced"}), abs=0.003)
    assert own > balance({"best_play.aim": "win"}) + 0.01


@pytest.mark.parametrize("method", ["exact", "learned"])
def test_prices_and_forbidden_choices_hold(method):
    scenario = dracak.load(DUEL, {"policy": "skilled", "best_play.method": method})
    free, priced = (dracak.solve(scenario.vary({"best_play.complication_price": price})) for price in (0, 0.5))
    assert priced["complications"].value < free["complications"].value / 2
    assert "push" not in set(dracak.solve(scenario.vary({"best_play.forbid": ["push"]})).plan.intent)


@pytest.mark.parametrize("method", ["exact", "learned"])
def test_a_cruel_and_a_kind_gm_bound_it(method):
    scenario = dracak.load(ALONE, {"best_play.method": method, "skill": 0.8})
    cruel, fair, kind = (dracak.solve(scenario.vary({"gm.style": style})) for style in ("cruel", "fair", "kind"))
    assert cruel["win"].value < fair["win"].value < kind["win"].value
    assert_within_error(dracak.simulate(cruel.scenario, 20_000, seed=1)["win"], cruel["win"].value)


@pytest.mark.parametrize("method", ["exact", "learned"])
def test_in_a_campaign_it_spares_itself(method):
    scenario = dracak.load("duel", {"campaign.heal": 1, "foes.0.weapon": 2, "best_play.method": method})
    result = dracak.solve(scenario)
    assert result.skilled_in_the_campaign.method == method
    others = [dracak.solve(scenario, policy=name)["fights_to_out"].value for name in (*LISTED_POLICIES, "optimal")]
    assert result["fights_to_out"].value > 1.2 * max(others)
    assert_within_error(dracak.simulate(scenario, 10_000, seed=1)["fights_to_out"], result["fights_to_out"].value)


@pytest.mark.parametrize("method", ["exact", "learned"])
def test_in_a_campaign_it_keeps_what_lasts_for_the_fight_that_needs_it(method):
    # MAG never comes back. It hardly matters against the rat, and decides the pit.
    rat = {"foes": [foe("Rat", weapon=1, endurance=1, worst_position="even")]}
    pit = {"script": [{"danger": {"harm": 99, "stat": "MAG"}}]}
    campaign = {"mag": 0, "heal": "full", "max_fights": 3, "encounters": [rat, pit]}
    caster = hero(attack="spell", mag=2, endurance=3)
    scenario = fight(heroes=[caster], foes=[], campaign=campaign, policy="skilled", best_play={"method": method})
    survival = dracak.solve(scenario).campaign.survival
    assert survival[1].value / survival[0].value > 0.8


def test_it_outlasts_a_policy_that_plays_only_to_last():
    scenario = dracak.load("shaman", {"campaign": {"heal": 0, "max_fights": 20}, "rules.retreat": True})
    lasts = {name: dracak.solve(scenario, policy=name)["fights_to_out"].value for name in ("skilled", *LISTED_POLICIES)}
    assert lasts["skilled"] >= max(lasts.values()) - 1e-6


def test_a_study_allows_for_luck_in_learning():
    scenario = dracak.load(ALONE, LEARNED)
    study = dracak.sweep(scenario, {"Ada.stats.SIL": [1]}, engine="solve")
    assert study.win_kind[0] == "estimate"
    assert any("allow for luck" in note for note in study.about.notes)
    assert study.win_low[0] < dracak.solve(ALONE)["win"].value < study.win_high[0]


def test_choices_in_a_fight_too_large_for_best_play():
    study = dracak.choices(CASES / "parties" / "08.toml", ["push"], fights=10_000, seed=1)
    assert study.policy[0] == "skilled"
    assert study.low[0] > 0.5


def test_a_saved_result_says_how_it_was_played(tmp_path):
    result = dracak.simulate(dracak.load(ALONE, LEARNED | {"campaign": {}}), 2000, seed=1)
    opened = dracak.open_result(result.save(tmp_path / "result.json"))
    assert repr(opened) == repr(result)
    assert opened.replay(7).tell() == result.replay(7).tell()
    data = result.to_dict()
    data["skilled"]["checksum"] += 1
    (tmp_path / "other.json").write_text(json.dumps(data))
    assert "learned to play differently" in refusal(dracak.open_result(tmp_path / "other.json").replay)


def test_a_result_of_the_first_release_with_no_policy_was_played_guarded(tmp_path):
    data = json.loads((ROOT / "tests" / "released" / "format-1-solved.json").read_text(encoding="utf-8"))
    data["scenario"].pop("policy", None)
    (tmp_path / "old.json").write_text(json.dumps(data))
    assert "policy: guarded" in repr(dracak.open_result(tmp_path / "old.json"))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_six_against_thirty_learn_in_under_400_megabytes_and_say_how_far_they_are():
    program = """
import dracak
heroes = [{"use": name, "count": 2} for name in ("valecnik", "hranicar", "kouzelnik")]
foes = [{"use": "goblin", "count": 24}, {"use": "wolf", "count": 4}, "orc", "shaman"]
steps = []
dracak.simulate({"heroes": heroes, "foes": foes}, 100, workers=1, progress=lambda what, *_: steps.append(what))
print(steps.count("learning"), next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""
    steps, kilobytes = map(int, subprocess.run([sys.executable, "-c", program], capture_output=True).stdout.split())
    assert steps >= 10
    assert kilobytes < 400 * 1024


class TestPlan:
    def test_the_lines_are_a_scenario_to_edit(self, tmp_path):
        scenario = dracak.load(PAIR, LEARNED | {"Ada.abilities": ["berserk"], "Ben.attack": "spell", "Ben.mag": 2})
        study = dracak.plan(scenario, fights=20_000, seed=1, workers=1)
        written = dracak.load(study.save(tmp_path / "lines.toml"))
        assert all(len(each.policy.when) <= 3 and each.policy.targeting for each in written.heroes)
        _plan, lines = study.about.conclusions
        by_lines = dracak.simulate(written, 60_000, seed=2)
        assert abs(by_lines["win"].value - lines.facts["win"].value) < 0.02
        for name in LISTED_POLICIES:
            named = dracak.simulate(scenario, 20_000, seed=1, policy=name)
            assert by_lines["win"].value - by_lines["hero_out"].value > named["win"].value - named["hero_out"].value
        assert {"hero", "intent", "visits"} <= set(study.columns)
        assert "left as it is" in refusal(study.save, tmp_path / "lines.toml")

    def test_the_dangerous_foe_is_named_first(self):
        foes = [foe("Dummy", weapon=3, endurance=1, opponents=0, stance="helpless", count=2)]
        foes += [foe("Leech", weapon=4, endurance=9, stance="helpless"), foe("Assassin", endurance=2, opponents=0)]
        (plan,) = dracak.plan(fight(heroes=[hero(endurance=2)], foes=foes, policy="skilled"), seed=1).about.plans
        assert dracak.replay(plan.scenario, seed=1).to_dict()["steps"][0]["foe"] == "Assassin"

    def test_the_command(self, tmp_path):
        done = run("plan", "duel", "-o", tmp_path / "lines.toml")
        assert "push back" in done.stdout
        assert "By the lines below" in done.stdout
        assert run("solve", tmp_path / "lines.toml").returncode == 0
