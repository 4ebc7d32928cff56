"""The language of abilities: when something happens, on what condition, at what cost and to what effect."""

from functools import lru_cache
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from dracak import limits
from dracak.scenario.czech import typed
from dracak.scenario.fields import (
    Counter,
    Flag,
    Listed,
    Modifier,
    Points,
    Position,
    Stat,
    Table,
    Weapon,
    Word,
    Words,
    one_of,
    whole,
)
from dracak.scenario.words import fold, listing, readings
from dracak.translation import N_, _

On = Literal[
    "always", "fight_start", "round_start", "turn", "action", "roll", "result",
    "hit", "struck", "fall", "turn_end", "round_end",
]  # fmt: skip
To = Literal["self", "opponent", "ally", "self_or_ally", "waiting_ally", "allies", "enemies", "other_enemies"]
Move = Literal["ztec", "zakernost", "navzdory", "help", "certain_hit", "certain_danger"]

# Only heroes take turns of their own choosing, and only they roll.
HEROES_OWN = ("turn", "action", "roll", "result")
IN_AN_EXCHANGE = (*HEROES_OWN, "hit", "struck")
ONE_OF_SEVERAL = ("ally", "self_or_ally", "waiting_ally")
EFFECTS = ("harm", "heal", "treat", "drop", "give", "end", "leave", "arrive")
AIMED_EFFECTS = (*EFFECTS, "wait", "revive")
_HITS = ("dealt", "taken")
_CAN_DO: dict[str, tuple[str, ...]] = {
    "always": (*_HITS, "armour", "weapon", "ambushed", "pinned"),
    "fight_start": ("give", "wait"),
    "round_start": ("heal", "treat", "drop", "give", "end", "arrive"),
    "turn": (*_HITS, "give", "end"),
    "action": (*_HITS, *EFFECTS, "roll"),
    "roll": (*_HITS, *EFFECTS, "roll"),
    "result": (*_HITS, *EFFECTS, "reroll"),
    "hit": (*EFFECTS, "dealt"),
    "struck": (*EFFECTS, "taken", "intercept"),
    "fall": (*EFFECTS, "revive"),
    "turn_end": (*EFFECTS, "again"),
    "round_end": (*EFFECTS, "danger"),
}
DEEDS = tuple(dict.fromkeys(deed for deeds in _CAN_DO.values() for deed in deeds))
_CAN_ASK: dict[str, tuple[str, ...]] = {
    "move": ("roll", "result", "hit", "struck"),
    "intent": ("roll", "result", "hit", "struck"),
    "idle": ("roll", "result", "hit", "struck"),
    "band": ("result", "hit", "struck"),
    "achieved": ("result", "hit", "struck"),
    "strength": ("hit", "struck"),
    "harm_kind": ("struck", "always"),
    "opponent": IN_AN_EXCHANGE,
}
_BELONGS_TO = {
    "harm": ("harm_kind", "ignores_armour"),
    "give": ("rounds", "stacks", "while_giver_stands"),
    "stacks": ("up_to",),
}
_OF_AN_ACTION = ("intent", "move", "stat", "aside", "keeps_ground")


@lru_cache(maxsize=256)
def _in_both_languages(kinds: tuple[str, ...]) -> frozenset[str]:
    known = readings("kind of harm")
    meant = {known.get(kind) for kind in kinds}
    return frozenset((*kinds, *(spelling for spelling, kind in known.items() if kind in meant)))


class Danger(Table):
    """A trap or hazard that each hero must avoid."""

    harm: Weapon = Field(description=N_("The strength of its ZÁSAH: a whole number, or dice such as 1d6."))
    stat: Stat = Field("OBR", description=N_("Rolled to avoid it."))
    certain: Flag = Field(False, description=N_("It strikes with no roll."))
    piercing: Points = Field(0, description=N_("So much of the target's armour is ignored."))
    fixed_grade: Flag = Field(False, description=N_("Neither armour nor any adjustment changes the hit."))
    harm_kind: Word | None = Field(None, description=N_("A word for abilities to go by, such as fire."))


