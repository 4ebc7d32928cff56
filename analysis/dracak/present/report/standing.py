"""Whether a finding is robust, or depends on a named assumption."""

from collections.abc import Callable

from dracak.present.language import _
from dracak.present.report.subject import Subject
from dracak.present.terms import term
from dracak.scenario.model import Scenario
from dracak.studies.assumptions import alternatives


def standing(
    subject: Subject,
    holds: Callable[[Scenario], bool],
    of_any_policy: bool = False,
    applies: Callable[[Scenario], bool] = lambda _fight: True,
) -> tuple[str, bool]:
    """Whether `holds` of the fight under every other assumption, in words and as a flag.

    A claim about the chapter is also tried on every other shipped duel to which it `applies`.
    """
    tried = {key: edit for key, edit in alternatives(subject.fight).items() if of_any_policy or key[0] != "policy"}
    failing = list(dict.fromkeys(key[0] for key, edit in tried.items() if not holds(subject.fight.vary(edit))))
    if not subject.is_chapter:
        return standing_of(failing)
    seen = [holds(duel) for duel in subject.open_duels if applies(duel)]
    words, is_robust = standing_of(failing + ["combatants"] * (sum(seen) < 2 / 3 * len(seen)))
    return f"{words}. " + _("Seen in {seen} of {duels} shipped duels.", seen=sum(seen), duels=len(seen)), is_robust


def standing_of(failing: list[str]) -> tuple[str, bool]:
    if failing:
        return _(
            "Depends on: {assumptions}", assumptions="; ".join(term("assumption", name) for name in failing)
        ), False
    return _("Robust: holds under every assumption tried"), True
