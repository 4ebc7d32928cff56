"""One exchange: the intent, the roll, the option, a NEPŘÍJEMNOST and the GM's move, as a tree."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from dracak import limits
from dracak.errors import InputError
from dracak.rules.consequences import Draft, conclude
from dracak.rules.events import Ask, Beat, Chooser, Complication, Event, Fork, Node, Story
from dracak.rules.intents import can_give_ground, legal_intents, move_for, out_of_reach
from dracak.rules.rolls import bands_of
from dracak.rules.situation import Offer, Situation, fits
from dracak.rules.state import Cue
from dracak.rules.tactics import first_preferred
from dracak.scenario.gm import IDLE_KINDS
from dracak.scenario.house_rules import Effect
from dracak.scenario.triggers import Trigger
from dracak.translation import _

Pick = TypeVar("Pick")
Then = Callable[[Draft], Node]


def unfold(now: Situation) -> Node:
    """Every way that the exchange can go. Only choices left to best play, or a cruel or kind GM, stay open."""
    return _Exchange(now).begin()


@lru_cache(maxsize=8192)
def _shared_branch(now: Situation, draft: Draft, intent: str) -> Node:
    """How an intent goes does not depend on which other actions were there, nor on the cue but through its move."""
    return _Exchange(now).intend(draft, intent)


def forget() -> None:
    """The branches kept from earlier trees."""
    _shared_branch.cache_clear()


@lru_cache(maxsize=65_536, typed=True)
def _kept_once(part: Pick) -> Pick:
    """Most parts of an event recur in many others, and a large table would hold each a thousand times."""
    return part


class _Exchange:
    def __init__(self, now: Situation) -> None:
        self.now = now
        self.rules, self.gm = now.referee.rules, now.referee.gm
        self.events = 0

    def begin(self) -> Node:
        draft = Draft(Story(), threat=bool(self.now.hero.threat))
        match self.now.cue:
            case Cue.NERVE:
                return self.end(draft)
            case Cue.DANGER:
                return self.avoid(draft)
            case Cue.IDLE:
                return self.gm_picks(self.gm.weights("idle", IDLE_KINDS), lambda kind: self.idle_foe(draft, kind))
        return self.may_use("turn", draft, self.declare)

    def declare(self, draft: Draft) -> Node:
        now, listed = self.now, self.now.tactics.intents
        legal = legal_intents(now)
        affordable = [intent for intent in legal if self.can_afford(draft, now.action(intent))]
        # An action that is wanted comes before all that the policy lists.
        wanted = [offer.name for offer in now.offers if offer.wanted and offer.name in affordable]
        return self.hero_picks(
            Ask("intent", tuple(affordable) or ("harm",)),
            None if listed is None and not wanted else [*wanted, *(listed or ())],
            lambda intent: self.branch_for(draft, intent),
            names=lambda intent: {intent, move_for(now, intent)[0] or intent},
        )

    def branch_for(self, draft: Draft, intent: str) -> Node:
        offers = tuple(each for each in self.now.offers if each.trigger.on != "action" or each.name == intent)
        now = self.now.once_declared()._replace(offers=offers)
        if move_for(now, intent) == move_for(unopposed := now._replace(cue=Cue.UNOPPOSED), intent):
            now = unopposed
        return _shared_branch(now, draft, intent)

    def can_afford(self, draft: Draft, trigger: Trigger | None) -> bool:
        return not trigger or (trigger.cost.mag or 0) <= self.now.hero.mag - draft.story.spent - draft.reserved_mag

    def may_use(self, on: str, draft: Draft, then: Then) -> Node:
        """Each choice that abilities offer at this point, and `then` the rest of the exchange."""
        offers = [each for each in self.now.offers if each.trigger.on == on and each.trigger.is_decided_in_the_exchange]

        def decide(draft: Draft, waiting: list[Offer]) -> Node:
            if not waiting:
                return then(draft)
            (name, trigger, _, wanted), *others = waiting
            is_there = fits(trigger.only_if, self.now, draft.story) and self.can_afford(draft, trigger)
            if not is_there or Beat("ability", name) in draft.story.beats:
                return decide(draft, others)
            used = _beat(_reserving(draft, trigger), Beat("ability", name))

            def picked(uses: bool) -> Node:
                if uses and trigger.reroll:
                    return self.roll_dice(used)
                return decide(used if uses else draft, others)

            preferred = None if wanted is None else [wanted]
            ask = Ask("ability", (False, True), name)
            return self.hero_picks(ask, preferred, picked, names=lambda uses: {name} if uses else set())

        return decide(draft, offers)

    def end(self, draft: Draft) -> Node:
        self.events += 1
        if self.events > limits.EXCHANGE_OUTCOMES:
            raise InputError(
                _(
                    "rules: one exchange can go more than the limit of {limit} ways; offer fewer options",
                    limit=limits.EXCHANGE_OUTCOMES,
                )
            )
        event = conclude(self.now, draft)
        if self.now.tactics.intents is not None:  # A fixed policy has few events.
            return event
        return Event._make(_kept_once(part) if isinstance(part, tuple) else part for part in event)

    def intend(self, draft: Draft, intent: str) -> Node:
        draft = _told(_reserving(draft, self.now.action(intent)), intent=intent)
        move, stat = move_for(self.now, intent)
        return self.make_move(draft, move, stat) if move else self.end(draft._replace(achieved=True))

    def avoid(self, draft: Draft) -> Node:
        move = "certain_danger" if self.now.opponent.certain else "navzdory"
        return self.make_move(_told(draft, intent="avoid"), move, self.now.opponent.defy)

    def idle_foe(self, draft: Draft, kind: str) -> Node:
        draft = _beat(draft, Beat("idle", kind))
        if kind == "move":
            return self.gm_move(draft, "any", self.end)
        if kind == "danger" or out_of_reach(self.now):
            return self.avoid(draft)
        return self.make_move(_told(draft, intent="harm"), "ztec", self.now.actor.attack_stat)

    def make_move(self, draft: Draft, move: str, stat: str) -> Node:
        draft = _told(draft, move=move)
        rows = self.rules.moves[move]
        if "miss" not in rows:
            return self.may_use("result", draft, lambda then: self.apply(then, rows["always"], self.end))
        if stat != "MAG" or not self.now.actor.has_pool:
            return self.roll(draft, stat)
        wanted, held = self.now.tactics.spend, self.now.hero.mag - draft.reserved_mag
        return self.hero_picks(
            Ask("spend", tuple(range(held + 1))),
            None if wanted is None else [min(wanted, held)],
            lambda spent: self.roll(_told(draft, spent=spent), stat),
        )

    def roll(self, draft: Draft, stat: str) -> Node:
        def with_bonuses(ready: Draft) -> Node:
            bonus = sum(self.added_to_the_roll(offer, ready.story) for offer in self.now.offers)
            return self.roll_dice(_told(ready, stat=stat, modifier=ready.story.spent + bonus))

        return self.may_use("roll", draft, with_bonuses)

    def added_to_the_roll(self, offer: Offer, story: Story) -> int:
        if offer.trigger.on == "action":
            applies = offer.name == story.intent
        elif offer.trigger.is_decided_in_the_exchange:
            applies = Beat("ability", offer.name) in story.beats
        else:
            applies = fits(offer.trigger.only_if, self.now, story)
        return (offer.trigger.roll or 0) * offer.times * applies

    def roll_dice(self, draft: Draft) -> Node:
        rows = self.rules.moves[draft.story.move or ""]

        def stands(rolled: Draft) -> Node:
            row = rows[rolled.story.band or ""]
            return self.apply(rolled, rows.get("always"), lambda then: self.apply(then, row, self.end))

        results = (self.may_use("result", _told(draft, band=band), stands) for band in bands_of(self.rules))
        return Fork(Chooser.CHANCE, (), tuple(results), draft.story.roll)

    def apply(self, draft: Draft, effect: Effect | None, then: Then, avoidable: bool = False) -> Node:
        """An effect, the decisions that it calls for, and `then` the rest of the exchange."""
        if effect is None or (effect := _variant(effect, draft)).remove:
            return then(draft)

        def after_option(chosen: Draft) -> Node:
            if effect.complication:
                return self.complication(chosen, avoidable, after_complication)
            return after_complication(chosen)

        def after_complication(settled: Draft) -> Node:
            return then(settled) if effect.gm_move == "none" else self.gm_move(settled, effect.gm_move, then)

        return self.option(draft.after(effect), effect.options, after_option)

    def option(self, draft: Draft, names: Sequence[str], then: Then) -> Node:
        effects = {name: _variant(self.rules.options[name], draft) for name in names}
        offered = tuple(
            name
            for name, effect in effects.items()
            if not effect.remove and (not effect.drop or can_give_ground(self.now, draft.story.intent))
        )
        if not offered:
            return then(draft)
        avoidable = not all(effects[name].complication for name in offered)
        return self.hero_picks(
            Ask("option", offered, _occasion(draft.story)),
            self.now.tactics.options,
            lambda name: self.apply(_beat(draft, Beat("option", name, offered)), effects[name], then, avoidable),
            names=lambda name: {name, f"{draft.story.move}.{name}"},
        )

    def complication(self, draft: Draft, chosen: bool, then: Then) -> Node:
        def of_kind(kind: str) -> Node:
            counted = draft._replace(complications=(*draft.complications, Complication(kind, chosen)))
            return self.apply(_beat(counted, Beat("complication", kind)), self.rules.complications.get(kind), then)

        weights = self.gm.weights("complications", _kept(self.rules.complications))
        return _fork(
            Chooser.CHANCE,
            {True: self.gm.story_only, False: 1 - self.gm.story_only},
            lambda story_only: of_kind("story_only") if story_only else self.gm_picks(weights, of_kind),
        )

    def gm_move(self, draft: Draft, force: str, then: Then) -> Node:
        def hard_move(kind: str) -> Node:
            told = _beat(draft, Beat("gm_move", kind))
            return self.apply(told._replace(threat=False), self.rules.gm_moves[kind], then)

        def made(hard: bool) -> Node:
            if hard:
                return self.gm_picks(self.gm.weights("hard_moves", _kept(self.rules.gm_moves)), hard_move)
            return then(_beat(draft, Beat("gm_move", "soft"))._replace(threat=True))

        hard = 1.0 if force == "hard" or draft.threat else self.gm.hard
        return self.gm_picks({True: hard, False: 1 - hard}, made)

    def gm_picks(self, weights: Mapping[Pick, float], then: Callable[[Pick], Node]) -> Node:
        return _fork(Chooser.CHANCE if self.gm.style == "fair" else Chooser.GM, weights, then)

    def hero_picks(
        self,
        ask: Ask,
        preferred: Sequence[Pick] | None,
        then: Callable[[Pick], Node],
        names: Callable[[Pick], set[str]] = lambda _: set(),
    ) -> Node:
        if preferred is not None:
            return then(first_preferred(ask.offered, preferred))
        if not self.now.tactics.best:
            return _fork(Chooser.CHANCE, dict.fromkeys(ask.offered, 1.0), then)
        allowed = tuple(pick for pick in ask.offered if not names(pick) & self.now.referee.forbidden) or ask.offered[:1]
        node = _fork(Chooser.HEROES, dict.fromkeys(allowed, 1.0), then)
        return node._replace(ask=ask._replace(offered=allowed)) if isinstance(node, Fork) and len(allowed) > 1 else node


def _fork(chooser: Chooser, weights: Mapping[Pick, float], then: Callable[[Pick], Node]) -> Node:
    possible = {pick: weight for pick, weight in weights.items() if weight > 0}
    branches = tuple(map(then, possible))
    if len(branches) == 1:
        return branches[0]
    total = sum(possible.values())
    return Fork(chooser, tuple(weight / total for weight in possible.values()), branches)


def _occasion(story: Story) -> str:
    """What offers the options: the last thing picked or drawn, or else the row, as move.band."""
    earlier = [beat.name for beat in story.beats if beat.kind not in ("idle", "ability")]
    return earlier[-1] if earlier else f"{story.move}.{story.band or 'always'}"


def _variant(effect: Effect, draft: Draft) -> Effect:
    if not effect.instead or effect.remove:
        return effect
    return effect.instead.get(draft.story.intent or "") or effect.instead.get(draft.story.move or "") or effect


def _kept(table: Mapping[str, Effect]) -> list[str]:
    return [name for name, effect in table.items() if not effect.remove]


def _reserving(draft: Draft, trigger: Trigger | None) -> Draft:
    return draft._replace(reserved_mag=draft.reserved_mag + trigger.cost.mag) if trigger and trigger.cost.mag else draft


def _told(draft: Draft, **facts: object) -> Draft:
    return draft._replace(story=draft.story._replace(**facts))  # type: ignore[arg-type]


def _beat(draft: Draft, beat: Beat) -> Draft:
    return _told(draft, beats=(*draft.story.beats, beat))
