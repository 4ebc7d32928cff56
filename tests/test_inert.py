"""Settings that can never come into play are found, and only those."""

import pytest

import dracak
from dracak.present.understood import understood
from dracak.rules.inert import Inert, inert_settings

# The orc stands with up to 3 harm, and the warrior with 7, of which 2 heavy wounds.
DUEL = dracak.load("duel", {"campaign": None, "policy": "tactician"})
PAIR = {"heroes.0.count": 2, "heroes.0.wounds": {"light": 1, "heavy": 0}}
HELPING = PAIR | {"rules.help": True, "policy": "random"}
POOLS = {"heroes.0.endurance": 4}
MAGE = {"heroes.0": "kouzelnik"}
FIRM = {"foes.0.worst_position": "even"}


def when(*clauses):
    return [{"base": "steady", **clause} for clause in clauses]


def figures(scenario):
    return {name: estimate.value for name, estimate in dracak.solve(scenario).metrics.items()}


@pytest.mark.parametrize(
    ("setting", "path", "value", "found"),
    [
        ({}, "foes.0.morale", {"harm": 4}, (".harm", "never_reached", 3)),
        ({"foes.0.horde": 2}, "foes.0.morale", {"harm": 8}, (".harm", "never_reached", 7)),
        ({"foes.0.endurance": 5}, "foes.0.morale", {"harm": 5}, (".harm", "never_reached", 4)),
        ({"foes.0.count": 2}, "foes.0.morale", {"fallen": 2}, (".fallen", "never_reached", 1)),
        ({"foes.0.horde": 3}, "foes.0.morale", {"fallen": 1}, (".fallen", "never_reached", 0)),
        ({"foes.0.stance": "flees"}, "foes.0.morale", {"harm": 1}, (".harm", "overridden")),
        (FIRM, "foes.0.footing", 3, ("", "never_cornered")),
        (FIRM, "foes.0.finish_after", 9, ("", "never_cornered")),
        ({}, "policy.when", when({"harm": 8}), (".0.harm", "never_reached", 7)),
        ({}, "policy.when", when({"heavy": 3}), (".0.heavy", "never_reached", 2)),
        ({}, "policy.when", when({"foe_harm": 4}), (".0.foe_harm", "never_reached", 3)),
        ({}, "policy.when", when({"heroes_out": 1}), (".0.heroes_out", "never_reached", 0)),
        ({}, "policy.when", when({"foes_out": 1}), (".0.foes_out", "never_reached", 0)),
        (MAGE, "policy.when", when({"mag": 6}), (".0.mag", "never_reached", 5)),
        ({"objective.steps": 2}, "policy.when", when({"progress": 2}), (".0.progress", "never_reached", 1)),
        ({"objective.deadline": 2}, "policy.when", when({"rounds_left": 0}), (".0.rounds_left", "never_holds")),
        (FIRM, "policy.when", when({"foe_position": "disadvantage"}), (".0.foe_position", "never_holds")),
        ({"policy.when": when({"harm": 1})}, "policy.when", when({"harm": 1}, {"harm": 3}), (".1", "shadowed", 0)),
        ({}, "policy.spend", 2, ("", "no_mag_pool")),
        (PAIR, "policy.ally", "Válečník", ("", "rule_off")),
        ({"objective.deadline": 1}, "script", [{}, {"ambush": True}], (".1", "past_deadline", 1)),
        ({"objective.deadline": 2}, "objective.by", "force", ("", "overridden")),
        ({"objective": {"steps": 2, "by": "force"}}, "objective.stat", "SIL", ("", "overridden")),
        ({"script": [{"danger": {"harm": 2, "certain": True}}]}, "script.0.danger.stat", "SIL", ("", "overridden")),
        ({"heroes.0.fixed_grade": True}, "heroes.0.piercing", 1, ("", "overridden")),
        ({}, "heroes.0.ranged_intents", ["finish"], ("", "overridden")),
        ({}, "targeting", "spread", ("", "lone_hero")),
        ({}, "rules.help", True, ("", "lone_hero")),
        (PAIR, "rules.help_stat", "CHA", ("", "rule_off")),
        (PAIR, "heroes.0.rules.moves.help", {"strong": {"bonus": 3}}, ("", "rule_off")),
        ({}, "rules.first_aid_stat", "CHA", ("", "rule_off")),
        (POOLS, "rules.first_aid", True, ("", "no_heavy_wounds")),
        (POOLS, "rules.trauma", 2, ("", "no_heavy_wounds")),
        ({"rules.dice": "2d6+1"}, "rules.bands.great", {"natural": 13}, (".natural", "never_rolled", 12)),
        ({}, "rules.bands.bad", {"natural_at_most": 1}, (".natural_at_most", "never_rolled", 2)),
        ({}, "rules.options.press.bonus", 2, ("", "outside_help")),
        (HELPING, "rules.options.press.bonus", 2, ("", "outside_help")),
        (HELPING, "rules.moves.help.miss.bonus", 2, ("", "outside_help")),
        (HELPING, "rules.gm_moves.harm.bonus", 2, ("", "outside_help")),
    ],
)
def test_an_inert_setting_is_found_and_changes_no_figure(setting, path, value, found):
    without = DUEL.vary(setting)
    scenario = without.vary({path: value})
    inside, *why = found
    assert inert_settings(without) == []
    assert inert_settings(scenario) == [Inert(path + inside, *why)]
    assert figures(scenario) == pytest.approx(figures(without))


