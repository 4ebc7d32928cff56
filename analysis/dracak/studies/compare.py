"""Which of these policies, builds, GMs or house rules is better, and by how much?"""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple, Unpack

from dracak.errors import InputError
from dracak.scenario.fights import numbered
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.scenario.policy import NAMED_POLICIES, Policy
from dracak.studies.choices import best_play_is_quick, played_well
from dracak.studies.edits import OWN, policy_name, under_policies
from dracak.studies.figure import HIGHER_IS_BETTER, Figure
from dracak.studies.grids import Grid, axes_of, described, keys_of, points_of, sets_a_policy
from dracak.studies.horizons import QUICK_BUDGET
from dracak.studies.runner import Options, Runner, running
from dracak.studies.scope import (
    Encounter,
    asks_about_limits,
    campaign_remarks,
    every_trial,
    in_no_language,
    metric_named,
    run_by_fight,
    side_by_side,
)
from dracak.studies.study import About, Statement, Study, Varied, by_fight, by_policy, stated
from dracak.studies.trials import Trial
from dracak.translation import _

Variants = Mapping[str, Mapping[str, Any] | Source] | Sequence[Source]


class Entrant(NamedTuple):
    variant: str
    policy: str
    """Entrants are ranked against those with the same; it is empty where each plays its own way."""


class Placing(NamedTuple):
    """`gap` is from the leader."""

    entrant: Entrant
    trial: Trial
    gap: Figure
    verdict: str


def compare(
    scenario: Source,
    variants: Variants | None = None,
    *,
    vary: Grid | None = None,
    metric: str = "win",
    policies: Iterable[Any] | None = None,
    encounter: Encounter = None,
    **options: Unpack[Options],
) -> Study:
    """Ranks variants under each of several policies; with no variants, it ranks the policies themselves.

    `variants` maps labels to changes or to whole scenarios, or lists scenarios to set beside the first.
    `difference` is from the best under the same policy, and what cannot be told from that is a tie.
    """
    base, metric = load(scenario), metric_named(metric)
    alternatives, varied = _alternatives(base, variants, vary)
    paths = [*(vary or ()), *(path for changes in _changes(variants) for path in changes)]
    if isinstance(policies, Iterable) and not isinstance(policies, str | dict | Policy):
        policies = list(policies)
    if not alternatives:
        planned = {Entrant(label, ""): v for label, v in under_policies(base, policies, _every_policy(base)).items()}
    elif sets_a_policy(paths, policies):
        planned = {Entrant(label, ""): variant for label, variant in alternatives.items()}
    else:
        planned = _crossed(alternatives, policies or _only_reader(base, paths))
    if len({entrant.variant for entrant in planned}) < 2:
        raise InputError(_("compare: there is only one variant; give at least two"))

    keeps_limits = asks_about_limits([metric], paths)
    with running(metric, **options) as runner:
        trials = run_by_fight(runner, _fights(planned, metric, encounter), keeps_limits=keeps_limits)
        placings = {name: _placings(runner, own, metric) for name, own in trials.items()}
        for name, own in trials.items():
            if policies is None and (at_best := _at_best_if_unused(own, placings[name])):
                own |= runner.run(at_best, keeps_limits=keeps_limits)
                placings[name] = _placings(runner, own, metric)

    rows = [_row(placing, metric) | {"encounter": name} for name, own in placings.items() for placing in own]
    conclusions = by_fight({name: _conclusions(own) for name, own in placings.items()})
    direction = stated("higher is better" if metric in HIGHER_IS_BETTER else "lower is better", metric=metric)
    remarks = [direction, *campaign_remarks(base, [metric])]
    about = About.of("compare", metric, every_trial(trials), conclusions, remarks)
    return in_no_language(Study.of(rows, about._replace(variants=varied)), base)


def _every_policy(scenario: Scenario) -> list[str]:
    """`optimal` where it is quick, unless it is held to the first foe while `skilled` picks its targets."""
    is_held = scenario.targeting is None and scenario.has_targets_to_pick
    return ["skilled", *NAMED_POLICIES, *["optimal"] * (not is_held and best_play_is_quick(scenario, QUICK_BUDGET))]


def _only_reader(scenario: Scenario, paths: list[str]) -> str | None:
    """The policy to compare under, where the named ones read nothing that differs."""
    keys = [keys_of(path) for path in paths]
    if not keys or not all(own[0] == "best_play" or own[-1] == "skill" for own in keys):
        return None
    is_about_skill = any(own[-1] in ("skill", "method") for own in keys)
    return "skilled" if is_about_skill else policy_name(played_well(scenario, unless_skilled=True))


def _changes(variants: Variants | None) -> list[Mapping[str, Any]]:
    return [v for v in variants.values() if isinstance(v, Mapping)] if isinstance(variants, Mapping) else []


def _alternatives(
    base: Scenario, variants: Variants | None, vary: Grid | None
) -> tuple[dict[str, Scenario], dict[str, Varied]]:
    """By label; and what those of `vary` stand for."""
    if isinstance(variants, str | Scenario | PathLike):
        variants = [variants]
    if isinstance(variants, Mapping):
        found = {str(label): base.vary(v) if isinstance(v, Mapping) else load(v) for label, v in variants.items()}
    else:
        scenarios = [base, *map(load, variants)] if variants else []
        found = dict(zip(numbered([other.source for other in scenarios]), scenarios, strict=True))
    if not vary:
        return found, {}
    varied = {
        f"{label} {described(point)}".strip(): Varied(label, variant, point)
        for label, variant in (found or {"": base}).items()
        for point in points_of(axes_of(variant, vary))
    }
    return {label: each.scenario.vary(each.changes) for label, each in varied.items()}, varied


