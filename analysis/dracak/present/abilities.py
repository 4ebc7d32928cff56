"""Abilities in words, made from their triggers, so that a designer's own read like the shipped ones."""

from collections.abc import Iterable, Iterator

from dracak.present.terms import ability_word, dice, term
from dracak.scenario.abilities import Ability
from dracak.scenario.model import Scenario
from dracak.scenario.places import combatants_by_place
from dracak.scenario.triggers import Condition, State, Trigger
from dracak.scenario.words import INTENTS, fold
from dracak.translation import N_, _, current, ngettext

_WHEN = {
    ("always", "own"): N_("always"),
    ("always", "ally"): N_("for each ally"),
    ("always", "enemy"): N_("for each enemy"),
    ("fight_start", "own"): N_("as the fight starts"),
    ("round_start", "own"): N_("as a round starts"),
    ("turn", "own"): N_("as its turn starts"),
    ("roll", "own"): N_("on its roll"),
    ("roll", "ally"): N_("on an ally's roll"),
    ("roll", "enemy"): N_("on an enemy's roll"),
    ("result", "own"): N_("after its move"),
    ("result", "ally"): N_("after an ally's move"),
    ("result", "enemy"): N_("after an enemy's move"),
    ("hit", "own"): N_("when it hits"),
    ("hit", "ally"): N_("when an ally hits"),
    ("hit", "enemy"): N_("when an enemy hits"),
    ("struck", "own"): N_("when it is hit"),
    ("struck", "ally"): N_("when an ally is hit"),
    ("struck", "enemy"): N_("when an enemy is hit"),
    ("fall", "own"): N_("when it goes out"),
    ("fall", "ally"): N_("when an ally goes out"),
    ("fall", "enemy"): N_("when an enemy goes out"),
    ("turn_end", "own"): N_("as its turn ends"),
    ("round_end", "own"): N_("as a round ends"),
}
_WHOM = {
    "opponent": N_("the opponent"),
    "ally": N_("one ally"),
    "self_or_ally": N_("itself or one ally"),
    "waiting_ally": N_("one ally who has yet to arrive"),
    "allies": N_("each ally"),
    "enemies": N_("each enemy"),
    "other_enemies": N_("each other enemy"),
}
_FLAGS = {
    "reroll": N_("rolls again"),
    "ambushed": N_("counts as ambushed"),
    "pinned": N_("can take no intent but this ability's action"),
    "intercept": N_("takes the hit in the ally's place"),
    "stands_aside": N_("does not engage its target"),
}
_AIMED_FLAGS = {
    "leave": N_("leaves the fight"),
    "wait": N_("has yet to arrive"),
    "arrive": N_("joins the fight"),
    "revive": N_("rises again, unhurt"),
}
_MODIFIERS = {
    "roll": N_("{amount} to the roll"),
    "dealt": N_("{amount} ZÁSAH dealt"),
    "taken": N_("{amount} ZÁSAH taken"),
    "armour": N_("{amount} armour"),
}


class Words:
    """What some abilities call themselves, their statuses and their actions, in the current language."""

    def __init__(self, abilities: Iterable[Ability]) -> None:
        abilities = list(abilities)
        self._czech = {word: czech for ability in abilities for word, czech in ability.czech.items()}
        # A status or an action is kept without its accents; the triggers as they were written still have them.
        written = (word for ability in abilities for trigger in ability.triggers for word in trigger.values())
        self._accented = {fold(word): word for word in written if isinstance(word, str) and not word.isascii()}

    def word(self, word: str) -> str:
        own = ability_word(self._accented.get(word, word))
        return self._czech.get(fold(word), own) if current() == "cs" else own

    def name(self, ability: Ability) -> str:
        return self.word(ability.name)

    def status(self, word: str) -> str:
        return _("“{word}”", word=self.word(word))

    def intent(self, word: str) -> str:
        return term("intent", word) if word in (*INTENTS, "avoid") else self.word(word)


