"""Abilities as designers write, share, vary and read them."""

import json
import re

import pytest

import dracak
from by_hand import fight, foe, hero
from dracak.present.abilities import described
from dracak.present.inert import inert_words
from support import DUEL, ROOT, refusal, run

SHIPPED = dracak.preset_names("abilities")
TWICE_PAID = {
    "name": "odd",
    "uses": 1,
    "triggers": [
        {"on": on, "roll": 1, "cost": {"uses": 1}} | more for on, more in (("roll", {}), ("action", {"move": "attack"}))
    ],
}
CURSE = {
    "name": "odd",
    "triggers": [{"on": "hit", "to": "opponent", "give": "cursed"}, {"during": "cursed", "on": "roll", "roll": -2}],
}


def triggered(side="heroes", uses=None, **trigger):
    ability = {"name": "odd", "triggers": [trigger]} | ({"uses": uses} if uses else {})
    return {f"{side}.0.abilities": [ability]}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"heroes.0.abilities": ["venon"]}, "did you mean 'venom'"),
        ({"heroes.0.abilities": [{"use": "venom", "round": 3}]}, "did you mean 'rounds'"),
        ({"heroes.0.abilities": [{"use": "venom", "rounds": -1}]}, "abilities.0: rounds: must be a whole number"),
        ({"heroes.0.abilities": ["rage", "rage"]}, "rage is given twice"),
        ({"foes.0.abilities": ["backstab"]}, "can never trigger: a foe has no roll"),
        ({"heroes.0.abilities": ["breath"]}, "can never trigger: only a foe"),
        ({"heroes.0.abilities": ["healing_spell"]}, "needs a hero with a pool"),
        ({"foes.0.abilities": ["summon"]}, "no foe waits"),
        ({"foes.0.abilities": ["reinforcement"]}, "every foe waits"),
        ({"heroes.0.abilities": [{"use": "multiattack", "extra": 6}]}, "limit of 5"),
        ({"heroes.0.abilities": [{"name": "odd", "on": "hit"}]}, "goes in a list"),
        ({"policy": {"abilities": {"rerol": True}}, "heroes.0.abilities": ["reroll"]}, "did you mean 'reroll'"),
        (triggered(on="hit", again=1), "set itself off for ever"),
        (triggered("foes", on="fall", revive=True), "rise again for ever"),
        (triggered(on="hit", roll=1), "roll can never happen"),
        (triggered(on="round_end", only_if={"band": "miss"}, heal=1), "only_if.band can never hold"),
        (triggered(on="hit", only_if={"has": "blessed"}, dealt=1), "unknown status 'blessed'"),
        (triggered(on="hit", only_if={"band": "strnog"}, dealt=1), "did you mean 'strong'"),
        (triggered(on="hit", during="blessed", dealt=1), "can never hold"),
        (triggered(on="hit", cost={"uses": 1}, dealt=1), "costs uses, but it has none"),
        (triggered(on="round_end", give="blessed", rounds=1), "run out at once"),
        (triggered(on="fall", heal=3), "add revive = true"),
        (triggered("foes", on="turn_end", arrive=True), "has no turns"),
        (triggered(on="action", dealt=1), "no roll and no hits"),
        (triggered(on="always", pinned=True), "add one"),
        (triggered(on="always", only_if={"harm_kind": "meele"}, taken=-1), "did you mean 'melee'"),
        ({"heroes.0.abilities": [{"use": "reroll", "name": "harm"}]}, "one of the game's intents"),
        ({"foes.0.abilities": [{"use": "burst", "per": "campaign"}]}, "a foe is fresh"),
        ({"heroes.0.abilities": [TWICE_PAID]}, "the same last use"),
        ({"heroes.0.abilities": [CURSE]}, "a foe has no roll"),
        (triggered(on="hit", dealt="$power"), "give it a value"),
        (triggered(on="hit", when={"harm": 1}, dealt=1), "called only_if"),
        (triggered(on="hit"), "it does nothing"),
        (triggered(on="action", intent="push", heal=1), "one of the game's intents"),
    ],
)
def test_a_mistake_is_named(changes, words):
    assert words in refusal(dracak.load, DUEL, changes)


