"""Whatever can be typed can be typed in Czech, and whatever is refused is refused in Czech."""

import errno
import json
import re
import warnings
from typing import get_args, get_type_hints

import pytest
import tomli_w

import dracak
from dracak.engine.exact.graph import FULL_BUDGET
from dracak.foreign import why_not
from dracak.outputs import write_whole
from dracak.scenario import czech, presets
from dracak.scenario.abilities import Ability
from dracak.scenario.fields import Reader, Table
from dracak.scenario.fights import fights_of, title_of
from dracak.scenario.games.game import KEYS as GAME_KEYS
from dracak.scenario.games.loading import is_game, load_game
from dracak.scenario.games.settings import GameSettings
from dracak.scenario.gm import IDLE_KINDS
from dracak.scenario.house_rules import chapter
from dracak.scenario.includes import resolve_includes
from dracak.scenario.model import Scenario
from dracak.scenario.nesting import inside
from dracak.scenario.toml_file import parse_toml, quoted_keys, read_toml
from dracak.scenario.triggers import Trigger
from dracak.scenario.vocabulary import label, proper_key
from dracak.scenario.words import fold, readings
from dracak.translation import translated
from support import CASES, ROOT, refusal

PRESET_KINDS = (*presets.KINDS, "games")


def parts_of(hint):
    yield hint
    for inner in get_args(hint):
        yield from parts_of(inner)


def parts_by_key(table):
    hints = get_type_hints(table, include_extras=True)
    return {key: list(parts_of(hints[key])) for key in table.model_fields}


def tables_in(parts):
    return [part for part in parts if isinstance(part, type) and issubclass(part, Table)]


def every_table():
    found = [Scenario, GameSettings, Trigger]
    for table in found:
        found += {inner for parts in parts_by_key(table).values() for inner in tables_in(parts)} - set(found)
    return {table.__name__: parts_by_key(table) for table in found}, found


PARTS, TABLES = every_table()


def reader_of(within, key):
    return next((part for part in PARTS.get(within, {}).get(key, ()) if isinstance(part, Reader) and part.what), None)


@pytest.fixture
def in_czech():
    with dracak.language("cs"):
        yield


def loaded(text):
    return dracak.load(parse_toml(text, "boj.toml"))


# The vocabulary


def test_every_key_has_its_czech_and_a_description_in_both_languages(in_czech):
    for table in TABLES:
        assert czech.KEYS[table.__name__].keys() - {"use"} == table.model_fields.keys()
        assert all(translated(field.description) != field.description for field in table.model_fields.values())
    assert czech.KEYS["Game"].keys() == {*GAME_KEYS, "use", "changes"}


def test_the_nesting_follows_the_tables():
    for within, keys in PARTS.items():
        for key, parts in keys.items():
            for table in tables_in(parts):
                inner = inside(within, key)
                assert table.__name__ in (inner, inside(inner, "any"), inside(inside(inner, "any"), "any")), key


def test_every_word_has_its_czech():
    for within, keys in PARTS.items():
        for reader in filter(None, (reader_of(within, key) for key in keys)):
            assert set(reader.schema({})["anyOf"][0]["enum"]) <= czech.WORDS[reader.what].keys()
            assert reader.what in czech.NOUNS
    named = {"moves": "move", "options": "option", "complications": "complication", "gm_moves": "hard move"}
    assert all(chapter()[table].keys() <= czech.WORDS[what].keys() for table, what in named.items())
    assert tuple(czech.WORDS["idle move"]) == IDLE_KINDS


@pytest.mark.parametrize("kind", PRESET_KINDS)
def test_every_preset_has_its_czech(kind, in_czech):
    assert list(czech.PRESETS[kind]) == presets.preset_names(kind)
    for name in presets.preset_names(kind):
        data = read_toml(path := presets.preset_path(kind, name))
        assert presets.preset_path(kind, label(name, kind)) == path
        own = data.get("czech", {}).get(name) or data.get("name")
        assert not own or own.lower() == label(name, kind)
        assert data.keys() - Ability.model_fields.keys() <= czech.WORDS["parameter"].keys() or kind != "abilities"
        text = presets.preset_text(kind, name)
        assert parse_toml(text, name).keys() == data.keys()
        assert not ENGLISH.search(" ".join(re.findall(r'^#.*|(?<=title = ")[^"]*', text, re.MULTILINE))), text


