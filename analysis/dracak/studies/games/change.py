"""What a change to a game fixed, what it broke, and what it left alone."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Unpack

from dracak.errors import InputError
from dracak.scenario.games.loading import GameSource, load_game
from dracak.scenario.games.settings import GRADES
from dracak.scenario.words import STATS
from dracak.studies.arguments import named
from dracak.studies.differences import differences
from dracak.studies.figure import Figure
from dracak.studies.games.arena import Arena, weighted
from dracak.studies.games.checks import TOPICS, Check, checks_of
from dracak.studies.games.grades import counts_by_cell, fight_of
from dracak.studies.games.remarks import about
from dracak.studies.games.shares import shares_of
from dracak.studies.games.spread import spread_like, spread_of
from dracak.studies.games.worth import worth_of
from dracak.studies.runner import Options, running
from dracak.studies.study import Statement, Study, stated
from dracak.translation import _

OUTCOMES = ("fixed", "broke", "still a fault", "moved", "too close", "left alone")
MATTERS = {"danger": 0.05, "adds": 0.02, "worth": 0.01}
"""A figure that surely moves by less is left alone."""
_HARD = GRADES.index("hard")


class Difference(NamedTuple):
    """A check, or a figure that has no bar, in both games."""

    topic: str
    name: str
    subject: str
    before: Figure
    after: Figure
    outcome: str
    check: Check | None = None
    """In the game where it is a fault."""

    @property
    def change(self) -> Figure:
        return _change(self.before, self.after)


def _change(before: Figure, after: Figure) -> Figure:
    """The games' runs are independent, but for fights that they share, which are run once."""
    change = after.as_level().less(before.as_level())
    return change.exactly(0.0) if after.estimate == before.estimate else change


def _of_a_check(topic: str, old: Check, new: Check) -> Difference:
    outcomes = {
        ("fault", "fine"): "fixed",
        ("fine", "fault"): "broke",
        ("fault", "fault"): "still a fault",
        ("fine", "fine"): "left alone",
    }
    undecided = "left alone" if old.size.estimate == new.size.estimate else "too close"
    outcome = outcomes.get((old.verdict, new.verdict), undecided)
    return Difference(topic, new.name, new.subject, old.size, new.size, outcome, old if outcome == "fixed" else new)


def _of_a_figure(topic: str, name: str, subject: str, before: Figure, after: Figure) -> Difference:
    size = abs(_change(before, after))
    is_small = max(size.high, -size.low) < MATTERS[name]
    outcome = "left alone" if is_small else "moved" if size.is_clear else "too close"
    return Difference(topic, name, subject, before, after, outcome)


def _monsters(old: Arena, new: Arena) -> Iterator[Difference]:
    """Each at the counts that made a hard fight before, or came nearest. Both are played anew, on other dice."""
    before, after = old.once(counts_by_cell), new.once(counts_by_cell)
    counts = {
        cell: min(own.starts[_HARD], old.game.settings.most_foes) for cell, own in before.items() if cell in after
    }
    middle = {cell: count for cell, count in counts.items() if cell.party == next(iter(counts)).party}
    new.runner.count_anew("monsters: fights")
    played = [
        arena.play(
            {
                cell: fight_of(
                    arena.game, cell.level, cell.party, {cell.monster: n}, cells[cell].drills.against(n, cell.party)
                )
                for cell, n in middle.items()
            },
            times=2,
        )
        for arena, cells in ((old, before), (new, after))
    ]
    for monster in dict.fromkeys(cell.monster for cell in middle):
        means = (
            weighted((each.hero_out, 1) for cell, each in own.items() if cell.monster == monster) for own in played
        )
        yield _of_a_figure("encounters", "danger", monster, *means)


