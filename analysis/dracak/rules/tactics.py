"""From a policy and what a hero sees to the lists that they choose by."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from dracak.errors import InputError
from dracak.scenario.checks import list_problems
from dracak.scenario.fields import explained
from dracak.scenario.house_rules import Rules
from dracak.scenario.model import Scenario
from dracak.scenario.policy import NAMED_LISTS, Lists, Policy, When
from dracak.scenario.words import fold
from dracak.translation import _

Pick = TypeVar("Pick")


class SeenHero(NamedTuple):
    name: str
    harm: int
    light: int
    heavy: int
    trauma: int
    position: str
    threat: bool
    mag: int
    bonus: int


class SeenFoe(NamedTuple):
    name: str
    harm: int
    position: str
    stance: str


class Seen(NamedTuple):
    """What a policy function is given. Harm is points of endurance, or light wounds + 2 × heavy ones."""

    hero: SeenHero
    foe: SeenFoe
    heroes_out: int
    foes_out: int
    progress: float
    foe_progress: int
    rounds_left: int | None


class Tactics(NamedTuple):
    """Preferences for one exchange. What is None is left to chance, or if `best` to best play."""

    intents: tuple[str, ...] | None = ()
    options: tuple[str, ...] | None = ()
    spend: int | None = 1
    ally: str | None = None
    abilities: tuple[tuple[str, bool], ...] = ()
    best: bool = False

    def wants(self, name: str, is_sensible: bool) -> bool | None:
        """Whether to use an ability's action or choice when it is there; None leaves it to chance or best play."""
        if (told := dict(self.abilities).get(name)) is not None:
            return told
        return None if self.intents is None else is_sensible and name not in self.intents

    def lists(self, name: str) -> bool:
        """Whether an action has its own place among the intents."""
        return name in (self.intents or ()) and dict(self.abilities).get(name, True)


def first_preferred(offered: Sequence[Pick], preferred: Iterable[Pick]) -> Pick:
    return next((pick for pick in preferred if pick in offered), offered[0])


_NAMED = {name: Tactics(*lists) for name, lists in NAMED_LISTS.items()}
_NAMED["random"] = Tactics(None, None, None)
_NAMED["optimal"] = _NAMED["skilled"] = Tactics(None, None, None, best=True)


def _adjusted(tactics: Tactics, lists: Lists) -> Tactics:
    given = {
        key: value for key in ("intents", "options", "spend", "ally") if (value := getattr(lists, key)) is not None
    }
    given["abilities"] = tuple(sorted((dict(tactics.abilities) | (lists.abilities or {})).items()))
    if lists.base:
        named = _NAMED[lists.base]
        # A named policy is its two lists. It has no view on MAG, allies or abilities, unless it decides everything.
        spend = named.spend if None in (named.spend, tactics.spend) else tactics.spend
        tactics = named._replace(spend=spend, ally=tactics.ally)
    return tactics._replace(**given)


def holds(when: When, seen: Seen) -> bool:
    at_least = (
        (when.harm, seen.hero.harm),
        (when.heavy, seen.hero.heavy),
        (when.mag, seen.hero.mag),
        (when.foe_harm, seen.foe.harm),
        (when.heroes_out, seen.heroes_out),
        (when.foes_out, seen.foes_out),
        (when.progress, seen.progress),
    )
    equal = (
        (when.position, seen.hero.position),
        (when.threat, seen.hero.threat),
        (when.foe_position, seen.foe.position),
        (when.foe and fold(when.foe), fold(seen.foe.name)),
    )
    late_enough = when.rounds_left is None or (seen.rounds_left or float("inf")) <= when.rounds_left
    return (
        late_enough
        and all(wanted is None or value >= wanted for wanted, value in at_least)
        and all(wanted is None or value == wanted for wanted, value in equal)
    )


class Player:
    """Someone who follows a policy."""

    def __init__(self, policy: Policy, rules: Rules) -> None:
        self._policy, self._rules = policy, rules
        self._usual = _adjusted(Tactics(), policy)
        self._conditional = [(when, _adjusted(self._usual, when)) for when in policy.when]
        self._answers: dict[str, Tactics] = {}

    def tactics_for(self, seen: Seen) -> Tactics:
        function = self._policy.function
        if function is None:
            return next((tactics for when, tactics in self._conditional if holds(when, seen)), self._usual)
        source = _("policy function {label}", label=self._policy.label)
        if not callable(function):
            raise InputError(
                _(
                    "{source}: a file cannot hold code; pass the function itself to with_policy() in Python",
                    source=source,
                )
            )
        answer = function(seen)
        if (key := repr(answer)) not in self._answers:
            self._answers[key] = _adjusted(self._usual, _understood(answer, source, self._rules))
        return self._answers[key]


def _understood(answer: object, source: str, rules: Rules) -> Lists:
    if not isinstance(answer, str | dict | Lists):
        raise InputError(
            _(
                '{source}: returned {answer!r}; return a name or {{"intents": [...], "options": [...]}}',
                source=source,
                answer=answer,
            )
        )
    with explained(source):
        lists = Lists.model_validate(answer)
    if lists.base in ("optimal", "skilled"):
        raise InputError(
            _("{source}: returned {base}; use a policy with base and when for that", source=source, base=lists.base)
        )
    if problems := list(list_problems("result", lists, [rules])):
        raise InputError.at(source, problems)
    return lists


def leaves_to_best_play(policy: Policy) -> bool:
    return policy.uses("optimal", "skilled")


def leaves_allies_open(policy: Policy) -> bool:
    """Whether it may leave the pick of an ally to chance or to best play."""
    return policy.function is not None or policy.uses("optimal", "skilled", "random")


def plays_best(scenario: Scenario) -> bool:
    """Whether any hero leaves any choice to `optimal`. Those who are `skilled` then play exactly too."""
    return any(scenario.policy_for(hero).uses("optimal") for hero in scenario.heroes)


def plays_skilled(scenario: Scenario) -> bool:
    """Whether skilled play must be found."""
    return not plays_best(scenario) and any(scenario.policy_for(hero).uses("skilled") for hero in scenario.heroes)


def aim_of(scenario: Scenario) -> str:
    return scenario.best_play.aim or ("balanced" if plays_skilled(scenario) else "win")


class Targeting(NamedTuple):
    """How a hero takes a target: of the foes with the first of `names` that still stands, by `rule`.

    Two rules are no rule at all: "random", and "best" for a pick that is left to best or skilled play.
    """

    rule: str
    names: tuple[str, ...] = ()

    @property
    def is_open(self) -> bool:
        return self.rule in ("random", "best")


def targeting_of(scenario: Scenario, policy: Policy) -> Targeting:
    if scenario.targeting not in (None, "free"):
        return Targeting(scenario.targeting)
    if policy.targets or policy.targeting:
        return Targeting(policy.targeting or "focus", policy.targets)
    rules = {"skilled": "best"} | ({"optimal": "best", "random": "random"} if scenario.targeting else {})
    return Targeting(rules.get(policy.base or "", "focus"))


def needs_plan(scenario: Scenario) -> bool:
    """Whether the heroes or the GM have choices that must be worked out over the whole fight."""
    return plays_best(scenario) or scenario.gm.style != "fair"