def test_no_two_words_of_a_section_share_a_spelling():
    for within in (*czech.KEYS, *czech.WORDS, *czech.PRESETS, "key of an ability"):
        for word, spellings in czech.section(within).items():
            assert {readings(within)[fold(each)] for each in (word, *spellings)} == {word}, within


def test_labels_and_keys():
    assert label("best_position") == "best position"
    with dracak.language("cs"):
        assert [label("best_position"), label("harm"), label("harm", "intent"), label("my_own", "Hero")] == [
            "nejlepší postavení", "zranění", "zranit", "my_own"
        ]  # fmt: skip
    typed = [("NEJLEPSI postavení",), ("název", "Ability"), ("název",), ("Armor",), ("mág",), ("cosi", "Hero")]
    assert [proper_key(*each) for each in typed] == ["best_position", "name", "title", "armour", "mag", "cosi"]


def test_the_manual_lists_the_czech_keys(in_czech):
    page = (ROOT / "docs" / "czech.md").read_text(encoding="utf-8")
    for within, words in (czech.KEYS | czech.WORDS | czech.PRESETS).items():
        for word in words if within not in ("counter", "progress", "grade", "side", "Stats", "stat") else ():
            spelling = czech.typed(word, "key of an ability" if within == "parameter" else within)
            assert f"`{word}` {spelling}" in page, within


# Twins

WORDS_AT = {"options": "option", "band": "band", "intent": "intent", "forbid": "option, intent or move"}
WORDS_AT |= {"heal": "recovery", "mag": "recovery", "against": "attack", "harm_kind": "attack"}
PRESETS_IN = {"Scenario": "scenarios", "Hero": "heroes", "Foe": "foes", "GM": "gm", "Rules": "rules"}
PRESETS_IN |= {"Ability": "abilities", "Policy": "policy"}


def twin(value, within="Scenario", what=""):
    """With everything in Czech that has any."""
    if isinstance(value, list):
        return [twin(each, within, what) for each in value]
    if isinstance(value, str):
        return czech.typed(value, what or PRESETS_IN.get(within, ""))
    if not isinstance(value, dict):
        return value
    section = "key of an ability" if within == "Ability" and "use" in value else within

    def what_at(key):
        if czech.typed(key, section) == key:
            return ""
        reader = reader_of(within, key)
        return reader.what if reader else PRESETS_IN[within] if key == "use" else WORDS_AT.get(key, "")

    return {czech.typed(key, section): twin(own, inside(within, key), what_at(key)) for key, own in value.items()}


def test_a_czech_twin_loads_the_same(in_czech):
    shipped = [read_toml(path) for path in presets.FOLDER.glob("scenarios/*.toml")]
    for kind in ("heroes", "foes", "gm", "rules"):
        shipped += [{"use": "duel", kind: read_toml(path)} for path in (presets.FOLDER / kind).iterdir()]
    for data in (*shipped, *map(read_toml, sorted(CASES.rglob("*.toml")))):
        text = re.sub(r'"(\w+)" =', r"\1 =", tomli_w.dumps(twin(data)))
        assert not re.search(r"^\[*(heroes|foes|weapon)\b", text, re.MULTILINE)
        assert loaded(text).written() == dracak.load(data).written(), text


def test_a_czech_twin_of_each_shipped_ability_loads_the_same(in_czech):
    for name in presets.preset_names("abilities"):
        data = read_toml(presets.preset_path("abilities", name))
        changed = {"use": name} | {key: own for key, own in data.items() if key not in ("name", "czech", "triggers")}
        for ability in (data, changed):
            fight = {"heroes": [{"use": "kouzelnik", "abilities": [ability]}], "foes": ["orc"]}
            english, czech_twin = (presets_resolved(each) for each in (fight, twin(fight)))
            assert czech_twin.heroes[0].abilities[0].parsed == english.heroes[0].abilities[0].parsed


