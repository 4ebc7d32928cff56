"""Scenario files as people save and type them."""

import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dracak
from dracak.present.understood import understood_as_toml
from dracak.scenario.paths import parse_value
from dracak.scenario.presets import FOLDER
from dracak.studies.grids import parse_values
from random_scenarios import scenarios
from support import CASES, DUEL, refusal

TEXT = DUEL.read_text(encoding="utf-8").replace('policy = "guarded"\n', "")
PLAIN_DUEL = dracak.load(DUEL, {"policy": None})


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8", name="fight.toml"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def edited(old, new):
    assert old in TEXT
    return TEXT.replace(old, new, 1)


def test_a_file_saved_by_notepad(written):
    assert dracak.load(written(TEXT.replace("\n", "\r\n"), "utf-8-sig")) == PLAIN_DUEL


@pytest.mark.parametrize(
    ("path", "typed", "clean"),
    [
        ("heroes.0.stats", "{ sil = 2 }", "{ SIL = 2 }"),
        ("heroes.0.stats", '{ SIL = "+2" }', "{ SIL = 2 }"),
        ("heroes.0.stats", '{ SIL = "−1" }', "{ SIL = -1 }"),
        ("heroes.0.policy", '"Guarded"', '"guarded"'),
        ("heroes.0.position", '" even "', '"even"'),
        ("heroes.0.position", '"VÝHODNÉ"', '"advantage"'),
        ("heroes.0.position", '"nevyhodne"', '"disadvantage"'),
        ("heroes.0.weapon", '"k6 − 1"', '"1d6-1"'),
        ("heroes.0.weapon", '"k6 – 1"', '"1d6-1"'),
        ("heroes.0.weapon", '"3"', "3"),
        ("heroes.0.weapon", "3.0", "3"),
        *(("gm.hard", f'"{chance}"', "0.36") for chance in ("36%", "36 %", "36\u00a0%", "36.0%")),
        *(("rules.dice", f'"{dice}"', '"2d6"') for dice in ("2k6", "2K6", "2D6", " 2d6 ")),
    ],
)
def test_typed_differently_in_a_file_in_set_and_in_vary(path, typed, clean):
    expected = dracak.load(DUEL, {path: tomllib.loads(f"v = {clean}")["v"]})
    for value in (
        tomllib.loads(f"v = {typed}")["v"],
        parse_value(typed),
        parse_value(typed.strip('"')),
        *parse_values(typed),
    ):
        assert dracak.load(DUEL, {path: value}) == expected


def test_other_spellings_of_keys(written):
    assert dracak.load(written(edited("armour", "Armor").replace("[[foes]]", "[[Foes]]"))) == PLAIN_DUEL
    assert dracak.load(DUEL, {"Heroes[0].ARMOR": 2}) == dracak.load(DUEL, {"valecnik.armour": 2})


def test_two_foes_with_one_name_have_their_own_harm(written):
    twice = dracak.solve(written(TEXT + TEXT[TEXT.index("[[foes]]") :]), policy="guarded")
    assert twice.metrics == dracak.solve(dracak.load(DUEL, {"foes.0.count": 2})).metrics
    assert {"Skřet 1", "Skřet 2"} <= set(twice.outs.combatant)
    assert "use a number" in refusal(twice.scenario.vary, {"Skřet.weapon": 1})


def test_a_hit_never_heals():
    for changes in ({"foes.0.armour": 9}, {"heroes.0.weapon": "1d4-3", "foes.0.armour": 1}):
        assert dracak.solve(dracak.load(DUEL, changes))["dealt"].value == 0


def test_every_face_of_a_weapon_comes_up():
    hits = dracak.simulate(dracak.load(DUEL, {"heroes.0.weapon": "1d6", "policy": "tactician"}), 2000, seed=1).hits
    assert list(hits[hits.side == "dealt"].strength) == [1, 2, 3, 4, 5, 6]


def test_nothing_overflows():
    huge = {
        f"{side}.0.{key}": n for side in ("heroes", "foes") for key, n in (("endurance", 40_000), ("weapon", 30_000))
    }
    scenario = dracak.load(DUEL, huge | {"policy": "tactician", "foes.0.worst_position": "even"})
    assert dracak.simulate(scenario, 1_000_000, seed=1)["dealt"].value == 60_000


