"""The audit is quiet on a sound scenario, and finds each fault that is planted in it."""

import shlex

import pytest

import dracak
from dracak.cli.console import changes_of

SOUND = {
    "heroes": [{"name": "Hero", "stats": {"SIL": 1}, "weapon": "1d4", "endurance": 12}],
    "foes": [{"name": "Foe", "weapon": "1d3", "endurance": 10, "worst_position": "even"}],
    "rules": {"hurt": 2},
}
ARMOURED = {"heroes.0.armour": 9, "foes.0.armour": 9, "gm.hard_moves": {"harm": 1}}
SPIRALLING = {"heroes.0.wounds": {"heavy": 6}, "rules.trauma": 4, "foes.0.weapon": 2}


def faults(changes):
    study = dracak.audit(dracak.load(SOUND, changes))
    return study[study.level == "fault"]


def test_a_sound_scenario_has_no_faults():
    study = dracak.audit(SOUND)
    assert study.about.answer.startswith("No faults found.")
    assert list(study.check[study.level != "near miss"]) == ["price"]


@pytest.mark.parametrize(
    ("changes", "check", "subject"),
    [
        ({"heroes.0.armour": 3}, "immune", "Hero / Foe"),
        ({"foes.0.wounds": {"light": 9, "heavy": 9}, "heroes.0.weapon": 3}, "one blow", "Foe / Hero"),
        ({"heroes.0.endurance": 1, "foes.0.endurance": 1}, "mutual falls", "tactician"),
        (ARMOURED, "stalemate", "skilled"),
        (SPIRALLING, "death spiral", "steady"),
        ({"foes.0.worst_position": "disadvantage"}, "position route", "tactician"),
        ({"rules.options.press.dealt": 0}, "never needed", "ztec.press"),
        ({"rules.options.cover.dealt": 1}, "always taken", "ztec.cover"),
    ],
)
def test_a_planted_fault_is_found(changes, check, subject):
    found = faults(changes)
    assert subject in list(found[found.check == check].subject)


def test_a_finding_comes_with_the_scenario_that_shows_it():
    changes = {"foes.0.worst_position": "disadvantage"}
    finding = faults(changes).set_index("check").loc["position route"]
    shown = dracak.load(SOUND, changes).vary(changes_of(shlex.split(finding.shown_by)[1::2]))
    assert dracak.solve(shown)["win"].value == pytest.approx(finding.finding.facts["by_position"].value)


def test_at_the_price_found_best_play_has_all_but_stopped_choosing_trouble():
    price = dracak.audit(SOUND).set_index("check").value["price"]

    def gain(at):
        free = dracak.load(SOUND, {"policy": "optimal", "best_play.complication_price": at})
        results = map(dracak.solve, (free, free.vary({"best_play.forbid": ["risky_press", "risky_cover"]})))
        with_risk, without = (result["win"].value - at * result["complications"].value for result in results)
        return with_risk - without

    assert gain(price) < 0.001 <= gain(0.8 * price)
