"""Every figure in a sentence is what `solve` gives for the fight and the policy that the sentence names."""

import random

import pytest

import dracak
from dracak.present.findings import advice_words, evidence_words
from dracak.present.report.building import compose
from dracak.present.report.document import Card, Points
from sceptic import Sceptic, fights_in

# The seeds below are those whose fights have few states; others take up to a few minutes each.
QUIETLY = {"seed": 1, "workers": 1}


def random_scenario(seed):
    """Small enough to solve in every variant, with optional rules, and for every third seed with encounters."""
    dice = random.Random(seed)

    def sometimes(chance=0.25, **keys):
        return {key: dice.choice(values) for key, values in keys.items() if dice.random() < chance}

    def combatant(name):
        tracks = [{"endurance": dice.randint(2, 4)}, {"wounds": {"light": dice.randint(0, 2), "heavy": 1}}]
        return {"name": name, "weapon": dice.choice([2, 2, 2, 3, "1d3"]), "armour": dice.randint(0, 1)} | dice.choice(
            tracks
        )

    def hero(name):
        caster = {"attack": "spell", "mag": 1, "policy": {"base": "guarded", "spend": dice.randint(0, 1)}}
        stats = {"stats": {"SIL": dice.randint(0, 2), "OBR": dice.randint(-1, 2)}}
        return combatant(name) | stats | dice.choice([{}, {}, {"attack": "ranged"}, caster])

    def scene(heroes, names):
        extras = {"footing": [2], "reach": ["close"], "morale": [{"harm": 2}], "stance": ["flees"], "piercing": [1]}
        foes = [combatant(name) | sometimes(0.15, **extras) for name in names[: dice.randint(1, 3 - heroes)]]
        scripts = [[{"ambush": True}], [{"heroes": "disadvantage"}], [{"danger": {"harm": 2, "stat": "ODL"}}]]
        return {"foes": foes} | sometimes(script=scripts, objective=[{"steps": 2}, {"deadline": 3}])

    heroes = [hero(name) for name in ("Ada", "Ben")[: dice.choice([1, 1, 2])]]
    switches = {name: [True] for name in ("linked_positions", "levelling", "retreat", "help", "first_aid")}
    scenario = {"heroes": heroes, "rules": sometimes(0.15, **switches)}
    scenario |= sometimes(0.5, policy=["steady", "tactician", "aggressive"], gm=[{"hard": 0.8}, {"story_only": 0.5}])
    if seed % 3:
        return dracak.load(scenario | scene(len(heroes), ("Orc", "Imp")) | sometimes(campaign=[{"heal": 1}]))
    encounters = [
        {"title": "Cave"} | scene(len(heroes), ("Orc", "Imp")),
        dice.choice([{"title": "Pit", "script": [{"danger": {"harm": 3}}]}, {"title": "Gate"} | scene(2, ("Ogre",))]),
    ]
    campaign = {"heal": 2, "max_fights": 5, "order": dice.choice(["listed", "random"])}
    return dracak.load(scenario | {"campaign": campaign | {"encounters": dice.sample(encounters, 2)}})


def read_report(scenario, document, changed=None):
    """How many figures were checked."""
    reader = Sceptic(scenario, changed)
    sections = document.parts[0].sections
    followed = next((section.scope.removeprefix("Encounter: ") for section in sections if section.scope), None)

    def read(*texts):
        reader.name = followed or next(iter(fights_in(scenario)))
        for text in texts:
            reader.read(text)

    for section in sections:
        read(section.answer)
        for block in section.blocks:
            if isinstance(block, Card):
                if block.arguments:
                    reader.try_out(block.arguments)
                read(f"{block.claim} {block.evidence}", block.advice)
            elif isinstance(block, Points):
                # What is assumed is the scenario's own settings, but for the share of hard moves that they come to.
                is_settings = block.heading == "Assumed"
                for item in (item for item in block.items if not is_settings or "of GM moves are hard" in item):
                    read(item)
            elif isinstance(block, str) and not block.startswith("dracak "):
                read(block)
    return reader.checked


@pytest.mark.parametrize("seed", [7, 8, 11])
def test_a_report(seed):
    scenario = random_scenario(seed)
    assert read_report(scenario, compose([scenario], None, {}, **QUIETLY)) >= 15


@pytest.mark.parametrize("seed", [2, 3])
def test_a_report_under_a_named_policy(seed):
    scenario = random_scenario(seed).vary({"policy": "guarded", "targeting": "focus"})
    assert read_report(scenario, compose([scenario], None, {}, **QUIETLY)) >= 15


def test_a_report_with_abilities():
    scenario = random_scenario(13).vary({"heroes.0.abilities": ["burst"], "foes.0.abilities": ["venom"]})
    document = compose([scenario], None, {}, **QUIETLY)
    assert read_report(scenario, document) >= 15
    assert "What do abilities do?" in [section.question for section in document.parts[0].sections]


@pytest.mark.parametrize("seed", [13, 16])
def test_a_report_on_a_change(seed):
    scenario = random_scenario(seed)
    changes = random.Random(seed).choice([{"heroes.0.armour": 2}, {"rules.options.press.dealt": 2}, {"rules.hurt": 2}])
    document = compose([scenario], scenario, changes, **QUIETLY)
    assert read_report(scenario, document, scenario.vary(changes)) >= 3


@pytest.mark.parametrize("seed", [15, 18, 21, 28])
def test_the_studies(seed):
    scenario, changes = random_scenario(seed), {"heroes.0.armour": 2}
    studies = [
        dracak.compare(scenario, **QUIETLY),
        dracak.compare(scenario, vary={"heroes.0.armour": "0..2"}, metric="hero_out", **QUIETLY),
        dracak.weights(scenario, even_odds=False, **QUIETLY),
        dracak.tune(scenario, "win=40..60%", **QUIETLY),
        dracak.bounds(scenario, **QUIETLY),
        dracak.choices(scenario, **QUIETLY),
        dracak.plan(scenario, **QUIETLY),
        dracak.robustness(scenario, **QUIETLY),
        dracak.robustness(scenario, target="win>=50%", **QUIETLY),
        dracak.robustness(scenario, change=changes, **QUIETLY),
    ]
    checked = 0
    for study in studies:
        reader = Sceptic(scenario, scenario.vary(changes))
        reader.name = next(iter(fights_in(scenario)))
        for text in (study.about.answer, *study.about.notes):
            reader.read(text)
        checked += reader.checked
    for row in dracak.audit(scenario, **QUIETLY).itertuples():
        reader = Sceptic(scenario)
        reader.name = row.encounter if row.encounter in fights_in(scenario) else None
        reader.try_out(row.advice)
        reader.read(evidence_words(row.finding))
        reader.read(advice_words(row.finding))
        checked += reader.checked
    assert checked >= 20


@pytest.mark.parametrize(
    "sentence",
    [
        "Under guarded, the heroes win 65.8 % of fights.",
        "Under steady, the heroes win 65.7 % of fights.",
        "Under guarded, the heroes win 65.7 % of fights. They deal 2.7 ZÁSAH.",
    ],
)
def test_the_reader_catches_a_wrong_figure_a_wrong_policy_and_a_stray_one(sentence):
    reader = Sceptic(dracak.load("duel"))
    reader.read("Under guarded, the heroes win 65.7 % of fights.")
    with pytest.raises(AssertionError):
        reader.read(sentence)
