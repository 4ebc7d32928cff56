"""Numbers written as formulas."""

import pickle
import time

import pytest

import dracak
from dracak.present.inert import inert_words
from support import refusal, run

HERO = {"name": "Ada", "stats": {"SIL": 1, "ODL": 2}, "weapon": 2, "endurance": "4 + level + ODL"}
FOE = {"name": "Orc", "weapon": 2, "endurance": 4}


def fight(hero=None, foe=None, **more):
    return {"policy": "guarded", "heroes": [HERO | (hero or {})], "foes": [FOE | (foe or {})]} | more


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("4 + level + ODL", 9),
        ("4+Úroveň+odl", 9),
        ("10 − level × 2", 4),
        ("level // 2", 1),
        ("round(level / 2 + 1)", 3),
        ("ceil(level / 2) + floor(level / 2)", 3),
        ("level * 0.1 * 10", 3),
        ("max(1; level - 5)", 1),
        ("min(level,2)", 2),
        ("5 + (level >= 3)", 6),
        ("7 if level > 3 else 8", 8),
        ("by_level(4, 5)", 5),
        ("1 + by_level(4; 5; 6; 7)", 7),
        ("twice", 6),
    ],
)
def test_a_formula_comes_to(formula, value):
    values = {"twice": "2 * level", "level": 3}
    assert dracak.load(fight({"endurance": formula}, values=values)).heroes[0].endurance == value


@pytest.mark.parametrize(
    ("formula", "dice"),
    [
        ("1d6 + SIL", "1d6+1"),
        ("k6 - ODL + level", "1d6+1"),
        ("(level)d4 + 1", "3d4+1"),
        ("b[2d8] + level // 2", "2d8kh1+1"),
        ("by_level(1, 1d4, 1d6 + SIL)", "1d6+1"),
    ],
)
def test_dice_take_a_formula_for_their_bonus_or_count(formula, dice):
    weapons = (dracak.load(fight({"weapon": each}, values={"level": 3})).heroes[0].weapon for each in (formula, dice))
    assert len(set(weapons)) == 1


def test_any_number_can_be_one_and_a_word_never_is():
    scenario = dracak.load(
        fight(
            {"name": "level", "stat": "SIL", "weapon": "SIL", "stats": {"SIL": "ODL - 1", "ODL": "level"}},
            {"count": "level", "abilities": [{"use": "breath", "harm": "level - 1", "stat": "ODL"}]},
            values={"level": 3, "share": "25%"},
            gm={"hard": "share", "hard_moves": {"harm": "level"}},
            rules={"options": {"cover": {"taken": "-level"}}},
            script=[{"danger": {"harm": "level"}}],
            campaign={"heal": "level", "mag": "full"},
            policy={"base": "guarded", "when": {"harm": "level", "base": "steady"}},
        )
    )
    paths = ["foes.0.count", "gm.hard_moves.harm", "script.0.danger.harm", "campaign.heal", "policy.when.0.harm"]
    assert [scenario.vary({"level": 4}).value_at(path) for path in paths] == [4] * 5
    hero = scenario.heroes[0]
    assert (hero.name, hero.stat, hero.weapon.bonus, scenario.gm.hard) == ("level", "SIL", 2, 0.25)
    assert scenario.foes[0].abilities[0].parameters["harm"] == 2
    assert scenario.value_at("rules.options.cover.taken") == -3


def test_it_plays_as_its_number_and_follows_every_change(tmp_path):
    scenario = dracak.load(fight(values={"level": 1}))
    saved = dracak.open_result(dracak.solve(scenario).save(tmp_path / "result.json")).scenario
    for own in (scenario, saved, pickle.loads(pickle.dumps(scenario))):
        changed = own.vary({"values.level": 3}).vary({"Ada.stats.ODL": 0})
        assert dracak.solve(changed).metrics == dracak.solve(fight({"endurance": 7, "stats": {"SIL": 1}})).metrics
    assert scenario.vary({"Ada.endurance": 2}).vary({"level": 5}).heroes[0].endurance == 2


def test_studies_sweep_tune_and_weigh_through_formulas():
    wins = [dracak.solve(fight({"endurance": 6 + level}, {"endurance": 9}))["win"].value for level in (1, 2, 3, 4)]
    scenario = fight(foe={"endurance": 9})
    assert list(dracak.sweep(scenario, {"level": "1..4"}).win) == pytest.approx(wins)
    assert dracak.tune(scenario, f"win>={wins[2] - 1e-6}", {"values.level": "1..4"})["values.level"][0] == 3
    worth = dracak.weights(scenario, policies="guarded", even_odds=False).query("change == 'ODL' and current")
    assert list(worth.value) == pytest.approx([wins[1] - wins[0]])
    rival = HERO | {"name": "Ben", "endurance": 8}
    even = dracak.balance(scenario | {"heroes": [HERO, rival]}, within=1e-9, bonuses={"ODL": [1]})
    assert list(even.bonuses) == ["ODL +1", "none"]


