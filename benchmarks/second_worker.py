"""What a second worker gains, beside what the machine allows."""

import subprocess
import sys
from functools import partial

import dracak
from timing import Goal, timed, written

RUN_SECONDS = 12
"""With one worker. The second takes about half a second to start, which a shorter run would mostly measure."""


def _fights_to_fill(scenario: dracak.Scenario) -> int:
    fights = 100_000
    while (took := timed(partial(dracak.simulate, scenario, fights, workers=1))[0]) < RUN_SECONDS / 12:
        fights *= 3
    return int(fights * RUN_SECONDS / took)


def _side_by_side(name: str, fights: int) -> float:
    """The time of two processes that share nothing, start-up apart."""
    program = (
        f"import dracak, time; scenario = dracak.load({written(name)!r}); dracak.simulate(scenario, 1);"
        f"began = time.perf_counter(); dracak.simulate(scenario, {fights}, workers=1);"
        "print(time.perf_counter() - began)"
    )
    processes = [subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) for _ in range(2)]
    return max(float(process.communicate()[0]) for process in processes)


def gain(name: str, goal: float, job: str) -> Goal:
    scenario = dracak.load(written(name))
    fights = _fights_to_fill(scenario)
    (one, alone), (two, shared) = (timed(partial(dracak.simulate, scenario, fights, seed=1, workers=n)) for n in (1, 2))
    if alone != shared:
        raise SystemExit(f"{job}: two workers gave another result than one")
    peer = f"one worker {one:.1f} s; two unrelated processes gain {one / _side_by_side(name, fights // 2):.2f}×"
    return Goal(job, f"{two:.1f} s", peer, one / two, goal)
