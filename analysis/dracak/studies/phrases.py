"""Figures as they stand in a study's answer and notes."""

from dracak.engine.estimates import Estimate, as_percentage
from dracak.engine.metrics import CHANCES


def said(figure: Estimate, metric: str = "win") -> str:
    about = "" if figure.is_exact else "about "
    if metric not in CHANCES:
        return f"{about}{figure.value:.2f}"
    relation, number, places = as_percentage(figure, 1)
    return f"{f'{relation} ' if relation else about}{number:.{places}f} %"


def gap_said(gap: float, metric: str = "win") -> str:
    return f"{100 * gap:.1f} points" if metric in CHANCES else f"{gap:.2f}"
