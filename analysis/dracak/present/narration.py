"""A replay in words."""

from collections.abc import Iterator
from typing import NamedTuple

from dracak.present.abilities import Words
from dracak.present.assumed import moved_bands
from dracak.present.terms import term
from dracak.results.replays import Deed, Exchange, Replay, Standing
from dracak.rules.events import Beat
from dracak.scenario.ability_checks import every_ability
from dracak.scenario.fights import named_scenes
from dracak.scenario.words import POSITIONS
from dracak.translation import _, current, language, ngettext


class Told(NamedTuple):
    """One exchange. `heroes` and `foes` say, by name, how those whom it touched stand afterwards."""

    round: str
    opening: str
    lines: list[str]
    heroes: dict[str, str]
    foes: dict[str, str]


class Story(NamedTuple):
    which: str
    opening: list[str]
    exchanges: list[Told]
    closing: str


def story_of(replay: Replay) -> Story:
    words = Words(every_ability(replay.scenario))
    exchanges = [
        Told(
            _("Round {number}", number=exchange.round),
            _opening(exchange, words),
            [*filter(None, (" ".join(_course(exchange, words)), *_effects(exchange)))],
            _afterwards(exchange, of_heroes=True),
            _afterwards(exchange, of_heroes=False),
        )
        for exchange in replay.exchanges
    ]
    closing = ngettext(
        "{outcome}, after {count} exchange.",
        "{outcome}, after {count} exchanges.",
        len(exchanges),
        outcome=term("metric", replay.ending.name.lower()),
    )
    which = _("Fight {fight} of seed {seed}", fight=replay.fight, seed=replay.seed)
    return Story(which, [*moved_bands(replay.scenario), *_deeds(replay.opening)], exchanges, closing)


def narrate(replay: Replay, lang: str | None) -> str:
    with language(lang or current()):
        story = story_of(replay)
        lines = [next(iter(named_scenes(replay.scenario))), story.which, *story.opening]
    for number, told in enumerate(story.exchanges, 1):
        if number == 1 or told.round != story.exchanges[number - 2].round:
            lines += ["", told.round]
        lines += [f"{number:>3}. {told.opening}", *(f"     {line}" for line in told.lines)]
    return "\n".join([*lines, "", story.closing])


def _afterwards(exchange: Exchange, of_heroes: bool) -> dict[str, str]:
    changes = [exchange.hero if of_heroes else exchange.foe]
    changes += [deed.target for deed in exchange.deeds if deed.is_on_a_hero == of_heroes]
    return {
        after.name: f"{_harm(after)}; {term('position', POSITIONS[after.posture.position])}"
        if after.fate is None
        else _fate(after.fate, "withdrew" if of_heroes else "escaped")
        for _before, after in filter(None, changes)
    }


def _fate(fate: str, leaving: str) -> str:
    return term("cause", leaving) if fate == "left" else f"VYŘAZENÍ ({term('cause', fate)})"


def _placed(standing: Standing) -> str:
    return f"{standing.name} ({term('position', POSITIONS[standing.posture.position])})"


def _opening(exchange: Exchange, words: Words) -> str:
    story, hero = exchange.event.story, _placed(exchange.hero[0])
    if not exchange.foe:
        return _("A danger threatens: {hero}.", hero=hero)
    foe = _placed(exchange.foe[0])
    if story.beats and story.beats[0].kind == "idle":
        return _("{foe}, whom nobody engages, acts. Target: {hero}.", foe=foe, hero=hero)
    if not story.intent:
        return _("{foe} loses heart.", foe=foe)
    intent = words.intent(story.intent) + (f" ({exchange.ally})" if exchange.ally else "")
    return _("{hero} against {foe}. Intent: {intent}.", hero=hero, foe=foe, intent=intent)


def _course(exchange: Exchange, words: Words) -> Iterator[str]:
    story = exchange.event.story
    for beat in story.beats:
        if beat.kind == "ability":
            yield _("Uses: {ability}.", ability=words.intent(beat.name))
    if story.spent:
        yield ngettext("Spends {count} MAG.", "Spends {count} MAG.", story.spent)
    if story.move and story.band and exchange.natural is not None:
        sign = "-" if story.modifier < 0 else "+"
        total = f"{exchange.natural} {sign} {abs(story.modifier)} = {exchange.natural + story.modifier}"
        yield _("{move}: {total}, {band}.", move=term("move", story.move), total=total, band=term("band", story.band))
    elif story.move:
        yield _("No roll: {move}.", move=term("move", story.move))
    yield from filter(None, map(_beat, story.beats))


