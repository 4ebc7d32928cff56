"""The title page: who fights, and how to read the figures."""

from collections.abc import Iterator, Mapping
from typing import Any

from dracak.present.abilities import ability_rows
from dracak.present.change_words import path_words
from dracak.present.figures import number
from dracak.present.inert import inert_words
from dracak.present.report.document import Block, Listing, Points
from dracak.present.roster import departures, listing_of, row_of
from dracak.present.sentences import value_words
from dracak.present.terms import policy
from dracak.scenario.encounters import Scene
from dracak.scenario.fights import named_scenes
from dracak.scenario.model import Scenario
from dracak.translation import _


def _settings(path: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, list) and all(isinstance(entry, Mapping) for entry in value):
        value = {number: entry for number, entry in enumerate(value) if entry}
    if isinstance(value, Mapping) and (value or not path):
        for key, item in value.items():
            yield from _settings(f"{path}.{key}".lstrip("."), item)
    else:
        yield path, value_words(path, value)


def who_fights(scenario: Scenario) -> list[Block]:
    """Every hero, foe and encounter, and every setting that differs from its default."""
    rows = [*map(row_of, scenario.heroes)]
    scenes: dict[str, Scene] = named_scenes(scenario)
    for name, scene in scenes.items():
        own = [*map(row_of, scene.foes)] or [[_("dangers alone"), *[""] * 5]] * (len(scenario.scenes) > 1)
        rows += [[f"{name} – {first}" if len(scenario.scenes) > 1 else first, *rest] for first, *rest in own]
    listing = listing_of(_("Who fights."), rows)

    changed = departures(scenario, {"title", "heroes", "foes"})
    for encounter in changed.get("campaign", {}).get("encounters", ()):
        for key in ("foes", "title"):
            encounter.pop(key, None)
    blocks: list[Block] = [listing]
    if rows := [list(row) for row in ability_rows(scenario)]:
        blocks.append(Listing(_("Their abilities."), [_("Who"), _("Ability"), _("What it does")], rows, 3))
    if settings := [[path_words(scenario, path), value] for path, value in _settings("", changed)]:
        blocks.append(
            Listing(_("Other settings that differ from the defaults."), [_("Setting"), _("Value")], settings, 2)
        )
    if inert := inert_words(scenario):
        blocks.append(Points(_("Settings that never come into play"), inert))
    return blocks


def how_to_read(fights: int) -> list[Block]:
    ways = {
        "skilled": _("Weighs every choice, to win and to keep everyone standing. In a large fight it is learned."),
        "steady": _("Trades blows, presses on a strong hit, and never chooses a NEPŘÍJEMNOST."),
        "aggressive": _("Presses whenever it can, at the risk of a NEPŘÍJEMNOST."),
        "cautious": _("Climbs to VÝHODNÉ before it fights, and takes cover."),
        "guarded": _("Takes cover whenever it can, at the risk of a NEPŘÍJEMNOST."),
        "tactician": _("Pushes the foe into NEVÝHODNÉ and finishes it there."),
    }
    rows = [[policy(name), way] for name, way in ways.items()]
    reading = _(
        "A figure on its own is exact. One followed by a range in brackets is simulated, as a rule from {fights} "
        "fights, and the range is its 95 % interval, wider where play was learned; charts draw it as a whisker or a "
        "band. One marked ≥ or ≤ is only "
        "a bound, from a run that was cut off. Points are percentage points.",
        fights=number(fights, 0),
    )
    return [
        Listing(
            _("A policy is a way of choosing intents, options and targets."), [_("Policy"), _("How it plays")], rows, 2
        ),
        reading,
    ]
