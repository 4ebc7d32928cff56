"""What several test modules share."""

import os
import subprocess
import sys
from functools import cache
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages import pofile

import dracak

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "analysis" / "dracak"
CASES = ROOT / "tests" / "cases"
BENCH = ROOT / "benchmarks" / "scenarios"
DUEL = CASES / "duel.toml"
COMMAND = [sys.executable, "-m", "dracak"]
AWKWARD_NAMES = ("Žluťoučký kůň ěščř", "#let $x$ *a* [bold] <b> @r _\\", "=1+1")


def run(*arguments, env=None, cwd=None):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {}),
        cwd=cwd,
        encoding=(env or {}).get("PYTHONIOENCODING", "utf-8"),
        check=False,
    )


def assert_within_error(estimate, exact, what=""):
    """Five standard errors are about two and a half times the reach of a 95 % interval."""
    reach = estimate.high - estimate.value if exact > estimate.value else estimate.value - estimate.low
    assert abs(estimate.value - exact) <= 2.55 * reach + 1e-9, (what, estimate, exact)


@cache
def czech_messages():
    """Of all the catalogues."""
    parts = sorted((SOURCE / "locale" / "cs").glob("*.po"))
    return [message for part in parts for message in pofile.read_po(BytesIO(part.read_bytes())) if message.id]


def refusal(action, *arguments, **keywords):
    with pytest.raises(dracak.InputError) as caught:
        action(*arguments, **keywords)
    return str(caught.value)
