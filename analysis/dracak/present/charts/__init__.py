"""Charts of results. Each takes an `ax` (or makes one) and returns it. A study's own is `study.chart(ax)`."""

from dracak.present.charts.results import (
    complications,
    dealt_vs_taken,
    hits,
    lengths,
    outcomes,
    positions,
    survival,
    zasah,
)

__all__ = ["complications", "dealt_vs_taken", "hits", "lengths", "outcomes", "positions", "survival", "zasah"]