def described(ability: Ability) -> str:
    words = Words([ability])
    sentences = [_sentence(ability, trigger, words) for trigger in ability.parsed]
    if ability.uses is not None:
        count = ability.uses
        in_a_campaign = ngettext("{count} use in a campaign.", "{count} uses in a campaign.", count)
        in_a_fight = ngettext("{count} use in a fight.", "{count} uses in a fight.", count)
        sentences.append(in_a_campaign if ability.per == "campaign" else in_a_fight)
    return " ".join(sentences)


def ability_rows(scenario: Scenario) -> list[tuple[str, str, str]]:
    """Owner, name and description of each ability that the designer gave someone."""
    found = ((owner, ability) for owner in combatants_by_place(scenario).values() for ability in owner.abilities)
    return list(dict.fromkeys((owner.name, Words([each]).name(each), described(each)) for owner, each in found))


def _sentence(ability: Ability, trigger: Trigger, words: Words) -> str:
    setting = [_("for whoever has {status}", status=words.status(trigger.during))] if trigger.during else []
    if trigger.on == "action":
        setting.append(_action(words.intent(ability.intent_of(trigger)), trigger))
    elif not (trigger.during and (trigger.on, trigger.whose) == ("always", "own")):
        setting.append(_(_WHEN[trigger.on, trigger.whose]))
    if conditions := "; ".join(_conditions(trigger.only_if, words)):
        setting[-1] += f" ({conditions})"
    setting += [_("by choice")] * trigger.choice
    deeds = [*_own_deeds(trigger), *_aimed_deeds(trigger, words), *_costs(trigger)]
    sentence = f"{', '.join(setting)}: {'; '.join(deeds) or _('no change')}."
    if trigger.sensible and (sensible := "; ".join(_conditions(trigger.sensible, words))):
        sentence += " " + _("Named policies use it only so: {conditions}.", conditions=sensible)
    elif trigger.on_request:
        sentence += " " + _("Only a policy that asks for it uses it.")
    return sentence[:1].upper() + sentence[1:]


def _action(intent: str, trigger: Trigger) -> str:
    if trigger.move == "none":
        return _("as the intent {intent}, with no roll", intent=_("“{word}”", word=intent))
    move = _("an attack") if trigger.move == "attack" else term("move", trigger.move)
    rolled = f"{move} +{trigger.stat}" if trigger.stat else move
    return _("as the intent {intent}, if {move} achieves it", intent=_("“{word}”", word=intent), move=rolled)


def _either(kind: str, names: Iterable[str]) -> str:
    return _(" or ").join(term(kind, name) for name in names)


def _state(state: State, words: Words) -> Iterator[str]:
    if state.harm:
        yield _("harm {amount} or more", amount=state.harm)
    if state.trauma:
        yield _("trauma {amount} or more", amount=state.trauma)
    if state.mag:
        yield _("MAG {amount} or more", amount=state.mag)
    if state.position:
        yield _either("position", state.position)
    if state.can_drop is not None:
        yield _("can drop a step") if state.can_drop else _("cannot drop a step")
    if state.ignores_advantage is not None:
        yield _("ignores VÝHODNÉ") if state.ignores_advantage else _("does not ignore VÝHODNÉ")
    if state.has:
        yield _("has {status}", status=words.status(state.has))
    if state.lacks:
        yield _("does not have {status}", status=words.status(state.lacks))


