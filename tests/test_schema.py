"""The JSON Schema accepts what the loader accepts, and rejects the values that it rejects."""

import re
import tomllib

import jsonschema
import pytest

import dracak
from dracak.scenario import patterns
from dracak.scenario.presets import FOLDER
from dracak.scenario.schema import json_schema
from dracak.scenario.toml_file import parse_toml
from support import BENCH, CASES, ROOT
from test_dice import PRINTED

VALIDATOR = jsonschema.Draft202012Validator(json_schema())


def loads(data):
    try:
        dracak.load(data)
    except dracak.InputError:
        return False
    return True


def read(path):
    return parse_toml(path.read_text(encoding="utf-8"), path.name)


def on_a_duel(line):
    return {"use": "duel"} | tomllib.loads(line)


def foe(keys):
    return f'foes = [{{ use = "orc", {keys} }}]'


def test_it_is_a_schema():
    assert jsonschema.Draft202012Validator(VALIDATOR.META_SCHEMA).is_valid(VALIDATOR.schema)


def test_every_shipped_file_and_case():
    files = (*CASES.rglob("*.toml"), *BENCH.glob("*.toml"), *FOLDER.glob("scenarios/*.toml"), *FOLDER.glob("starter*"))
    examples = {path: read(path) for path in files}
    for kind in ("heroes", "foes", "gm", "rules"):
        examples |= {path: {"use": "duel", kind: read(path)} for path in (FOLDER / kind).iterdir()}
    assert [path for path, data in examples.items() if not (VALIDATOR.is_valid(data) and loads(data))] == []


def test_every_example_in_the_manual():
    pages = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")))
    blocks = re.findall(r"^```toml\n(.*?)^```", pages, re.DOTALL | re.MULTILINE)
    assert "VÝHODNÉ" in "".join(blocks)
    examples = [
        {"heroes": [data]} if "weapon" in data else data for data in (parse_toml(block, "") for block in blocks)
    ]
    examples = [data for data in examples if not data.keys() & {"bestiary", "bestiář"}]
    assert [data for data in examples if not VALIDATOR.is_valid(data)] == []


@pytest.mark.parametrize(
    "line",
    [
        *(foe(f'position = "{word}"') for word in ("VÝHODNÉ", "nevyhodne", " Even ")),
        *(foe(f'weapon = "{dice}"') for dice in (*PRINTED, "3", " +3 ")),
        *map(foe, ("Armor = 2", 'armour = "2"', "armour = 2.0", '"Best Position" = "even"', "name = 7")),
        *(foe(f"fixed_grade = {truth}") for truth in ("1", '"Yes"', '"false"')),
        *(f"gm.hard = {chance}" for chance in ("1", '"0.5"', '".5"', '"36%"', '"36 %"', '"100.0 %"')),
        'Foes = [{ NAME = "A", Weapon = 1, Wounds = { Light = 1 } }]',
        'heroes = [{ USE = "Warrior", stats = { sil = "−1" }, ranged_intents = "Finish", stat = "obr" }]',
        'foes = "Skřet"',
        *map(foe, ('armour = "level // 2"', 'weapon = "1d6 + Úroveň"', 'wounds.light = "max(1, level)"')),
        'values = { base = 2, more = "base + 1" }\ngm.hard = "more / 10"',
        'foes = { use = ["orc", "goblin"] }',
        'policy = "Útočník"',
        'policy = { intents = "break out", options = "Cover", when = { harm = 1, base = "steady" } }',
        'turn_order = "Válečník"',
        'gm = "Harsh"',
        'PJ = { vzor = "přísný", styl = "krutý" }\n"tažení" = { "léčení" = "úplně" }',
        'nepratele = [{ "jméno" = "A", "zbraň" = 1, zraneni.lehka = 1, chovani = "prchá", pevny_stupen = "ano" }]',
        'pravidla = { "práh 10+" = 11, volby.kryt_se.obdrzeny = -2 }',
        'rules = { use = "criticals", dice = "2K6 + 1", options.press = false }',
        'campaign = { heal = "FULL", mag = "2", encounters = { foes = "vlk" } }',
        'best_play = { forbid = "cover", harm_price = "0.1" }',
    ],
)
def test_both_accept(line):
    assert loads(on_a_duel(line))
    assert VALIDATOR.is_valid(on_a_duel(line))


@pytest.mark.parametrize(
    "line",
    [
        *(f"gm.hard = {chance}" for chance in ("7", "-0.1", '"7"', '"1.5"', '"136%"', '"0,5"', "true")),
        *map(foe, ("armour = -1", "armour = 1.5", 'armour = "-1"', "count = 0", "count = 501", 'Count = "501"')),
        *map(foe, ("armuor = 1", 'position = "high"', 'name = " "', "fixed_grade = 2", 'fixed_grade = "maybe"')),
        *(foe(f"weapon = {weapon}") for weapon in ("-1", "true", '"2k6!"', '"1-6"', '"1.000"', '"200%"')),
        foe("wounds.light = 51"),
        f'title = "{"a" * 201}"',
        'foes = [{ name = "A", endurance = 1 }]',
        'foes = ["unicorn"]',
        'nepratele = [{ jmeno = "A", vydrz = 1 }]',
        foe("zbroj = -1"),
        'heroes = [{ use = "valecnik", stats.SIL = 101 }]',
        'policy = "brave"',
        'policy = { intents = ["avoid"] }',
        'policy = { intents = "avoid" }',
        "gm.idle.move = -1",
        'gm.idle.move = "50%"',
        "rules.dice = 7",
        "rules.options.press = true",
        "rules.options.press.bonus = 8",
        "campaign.heal = -1",
        'campaign = "long"',
        "script = { ambush = true }",
        "script = [{ danger = {} }]",
        "max_exchanges = 0",
        "format = 2",
    ],
)
def test_both_reject(line):
    assert not loads(on_a_duel(line))
    assert not VALIDATOR.is_valid(on_a_duel(line))


@pytest.mark.parametrize(("low", "high"), [(0, 0), (1, 1), (0, 7), (0, 15), (1, 500), (-100, 100), (0, 909)])
def test_a_quoted_number_has_the_same_range(low, high):
    matching = [number for number in range(-1200, 1200) if re.search(patterns.whole_number(low, high), str(number))]
    assert matching == list(range(low, high + 1))