class State(Table):
    """What must be true of one combatant."""

    harm: Points | None = Field(None, description=N_("It has at least this much harm."))
    trauma: Points | None = Field(None, description=N_("It has at least so many untreated heavy wounds."))
    mag: Points | None = Field(None, description=N_("It has at least this much MAG left."))
    position: Annotated[tuple[Position, ...], Listed] = Field((), description=N_("It is in one of these."))
    can_drop: Flag | None = Field(None, description=N_("It is above its worst position."))
    ignores_advantage: Flag | None = Field(None, description=N_("It counts an opponent's VÝHODNÉ as ROVNÉ."))
    has: Word | None = Field(None, description=N_("It has this status."))
    lacks: Word | None = Field(None, description=N_("It does not have this status."))


class Condition(State):
    """What must be true of the owner, of the fight and of the exchange. All that is given must hold."""

    used_up: Flag | None = Field(None, description=N_("The ability has no uses left."))
    round: Annotated[int, whole(1, limits.SCRIPT_ROUNDS)] | None = Field(None, description=N_("From this round on."))
    every: Counter | None = Field(None, description=N_("The round's number is a multiple of this."))
    enemies: Points | None = Field(None, description=N_("At least so many enemies stand."))
    allies_out: Points | None = Field(None, description=N_("At least so many of its side no longer stand."))
    opponent: State | None = Field(None, description=N_("What must be true of the opponent in the exchange."))
    target: State | None = Field(None, description=N_("Only those who are so can be its target."))
    move: Annotated[tuple[Annotated[Move, one_of("move", *get_args(Move))], ...], Listed] = Field(
        (), description=N_("The exchange is one of these moves.")
    )
    band: Words = Field((), description=N_("The roll has one of these results."))
    intent: Words = Field((), description=N_("The hero has one of these intents."))
    achieved: Flag | None = Field(None, description=N_("Whether the intent is achieved."))
    idle: Flag | None = Field(None, description=N_("The exchange is a foe's own action."))
    strength: Points | None = Field(None, description=N_("The hit is at least this strong."))
    harm_kind: Words = Field((), description=N_("The hit taken is of one of these kinds."))

    @property
    def harm_kinds(self) -> frozenset[str]:
        """With their names in the other language: Czech text calls a preset's fire oheň, so that must find it."""
        return _in_both_languages(self.harm_kind)

    @property
    def reads_the_story(self) -> bool:
        return bool(self.move or self.band or self.intent) or self.achieved is not None or self.idle is not None


class Cost(Table):
    uses: Counter | None = Field(None, description=N_("How many of the ability's uses it spends."))
    mag: Annotated[int, whole(1, limits.MAG)] | None = Field(None, description=N_("How much MAG it spends."))