def presets_resolved(data):
    """Without asking whether its abilities suit their owner."""
    return Scenario.from_data(resolve_includes(data, ROOT, "boj"), is_derived=True)


def test_the_czech_starter_is_the_english_one():
    def fights(language):
        with dracak.language(language):
            text = presets.starter_text()
        in_use = re.sub(r"^# (\[|\w+ = )", r"\1", text, flags=re.MULTILINE)
        return [loaded(each).vary({"title": None}).written() for each in (text, in_use)]

    assert fights("cs") == fights("en")
    assert len(fights("cs")[1]["heroes"]) == 2


def test_czech_files_lie_over_english_ones_and_under_them(tmp_path):
    files = {
        "skret.toml": '[[nepřátelé]]\nvzor = "skřet"\nzbroj = 2\nzranění.lehká = 4\npevný_stupeň = "ano"',
        "volby.toml": "[pravidla]\nvolby.krýt_se.obdržený_ZÁSAH = -2\ntahy.ZTEČ.10+.udělený = 1",
        "cisla.toml": "[hodnoty]\núroveň = 2",
        "jed.toml": 'vzor = "jed"\npočet_kol = 3',
        "boj.toml": 'use = "duel"\nhodnoty.vzor = "cisla.toml"\n'
        'rules = { use = "volby.toml", options.cover.dealt = -1 }\n'
        'foes = [{ use = "skret.toml", armour = 3, abilities = [{ use = "jed.toml", síla = 2 }] }]',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    foe = {"use": "orc", "armour": 3, "wounds": {"light": 4}, "fixed_grade": True}
    foe["abilities"] = [{"use": "venom", "rounds": 3, "strength": 2}]
    rules = {"options": {"cover": {"taken": -2, "dealt": -1}}, "moves": {"ztec": {"strong": {"dealt": 1}}}}
    english = {"use": "duel", "foes": [foe], "rules": rules, "values": {"level": 2}}
    assert dracak.load(tmp_path / "boj.toml") == dracak.load(english)


PARTY = {"use": "expedition", "heroes": [{"use": "valecnik", "abilities": ["berserk", "venom"]}, "hranicar"]}
PARTY |= {"foes": ["orc"], "values": {"base": 1}}


@pytest.mark.parametrize(
    ("czech_changes", "changes"),
    [
        ({"hrdinové.0.zbraň": 3, "Skřet.zbroj": 2}, {"heroes.0.weapon": 3, "foes.0.armour": 2}),
        ({"nepratele.*.VYDRZ": 4, "hodnoty.base": 2}, {"foes.0.endurance": 4, "base": 2}),
        ({"Válečník.vlastnosti.sil": 1, "Skřet": {"počet": 2}}, {"heroes.0.stats.SIL": 1, "foes.0.count": 2}),
        ({"Skřet": {"vzor": "vlk"}, "PJ": "přísný"}, {"foes.0": "wolf", "gm": "harsh"}),
        ({"pj.tvrdé tahy.zranění": 5}, {"gm.hard_moves.harm": 5}),
        ({"pravidla.volby.krýt_se.obdržený": -2}, {"rules.options.cover.taken": -2}),
        ({"rules.moves.ZTEČ.7-9.options": ["plný úspěch"]}, {"rules.moves.ztec.weak.options": ["clean"]}),
        ({"hrdinové.0.schopnosti.jed.počet_kol": 3}, {"heroes.0.abilities.venom.rounds": 3}),
        ({"styl_hry.schopnosti.běsnění": "ne"}, {"policy.abilities.berserk": False}),
        ({"best_play.forbid": ["ZTEČ.plný úspěch", "běsnění"]}, {"best_play.forbid": ["ztec.clean", "berserk"]}),
        ({"tažení.střety.Vlci.váha": 5}, {"campaign.encounters.0.weight": 5}),
        ({"tažení.léčení": "úplně"}, {"campaign.heal": "full"}),
    ],
)
def test_a_czech_path_changes_the_same(czech_changes, changes):
    scenario = dracak.load(PARTY)
    assert scenario.vary(czech_changes).written() == scenario.vary(changes).written() != scenario.written()


def test_a_czech_policy_is_every_heros_too():
    scenario = dracak.load("duel", {"heroes.0.policy": "steady"}).vary({"styl hry": "taktik"})
    assert scenario.policy_label == "tactician"


GAME = """
povolání = ["válečník"]
bestiář = ["vlk"]
úrovně = [1]
obtížnost.těžký.porážka = 0.2
[[situace]]
název = "Měřítko"
druh = "přepadení"
nepřátelé = [{ vzor = "Vlk", počet = "měřítko + 1" }]
průběh = [{ hrdinové = "NEVÝHODNÉ" }]
"""


def test_a_game_in_czech():
    data = parse_toml(GAME, "hra")
    assert is_game(data)
    game = load_game(data, {"bestiář.Vlk.zbroj": 2, "nejvýše_nepřátel": 3, "situace.0.váha": 2})
    (situation,) = game.situations
    fight = game.fight(1, ["Válečník"], game.foes_of(situation), situation, scale=2)
    assert (fight.foes[0].count, fight.foes[0].armour, fight.script[0].heroes) == (3, 2, "disadvantage")
    assert (situation.title, situation.kind, situation.weight) == ("Měřítko", "ambush", 2)
    assert (game.settings.most_foes, game.settings.difficulty.hard.defeat) == (3, 0.2)
    assert "pick the counts" in refusal(game.vary, {"Vlk.počet": 2})


# A designer's own words

OWN = """
values = { zbran = 3, uplne = 1, zkusenost = 2 }
campaign.heal = "úplně"
foes = [{ use = "orc", name = "Cíl", weapon = "zbraň", harm_kind = "kouzlo" }]
policy.options = ["dorážet"]
gm.complications = { cena = 1 }
[rules]
options.dorážet = { dealt = 3 }
complications.cena = { drop = true }
bands.potíže = { total = 12 }
moves.ztec = { strong.options = ["dorážet"], potíže.dealt = 1 }
[[heroes]]
use = "valecnik"
[[heroes.abilities]]
name = "jed"
použití = 1
triggers = [{ on = "hit", give = "otrava", rounds = "$použití" }, { on = "hit", only_if.has = "otrava", dealt = 1 }]
"""


def test_own_words_stay_their_own():
    scenario = loaded(OWN)
    written = scenario.written()
    assert (scenario.foes[0].weapon.bonus, scenario.foes[0].harm_kind, scenario.campaign.heal) == (3, "kouzlo", 1)
    assert scenario.policy.options == tuple(scenario.rules.options) == ("dorazet",)
    assert list(scenario.gm.complications) == list(scenario.rules.complications) == ["cena"]
    assert list(written["rules"]["moves"]["ztec"]) == ["strong", "potize"]
    assert scenario.heroes[0].abilities[0].parameters == {"pouziti": 1}
    assert Scenario.from_data(written) == scenario
    varied = scenario.vary(
        {"Cíl.zbroj": 4, "zkušenost": 5, "PJ.NEPŘÍJEMNOSTI.cena": 2, "Válečník.schopnosti.0.použití": 2}
    )
    assert (varied.foes[0].armour, varied.values["zkusenost"], varied.gm.complications) == (4, 5, {"cena": 2})
    assert varied.heroes[0].abilities[0].parameters == {"pouziti": 2}


def test_a_kind_of_harm_is_resisted_by_its_czech_name():
    def taken(against):
        hero = {"use": "valecnik", "abilities": [{"use": "resistance", "against": against}]}
        fight = {"heroes": [hero], "foes": [{"use": "goblin", "harm_kind": "fire"}], "policy": "steady"}
        return dracak.solve(fight)["taken"].value

    assert taken("oheň") == taken("fire") < taken("mráz")


def test_only_a_presets_title_is_translated_and_never_in_what_is_saved():
    own = {"use": "bog", "foes": ["wolf"], "title": "The bog"}
    result = dracak.simulate("expedition", 10, seed=1, policy="steady")
    with dracak.language("cs"):
        assert [title_of(dracak.load(each)) for each in ("bažina", own)] == ["Bažina", "The bog"]
        fights = fights_of(result.scenario)
        assert list(result.encounters) == list(fights) == [*map(title_of, fights.values())]
        assert list(fights) == ["Vlci", "Přepadení", "Jáma"]
        assert "Vlci" not in json.dumps(result.to_dict())


def test_quoting_keys_changes_nothing_else():
    text = 'a = """\nž = 1\n""" # ž = 1\n[[ ž.b ]]\nx = { 10+ = "ž = 1", \'ř\'.č = [1, +2] }\n'
    assert quoted_keys(text) == text.replace("ž.b", '"ž".b').replace("10+", '"10+"').replace("č", '"č"')
    assert "need quotation marks" in refusal(loaded, "nepřátelé = [Skřet]")


# Mistakes

ENGLISH = re.compile(
    r"\b(the|an|is|are|of|or|and|not|must|has|it|its|with|from|add|write|like|unknown|row|line|column|sheet|should"
    r"|heroes|foes|rules|weapon|armour|abilities|policy|options|only_if|harm|hit|give|values|level|advantage)\b"
)


def ability(keys):
    return f'hrdinové = [{{ vzor = "válečník", schopnosti = [{{ název = "Rána", {keys} }}] }}]'


def trigger(keys):
    return ability(f"spouštěče = [{{ {keys} }}]")


def foe(keys):
    return f'nepřátelé = [{{ vzor = "skřet", {keys} }}]'


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("zkušenost = 0,5", "řádek 2: desetinná čárka"),
        ("styl hry = 1", "mezera v klíči"),
        ("[domácí pravidla]", "mezera v klíči"),
        ("§ = 1", "řádek 2"),
        (foe("zbarň = 1"), "nepřátelé.0.zbarn: klíč „zbarn“ tu neexistuje; nemysleli jste „zbraň“?"),
        (foe("zbroj = 1, armor = 2"), "zadán dvakrát"),
        (foe("zkušenost = 1"), "nad první [nadpis]"),
        (foe("zbroj = -1"), "nepřátelé.0.zbroj: musí být celé číslo od 0"),
        (foe('zbraň = "2k6!"'), "explodující kostky"),
        (foe('zbraň = "900k6"'), "překračuje limit"),
        (foe('chování = "prhá"'), "nemysleli jste „prchá“? Na výběr je: bojuje, prchá, bezbranný"),
        (foe('pevný_stupeň = "snad"'), "true (ano)"),
        (foe("zranění = 3"), "nepřátelé.0.políčka_zranění: musí být tabulka"),
        (foe('nejlepší_postavení = "ROVNÉ", postavení = "VÝHODNÉ"'), "postavení „VÝHODNÉ“ je mimo meze"),
        (foe('zbroj = "úroveň / 2"'), "vychází 0.5, ale musí být celé číslo od 0 do 1000000; zaokrouhlete"),
        (foe('zbroj = "úrovn + 1"'), "nemysleli jste „úroveň“"),
        (foe('zbroj = "úroveň +"'), "vzorec smí obsahovat"),
        (foe('schopnosti = [{ vzor = "jed", kola = 0 }]'), "počet_kol: musí být"),
        (foe('schopnosti = ["přehod"]'), "schopnost „přehod“ má použití_za"),
        ('nepřátelé = ["skřeti"]', "nemysleli jste „skřet“"),
        ('nepřátelé = ["válečník"]', "patří do oddílu hrdinové"),
        ('nepřátelé = ["nic.toml"]', "takový soubor neexistuje"),
        ('nepřátelé = [{ jméno = "A" }]', "nepřátelé.0.zbraň: chybí"),
        ('PJ = "krutý"', "PJ.styl"),
        ("PJ.tvrdé_tahy.zraneí = 1", "nemysleli jste „zranění“"),
        ('styl_hry.volby = ["dorazet", "kryt"]', "nemysleli jste „krýt se“"),
        ('styl_hry.záměry = ["ustoupit z boje"]', "ústup = true"),
        ("styl_hry.když = [{ zbývá_kol = 1 }]", "styl_hry.když.0.zbývá_kol: nemůže nikdy platit"),
        ("pravidla.práh_7-9 = 11", "domácí_pravidla.práh_7-9: 11 je více"),
        ('pravidla.volby.krýt_se.volby = ["krýt se"]', "volby.krýt_se -> volby.krýt_se"),
        ('optimalizace.zakázat = ["létat"]', "dorážet"),
        ('tažení.léčení = "-1"', '"úplně"'),
        (ability("použití = 1"), "spouštěče: chybí"),
        (trigger('kdy = "vždy", léčení = 1'), 'léčení nemůže při kdy = "vždy" nikdy nastat'),
        (trigger('kdy = "hod", počet_kol = 1, hod = 1'), "bez klíče dá_stav"),
        (trigger('kdy = "konec kola", na_koho = "protivník", ZÁSAH = 1'), "není žádný protivník"),
        (trigger('kdy = "hod", hod = 1, cena.použití = 1'), "přidejte použití = 1"),
        (trigger('kdy = "hod", hod = 1, jen_když.má_stav = "x"'), "stav „x“ tu neexistuje"),
        (trigger('kdy = "hod", dá_stav = "x", vrstvy = 0'), "spouštěče.0.vrstvy: "),
    ],
)
def test_a_mistake_in_a_file_is_told_in_czech(text, told, in_czech):
    message = refusal(loaded, f'vzor = "souboj"\n{text}')
    assert told in message
    assert not ENGLISH.search(message.removeprefix("scenario"))


