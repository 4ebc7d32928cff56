"""The scenarios, heroes, foes, GMs and house rules that ship with dracak."""

from pathlib import Path

from dracak.scenario.words import fold

KINDS = ("scenarios", "heroes", "foes", "gm", "rules")
FOLDER = Path(__file__).parent / "shipped"


def preset_names(kind: str = "scenarios") -> list[str]:
    """The shipped names of one kind: scenarios, heroes, foes, gm or rules."""
    return sorted(path.stem for path in (FOLDER / kind).glob("*.toml"))


def preset_path(kind: str, name: str) -> Path | None:
    return next((FOLDER / kind / f"{known}.toml" for known in preset_names(kind) if fold(known) == fold(name)), None)