def _figures(old: Arena, new: Arena, topic: str) -> Iterator[Difference]:
    pairs: dict[tuple[str, str], list[Figure | None]] = {}
    if topic == "encounters":
        yield from _monsters(old, new)
    elif topic == "classes" and old.game.levels == new.game.levels:
        pairs = {("adds", name): [each.once(shares_of).adds(name) for each in (old, new)] for name in new.game.classes}
    elif topic == "stats":
        pairs = {("worth", stat): [each.once(worth_of).on_average(stat) for each in (old, new)] for stat in STATS}
    yield from (_of_a_figure(topic, *key, before, after) for key, (before, after) in pairs.items() if before and after)


def differences_of(old: Arena, new: Arena, topics: tuple[str, ...] = tuple(TOPICS)) -> list[Difference]:
    """By outcome. Both games are judged against the baseline's foes, or a change could hide in a rescaled situation."""
    if set(topics) != {"encounters"}:
        new.settle(spread_of, spread_like(new, old.once(spread_of)))
    found = []
    for topic in topics:
        before, after = ({(c.name, c.subject): c for c in checks_of(each, (topic,))[topic]} for each in (old, new))
        found += [_of_a_check(topic, before[key], check) for key, check in after.items() if key in before]
        found += _figures(old, new, topic)
    return sorted(found, key=lambda each: OUTCOMES.index(each.outcome))


def conclusions(found: list[Difference]) -> list[Statement]:
    each = {outcome: tuple((own.name, own.subject) for own in found if own.outcome == outcome) for outcome in OUTCOMES}
    said = [
        stated(f"game {outcome}", checks=each[outcome]) if each[outcome] else stated(f"nothing {outcome}")
        for outcome in ("fixed", "broke")
    ]
    said += [stated(f"game {outcome}", checks=each[outcome]) for outcome in ("still a fault", "moved") if each[outcome]]
    return [
        *said,
        stated("game left alone", alone=len(each["left alone"]), close=len(each["too close"]), every=len(found)),
    ]


def remarks(old: Arena, new: Arena) -> list[Statement]:
    names = [[*each.game.classes, *each.game.bestiary] for each in (old, new)]
    unmatched = tuple(name for own in names for name in own if not all(name in other for other in names))
    levels = [level for level in new.game.levels if level in old.game.levels]
    edits = (
        []
        if unmatched
        else [e for level in levels[:1] + levels[-1:] for e in differences(new.game.at(level), old.game.at(level))]
    )
    said = [stated("game edits", edits=tuple({edit.path: edit for edit in reversed(edits)}.values())[::-1])] * bool(
        edits
    )
    return [*said, *[stated("unmatched", names=unmatched)] * bool(unmatched), stated("same foes")]


def change(
    game: GameSource,
    against: GameSource | None = None,
    *,
    changes: Mapping[str, Any] | None = None,
    topics: Iterable[str] | str = tuple(TOPICS),
    **options: Unpack[Options],
) -> Study:
    """A row for each check and main figure, in the baseline `against` and in the game, with the `outcome`.

    `changes` are made to the game alone. With no `against`, the baseline is the game without them.
    """
    if against is None and not changes:
        raise InputError(_("change: name a baseline with --against, or make a change with --set"))
    wanted = tuple(
        dict.fromkeys(named("topic", each, TOPICS) for each in ([topics] if isinstance(topics, str) else topics))
    )
    written = load_game(game)
    games = written if against is None else load_game(against), written.vary(changes or {})
    with running(**options) as runner:
        old, new = (Arena(each, runner) for each in games)
        return as_study(old, new, differences_of(old, new, wanted))


def as_study(old: Arena, new: Arena, found: list[Difference]) -> Study:
    rows = [
        {"outcome": each.outcome, "topic": each.topic, "check": each.name, "subject": each.subject}
        | each.before.cells("before")
        | each.after.cells("after")
        | each.change.row()
        | {"form": each.after.form}
        for each in found
    ]
    return Study.of(
        rows, about(new, "change", conclusions(found), remarks(old, new)), ["outcome", "topic", "check", "subject"]
    )
