"""Which of these policies, builds, GMs or house rules is better, and by how much?"""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Unpack

from dracak.errors import InputError
from dracak.rules.cast import numbered
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.scenario.policy import POLICY_NAMES
from dracak.scenario.words import fold
from dracak.studies.edits import HIGHER_IS_BETTER, campaign_note, for_metrics, metric_named, under_policies
from dracak.studies.grids import Grid, axes_of, described, points_of, sets_a_policy
from dracak.studies.runner import Options, running
from dracak.studies.study import Study
from dracak.studies.trials import Trial, is_tie

Variants = Mapping[str, Mapping[str, Any] | Source] | Sequence[Source]


def compare(
    scenario: Source,
    variants: Variants | None = None,
    *,
    vary: Grid | None = None,
    metric: str = "win",
    policies: Iterable[Any] | None = None,
    **options: Unpack[Options],
) -> Study:
    """Ranks variants under each of several policies; with no variants, it ranks the policies themselves.

    `variants` maps labels to changes or to whole scenarios, or lists scenarios to set beside the first.
    `difference` is from the best under the same policy, and what cannot be told from that is a tie.
    """
    base, metric = load(scenario), metric_named(metric)
    alternatives = _alternatives(base, variants, vary)
    changes = [*(vary or ()), *(path for v in _changes(variants) for path in v)]
    policies = (
        policies if policies is None or isinstance(policies, str | dict) or callable(policies) else list(policies)
    )
    if not alternatives:
        planned = {(label, ""): variant for label, variant in under_policies(base, policies, POLICY_NAMES).items()}
    elif sets_a_policy(changes, policies):
        planned = {(label, ""): variant for label, variant in alternatives.items()}
    else:
        only_best_play_reads_it = changes and all(fold(path).startswith("best_play") for path in changes)
        planned = _crossed(alternatives, policies or ("optimal" if only_best_play_reads_it else None))
    if len({label for label, _ in planned}) < 2:
        raise InputError("compare: there is only one variant; give at least two")
    with running(**options) as runner:
        trials = runner.run({key: for_metrics(variant, [metric]) for key, variant in planned.items()})

    rows = []
    for group in dict.fromkeys(policy for _, policy in trials):
        rows += _ranked({label: trial for (label, policy), trial in trials.items() if policy == group}, group, metric)
    direction = f"{'Higher' if metric in HIGHER_IS_BETTER else 'Lower'} {metric} counts as better."
    notes = direction, campaign_note(base, [metric])
    return Study.of(rows, runner.about("compare", metric, trials.values(), _answer(rows), *notes))


def _changes(variants: Variants | None) -> list[Mapping[str, Any]]:
    return [v for v in variants.values() if isinstance(v, Mapping)] if isinstance(variants, Mapping) else []


def _alternatives(base: Scenario, variants: Variants | None, vary: Grid | None) -> dict[str, Scenario]:
    if isinstance(variants, str | Scenario | PathLike):
        variants = [variants]
    if isinstance(variants, Mapping):
        found = {str(label): base.vary(v) if isinstance(v, Mapping) else load(v) for label, v in variants.items()}
    else:
        scenarios = [base, *map(load, variants)] if variants else []
        found = dict(zip(numbered([other.source for other in scenarios]), scenarios, strict=True))
    if vary:
        found = {
            f"{label} {described(point)}".strip(): variant.vary(point)
            for label, variant in (found or {"": base}).items()
            for point in points_of(axes_of(variant, vary))
        }
    return found


def _crossed(alternatives: dict[str, Scenario], policies: Any) -> dict[tuple[str, str], Scenario]:
    same_own = len({variant.policy_label for variant in alternatives.values()}) == 1
    planned = {}
    for label, variant in alternatives.items():
        if policies is None and not same_own:
            planned[label, "own"] = variant
        for policy, played in under_policies(variant, policies).items():
            planned[label, policy] = played
    groups = [policy for _, policy in planned]
    return {key: played for key, played in planned.items() if groups.count(key[1]) == len(alternatives)}


def _ranked(trials: dict[str, Trial], policy: str, metric: str) -> list[dict[str, Any]]:
    sign = -1 if metric in HIGHER_IS_BETTER else 1
    order = sorted(trials, key=lambda label: round(sign * trials[label].figures[metric].value, 10))
    gaps = {label: trials[label].less(trials[order[0]], metric) for label in order}
    tied = [label for label in order if is_tie(gaps[label])]
    return [
        {
            "variant": label,
            "policy": policy if policy and not trials[label].stand_in else trials[label].policy,
            **trials[label].figures[metric]._asdict(),
            **dict(zip(("difference", "difference_low", "difference_high"), gaps[label], strict=True)),
            "verdict": "worse" if label not in tied else "tie" if len(tied) > 1 else "best",
            "engine": trials[label].engine,
            "group": policy,
        }
        for label in order
    ]


def _answer(rows: list[dict[str, Any]]) -> str:
    leaders: dict[str, list[str]] = {}
    for row in rows:
        group = leaders.setdefault(row.pop("group"), [])
        group += [row["variant"]] * (row["verdict"] != "worse")
    by_leaders: dict[tuple[str, ...], list[str]] = {}
    for policy, labels in leaders.items():
        by_leaders.setdefault(tuple(sorted(labels)), []).append(policy)
    sentences = []
    for best, policies in by_leaders.items():
        lead = f"{best[0]} is best" if len(best) == 1 else f"{', '.join(best[:-1])} and {best[-1]} tie"
        sentences.append(f"{lead} under {', '.join(policies)}" if policies[0] else lead)
    return ("It depends on the policy: " if len(sentences) > 1 else "") + "; ".join(sentences) + "."
