"""A whole game: its file, its four questions and its report. Small games, so that `solve` can check the figures."""

import json
import re
import shlex
from functools import cache

import openpyxl
import pytest
import tomli_w
from distributed import Client
from matplotlib.figure import Figure
from pypdf import PdfReader

import dracak
from dracak.cli.console import changes_of
from dracak.engine.sampling import sharing
from dracak.present.study_tables import captions, listings
from dracak.present.study_text import study_text
from dracak.present.terminal import as_text
from dracak.results.questions import chances_alone
from dracak.scenario.games.settings import GRADES
from dracak.studies import trials
from dracak.studies.games.arena import Arena
from dracak.studies.games.grades import counts_by_cell
from dracak.studies.games.spread import spread_of
from dracak.studies.grids import as_arguments
from dracak.studies.runner import running
from support import AWKWARD_NAMES, assert_within_error, refusal, run

QUIETLY = {"seed": 1, "workers": 1}
STATS = ("SIL", "OBR", "ODL", "INT", "CHA", "MAG")
ADA = {"name": "Ada", "stats": {"SIL": 1}, "weapon": 2, "endurance": "2 + level + ODL"}
GAME = {
    "classes": [ADA, ADA | {"name": "Ben", "stats": {"SIL": -1}}],
    "bestiary": [{"name": "Rat", "weapon": 1, "endurance": 1}, {"name": "Orc", "weapon": 1, "endurance": 4}],
    "policy": "guarded",
    "levels": [1, 2],
    "parties": [2],
    "most_foes": 3,
    "builds": {"points": 0, "lowest": -1, "highest": 1},
    "situations": [
        {"title": "Alone", "kind": "duel", "foes": "Orc"},
        {"title": "Camp", "kind": "pack", "foes": [{"use": "Orc", "count": 2}], "weight": 3},
    ],
}


def game(**changes):
    return dracak.load_game(GAME | changes)


def success(fight):
    result = dracak.solve(fight)
    return (result["win"].value + 1 - result["hero_out"].value) / 2


def estimate_in(row, name=""):
    return dracak.Figure.of_row(row, name).estimate


def shows(study):
    """Its text, once its chart, page and files have been made."""
    study.chart(Figure().add_subplot())
    assert "<table" in study._repr_html_()
    with dracak.language("cs"):
        czech = [*captions(study), *(each.words for each in study.about.suggestions)]
        czech += [cell for each in listings(study) for row in ([each.caption], each.header, *each.rows) for cell in row]
    assert [text for text in czech if re.search(r"\b(the|of|and|level|class|fault|pack|easy)\b|--set", text)] == []
    return as_text(study_text(study)).replace("\xa0", " ")


