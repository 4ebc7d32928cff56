"""What can the GM do to the chance of winning?"""

from collections.abc import Iterable
from typing import Any, Unpack

from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.studies.edits import GM_PROFILES, one_fight, under_policies, with_gm
from dracak.studies.phrases import said
from dracak.studies.runner import Options, running
from dracak.studies.study import Study

STYLES = ("cruel", "kind")


def idle_foes_decide(scenario: Scenario) -> bool:
    """Whether a cruel GM can take a hero out by moves that nobody rolls against."""
    fighters = sum(foe.count for foe in scenario.first_fight().foes if foe.stance == "fights")
    foes = sum(foe.count for foe in scenario.first_fight().foes)
    return fighters > 0 and foes > 1 and scenario.gm_weights()["idle"]["move"] > 0


def bounds(scenario: Source, *, policies: Iterable[Any] | None = None, **options: Unpack[Options]) -> Study:
    """`win` under a cruel GM, the scenario's own, the shipped profiles and a kind GM, for each policy.

    Cruel and kind bound any GM who picks only what the scenario's GM gives a chance above 0.
    """
    base = one_fight(load(scenario))
    planned: dict[tuple[str, str], Scenario] = {}
    for policy, played in under_policies(base, policies).items():
        planned |= {(policy, style): played.vary({"gm.style": style}) for style in ("cruel", "fair", "kind")}
        planned |= {(policy, profile): with_gm(played, profile) for profile in GM_PROFILES}
    with running(**options) as runner:
        trials = runner.run(planned)
    rows = [
        {"policy": policy, "gm": gm, **trial.figures["win"]._asdict(), "engine": trial.engine}
        for (policy, gm), trial in trials.items()
        if not (trial.stand_in and gm in STYLES)
    ]
    first = rows[0]["policy"]
    low, high = (trials[first, style].figures["win"] for style in STYLES)
    notes = []
    if trials[first, "cruel"].stand_in:
        answer = f"Too large for bounds. Under {first}, win is from {said(low)} to {said(high)} over the GM profiles."
    else:
        answer = f"Under {first}, win is between {said(low)} and {said(high)} whatever the scenario's GM picks."
        if low.value < 1e-9 < high.value and idle_foes_decide(base):
            notes.append(
                "The cruel bound is 0 because idle foes can take a hero out by GM moves, with no roll. "
                "Set gm.idle = { danger = 2, clash = 1 } to bound a GM who always allows one."
            )
        elif high.value - low.value < 1e-9:
            notes.append("The bounds meet: under this policy no pick of that GM's changes who wins.")
        profiles = [trials[first, profile].figures["win"] for profile in GM_PROFILES]
        if any(win.high < low.low - 1e-9 or win.low > high.high + 1e-9 for win in profiles):
            notes.append("A profile lies outside the bounds: it has other moves, or another story_only, than that GM.")
    return Study.of(
        rows,
        runner.about(
            "bounds",
            "win",
            (trial for (_, gm), trial in trials.items() if not (trial.stand_in and gm in STYLES)),
            answer,
            *notes,
        ),
    )
