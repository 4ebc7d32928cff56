"""What `simulate` and `solve` return."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

import numpy as np

from dracak import limits
from dracak.display import present
from dracak.engine.estimates import Estimate
from dracak.engine.metrics import FURTHER, CampaignResult, Metrics
from dracak.engine.runs import Run
from dracak.engine.sampling.blocks import SAMPLER_VERSION
from dracak.engine.tables.learned import SkilledPlay
from dracak.errors import InputError, TooLargeError
from dracak.outputs import RESULT_ENDINGS, PathLike, check_target, write_whole
from dracak.results.replays import Replay, replay_of
from dracak.results.sources import TABLES, Source
from dracak.rules import RULES_VERSION
from dracak.rules.events import TALLIES
from dracak.rules.state import OUTCOMES, Ending, outcome_of
from dracak.scenario.fields import argument, chosen
from dracak.scenario.fights import named_scenes
from dracak.scenario.model import Scenario
from dracak.translation import _

if TYPE_CHECKING:
    from pandas import DataFrame

RESULT_FORMAT = 1


class Versions(NamedTuple):
    """`rules` moves when a rule's behaviour does; `sampler` when a seed stops giving the same fights."""

    rules: int = RULES_VERSION
    sampler: int = SAMPLER_VERSION


class Found(NamedTuple):
    """How skilled play was found: exact, learned from so many exchanges, or named where that `policy` beat it."""

    method: Literal["exact", "learned", "named"]
    policy: str
    exchanges: int
    only_lasts: bool
    checksum: int
    """Of what was learned. Another kind of machine may learn a slightly different table."""

    @classmethod
    def of(cls, play: SkilledPlay | None) -> "Found | None":
        if not play:
            return None
        checksum = sum(table.checksum for table in play.tables)
        return cls(play.method, play.policy, play.exchanges, play.only_lasts, checksum)


def _as_data(metrics: Metrics) -> dict[str, dict[str, float]]:
    return {name: value._asdict() for name, value in metrics.items()}


def _table(name: str, doc: str) -> Any:
    return property(lambda result: result.table(name), doc=doc)


