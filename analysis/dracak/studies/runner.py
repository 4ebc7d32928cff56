"""Runs the variants of a study: each only once, on all cores or a cluster, and resumably."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any, TypedDict, TypeVar, Unpack

from dracak import limits
from dracak.engine.answers import Progress, seed_or_new
from dracak.engine.results import Result
from dracak.engine.workers import Workers
from dracak.errors import InputError
from dracak.scenario.fields import argument, chosen
from dracak.scenario.model import Scenario
from dracak.studies.cluster import as_finished, connected
from dracak.studies.journal import Journal
from dracak.studies.study import About
from dracak.studies.trials import Engine, Method, Trial, fingerprint, result_for, run_trial

Key = TypeVar("Key")
STUDY_FIGHTS = 100_000


class Options(TypedDict, total=False):
    """What every study accepts."""

    engine: Engine
    """auto: exact where the fight is small enough, and else simulated."""
    fights: int | None
    """For each simulated variant."""
    seed: int | None
    workers: int | None
    scheduler: Any
    """The address of a Dask scheduler, or a client."""
    progress: Progress | None
    runner: "Runner"
    """A runner that is already going, to share its trials; the other options are then not used."""


class Runner:
    def __init__(self, stack: ExitStack, **options: Unpack[Options]) -> None:
        if strange := options.keys() - Options.__annotations__.keys():
            chosen("option", min(strange), Options.__annotations__)
        self._engine: Any = chosen("engine", options.get("engine", "auto"), ("auto", "solve", "simulate"))
        fights, workers = options.get("fights"), options.get("workers")
        self.fights = STUDY_FIGHTS if fights is None else argument("fights", fights, 1, limits.FIGHTS)
        self.workers = None if workers is None else argument("workers", workers, 1, limits.WORKERS)
        self._local = Workers(self.workers, stack)
        self._asked_seed = options.get("seed")
        self.seed = seed_or_new(self._asked_seed)
        self._progress = options.get("progress")
        scheduler = options.get("scheduler")
        self._cluster: Executor | None = None if scheduler is None else stack.enter_context(connected(scheduler))
        self.journal: Journal | None = None
        self._trials: dict[str, Trial] = {}
        self._functions: list[object] = []
        self._asked = 0

    def run(self, variants: Mapping[Key, Scenario]) -> dict[Key, Trial]:
        if len(variants) > limits.VARIANTS:
            raise InputError(f"the study has {len(variants):,} variants, past the limit of {limits.VARIANTS:,}")
        keys = {label: self._key(scenario) for label, scenario in variants.items()}
        if self.journal is None:
            self._resume(list(keys.values()))
        missing = {key: variants[label] for label, key in keys.items() if key not in self._trials}
        order, done = list(missing), self._asked
        self._asked += len(missing)
        with closing(self._trials_of(list(missing.values()))) as finished:
            for done, (place, trial) in enumerate(finished, done + 1):  # noqa: B020
                key = order[place]
                self._trials[key] = trial._replace(fingerprint=key)
                # A function may have been edited by the next run, so its trials are not kept.
                if self.journal and "+" not in key:
                    self.journal.add(self.seed, key, self._trials[key])
                if self._progress:
                    self._progress("variants", done, self._asked)
        return {label: self._trials[key] for label, key in keys.items()}

    def one(self, scenario: Scenario) -> Trial:
        return self.run({0: scenario})[0]

    def result(self, scenario: Scenario) -> Result:
        """The whole result behind a trial, for its tables."""
        return result_for(scenario, self._method)

    @property
    def _method(self) -> Method:
        return Method(self._engine, self.fights, self.seed)

    def _key(self, scenario: Scenario) -> str:
        key = fingerprint(scenario)
        for hero in scenario.heroes:
            if function := scenario.policy_for(hero).function:
                self._functions += [function] * (function not in self._functions)
                key += f"+{self._functions.index(function)}"
        return key

    def _resume(self, first_keys: list[str]) -> None:
        self.journal = Journal([first_keys, self._engine, self.fights, None if self._asked_seed is None else self.seed])
        self._trials |= self.journal.trials
        if self.journal.seed is not None:
            self.seed = self.journal.seed

    def _trials_of(self, scenarios: list[Scenario]) -> Generator[tuple[int, Trial], None, None]:
        work = partial(run_trial, self._method)
        if self._cluster:
            yield from as_finished(self._cluster, work, scenarios)
            return
        yield from enumerate(self._local.in_order(work, scenarios))

    def about(
        self, kind: str, metric: str, trials: Iterable[Trial], answer: str = "", *notes: str, varied: Iterable[str] = ()
    ) -> About:
        """Adds to the notes how the figures were got."""
        trials = list(trials)
        simulated = sum(trial.engine == "simulate" for trial in trials)
        sampling = f"simulated, {self.fights:,} fights each with seed {self.seed}; intervals are 95 %"
        method = (
            "All figures are exact."
            if not simulated
            else f"All figures are {sampling}."
            if simulated == len(trials)
            else f"Of {len(trials)} runs, {simulated} are {sampling}. The rest are exact."
        )
        capped = (
            any(trial.at_least for trial in trials)
            * "Some campaigns outlast max_fights: read fights_to_out there as at least."
        )
        alike = len(trials) > 1 and kind in ("sweep", "tune") and all(t.figures == trials[0].figures for t in trials)
        idle = "Every variant gives the same figures: nothing in this fight reads what was varied." * alike
        every = (*notes, idle, *(trial.stand_in for trial in trials), capped, method)
        return About(
            kind,
            metric,
            answer,
            tuple(filter(None, dict.fromkeys(every))),
            tuple(varied),
            self.seed if simulated else None,
        )


@contextmanager
def running(**options: Unpack[Options]) -> Iterator[Runner]:
    if "runner" in options:
        yield options["runner"]
        return
    with ExitStack() as stack:
        runner = Runner(stack, **options)
        try:
            yield runner
        except BaseException as error:
            if runner.journal and not isinstance(error, InputError):
                runner.journal.flush()
            raise
        if runner.journal:
            runner.journal.discard()
