"""The single fights that a scenario holds: its own, and each encounter of its campaign."""

from collections import Counter
from collections.abc import Sequence

from dracak import limits
from dracak.scenario.encounters import Scene
from dracak.scenario.model import Scenario
from dracak.scenario.presets import shown_title


def numbered(names: Sequence[str]) -> list[str]:
    """The names, with a number after each that is shared."""
    totals = Counter(names)
    taken = set(names)
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        label = name
        while totals[name] > 1 and label in taken:
            seen[name] += 1
            label = f"{name} {seen[name]}"
        taken.add(label)
        labels.append(label)
    return labels


def _foes_of(scene: Scene) -> str:
    return " + ".join(f"{foe.count}× {foe.name}" if foe.count > 1 else foe.name for foe in scene.foes)


def _title(scene: Scene, as_written: bool) -> str:
    return scene.title if as_written else shown_title(scene.title, (foe.name for foe in scene.foes))


def title_of(scenario: Scenario, as_written: bool = False) -> str:
    """The scenario's title, or else who fights. A preset's is in the current language, unless `as_written`."""
    heroes = " + ".join(hero.name for hero in scenario.heroes)
    encounters = scenario.campaign and scenario.campaign.encounters
    foes = "" if encounters else " + ".join(foe.name for foe in scenario.foes)
    return _title(scenario, as_written) or " × ".join(filter(None, (heroes, foes)))


def named_scenes(scenario: Scenario, as_written: bool = False) -> dict[str, Scene]:
    """By name. The first is the fight that a result's metrics describe."""
    encounters = scenario.campaign.encounters if scenario.campaign else ()
    if not encounters:
        return {title_of(scenario, as_written): scenario}
    # The scenario's title speaks of the whole campaign, so its own fight goes by its foes.
    own = [(_foes_of(scenario) or "#0", scenario)] if scenario.first_fight() is scenario else []
    met = [
        (_title(scene, as_written) or _foes_of(scene) or f"#{number}", scene)
        for number, scene in enumerate(encounters, 1)
    ]
    names, scenes = zip(*own, *met, strict=True)
    return dict(zip(numbered(names), scenes, strict=True))


def _alone(scenario: Scenario, name: str, scene: Scene) -> Scenario:
    if not scenario.campaign:
        return scenario if scenario.is_derived else scenario.derived()
    data = scenario.written()
    scenes = zip(scenario.scenes, [data, *data["campaign"].get("encounters", ())], strict=True)
    written = {key: value for key, value in data.items() if key not in (*Scene.model_fields, "campaign")}
    met = next(own for each, own in scenes if each is scene)
    own = {key: value for key, value in met.items() if key in Scene.model_fields}
    title = {"title": name[: limits.TEXT_LENGTH]} if scenario.campaign.encounters else {}
    return Scenario.from_data(written | own | title, scenario.source, is_derived=True)


def fights_of(scenario: Scenario) -> dict[str, Scenario]:
    """Each of `named_scenes` as a scenario of its own, with no campaign."""
    scenes = zip(named_scenes(scenario), named_scenes(scenario, as_written=True).items(), strict=True)
    return {name: _alone(scenario, *written) for name, written in scenes}


def first_fight_of(scenario: Scenario) -> Scenario:
    return _alone(scenario, *next(iter(named_scenes(scenario, as_written=True).items())))