@pytest.mark.parametrize(
    ("setting", "path", "value"),
    [
        ({"policy": "guarded"}, "foes.0.morale", {"harm": 3}),
        ({"policy": "guarded", "foes.0.horde": 2}, "foes.0.morale", {"harm": 7}),
        ({"foes.0.count": 2}, "foes.0.morale", {"fallen": 1}),
        ({}, "foes.0.finish_after", 3),
        ({"foes.0.endurance": 20, "foes.0.weapon": 2} | FIRM, "policy.when", when({"harm": 7})),
        ({"policy.when": when({"harm": 3})}, "policy.when", when({"harm": 3}, {"harm": 1})),
        (HELPING, "rules.moves.help.weak.bonus", 3),
        (HELPING, "rules.moves.help.always.bonus", 3),
        (HELPING | {"rules.moves.help.weak.options": ["press"]}, "rules.options.press.bonus", 3),
        (HELPING | {"rules.moves.help.weak.options": ["risky"]}, "rules.complications.future.instead.help.bonus", 3),
        (
            HELPING | {"rules.bands.low": {"natural_at_most": 3}, "rules.moves.help.low.achieve": True},
            "rules.moves.help.miss.bonus",
            3,
        ),
    ],
)
def test_a_setting_at_the_edge_is_not_listed_and_does_change_a_figure(setting, path, value):
    without = DUEL.vary(setting)
    scenario = without.vary({path: value})
    assert inert_settings(scenario) == []
    assert figures(scenario) != pytest.approx(figures(without), abs=1e-9)


def test_finish_after_beyond_the_track_rules_finishing_out():
    scenario = DUEL.vary({"foes.0.finish_after": 4})
    assert inert_settings(scenario) == [Inert("foes.0.finish_after", "never_finished", 3)]
    assert figures(scenario) == pytest.approx(figures(DUEL.vary({"foes.0.finish_after": 400})))


def test_a_policy_that_no_hero_follows():
    assert inert_settings(DUEL.vary({"heroes.0.policy": "steady"})) == [Inert("policy", "overridden")]


def test_encounters_are_covered():
    changes = {"campaign.encounters.0.foes.0.morale.fallen": 2, "campaign.order": "listed"}
    assert inert_settings(dracak.load("expedition", changes)) == [
        Inert("campaign.encounters.0.foes.0.morale.fallen", "never_reached", 1),
        Inert("campaign.encounters.0.weight", "overridden"),
    ]
    assert inert_settings(dracak.load("duel", {"campaign.mag": 1})) == [Inert("campaign.mag", "no_mag_pool")]


@pytest.mark.parametrize("name", dracak.preset_names())
def test_shipped_scenarios_have_none_even_with_their_defaults_written_out(name):
    scenario = dracak.load(name)
    assert inert_settings(scenario) == inert_settings(dracak.load(understood(scenario))) == []
