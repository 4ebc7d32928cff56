"""Writes the reports and the README's chart into this folder."""

from pathlib import Path

from dracak.present.charts.style import rendered
from dracak.present.report.building import report
from dracak.present.report.positions import routes
from dracak.present.report.subject import Subject
from dracak.scenario.loading import load
from dracak.studies.runner import running

FOLDER = Path(__file__).parent

for lang in ("en", "cs"):
    report(path=FOLDER / f"balance-{lang}.pdf", lang=lang, seed=1)
with running(seed=1) as runner:
    chart = routes(Subject(load("duel"), runner)).blocks[0]
(FOLDER / "routes.svg").write_bytes(rendered(chart.draw, "svg"))
