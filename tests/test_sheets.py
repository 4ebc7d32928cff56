"""Heroes and foes from spreadsheets, as people keep them."""

import csv
import datetime
import io
import warnings
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

import dracak
from support import refusal, run

pytestmark = pytest.mark.filterwarnings("ignore::dracak.PassedOver")

HEADER = ["Name", "Weapon", "Armour", "Light wounds", "Heavy wounds", "Abilities"]
CZECH = ["Jméno", "Zbraň", "Zbroj", "Lehká zranění", "Těžká zranění", "Schopnosti"]
ROWS = [["Skřet", 3, 1, 1, 1, ""], ["Šťavnatý žížalák", "1d3", 0, 2, 2, "rage, venom(strength=2, rounds=3)"]]
MEANT = [
    {"name": "Skřet", "weapon": 3, "armour": 1, "wounds": {"light": 1, "heavy": 1}},
    {"name": "Šťavnatý žížalák", "weapon": "1d3", "wounds": {"light": 2, "heavy": 2}}
    | {"abilities": ["rage", {"use": "venom", "strength": 2, "rounds": 3}]},
]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def as_csv(rows, name="foes.csv", encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    with open(name, "wb") as file:
        file.write(text.getvalue().encode(encoding))
    return name


def as_book(sheets, name="book.xlsx"):
    with pd.ExcelWriter(name, engine="odf" if name.endswith("ods") else "openpyxl") as book:
        for title, rows in sheets.items():
            pd.DataFrame(rows).to_excel(book, sheet_name=title, header=False, index=False)
    return name


def foes_in(source):
    return dracak.load({"heroes": "valecnik", "foes": source}).foes


def heroes_in(source, **changes):
    return dracak.load({"heroes": source, "foes": "orc"}, changes).heroes


def each_cell(change):
    return [HEADER, *([name, *map(change, numbers), abilities] for name, *numbers, abilities in ROWS)]


KEPT = {
    "clean": lambda: as_csv([HEADER, *ROWS]),
    "Czech Excel": lambda: as_csv([CZECH, *ROWS], encoding="cp1250", delimiter=";"),
    "UTF-8 with a mark": lambda: as_csv([CZECH, *ROWS], encoding="utf-8-sig", quoting=csv.QUOTE_ALL),
    "Unicode text": lambda: as_csv([CZECH, *ROWS], encoding="utf-16", delimiter="\t"),
    "any case and stray spaces": lambda: as_csv([[f" {each.upper()}:\xa0" for each in CZECH], *ROWS]),
    "a title and empty rows": lambda: as_csv(
        [["sep=;"], ["Bestiář, 2. vydání"], [], HEADER, [""] * 6, *ROWS, []], delimiter=";"
    ),
    "decimal commas": lambda: as_csv(each_cell(lambda n: f"{n},0" if isinstance(n, int) else n), delimiter=";"),
    "exponents": lambda: as_csv(each_cell(lambda n: f"{n:.2E}" if isinstance(n, int) else n)),
    "dashes for nothing": lambda: as_csv(each_cell(lambda n: n or "–")),
    "a subheading, a total and the header again": lambda: as_csv(
        [HEADER, ["Greenskins"], ROWS[0], HEADER, ROWS[1], ["Celkem", 3, 1, 3, 3]]
    ),
    "other columns, in any order": lambda: as_csv([["Notes", *HEADER[::-1]], *(["x", *row[::-1]] for row in ROWS)]),
    "xlsx": lambda: as_book(
        {"Notes": [["Read me"]], "List1": [["Title"], [], [None, *CZECH], *([None, *r] for r in ROWS)]}
    ),
    "ods": lambda: as_book({"Bestiář": [["Title"], CZECH, [], *ROWS]}, "book.ods"),
}


@pytest.mark.parametrize("kept", KEPT)
def test_a_sheet_as_people_keep_it_is_the_clean_one(kept):
    assert foes_in(KEPT[kept]()) == foes_in(MEANT)


@pytest.mark.parametrize(
    ("damage", "weapon", "piercing"),
    [
        ("d8+2 damage, 1 piercing", "1d8+2", 1),
        ("d6+1 damage 1 piercing", "1d6+1", 1),
        ("b[2d10]+2 damage", "2d10kh1+2", 0),
        ("d10 damage, ignores armor", "1d10", 1000),
        ("d6 Damage (ignores armour)", "1d6", 1000),
        ("Bite (d8+1 damage, 2 piercing)", "1d8+1", 2),
        ("k8+2, průraznost 1", "1d8+2", 1),
        ("2 ignoruje zbroj", 2, 1000),
        ("5 (1k6 + 2)", "1d6+2", 0),
        ("=1d6 + level", "1d6+1", 0),
    ],
)
def test_damage_as_books_print_it(damage, weapon, piercing):
    sheet = as_csv([["Monster", "Weapon", "Damage", "HP", "Armor"], ["Orc", "cleaver", damage, "7 HP", "1 armor"]])
    meant = {"name": "Orc", "weapon": weapon, "piercing": piercing, "endurance": 7, "armour": 1}
    assert foes_in(sheet) == foes_in([meant])


def test_a_row_serves_wherever_a_preset_does():
    as_book({"Heroes": [["Class", "SIL", "Weapon", "HP"], ["Skřet", 2, 1, "3 + SIL"]], "Monsters": [HEADER, *ROWS]})
    scenario = dracak.load({"heroes": "book.xlsx#skret", "foes": [{"use": "book.xlsx#Skřet", "count": 2}]})
    assert (scenario.heroes[0].endurance, scenario.foes[0].weapon.bonus, scenario.foes[0].count) == (5, 3, 2)
    assert scenario.vary({"foes.0": "book.xlsx#Monsters/Šťavnatý žížalák"}).foes == foes_in(MEANT[1:])
    assert [foe.count for foe in foes_in([{"use": "book.xlsx#Monsters", "count": 3}, "wolf"])] == [3, 3, 1]
    study = dracak.matrix(heroes=["book.xlsx"], foes=["book.xlsx"], counts=[1], policies="guarded")
    assert list(study.foe) == [row[0] for row in ROWS]
    assert "did you mean 'Skřet'" in refusal(foes_in, "book.xlsx#Skrett")


def test_a_class_may_have_a_row_for_each_level():
    rows = [
        ["Povolání", "Úroveň", "SIL", "Zbraň", "Životy", "Schopnosti"],
        ["Rek", 1, 1, "k4", "4 + SIL", "burst"],
        ["", 2, "", "k6", "", ""],
        ["Rek", 4, 2, "", 9, "burst(uses=2), rage"],
    ]
    each = [heroes_in(as_csv(rows), level=level)[0] for level in (1, 3, 4, 9)]
    assert [(str(hero.weapon), hero.endurance) for hero in each] == [("1d4", 5), ("1d6", 5), ("1d6", 9), ("1d6", 9)]
    assert [[(one.name, one.uses) for one in hero.abilities] for hero in each[1:3]] == [
        [("burst", 1)],
        [("burst", 2), ("rage", None)],
    ]


@pytest.mark.parametrize(
    "typed", ["cleave from level 3", "cleave (level 3)", "cleave od úrovně 3", "cleave od 3. úrovně"]
)
def test_an_ability_from_a_level(typed):
    sheet = as_csv([["Name", "Weapon", "HP", "Abilities"], ["Rek", 2, 5, typed]])
    assert [len(heroes_in(sheet, level=level)[0].abilities) for level in (2, 3)] == [0, 1]


def test_a_spreadsheets_formula_is_read_by_its_value_and_never_as_empty():
    def saved(*value):
        with xlsxwriter.Workbook("book.xlsx") as book:
            sheet = book.add_worksheet("Foes")
            sheet.write_row(0, 0, ["Name", "Weapon", "HP", "Armour"])
            sheet.write_row(1, 0, ["Orc", 2, 5])
            sheet.write_formula(1, 3, "=B2-1", None, *value)
        return "book.xlsx"

    assert foes_in(saved(1))[0].armour == 1
    assert "sheet Foes, row 2, column D (Armour): holds the error #REF!" in refusal(foes_in, saved("#REF!"))
    assert "column D (Armour): holds a formula that was never worked out" in refusal(foes_in, saved())
    by_a_script = as_book({"Foes": [["Name", "Weapon", "HP", "Armour"], ["Orc", 2, 5, "=B2-1"]]}, "script.xlsx")
    assert "never worked out" in refusal(foes_in, by_a_script)


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        (1, "1-6", "column B (Weapon): '1-6' is not dice"),
        (1, "d8 fire damage", "column B (Weapon): 'd8 fire damage' is not damage"),
        (1, "", "column B (Weapon): is needed"),
        (2, 1.5, "column C (Armour): must be a whole number"),
        (2, "1,000", "column C (Armour): '1,000' is ambiguous"),
        (2, "chain", "column C (Armour): 'chain' is no number"),
        (2, "level - 2", "column C (Armour): 'level - 2' comes to -1"),
        (3, datetime.date(2020, 2, 1), "column D (Light wounds): holds a date"),
        (5, "rgae", "column F (Abilities): unknown preset 'rgae'"),
        (5, "venom(rounds=0)", "column F (Abilities): rounds: must be"),
        (5, "venom(2)", "column F (Abilities): 'venom(2)' needs a name"),
        (0, "", "column A (Name): is needed"),
    ],
)
def test_a_bad_cell_is_named_by_sheet_row_and_column(column, cell, message):
    row = [*ROWS[1][:column], cell, *ROWS[1][column + 1 :]]
    book = as_book({"Bestiář": [["Title"], HEADER, ROWS[0], row]})
    assert f"book.xlsx: sheet Bestiář, row 4, {message}" in refusal(foes_in, book)
    assert foes_in("book.xlsx#Skřet") == foes_in(MEANT[:1])


