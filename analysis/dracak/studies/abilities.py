"""What each ability does to a fight: how the fight goes with it, against the same fight without it."""

from typing import NamedTuple

from dracak.scenario.abilities import Ability
from dracak.scenario.combatants import Combatant
from dracak.scenario.model import Scenario
from dracak.scenario.places import combatants_by_place
from dracak.studies.figure import Figure
from dracak.studies.runner import Runner


class Worth(NamedTuple):
    owner: Combatant
    ability: Ability
    gain: Figure


def worth_of_abilities(runner: Runner, fight: Scenario, metric: str) -> list[Worth]:
    """Under the fight's own policy, in file order."""
    held = {
        f"{place}.abilities.{ability.name}": (owner, ability)
        for place, owner in combatants_by_place(fight).items()
        for ability in owner.abilities
    }
    trials = runner.run({"": fight} | {path: fight.derived().vary({path: None}) for path in held})
    return [Worth(*held[path], runner.gap(trials[""], trials[path], metric)) for path in held]
