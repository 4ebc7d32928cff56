"""Runs the variants of a study: each only once, on all cores or a cluster, and resumably."""

from collections.abc import Callable, Generator, Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any, TypedDict, TypeVar, Unpack

from dracak import limits
from dracak.engine.estimates import Estimate
from dracak.engine.garbage import collecting_rarely
from dracak.engine.learning.skilled import Progress
from dracak.engine.metrics import FURTHER, CampaignResult
from dracak.engine.sampling.workers import Workers
from dracak.errors import InputError
from dracak.results.answers import seed_or_new
from dracak.results.result import Result
from dracak.scenario.fields import argument, chosen
from dracak.scenario.fights import fights_of
from dracak.scenario.gm import GM
from dracak.scenario.model import Scenario
from dracak.studies.arguments import named
from dracak.studies.cluster import Client, as_finished, connected
from dracak.studies.figure import Figure
from dracak.studies.fingerprints import fingerprint
from dracak.studies.horizons import Engine, Method, play_campaign, play_fight
from dracak.studies.journal import Journal
from dracak.studies.trials import Outcome, Trial, Variant, run_trial
from dracak.translation import _, grouped

Key = TypeVar("Key")
Item = TypeVar("Item")
Answer = TypeVar("Answer")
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


class _NotRunYetError(Exception):
    """Stops a question of `Runner.together` at trials that are yet to be run."""


