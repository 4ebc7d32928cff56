"""What a change keeps: the rest of a table, and a title that is still true."""

import pytest

import dracak
from dracak.scenario.combatants import Wounds
from dracak.scenario.paths import parse_value
from support import refusal


@pytest.mark.parametrize(
    ("path", "typed", "same_as"),
    [
        ("heroes.0.wounds", "{light=4}", {"heroes.0.wounds.light": 4}),
        ("heroes.0.stats", "{obr=1}", {"heroes.0.stats.OBR": 1}),
        ("heroes.*", "{Armor=3, wounds={heavy=1}}", {"heroes.0.armour": 3, "heroes.0.wounds.heavy": 1}),
        ("Skřet", "{endurance=7}", {"foes.0.endurance": 7}),
        ("campaign", "{heal=1}", {"campaign.heal": 1}),
        ("campaign", "{}", {}),
        ("gm", "{hard=36%}", {"gm.hard": 0.36}),
        ("rules", "{options={cover={dealt=1}}}", {"rules.options.cover.dealt": 1}),
    ],
)
def test_a_table_is_laid_over_what_is_there(path, typed, same_as):
    base = dracak.load("duel", {"gm": "gentle", "rules": "criticals", "rules.options.cover.taken": -2})
    assert base.vary({path: parse_value(typed)}) == base.vary(same_as)


def test_it_is_the_same_as_in_a_file():
    own = {"wounds": {"light": 1}, "stats": {"OBR": 3}}
    in_a_file = dracak.load({"use": "duel", "heroes": [{"use": "valecnik", **own}]})
    assert dracak.load("duel", {"heroes.0": own}) == in_a_file
    assert (in_a_file.heroes[0].wounds.heavy, in_a_file.heroes[0].stats.SIL) == (2, 2)


def test_what_still_replaces_whole():
    lists = {"base": "steady", "spend": 2}
    base = dracak.load("duel", {"gm": "harsh", "policy": lists, "heroes.0.policy": lists})
    assert base.vary({"policy": {"options": ["cover"]}}).policy.written() == {"options": ("cover",)}
    assert base.vary({"heroes.0": {"policy": {"base": "guarded"}}}).heroes[0].policy.label == "guarded"
    for change in ({"gm.idle": {"move": 1}}, {"gm": {"idle": {"move": 1}}}):
        assert (base.vary(change).gm.idle, base.vary(change).gm.hard) == ({"move": 1}, 0.9)
    assert base.vary({"heroes.0.wounds": Wounds(light=1)}).heroes[0].wounds.heavy == 0
    for foe in ("goblin", {"use": "goblin"}):
        assert base.vary({"foes.0": foe}).foes[0].armour == 0
    assert base.vary({"foes": {"name": "A", "weapon": 1, "endurance": 1}}).foes[0].armour == 0
    assert base.vary({"campaign": None}).vary({"campaign": {}}).campaign.max_fights == 100


def test_describing_a_removed_option_brings_it_back():
    without = dracak.load("duel", {"rules.options.press": False})
    assert not without.vary({"rules.options.press": {"dealt": 2}}).rules.options["press"].remove


def test_changes_to_different_keys_of_a_table_add_up():
    varied = dracak.load("duel", {"heroes.0.wounds.heavy": 1, "heroes.0.wounds": {"light": 5}})
    assert varied.heroes[0].wounds == Wounds(light=5, heavy=1)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"heroes.0.wounds.light": 1, "heroes.0.wounds": {"light": 5}}, "would undo heroes.0.wounds.light"),
        ({"heroes.0.wounds": {"light": 5}, "heroes.0.endurance": 4}, "would undo heroes.0.wounds.light"),
        ({"heroes.0": {"endurance": 4, "wounds": {"light": 5}}}, "would undo heroes.0.endurance"),
        ({"heroes.0": {"armour": 1, "Armor": 2}}, "given twice"),
        ({"heroes.0.wounds": {"lihgt": 1}}, "did you mean 'light'"),
    ],
)
def test_a_table_loses_nothing_in_silence(changes, words):
    assert words in refusal(dracak.load, "duel", changes)


@pytest.mark.parametrize(
    ("changes", "title"),
    [
        ({"foes.0": "bandit"}, ""),
        ({"heroes": ["zlodej"]}, ""),
        ({"foes": ["orc", "orc"]}, ""),
        ({"Skřet.name": "Vůdce"}, ""),
        ({"foes.0": {"name": "Vůdce"}}, ""),
        ({"foes.0.armour": 3, "foes.0.count": 2, "gm": "harsh"}, "Válečník × Skřet"),
        ({"foes.0": {"use": "orc", "weapon": 1}}, "Válečník × Skřet"),
        ({"title": "Mine", "foes.0": "bandit"}, "Mine"),
        ({"foes.0": "bandit", "Title": "Válečník × Skřet"}, "Válečník × Skřet"),
    ],
)
def test_a_title_goes_with_its_combatants(changes, title):
    assert dracak.load("duel", changes).title == title


def test_a_title_goes_when_a_combatant_is_removed():
    assert dracak.load("party", {"heroes.3": None}).title == ""


def test_an_encounters_title_goes_with_its_foes():
    def titles(changes):
        return [scene.title for scene in dracak.load("expedition", changes).scenes]

    assert titles({"campaign.encounters.0.foes.0": "goblin"}) == ["", "", "An ambush", "A pit"]
    assert titles({"campaign.encounters.0": None}) == ["", "An ambush", "A pit"]
    assert titles({"campaign.encounters.0": {"foes": ["orc"], "title": "Orcs"}})[1] == "Orcs"
    assert titles({"heroes.0": "zlodej"}) == ["", "Wolves", "An ambush", "A pit"]
    named = dracak.load("expedition", {"campaign.encounters.2.title": "Válečník falls in"})
    assert named.vary({"heroes.0": "zlodej"}).scenes[3].title == ""


def test_a_title_from_another_file(tmp_path):
    assert dracak.load({"use": "duel", "Foes": ["bandit"]}).title == ""
    assert dracak.load({"use": "duel", "heroes": "zlodej"}).title == ""
    assert dracak.load({"use": "duel", "foes": ["bandit"], "title": "Mine"}).title == "Mine"
    assert dracak.load({"use": "duel", "foes": [{"use": "orc", "armour": 2}]}).title == "Válečník × Skřet"
    (tmp_path / "wolves.toml").write_text('title = "Wolves"\nfoes = ["wolf"]')
    wolves = {"use": str(tmp_path / "wolves.toml")}
    assert dracak.load(wolves | {"heroes": ["zlodej"]}).title == "Wolves"
    campaign = dracak.load({"use": "duel", "campaign": {"encounters": [wolves, wolves | {"foes": ["orc"]}]}}).campaign
    assert [encounter.title for encounter in campaign.encounters] == ["Wolves", ""]
