"""What a change moves, and whether that is enough to matter."""

from collections.abc import Iterable
from typing import NamedTuple

from dracak.engine.metrics import CHANCES
from dracak.scenario.model import Scenario
from dracak.studies.edits import CONTRASTING_POLICIES, under_policies
from dracak.studies.figure import Figure
from dracak.studies.runner import Runner
from dracak.studies.trials import Trial

MATTERS = 0.05
"""The least difference of chances that a finding is made of. A count must move by twice this share of itself."""
_NOTICEABLE, _NOTICEABLE_OF_A_COUNT = 0.2, 0.5
"""An effect is told from this share of what matters."""
_OPEN = {"win": 0.1, "hero_out": 0.05}
"""A chance is still open if it lies this far from 0 and 1. Even a rare VYŘAZENÍ adds up over a campaign."""


class Move(NamedTuple):
    before: Figure
    after: Figure
    gap: Figure

    @property
    def metric(self) -> str:
        return self.gap.metric

    @property
    def weight(self) -> float:
        """How far it surely moves, as a multiple of what matters."""
        return max(0, abs(self.gap).low) / matters(self.before)


def matters(level: Figure) -> float:
    """The least change from this level that is worth a designer's attention."""
    return MATTERS if level.metric in CHANCES else 2 * MATTERS * max(1, level.value)


def is_noticeable(move: Move) -> bool:
    return move.weight >= (_NOTICEABLE if move.metric in CHANCES else _NOTICEABLE_OF_A_COUNT)


def moved(runner: Runner, after: Trial, before: Trial, metric: str) -> Move:
    return Move(before[metric], after[metric], runner.gap(after, before, metric))


def side_effects(
    runner: Runner, after: Scenario, before: Scenario, others: Iterable[str] = CONTRASTING_POLICIES
) -> list[Move]:
    """What noticeably moves under the fight's own policy, and the chance that moves most under `others`."""
    afters, befores = (list(runner.run(under_policies(side, None, others)).values()) for side in (after, before))
    (own_after, own_before), *rest = zip(afters, befores, strict=False)
    win, hero_out, exchanges = (moved(runner, own_after, own_before, m) for m in ("win", "hero_out", "exchanges"))
    # Going out is often just the other side of winning, and then not worth telling twice.
    is_mirror = abs(win.gap.value + hero_out.gap.value) < _NOTICEABLE * MATTERS
    moves = [win, exchanges] if is_mirror else [win, hero_out, exchanges]
    moves += sorted(
        (moved(runner, *trials, m) for m in ("win", "hero_out") for trials in rest),
        key=lambda move: -round(move.weight, 9),
    )[:1]
    return list(filter(is_noticeable, moves))


def lead_metric(runner: Runner, fight: Scenario) -> str:
    """What a verdict is best told by: the chance to win, unless that is settled and something else is not."""
    own, *others = runner.run(under_policies(fight, None)).values()
    for metric, margin in _OPEN.items():
        if margin <= own[metric].value <= 1 - margin:
            return metric
    for metric in ("win", "hero_out", "taken"):
        if any(abs(other[metric].value - own[metric].value) >= matters(own[metric]) for other in others):
            return metric
    return "taken" if own["taken"].value > MATTERS and own["win"].value > 1 - _OPEN["win"] else "win"
