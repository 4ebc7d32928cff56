"""Commands and studies speak Czech, show themselves in words, and suggest changes that do what they say."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import openpyxl
import pytest
import typer
from matplotlib.figure import Figure
from matplotlib.text import Text
from typer.testing import CliRunner

import dracak
from dracak import translation
from dracak.cli import fights, files, games, studies  # noqa: F401
from dracak.cli.options import app
from dracak.engine.metrics import METRICS
from dracak.present.change_words import change_words, path_words
from dracak.present.exports import study_json
from dracak.present.result_tables import shown
from dracak.present.study_tables import captions, listings
from dracak.results.sources import TABLES
from dracak.studies.arguments import CZECH, named
from dracak.studies.cluster import _checked_batch, _own_versions
from support import czech_messages, refusal, run

DUEL = dracak.load("duel", {"policy": "guarded"})
PAIR = dracak.load({"heroes": ["valecnik", "zlodej"], "foes": ["orc"], "policy": "guarded"})
STUDIES = {
    "exchange": lambda: dracak.exchange(stats="0..1", policies=["guarded", "steady"]),
    "compare": lambda: dracak.compare(DUEL, vary={"gm": "gentle,harsh"}, policies=["guarded", "steady"]),
    "sweep": lambda: dracak.sweep(DUEL, {"gm.hard": "0..1:0.5", "foes.0.footing": "1,2"}),
    "grid": lambda: dracak.sweep(DUEL, {"gm": "gentle,harsh", "foes.0": "orc,bandit"}),
    "weights": lambda: dracak.weights(DUEL, policies="guarded", even_odds=False),
    "tune": lambda: dracak.tune(DUEL, "výhra>=80%"),
    "balance": lambda: dracak.balance(PAIR, within=0.08, bonuses={"útok": "-1..1"}),
    "matrix": lambda: dracak.matrix(DUEL, policies="guarded"),
    "audit": lambda: dracak.audit(DUEL.vary({"heroes.0.armour": 3, "foes.0.worst_position": "even"})),
    "robustness": lambda: dracak.robustness(DUEL, target="win>=0.5", with_bounds=False),
    "plan": lambda: dracak.plan(DUEL),
    "choices": lambda: dracak.choices(DUEL, ["cover"]),
    "bounds": lambda: dracak.bounds(DUEL, policies="guarded"),
}
COMMANDS = list(typer.main.get_command(app).commands)
ENGLISH = re.compile(
    r"\b(the|of|and|or|is|are|not|no|with|for|in|as|each|must|give|name|win|fights?|hero(es)?|foes?|policy|steady|"
    r"guarded|weapon|armour|gentle|harsh|footing|worse|best|yes|value|usage|options|error|wrote|even|dealt|taken|all)\b",
    re.IGNORECASE,
)


def english_in(text):
    """Apart from what must be typed: options, and the paths after --set."""
    return ENGLISH.findall(re.sub(r"--set \S+|--[\w-]+|\S+\.\w+\S*", "", text))


@cache
def study_of(name):
    return STUDIES[name]()


def said(*arguments, env=None):
    done = CliRunner().invoke(app, list(map(str, arguments)), env=env, prog_name="dracak")
    if isinstance(done.exception, dracak.InputError):
        return str(done.exception)
    assert done.exit_code == 0, done.exception
    return done.output


def test_the_catalogues_are_read_as_babel_reads_them():
    expected = {
        message.id[0] if message.pluralizable else message.id: (
            list(message.string) if message.pluralizable else [message.string]
        )
        for message in czech_messages()
    }
    assert translation._czech() == expected


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_command_has_its_help_in_czech(command):
    assert "--lang CODE" in said(*command.split(), "--help")
    text = said(*command.split(), "--help", "--lang", "cs")
    assert text == said("--lang=cs", *command.split(), "-h")
    assert "--lang KÓD" in text
    assert english_in(text) == []


def test_the_system_picks_the_language_unless_lang_does():
    assert "Použití" in said("--help", env={"LANGUAGE": "cs"})
    assert "Použití" in said("--help", env={"LANGUAGE": "", "LC_ALL": "cs_CZ.UTF-8"})
    assert "Usage" in said("--help", "--lang", "en", env={"LANGUAGE": "cs"})
    assert "choose from: en, cs" in said("rules", "--lang", "de")
    done = run("replay", "duel", env={"LANGUAGE": "cs", "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("Chybi --seed.")


def test_set_language_holds_in_every_thread_until_it_is_set_again(monkeypatch):
    monkeypatch.setattr(translation, "_default", "en")
    dracak.set_language("cs")
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(translation.current).result() == "cs"
    with dracak.language("en"):
        assert translation.current() == "en"
    assert "jazyk" in refusal(dracak.set_language, "de")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulat", "Nemá to být simulate?"),
        ("--verze", "taková volba neexistuje"),
        ("solve duel --polcy steady", "Nemá to být --policy?"),
        ("solve duel --set", "musí následovat hodnota"),
        ("solve duel --json=1", "bez hodnoty"),
        ("solve duel navíc", "nepřijímá: navíc"),
        ("solve", "Chybí SOUBOR"),
        ("simulate duel --fights 1e3x", "celé číslo"),
        ("simulate duel --error 0,1", "desetinnou tečkou"),
        ("simulate duel --seed 1 --seed 2", "2×"),
        ("solve duel --table sledy_postavení", "takovou tabulku nemá"),
        ("solve duel --table zasah", "zásahy"),
        ("sweep duel --vary gm.hard=1..0", "od menšího"),
        ("weights duel --metric vyhry", "výhra"),
        ("tune duel --target výměny=80%", "udává počet"),
        ("tune duel", "zadejte buď"),
        ("compare duel --policy obránce", "jen jedna"),
        ("encounters --group 0×Vlk", "skupina: Vlk"),
        ("change", "výchozí hru"),
        ("presets šaman", "scénáře/šaman nebo nepřátelé/šaman"),
        ("init hra.csv", "zapisuje jako .xlsx"),
    ],
)
def test_refusals_are_in_czech(line, words):
    message = said("--lang", "cs", *line.split())
    assert words in message
    assert english_in(message) == []


def test_what_commands_print_is_in_czech(tmp_path):
    tables = [f"--table={CZECH['table'][name]}" for name in ("metrics", "survival", *TABLES) if name != "abilities"]
    played = ("--policy", "obránce")
    for line in (
        ("solve", "duel", *played, *(table for table in tables if "sledy" not in table)),
        ("simulate", "duel", *played, "--fights", 200, "--table", "sledy postavení", "-o", tmp_path / "a.xlsx"),
        ("replay", "duel", *played, "--seed", 1),
        ("sweep", "duel", *played, "--vary", "Válečník.zbraň=1..2", "--metric", "výměny", "--engine", "přesně"),
        ("presets",),
        ("init", tmp_path / "a.toml"),
    ):
        assert english_in(said(*line, "--lang", "cs")) == [], line
    # A house rule goes by the keys in brackets.
    assert english_in(re.sub(r"\(\w+\)", "", said("rules", "duel", "--lang", "cs"))) == []
    assert "vyřazení" in openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames
    assert dracak.load(tmp_path / "a.toml").heroes


@pytest.mark.parametrize("name", STUDIES)
def test_every_study_shows_itself_in_czech_words(name, tmp_path):
    study, ax = study_of(name), Figure().add_subplot()
    with dracak.language("cs"):
        tables = listings(study)
        texts = [study.about.answer, *captions(study), *(each.words for each in study.about.suggestions)]
        study.chart(ax)
        sheets = openpyxl.load_workbook(study.save(tmp_path / "a.xlsx")).sheetnames
    texts += [text.get_text() for text in ax.figure.findobj(Text)]
    texts += [cell for each in tables for row in ([each.caption], each.header, *each.rows) for cell in row]
    assert tables
    assert all(len(row) == len(each.header) <= 8 for each in tables for row in each.rows)
    assert [text for text in texts if ENGLISH.search(text) or re.search(r"[a-z]_[a-z]|[a-z]\.[a-z0]|--", text)] == []
    assert sheets[-2:] == ["poznámky", "slovy"]
    assert sheets[0] != study.about.kind


def test_a_path_in_czech_means_what_it_does_in_english():
    czech, english = (
        dracak.sweep("duel", grid) for grid in ({"styl hry": "obránce,taktik"}, {"policy": "guarded,tactician"})
    )
    assert czech.equals(english)
    assert "both varied and given" in refusal(dracak.sweep, DUEL, {"styl_hry": "taktik"}, policy="steady")
    assert dracak.sweep(DUEL, {"nejvýše_výměn": "1"}).unfinished[0] > 0.9


def test_json_is_the_same_in_both_languages_apart_from_sentences():
    for line in ("solve expedition --policy steady --table outs", "tune duel --policy guarded --target win>=0.8"):
        english, czech = (json.loads(said(*line.split(), "--json", "--lang", code)) for code in ("en", "cs"))
        sentences = dict.fromkeys(english.keys() & {"answer", "notes"})
        assert english | sentences == czech | sentences
    english, czech = (json.loads(said("rules", "--json", "--lang", code))["Rules in force"] for code in ("en", "cs"))
    assert [row["entry"] for row in english] == [row["entry"] for row in czech]


def test_a_study_keeps_no_language():
    def made():
        return dracak.sweep("expedition", {"heroes.0.weapon": "2"}, policy="steady", fights=100, seed=1)

    english = made()
    with dracak.language("cs"):
        czech = made()
        assert listings(english) == listings(czech)
        titles = {each.caption for each in listings(english)}
    assert study_json(english) == study_json(czech)
    assert titles != {each.caption for each in listings(czech)}


def test_a_worker_of_a_cluster_refuses_in_the_callers_language():
    assert "zadejte aspoň jeden" in refusal(_checked_batch, _own_versions(), "cs", lambda _: dracak.tune(DUEL, []), [0])


@pytest.mark.parametrize(("what", "names"), [("metric", METRICS), ("table", TABLES)])
def test_every_metric_and_table_can_be_typed_in_czech(what, names):
    for name in names:
        assert all(named(what, czech, names) == name for czech in CZECH[what][name].split("|"))


@pytest.mark.parametrize(
    ("changes", "english", "czech"),
    [
        ({"heroes.0.stats.SIL": 2}, "Válečník: SIL +2", "Válečník: SIL +2"),
        ({"Skřet.weapon": "1d6", "foes.*.armour": 0}, "Skřet: weapon 1d6, armour 0", "Skřet: zbraň 1k6, zbroj 0"),
        ({"gm.hard": 0.25}, "the chance of a hard GM move: 25 %", "šance na tvrdý tah PJ: 25 %"),
        ({"gm": "harsh", "rules.help": True}, "GM: harsh; help: on", "PJ: přísný; pomoc: zapnuto"),
        ({"foes.0": "wolf"}, "Skřet → wolf", "Skřet → vlk"),
        ({}, "no change", "beze změny"),
    ],
)
def test_changes_in_words(changes, english, czech):
    for code, words in (("en", english), ("cs", czech)):
        with dracak.language(code):
            assert change_words(DUEL, changes).replace("\xa0", " ") == words


def test_paths_and_old_values_in_words():
    assert path_words(PAIR, "heroes.*.wounds.light") == "Válečník and Zloděj: light boxes"
    assert change_words(DUEL, {"heroes.0.stats.SIL": 3}, with_old=True) == "Válečník: SIL +2 → +3"
    assert change_words(dracak.load_game(), {"classes.Zloděj.armour": 2}) == "Zloděj: armour 2"


@pytest.mark.parametrize("name", ["tune", "plan"])
def test_a_suggestion_gives_the_figure_that_it_names(name):
    suggestions = study_of(name).about.suggestions
    assert suggestions
    for each in suggestions:
        win = dracak.solve(DUEL.vary(each.changes))["win"].value
        assert win == pytest.approx(each.figure.value)
        assert f"{100 * win:.1f}\xa0%" in each.words


def test_suggested_bonuses_leave_the_gap_that_they_name():
    (suggestion,) = study_of("balance").about.suggestions
    first, second = dracak.matrix(PAIR.vary(suggestion.changes), counts=[1], policies="guarded").value[:2]
    assert abs(first - second) == pytest.approx(suggestion.figure.value)


def test_suggested_remedies_leave_what_they_say_of_a_finding():
    immune = next(each for each in study_of("audit").about.suggestions if "Armour stops" in each.words)
    assert "That ends the finding" in immune.words
    mended = DUEL.vary({"heroes.0.armour": 3, "foes.0.worst_position": "even"}).vary(immune.changes)
    assert "immune" not in set(dracak.audit(mended).check)


def test_notebooks_show_words_until_the_columns_change():
    study = study_of("grid")
    assert "85.4\xa0%" in study.sort_values("win")._repr_html_()
    assert "win_low" not in study._repr_html_()
    assert all("win_low" in other._repr_html_() for other in (study[["win", "win_low"]], study.isna()))
    outs = shown("outs", dracak.solve(DUEL).outs)
    assert "knock-out" in outs[outs.side == "hero"]._repr_html_()
    assert "knockout" in outs[["cause"]]._repr_html_()