class Runner:
    def __init__(self, stack: ExitStack, **options: Unpack[Options]) -> None:
        if strange := options.keys() - Options.__annotations__.keys():
            chosen("option", min(strange), Options.__annotations__)
        self._engine: Any = named("engine", options.get("engine", "auto"), ("auto", "solve", "simulate"))
        fights, workers = options.get("fights"), options.get("workers")
        self.has_fights_set = fights is not None
        self.fights = STUDY_FIGHTS if fights is None else argument("fights", fights, 1, limits.FIGHTS)
        self.workers = None if workers is None else argument("workers", workers, 1, limits.WORKERS)
        self._local = Workers(self.workers, stack)
        self._asked_seed = options.get("seed")
        self.seed = seed_or_new(self._asked_seed)
        self._progress = options.get("progress")
        scheduler = options.get("scheduler")
        self._cluster: Client | None = None if scheduler is None else stack.enter_context(connected(scheduler))
        self.journal: Journal | None = None
        self.is_journaled = True
        self._outcomes: dict[str, Outcome] = {}
        self._functions: list[object] = []
        self._answers: dict[object, Any] = {}
        self._asked = 0
        self._waiting: dict[Method, dict[str, Variant]] | None = None
        self.stage: tuple[str, int, int] | None = None
        """What to report as progress in place of the variants, by a caller that knows better how far it is."""
        self.counting = "variants"
        """What progress calls the trials."""
        self.goes_further = False
        """Whether trials also get the further metrics, which take longer."""
        self.handed_out: list[Trial] = []
        """Every trial so far, from which a study tells how its figures were got."""

    def run(self, variants: Mapping[Key, Scenario], **changes: Any) -> dict[Key, Trial]:
        """A scenario with a campaign gives only `fights_to_out`. `changes` are to the Method."""
        if len(variants) > limits.VARIANTS:
            raise InputError(
                _(
                    "the study has {size} variants, past the limit of {limit}",
                    size=grouped(len(variants)),
                    limit=grouped(limits.VARIANTS),
                )
            )
        keys = {label: self._key(scenario) for label, scenario in variants.items()}
        if self.journal is None and self.is_journaled:
            self._resume(list(keys.values()))
        method = self._method._replace(**changes)
        self._fill({_filed_as(key, method): _on(key, variants[label]) for label, key in keys.items()}, method)
        trials = {
            label: Trial(variants[label], method, key, self._outcomes[_filed_as(key, method)])
            for label, key in keys.items()
        }
        self.handed_out += trials.values()
        return trials

    @contextmanager
    def simulating(self, fights: int) -> Iterator[None]:
        """Within the block, a simulated variant has so many fights."""
        usual, self.fights = self.fights, fights
        try:
            yield
        finally:
            self.fights = usual

    def count_anew(self, what: str) -> None:
        self.counting, self._asked = what, 0
        self._report(0)

    def apart(self, jobs: Sequence[Callable[["Runner"], Answer]], about: Scenario) -> list[Answer]:
        """Gives each job to one worker, with a runner of its own. It is for long chains of trials that are much alike.

        Their trials are kept as each job ends. `about` tells one study's jobs from another's.
        """
        if self.journal is None:
            self._resume([fingerprint(about, every_stat=True)])
        options: Options = {"fights": self.fights if self.has_fights_set else None, "seed": self.seed, "workers": 1}
        answers, self._asked = {}, len(jobs)
        self._report(0)
        with closing(self._as_finished(partial(_run_apart, options, dict(self._outcomes)), jobs)) as finished:
            for number, (answer, outcomes) in finished:
                answers[number] = answer
                for place, outcome in outcomes.items():
                    self._keep(place, outcome)
                self._report(len(answers))
        return [answers[number] for number in range(len(jobs))]

    def together(self, questions: Sequence[Callable[[], Answer]]) -> list[Answer]:
        """Asks each, but runs the trials that they need at one time, so that every core has work.

        A question is asked again after each batch of trials that it had to wait for.
        """
        answers: dict[int, Answer] = {}
        while len(answers) < len(questions):
            waiting: dict[Method, dict[str, Variant]] = {}
            outer, self._waiting = self._waiting, waiting
            try:
                for number in sorted(range(len(questions)) - answers.keys()):
                    with suppress(_NotRunYetError):
                        answers[number] = questions[number]()
            finally:
                self._waiting = outer
            for method, wanted in waiting.items():
                self._fill(wanted, method)
        return [answers[number] for number in range(len(questions))]

    def one(self, scenario: Scenario, **changes: Any) -> Trial:
        return self.run({0: scenario}, **changes)[0]

    def result(self, fight: Scenario) -> Result:
        """The whole result behind a fight's trial, for its tables."""
        return play_fight(fight, Variant.of(fight).seeded(self._method)).result

    def campaign(self, scenario: Scenario) -> CampaignResult:
        """As far as its own max_fights, for the survival curve."""
        return play_campaign(scenario, Variant.of(scenario).seeded(self._method), lengthens=False).campaign

    def once(self, question: Callable[..., Answer], fight: Scenario, *arguments: Hashable) -> Answer:
        """Asks the engine something about a fight, unless it has been asked of the same one already."""
        if (key := (question, self._key(fight), arguments)) not in self._answers:
            self._answers[key] = question(fight, *arguments)
        return self._answers[key]

    def gap(self, after: Trial, before: Trial, metric: str) -> Figure:
        """One trial's figure less the other's, and whether what differs between them was run and used at all."""
        gap = after[metric].less(before[metric])
        if after.key != before.key and _dropped(after) != _dropped(before):
            return replace(gap, low=-inf, high=inf, kind="not run")
        if not self.play_alike(after, before):
            return gap
        differ = fingerprint(after.scenario, every_stat=True) != fingerprint(before.scenario, every_stat=True)
        return replace(gap.exactly(0.0), unused=differ and after.label() == before.label())

    def play_alike(self, first: Trial, second: Trial) -> bool:
        """Whether nothing in which they differ ever comes into play: given the same dice, every figure is equal."""
        if first.key == second.key:
            return True
        ours, theirs = first.outcome, second.outcome
        if any(outcome.cut or outcome.outlasts for outcome in (ours, theirs)) or not _could_be_equal(ours, theirs):
            return False
        if ours.learned != theirs.learned:
            return False
        if first.scenario.campaign:
            fights = [self.run(fights_of(trial.scenario)).values() for trial in (first, second)]
            if len(fights[0]) != len(fights[1]) or not all(map(self.play_alike, *fights)):
                return False
        if ours.engine == theirs.engine == "solve":
            return True
        place = f"{_filed_as(first.key, first.method)} on {second.key}"
        self._fill({place: _on(second.key, first.scenario)}, first.method)
        again = self._outcomes[place].estimates
        return all(again[name] == theirs.estimates[name] for name in again.keys() & theirs.estimates.keys())

    @property
    def _method(self) -> Method:
        return Method(self._engine, self.fights, self.seed, measures="further" if self.goes_further else "metrics")

    def _key(self, scenario: Scenario) -> str:
        key = fingerprint(scenario)
        for hero in scenario.heroes:
            if function := scenario.policy_for(hero).function:
                self._functions += [function] * (function not in self._functions)
                key += f"+{self._functions.index(function)}"
        return key

    def _resume(self, first_keys: list[str]) -> None:
        self.journal = Journal([first_keys, self._engine, self.fights, None if self._asked_seed is None else self.seed])
        self._outcomes |= self.journal.outcomes
        if self.journal.seed is not None:
            self.seed = self.journal.seed

    def _fill(self, wanted: Mapping[str, Variant], method: Method) -> None:
        missing = [place for place in wanted if place not in self._outcomes]
        if not missing:
            return
        if self._waiting is not None:
            self._waiting.setdefault(method, {}).update({place: wanted[place] for place in missing})
            raise _NotRunYetError
        done, self._asked = self._asked, self._asked + len(missing)
        self._report(done)
        variants = [wanted[place] for place in missing]
        with closing(self._as_finished(partial(run_trial, method), variants)) as finished:
            for count, (number, outcome) in enumerate(finished, done + 1):
                self._keep(missing[number], outcome)
                self._report(count)

    def _keep(self, place: str, outcome: Outcome) -> None:
        self._outcomes[place] = outcome
        # A function may have been edited by the next run, so its trials are not kept.
        if self.journal and "+" not in place:
            self.journal.add(self.seed, place, outcome)

    def _report(self, done: int) -> None:
        if self._progress:
            self._progress(*self.stage or (self.counting, done, self._asked))

    def _as_finished(
        self, work: Callable[[Item], Answer], items: Sequence[Item]
    ) -> Generator[tuple[int, Answer], None, None]:
        if self._cluster:
            yield from as_finished(self._cluster, work, items)
        else:
            yield from enumerate(self._local.in_order(work, items))


