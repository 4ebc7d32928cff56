"""All the lessons of a fight, or of every encounter of a campaign."""

from collections.abc import Callable
from functools import partial

import numpy as np

from dracak.arrays import Array, Floats, Ints
from dracak.engine import aims
from dracak.engine.encoding import recovery
from dracak.engine.encoding.batch import Batch
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.learning.learner import LESSONS, Learner, Lesson
from dracak.engine.learning.lines import Line, lines_for
from dracak.engine.learning.stamina import Stamina
from dracak.engine.sampling import blocks
from dracak.engine.sampling.alias import below
from dracak.engine.tables.learned import SkilledPlay
from dracak.rules.endings import hero_is_out
from dracak.scenario.encounters import Campaign

Done = Callable[[int, int], None]
"""Called with how much of the work is done, and how much there is."""
_WORK = np.cumsum([lesson.exchanges + 8_000 for lesson in LESSONS]).tolist()
_FOR_LINES = Lesson(30_000, whims=0.05, tries=0.0, memory=0.0)
_FEWEST_UNHURT = 0.15


def _reward(cast: EncodedCast, words: Ints, ending: Array) -> Floats:
    return aims.reward(cast.scenario, ending, hero_is_out(Batch(cast, words)))


def _schooled(cast: EncodedCast, seed: int, done: Done) -> Learner:
    learner = Learner(cast, blocks.stream(seed, blocks.LESSONS, 0))
    for lesson, work in zip(LESSONS, _WORK, strict=True):
        learner.study(lesson, cast.fresh(learner.fights_for(lesson)), partial(_reward, cast))
        done(work, _WORK[-1])
    return learner


def learn_a_fight(cast: EncodedCast, seed: int, done: Done) -> SkilledPlay:
    learner = _schooled(cast, seed, done)
    return SkilledPlay("learned", (learner.table,), learner.exchanges)


def learn_lines(cast: EncodedCast) -> list[list[Line]]:
    learner = _schooled(cast, 0, lambda _done, _total: None)
    return lines_for(learner, *learner.appraised(_FOR_LINES, partial(_reward, cast)))


def learn_a_campaign(
    casts: list[EncodedCast], campaign: Campaign, only_lasts: bool, seed: int, done: Done
) -> SkilledPlay:
    """A fight is worth its own reward and the heroes' stamina after it; the more so the longer they tend to last."""
    stream = blocks.stream(seed, blocks.LESSONS, 0)
    learners = [Learner(cast, stream) for cast in casts]
    stamina, survivors, risk = Stamina(learners[0].view, len(casts)), recovery.unhurt(casts[0], 1), 0.5

    def reward(cast: EncodedCast, words: Ints, ending: Array) -> Floats:
        own, goes_on = aims.in_a_campaign(cast.scenario, ending, hero_is_out(Batch(cast, words)), only_lasts)
        later = np.zeros(len(own))
        later[goes_on] = stamina.kept(recovery.recovered(cast, campaign, words[:, goes_on]))
        weight = max(risk, 1 / (1 + aims.fights_ahead(campaign)))
        return weight * own + (1 - weight) * later

    for lesson, work in zip(LESSONS, _WORK, strict=True):
        starts, shares, lasted = [], [], []
        for learner in learners:
            cast, fights = learner.cast, learner.fights_for(lesson)
            carried = survivors.take(below(stream, np.full(fights, survivors.shape[1])), axis=1)
            carried[:, : int(fights * max(risk, _FEWEST_UNHURT))] = 0
            practice, worth = learner.study(lesson, recovery.start(cast, carried), partial(reward, cast))
            is_fit = ~hero_is_out(Batch(cast, practice.last_words))
            starts.append(carried)
            shares.append(worth)
            lasted.append(recovery.recovered(cast, campaign, practice.last_words[:, is_fit]))
        done(work, _WORK[-1])
        if lesson is not LESSONS[-1]:
            encounter = np.repeat(np.arange(len(casts)), [each.shape[1] for each in starts])
            stamina.learn(np.concatenate(starts, axis=1), encounter, np.concatenate(shares))
            survivors = np.concatenate([recovery.unhurt(casts[0], 1), *lasted], axis=1)
            risk = 1 - (survivors.shape[1] - 1) / len(encounter)
    tables = tuple(learner.table for learner in learners)
    return SkilledPlay("learned", tables, sum(learner.exchanges for learner in learners), only_lasts=only_lasts)