class TestLoading:
    @pytest.mark.parametrize("lang", ["en", "cs"])
    def test_the_workbook_to_fill_in_is_the_example_game(self, lang, tmp_path):
        assert run("init", "game.xlsx", "--lang", lang, cwd=tmp_path).returncode == 0
        written, example = dracak.load_game(tmp_path / "game.xlsx"), dracak.load_game()
        assert (len(written.classes), len(written.bestiary), written.levels) == (5, 30, (1, 2, 3, 4, 5))
        assert all(written.at(level).in_full() == example.at(level).in_full() for level in written.levels)
        assert not written.passed_over
        assert "already exists" in run("init", "game.xlsx", cwd=tmp_path).stderr
        assert "not one fight" in run("simulate", "game.xlsx", cwd=tmp_path).stderr

    def test_a_game_file_builds_on_a_workbook_and_its_values(self, tmp_path):
        book = openpyxl.Workbook()
        for title, rows in {
            "Povolání": [["Jméno", "SIL", "Zbraň", "Výdrž"], ["Ada", 1, 2, "základ + úroveň"]],
            "Bestiář": [["Jméno", "Zbraň", "Výdrž", "Počet"], ["Orc", 2, 4, 6]],
            "Hodnoty": [["Název", "Hodnota"], ["základ", 3]],
        }.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "hra.xlsx")
        (tmp_path / "new.toml").write_text('use = "hra.xlsx"\nlevels = "2..3"\nvalues.zaklad = 5\nrules.trauma = 0')
        old, new = (dracak.load_game(tmp_path / name) for name in ("hra.xlsx", "new.toml"))
        assert [(own.levels, own.hero("Ada", 3).endurance) for own in (old, new)] == [((1, 2, 3, 4, 5), 6), ((2, 3), 8)]
        fight = new.vary({"Orc.armour": 1, "difficulty.hard.defeat": 0.2}).fight(2, ["ada"], {"orc": 2})
        assert (fight.foes[0].count, fight.foes[0].armour, fight.rules.trauma) == (2, 1, 0)
        assert json.loads(run("check", "new.toml", "--json", cwd=tmp_path).stdout)["levels"].keys() == {"2", "3"}

    @pytest.mark.parametrize(
        ("changes", "message"),
        [
            ({"bestiary": []}, "bestiary: is needed"),
            ({"levles": 3}, "did you mean 'levels'"),
            ({"classes": [ADA, ADA]}, "Ada is there twice"),
            ({"classes": [ADA | {"endurance": "2 - level"}]}, "classes.Ada.endurance: '2 - level' comes to 0"),
            ({"values": {"level": 3}}, "like levels = [3]"),
            ({"parties": [["Ada", "Bem"]]}, "parties.0: unknown class 'Bem'"),
            ({"levels": "1..99"}, "more entries than the limit"),
            ({"difficulty": {"fair": {"hero_out": 0.9}}}, "must rise"),
            (
                {"situations": [{"title": "A", "kind": "pack", "foes": "Ork"}]},
                "situations.0.foes: unknown monster 'Ork'",
            ),
            ({"situations": [{"title": "A", "kind": "trap"}]}, "situations.0.foes: the heroes need something"),
            ({"situations": [{"title": "A", "kind": "duel", "levels": 1}]}, "none is met at level 2"),
        ],
    )
    def test_a_mistake_is_named(self, changes, message):
        assert message in refusal(game, **changes)

    @pytest.mark.parametrize(
        ("hero", "top"),
        [
            ({"endurance": 3}, 1),
            ({"endurance": "by_level(3, 4)"}, 2),
            ({"armour": "by_level(0, 1)"}, 5),
            ({"abilities": [{"use": "rage", "from_level": 7}]}, 7),
        ],
    )
    def test_levels_go_as_far_as_anything_changes(self, hero, top):
        assert game(classes=[ADA | hero], levels=None).levels == tuple(range(1, top + 1))

    def test_a_scenario_is_no_game(self):
        assert "not a game" in refusal(dracak.classes, "duel")
        assert "not a game" in refusal(dracak.report, GAME, against="duel")

    def test_the_usual_situations_roll_every_stat(self):
        situations = dracak.load_game().situations
        rolled = {entry["danger"]["stat"] for each in situations for entry in each.script}
        assert rolled | {each.objective["stat"] for each in situations if each.objective} == set(STATS)
        assert {each.kind for each in situations} == {"duel", "pack", "boss", "ambush", "trap", "objective"}


@cache
def encounters():
    return dracak.encounters(game(), fights=4000, **QUIETLY)


def true_grade(fight):
    result = dracak.solve(fight)
    out, defeat = result["hero_out"].value, 1 - result["win"].value
    return GRADES[sum(out >= a or defeat >= b for a, b in ((0.1, 0.02), (0.3, 0.1), (0.6, 0.3)))]


