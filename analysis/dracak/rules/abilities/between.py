"""What abilities do between exchanges: as a fight or a round begins, and as a turn or a round ends."""

from collections.abc import Iterator, Sequence

from dracak.rules.abilities.effects import end_status, pay, settle_falls, take_effect
from dracak.rules.abilities.occasions import Moment, Occasion, affordable, occasions
from dracak.rules.abilities.offers import is_ambushed
from dracak.rules.abilities.powers import CALLED, Power
from dracak.rules.endings import goes_on
from dracak.rules.fights import Fights, Who


def _occasions(power: Power, row: int, fights: Fights) -> Iterator[Occasion]:
    able = fights.going
    if row >= len(fights.cast.heroes) and (power.trigger.on == "turn_end" or power.trigger.danger):
        able = able & fights.is_hostile(Who(row)) & ~is_ambushed(fights, row)
    if power.trigger.during:
        able = able & (fights.counter(fights.cast.powers.statuses[power.trigger.during].source, Who(row)) != 0)
    return occasions(power, fights, Moment.of_row(fights, row, able.nonzero()[0])) if able.any() else iter(())


def happen(powers: Sequence[Power], only_row: int | None, fights: Fights) -> None:
    """All of them together: who is concerned is settled before any takes effect."""
    due = [
        found
        for power in powers
        for row in (power.holders.nonzero()[0].tolist() if only_row is None else [only_row])
        for found in _occasions(power, row, fights)
    ]
    if due:
        stood = fights.standing.copy()
        for found in due:
            pay(paid := affordable(found, fights), fights)
            take_effect(paid, fights)
        settle_falls(fights, stood)
        fights.going &= goes_on(fights)


def call(power: Power, row: int, fights: Fights) -> None:
    """For the further exchanges of `again` and `danger`."""
    stood = fights.standing.copy()
    for found in _occasions(power, row, fights):
        pay(found, fights)
        fights.set_counter(CALLED, found.who, 1)
        take_effect(found, fights)
        settle_falls(fights, stood)
    if power.trigger.danger:
        fights.set_danger(power.trigger.danger)


def end_call(row: int, fights: Fights) -> None:
    fights.set_counter(CALLED, Who(row), 0)


def end_the_round(fights: Fights) -> None:
    """Harm comes first, and may end the fight before anything heals. Then statuses run out."""
    powers = fights.cast.powers
    ending = [power for power in powers.on("round_end") if not power.trigger.danger]
    happen([power for power in ending if power.trigger.harm], None, fights)
    happen([power for power in ending if not power.trigger.harm], None, fights)
    everyone = Who(slice(0, len(fights.cast.combatants)))
    for status in powers.statuses.values():
        if status.rounds.highest:
            left = fights.counter(status.rounds, everyone)
            fights.set_counter(status.rounds, everyone, left - (left > 0))
            end_status(status, fights, Who(*(left == 1).nonzero()))
