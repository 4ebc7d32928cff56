"""A change made through a form is the change that `vary` makes, and the file stays the designer's."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dracak
from dracak.confinement import confined_to
from dracak.editing import folders
from dracak.editing.drafts import Draft, unsaved_in
from dracak.editing.edits import with_changes, with_value, without_amendments
from dracak.editing.lines import line_of
from dracak.editing.offers import first_value
from dracak.editing.reading import read
from dracak.editing.shapes import GAME, SCENARIO, Shape, fields_of, leaves, shape_at
from dracak.editing.typed import as_typed, from_typed, stepped
from dracak.editing.watching import Pick
from dracak.present.games.workbook import starter_workbook
from dracak.scenario.paths import dotted
from dracak.scenario.presets import preset_text, starter_text
from support import AWKWARD_NAMES, CASES, refusal

HERE = Path("fight.toml")
with dracak.language("cs"):
    CZECH_STARTER = starter_text()
TEXTS = [starter_text(), CZECH_STARTER, 'use = "party"\n']
TEXTS += [preset_text("scenarios", name) for name in dracak.preset_names()]
TEXTS += [(CASES / name).read_text(encoding="utf-8") for name in ("house-rules.toml", "abilities/05.toml")]


def edited(text, *edits, path=HERE):
    for keys, value in edits:
        text = with_value(read(text, path), keys, value)
    return text


def comments(text):
    return [line[line.index("#") :] for line in text.splitlines() if "# " in line]


def without_titles(data):
    return {key: without_titles(own) for key, own in data.items() if key != "title"} if isinstance(data, dict) else data


def every_shape(shape, seen):
    yield shape
    if shape.item:
        yield from every_shape(shape.item, seen)
    elif shape.table and shape.table not in seen:
        seen.add(shape.table)
        for own in fields_of(shape).values():
            yield from every_shape(own, seen)


@settings(max_examples=80)
@given(st.sampled_from(TEXTS), st.data())
def test_an_edit_means_what_vary_means_and_keeps_every_comment(text, data):
    for _ in range(2):
        reading = read(text, HERE)
        numbers = [(keys, own, value) for keys, own, value in leaves(reading.in_force, SCENARIO) if own.kind == "whole"]
        keys, shape, value = data.draw(st.sampled_from([each for each in numbers if each[0] != ("format",)]))
        if (value := stepped(value, shape, 1)) is None:
            return
        after = read(with_value(reading, keys, value), HERE)
        assert comments(after.text) == comments(text)
        try:
            expected = reading.subject.vary({dotted(keys): value})
        except dracak.InputError:
            assert after.error
            return
        if (gone := expected.title != after.subject.title) or keys[-1] != "skill":
            assert without_titles(after.subject.in_full()) == without_titles(expected.in_full()), gone
        text = after.text


def test_a_number_changes_in_its_own_line_and_nothing_else_does():
    text = edited(starter_text(), (("heroes", 0, "stats", "SIL"), 3))
    assert text == starter_text().replace("SIL = 2", "SIL = 3")


def test_a_new_key_goes_under_its_table_and_not_under_the_next_ones_comment():
    lines = edited(starter_text(), (("heroes", 0, "piercing"), 1)).splitlines()
    assert lines[lines.index("piercing = 1") - 1].startswith("wounds = { light = 3")


def test_a_file_with_czech_keys_is_changed_at_its_czech_key():
    text = edited(CZECH_STARTER, (("foes", 0, "armour"), 4))
    assert "armour" not in text
    assert read(text, HERE).subject.foes[0].armour == 4


def test_a_preset_stays_a_preset():
    text = edited(preset_text("scenarios", "duel"), (("foes", 0, "weapon"), 2), (("foes", 1), "wolf"))
    assert '{use = "orc", weapon = 2}' in text
    assert [foe.name for foe in read(text, HERE).subject.foes] == ["Skřet", "Vlk"]


def test_what_a_preset_brought_can_be_taken_away():
    text = 'heroes = ["valecnik"]\nfoes = ["dragon"]\n'
    dragon = read(text, HERE).subject.foes[0]
    assert dragon.worst_position != "disadvantage"
    after = read(edited(text, (("foes", 0, "worst_position"), None)), HERE).subject.foes[0]
    assert after.model_dump() == dragon.model_dump() | {"worst_position": "disadvantage"}


def test_removing_a_table_keeps_the_comments_that_follow_it():
    text = edited(starter_text(), (("foes", 1), "wolf"), (("foes", 0), None), (("campaign",), None))
    standing_alone = [line for line in starter_text().splitlines() if line.startswith("#")]
    assert [line for line in text.splitlines() if line.startswith("#")] == standing_alone
    assert [foe.name for foe in read(text, HERE).subject.foes] == ["Vlk"]


def test_a_comment_stays_above_its_own_foe_when_another_is_removed():
    foes = "".join(f'\n# about {name}\n[[foes]]\nuse = "{name}"\n' for name in ("wolf", "orc", "goblin"))
    text = edited(f'# A fight.\n[[heroes]]\nuse = "valecnik"\n{foes}', (("foes", 0), None), (("heroes", 0), None))
    assert '\n\n# about orc\n[[foes]]\nuse = "orc"\n' in text
    assert text.startswith("# A fight.")


def test_saving_keeps_the_files_line_endings_and_mark(tmp_path):
    (file := tmp_path / "a.toml").write_bytes(b"\xef\xbb\xbfa = 1\r\n")
    (draft := Draft.open(tmp_path, "a.toml")).change("a = 2\n")
    draft.save()
    assert file.read_bytes() == b"\xef\xbb\xbfa = 2\r\n"


def test_the_fight_on_screen_follows_a_monster_that_is_renamed():
    game = dracak.load_game({"classes": ["valecnik"], "bestiary": ["goblin", "bandit", "troll"], "parties": 1})
    renamed = game.vary({"Troll.name": "Obr"})
    assert Pick(monster="Troll").carried(game, renamed).fitted_to(renamed).monster == "Obr"


@pytest.mark.parametrize("text", TEXTS[:4])
def test_one_harm_track_takes_the_place_of_the_other(text):
    hero = read(pooled := edited(text, (("heroes", 0, "endurance"), 7)), HERE).subject.heroes[0]
    assert (hero.endurance, hero.wounds) == (7, None)
    hero = read(edited(pooled, (("heroes", 0, "wounds"), {"light": 1, "heavy": 1})), HERE).subject.heroes[0]
    assert (hero.endurance, hero.capacity) == (None, 4)


def test_one_weight_of_the_gm_leaves_the_others_as_they_were():
    scenario = read(edited(starter_text(), (("gm", "idle", "clash"), 5)), HERE).subject
    assert scenario.gm_weights()["idle"] == {"danger": 2, "clash": 5, "move": 1}


@pytest.mark.parametrize("name", [*AWKWARD_NAMES, 'a "b" \\ # c'])
def test_any_name_comes_back_as_it_was_typed(name):
    assert read(edited(starter_text(), (("heroes", 0, "name"), name)), HERE).subject.heroes[0].name == name


def test_a_wrong_value_is_kept_and_has_its_place_and_its_line():
    reading = read(edited(starter_text(), (("foes", 0, "armour"), -3)), HERE)
    ((place, _message),) = reading.problems
    assert (place, reading.data["foes"][0]["armour"]) == ("foes.0.armour", -3)
    assert reading.text.splitlines()[line_of(reading, place) - 1] == "armour = -3"
    assert read(edited(reading.text, (("foes", 0, "armour"), 1)), HERE).text == starter_text()


@pytest.mark.parametrize("code", ["en", "cs"])
def test_a_slip_of_syntax_has_its_line(code):
    with dracak.language(code):
        reading = read('heroes = ["valecnik"]\nfoes = orc\n', HERE)
    assert (reading.data, line_of(reading, reading.problems[0][0])) == (None, 2)


def test_every_key_has_a_control_of_its_kind_and_a_description():
    open_ended = [each for root in (SCENARIO, GAME) for each in every_shape(root, set()) if each.kind == "any"]
    assert len(open_ended) == 2  # A game's parties, and the foes of its situations.
    tables = {each.table for root in (SCENARIO, GAME) for each in every_shape(root, set()) if each.table}
    keys = {(table, key): own for table in tables for key, own in fields_of(Shape("table", table)).items()}
    assert [key for key, own in keys.items() if not own.description] == []


@pytest.mark.parametrize(
    "keys",
    [
        ("heroes", 1), ("foes", 1), ("script", 0), ("objective",), ("foes", 0, "morale"), ("heroes", 0, "policy"),
        ("heroes", 0, "rules"), ("heroes", 0, "abilities", 0), ("campaign", "encounters", 0), ("policy", "when", 0),
        ("rules", "bands", "new"), ("values", "new"),
    ],
    ids=dotted,
)  # fmt: skip
def test_whatever_a_form_adds_is_valid_at_once(keys):
    reading = read(edited(starter_text(), (keys, first_value(shape_at(SCENARIO, keys), "new"))), HERE)
    assert reading.error is None
    assert reading.text != starter_text()


def test_a_parameter_of_an_ability_is_shaped_like_the_place_that_uses_it():
    reading = read('heroes = ["valecnik"]\nfoes = [{ use = "orc", abilities = ["breath"] }]', HERE)
    keys = ("foes", 0, "abilities", 0)
    fields = fields_of(shape_at(SCENARIO, keys), reading.data["foes"][0]["abilities"][0])
    assert (fields["every"].kind, fields["stat"].choices[0]) == ("whole", "SIL")
    assert '{use = "breath", every = 3}' in with_value(reading, (*keys, "every"), 3)


@pytest.mark.parametrize(
    ("typed", "kind", "value"),
    [
        ("35", "chance", 0.35), ("7,5 %", "chance", 0.075), ("−2", "whole", -2), ("0,5", "number", 0.5),
        ("1k6", "whole", "1k6"), ("1.000", "whole", "1.000"), ("level + 1", "whole", "level + 1"), (" ", "whole", None),
        ("12", "text", "12"), ("1, 3", "list", [1, 3]), ("1..4", "list", "1..4"),
    ],
)  # fmt: skip
def test_what_is_typed_in_a_box(typed, kind, value):
    assert from_typed(typed, Shape(kind)) == value
    assert from_typed(as_typed(value, Shape(kind)), Shape(kind)) == value


def test_a_suggestion_is_written_as_vary_makes_it():
    changes = {"heroes.*.weapon": 3, "Lapka.endurance": 5, "policy": "guarded", "rules.options.cover.taken": -2}
    reading = read(starter_text(), HERE)
    after = read(with_changes(reading, changes), HERE)
    assert after.subject.in_full() == reading.subject.vary(changes).in_full()


def test_one_row_of_a_whole_sheet_is_changed_and_all_still_follow_the_sheet(tmp_path):
    (sheet := tmp_path / "foes.csv").write_text("Name,Weapon,HP\nVlk,1,3\nMedvěd,2,8\n", encoding="utf-8")
    path = tmp_path / "fight.toml"
    text = edited('heroes = ["valecnik"]\nfoes = "foes.csv"\n', (("foes", 1, "weapon"), 4), path=path)
    sheet.write_text("Name,Weapon,HP\nVlk,1,30\nMedvěd,2,9\n", encoding="utf-8")
    assert [(foe.weapon.bonus, foe.endurance) for foe in read(text, path).subject.foes] == [(1, 30), (4, 9)]


def test_a_game_is_changed_beside_its_workbook(tmp_path):
    (tmp_path / "game.xlsx").write_bytes(content := starter_workbook("game.xlsx"))
    draft = folders.draft_of(tmp_path, "game.xlsx")
    reading = read(draft.text, draft.path)
    changes = {"Goblin.armour": 2, "Válečník.stats.CHA": "level", "Zloděj.endurance": 9, "rules.trauma": 0}
    draft.change(with_changes(reading, changes))
    draft.change(
        edited(draft.text, (("bestiary", 1, "name"), "Skřítek"), (("bestiary", 1, "piercing"), 1), path=draft.path)
    )
    draft.save()
    expected = reading.subject.vary(changes | {"Goblin.piercing": 1}).vary({"Goblin.name": "Skřítek"})
    assert dracak.load_game(draft.path).at(3).in_full() == expected.at(3).in_full()
    assert len(draft.text) < 400
    assert (tmp_path / "game.xlsx").read_bytes() == content
    assert folders.draft_of(tmp_path, "game.xlsx").text == draft.text
    reading = read(draft.text, draft.path)
    assert read(without_amendments(reading, ("bestiary", 1)), draft.path).subject.monster("Goblin", 1).armour == 0
    assert "workbook" in refusal(with_value, reading, ("bestiary", 0), None)


def test_a_games_mistake_has_its_place_and_a_change_to_nobody_is_refused():
    reading = read('use = "example"\n[changes]\nGoblin = { armour = -1 }', HERE)
    assert [place for place, _message in reading.problems] == ["bestiary.1.armour"]
    assert "did you mean 'Goblin'" in refusal(
        dracak.load_game, {"use": "example", "changes": {"Gobiln": {"armour": 1}}}
    )
    assert dracak.load_game({"vzor": "example", "změny": {"goblin": {"zbroj": 3}}}).monster("Goblin", 1).armour == 3


def test_a_draft_outlasts_a_restart_with_its_start_and_its_undo(tmp_path):
    (tmp_path / "a.toml").write_text("one")
    draft = Draft.open(tmp_path, "a.toml")
    for text in ("two", "three"):
        draft.change(text)
    again = Draft.open(tmp_path, "a.toml")
    assert (again.text, again.start, again.is_saved, unsaved_in(tmp_path)) == ("three", "one", False, ["a.toml"])
    again.undo()
    assert (again.text, (tmp_path / "a.toml").read_text()) == ("two", "one")
    again.redo()
    again.save()
    assert ((tmp_path / "a.toml").read_text(), unsaved_in(tmp_path)) == ("three", [])


def test_work_that_was_saved_starts_anew_from_the_file(tmp_path):
    (file := tmp_path / "a.toml").write_text("one")
    (draft := Draft.open(tmp_path, "a.toml")).change("two")
    draft.save()
    file.write_text("three")
    again = Draft.open(tmp_path, "a.toml")
    assert (again.text, again.start, again.earlier) == ("three", "three", ["one", "two"])


def test_a_draft_is_not_written_through_a_link(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    (folder / ".dracak").symlink_to(tmp_path)
    assert "link" in refusal(folders.example_draft, folder, "duel")
    assert list(tmp_path.iterdir()) == [folder]


def test_a_file_changed_outside_is_never_overwritten_and_neither_version_is_lost(tmp_path):
    (file := tmp_path / "a.toml").write_text("one")
    (draft := Draft.open(tmp_path, "a.toml")).change("mine")
    file.write_text("theirs")
    assert "another program" in refusal(draft.save)
    assert "exists" in refusal(draft.save_as, "a.toml")
    draft.take_the_file()
    assert (draft.text, draft.is_saved, file.read_text()) == ("theirs", True, "theirs")
    draft.undo()
    assert draft.text == "mine"


def test_new_work_takes_no_name_that_is_in_use(tmp_path):
    (tmp_path / "duel.toml").write_text("mine")
    assert folders.example_draft(tmp_path, "duel").name == "duel-2.toml"
    assert folders.copied_in(tmp_path, "duel.toml", b"other") == "duel-3.toml"
    assert folders.copied_in(tmp_path, "../duel.toml", b"mine") == "duel.toml"


@pytest.mark.parametrize(
    "name", ["../out.toml", "/tmp/out.toml", ".dracak/a.toml", "a.py", "link/out.toml", "C:\\a.toml"]
)
def test_a_name_from_a_page_stays_in_the_folder(tmp_path, name):
    (folder := tmp_path / "folder").mkdir()
    (folder / "link").symlink_to(tmp_path)
    with confined_to(folder):
        assert "folder" in refusal(folders.checked_name, folder, name)


@pytest.mark.parametrize("use", ["../foe.toml", "../foes.csv#Vlk", "link/foe.toml"])
def test_a_file_uses_nothing_outside_the_folder(tmp_path, use):
    (tmp_path / "foe.toml").write_text('name = "Vlk"\nweapon = 1\nendurance = 3')
    (tmp_path / "foes.csv").write_text("Name,Weapon,HP\nVlk,1,3\n")
    (folder := tmp_path / "folder").mkdir()
    (folder / "link").symlink_to(tmp_path)
    text = f'heroes = ["valecnik"]\nfoes = ["{use}"]'
    assert read(text, folder / "fight.toml").error is None
    with confined_to(folder):
        assert "outside the app's folder" in str(read(text, folder / "fight.toml").error)
