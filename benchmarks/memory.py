"""Peak memory, and whether it grows with the number of fights. Linux only."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from timing import Goal, written

MOST_MEGABYTES = 400
_LONGER = 10
_FLAT = 1.2
"""The longer run may take so many times the memory of the shorter."""


def _megabytes(name: str, changes: dict[str, Any], fights: int) -> float:
    """Of a fresh process."""
    program = (
        f"import dracak; dracak.simulate(dracak.load({written(name)!r}, {changes!r}), {fights}, seed=1, workers=1);"
        "print(next(line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')))"
    )
    return int(subprocess.run([sys.executable, "-c", program], check=True, stdout=subprocess.PIPE).stdout) / 1024


def peak(name: str, changes: dict[str, Any], fights: int, job: str) -> Goal:
    # Nothing is timed here, so the two may share the machine.
    with ThreadPoolExecutor() as threads:
        short, long = threads.map(partial(_megabytes, name, changes), (fights // _LONGER, fights))
    is_flat = long <= _FLAT * short
    ours = f"{long:.0f} MB for {fights:,} fights, {short:.0f} MB for a tenth: {'flat' if is_flat else 'it grows'}"
    return Goal(job, ours, f"{MOST_MEGABYTES} MB, and flat", MOST_MEGABYTES / max(short, long), 1, is_flat)
