"""What a change does to every fight of a scenario, under every policy and by every metric."""

from dataclasses import replace
from typing import NamedTuple

from dracak.rules.tactics import needs_plan
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.choices import at_best, best_play_is_quick
from dracak.studies.edits import policy_name
from dracak.studies.effects import Move, moved
from dracak.studies.fingerprints import fingerprint
from dracak.studies.runner import Runner
from dracak.studies.scope import side_by_side

METRICS = ("win", "hero_out", "taken", "dealt", "complications", "mutual", "exchanges", "fights_to_out")
AS_WRITTEN = "custom"
"""Labels two sides that each play as they are written, where that is no one policy under a fair GM."""


class Impact(NamedTuple):
    fight: str
    policy: str
    after: Scenario
    before: Scenario
    move: Move


def _ways_to_play(after: Scenario, before: Scenario) -> dict[str, tuple[Scenario, Scenario]]:
    """By label, the sides' own way first."""
    fair = [side.vary({"gm.style": None}) for side in (after, before)]
    ways = {name: (fair[0].with_policy(name), fair[1].with_policy(name)) for name in ("skilled", *LISTED_POLICIES)}
    if all(map(best_play_is_quick, fair)):
        ways["optimal"] = fair[0].vary(at_best(fair[0])), fair[1].vary(at_best(fair[1]))
    # Where the change is to the policy or the GM's style, setting those would undo it.
    ways = {name: pair for name, pair in ways.items() if len({fingerprint(s, every_stat=True) for s in pair}) > 1}
    is_one_way = policy_name(after) == policy_name(before) and after.gm.style == before.gm.style == "fair"
    own = policy_name(after) if is_one_way else AS_WRITTEN
    return {own: (after, before)} | {name: pair for name, pair in ways.items() if name != own}


def impacts(runner: Runner, after: Scenario, before: Scenario) -> list[Impact]:
    """Best play and GM styles settle only `win`, so they are judged by nothing else."""
    planned = {
        (metric, fight, policy, side): scenario
        for policy, (new, old) in _ways_to_play(after, before).items()
        for metric in (["win"] if needs_plan(new) or needs_plan(old) else METRICS)
        for fight, sides in side_by_side({"after": new, "before": old}, metric).items()
        for side, scenario in sides.items()
        if len(sides) == 2
    }
    trials = runner.run(planned)
    found = []
    for metric, fight, policy in dict.fromkeys(key[:-1] for key in planned):
        new_trial, old_trial = (trials[metric, fight, policy, side] for side in ("after", "before"))
        move = moved(runner, new_trial, old_trial, metric)
        label = new_trial.label(policy)
        move = Move(*(replace(figure, policy=label) for figure in move))
        found.append(Impact(fight, label, new_trial.scenario, old_trial.scenario, move))
    return found