def _crossed(alternatives: dict[str, Scenario], policies: Any) -> dict[Entrant, Scenario]:
    same_own = len({policy_name(variant) for variant in alternatives.values()}) == 1
    planned = {}
    for label, variant in alternatives.items():
        if policies is None and not same_own:
            planned[Entrant(label, OWN)] = variant
        for policy, played in under_policies(variant, policies).items():
            planned[Entrant(label, policy)] = played
    groups = [entrant.policy for entrant in planned]
    return {entrant: played for entrant, played in planned.items() if groups.count(entrant.policy) == len(alternatives)}


def _fights(planned: dict[Entrant, Scenario], metric: str, encounter: Encounter) -> dict[str, dict[Entrant, Scenario]]:
    fights = side_by_side(planned, metric, encounter)
    if all(len(own) == len(planned) for own in fights.values()):
        return fights
    # The variants do not hold the same fights, so each fight of each is an entrant of its own.
    return {
        "": {
            entrant._replace(variant=f"{entrant.variant}: {name}"): fight
            for name, own in fights.items()
            for entrant, fight in own.items()
        }
    }


def _at_best_if_unused(trials: dict[Entrant, Trial], placings: list[Placing]) -> dict[Entrant, Scenario]:
    """Where no policy tried uses what differs, good play may."""
    if any(each.verdict != "never used" or each.entrant.policy in ("", "optimal", "skilled") for each in placings):
        return {}
    return {Entrant(entrant.variant, "skilled"): t.scenario.with_policy("skilled") for entrant, t in trials.items()}


def _placings(runner: Runner, trials: dict[Entrant, Trial], metric: str) -> list[Placing]:
    placings = []
    for policy in dict.fromkeys(entrant.policy for entrant in trials):
        own = {entrant: trial for entrant, trial in trials.items() if entrant.policy == policy}
        # What was run in place of a variant must not lead in its name.
        order = sorted(
            own, key=lambda e: (bool(own[e].outcome.stand_in), -round(own[e][metric].for_the_better().value, 10))
        )
        gaps = {entrant: runner.gap(own[entrant], own[order[0]], metric) for entrant in order}
        verdicts = {entrant: _verdict(gaps[entrant]) for entrant in order[1:]}
        rivals = set(verdicts.values())
        level_with = [verdict for verdict in ("undecided", "tie", "never used") if verdict in rivals]
        verdicts[order[0]] = level_with[0] if level_with else "best" if "worse" in rivals else "not run"
        # Variants that play alike are one fight, and must not differ in their figures by the luck of the dice.
        shown = {entrant: own[order[0] if gaps[entrant].unused else entrant] for entrant in order}
        placings += [Placing(entrant, shown[entrant], gaps[entrant], verdicts[entrant]) for entrant in order]
    return placings


def _verdict(gap: Figure) -> str:
    if gap.kind == "not run":
        return "not run"
    return "never used" if gap.unused else "worse" if gap.is_clear else "tie" if gap.is_tie else "undecided"


def _row(placing: Placing, metric: str) -> dict[str, Any]:
    return {
        "variant": placing.entrant.variant,
        "policy": placing.trial.label(placing.entrant.policy),
        **placing.trial[metric].cells(),
        **placing.gap.cells("difference"),
        "verdict": placing.verdict,
        **placing.trial[metric].row(),
    }


def _leaders(placings: list[Placing]) -> Statement:
    """Of one policy's placings."""
    lead = placings[0].verdict
    level = [placing for placing in placings if placing.verdict not in ("worse", "not run")] or placings
    return stated(f"compare {lead}", variants=tuple(sorted(placing.entrant.variant for placing in level)))


def _conclusions(placings: list[Placing]) -> list[Statement]:
    groups: dict[str, list[Placing]] = {}
    for placing in placings:
        groups.setdefault(placing.entrant.policy, []).append(placing)

    def widest(own: list[Placing]) -> float:
        return max((abs(placing.gap.value) for placing in own if placing.verdict == "worse"), default=0)

    def label(policy: str, own: list[Placing]) -> str:
        labels = {placing.trial.label(policy) for placing in own}
        return policy and (labels.pop() if len(labels) == 1 else policy)

    def prominence(policy: str) -> tuple[bool, float]:
        """Skilled play leads if it tells the variants apart, and else the policy that they matter most to."""
        return policy == "skilled" and widest(groups[policy]) > 0, widest(groups[policy])

    ranked = [(policy, groups[policy]) for policy in sorted(groups, key=prominence, reverse=True)]
    found = by_policy({label(policy, own): _leaders(own) for policy, own in ranked})
    depends = len({statement.facts["variants"] for statement in found if statement.what == "compare best"}) > 1
    policy, own = ranked[0]
    if widest(own):
        last = max((placing for placing in own if placing.verdict == "worse"), key=lambda p: abs(p.gap.value))
        gap = stated("widest gap", first=own[0].entrant.variant, last=last.entrant.variant, gap=abs(last.gap))
        found.insert(1, gap._replace(policies=(label(policy, own),) if policy else ()))
    not_run = [p.entrant.variant for own in groups.values() for p in own if p.verdict == "not run" != own[0].verdict]
    found = [stated("depends on the policy")] * depends + found
    return found + [stated("compare not run", variants=tuple(dict.fromkeys(not_run)))] * bool(not_run)
