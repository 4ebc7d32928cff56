"""Every job that has a goal."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import exactness
import memory
import second_worker
import skilled
import study_races
import throughput
import waiting
from timing import SCENARIOS, Goal


class Job(NamedTuple):
    kind: str
    name: str
    measure: Callable[[str], Goal]
    """Is given the name."""


LONG, MILLION, STUDIES, EXACT = "long runs", "the default million fights", "studies", "exact odds"
_PLAIN = {"duel": 10, "wounds": 10, "dragon": 3, "elder-dragon": 3, "pools": 3, "rampart": 3, "party": 2}
_WITH_MORE_RULES = {"duel-abilities": 4, "duel-first-aid": 4, "party-abilities": 1.5, "party-help": 1.5}
_POLICIES = {"a Python policy": throughput.python_policy, "`skilled`": throughput.learned_policy}
# The shorter of a row's two runs is a tenth of this, and should be past the building of any large table.
_MEMORY = {
    "`duel`": ("duel", {}, 100_000_000),
    "`dragon`": ("dragon", {}, 30_000_000),
    "`party`": ("party", {}, 5_000_000),
    "`party-abilities`": ("party-abilities", {}, 1_000_000),
    "`party-help` with teamwork under `random`": ("party-help", {"rules": "teamwork", "policy": "random"}, 1_000_000),
}
_learning = cache(skilled.cost)

JOBS = [
    *(
        Job(LONG, f"long run, `{name}`", partial(throughput.long_run, name, goal))
        for name, goal in (_PLAIN | _WITH_MORE_RULES).items()
    ),
    *(
        Job(LONG, f"long run, `{name}` under {policy}", partial(measure, name, goal))
        for policy, measure in _POLICIES.items()
        for name, goal in (("duel", 4), ("party", 1.5))
    ),
    *(
        Job(MILLION, f"a million fights, `{name}`", partial(throughput.default_run, name, 1.5))
        for name in sorted(path.stem for path in SCENARIOS.glob("*.toml"))
    ),
    *(
        Job(STUDIES, f"study of `party`, `{study}`", partial(study_races.race, study, 3))
        for study in study_races.STUDIES
    ),
    Job("learning", "learning `party`", lambda job: _learning()[0]._replace(job=job)),
    Job("learning", "learning a variant of `party`", lambda job: _learning()[1]._replace(job=job)),
    Job(EXACT, "exact, `duel`", partial(exactness.solving, "duel", 1)),
    Job(EXACT, "exact, `dragon`", partial(exactness.solving, "dragon", 40)),
    Job(EXACT, "exact, `elder-dragon`", partial(exactness.solving, "elder-dragon", 40)),
    Job(EXACT, f"exact, a sweep of {exactness.SWEPT:,} duels", partial(exactness.sweeping, 4)),
    *(
        Job("two workers", f"two workers, `{name}`", partial(second_worker.gain, name, 1.8))
        for name in ("duel", "party")
    ),
    *(Job("memory", f"memory, {label}", partial(memory.peak, *run)) for label, run in _MEMORY.items()),
    Job("starting the command", "`dracak --help`", waiting.for_help),
    Job("starting the command", "a million duels, as a command", waiting.for_a_million_duels),
]