@pytest.mark.parametrize(
    "action",
    [
        lambda: dracak.load("soubj"),
        lambda: dracak.load("duel", {"hrdinové.5.zbraň": 1}),
        lambda: dracak.load("duel", {"Nikdo.zbraň": 1}),
        lambda: dracak.load("duel", {"Skřet.zbroj.x": 1}),
        lambda: dracak.load("duel", {"Skřet.vzor": "vlk"}),
        lambda: dracak.load("duel", {"průběh.0.přepadení": True}),
        lambda: dracak.simulate("duel", 0),
        lambda: dracak.solve("duel", policy="steady", budget=FULL_BUDGET._replace(states=3)),
        lambda: dracak.open_result(__file__),
        lambda: load_game(parse_toml(GAME, "hra"), {"úrovně": []}),
        lambda: load_game(parse_toml(GAME, "hra"), {"Vlk.zbroj": -1}),
        lambda: load_game(parse_toml(GAME.replace("+ 1", "- 1"), "hra")),
        lambda: write_whole(ROOT / "není" / "x.csv", b""),
    ],
)
def test_any_other_mistake_is_told_in_czech(action, in_czech):
    assert not ENGLISH.search(refusal(action))


def test_the_places_of_problems_stay_english(in_czech):
    with pytest.raises(dracak.InputError) as caught:
        loaded('vzor = "souboj"\n' + foe("zbroj = -1"))
    assert [place for place, _message in caught.value.problems] == ["foes.0.armour"]
    assert why_not(OSError(errno.ENOSPC, "No space left on device")) == "disk je plný"


def test_a_sheet_is_spoken_of_in_the_language_of_the_moment(tmp_path):
    (tmp_path / "a.csv").write_text(
        "Jméno;Zbraň;Výdrž;Barva;Postoj\nVlk;2;3;šedá;bezbranný\nRys;2;-1", encoding="utf-8"
    )
    (tmp_path / "b.csv").write_text("Jméno;Zbraň;Výdrž;Zbrj\nVlk;2;3;1", encoding="utf-8")

    def told(language, name):
        with dracak.language(language), warnings.catch_warnings(record=True, action="always") as caught:
            message = refusal(dracak.load, {"use": "duel", "foes": [str(tmp_path / name)]})
        return " ".join([message, *(str(each.message) for each in caught)])

    assert re.search("row 3, column C .*columns passed over", told("en", "a.csv"))
    assert re.search("řádek 3, sloupec C .*vynechané sloupce: 'Barva'", told("cs", "a.csv"))
    assert "nemysleli jste „zbroj“" in told("cs", "b.csv")


def test_progress_is_told_in_czech(in_czech):
    told = set()
    dracak.simulate("duel", 10, seed=1, policy="steady", progress=lambda what, _done, _all: told.add(what))
    assert told == {"boje", "tažení"}