def test_rhythms_that_outgrow_the_limit_are_refused():
    foes = [foe(abilities=[{"use": "breath", "every": every}]) for every in (31, 37)]
    assert "only after 1147 rounds" in refusal(dracak.load, fight(foes=foes))


def test_a_threshold_out_of_reach_loads_and_is_named():
    scenario = dracak.load(fight(heroes=[hero(abilities=[{"use": "rage", "harm": 9}])]))
    assert inert_words(scenario)[0].startswith("heroes.0.abilities.0 can never trigger")
    assert not inert_words(scenario.vary({"heroes.0.abilities.rage.harm": 8}))


def test_no_uses_is_the_same_as_no_ability():
    study = dracak.sweep(dracak.load(DUEL, {"heroes.0.abilities": ["reroll"]}), {"heroes.0.abilities.0.uses": "0..1"})
    assert study.win[0] == pytest.approx(dracak.solve(DUEL)["win"].value)
    assert study.win[1] > study.win[0]


def test_a_file_shares_an_ability_and_a_path_reaches_its_parameters(tmp_path):
    (tmp_path / "sting.toml").write_text(
        'name = "Žihadlo"\npower = 1\n[[triggers]]\non = "hit"\ndealt = "$power"\n', "utf-8"
    )
    (tmp_path / "wasp.toml").write_text('use = "wolf"\nabilities = [{ use = "sting.toml", power = 2 }, "jed"]', "utf-8")
    (tmp_path / "fight.toml").write_text('heroes = ["valecnik"]\nfoes = ["wasp.toml"]', "utf-8")
    scenario = dracak.load(tmp_path / "fight.toml")
    assert [(each.name, each.parameters.get("power")) for each in scenario.foes[0].abilities] == [
        ("Žihadlo", 2),
        ("venom", None),
    ]
    study = dracak.sweep(scenario, {"foes.0.abilities.zihadlo.power": "0..1"})
    weapon = scenario.foes[0].weapon.bonus
    alike = scenario.vary({"foes.0.abilities.0": None, "foes.0.weapon": weapon + 1})
    assert study.win[1] == pytest.approx(dracak.solve(alike)["win"].value)


def test_a_saved_result_and_a_checked_file_keep_the_abilities(tmp_path):
    scenario = dracak.load(DUEL, {"heroes.0.abilities": ["reroll", "berserk"], "foes.0.abilities": ["venom"]})
    for result in (dracak.solve(scenario), dracak.simulate(scenario, 2000, seed=1)):
        opened = dracak.open_result(result.save(tmp_path / "result.json"))
        assert opened.scenario.heroes == scenario.heroes
        assert opened.abilities.equals(result.abilities)
        assert "Válečník: berserk" in repr(opened)
    run("check", DUEL, "--set", "foes.0.abilities=[venom,grab]", "-o", tmp_path / "checked.toml")
    written = dracak.load(DUEL, {"foes.0.abilities": ["venom", "grab"]})
    assert dracak.solve(tmp_path / "checked.toml").metrics == dracak.solve(written).metrics


def test_rules_describes_them():
    rows = json.loads(run("rules", DUEL, "--set", "foes.0.abilities=[venom]", "--json").stdout)["Abilities"]
    assert rows[0]["rule"] == (
        "When it hits (ZÁSAH 1 or more): the opponent gains “poisoned” for 2 rounds. "
        "For whoever has “poisoned”, as a round ends: suffers ZÁSAH 1 (poison) whatever the armour."
    )


@pytest.mark.parametrize("name", SHIPPED)
def test_each_is_described_in_both_languages_and_is_in_the_manual(name):
    ability = dracak.Ability(
        **dracak.scenario.toml_file.read_toml(dracak.scenario.presets.preset_path("abilities", name))
    )
    with dracak.language("cs"):
        czech = described(ability)
    assert not set(re.findall(r"[a-z]{4,}", czech)) & set(re.findall(r"[a-z]{4,}", described(ability)))
    assert f"`{name}`" in (ROOT / "docs" / "abilities.md").read_text(encoding="utf-8")


def test_no_python_names_a_shipped_ability():
    code = [path for path in (ROOT / "analysis").rglob("*.py") if path.name != "czech.py"]
    source = "".join(path.read_text(encoding="utf-8") for path in code)
    # reroll is also a key of the language.
    assert [name for name in SHIPPED if f'"{name}"' in source] == ["reroll"]