class TestEncounters:
    def test_each_count_has_its_true_grade(self):
        rows = encounters().to_dict("records")
        assert len(rows) == 4
        for row in rows:
            fights = [game().fight(row["level"], ["Ada", "Ben"], {row["monster"]: count}) for count in (1, 2, 3)]
            grades = [*map(true_grade, fights)]
            assert_within_error(estimate_in(row, "hero_out"), dracak.solve(fights[0])["hero_out"].value)
            starts = {name: row[f"{name}_from"] for name in GRADES if row[f"{name}_from"]}
            assert starts == {name: grades.index(name) + 1 for name in grades} or row["close"]
        assert sum(not row["close"] for row in rows) >= 3
        assert "Budget points" in shows(encounters())

    def test_the_budget_is_tried_on_groups_that_it_was_not_fitted_to(self):
        study = encounters()
        mixed, points = study.about.tables["mixed groups"], dict(zip(study.monster, study.points, strict=True))
        budgets = study.about.tables["budgets"].set_index("level")
        assert points["Rat"] < points["Orc"]
        assert len(mixed) >= 3
        for row in mixed.to_dict("records"):
            foes = {part[-3:]: int(part[0]) if "×" in part else 1 for part in row["group"].split(" + ")}
            total = sum(points[name] * count for name, count in foes.items())
            reached = sum(total >= budgets[f"{name}_from"][row["level"]] for name in GRADES[1:])
            assert (len(foes), row["points"], row["by_budget"]) == (2, total, GRADES[reached])
            assert row["close"] or row["difficulty"] == true_grade(game().fight(row["level"], ["Ada", "Ben"], foes))
        wrong = (mixed.difficulty != mixed.by_budget).mean()
        assert study.about.conclusions[1].facts["wrong"].value == pytest.approx(wrong)

    def test_a_mixed_group(self):
        study = dracak.encounters(game(), ["2x rat + Orc", {"Orc": 2}], **QUIETLY)
        assert list(study.group) == ["2× Rat + Orc"] * 2 + ["2× Orc"] * 2
        truth = dracak.solve(game().fight(1, ["Ada", "Ben"], {"Rat": 2, "Orc": 1}))["hero_out"].value
        assert_within_error(estimate_in(study.iloc[0], "hero_out"), truth)
        assert "2× Rat + Orc" in shows(study)
        assert "unknown monster 'Ork'" in refusal(dracak.encounters, game(), "2 Ork")

    def test_the_drill_finds_the_way_round_armour(self):
        armoured = {key: value for key, value in GAME.items() if key != "policy"} | {
            "bestiary": [{"name": "Crab", "weapon": 1, "armour": 5, "endurance": 4}],
            "levels": [2],
            "situations": [],
        }
        drilled, guarded = (
            dracak.encounters(own, "Crab", **QUIETLY) for own in (armoured, armoured | {"policy": "guarded"})
        )
        assert drilled.defeat_high[0] < 0.1 < 0.9 < guarded.defeat_low[0]


class TestClasses:
    def test_what_a_class_adds_is_the_party_with_it_less_the_party_without(self):
        study = dracak.classes(game(within=1), **QUIETLY)
        for row in study.to_dict("records"):
            name, level = row["class"], row["level"]
            other = "Ben" if name == "Ada" else "Ada"
            both, without = (success(game().fight(level, party, {"Orc": 2})) for party in (["Ada", "Ben"], [other]))
            alone = success(game().fight(level, [name], {"Orc": 1}))
            assert_within_error(estimate_in(row), alone if row["situation"] == "alone" else both - without)
        assert set(study.situation) == {"all", "pack", "alone"}
        assert shows(study).startswith("The classes are within")

    def test_the_bonuses_do_what_is_said(self):
        uneven = game(classes=[ADA, ADA | {"name": "Ben", "endurance": "level + ODL"}], levels=[3, 4])
        study = dracak.classes(uneven, **QUIETLY)
        mended = uneven.vary(changes_of(shlex.split(as_arguments(study.about.changes))[1::2]))

        def gap(own):
            alone = [[success(own.fight(level, [name], {"Orc": 2})) for name in own.classes] for level in own.levels]
            return max(max(each) - min(each) for each in alone)

        before, after = study.about.conclusions
        assert (before.what, after.what) == ("classes fault", "bonuses fine")
        assert_within_error(before.facts["gap"].estimate, gap(uneven))
        assert gap(mended) <= 0.05
        (suggestion,) = study.about.suggestions
        assert_within_error(suggestion.figure.estimate, gap(dracak.load_game(uneven, suggestion.changes)))

    def test_twins_tie_exactly(self):
        study = dracak.classes(game(classes=[ADA, ADA | {"name": "Ben"}]), **QUIETLY)
        assert study.groupby(["level", "situation"]).value.nunique().eq(1).all()

    def test_situations_are_scaled_from_the_bestiary_and_do_not_depend_on_the_seed(self):
        own = game(situations=[{"title": "Swarm", "kind": "pack", "rank": 0, "success": 0.7}], most_foes=6)
        picks = []
        for seed in (1, 2):
            with running(seed=seed, workers=1) as runner:
                picks.append([scenes[0].picked for scenes in spread_of(Arena(own, runner)).values()])
        for level, picked in zip(own.levels, picks[0], strict=True):
            off = {count: abs(success(own.fight(level, ["Ada"], {"Rat": count})) - 0.7) for count in range(1, 7)}
            assert off[picked["Rat"]] <= min(off.values()) + 0.03
        assert picks[0] == picks[1]


