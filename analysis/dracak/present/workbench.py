"""Sliders that redraw a duel."""

from functools import partial
from html import escape
from typing import Any

from dracak.errors import InputError
from dracak.present import figures
from dracak.present.charts import results as charts
from dracak.present.charts.style import rendered
from dracak.present.terms import term
from dracak.scenario.fights import first_fight_of, title_of
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES, POLICY_NAMES
from dracak.studies.edits import GM_PROFILES, Changes, gm_profile, under_policies
from dracak.studies.grids import as_arguments
from dracak.studies.horizons import Method, play_fight

_AS_WRITTEN = "as written"
_METHOD = Method("auto", fights=20_000, seed=0)
_SHOWN = ("win", "hero_out", "exchanges", "dealt", "taken", "complications")


def _ranges(fight: Scenario) -> dict[str, tuple[str, int, int]]:
    """For each path: the slider's label and its ends."""
    hero = fight.heroes[0]
    ranges = {f"heroes.0.stats.{stat}": (str(stat), -2, 4) for stat in (hero.attack_stat, "OBR")}
    for side, label, combatants in (("heroes", "Hero", fight.heroes), ("foes", "Foe", fight.foes)):
        for combatant in combatants[:1]:
            tracks = {"wounds.light": ("light boxes", 0, 6), "wounds.heavy": ("heavy boxes", 0, 6)}
            own = {} if combatant.weapon.count else {"weapon": ("weapon", 0, 5)}
            own |= {"armour": ("armour", 0, 4), **(tracks if combatant.wounds else {"endurance": ("endurance", 1, 30)})}
            ranges |= {f"{side}.0.{key}": (f"{label} {name}", low, high) for key, (name, low, high) in own.items()}
    return ranges


def workbench(scenario: Source = "duel") -> Any:
    """A panel for a notebook: the first hero's and foe's figures, the policy and the GM, each on a slider."""
    try:
        import ipywidgets as widgets
    except ImportError:
        raise InputError('workbench: ipywidgets is missing; in the clone, run pip install ".[notebooks]"') from None
    fight = first_fight_of(load(scenario))
    look = {"continuous_update": False, "style": {"description_width": "9em"}, "layout": {"width": "26em"}}
    sliders = {}
    for path, (label, low, high) in _ranges(fight).items():
        now = fight.value_at(path)
        sliders[path] = widgets.IntSlider(now, min=min(low, now), max=max(high, now), description=label, **look)
    sliders["policy"] = widgets.SelectionSlider(options=(_AS_WRITTEN, *POLICY_NAMES), description="Policy", **look)
    sliders["gm"] = widgets.SelectionSlider(options=(_AS_WRITTEN, *GM_PROFILES), description="GM", **look)
    starts = {path: slider.value for path, slider in sliders.items()}
    words, picture = (widgets.HTML(), widgets.Image(format="png", layout={"width": "44em", "max_width": "100%"}))

    def redraw(_event: object = None) -> None:
        changes = {path: slider.value for path, slider in sliders.items() if slider.value != starts[path]}
        changes |= gm_profile(fight, changes["gm"]) if "gm" in changes else {}
        words.value, picture.value = _drawn(fight, changes)

    for slider in sliders.values():
        slider.observe(redraw, "value")
    redraw()
    return widgets.HBox(
        [widgets.VBox([*sliders.values()]), widgets.VBox([words, picture])], layout={"flex_flow": "row wrap"}
    )


def _drawn(fight: Scenario, changes: Changes) -> tuple[str, bytes]:
    policies = under_policies(fight.vary(changes), None, LISTED_POLICIES)
    results = {label: play_fight(played, _METHOD).result for label, played in policies.items()}
    own = next(iter(results.values()))
    lines = (f"{term('metric', name)}: <b>{escape(figures.estimate(own[name], name))}</b>" for name in _SHOWN)
    title = f"{escape(title_of(fight))} ({escape(next(iter(results)))})<br>"
    html = f'<div class="dracak-figures">{title}{"<br>".join(lines)}</div><code>{escape(as_arguments(changes))}</code>'
    return html, rendered(partial(charts.outcomes, results), "png")
