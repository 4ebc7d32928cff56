"""Commands for studies."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

import dracak
from dracak.cli.options import (
    Encounter,
    Engine,
    Fights,
    File,
    Foes,
    GameFights,
    Heroes,
    Json,
    MaybeFile,
    Metric,
    Metrics,
    Outputs,
    Policies,
    Policy,
    Scheduler,
    Seed,
    Set,
    Vary,
    Workers,
    app,
    option,
)
from dracak.errors import InputError
from dracak.translation import N_, _

if TYPE_CHECKING:
    from dracak.studies.study import Study

Forbid = Annotated[
    list[str] | None,
    option("--forbid", metavar="WORD", help=N_("An option, intent or move to do without. Repeatable.")),
]
_RUNNING = {
    "engine": (Engine, "auto"),
    "fights": (Fights, None),
    "seed": (Seed, None),
    "workers": (Workers, None),
    "scheduler": (Scheduler, None),
}
_DELIVERY = {"changes": (Set, None), "outputs": (Outputs, None), "as_json": (Json, False)}


def _print(study: "Study", as_json: bool) -> None:
    from dracak.cli.console import show
    from dracak.present.exports import study_json
    from dracak.present.study_text import study_text

    if as_json:
        print(study_json(study))
    else:
        show(study_text(study))


def study_command(help: str, of_a_game: bool = False) -> Callable[[Callable[..., "Study"]], None]:
    return partial(_register, help, of_a_game)


def _register(help: str, of_a_game: bool, function: Callable[..., "Study"]) -> None:
    """Registers a command that has the options of every study. Its `file` reaches it as a loaded scenario.

    A game reaches it by its name, with the `changes` apart.
    """
    own = inspect.signature(function).parameters
    running = _RUNNING if "options" in own else {}
    if of_a_game:
        running = {name: spec for name, spec in running.items() if name != "engine"} | {"fights": (GameFights, None)}
    # A matrix makes fights of its own, out of the foes of every encounter.
    of_one_fight = (
        {"encounter": (Encounter, None)} if running and function.__name__ != "matrix" and not of_a_game else {}
    )

    def command(
        file: str | None, changes: list[str] | None, outputs: list[str] | None, as_json: bool, **given: Any
    ) -> None:
        from dracak.cli.console import changes_of, each_of, maybe_scenario_of, progress_bar, save, tell
        from dracak.outputs import check_target, study_endings
        from dracak.present.inert import inert_words
        from dracak.scenario.games.loading import is_game, load_game
        from dracak.scenario.model import Scenario
        from dracak.studies import runner

        scenario: Any = file
        if function.__name__ == "audit" and is_game(file):
            scenario = load_game(str(file), changes_of(changes))
        elif not of_a_game:
            scenario = maybe_scenario_of(file, changes)
        for output in outputs or ():
            check_target(output, study_endings(function.__name__))
        for caution in inert_words(scenario) if isinstance(scenario, Scenario) else ():
            tell(caution)
        given |= {"changes": changes} if "changes" in own else {}
        # The runner outlasts the saving, so that a failure to save keeps its trials for a rerun.
        with ExitStack() as stack:
            with progress_bar() as progress:
                if running:
                    options = {name: given.pop(name) for name in running}
                    given["runner"] = stack.enter_context(runner.running(**options, progress=progress))
                study = function(scenario, **given)
            each_of(partial(_print, study, as_json), *(save(study.save, output) for output in outputs or ()))

    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
        for name, (annotation, default) in (of_one_fight | running | _DELIVERY).items()
    ]
    parameters = [*(parameter for name, parameter in own.items() if name not in ("options", "changes")), *shared]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app.command(function.__name__, help=help)(command)


def _grid(assignments: list[str] | None) -> dict[str, str]:
    from dracak.cli.console import grid_of

    return grid_of(assignments)


@study_command(N_("One roll of each move, by stat and policy."))
def exchange(
    file: MaybeFile = None,
    moves: Annotated[
        list[str] | None, option("--move", metavar="MOVE", help=N_("ztec, zakernost or navzdory. Repeatable."))
    ] = None,
    stats: Annotated[str, option("--stat", metavar="VALUES", help=N_("The stats to show (-3..4)."))] = "-3..4",
    policies: Policies = None,
) -> "Study":
    return dracak.exchange(file, moves=moves, stats=stats, policies=policies)


@study_command(N_("Which is better, and by how much? With one FILE and no --vary, it compares the policies."))
def compare(
    file: File,
    others: Annotated[
        list[str] | None,
        typer.Argument(help=N_("Scenarios to set beside it."), metavar="[OTHER]...", show_default=False),
    ] = None,
    vary: Vary = None,
    metric: Metric = "win",
    policies: Policies = None,
    changes: list[str] | None = None,
    **options: Any,
) -> "Study":
    from dracak.cli.console import scenario_of

    variants = [scenario_of(other, changes) for other in others or ()]
    return dracak.compare(file, variants, vary=_grid(vary), metric=metric, policies=policies, **options)


@study_command(N_("How do the metrics move over a grid of values?"))
def sweep(file: File, vary: Vary = None, metric: Metric = "win", policy: Policy = None, **options: Any) -> "Study":
    return dracak.sweep(file, _grid(vary), metric=metric, policy=policy, **options)


@study_command(N_("What is +1 to each stat worth, against gear, a wound box or advantage dice?"))
def weights(
    file: File,
    hero: Annotated[
        str, option("--hero", metavar="HERO", help=N_("Whose stats, by name or number (the first)."))
    ] = "0",
    metric: Metric = "win",
    policies: Policies = None,
    **options: Any,
) -> "Study":
    return dracak.weights(file, hero=hero, metric=metric, policies=policies, **options)


@study_command(
    N_(
        "Which values meet a --target, or bring classes --within some points of each other?\n\nWith --within, "
        "--vary gives bonuses to try: attack=-2..2, weapon=0..1, armour=..., toughness=... or a stat."
    )
)
def tune(
    file: MaybeFile = None,
    targets: Annotated[
        list[str] | None,
        option("--target", metavar="TARGET", help=N_("win=80%, exchanges=3..5 or fights_to_out>=5. Repeatable.")),
    ] = None,
    vary: Vary = None,
    side: Annotated[
        str | None,
        option("--side", metavar="SIDE", help=N_("With --target: heroes or foes may change (each in turn).")),
    ] = None,
    within: Annotated[
        float | None,
        option("--within", metavar="POINTS", help=N_("Balance classes instead: bring them this close to each other.")),
    ] = None,
    heroes: Heroes = None,
    foes: Foes = None,
    only: Annotated[
        list[str] | None, option("--only", metavar="NAME", help=N_("With --within: change only this hero. Repeatable."))
    ] = None,
    metric: Metric = "win",
    policy: Policy = None,
    **options: Any,
) -> "Study":
    from dracak.engine.metrics import CHANCES
    from dracak.studies.scope import metric_named

    if (within is None) == (not targets):
        raise InputError(_("tune: give either --target, like --target win=80%, or --within, like --within 3"))
    if within is not None:
        if side or options.pop("encounter"):
            raise InputError(_("tune: --side and --encounter go with --target; with --within, name --only and --foe"))
        if not within > 0:
            raise InputError(_("--within: must be above 0, like 3 for three points, not {within:g}", within=within))
        margin = within / 100 if metric_named(metric) in CHANCES else within
        return dracak.balance(
            file,
            heroes=heroes,
            foes=foes,
            within=margin,
            bonuses=_grid(vary),
            only=only,
            metric=metric,
            policy=policy,
            **options,
        )
    if file is None or heroes or foes or only or metric_named(metric) != "win":
        raise InputError(_("tune: --target needs a FILE, and --hero, --foe, --only and --metric go with --within"))
    return dracak.tune(file, targets or (), _grid(vary), side=side, policy=policy, **options)


@study_command(N_("How does each hero or party fare against each foe? A party is --hero valecnik+zlodej."))
def matrix(
    file: MaybeFile = None,
    heroes: Heroes = None,
    foes: Foes = None,
    counts: Annotated[str, option("--count", metavar="VALUES", help=N_("How many of each foe (1..2)."))] = "1..2",
    metrics: Metrics = None,
    policies: Policies = None,
    **options: Any,
) -> "Study":
    return dracak.matrix(
        file, heroes=heroes, foes=foes, counts=counts, metric=metrics or "win", policies=policies, **options
    )


@study_command(N_("What is broken, in a fight or in a whole game?"))
def audit(file: File, **options: Any) -> "Study":
    return dracak.audit(file, **options)


@study_command(N_("Does a conclusion survive the assumptions?"))
def robustness(
    file: File,
    against: Annotated[
        str | None, option("--against", metavar="BASELINE", help=N_("Test the difference from this scenario."))
    ] = None,
    change: Annotated[
        list[str] | None,
        option("--change", metavar="PATH=VALUE", help=N_("Test the difference that this makes. Repeatable.")),
    ] = None,
    target: Annotated[
        str | None, option("--target", metavar="TARGET", help=N_("Test that this is met, like win>=0.6."))
    ] = None,
    metric: Metric = "win",
    **options: Any,
) -> "Study":
    from dracak.cli.console import changes_of

    return dracak.robustness(file, against, change=changes_of(change), target=target, metric=metric, **options)


@study_command(N_("What does good play do, in a few lines for each hero? -o FILE.toml writes them as policies."))
def plan(
    file: File,
    aim: Annotated[
        str | None,
        option(
            "--aim", metavar="AIM", help=N_("win, standing (no hero out), balanced (half of each) or flawless (both).")
        ),
    ] = None,
    forbid: Forbid = None,
    **options: Any,
) -> "Study":
    wishes = {"best_play.aim": aim, "best_play.forbid": forbid}
    return dracak.plan(dracak.load(file, {path: wish for path, wish in wishes.items() if wish}), **options)


@study_command(N_("What does best play lose without each option, intent or move?"))
def choices(file: File, forbid: Forbid = None, **options: Any) -> "Study":
    return dracak.choices(file, forbid, **options)


@study_command(N_("Between which chances of winning does the fight lie, whatever the GM picks?"))
def bounds(file: File, policies: Policies = None, **options: Any) -> "Study":
    return dracak.bounds(file, policies=policies, **options)