class TestStats:
    def test_worth_and_builds_are_what_solve_gives(self):
        study = dracak.stats(game(), **QUIETLY)

        def overall(stats):
            own = game().vary({f"Ada.stats.{stat}": value for stat, value in stats.items()})
            return (
                success(own.fight(1, ["Ada"], {"Orc": 1})) + 3 * success(own.fight(1, ["Ada", "Ben"], {"Orc": 2}))
            ) / 4

        rows = study[(study["class"] == "Ada") & (study.situation == "all") & (study.level == 1)].set_index("stat")
        for stat, value in (("SIL", 2), ("ODL", 1)):
            assert_within_error(estimate_in(rows.loc[stat]), overall({stat: value}) - overall({}))
        assert rows.kind["CHA"] == "exact"
        assert rows.value["CHA"] == 0 < rows.low["ODL"]
        assert "INT, CHA and MAG for these situations" in study.about.answer
        best = study.about.tables["builds"].iloc[0]
        assert (best.SIL, best.ODL, sum(best[stat] for stat in STATS)) == (1, 1, 0)
        assert_within_error(estimate_in(best, "gain"), overall({stat: best[stat] for stat in STATS}) - overall({}))
        gaps = study.about.tables["rules"].set_index("array").gap
        assert gaps["+0 +0 +0 +0 +0 +0"] == 0 < gaps.iloc[0]
        assert "Rule for stats" in shows(study)
        (suggestion,) = study.about.suggestions
        closer = dracak.stats(dracak.load_game(game(), suggestion.changes), **QUIETLY)
        assert_within_error(suggestion.figure.estimate, closer.about.tables["rules"].gap[0])

    def test_a_stat_that_pays_only_later_is_not_called_useless(self):
        late = game(classes=[ADA | {"endurance": "3 + CHA * (level - 1)"}], situations=GAME["situations"][:1])
        (useless,) = (each for each in dracak.stats(late, **QUIETLY).about.conclusions if each.what == "useless stats")
        assert ("INT" in useless.facts["stats"], "CHA" in useless.facts["stats"]) == (True, False)

    def test_a_rule_that_no_build_fits_is_refused(self):
        assert "no six stats" in refusal(dracak.stats, game(builds={"points": 9, "lowest": 0, "highest": 1}))


class TestAChange:
    def test_what_it_fixed_broke_and_left_alone(self):
        study = dracak.change(game(), changes={"Ben.stats.SIL": 1, "Rat.armour": 2}, fights=500, **QUIETLY)
        outcomes = study.set_index(["check", "subject"]).outcome
        assert (outcomes["classes apart", ""], outcomes["cannot be hurt", "Rat"]) == ("fixed", "broke")
        assert (outcomes["cannot be hurt", "Orc"], outcomes["useless stat", "CHA"]) == ("left alone", "still a fault")
        assert outcomes["danger", "Rat"] == "moved"
        assert shows(study).startswith("Fixed: the gap between classes")

    def test_no_change_moves_nothing(self):
        study = dracak.change(game(title="Renamed"), game(), fights=200, **QUIETLY)
        assert set(study.outcome) <= {"left alone", "still a fault"}
        assert not study[["value", "low", "high"]].any(axis=None)


def test_the_audit_of_a_game():
    study = dracak.audit(game().vary({"Orc.weapon": 9, "Orc.endurance": 40}), fights=200, **QUIETLY)
    assert ("fault", "always deadly", "Orc") in set(zip(study.level, study.check, study.subject, strict=True))
    assert "is deadly, for every party at every level: Orc" in " ".join(shows(study).split())


