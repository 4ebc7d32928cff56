"""The PDF report, and its Czech."""

import re
from functools import cache

import openpyxl
import pytest
from pypdf import PdfReader

import dracak
from dracak.present.abilities import described
from dracak.present.narration import wounds
from dracak.present.report.building import compose
from dracak.present.report.document import Card, tied
from dracak.studies.findings.examining import Examiner
from dracak.studies.findings.patterns import about_classes
from dracak.studies.runner import running
from support import AWKWARD_NAMES, CASES, DUEL, czech_messages


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@cache
def sections(source, *changes):
    document = compose([source], None, dict(changes), seed=1, workers=1)
    return {section.question: section for section in document.parts[0].sections}


def test_the_games_words_and_a_designers_own_read_correctly(tmp_path):
    scenario = dracak.load(
        CASES / "wounds.toml", {"title": AWKWARD_NAMES[1], "heroes.0.name": AWKWARD_NAMES[0], "foes.0.name": "=1+1"}
    )
    path = dracak.report(scenario, tmp_path / "report.pdf", seed=1, data=True)
    text = text_of(path)
    for words in ("ZTEČ", "NAVZDORY", "ZÁSAH", "NEPŘÍJEMNOST", "VYŘAZENÍ", "−3", *AWKWARD_NAMES):
        assert words in text
    assert "They win 96.1 %" in text
    assert re.search(r"1,000,000 fights \(6,2\d\d,\d{3} exchanges\) agree", text)
    assert not any(page.images for page in PdfReader(path).pages)
    book = openpyxl.load_workbook(path.with_suffix(".charts.xlsx"))
    assert len(book.sheetnames) - 1 == len(re.findall(r"Chart \d+:", text))
    assert pytest.approx(0.960793330646) in [cell.value for sheet in book for row in sheet for cell in row]


def test_changing_the_scenario_changes_the_sentences():
    before, after = sections(DUEL), sections(DUEL, ("foes.0.worst_position", "even"), ("heroes.0.stats.SIL", 2))
    assert before.keys() - after.keys() == {"Is it better to corner a foe or to wound it?"}
    assert all(before[question].answer != section.answer for question, section in after.items())

    def claims(report):
        return {block.claim for block in report["What is the verdict?"].blocks if isinstance(block, Card)}

    assert "Position gets round toughness." in claims(before) - claims(after)


def test_a_finding_that_flips_under_an_assumption_is_not_called_robust():
    by_claim = {b.claim: b for b in sections(DUEL)["What is the verdict?"].blocks if isinstance(b, Card)}
    assert by_claim["How you play matters more than +1."].is_robust
    assert not by_claim["Cover beats pressing."].is_robust
    assert "boxes or a pool" in by_claim["Cover beats pressing."].standing


def test_sections_that_do_not_apply_are_left_out():
    questions = " ".join(sections(CASES / "corridor.toml"))
    assert "VYŘAZENÍ" in questions
    assert not re.search("corner|sequences|classes", questions)


def test_a_change_against_its_baseline_in_czech(tmp_path):
    changes = {"rules.options.cover.taken": -2}
    path = dracak.report(DUEL, tmp_path / "zmena.pdf", against=DUEL, changes=changes, lang="cs", seed=1)
    text = text_of(path)
    after = f"{100 * dracak.solve(dracak.load(DUEL, changes))['win'].value:.1f}".replace(".", ",")
    assert f"67,4 % → {after} %" in text
    assert "krýt se – obdržený ZÁSAH −1 −2" in text
    english = (m.id for m in czech_messages() if isinstance(m.id, str) and len(m.id) > 12 and m.id != m.string)
    assert not [
        message for message in english if message.split("{")[0].strip() in text and len(message.split("{")[0]) > 12
    ]


def test_czech_plurals_and_decimal_commas():
    with dracak.language("cs"):
        assert [wounds(n, 0) for n in (1, 2, 5)] == ["1 lehké zranění", "2 lehká zranění", "5 lehkých zranění"]
        assert "67,4\xa0%" in repr(dracak.solve(DUEL))
    assert "1. kolo" in dracak.replay(DUEL, seed=1).tell("cs")


@pytest.mark.parametrize(("foe", "is_told"), [("orc", True), ("dragon", False)])
def test_heroes_are_called_evenly_matched_only_by_foes_that_could_tell_them_apart(foe, is_told):
    twins = dracak.load({"heroes": ["valecnik", "valecnik"], "foes": [foe]})
    with running(seed=1, workers=1) as runner:
        claims = [finding.claim for finding in Examiner(runner, twins).findings(about_classes(runner, twins), None)]
    assert ("classes close" in claims) == is_told


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(r"(?i)odolnost nepř|hod s výhodou", id="a word that the game uses for something else"),
        pytest.param(
            r"(?i)v koutě|do kouta|ve výhodě|s rizikem|(siln|slab)\w+ tref|\butrž", id="not the chapter's word"
        ),
        pytest.param(r"(?i)nejlepší hr[aey]\b|přibalen|fakt o hře|optimální hra (vyhraje|ztratí)", id="a calque"),
        pytest.param(r"\{(hero|foe|name|monster)\}, (jehož|jejíž|kter[ýá])\b", id="a name's gender"),
        pytest.param(
            r"(?i)\b[vzsk]e? \{(count|fights|tried|held|size|share|limit|level|number|amount|low|high|win|gap)\}",
            id="a preposition whose form depends on the number",
        ),
        pytest.param(
            r"\{(size|gain|gap|low|high|win|best|mean|hero_out|before|after)\} \(", id="two pairs of brackets"
        ),
    ],
)
def test_the_czech_is_free_of(fault):
    forms = [form for m in czech_messages() for form in (m.string if m.pluralizable else [m.string])]
    assert [form for form in forms if re.search(fault, form)] == []


def test_no_czech_line_ends_in_a_one_letter_word_but_a_command_stays_as_typed():
    command = '--set "title=a v b"'
    blocks = [{"text": "V boji a s PJ (k cíli) 2k6 má"}, {"kind": "Code", "text": command}, {"arguments": command}]
    assert tied(blocks) == [{"text": "V\xa0boji a\xa0s\xa0PJ (k\xa0cíli) 2k6 má"}, *blocks[1:]]


def test_a_czech_replay_says_where_house_rules_have_moved_the_rows_of_a_move():
    def told(changes):
        return dracak.replay(dracak.load(DUEL, changes), seed=1).tell("cs")

    assert "„10+“ platí od" not in told({})
    assert "„10+“ platí od součtu 9" in told({"rules.strong": 9})


def test_a_designers_status_keeps_its_accents():
    ability = {"name": "úder", "triggers": [{"on": "hit", "to": "opponent", "give": "otřesení"}]}
    with dracak.language("cs"):
        assert "„otřesení“" in described(dracak.load(DUEL, {"heroes.0.abilities": [ability]}).heroes[0].abilities[0])


def test_a_status_that_comes_with_the_last_blow_is_not_told_as_its_cause():
    fight = dracak.load("duel", {"policy": "steady", "foes.0.weapon": 6, "foes.0.abilities": ["venom"]})
    assert str(dracak.replay(fight, seed=1)).count("Válečník: takes ZÁSAH") == 1
    assert "venom →" not in str(dracak.replay(fight, seed=1))
