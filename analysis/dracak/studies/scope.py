"""Which fights a study is of: every one that the scenario holds, or for `fights_to_out` its whole campaign."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from dracak.engine.metrics import METRICS, PARTS_OF_OUTCOMES, endings_reported
from dracak.errors import InputError
from dracak.rules.cast import Cast
from dracak.scenario.encounters import Campaign
from dracak.scenario.fields import chosen
from dracak.scenario.fights import fights_of, named_scenes, title_of
from dracak.scenario.model import Scenario
from dracak.scenario.words import fold
from dracak.studies.arguments import named, spelled
from dracak.studies.edits import Changes
from dracak.studies.grids import keys_of
from dracak.studies.runner import Runner
from dracak.studies.study import Statement, Study, stated
from dracak.studies.trials import Trial
from dracak.translation import N_, _, language

Key = TypeVar("Key")
Encounter = str | int | None
"""A fight's name, or its number from 0; None is all of them."""


def metric_named(metric: str) -> str:
    return named("metric", metric, METRICS)


def as_campaign(scenario: Scenario) -> Scenario:
    """With the default campaign, if it has none."""
    return (scenario if scenario.campaign else scenario.vary({"campaign": {}})).derived()


def campaign_remarks(scenario: Scenario, metrics: Iterable[str]) -> list[Statement]:
    is_assumed = "fights_to_out" in metrics and not scenario.campaign
    return [stated("default campaign", heal=Campaign().heal)] * is_assumed


def fight_named(scenario: Scenario, encounter: str | int) -> str:
    names = list(named_scenes(scenario))
    # A preset's title may be typed in either language.
    written, czech = zip(*_titles(scenario).items(), strict=True)
    for spellings in (names, written, czech, map(str, range(len(names)))):
        for name, spelling in zip(names, spellings, strict=True):
            if fold(spelling) == fold(str(encounter)):
                return name
    return chosen("encounter", str(encounter), names)


def _titles(scenario: Scenario) -> dict[str, str]:
    """The Czech name of each fight, by its name as written."""
    with language("cs"):
        return dict(zip(named_scenes(scenario, as_written=True), named_scenes(scenario), strict=True))


def in_no_language(study: Study, scenario: Scenario) -> Study:
    """With its fights named as they are written. A preset's titles are translated again when they are shown."""
    written = dict(zip(named_scenes(scenario), named_scenes(scenario, as_written=True), strict=True))
    written.setdefault(title_of(scenario), title_of(scenario, as_written=True))
    with language("cs"):
        titles = {title_of(scenario, as_written=True): title_of(scenario)} | _titles(scenario)
    about = study.about.with_fights_named(written)._replace(czech_titles=titles)
    suggestions = (
        each._replace(statement=each.statement._replace(fight=fight), czech_title=titles.get(fight, fight))
        for each in about.suggestions
        for fight in [written.get(each.statement.fight, each.statement.fight)]
    )
    about = about._replace(suggestions=tuple(suggestions))
    return Study.of(study.replace({"encounter": written}), about)


def fights_for(scenario: Scenario, metric: str, encounter: Encounter = None) -> dict[str, Scenario]:
    """By name, those that have this metric."""
    if metric == "fights_to_out":
        if encounter is not None:
            raise InputError(_("encounter: fights_to_out is of the whole campaign; leave the encounter out"))
        return {title_of(scenario): as_campaign(scenario)}
    fights = fights_of(scenario)
    if encounter is not None:
        name = fight_named(scenario, encounter)
        fights = {name: fights[name]}
    if metric in PARTS_OF_OUTCOMES:
        fights = {name: fight for name, fight in fights.items() if metric in endings_reported(Cast(fight, fight))}
    if not fights:
        needs = (
            N_("{metric} needs retreat = true in [rules]")
            if metric == "retreated"
            else N_("{metric} needs an [objective]")
        )
        raise InputError.at(scenario.source, [("metric", _(needs, metric=spelled(metric, "metric")))])
    return fights


def side_by_side(
    variants: Mapping[Key, Scenario], metric: str, encounter: Encounter = None
) -> dict[str, dict[Key, Scenario]]:
    """For each fight, its variants. Fights are matched by name, or failing that by their place."""
    each = {key: fights_for(variant, metric, encounter) for key, variant in variants.items()}
    names = [list(fights) for fights in each.values()]
    by_place = len({len(own) for own in names}) == 1 and len({frozenset(own) for own in names}) > 1
    found: dict[str, dict[Key, Scenario]] = {}
    for key, fights in each.items():
        for place, (name, fight) in enumerate(fights.items()):
            if by_place and any(own[place] != name for own in names):
                name = f"#{place + 1}" if len(fights) > 1 else ""
            found.setdefault(name, {})[key] = fight
    return found


def run_by_fight(
    runner: Runner, planned: Mapping[str, Mapping[Key, Scenario]], **method: Any
) -> dict[str, dict[Key, Trial]]:
    """All in one batch, so that every core has work."""
    trials = runner.run({(name, key): fight for name, own in planned.items() for key, fight in own.items()}, **method)
    return {name: {key: trials[name, key] for key in own} for name, own in planned.items()}


def every_trial(trials: Mapping[str, Mapping[Key, Trial]]) -> list[Trial]:
    return [trial for own in trials.values() for trial in own.values()]


def asks_about_limits(metrics: Iterable[str], paths: Iterable[str] = ()) -> bool:
    """Whether max_exchanges or max_fights is what is asked about, and so must be left as it is."""
    return "unfinished" in metrics or any(keys_of(path)[-1] in ("max_exchanges", "max_fights") for path in paths)


def in_the_file(scenario: Scenario, fight: str | None, changes: Changes) -> Changes:
    """Changes to one of the scenario's fights, as paths into the scenario itself."""
    scene = scenario if fight is None else named_scenes(scenario)[fight]
    if scene is scenario:
        return changes
    number = next(number for number, own in enumerate(scenario.scenes[1:]) if own is scene)
    return {
        f"campaign.encounters.{number}.{path}" if path.startswith(("foes", "script", "objective")) else path: value
        for path, value in changes.items()
    }
