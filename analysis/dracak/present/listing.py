"""A table of words, for a report, a terminal or a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class Listing:
    """Its first `text_columns` are words, and the rest figures."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    rows_kept_together: int = 16
    """A longer table may run on to the next page."""