@pytest.mark.parametrize(
    "changes",
    [
        {"classes": [ADA], "bestiary": GAME["bestiary"][:1], "situations": [], "most_foes": 1},
        {"situations": GAME["situations"][:1]},
        {"bestiary": [{"name": "Orc", "weapon": 0, "endurance": 1}], "gm": {"hard": 0}},
    ],
)
def test_a_game_with_little_in_it_still_has_a_report(changes, tmp_path):
    path = dracak.report(game(levels=[1], **changes), tmp_path / "report.pdf", fights=50, **QUIETLY)
    assert "What to do next" in PdfReader(path).pages[0].extract_text()


def test_the_report_and_one_on_a_change(tmp_path):
    odd = game().vary({"Ben.name": AWKWARD_NAMES[1], "Rat.name": AWKWARD_NAMES[2], "levels": [1]})
    first, *others = (
        " ".join(page.extract_text().split())
        for page in PdfReader(dracak.report(odd, tmp_path / "a.pdf", fights=300, data=True, **QUIETLY)).pages
    )
    assert "Bring the classes together." in first
    assert "Contents" not in first
    assert all(words in " ".join(others) for words in ("Encounter tables for the GM", *AWKWARD_NAMES[1:]))
    assert len(openpyxl.load_workbook(tmp_path / "a.charts.xlsx").sheetnames) == 4
    changes = {"Orc.armour": 2}
    path = dracak.report(odd, tmp_path / "b.pdf", against=odd, changes=changes, lang="cs", fights=100, **QUIETLY)
    assert "Nové vady:" in PdfReader(path).pages[0].extract_text()


def test_an_interrupted_run_goes_on_where_it_was(monkeypatch):
    def stop(_what, done, _total):
        if done:
            raise KeyboardInterrupt

    def played(**options):
        fights = []
        monkeypatch.setattr(trials, "chances_alone", lambda *run: fights.append(run) or chances_alone(*run))
        with running(**QUIETLY | options) as runner:
            return counts_by_cell(Arena(game(), runner)), {fight.foes[0].name for fight, *_ in fights}

    whole, monsters = played()
    with pytest.raises(KeyboardInterrupt):
        played(progress=stop)
    assert (monsters, played()) == ({"Rat", "Orc"}, (whole, {"Orc"}))


def test_a_cluster_gives_the_same():
    with Client(n_workers=1, threads_per_worker=2, processes=False, dashboard_address=None) as client:
        assert dracak.encounters(game(), fights=4000, seed=1, scheduler=client).equals(encounters())


@pytest.mark.parametrize("monster", ["Vlk", "Vodník", "Přízrak", "Čarodějnice", "Hydra"])
def test_sharing_tables_between_counts_changes_no_result(monster, monkeypatch):
    policy = {"base": "tactician", "when": {"foes_out": 2, "base": "guarded"}}
    example = dracak.load_game(changes={"levels": 4})
    fights = [example.fight(4, ["Válečník", "Hraničář"], {monster: count}, policy=policy) for count in (2, 1, 5, 3)]
    shared = [chances_alone(fight, 100, 1) for fight in fights]
    monkeypatch.setattr(sharing, "_MOST_KEPT", 0)
    sharing._kept.clear()
    assert shared == [chances_alone(fight, 100, 1) for fight in fights]


def test_the_commands(tmp_path):
    (tmp_path / "game.toml").write_text(tomli_w.dumps(GAME), encoding="utf-8")
    quickly = ("--fights", 100, "--seed", 1)
    done = run("encounters", "game.toml", *quickly, "--json", "-o", "e.xlsx", "-o", "e.svg", cwd=tmp_path)
    assert json.loads(done.stdout)["tables"].keys() == {"budgets", "mixed groups"}
    assert openpyxl.load_workbook(tmp_path / "e.xlsx").sheetnames == [
        "encounters",
        "budgets",
        "mixed groups",
        "notes",
        "in words",
    ]
    done = run("classes", "game.toml", "--set", "Ben.stats.SIL=1", "--against", "game.toml", "--seed", 1, cwd=tmp_path)
    assert done.stdout.startswith("Fixed: the gap between classes.")
    assert run("change", "game.toml", cwd=tmp_path).returncode == 2
