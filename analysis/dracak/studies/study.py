"""What every study returns."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import pandas as pd

from dracak.outputs import PathLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class About(NamedTuple):
    kind: str
    metric: str
    answer: str = ""
    notes: tuple[str, ...] = ()
    varied: tuple[str, ...] = ()
    seed: int | None = None
    """None where nothing was simulated."""


class Study(pd.DataFrame):
    """A pandas table. `about` holds the answer in words, the notes on it and the seed."""

    _metadata: ClassVar[list[str]] = ["about"]
    about: About

    @classmethod
    def of(cls, rows: Iterable[dict[str, Any]] | pd.DataFrame, about: About) -> "Study":
        study = cls(rows if isinstance(rows, pd.DataFrame) else list(rows))
        study.about = about
        return study

    def chart(self, ax: "Axes | None" = None) -> "Axes":
        from dracak.present.charts.studies import study_chart

        return study_chart(self, ax)

    def save(self, path: PathLike) -> Path:
        """As .csv, .xlsx or .json for the table, and .png, .svg or .pdf for the chart."""
        from dracak.present.exports import save_study

        return save_study(self, path)

    def _repr_html_(self) -> str:
        from dracak.present.study_text import study_html

        return study_html(self)
