"""A combatant's abilities as numbers. One that it lacks is all zeros, which do nothing."""

from dataclasses import dataclass

from peers.defaults import Table

PARAMETERS = {
    "rage": ("harm", "dealt"),
    "burst": ("uses", "dealt"),
    "venom": ("strength", "rounds"),
    "regeneration": ("amount",),
    "backstab": ("roll", "dealt"),
    "cleave": ("weapon",),
    "stun": ("uses",),
    "protector": ("uses",),
    "breath": ("every", "harm", "stat"),
}


@dataclass(slots=True)
class Powers:
    rage_harm: int = 0
    rage_dealt: int = 0
    burst_uses: int = 0
    burst_dealt: int = 0
    venom_strength: int = 0
    venom_rounds: int = 0
    regeneration_amount: int = 0
    backstab_roll: int = 0
    backstab_dealt: int = 0
    cleave_weapon: int = 0
    stun_uses: int = 0
    protector_uses: int = 0
    breath_every: int = 0
    breath_danger: int = 0  # the index of its sheet


def build_powers(combatants: list[Table], first_danger: int) -> tuple[list[Powers], list[Table]]:
    """Everyone's powers, and the dangers that their breaths are."""
    powers: list[Powers] = []
    dangers: list[Table] = []
    for combatant in combatants:
        numbers = {}
        for ability in combatant["abilities"]:
            name = ability["use"]
            if name == "breath":
                numbers |= {"breath_every": ability["every"], "breath_danger": first_danger + len(dangers)}
                dangers.append(ability)
            else:
                numbers |= {f"{name}_{parameter}": ability[parameter] for parameter in PARAMETERS[name]}
        powers.append(Powers(**numbers))
    return powers, dangers