def _beat(beat: Beat) -> str:
    if beat.kind == "option":
        return _("Picks: {option}.", option=term("option", beat.name)) if len(beat.offered) > 1 else ""
    if beat.kind == "complication":
        return f"NEPŘÍJEMNOST: {term('complication', beat.name)}."
    return _("GM move: {move}.", move=term("gm_move", beat.name)) if beat.kind == "gm_move" else ""


def _effects(exchange: Exchange) -> Iterator[str]:
    event = exchange.event
    is_hit = event.taken is not None and not exchange.is_intercepted
    if exchange.foe:
        yield _change(*exchange.foe, exchange.dealt if event.dealt is not None else None, "escaped")
    yield _change(*exchange.hero, exchange.taken if is_hit else None, "withdrew")
    if event.half_steps:
        yield (_("A step towards the objective.") if event.half_steps > 1 else _("Half a step towards the objective."))
    if event.foe_steps:
        yield _("The foe gains on its own aim.")
    yield from _deeds(exchange.deeds)


def _deeds(deeds: tuple[Deed, ...]) -> Iterator[str]:
    """A line for each effect, and for each use that has none to show."""
    with_effects = {(deed.ability, deed.owner) for deed in deeds if deed.target}
    untold = (deed for deed in deeds if deed.target or not deed.trigger.is_optional)
    lines = (_deed(deed) for deed in untold if deed.target or (deed.ability, deed.owner) not in with_effects)
    yield from dict.fromkeys(filter(None, lines))


def _deed(deed: Deed) -> str:
    trigger, words = deed.trigger, Words([deed.ability])
    source = words.status(trigger.during) if trigger.during else f"{deed.owner}, {words.name(deed.ability)}"
    if not deed.target:
        return _("In effect: {ability}.", ability=source)
    before, after = deed.target
    stands = after.fate is None
    if not (stands or trigger.harm or trigger.intercept or trigger.leave or trigger.wait):
        return ""  # It came too late to matter, and must not seem to be what took them out.
    facts = {
        _("steps in"): trigger.intercept,
        _("has yet to arrive"): trigger.wait,
        _("joins the fight"): trigger.arrive,
        _("rises again"): trigger.revive,
        _("heals, to {harm}", harm=_harm(after)): trigger.heal and stands,
        _("one trauma ends"): trigger.treat and stands,
        _("gains {status}", status=words.status(trigger.give or "")): trigger.give and stands,
        _("loses {status}", status=words.status(trigger.end or "")): trigger.end and stands,
    }
    hit = deed.strength if trigger.harm or trigger.intercept else None
    told = [*(fact for fact, holds in facts.items() if holds)]
    told += _facts(before, after, hit, "withdrew" if deed.is_on_a_hero else "escaped")
    whom = "" if after.name == deed.owner and not trigger.during else f" → {after.name}"
    return f"{source}{whom}: {'; '.join(told) or _('no change')}."


def wounds(light: int, heavy: int) -> str:
    parts = [
        ngettext("{count} light wound", "{count} light wounds", light) if light else "",
        ngettext("{count} heavy wound", "{count} heavy wounds", heavy) if heavy else "",
    ]
    return ", ".join(filter(None, parts)) or _("unhurt")


def _harm(standing: Standing) -> str:
    if standing.capacity:
        return _("harm {harm} of {capacity}", harm=standing.harm, capacity=standing.capacity)
    return wounds(standing.light, standing.heavy)


def _change(before: Standing, after: Standing, hit: int | None, leaving: str) -> str:
    facts = _facts(before, after, hit, leaving)
    return f"{after.name}: {'; '.join(facts)}." if facts else ""


def _facts(before: Standing, after: Standing, hit: int | None, leaving: str) -> list[str]:
    facts = [] if hit is None else [_("takes ZÁSAH {strength}", strength=hit)]
    if after.fate:
        facts.append(_fate(after.fate, leaving))
    else:
        if hit:
            facts.append(_("has {harm}", harm=_harm(after)))
        if after.posture.position != before.posture.position:
            facts.append(_("now {position}", position=term("position", POSITIONS[after.posture.position])))
        if after.posture.threat > before.posture.threat:
            facts.append(_("under threat"))
        if after.posture.pushed > before.posture.pushed:
            facts.append(_("losing its footing"))
    return facts
