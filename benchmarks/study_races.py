"""Studies of the party beside a Numba run for each of their variants, to equal intervals."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil, hypot
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

import agreement
import dracak
from caches import forget
from dracak.studies.assumptions import Alternatives, alternatives
from dracak.studies.findings import examining
from dracak.studies.runner import STUDY_FIGHTS, running
from dracak.studies.trials import Trial
from peers.loop import prepare_variant
from peers.scope import unplayable
from timing import Goal, duration, timed, written

POLICY = "guarded"
_REPEATS, _ENOUGH_SECONDS = 2, 3


class Gap(NamedTuple):
    """A difference between two variants that a study worked out."""

    after: Trial
    before: Trial
    figure: dracak.Figure


class Played(NamedTuple):
    seconds: float
    trials: list[Trial]
    gaps: list[Gap]


def _matrix(party: dracak.Scenario, **options: Any) -> dracak.Study:
    """The whole party against packs of two sizes, of each of its foes and of a few between them."""
    kinds = [(2, 0, 6), (2, 1, 8), (3, 0, 8), (3, 1, 10), (4, 0, 12), (4, 1, 16)]
    foes = [
        {"name": f"F{number}", "weapon": weapon, "armour": armour, "endurance": endurance}
        for number, (weapon, armour, endurance) in enumerate(kinds)
    ]
    heroes = [party.written()["heroes"]]
    return dracak.matrix(party, heroes=heroes, foes=foes, counts=(4, 6), policies=[POLICY], **options)


STUDIES: dict[str, Callable[..., dracak.Study]] = {
    "weights": lambda party, **options: dracak.weights(party, policies=[POLICY], **options),
    "tune": lambda party, **options: dracak.tune(party, "win=0.8", **options),
    "matrix": _matrix,
    # The GM's bounds need best play, which a party is too large for.
    "robustness": lambda party, **options: dracak.robustness(party, with_bounds=False, **options),
}


@contextmanager
def _within_the_peers_reach() -> Iterator[dict[str, None]]:
    """Keeps a study from trying assumptions that the peer cannot play, and gives their names."""
    left_out: dict[str, None] = {}

    def playable(scenario: dracak.Scenario) -> Alternatives:
        kept = {}
        for (assumption, setting), changes in alternatives(scenario).items():
            if unplayable(scenario.vary(changes).written("json")):
                left_out[assumption if setting == "on" else f"{assumption} `{setting}`"] = None
            else:
                kept[assumption, setting] = changes
        return kept

    with patch.object(examining, "alternatives", playable):
        yield left_out


def _play(study: str, party: dracak.Scenario) -> Played:
    gaps: list[Gap] = []

    def work() -> list[Trial]:
        with running(seed=1, workers=1) as runner:
            gap = runner.gap

            def noted(after: Trial, before: Trial, metric: str) -> dracak.Figure:
                gaps.append(Gap(after, before, gap(after, before, metric)))
                return gaps[-1].figure

            with patch.object(runner, "gap", noted):
                STUDIES[study](party, runner=runner)
        return runner.handed_out

    forget()
    # The journal of an interrupted benchmark would spare this one its work.
    with TemporaryDirectory() as folder, patch.dict(os.environ, XDG_CACHE_HOME=folder):
        seconds, trials = timed(work)
    return Played(seconds, trials, gaps)


def fights_to_match(variance: float, figure: dracak.Figure) -> int:
    """How many independent fights give a chance, or a difference of two, a Wilson interval as narrow as this.

    Never more than a study's usual number: to be more exact than anyone asked saves nobody any waiting.
    """
    reach = (figure.high - figure.low) / 2
    if reach == 0:
        return STUDY_FIGHTS
    return min(STUDY_FIGHTS, ceil(agreement.Z**2 * (variance + hypot(variance, reach)) / (2 * reach**2)))


def _fights_by_variant(played: Played) -> dict[str, int]:
    def variance(trial: Trial) -> float:
        return trial["win"].value * (1 - trial["win"].value)

    needs = [(trial, fights_to_match(variance(trial), trial["win"])) for trial in played.trials]
    for after, before, figure in played.gaps:
        if figure.low < figure.high:
            fights = fights_to_match(variance(after) + variance(before), figure)
            needs += [(after, fights), (before, fights)]
    most: dict[str, int] = {}
    for trial, fights in needs:
        most[trial.key] = max(fights, most.get(trial.key, 1))
    return most


def race(study: str, goal: float, job: str) -> Goal:
    party = dracak.load(written("party")).with_policy(POLICY)
    dracak.compare(party, vary={"gm": "gentle,harsh"}, policies=[POLICY], fights=10, workers=1)  # For the imports.
    with _within_the_peers_reach() as left_out:
        played = _play(study, party)
        if played.seconds < _ENOUGH_SECONDS:
            played = min(played, _play(study, party), key=lambda own: own.seconds)

    fights = _fights_by_variant(played)
    variants = {trial.key: trial for trial in played.trials}
    peers = {key: prepare_variant(trial.scenario.written("json")) for key, trial in variants.items()}
    theirs, answers = timed(
        lambda: {key: peer(fights[key], seed) for seed, (key, peer) in enumerate(peers.items())},
        _REPEATS,
        _ENOUGH_SECONDS,
    )
    for key, answer in answers.items():
        ours = variants[key].outcome.estimates
        shared = {metric: answer[metric] for metric in answer if metric == "win" or metric in ours}
        agreement.check(job, ours.__getitem__, shared, fights[key])
    note = f"; left out on both sides: {', '.join(left_out)}" if left_out else ""
    peer = f"Numba {duration(theirs)}, for {len(peers)} variants{note}"
    return Goal(job, duration(played.seconds), peer, theirs / played.seconds, goal)
