"""The simulator beside a Numba loop and the same loop in plain Python."""

import subprocess
import sys
from functools import partial
from math import hypot
from typing import Any, NamedTuple

import dracak
from peers.loop import Estimates, prepare
from timing import SCENARIOS, Goal, timed, written

GOALS = {"duel": 8, "wounds": 8, "dragon": 2, "pools": 2, "elder-dragon": 2, "rampart": 2, "party": 2}
_REPEATS = 3
_PILOT = 20_000


class Race(NamedTuple):
    """Rates are in million exchanges a second."""

    name: str
    long_run: float
    default_run: float
    numba: float
    plain: float
    compiling: float

    def goal(self) -> Goal:
        rates = f"{self.long_run:,.0f} M/s", f"Numba {self.numba:,.0f} M/s"
        return Goal(f"simulate `{self.name}`", *rates, self.long_run / self.numba, GOALS[self.name])


def _check_agreement(name: str, ours: dracak.Result, theirs: Estimates, fights: int) -> None:
    for metric, (mean, error) in theirs.items():
        value, low, high = ours[metric]
        if abs(value - mean) > 5 * hypot(error, (high - low) / 3.92) + 10 / fights:
            raise SystemExit(f"{name}: {metric} is {value} here and {mean} in the peer")


def race(name: str, scenario: dict[str, Any], seconds: float) -> Race:
    """Each long run is sized to last about `seconds`, and dracak's time includes building its tables."""
    loaded = dracak.load(scenario)
    simulate = partial(dracak.simulate, loaded, seed=1, workers=1)
    default_seconds, result = timed(simulate, _REPEATS)
    length = result["exchanges"].value
    fights = 10**6
    while (took := timed(partial(simulate, fights))[0]) < seconds / 2:
        fights = int(fights * min(8, seconds / took))

    compiling, numba = timed(lambda: prepare(scenario, compiled=True))
    peer_fights = int(_PILOT * seconds / 2 / timed(lambda: numba(_PILOT, 1))[0])
    ours, theirs = [], []
    for _ in range(_REPEATS):
        took, result = timed(partial(simulate, fights))
        ours.append(fights * length / took / 1e6)
        took, estimates = timed(lambda: numba(peer_fights, 2))
        theirs.append(peer_fights * length / took / 1e6)
    _check_agreement(name, result, estimates, peer_fights)

    plain_fights = int(3e5 / length)
    took, estimates = timed(lambda: prepare(scenario, compiled=False)(plain_fights, 3))
    _check_agreement(name, result, estimates, plain_fights)
    return Race(name, max(ours), length / default_seconds, max(theirs), plain_fights * length / took / 1e6, compiling)


def mean_length(name: str) -> float:
    return dracak.simulate(written(name), _PILOT, seed=1)["exchanges"].value


def second_worker(name: str, rate: float) -> Goal:
    scenario = dracak.load(written(name))
    fights = int(20 * rate * 1e6 / mean_length(name))
    (one, alone), (two, shared) = (timed(partial(dracak.simulate, scenario, fights, seed=1, workers=n)) for n in (1, 2))
    if alone != shared:
        raise SystemExit(f"{name}: two workers gave another result than one")
    peer = f"one worker {one:.1f} s; two unrelated processes gain {one / _side_by_side(name, fights // 2):.2f}×"
    return Goal(f"two workers, `{name}`", f"{two:.1f} s", peer, one / two, 1.8)


def _side_by_side(name: str, fights: int) -> float:
    """What the machine allows: the time of two processes that share nothing, start-up apart."""
    program = (
        f"import dracak, time; scenario = dracak.load({written(name)!r}); dracak.simulate(scenario, 1);"
        f"began = time.perf_counter(); dracak.simulate(scenario, {fights}, workers=1);"
        "print(time.perf_counter() - began)"
    )
    processes = [subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) for _ in range(2)]
    return max(float(process.communicate()[0]) for process in processes)


def peak_megabytes(name: str, fights: int) -> float:
    """Of a fresh process. Linux only."""
    program = (
        f"import dracak; dracak.simulate({str(SCENARIOS / f'{name}.toml')!r}, {fights}, seed=1, workers=1);"
        "print(next(line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')))"
    )
    return int(subprocess.run([sys.executable, "-c", program], check=True, capture_output=True).stdout) / 1024
