"""What is broken in a game?"""

from collections.abc import Iterable

from dracak.studies.games.arena import Arena
from dracak.studies.games.builds import rule_of
from dracak.studies.games.checks import Check, checks_of
from dracak.studies.games.remarks import about, on_success
from dracak.studies.study import Statement, Study, stated


def grouped(checks: Iterable[Check]) -> list[Statement]:
    """Each kind of fault once, with all that have it."""
    kinds: dict[str, list[Check]] = {}
    for check in checks:
        kinds.setdefault(check.name, []).append(check)
    return [
        stated(
            f"fault {name}",
            subjects=tuple(each.subject for each in own),
            cases=own if "levels" in own[0].facts else (),
            size=own[0].size,
            **own[0].facts,
        )
        for name, own in kinds.items()
    ]


def audit_of(arena: Arena) -> Study:
    rule_of(arena.game)
    checks = [(topic, check) for topic, own in checks_of(arena).items() for check in own]
    rows = [
        {"level": check.verdict, "topic": topic, "check": check.name, "subject": check.subject}
        | check.size.row()
        | {"form": check.size.form}
        for verdict in ("fault", "too close")
        for topic, check in checks
        if check.verdict == verdict
    ]
    said = grouped(check for _topic, check in checks if check.verdict == "fault") or [stated("no fault")]
    columns = ("level", "topic", "check", "subject", "value", "low", "high", "kind")
    return Study.of(rows, about(arena, "faults", said, on_success(arena)), columns)