@pytest.mark.parametrize(
    ("heading", "message"),
    [("Armr", "did you mean 'armour'"), ("Zbroi", "'armour'"), ("AC", "'armour'"), ("Dmg", "says the same as")],
)
def test_a_heading_that_looks_like_ours_is_an_error(heading, message):
    assert message in refusal(foes_in, as_csv([[*HEADER[:2], heading, *HEADER[3:]], *ROWS]))


def test_what_is_not_used_is_named():
    as_csv([[*HEADER, "Tags", "Range", "XP"], *([*row, "a", "b", 1] for row in ROWS), ["To do: more"]])
    with warnings.catch_warnings(record=True, action="always") as told:
        foes_in("foes.csv")
    assert [str(each.message) for each in told] == [
        "foes.csv: columns passed over: 'Tags', 'Range', 'XP'",
        "foes.csv: rows passed over as headings, notes or totals: 4",
    ]
    assert run("solve", "duel", "--set", "foes.0=foes.csv#Skřet").stderr.startswith("foes.csv: columns passed over")


def test_files_that_are_no_sheet_get_a_message(tmp_path):
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 and no more")
    (tmp_path / "comma.csv").write_text("Name,HP,Damage\nOrc,5,d8 damage, 1 piercing\n")
    far = openpyxl.Workbook()
    far.active["A1"] = far.active["XFD1048576"] = 1
    far.save("far.xlsx")
    with zipfile.ZipFile("far.ods", "w") as archive:
        spaces = "".join(
            f' xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("table", "office")
        )
        cell = '<table:table-cell table:number-columns-repeated="999" office:value-type="float"/>'
        archive.writestr(
            "content.xml", f'<table:table-row{spaces} table:number-rows-repeated="99999">{cell}</table:table-row>'
        )
    messages = {
        "far.ods": "more than the limit",
        "broken.xlsx": "cannot be read as a workbook",
        "missing.ods": "no such file",
        "far.xlsx": "more than the limit",
        "comma.csv": "row 2: has more cells than there are headings",
        as_csv([], "empty.csv"): "no row of headings",
        as_csv([HEADER], "bare.csv"): "no rows below the headings",
        as_csv([HEADER[:3], ROWS[0][:3]], "harmless.csv"): "a column is needed for harm",
        as_book({"A": [HEADER, *ROWS], "B": [HEADER, *ROWS]}): "book.xlsx#A or book.xlsx#B",
        "book.xlsx#Skřet": "sheet A, row 2 and book.xlsx: sheet B, row 2",
    }
    assert {name: told for name, told in messages.items() if told not in refusal(foes_in, name)} == {}


@pytest.mark.parametrize("kept", ["clean", "xlsx"])
def test_an_output_never_replaces_a_designers_sheet(kept, tmp_path):
    before = (tmp_path / (name := KEPT[kept]())).read_bytes()
    study = dracak.exchange()
    assert "holds heroes or foes" in refusal(study.save, name)
    assert (tmp_path / name).read_bytes() == before
    assert study.save(study.save(f"other{name[-5:]}"))