class Trigger(Table):
    """One thing that an ability does. docs/abilities.md explains each key."""

    on: Annotated[On, one_of("trigger", *get_args(On))] = Field(description=N_("The moment at which it happens."))
    whose: Annotated[Literal["own", "ally", "enemy"], one_of("word", "own", "ally", "enemy")] = Field(
        "own", description=N_("Whether that is the owner's own moment, an ally's or an enemy's.")
    )
    during: Word | None = Field(None, description=N_("It belongs to whoever has this status from this ability."))
    only_if: Condition = Field(default_factory=Condition, description=N_("Conditions that must all hold."))
    cost: Cost = Field(default_factory=Cost, description=N_("The uses and MAG that it spends."))
    choice: Flag = Field(False, description=N_("The hero decides whether to use it."))
    sensible: Condition | None = Field(None, description=N_("When a policy that is not told otherwise uses it."))
    on_request: Flag = Field(False, description=N_("Only a policy that asks for it uses it."))

    intent: Word | None = Field(None, description=N_("The name of the action; if left out, the ability's."))
    move: Annotated[
        Literal["none", "attack", "navzdory", "help"], one_of("move", "none", "attack", "navzdory", "help")
    ] = Field("none", description=N_("The move that the action rolls; with none, it is simply achieved."))
    stat: Stat | None = Field(None, description=N_("Rolled for the action; the attack stat if left out."))
    aside: Flag = Field(False, description=N_("The action does not keep the hero's target busy."))
    keeps_ground: Flag = Field(False, description=N_("The hero cannot give ground during the action."))

    roll: Modifier | None = Field(None, description=N_("Added to the roll."))
    reroll: Flag = Field(False, description=N_("The dice are rolled again, and the second result stands."))
    dealt: Modifier | None = Field(None, description=N_("Added to the ZÁSAH dealt."))
    taken: Modifier | None = Field(None, description=N_("Added to the ZÁSAH taken."))
    armour: Modifier | None = Field(None, description=N_("Added to armour."))
    weapon: Weapon | None = Field(None, description=N_("Replaces the weapon."))
    ambushed: Flag = Field(False, description=N_("The foe counts as ambushed, and does not fight back."))
    pinned: Flag = Field(False, description=N_("The hero can take no intent but this ability's actions."))
    intercept: Flag = Field(False, description=N_("Takes the hit in an ally's place."))
    again: Annotated[int, whole(0, limits.EXTRA_TURNS)] | None = Field(None, description=N_("So many more turns."))
    danger: Danger | None = Field(None, description=N_("A trap or hazard that each hero must avoid."))

    to: Annotated[To, one_of("target", *get_args(To))] = Field("self", description=N_("Whom its effects go to."))
    prefer: Annotated[Literal["first", "most_hurt"], one_of("word", "first", "most_hurt")] = Field(
        "first", description=N_("Whom to pick, where it goes to one of several.")
    )
    harm: Points | None = Field(None, description=N_("A ZÁSAH of this strength, less armour."))
    harm_kind: Word | None = Field(None, description=N_("A word for abilities to go by, such as fire."))
    ignores_armour: Flag = Field(False, description=N_("Armour does not lessen that ZÁSAH."))
    heal: Points | None = Field(None, description=N_("Heals so many points of endurance, or wounds."))
    treat: Counter | None = Field(None, description=N_("Ends so many traumas; the wounds stay."))
    drop: Annotated[int, whole(1, 2)] | None = Field(None, description=N_("Worsens the position by so many steps."))
    give: Word | None = Field(None, description=N_("Gives the status of this name."))
    rounds: Counter | None = Field(
        None, description=N_("How many rounds the status lasts, this one included; if left out, the whole fight.")
    )
    stacks: Counter | Literal["bonus"] | None = Field(
        None, description=N_("The status piles up by so many stacks, and its numbers count once for each.")
    )
    up_to: Counter = Field(limits.COUNTER, description=N_("The most stacks that the status can have."))
    while_giver_stands: Flag = Field(False, description=N_("The status ends when its giver is out."))
    end: Word | None = Field(None, description=N_("Ends the status of this name."))
    leave: Flag = Field(False, description=N_("Withdraws or escapes from the fight."))
    wait: Flag = Field(False, description=N_("The foe is not there until it arrives."))
    arrive: Flag = Field(False, description=N_("A waiting foe joins the fight."))
    revive: Flag = Field(False, description=N_("Stands again, unhurt and in its starting position."))

    @classmethod
    def _from_shorthand(cls, value: Any) -> Any:
        if isinstance(value, dict):
            for wrong in value:
                if fold(str(wrong)) in ("if", "when", "condition", "kdyz", "podminka"):
                    raise ValueError(_("unknown key {wrong!r}; a condition is called only_if", wrong=wrong))
        return value

    @property
    def deeds(self) -> list[str]:
        return [deed for deed in DEEDS if self.is_given(deed)]

    @property
    def is_optional(self) -> bool:
        return self.choice or self.on == "action"

    @property
    def stands_aside(self) -> bool:
        """With no move there is no way for the foe to answer, so such an action cannot keep it busy."""
        return self.aside or (self.on == "action" and self.move == "none")

    @property
    def is_decided_in_the_exchange(self) -> bool:
        """Whether the exchange's story must say that it was used, since its end does not show that."""
        return self.choice or self.reroll or (self.on == "roll" and self.whose == "own" and bool(self.cost.mag))

    @model_validator(mode="after")
    def _can_happen(self) -> Self:
        if problem := self._misplaced() or self._contradiction():
            raise ValueError(problem)
        return self

    @property
    def _when(self) -> str:
        return _('on = "{on}"', on=typed(self.on, "trigger"))

    def _misplaced(self) -> str | None:
        if self.again is not None and self.on != "turn_end":
            return _('with {on}, another turn would set itself off for ever; use on = "turn_end"', on=self._when)
        for deed in self.deeds:
            if deed not in _CAN_DO[self.on]:
                fitting = listing((trigger for trigger, deeds in _CAN_DO.items() if deed in deeds), "trigger")
                return _(
                    "{deed} can never happen with {on}; it works on: {fitting}",
                    deed=typed(deed, "Trigger"),
                    on=self._when,
                    fitting=fitting,
                )
        for key, triggers in _CAN_ASK.items():
            if self.only_if.is_given(key) and self.on not in triggers:
                return _(
                    "only_if.{key} can never hold with {on}; it is known on: {listing}",
                    key=typed(key, "Condition"),
                    on=self._when,
                    listing=listing(triggers, "trigger"),
                )
        for deed, details in _BELONGS_TO.items():
            for key in details:
                if self.is_given(key) and not self.is_given(deed):
                    return _(
                        "{key} does nothing without {deed}; add {deed}, or if it is a condition, put it in only_if",
                        key=typed(key, "Trigger"),
                        deed=typed(deed, "Trigger"),
                    )
        for key in _OF_AN_ACTION:
            if self.is_given(key) and self.on != "action":
                return _(
                    '{key} belongs to on = "action"; if it is a condition, put it in only_if', key=typed(key, "Trigger")
                )
        return None

    def _contradiction(self) -> str | None:
        only_if, is_own, costs = self.only_if, self.whose == "own", self.cost != Cost()
        sensible = self.sensible or Condition()
        changes_a_hit = self.dealt or self.taken or self.intercept
        is_fallen = self.on == "fall" and is_own and not self.revive
        mistakes = {
            N_("it does nothing; give it an effect, such as dealt = 1"): not (self.deeds or costs),
            N_("only_if.strength is known only after the hit, too late to change it"): only_if.strength
            and changes_a_hit,
            N_("a choice is made on turn, roll or result"): self.choice and self.on not in ("turn", "roll", "result"),
            N_("only the hero in the exchange can choose, or roll again"): (self.choice or self.reroll) and not is_own,
            N_("only_if.achieved is known only after the choices of an exchange"): (
                self.is_decided_in_the_exchange and only_if.achieved is not None
            ),
            N_("sensible and on_request are for an action or a choice"): (
                (self.sensible or self.on_request) and not self.is_optional
            ),
            N_("sensible is judged before the exchange; put what the exchange shows in only_if"): (
                sensible.reads_the_story or sensible.strength or sensible.harm_kind
            ),
            N_("whose works with always, roll, result, hit, struck and fall"): (
                not is_own and self.on not in ("always", "roll", "result", "hit", "struck", "fall")
            ),
            N_('what holds "always" has no cost; pay on a trigger that gives a status'): self.on == "always" and costs,
            N_("only_if.harm_kind with always can change only taken"): (
                self.on == "always" and only_if.harm_kind and self.deeds != ["taken"]
            ),
            N_('on = "{on}" has no opponent; aim it at enemies'): (
                self.to in ("opponent", "other_enemies") and self.on not in IN_AN_EXCHANGE
            ),
            N_('intercept takes the hit meant for another; add whose = "ally"'): self.intercept
            and self.whose != "ally",
            N_('wait and revive act on the owner alone; leave out "to" and "whose"'): (
                (self.wait or self.revive) and (self.to != "self" or not is_own)
            ),
            N_("it would rise again for ever; add cost = {{ uses = 1 }}"): self.revive and not self.cost.uses,
            N_('arrive brings in the owner, or to = "waiting_ally"'): self.arrive
            and self.to not in ("self", "waiting_ally"),
            N_('to = "waiting_ally" needs arrive = true'): self.to == "waiting_ally" and not self.arrive,
            N_("whoever has a status has no uses of the ability that gave it"): (
                self.during and (self.cost.uses or only_if.used_up is not None)
            ),
            N_("it can never both have and lack a status"): only_if.has and only_if.has == only_if.lacks,
            N_("it can never cost a use when they are used up"): only_if.used_up and self.cost.uses,
            N_('stacks = "bonus" is for an action with move = "help"'): self.stacks == "bonus" and self.move != "help",
            N_('an action with no move has no roll and no hits; add move = "attack"'): (
                self.on == "action" and self.move == "none" and (self.roll or self.dealt or self.taken or self.stat)
            ),
            N_("the status would run out at once, as the round ends; give it 2 rounds or more"): (
                self.on == "round_end" and self.rounds == 1
            ),
            N_("the owner is out, so this can never take effect; add revive = true, or aim it at others"): (
                is_fallen and (self.while_giver_stands or (self.to == "self" and self.deeds))
            ),
            N_("one who has yet to arrive has no turns or exchanges; arrive on round_start or round_end"): (
                self.arrive and self.to == "self" and is_own and self.on not in ("round_start", "round_end")
            ),
        }
        return next(
            (_(message, on=typed(self.on, "trigger")) for message, is_made in mistakes.items() if is_made), None
        )