def test_a_stalemate_is_said_in_plain_words():
    result = dracak.simulate(CASES / "stalemate.toml", 1_000_000, seed=1)
    assert result["unfinished"].value == 1
    assert "Stalemate" in repr(result)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (edited("armour", "armuor"), ["heroes.0.armuor", "did you mean 'armour'"]),
        ('policy = "gaurded"\n' + TEXT, ["policy:", "did you mean 'guarded'"]),
        ('policy = { options = ["cvoer"] }\n' + TEXT, ["policy.options", "did you mean 'cover'"]),
        ('policy = { intents = ["avoid"] }\n' + TEXT, ["policy.intents.0", "unknown intent"]),
        ('policy = { intents = ["help"] }\n' + TEXT, ["help = true"]),
        (edited("SIL", "SIX"), ["heroes.0.stats.SIX", "did you mean 'SIL'"]),
        ("gm.hard = 0,5\n" + TEXT, ["line 1", "decimal comma"]),
        (edited("SIL = 1", "SIL = −1"), ["line 5", "U+2212"]),
        (edited('"Skřet"', "„Skřet“"), ["line 11", "quotation marks"]),
        (edited('"Skřet"', "Skřet"), ["line 11", "need quotation marks"]),
        (edited("weapon = 3", "weapon = 1k6"), ["line 12", "need quotation marks"]),
        (TEXT + "weapon = 1\n", ["line 14", "given twice"]),
        (TEXT + "Weapon = 1\n", ["foes.0", "given twice"]),
        ("gm.hard = 50\n" + TEXT, ["gm.hard", "from 0 to 1"]),
        ("gm.hard_moves = { harm = -1 }\n" + TEXT, ["gm.hard_moves.harm", "from 0 to"]),
        ("gm.hard_moves = { harm = nan }\n" + TEXT, ["gm.hard_moves.harm", "from 0 to"]),
        ("gm.idle = { clash = 0 }\n" + TEXT, ["gm.idle", "above 0"]),
        ("rules.weak = 11\n" + TEXT, ["rules.weak", "at most 10"]),
        (TEXT + "wounds = { light = 1 }\n", ["foes.0", "exactly one of endurance and wounds"]),
        (edited("endurance = 8\n", ""), ["heroes.0", "exactly one of endurance and wounds"]),
        (TEXT[TEXT.index("[[foes]]") :], ["heroes", "at least one hero"]),
        ("", ["at least one hero"]),
        (TEXT + 'position = "advantage"\nbest_position = "even"', ["foes.0", "position", "best_position"]),
        ('rules.dice = "3d6k2"\n' + TEXT, ["rules.dice", "kh2", "kl2"]),
        ('rules.dice = "2147483647d2147483647"\n' + TEXT, ["rules.dice", "limit"]),
        (TEXT + "count = 1000000000\n", ["foes.0.count", "limit of 500"]),
        (edited("weapon = 2", "weapon = true"), ["heroes.0.weapon", "whole number"]),
        (edited('"Skřet"', '"\\u001b[31m"'), ["foes.0.name", "control character"]),
        ("format = 2\n" + TEXT, ["format"]),
        ("rules.options.covr.taken = -2\n" + TEXT, ["rules.options.covr", "did you mean 'cover'"]),
        ("rules.options.pay.complication = true\n" + TEXT, ["leads back to itself"]),
        ("a = " + "[" * 5000 + "]" * 5000, ["limit"]),
        (edited("armour", "armuor") + "count = 0\n", ["heroes.0.armuor", "foes.0.count"]),
        ("gm.hard = 0,5\n" + edited("SIL = 1", "SIL = −1"), ["line 1", "line 6"]),
    ],
    ids=lambda value: "" if isinstance(value, str) else value[0],
)
def test_a_refusal_names_the_file_the_place_and_the_cure(written, text, words):
    path = written(text)
    message = refusal(dracak.load, path)
    assert all(part in message for part in (str(path), *words)), message


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16", "utf-16-le"])
def test_other_encodings_are_refused(written, encoding):
    assert "save the file as UTF-8" in refusal(dracak.load, written(TEXT, encoding))