def test_an_encounter_of_a_campaign_keeps_its_formulas():
    campaign = {"encounters": [{"title": "Cave", "foes": [FOE | {"endurance": "3 * level"}]}]}
    study = dracak.sweep(fight(campaign=campaign) | {"foes": []}, {"level": [1, 2]})
    assert study.win[1] == pytest.approx(dracak.solve(fight({"endurance": 8}, {"endurance": 6}))["win"].value)


def test_an_ability_begins_and_ends_at_a_level():
    abilities = [
        {"use": "berserk", "from_level": 2, "to_level": 3, "dealt": "level"},
        {"use": "burst", "uses": "level"},
    ]
    scenario = dracak.load(fight({"abilities": abilities}, policy={"base": "guarded", "abilities": {"berserk": True}}))
    had = {}
    for level in (2, 1, 4, 3):
        scenario = scenario.vary({"level": level})
        had[level] = [(each.name, each.uses, each.parameters["dealt"]) for each in scenario.heroes[0].abilities]
    assert had == {
        1: [("burst", 1, 1)],
        2: [("berserk", 1, 2), ("burst", 2, 1)],
        3: [("berserk", 1, 3), ("burst", 3, 1)],
        4: [("burst", 4, 1)],
    }
    plain = dracak.solve(fight({"abilities": ["burst"]}))
    assert dracak.solve(scenario.vary({"level": 1})).metrics == plain.metrics
    assert "unknown key 'dealth'" in refusal(dracak.load, fight({"abilities": [abilities[0] | {"dealth": 1}]}))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("4 + levl", "did you mean 'level'"),
        ("level / 2", "comes to 0.5, but must be a whole number"),
        ("level - 1", "comes to 0, but must be a whole number from 1"),
        ("1 / (level - 1)", "divides by 0"),
        ("level * 0,5", "decimal comma"),
        ("max(1, level * 0,5)", "decimal comma"),
        ("1-3", "must be a whole number"),
        ("level ** 9 ** 9 ** 9", "more than a formula can say"),
        ("level" + " * 99999" * 20, "more than the limit"),
        ("level * 1e400", "more than the limit"),
        ("(" * 90 + "level", "cannot be read"),
        ("level + " * 100 + "1", "longer than the limit"),
        ("__import__('os').system('touch ran')", "more than a formula can say"),
        ("level.real", "more than a formula can say"),
        ("'a' * level", "more than a formula can say"),
        ("[x for x in level]", "more than a formula can say"),
        ("exit(level)", "unknown function 'exit'"),
        ("floor(level, 2)", "too few or too many"),
        ("level # + 3", "cannot be read"),
    ],
)
def test_a_bad_formula_is_refused_at_once(formula, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    began = time.process_time()
    told = refusal(dracak.load, fight({"endurance": formula}))
    assert message in told
    assert "heroes.0.endurance" in told
    assert time.process_time() - began < 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (fight(values={"a": "b + 1", "b": "a"}), "in a circle"),
        (fight({"stats": {"SIL": "ODL", "ODL": "SIL"}}), "in a circle"),
        (fight(values={"SIL": 1}), "already has a meaning"),
        (fight(values={"d6": 1}), "could not name this"),
        (fight(values={"a": True}), "values.a: must be a number"),
        (fight(values={"v0": 9} | {f"v{n + 1}": f"v{n} * v{n}" for n in range(40)}), "more than the limit"),
        (fight(foe={"endurance": "4 + ODL"}), "only a hero's own numbers"),
    ],
)
def test_bad_values_are_refused(scenario, message):
    assert message in refusal(dracak.load, scenario)


def test_a_misspelt_value_is_refused_and_an_unused_one_is_named():
    scenario = dracak.load(fight(values={"spare": 1}))
    assert "did you mean 'level'" in refusal(scenario.vary, {"values.levle": 2})
    assert inert_words(scenario) == ["values.spare does nothing, since no formula goes by it."]


def test_the_command_sets_a_value_for_a_hero_in_a_file(tmp_path):
    (tmp_path / "ada.toml").write_text('name = "Ada"\nweapon = 2\nendurance = "4 + level + extra"')
    (tmp_path / "fight.toml").write_text('values.extra = 1\nheroes = "ada.toml"\nfoes = "orc"')
    assert "endurance = 8" in run("check", "fight.toml", "--set", "level=3", cwd=tmp_path).stdout
