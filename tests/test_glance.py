"""The figures of the app, and its reasons for a jump."""

from functools import partial

import pytest

import dracak
from dracak.app import jobs, questions
from dracak.editing.reading import read
from dracak.present.glance_words import change_words, edit_line
from dracak.present.reason_words import reason_words
from dracak.rules.harm import hits_to_fell
from dracak.studies.differences import differences
from dracak.studies.glance import EARLIER, glance, learned_for, roughly
from dracak.studies.reasons import reasons, shares
from dracak.studies.runner import running
from support import CASES

DUEL = dracak.load("duel", {"campaign": None})


@pytest.fixture
def runner():
    with running(seed=1, workers=1, fights=2000) as runner:
        yield runner


def win(scenario):
    return dracak.solve(scenario)["win"].value


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"Válečník.armour": 3}, ["Skřet → Válečník: armour now stops the whole weapon, so a plain hit does nothing."]),
        (
            {"Skřet.weapon": 2},
            [
                "Skřet → Válečník: a plain hit now means a light wound, not a heavy wound.",
                "Skřet → Válečník: plain hits to VYŘAZENÍ: 6, was 3.",
            ],
        ),
        ({"Válečník.stats.SIL": 3}, ["Válečník: a ZTEČ now misses in 8\xa0% of rolls, not 17\xa0%."]),
        ({"Válečník.stats.CHA": 3}, []),
        (
            {"Skřet.weapon": "1d2"},
            [
                "Skřet → Válečník: plain hits that do nothing: 50\xa0%, was 0\xa0%.",
                "Skřet → Válečník: the mean ZÁSAH of a plain hit is now 0.5, not 2.",
            ],
        ),
    ],
)
def test_the_reasons_for_a_jump_are_those_worked_out_by_hand(runner, changes, told):
    """The warrior has SIL +2, armour 1 and boxes for 3 light and 2 heavy wounds; the orc has a weapon of 3."""
    assert [*map(reason_words, reasons(runner, DUEL.vary(changes), DUEL))] == told


def test_a_wound_with_no_box_is_told_as_what_it_becomes(runner):
    start = DUEL.vary({"Skřet.wounds": {"light": 1, "heavy": 0}, "Skřet.armour": 0})
    assert reasons(runner, start.vary({"Válečník.weapon": 3}), start) == []


def test_armour_is_not_blamed_for_a_hit_that_a_resistance_stops(runner):
    start = DUEL.vary({"Skřet.armour": 0, "Válečník.weapon": 1})
    now = start.vary({"Skřet.abilities": [{"name": "tough", "triggers": [{"on": "always", "taken": -1}]}]})
    assert [*map(reason_words, reasons(runner, now, start))] == ["Válečník → Skřet: a plain hit now does nothing."]
    start = DUEL.vary({"Skřet.armour": 1, "Válečník.weapon": 2})
    now = start.vary({"Skřet.abilities": [{"name": "tough", "triggers": [{"on": "always", "taken": -1}]}]})
    assert [*map(reason_words, reasons(runner, now, start))] == ["Válečník → Skřet: a plain hit now does nothing."]


@pytest.mark.parametrize(("track", "hit", "hits"), [({"endurance": 7}, 2, 4), ({"endurance": 2}, 9, 1)])
def test_hits_to_fell_a_pool(track, hit, hits):
    assert hits_to_fell(dracak.Foe(name="x", weapon=1, **track), hit) == hits


def test_each_change_is_worth_what_undoing_it_alone_loses(runner):
    changes = {"Válečník.stats.SIL": 3, "Skřet.weapon": 2, "Válečník.stats.CHA": 2}
    now = DUEL.vary(changes)
    found = {share.edit.key: share.gap for share in shares(runner, now, DUEL)}
    assert list(found) == ["weapon", "stats.SIL", "stats.CHA"]
    assert found["weapon"].value == pytest.approx(win(now) - win(now.vary({"Skřet.weapon": 3})))
    assert found["stats.CHA"].unused


def test_a_glance_is_exact_where_it_can_be_and_shows_no_direction_that_is_not_known(runner):
    now = DUEL.vary({"Skřet.weapon": 2})
    seen = glance(runner, now, DUEL)
    assert (seen.figures["win"].value, seen.at_the_start["win"].value) == pytest.approx((win(now), win(DUEL)))
    assert change_words(seen.changes["win"], seen.at_the_start["win"], seen.figures["win"]).startswith("▲")
    party = dracak.load("party", {"policy": "guarded"})
    seen = glance(runner, party.vary({"gm.hard": 0.501}), party)
    assert "no clear change" in change_words(
        seen.changes["hero_out"], seen.at_the_start["hero_out"], seen.figures["hero_out"]
    )


def test_a_foe_that_is_taken_from_the_middle_is_the_only_change():
    start = DUEL.vary({"foes": ["wolf", "bandit", "goblin"]})
    assert [*map(edit_line, differences(start.vary({"foes.0": None}), start))] == ["Gone: Vlk"]
    now = start.vary({"foes.1": None}).vary({"Goblin.armour": 2})
    assert [*map(edit_line, differences(now, start))] == ["Gone: Lapka", "Goblin: armour 0 → 2"]


def test_heroes_are_not_balanced_by_making_them_all_lose():
    fight = {"policy": "guarded", "heroes": ["valecnik", "zlodej"], "foes": [{"use": "bandit", "count": 2}]}
    study = dracak.balance(fight, within=0.02, bonuses={"armour": [-1], "attack": [1]})
    assert (study.value > 0.01).all()


def test_a_rough_figure_is_near_and_says_what_stood_in_for_skilled_play():
    assert roughly(DUEL).stand_in == ""
    assert roughly(DUEL).values["win"] == pytest.approx(win(DUEL), abs=0.04)
    party = dracak.load(CASES / "parties" / "06.toml")
    learned, stronger = learned_for(party), party.vary({"heroes.0.stats.SIL": 3})
    assert roughly(party).stand_in in ("guarded", "tactician")
    assert roughly(party.vary({"rules.retreat": True}), learned).stand_in != EARLIER
    rough = roughly(stronger, learned)
    assert rough.stand_in == EARLIER
    assert rough.values["win"] == pytest.approx(dracak.simulate(stronger, 5000, seed=1)["win"].value, abs=0.06)


@pytest.mark.parametrize("key", questions.OF_A_SCENARIO)
def test_every_question_is_answered_in_both_languages_as_its_controls_start(key, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    question = questions.OF_A_SCENARIO[key]
    heroes = ["valecnik", "hranicar"] if key == "balance" else ["valecnik"]
    reading = read(f'policy = "guarded"\nheroes = {heroes}\nfoes = ["goblin"]', tmp_path / "fight.toml")
    settings = {}
    for each in question.settings:
        settings[each.key] = next(iter(each.options(reading))) if each.options else each.first(reading, settings)
    arguments = dict(question.arguments(settings))
    arguments |= {"against": reading.subject.vary({"Goblin.weapon": 3})} if question.is_of_the_change else {}
    monkeypatch.setattr(jobs, "_saved", lambda _save, _ending: b"")  # Charts take long, and have tests of their own.
    parts = jobs.answer(lambda *_progress: None, partial(questions.ask, question.study, reading.subject), arguments)
    shown = {part.language: part.lead + part.html for part in parts}
    assert len(set(shown.values())) == 2
