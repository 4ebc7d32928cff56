"""The README's few lines on speed: what a designer waits for, then what is won and what is missed."""

from textwrap import fill

from goals import JOBS
from timing import Goal


def _against_its_goal(goal: Goal) -> str:
    return f"the goal of {goal.goal:g}× is {'met' if goal.is_met else '**missed**'}"


def _misses(measured: dict[str, Goal]) -> str:
    kinds: dict[str, list[Goal]] = {}
    for job in JOBS:
        kinds.setdefault(job.kind, []).append(measured[job.name])
    parts = []
    for kind, goals in kinds.items():
        if missed := [goal for goal in goals if not goal.is_met]:
            worst = min(missed, key=lambda goal: goal.ratio / goal.goal)
            # Memory can miss by growing alone, which no ratio shows.
            far = f", at worst {worst.ratio:.2f}× against {worst.goal:g}×" if worst.ratio < worst.goal else ""
            parts.append(f"{kind} ({len(missed)} of {len(goals)}{far})")
    met = sum(goal.is_met for goal in measured.values())
    if not parts:
        return f"All {met} goals are met."
    return f"Of {len(measured)} goals, {met} are met and **{len(measured) - met} are missed**: {'; '.join(parts)}."


def headline(measured: dict[str, Goal]) -> str:
    million, study = measured["a million fights, `party`"], measured["study of `party`, `weights`"]
    duel, party, dragon = (measured[job] for job in ("long run, `duel`", "long run, `party`", "exact, `dragon`"))
    waits = (
        f"On one core, the default million fights of four heroes against six foes take {million.ours}, which is "
        f"{million.ratio:.2f}× the speed of a compiled Numba loop ({_against_its_goal(million)}). The study `weights` "
        f"of that party takes {study.ours}, {study.ratio:.2f}× the speed of a Numba run for each variant "
        f"({_against_its_goal(study)}). In long runs the ratio is {party.ratio:.1f}× for the party and "
        f"{duel.ratio:.0f}× for a duel. A fight with a dragon is solved exactly at {dragon.ratio:.0f}× the speed of "
        "icepool."
    )
    return "\n\n".join(fill(text, 120) for text in (waits, _misses(measured)))
