"""Opens a saved result: plain JSON, which is checked when opened and can run nothing."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field, model_validator

from dracak import limits
from dracak.engine.estimates import Estimate
from dracak.engine.metrics import CHANCES, METRICS, CampaignResult
from dracak.engine.sampling.totals import EXAMPLES
from dracak.errors import InputError
from dracak.foreign import if_english
from dracak.outputs import PathLike
from dracak.results.result import RESULT_FORMAT, Found, Result, Versions
from dracak.results.sources import TABLES
from dracak.rules.events import TALLIES
from dracak.rules.state import OUTCOMES
from dracak.scenario.fields import explained
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.scenario.toml_file import read_text
from dracak.translation import _

if TYPE_CHECKING:
    from pandas import DataFrame


# No count in a result comes near this, so a larger number means that the file was damaged.
_LARGEST = 1e15


def _in_range(figure: tuple[Any, ...], is_chance: bool) -> bool:
    highest = 1 + 1e-9 if is_chance else _LARGEST
    return all(isinstance(number, int | float) and 0 <= number <= highest for number in figure)


def _holds_figures(table: dict[str, list[Any]], are_chances: bool) -> bool:
    return all(column in table and _in_range(tuple(table[column]), are_chances) for column in Estimate._fields)


def _are_metrics(metrics: dict[str, Estimate]) -> bool:
    return {*OUTCOMES, "hero_out", *TALLIES} <= metrics.keys() <= set(METRICS) and all(
        _in_range(figure, name in CHANCES) for name, figure in metrics.items()
    )


def _has_plain_cells(table: dict[str, list[Any]]) -> bool:
    return all(isinstance(cell, str) or abs(cell) <= _LARGEST for column in table.values() for cell in column)


class _Strict(BaseModel, allow_inf_nan=False):
    pass


class _Campaign(_Strict):
    fights_to_out: Estimate
    survival: list[float] = Field(min_length=1)
    survival_low: list[float]
    survival_high: list[float]
    skilled: Found | None = None


class _Saved(_Strict):
    """Serves as the result's source of tables, too."""

    rules_version: int
    sampler_version: int
    engine: Literal["simulate", "solve"]
    fights: int | None = Field(ge=1, le=limits.FIGHTS)
    seed: int | None = Field(ge=0, le=limits.SEED)
    metrics: dict[str, Estimate]
    encounters: dict[str, dict[str, Estimate]] = {}
    campaign: _Campaign | None = None
    skilled: Found | None = None
    named_policies: dict[str, Estimate] = {}
    examples: dict[str, int]
    scenario: dict[str, Any]
    sample_size: int | None = Field(None, ge=1, le=limits.FIGHTS)
    tables: dict[str, dict[str, list[bool | int | float | str]]] = {}

    @model_validator(mode="after")
    def _is_whole(self) -> "_Saved":
        campaign = self.campaign
        curves = (
            {"value": campaign.survival, "low": campaign.survival_low, "high": campaign.survival_high}
            if campaign
            else {}
        )
        tables: dict[str, dict[str, list[Any]]] = {**self.tables, **({"survival": curves} if curves else {})}
        sound = (
            all(map(_are_metrics, (self.metrics, *self.encounters.values())))
            and all(name in LISTED_POLICIES and _in_range(win, True) for name, win in self.named_policies.items())
            and all(
                each.policy in ("", *LISTED_POLICIES) for each in (self.skilled, campaign and campaign.skilled) if each
            )
            and (not campaign or _in_range(campaign.fights_to_out, False))
            and all(map(_has_plain_cells, tables.values()))
            and self.examples.keys() == set(EXAMPLES if self.engine == "simulate" else ())
            and self.tables.keys() <= set(TABLES)
            and all(len({len(column) for column in table.values()}) == 1 for table in tables.values())
            and all(
                _holds_figures(table, name not in ("complications", "abilities", "further"))
                for name, table in tables.items()
                if name != "plan"
            )
        )
        if not sound:
            raise ValueError(_("the saved result is damaged; save it again"))
        return self

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.tables)

    @property
    def is_quick(self) -> bool:
        return True

    def table(self, name: str) -> "DataFrame":
        from pandas import DataFrame

        return DataFrame(self.tables[name])


def open_result(path: PathLike) -> Result:
    """A result that `Result.save` wrote, or the output of `--json`."""
    source = str(path)
    try:
        data = json.loads(read_text(Path(path), limits.RESULT_BYTES))
    except (ValueError, RecursionError) as error:
        why = if_english(str(error), _("it is not valid JSON"))
        raise InputError(
            _("{source}: this is not a saved result ({error}); save it again", source=source, error=why)
        ) from None
    if not isinstance(data, dict) or data.get("format") != RESULT_FORMAT:
        raise InputError(
            _(
                "{source}: format: not a saved result of format {result_format}; is it from a newer dracak?",
                source=source,
                result_format=RESULT_FORMAT,
            )
        )
    with explained(source):
        saved = _Saved.model_validate(data)
    campaign = None
    if curve := saved.campaign:
        points = map(Estimate, curve.survival, curve.survival_low, curve.survival_high)
        campaign = CampaignResult(curve.fights_to_out, tuple(points))
    return Result(
        # Only 0.1.0 saved results with no policy, and this was its default.
        Scenario.from_data({"policy": "guarded"} | saved.scenario, source),
        saved.engine,
        saved.metrics,
        campaign,
        saved,
        saved.fights,
        saved.seed,
        saved.examples,
        Versions(saved.rules_version, saved.sampler_version),
        saved.encounters,
        saved.skilled,
        saved.campaign.skilled if saved.campaign else None,
        saved.named_policies.copy,
    )