def _conditions(condition: Condition, words: Words) -> Iterator[str]:
    yield from _state(condition, words)
    for kind, names in (("move", condition.move), ("band", condition.band)):
        yield from filter(None, [_either(kind, names)])
    yield from filter(None, [_(" or ").join(map(words.intent, condition.intent))])
    truths = (
        (condition.used_up, _("no uses left"), _("some uses left")),
        (condition.achieved, _("the intent is achieved"), _("the intent fails")),
        (condition.idle, _("in a foe's own action"), _("not in a foe's own action")),
    )
    yield from (yes if wanted else no for wanted, yes, no in truths if wanted is not None)
    numbers = {
        _("from round {number} on", number=condition.round): (condition.round or 1) > 1,
        _("in rounds that {number} divides", number=condition.every): (condition.every or 1) > 1,
        _("enemies standing: {number} or more", number=condition.enemies): condition.enemies,
        _("fallen on its side: {number} or more", number=condition.allies_out): condition.allies_out,
        _("ZÁSAH {number} or more", number=condition.strength): condition.strength,
        _("harm of the kind {kind}", kind=_either("value", condition.harm_kind)): condition.harm_kind,
    }
    yield from (text for text, is_asked in numbers.items() if is_asked)
    for who, state in ((_("the opponent"), condition.opponent), (_("the target"), condition.target)):
        if state and (facts := ", ".join(_state(state, words))):
            yield f"{who} – {facts}"


def _own_deeds(trigger: Trigger) -> Iterator[str]:
    for key, template in _MODIFIERS.items():
        if amount := getattr(trigger, key):
            signed = f"{amount:+}".replace("-", "\N{MINUS SIGN}")
            yield _(template, amount=signed)
    if trigger.weapon:
        yield _("the weapon is {weapon}", weapon=dice(trigger.weapon))
    yield from (_(text) for key, text in _FLAGS.items() if getattr(trigger, key))
    if trigger.again:
        yield ngettext("acts {count} more time", "acts {count} more times", trigger.again)
    if danger := trigger.danger:
        harm = _of_kind(dice(danger.harm), danger.harm_kind)
        certain = _("each hero takes a danger of {harm}", harm=harm)
        yield (
            certain
            if danger.certain
            else _("each hero must avoid a danger of {harm} with {stat}", harm=harm, stat=danger.stat)
        )


def _of_kind(harm: object, kind: str | None) -> str:
    return f"{harm} ({term('value', kind)})" if kind else str(harm)


def _aimed_deeds(trigger: Trigger, words: Words) -> Iterator[str]:
    deeds = [_(text) for key, text in _AIMED_FLAGS.items() if getattr(trigger, key)]
    if trigger.harm:
        harm = _of_kind(trigger.harm, trigger.harm_kind)
        whole = _("suffers ZÁSAH {harm} whatever the armour", harm=harm)
        deeds.append(whole if trigger.ignores_armour else _("suffers ZÁSAH {harm} less armour", harm=harm))
    if trigger.heal:
        deeds.append(_("heals {amount}", amount=trigger.heal))
    if trigger.treat:
        deeds.append(ngettext("is rid of {count} trauma", "is rid of {count} traumas", trigger.treat))
    if trigger.drop:
        deeds.append(ngettext("drops {count} step", "drops {count} steps", trigger.drop))
    if trigger.end:
        deeds.append(_("loses {status}", status=words.status(trigger.end)))
    if trigger.give:
        deeds.append(_gift(trigger, words.status(trigger.give)))
    if deeds:
        yield " ".join([*([_(_WHOM[trigger.to])] if trigger.to != "self" else []), ", ".join(deeds)])


def _gift(trigger: Trigger, status: str) -> str:
    terms = [ngettext("for {count} round", "for {count} rounds", trigger.rounds)] if trigger.rounds else []
    terms += [_("while the giver stands")] * trigger.while_giver_stands
    if trigger.stacks:
        amount = _("the move's bonus") if trigger.stacks == "bonus" else trigger.stacks
        terms.append(
            _(
                "({amount} more each time, up to {most}; its effect counts that many times)",
                amount=amount,
                most=trigger.up_to,
            )
        )
    return " ".join([_("gains {status}", status=status), *terms])


def _costs(trigger: Trigger) -> Iterator[str]:
    if trigger.cost.uses:
        yield ngettext("costs {count} use", "costs {count} uses", trigger.cost.uses)
    if trigger.cost.mag:
        yield ngettext("costs {count} MAG", "costs {count} MAG", trigger.cost.mag)