def test_missing_circular_and_deep_files(written, tmp_path):
    assert "no such file" in refusal(dracak.load, tmp_path / "nothing.toml")
    assert "did you mean 'duel'" in refusal(dracak.load, "duell")
    assert "foes.0.use" in refusal(dracak.load, written('heroes = ["valecnik"]\nfoes = ["gone.toml"]'))
    assert "circle" in refusal(dracak.load, written('use = "fight.toml"'))
    for depth in range(12):
        path = written(f'use = "{depth - 1}.toml"' if depth else TEXT, name=f"{depth}.toml")
    assert "8 files deep" in refusal(dracak.load, path)


def test_tables_built_in_python_raise_the_same_exception():
    assert "weapon" in refusal(dracak.Hero, name="A", weapon="sword", endurance=3)


def test_a_saved_result_reads_no_file_and_is_checked(tmp_path):
    path = dracak.solve(DUEL).save(tmp_path / "result.json")
    saved = json.loads(path.read_text(encoding="utf-8"))
    damages = {
        "unknown key 'use'": {"scenario": {"use": str(DUEL)}},
        "newer dracak": {"format": 2},
        "damaged": {"metrics": {}},
    }
    for words, damage in damages.items():
        path.write_text(json.dumps(saved | damage))
        assert words in refusal(dracak.open_result, path)
    path.write_text(json.dumps(saved | {"scenario": saved["scenario"] | {"policy": {"function": "os.system"}}}))
    assert "cannot hold code" in refusal(dracak.solve, dracak.open_result(path).scenario)


@given(st.text("0123456789dDkKhlbw+-− .,%[]()!", max_size=10))
def test_any_text_is_dice_or_a_refusal(text):
    try:
        weapon = dracak.load(DUEL, {"heroes.0.weapon": text}).heroes[0].weapon
    except dracak.InputError as error:
        outcome = "heroes.0.weapon" in str(error)
    else:
        outcome = weapon.lowest <= weapon.highest
    assert outcome


WORDS = [
    "heroes",
    "foes",
    "0",
    "7",
    "*",
    "Skřet",
    "stats",
    "SIL",
    "policy",
    "gm",
    "idle",
    "rules",
    "script",
    "use",
    "",
    "when",
]
VALUES = st.recursive(
    st.none() | st.integers(-2, 9) | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=600)
@given(st.lists(st.tuples(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4), VALUES), min_size=1, max_size=2))
def test_any_change_gives_a_scenario_or_a_refusal(changes):
    base = dracak.load(DUEL)
    try:
        outcome = isinstance(base.vary({".".join(parts): value for parts, value in changes}), dracak.Scenario)
    except dracak.InputError as error:
        outcome = str(DUEL) in str(error)
    assert outcome
    assert base == dracak.load(DUEL)


@given(st.sampled_from(["heroes.0", "Válečník", "heroes.valecnik", "heroes[0]", "heroes.*"]), st.integers(-9, 9))
def test_every_way_of_naming_a_value_sets_it(hero, value):
    varied = dracak.load(DUEL, {f"{hero}.stats.obr": value})
    assert varied.heroes[0].stats.OBR == varied.value_at(f"{hero}.stats.OBR") == value


def test_setting_one_weight_keeps_the_others():
    assert dracak.load(DUEL, {"gm.idle.move": 0}).gm.idle == {"danger": 2, "clash": 1, "move": 0}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("-2..1", [-2, -1, 0, 1]),
        ("−1..+1", [-1, 0, 1]),
        ("0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("1, 1d6, 3..4", [1, "1d6", 3, 4]),
        ('["a","b"],[]', [["a", "b"], []]),
    ],
)
def test_values_to_vary(text, values):
    assert parse_values(text) == values


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        ({"gm.hard": "0,5"}, "decimal comma"),
        ({"gm.hard": "0,2..0,8"}, "decimal comma"),
        ({"gm.hard": "0.2..0.8"}, "needs a step"),
        ({"foes.0.armour": "3..1"}, "low to high"),
        ({"foes.0.armour": "0..999999999"}, "limit"),
        ({"foes.0.armour": "0..999", "heroes.0.armour": "0..999"}, "limit"),
        ({"foes.0.armour": "0,1", "Skřet.armor": "2,3"}, "vary it once"),
        ({"foes.3.armour": "0,1"}, "numbered from 0 to 0"),
    ],
)
def test_grids_that_are_refused(grid, words):
    assert words in refusal(dracak.sweep, DUEL, grid)


