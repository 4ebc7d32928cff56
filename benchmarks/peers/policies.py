"""What a hero may choose, and what a policy chooses. None of it changes during a fight."""

from itertools import takewhile

from peers.defaults import Table
from peers.terms import ADVANTAGE, AIDS, CHOICES, CHOSEN_INTENTS, DISADVANTAGE, EVEN, HARM

NAMED_POLICIES = {
    "steady": ("break_out harm", "press clean careful pay blood"),
    "aggressive": ("harm", "press risky_press risky pay ground"),
    "cautious": ("slip_out climb harm", "cover clean careful refuse ground"),
    "guarded": ("break_out harm", "cover risky_cover clean risky refuse ground"),
    "tactician": ("break_out finish push harm", "cover clean careful pay blood"),
}


def preferences(policy: str | Table) -> tuple[list[str], list[str]]:
    """A policy's intents and options, best first. `random` prefers nothing."""
    if not isinstance(policy, str):
        intents, options = preferences(policy["base"]) if "base" in policy else ([], [])
        return policy.get("intents", intents), policy.get("options", options)
    if policy == "random":
        return [], []
    if policy not in NAMED_POLICIES:
        raise ValueError(f"the peers do not play the policy {policy!r}")
    intents, options = NAMED_POLICIES[policy]
    return intents.split(), options.split()


def clause_of(policy: str | Table) -> Table:
    """The policy's one `when`; empty if it has none."""
    return {} if isinstance(policy, str) else next(iter(policy.get("when", [])), {})


def once_hurt(policy: str | Table) -> str | Table:
    """The policy while its `when` holds."""
    if not (clause := clause_of(policy)):
        return policy
    intents, options = preferences(policy)
    return clause if "base" in clause else {"intents": intents, "options": options} | clause


def legal_intents(hero: Table, foe: Table, hero_position: int, foe_position: int) -> list[str]:
    cornered = hero_position == DISADVANTAGE
    can_rise = hero_position < hero["best_position"]
    foe_has_cover = hero["at_range"] and foe_position == ADVANTAGE and not hero["ignores_advantage"]
    is_legal = {
        "harm": True,
        "push": not cornered and foe_position > foe["worst_position"] and not foe_has_cover,
        "finish": not cornered and not hero["at_range"] and foe_position == DISADVANTAGE,
        "break_out": cornered and can_rise,
        "slip_out": cornered and can_rise,
        "climb": hero_position == EVEN and can_rise,
    }
    return [intent for intent in CHOSEN_INTENTS if is_legal[intent]]


def candidate_intents(hero: Table, foe: Table, hero_position: int, foe_position: int) -> list[int]:
    """The intents that the hero declares with equal chance: just one, unless the policy is `random`."""
    legal = legal_intents(hero, foe, hero_position, foe_position)
    if hero["policy"] == "random":
        return [CHOSEN_INTENTS.index(intent) for intent in legal]
    wanted, _ = preferences(hero["policy"])
    return [next((CHOSEN_INTENTS.index(intent) for intent in wanted if intent in legal), HARM)]


def preferred_aids(hero: Table, hero_position: int, intent: int, rules: Table) -> list[int]:
    """The aids that the hero would sooner give than declare `intent`, if anyone needs them."""
    wanted, _ = preferences(hero["policy"])
    sooner = takewhile(lambda name: name != CHOSEN_INTENTS[intent], dict.fromkeys(wanted))
    return [AIDS[name] for name in sooner if name in AIDS and rules[name] and hero_position != DISADVANTAGE]


def preferred_options(policy: str | Table) -> list[int]:
    """The option taken at each of `CHOICES`."""
    _, wanted = preferences(policy)
    return [next((offer.index(option) for option in wanted if option in offer), 0) for offer in CHOICES]
