"""Skilled play against the named policies, on fights that it did not learn from."""

from collections.abc import Callable, Mapping
from math import hypot

import numpy as np

from dracak.arrays import Floats
from dracak.engine import aims
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.exact.chain import solve_campaign
from dracak.engine.exact.graph import FULL_BUDGET
from dracak.engine.sampling import blocks
from dracak.engine.sampling.kernels import kernel_for
from dracak.engine.sampling.records import Finished
from dracak.engine.sampling.samplers import CampaignSampler
from dracak.engine.sampling.stepping import SteppingSampler
from dracak.engine.tables.learned import SkilledPlay, as_played
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES

Scores = Callable[[np.random.BitGenerator, int], tuple[Floats, float]]
"""Plays so many fights or campaigns. It gives the score of each, and about how many exchanges that took."""
NAMED = {name: SkilledPlay("named", policy=name) for name in LISTED_POLICIES}
_FIRST_ROUND, _MOST_AT_ONCE, _MOST_EXCHANGES = 512, 1 << 15, 4_000_000
_SURE = 3.5
"""Standard errors."""
_NEGLIGIBLE = 3e-4


def better_in_a_fight(scenario: Scenario, found: SkilledPlay) -> SkilledPlay | None:
    """The named policy that attains the aim best, if that is better."""

    def scores(play: SkilledPlay) -> Scores:
        played = as_played(scenario, play)
        cast = EncodedCast(played, played)
        sampler = SteppingSampler(kernel_for(cast, play.table_for(0)))

        def of_fights(stream: np.random.BitGenerator, count: int) -> tuple[Floats, float]:
            fights = Finished.joined(part for part, _ in sampler.play_from(stream, cast.fresh(count)))
            costs = (aims.prices(scenario)[:, None] * fights.tallies).sum(axis=0)
            exchanges, *_others = fights.tallies
            return aims.reward(scenario, fights.ending, fights.hero_is_out) - costs, exchanges.sum()

        return of_fights

    return _winner(scores(found), {name: scores(play) for name, play in NAMED.items()})


def better_in_a_campaign(scenario: Scenario, found: SkilledPlay) -> SkilledPlay | None:
    """The named policy that lasts the most fights, if that is more."""
    campaign = scenario.campaign
    assert campaign
    if found.method == "exact":
        own, *others = (
            solve_campaign(scenario, campaign, FULL_BUDGET, play).fights_to_out.value
            for play in (found, *NAMED.values())
        )
        return list(NAMED.values())[np.argmax(others)] if max(others) > own * (1 + 1e-9) else None

    def scores(play: SkilledPlay) -> Scores:
        sampler = CampaignSampler(scenario, campaign, play)
        length = 4 * max(len(cast.combatants) for cast in sampler.casts)

        def of_campaigns(stream: np.random.BitGenerator, count: int) -> tuple[Floats, float]:
            entered = np.append(count, sampler.survivors(stream, count)[:-1])
            fights = np.repeat(np.arange(1.0, len(entered) + 1), -np.diff(entered, append=0))
            return fights, length * fights.sum()

        return of_campaigns

    return _winner(scores(found), {name: scores(play) for name, play in NAMED.items()})


def _winner(own: Scores, rivals: Mapping[str, Scores]) -> SkilledPlay | None:
    """A rival plays on only for as long as it may be the better."""
    racing, stream = {"": own, **rivals}, blocks.stream(0, blocks.LESSONS, 1)
    scores = dict.fromkeys(racing, np.empty(0))
    count, spent = _FIRST_ROUND, 0.0
    while True:
        for name, play in racing.items():
            more, exchanges = play(stream, count)
            scores[name], spent = np.append(scores[name], more), spent + exchanges
        means = {name: float(scores[name].mean()) for name in racing}
        # What has never varied may yet do so in one fight of a few more.
        errors = {
            name: hypot(scores[name].std(), len(scores[name]) ** -0.5) / len(scores[name]) ** 0.5 for name in racing
        }
        best = max(racing, key=lambda name: means[name] + _NEGLIGIBLE * (not name))
        racing = {
            name: play
            for name, play in racing.items()
            if name == best or means[name] + _SURE * hypot(errors[name], errors[best]) > means[best] + 2 * _NEGLIGIBLE
        }
        if len(racing) == 1 or "" not in racing or spent > _MOST_EXCHANGES:
            return NAMED.get(best)
        count = min(
            _MOST_AT_ONCE, 4 * count, max(_FIRST_ROUND, int(len(scores[best]) * _MOST_EXCHANGES / max(1, spent) / 2))
        )
