"""How the GM chooses."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from dracak.scenario.fields import Chance, Named, Table, Weight, one_of
from dracak.translation import N_, _

IDLE_KINDS = ("danger", "clash", "move")
_DEFAULT_WEIGHTS = {("hard_moves", "harm"): 2.0, ("idle", "danger"): 2.0}


def _one_above_zero(weights: dict[str, float]) -> dict[str, float]:
    if not any(weights.values()):
        raise ValueError(_("weights must be 0 or more, and at least one must be above 0"))
    return weights


Weights = Annotated[dict[str, Weight], Named, AfterValidator(_one_above_zero)]


class GM(Table):
    """The chances of the GM's choices. A table of weights replaces the default one whole."""

    style: Annotated[Literal["fair", "cruel", "kind"], one_of("style", "fair", "cruel", "kind")] = Field(
        "fair", description=N_("A fair GM draws by the weights; a cruel or kind one chooses against or for the heroes.")
    )
    hard: Chance = Field(0.5, description=N_("The chance that a GM move is hard."))
    story_only: Chance = Field(0, description=N_("The chance that a NEPŘÍJEMNOST costs only in the story."))
    complications: Weights | None = Field(
        None, description=N_("The weight of each kind of NEPŘÍJEMNOST; if left out, all are alike.")
    )
    hard_moves: Weights | None = Field(
        None, description=N_("The weight of each hard move; if left out, harm 2 and position 1.")
    )
    idle: Weights | None = Field(
        None,
        description=N_(
            "The weights of what a foe does whom nobody engages; if left out, danger 2, clash 1 and move 1."
        ),
    )

    def weights(self, table: str, kinds: Iterable[str]) -> dict[str, float]:
        """The weight of each of `kinds` in one of the three tables."""
        if (given := getattr(self, table)) is not None:
            return {kind: given.get(kind, 0.0) for kind in kinds}
        return {kind: _DEFAULT_WEIGHTS.get((table, kind), 1.0) for kind in kinds}