@dataclass(frozen=True, repr=False)
class Result:
    """`result["win"]` is an Estimate. Tables are pandas frames with the columns value, low and high."""

    scenario: Scenario
    engine: Literal["simulate", "solve"]
    metrics: Metrics
    campaign: CampaignResult | None
    source: Source = field(compare=False)
    fights: int | None = None
    seed: int | None = None
    examples: Mapping[str, int] = field(default_factory=dict)
    """The numbers of the shortest, longest and worst fights, for `replay`."""
    versions: Versions = field(default_factory=Versions)
    _encounters: Mapping[str, Metrics] = field(default_factory=dict)
    """By their names as written, which is how they are saved."""
    skilled: Found | None = None
    """How skilled play was found for the fight; None if nobody plays so."""
    skilled_in_the_campaign: Found | None = None
    _named: Callable[[], Mapping[str, Estimate]] = field(default=dict, compare=False)
    _tables: dict[str, "DataFrame"] = field(default_factory=dict, compare=False)

    @property
    def figures(self) -> dict[str, Estimate]:
        """The metrics, with `fights_to_out` if there is a campaign."""
        return {**self.metrics, **({"fights_to_out": self.campaign.fights_to_out} if self.campaign else {})}

    @property
    def encounters(self) -> Mapping[str, Metrics]:
        """For a campaign of encounters, the metrics of each fight by name. The first are `metrics` themselves."""
        shown = dict(zip(named_scenes(self.scenario, as_written=True), named_scenes(self.scenario), strict=True))
        return {shown.get(name, name): metrics for name, metrics in self._encounters.items()}

    @cached_property
    def named_policies(self) -> Mapping[str, Estimate]:
        """Beside skilled play: `win` under each named policy. It is worked out when first asked for."""
        return self._named()

    def __getitem__(self, metric: str) -> Estimate:
        name = chosen("metric", metric, [*self.figures, *FURTHER * ("further" in self.source.names)])
        return self.figures[name] if name in self.figures else self._further[name]

    @cached_property
    def _further(self) -> dict[str, Estimate]:
        return {name: Estimate(*figure) for name, *figure in self.further.itertuples(index=False)}

    @property
    def sample_size(self) -> int | None:
        """How many of the run's fights the tables rest on; None if they are exact."""
        return self.source.sample_size

    @property
    def table_names(self) -> tuple[str, ...]:
        own = {"metrics": True, "encounters": self.encounters, "survival": self.campaign}
        return (*(name for name, is_there in own.items() if is_there), *self.source.names)

    def table(self, name: str = "metrics") -> "DataFrame":
        name = chosen(_("table (for this result of {engine})", engine=self.engine), name, self.table_names)
        return cast("DataFrame", present("result_tables:shown", name, self._rows(name)))

    def _rows(self, name: str) -> "DataFrame":
        from pandas import DataFrame

        if name == "metrics":
            return DataFrame(
                [(key, *value) for key, value in self.figures.items()], columns=["metric", *Estimate._fields]
            )
        if name == "encounters":
            each = [(fight, key, *value) for fight, own in self.encounters.items() for key, value in own.items()]
            return DataFrame(each, columns=["encounter", "metric", *Estimate._fields])
        if name == "survival" and self.campaign:
            rows = [(fights, *value) for fights, value in enumerate(self.campaign.survival, 1)]
            return DataFrame(rows, columns=["fights", *Estimate._fields])
        if name not in self._tables:
            self._tables[name] = self.source.table(name)
        return self._tables[name].copy()

    def tables(self) -> dict[str, "DataFrame"]:
        """Every table, but for any exact one that is past the size limit."""
        found = {}
        for name in self.table_names:
            with suppress(TooLargeError):
                found[name] = self.table(name)
        return found

    hits = _table("hits", "The share of hits dealt, and of hits taken, that have each strength.")
    dealt_vs_taken = _table("dealt_vs_taken", "The chance of each pair of total ZÁSAH in one fight.")
    complications = _table("complications", "NEPŘÍJEMNOST per fight and per exchange, by move, kind and choice.")
    complication_counts = _table("complication_counts", "The chance of each number of NEPŘÍJEMNOST in one fight.")
    lengths = _table("lengths", "The chance of each length in exchanges.")
    rounds = _table("rounds", "The chance of each length in rounds.")
    gm_moves = _table("gm_moves", "The share of GM moves that are soft, hard, and each kind of hard move.")
    outs = _table("outs", "The chance that each combatant stops standing, by cause.")
    abilities = _table("abilities", "How many times each combatant uses each of their abilities in one fight.")
    positions = _table("positions", "The share of exchanges begun in each pair of positions.")
    transitions = _table("transitions", "From each pair of positions, the chance of each pair after an exchange.")
    sequences = _table("sequences", "Each hero's most common sequences of hero/foe positions. Simulation only.")
    survival = _table("survival", "The chance that no hero has been out after so many fights.")
    further = _table("further", "Rounds, deaths, the share of hits that do nothing, and wins once badly hurt.")
    plan = _table("plan", "What is picked in each situation that the fight reaches. Exact results only.")

    @cached_property
    def _run(self) -> Run:
        if self.seed is None:
            raise InputError(_("an exact result has no single fights; use simulate for those"))
        if self.versions != Versions():
            raise InputError(
                _("this result was saved by a version that drew its fights differently; simulate it again")
            )
        run = Run(self.scenario, self.seed)
        if Found.of(run.skilled) != self.skilled:
            raise InputError(
                _("this result was saved on a machine that learned to play differently; simulate it again")
            )
        return run

    def fight_rows(self, count: int | None = None) -> "DataFrame":
        """One row for each fight of the run, or for its first `count`."""
        from pandas import Categorical, DataFrame, Index

        run, fights = self._run, self.fights or 0
        count = argument(_("rows of fights"), min(fights, count) if count is not None else fights, 1, limits.FIGHT_ROWS)
        finished = run.finished(range(count))
        outcome = np.array([list(OUTCOMES).index(outcome_of(ending)) for ending in Ending])
        return DataFrame(
            {
                "fight": finished.fight + 1,
                "outcome": Categorical.from_codes(outcome[finished.ending], Index(list(OUTCOMES))),
                "hero_out": finished.hero_is_out,
                **dict(zip(TALLIES, finished.tallies, strict=True)),
            }
        )

    def replay(self, fight: int | str = 1) -> Replay:
        """One fight of the run: its number, from 1, or "shortest", "longest" or "worst"."""
        run = self._run
        return replay_of(run, argument("fight", self.examples.get(str(fight), fight), 1, self.fights or 0))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        found: dict[str, Any] = {
            "format": RESULT_FORMAT,
            "rules_version": self.versions.rules,
            "sampler_version": self.versions.sampler,
            "engine": self.engine,
            "fights": self.fights,
            "seed": self.seed,
            "metrics": _as_data(self.metrics),
        }
        if self.skilled:
            found |= {"skilled": self.skilled._asdict(), "named_policies": _as_data(self.named_policies)}
        if self.encounters:
            found["encounters"] = {name: _as_data(metrics) for name, metrics in self._encounters.items()}
        if campaign := self.campaign:
            value, low, high = map(list, zip(*campaign.survival, strict=True))
            found["campaign"] = {
                "fights_to_out": campaign.fights_to_out._asdict(),
                "at_least": campaign.at_least,
                "median": campaign.median._asdict() if campaign.median else None,
                "survival": value,
                "survival_low": low,
                "survival_high": high,
            }
            if self.skilled_in_the_campaign:
                found["campaign"]["skilled"] = self.skilled_in_the_campaign._asdict()
        scenario = self.scenario.written("json")
        scenario.setdefault("policy", self.scenario.policy.model_dump(mode="json", exclude_unset=True))
        return found | {"examples": dict(self.examples), "scenario": scenario}

    def save(self, path: PathLike) -> Path:
        """Writes the result and its tables: as .json, for `open_result`, or as .xlsx, a sheet to a table."""

        if check_target(path, RESULT_ENDINGS).suffix.lower() == ".xlsx":
            return write_whole(path, present("exports:xlsx_bytes", self.tables()))
        tables = {name: table.to_dict("list") for name, table in self.tables().items() if name in TABLES}
        saved = self.to_dict() | {"sample_size": self.sample_size, "tables": tables}
        if len(content := json.dumps(saved, ensure_ascii=False).encode()) > limits.RESULT_BYTES:
            raise InputError(
                _(
                    "{path}: the tables are past the limit of {limit} bytes; save a simulation",
                    path=path,
                    limit=limits.RESULT_BYTES,
                )
            )
        return write_whole(path, content)

    def __repr__(self) -> str:
        return str(present("summary:summary_text", self))

    def _repr_html_(self) -> str:
        return str(present("summary:summary_html", self))
