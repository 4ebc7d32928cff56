"""What is broken?"""

from typing import Any, Unpack

from dracak.errors import InputError
from dracak.scenario.games.game import Game
from dracak.scenario.games.loading import is_game, load_game
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.studies.choices import best_play_is_quick
from dracak.studies.findings.examining import Examiner
from dracak.studies.findings.faults import faults
from dracak.studies.findings.options import about_options
from dracak.studies.findings.records import Finding
from dracak.studies.games.arena import Arena
from dracak.studies.games.audit import audit_of
from dracak.studies.grids import as_arguments
from dracak.studies.horizons import QUICK_BUDGET
from dracak.studies.runner import Options, running
from dracak.studies.scope import Encounter, fights_for, in_no_language
from dracak.studies.study import About, Statement, Study, Suggestion, by_fight, stated
from dracak.translation import _

_LEVELS = ("fault", "near miss", "figure")
_COLUMNS = ("level", "check", "subject", "value", "low", "high", "kind", "finding", "shown_by", "advice", "encounter")


def audit(scenario: Source | Game, *, encounter: Encounter = None, **options: Unpack[Options]) -> Study:
    """A row for each fault found in each fight, with its size and the --set arguments that show it and mend it.

    `finding` is the whole record, which prints as words. Its `level` is "fault", or "near miss" for one that
    falls a little short, or "figure" for what is good to know. A game has checks of its own, over all of it.
    """
    if isinstance(scenario, Game) or (not isinstance(scenario, Scenario) and is_game(scenario)):
        if encounter is not None:
            raise InputError(_("encounter: a game has none; leave it out"))
        with running(**options) as runner:
            return audit_of(Arena(load_game(scenario), runner))
    written = load(scenario)
    findings: dict[str, list[Finding]] = {}
    remarks: dict[str, list[Statement]] = {}
    with running(**options) as runner:
        first_trial = len(runner.handed_out)
        examiner = Examiner(runner, written)
        for name, fight in fights_for(examiner.scenario, "win", encounter).items():
            fits = best_play_is_quick(fight, QUICK_BUDGET)
            found = examiner.findings([*faults(runner), *(about_options(runner, fight) if fits else ())], name)
            findings[name] = sorted(found, key=lambda finding: _LEVELS.index(finding.level))
            remarks[name] = [stated("options unchecked")] * (not fits)
        trials = runner.handed_out[first_trial:]
    counts = {name: [_count(own, "fault"), *_count_if_any(own, "near miss")] for name, own in findings.items()}
    notes = [*by_fight(remarks), *plain_play_remarks(examiner)]
    rows = (_row(finding) for own in findings.values() for finding in own)
    about = About.of("audit", "win", trials, by_fight(counts), notes)
    return in_no_language(Study.of(rows, about._replace(suggestions=_suggestions(findings)), _COLUMNS), written)


def _suggestions(findings: dict[str, list[Finding]]) -> tuple[Suggestion, ...]:
    """Those that end their finding come first, and then it is by how grave that is."""
    advised = [(finding, finding.advice) for own in findings.values() for finding in own if finding.advice]
    return tuple(
        Suggestion(advice.changes, advice.size, Statement("advice", {"finding": f}, (), f.fight * (len(findings) > 1)))
        for f, advice in sorted(advised, key=lambda pair: not pair[1].cures)
    )


def plain_play_remarks(examiner: Examiner) -> list[Statement]:
    changes = examiner.plain_play
    return [stated("fair gm")] * ("gm.style" in changes) + [stated("skilled for optimal")] * ("policy" in changes)


def _count(findings: list[Finding], level: str) -> Statement:
    count = sum(finding.level == level for finding in findings)
    return stated(f"count {level}", count=count) if count else stated(f"no {level}")


def _count_if_any(findings: list[Finding], level: str) -> list[Statement]:
    return [_count(findings, level)] * any(finding.level == level for finding in findings)


def _row(finding: Finding) -> dict[str, Any]:
    return {
        "level": finding.level,
        "check": finding.claim,
        "subject": finding.subject,
        **finding.size.row(),
        "form": finding.size.form,
        "policy": finding.size.policy,
        "finding": finding,
        "shown_by": as_arguments(finding.shown_by),
        "advice": as_arguments(finding.advice.changes) if finding.advice else "",
        "encounter": finding.fight,
    }