@given(scenarios(optional_rules=True, most=3))
def test_what_check_prints_means_the_same(scenario):
    loaded = dracak.load(scenario, {"max_exchanges": 4, "rules.options.cover.taken": -2})
    again = dracak.load(tomllib.loads(understood_as_toml(loaded)))
    assert dracak.solve(again).metrics == dracak.solve(loaded).metrics


@pytest.mark.parametrize(
    ("side", "names", "preset"),
    [
        ("foes", ("skřet", "SKRET"), "orc"),
        ("foes", ("Kostlivec",), "skeleton"),
        ("heroes", ("Hraničář", "ranger"), "hranicar"),
        ("heroes", ("Warrior", "fighter"), "valecnik"),
    ],
)
def test_a_preset_goes_by_its_combatants_name(side, names, preset):
    assert all(dracak.load(DUEL, {side: [name]}) == dracak.load(DUEL, {side: [preset]}) for name in names)


@pytest.mark.parametrize(
    ("path", "value", "hint"),
    [
        *((f"foes.0.{key}", 2, "'weapon'") for key in ("harm", "damage", "Damge", "zbarň", "poškození", "attack")),
        *((f"foes.0.{key}", 2, "'endurance'") for key in ("HP", "životy", "výdr")),
        *((f"foes.0.{key}", 2, "'piercing'") for key in ("ignores_armour", "ignores armor", "průrazná")),
        ("foes.0.brnění", 2, "'armour'"),
        ("foes.0.rány", 2, "'wounds'"),
        ("heroes.0.stats.DEX", 2, "'OBR'"),
        ("monsters", [], "'foes'"),
        ("script", [{"danger": {"damage": 2}}], "'harm'"),
        ("foes.0", "skřeti", "'orc'"),
    ],
)
def test_a_hint_goes_by_meaning(path, value, hint):
    assert f"did you mean {hint}" in refusal(dracak.load, DUEL, {path: value})


def test_no_hint_is_better_than_a_false_one():
    assert "did you mean" not in refusal(dracak.load, DUEL, {"foes.0.range": 2})
    assert "a preset for foes, not for heroes" in refusal(dracak.load, DUEL, {"heroes.0": "skřet"})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("wounds = { light = 3, heavy = 2, }", "a comma before the closing }"),
        ("stats = { SIL = 2; OBR = 1 }", "a semicolon"),
        ("SIL = 2; OBR = 1", "a semicolon"),
        ("stats = { SIL = 2 OBR = 1 }", "a comma is missing"),
        ("stats = { SIL: 2 }", "a colon"),
        ("SIL = 2, OBR = 1", "two keys on one line"),
        ("piercing = 6 HP", "a word after a number"),
        ("piercing = 6 životů", "a word after a number"),
        ("piercing = 1,", "a comma at the end"),
        ("piercing = 1 + 1", "a sum"),
        ("piercing = 1/2", "fraction"),
        ("piercing = 40 000", "a space inside a number"),
        ("piercing == 1", "two equals signs"),
        ("piercing 1", "no equals sign"),
        ("- piercing = 1", "a bullet"),
        ("piercing = 5 (1k6 + 2)", "need quotation marks"),
        ("piercing = 2 k6", "need quotation marks"),
        ("piercing = b[2d10]+2", "need quotation marks"),
        ('best position = "even"', "a space in a key"),
        ('options = "press", "cover"', "square brackets"),
        ('options = ["press" "cover"]', "a comma is missing"),
        ("hard = 36 %", '"36%"'),
        ("[[foes]", "brackets do not pair"),
        ("```", "Markdown fence"),
    ],
)
def test_a_slip_is_explained_in_our_words(written, line, cause):
    message = refusal(dracak.load, written(f"{TEXT}{line}\n"))
    assert "line 14: " in message
    assert cause in message


def test_a_file_copied_with_its_fence(written):
    assert "line 1: a Markdown fence" in refusal(dracak.load, written(f"```toml\n{TEXT}```\n"))


def test_only_a_chance_is_a_percentage():
    assert list(dracak.sweep(DUEL, {"gm.hard": "0%,7 %,100%"})["gm.hard"]) == [0, 0.07, 1]
    assert dracak.load(DUEL, {"title": parse_value("50%")}).title == "50%"
    for path, typed, words in (
        ("heroes.0.weapon", "200%", "not 200%"),
        ("gm.hard_moves.harm", "75%", "no % sign"),
        ("gm.hard", "136%", 'to "100%"'),
        ("gm.hard", "36,5 %", "decimal comma"),
    ):
        assert words in refusal(dracak.load, DUEL, {path: parse_value(typed)})


