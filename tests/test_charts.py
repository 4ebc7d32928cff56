"""Charts, and studies as text."""

import json
from functools import cache

import pytest
from matplotlib.figure import Figure

import dracak
from dracak.present.exports import study_json
from dracak.present.study_text import study_text
from dracak.present.terminal import as_text
from support import CASES, DUEL

STUDIES = {
    "exchange": lambda: dracak.exchange(moves="ztec"),
    "compare": lambda: dracak.compare(DUEL, vary={"gm": "gentle,harsh"}),
    "lines": lambda: dracak.sweep(DUEL, {"heroes.0.stats.SIL": "-2..1", "policy": "steady,guarded"}),
    "grid": lambda: dracak.sweep(DUEL, {"gm": "gentle,harsh", "foes.0": "orc,wolf"}),
    "weights": lambda: dracak.weights(DUEL, policies="guarded", even_odds=False),
    "tune": lambda: dracak.tune(DUEL, "win=0.8"),
    "balance": lambda: dracak.balance(heroes=["valecnik", "zlodej"], foes=["orc"], bonuses={"attack": "-1..1"}),
    "matrix": lambda: dracak.matrix(DUEL),
    "audit": lambda: dracak.audit(CASES / "stalemate.toml"),
    "robustness": lambda: dracak.robustness(DUEL),
    "plan": lambda: dracak.plan(DUEL),
    "choices": lambda: dracak.choices(DUEL, ["cover"]),
    "bounds": lambda: dracak.bounds(DUEL),
}


@cache
def sampled():
    return dracak.simulate(CASES / "wounds.toml", 300, seed=1)


def marks(ax):
    ax.figure.draw_without_rendering()
    return len(ax.lines) + len(ax.patches) + len(ax.collections)


@pytest.mark.parametrize("name", STUDIES)
def test_every_study_has_a_chart_a_table_and_json(name):
    study, ax = STUDIES[name](), Figure().add_subplot()
    assert study.chart(ax) is ax
    assert marks(ax)
    assert "All figures are exact." in as_text(study_text(study))
    assert len(json.loads(study_json(study), parse_constant=pytest.fail)["rows"]) == len(study)
    assert "<table" in study._repr_html_()


@pytest.mark.parametrize("name", dracak.charts.__all__)
def test_charts_of_results_take_an_ax_and_return_it(name):
    ax = Figure().add_subplot()
    assert getattr(dracak.charts, name)(sampled(), ax) is ax
    assert marks(ax)


def test_a_line_shows_the_figures_their_interval_and_its_name():
    ax = dracak.charts.survival({"_mine $x$": sampled()}, Figure().add_subplot())
    assert list(ax.lines[0].get_ydata()[1:4]) == list(sampled().survival.value[:3])
    assert len(ax.collections) == 1
    assert [text.get_text() for text in ax.texts] == ["_mine $x$"]