def _run_apart(
    options: Options, known: dict[str, Outcome], job: Callable[[Runner], Answer]
) -> tuple[Answer, dict[str, Outcome]]:
    """With the trials that were new. Those of a function are not given back, as its number is this runner's own."""
    with ExitStack() as stack:
        runner = Runner(stack, **options)
        runner.is_journaled = False
        runner._outcomes = {place: outcome for place, outcome in known.items() if "+" not in place}
        answer = job(runner)
    return answer, {place: own for place, own in runner._outcomes.items() if place not in known and "+" not in place}


def _on(key: str, scenario: Scenario) -> Variant:
    """The scenario on the dice of the trial with this key."""
    dice, *_functions = key.split("+")
    return Variant(scenario, dice)


def _filed_as(key: str, method: Method) -> str:
    return " ".join(map(str, (key, *method)))


def _dropped(trial: Trial) -> GM | None:
    """What a stand-in left out."""
    return trial.scenario.gm if trial.outcome.stand_in else None


def _could_be_equal(first: Outcome, second: Outcome) -> bool:
    """Spares a second simulation where some figure is plainly different."""

    def are_close(ours: Estimate, theirs: Estimate) -> bool:
        return abs(ours.value - theirs.value) <= 2 * (ours.reach + theirs.reach) + 1e-12 * max(1, ours.value)

    shared = first.estimates.keys() & second.estimates.keys()
    return all(are_close(first.estimates[name], second.estimates[name]) for name in shared)


@contextmanager
def running(*metrics: str, **options: Unpack[Options]) -> Iterator[Runner]:
    """For a study of these metrics. Whatever stops the block, the finished trials are kept for a rerun."""
    goes_further = any(metric in FURTHER for metric in metrics)
    if "runner" in options:
        options["runner"].goes_further |= goes_further
        yield options["runner"]
        return
    with collecting_rarely(), ExitStack() as stack:
        runner = Runner(stack, **options)
        runner.goes_further = goes_further
        try:
            yield runner
        except BaseException:
            if runner.journal:
                runner.journal.flush()
            raise
        if runner.journal:
            runner.journal.discard()
