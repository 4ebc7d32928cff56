"""Reads a study's table back as figures, and splits it by fight and by metric."""

from typing import Any

import pandas as pd

from dracak.engine.metrics import METRICS
from dracak.present.terms import term
from dracak.studies.figure import Figure
from dracak.studies.study import Study


def figures_in(table: pd.DataFrame, name: str = "", **facts: Any) -> list[Figure]:
    """One for each row, from the columns that `Figure.cells` made under this name."""
    return [Figure.of_row(row, name, **facts) for row in table.to_dict("records")]


def parts_of(study: Study, *columns: str) -> dict[str, Study]:
    """By title, a study for each value of those columns in which the rows differ. If none do, one with no title."""
    # An audit's figures are each of another thing, and are listed together.
    wanted = (column for column in columns if column in study and (column, study.about.kind) != ("metric", "audit"))
    differing = [column for column in wanted if study[column].nunique() > 1]
    parts = {}
    for values, rows in study.groupby(differing, sort=False) if differing else [((), study)]:
        labels = dict(zip(differing, map(str, values), strict=True))
        title = ": ".join(
            term("metric", label) if column == "metric" else study.about.title(label)
            for column, label in labels.items()
        )
        metrics = set(rows["metric"]) & set(METRICS) if "metric" in rows else set()
        metric = metrics.pop() if len(metrics) == 1 else study.about.metric
        parts[title] = Study.of(rows, study.about._replace(metric=metric))
    return parts
