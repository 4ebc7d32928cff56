"""Does this conclusion survive our assumptions?"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple, Unpack

from dracak.errors import InputError
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.arguments import spelled
from dracak.studies.assumptions import Alternatives
from dracak.studies.bounds import STYLES, winning_alone
from dracak.studies.differences import never_used
from dracak.studies.edits import policy_name
from dracak.studies.figure import ROUNDING, Figure, highest, lowest
from dracak.studies.findings.examining import attempts, variants_of
from dracak.studies.findings.records import Attempt, Claim, Finding, Measure, at_least, at_most
from dracak.studies.runner import Options, Runner, running
from dracak.studies.scope import (
    Encounter,
    asks_about_limits,
    campaign_remarks,
    in_no_language,
    metric_named,
    side_by_side,
)
from dracak.studies.study import About, Statement, Study, by_fight, stated
from dracak.studies.targets import Target
from dracak.translation import _

AS_WRITTEN = "as written"
GM_BOUNDS = "gm bounds"
_ANYTHING = Target("", -inf, inf)
_ABOVE_ZERO, _BELOW_ZERO = at_least(10 * ROUNDING), at_most(-10 * ROUNDING)


class Question(NamedTuple):
    metric: str
    target: Target | None = None
    with_bounds: bool = False


def robustness(
    scenario: Source,
    against: Source | None = None,
    *,
    change: Mapping[str, Any] | None = None,
    target: str | None = None,
    metric: str = "win",
    with_bounds: bool = True,
    encounter: Encounter = None,
    **options: Unpack[Options],
) -> Study:
    """Runs a conclusion again under each assumption in turn, and ranks them by `swing`: how far they move it.

    The conclusion is the figure itself, or that it meets `target`, or the difference that `change` makes, or
    the scenario less the baseline `against`. `holds` says whether the target is met, or the sign kept.
    """
    wanted = Target.parse(target) if target else None
    if change and against is not None:
        raise InputError(_("robustness: give either a change or a baseline to set it against, not both"))
    if wanted and metric_named(metric) not in ("win", wanted.metric):
        raise InputError(
            _(
                "robustness: the target is for {aimed}, and the metric is {metric}; drop one",
                aimed=spelled(wanted.metric, "metric"),
                metric=metric,
            )
        )
    metric, loaded = wanted.metric if wanted else metric_named(metric), load(scenario)
    sides = [loaded.vary(change), loaded] if change else [loaded] if against is None else [loaded, load(against)]
    question = Question(metric, wanted, with_bounds and metric == "win" and len(sides) == 1)
    fights = side_by_side(dict(enumerate(sides)), metric, encounter)
    if unmatched := tuple(name for name, own in fights.items() if len(own) < len(sides)):
        fights = {name: own for name, own in fights.items() if name not in unmatched}
        if not fights:
            raise InputError(_("robustness: the two scenarios have no encounter of the same name; give them titles"))

    remarks = [stated("one at a time"), *campaign_remarks(loaded, [metric])]
    remarks += [stated("unmatched", names=unmatched)] * bool(unmatched)
    with running(metric, **options) as runner:
        first_trial = len(runner.handed_out)
        findings = {name: tried(runner, list(own.values()), question, name) for name, own in fights.items()}
        conclusions = by_fight({name: conclusions_of(finding) for name, finding in findings.items()})
        trials = [trial for trial in runner.handed_out[first_trial:] if not trial.outcome.stand_in]
        is_used = len(sides) > 1 and any(finding.claim != "never used" for finding in findings.values())
        if is_used and (idle := never_used(runner, sides[0], sides[1], LISTED_POLICIES, metric, encounter)):
            conclusions.append(stated("not tested", edits=idle))
    if question.with_bounds and not all(_of(finding, GM_BOUNDS) for finding in findings.values()):
        remarks.append(stated("no bounds"))
    rows = [row | {"encounter": name} for name, finding in findings.items() for row in rows_of(finding)]
    about = About.of("robustness", metric, trials, conclusions, remarks, ["difference"] * (len(sides) > 1))
    return in_no_language(Study.of(rows, about), loaded)


def tried(runner: Runner, sides: list[Scenario], question: Question, name: str = "") -> Finding:
    """One fight, or what a change does to it, under every assumption."""
    metric, keeps_limits = question.metric, asks_about_limits([question.metric])

    def measure(*fights: Scenario) -> Measure:
        trial, *baseline = runner.run(dict(enumerate(fights)), keeps_limits=keeps_limits).values()
        return Measure(runner.gap(trial, baseline[0], metric) if baseline else trial[metric])

    facts: dict[str, Any] = {}
    if len(sides) > 1 and measure(*sides).size.unused:
        # Under a policy that never uses the change, every other assumption would only say so again.
        gaps = {policy: measure(*(side.with_policy(policy) for side in sides)).size for policy in LISTED_POLICIES}
        if clear := [policy for policy, gap in gaps.items() if gap.is_clear]:
            facts["unused_by"], policy = policy_name(sides[0]), max(clear, key=lambda policy: abs(gaps[policy].value))
            sides = [side.with_policy(policy) for side in sides]
    size = measure(*sides).size
    claim = _claim(measure, size, question.target)
    styles: Alternatives = {(GM_BOUNDS, style): {"gm.style": style} | winning_alone(sides[0]) for style in STYLES}
    variants = variants_of(sides, claim, styles if question.with_bounds else {})
    planned = {(key, side): fight for key, own in variants.items() for side, fight in enumerate(own)}
    for (key, _side), trial in runner.run(planned, keeps_limits=keeps_limits).items():
        # A GM profile that stood in for a bound is no bound.
        if key in styles and trial.outcome.stand_in:
            del variants[key]
    own = Attempt(AS_WRITTEN, size.policy * bool(facts), size, claim.verdict(Measure(size)), is_as_written=True)
    finding = Finding(claim.name, claim.level, name, "", size, claim.bar, facts)
    finding = replace(finding, attempts=(own, *attempts(runner, claim, sides, variants)))
    is_never_used = all(attempt.size and attempt.size.unused for attempt in finding.attempts)
    return replace(finding, claim="never used") if is_never_used else finding


def _claim(measure: Callable[..., Measure], size: Figure, target: Target | None) -> Claim:
    claim = Claim("level", "figure", measure, _ANYTHING, assumptions=lambda _assumption: True)
    if target:
        return replace(claim, name="target", bar=target)
    if size.form == "level":
        return claim
    if size.is_clear:
        bar, opposite = (_ABOVE_ZERO, _BELOW_ZERO) if size.low > 0 else (_BELOW_ZERO, _ABOVE_ZERO)
        return replace(claim, name="direction", bar=bar, opposite=opposite)
    return replace(claim, name="no difference")


def _of(finding: Finding, *assumptions: str) -> list[Figure]:
    return [attempt.size for attempt in finding.attempts if attempt.size and attempt.assumption in assumptions]


def swings(finding: Finding) -> dict[str, Figure]:
    """How far each assumption moves the figure, the furthest first."""
    found = {}
    for assumption in dict.fromkeys(attempt.assumption for attempt in finding.attempts):
        figures = [each for each in _of(finding, AS_WRITTEN, assumption) if each.kind != "not run"] or [finding.size]
        low, high = lowest(figures), highest(figures)
        is_still = low.estimate == high.estimate
        found[assumption] = (high.less(low).exactly(0.0) if is_still else high.less(low)).as_size()
    return dict(sorted(found.items(), key=lambda entry: (entry[0] != AS_WRITTEN, -round(entry[1].value, 10))))


def _holds(finding: Finding, attempt: Attempt) -> str:
    size = attempt.size
    assert size
    if finding.claim == "target":
        return finding.bar.verdict(size)
    if size.unused or size.kind == "not run":
        return "never used" if size.unused else "not run"
    if not size.is_clear:
        return "cut off" if size.is_bound else "tie" if finding.claim == "direction" else "yes"
    return "yes" if finding.claim == "direction" and attempt.verdict == "holds" else "no"


def rows_of(finding: Finding) -> list[dict[str, Any]]:
    return [
        {"assumption": assumption, "setting": attempt.setting, **attempt.size.row(), "policy": attempt.size.policy}
        | ({} if finding.claim == "level" else {"holds": _holds(finding, attempt)})
        | swing.cells("swing")
        | {"unused": attempt.size.unused}
        for assumption, swing in swings(finding).items()
        for attempt in finding.attempts
        if attempt.size and attempt.assumption == assumption
    ]


def conclusions_of(finding: Finding) -> list[Statement]:
    size, found = finding.size, []
    if finding.claim == "never used":
        return [stated("change never used")]
    if "unused_by" in finding.facts:
        found.append(stated("unused by", policy=finding.facts["unused_by"]))
    if finding.claim == "target":
        found.append(stated(f"target {finding.bar.verdict(size)}", target=finding.bar, size=size))
        found += [stated("target for change", target=finding.bar)] * (size.form == "change")
    elif finding.claim == "no difference":
        found.append(
            stated("change tie" if size.is_tie else "change unused" if size.unused else "change cut", size=size)
        )
        if clear := [attempt for attempt in finding.tests if attempt.size and attempt.size.is_clear]:
            largest = max(clear, key=lambda attempt: abs(attempt.size.value) if attempt.size else 0)
            found.append(stated("largest elsewhere", attempt=largest, size=largest.size))
    else:
        found.append(stated("change moves" if finding.claim == "direction" else "level", size=size))
    if finding.claim in ("target", "direction") and finding.attempts[0].verdict == "holds":
        found.append(stated("standing", finding=finding))
    return found + strongest_assumption(finding)


def strongest_assumption(finding: Finding) -> list[Statement]:
    """With the GM's bounds if they were found, since they often reach further than any assumption."""
    name, swing = next((name, swing) for name, swing in swings(finding).items() if name not in (AS_WRITTEN, GM_BOUNDS))
    what = "strongest for change" if finding.size.form == "change" else "strongest assumption"
    found = [stated(what, assumption=name, swing=swing) if swing.low > 0 else stated("no strong assumption")]
    if bounds := _of(finding, GM_BOUNDS):
        low, high = bounds
        alike = abs(high.value - low.value) < ROUNDING
        found.append(stated("same for any gm", win=low) if alike else stated("gm bounds", low=low, high=high))
    return found
