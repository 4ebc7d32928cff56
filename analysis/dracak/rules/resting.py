"""Between the fights of a campaign."""

import numpy as np

from dracak import limits
from dracak.rules.abilities.effects import forget_healed_wounds
from dracak.rules.fights import Fights, Who
from dracak.scenario.encounters import Campaign


def rest(fights: Fights, campaign: Campaign) -> None:
    heal, mag = (limits.POINTS if amount == "full" else amount for amount in (campaign.heal, campaign.mag))
    for row, hero in enumerate(fights.cast.heroes):
        who = Who(row)
        if heal:
            fights.heal(who, heal)
            forget_healed_wounds(fights, who)
        if hero.mag:
            fights.spend_mag(who, -np.minimum(mag, hero.mag - fights.mag(who)))