def test_words_need_no_quotes_inside_a_list_or_table():
    typed = "[{use=orc, weapon=1k6 + 1, count=2, fixed_grade=true, name='A, B'}, goblin]"
    orc = {"use": "orc", "weapon": "1k6 + 1", "count": 2, "fixed_grade": True, "name": "A, B"}
    assert parse_value(typed) == [orc, "goblin"]


def test_presets_use_wound_boxes_and_say_what_is_illustrative():
    heroes, foes = dracak.preset_names("heroes"), dracak.preset_names("foes")
    everyone = dracak.load({"heroes": heroes, "foes": foes})
    assert (len(heroes), len(foes)) == (5, 12)
    assert all(combatant.wounds for combatant in (*everyone.heroes, *everyone.foes))
    for kind in ("heroes", "foes", "gm"):
        assert all("llustrative" in path.read_text(encoding="utf-8") for path in (FOLDER / kind).iterdir())
    assert all(dracak.simulate(name, 100, seed=1)["exchanges"].value >= 1 for name in dracak.preset_names())


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"foes.0.use": "goblin"}, "foes.0=goblin"),
        ({"heroes.0.stats.SIL": 3, "heroes.0": "valecnik"}, "would undo heroes.0.stats.SIL"),
        ({"heroes.0.endurance": 4, "heroes.0.wounds.light": 4}, "would undo heroes.0.endurance"),
        ({"rules.gm_moves.ham.taken": 1}, "did you mean 'harm'"),
        ({"rules.complications.prise.hurt": True}, "did you mean 'price'"),
        ({"policy.when": [{"heavy": 1, "base": "steady"}]}, "can never hold"),
        *(({"heroes.0.endurance": parse_value(text)}, "digits only") for text in ("1,000", "40.000", "40 000")),
        ({"heroes.0.SIL": 3}, "stats.SIL"),
        ({"gm": "cruel"}, "gm.style"),
        ("heroes.0.weapon=3", "give a dict"),
    ],
)
def test_a_change_that_would_be_lost_or_misread_is_refused(changes, words):
    assert words in refusal(dracak.load, DUEL, changes)


def test_changes_reach_into_what_an_earlier_one_brought_in():
    varied = dracak.load(DUEL, {"Válečník": "zlodej", "Zloděj.stats.sil": 3, "gm": "gentle", "gm.idle.clash": 5})
    assert (varied.heroes[0].stats.SIL, varied.heroes[0].stats.OBR) == (3, 2)
    assert varied.gm.idle == {"danger": 2, "move": 1, "clash": 5}


def test_a_mistake_in_a_shared_file_names_that_file(written):
    hero = written('name = "A"\nweapon = 1\narmuor = 1', name="hero.toml")
    assert f"{hero}: armuor" in refusal(dracak.load, written('heroes = ["hero.toml"]\nfoes = ["orc"]'))
    assert "one hero or foe" in refusal(dracak.load, hero)
    assert "above the first [heading]" in refusal(dracak.load, written(TEXT + 'policy = "steady"'))


def test_a_policy_is_not_both_varied_and_given():
    grid = {"policy": "steady,guarded"}
    assert "both varied and given" in refusal(dracak.compare, DUEL, vary=grid, policies="tactician")
    assert "both varied and given" in refusal(dracak.sweep, DUEL, grid, policy="tactician")


def test_damaged_figures_in_a_saved_result_are_refused(tmp_path):
    path = dracak.simulate(DUEL, 100, seed=1).save(tmp_path / "result.json")
    whole = path.read_text(encoding="utf-8")
    for damage in (
        lambda saved: saved["metrics"]["win"].update(value=7),
        lambda saved: saved["examples"].pop("shortest"),
        lambda saved: saved["tables"]["hits"].pop("low"),
        lambda saved: saved["tables"]["hits"]["value"].__setitem__(0, "text"),
    ):
        damage(saved := json.loads(whole))
        path.write_text(json.dumps(saved))
        assert "damaged" in refusal(dracak.open_result, path)
