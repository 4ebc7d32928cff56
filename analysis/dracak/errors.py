"""The one exception that dracak raises for anything a user can put right."""

from collections.abc import Iterable


class InputError(Exception):
    """Bad input. The message names the file, the place in it and the cure."""

    @classmethod
    def at(cls, source: str, problems: Iterable[tuple[str, str]]) -> "InputError":
        """One line for each (place, message)."""
        lines = (": ".join(part for part in (source, place, message) if part) for place, message in problems)
        return cls("\n".join(dict.fromkeys(lines)))


class TooLargeError(InputError):
    """The fight is past the size limit of the exact engine."""


class PassedOver(UserWarning):
    """Part of a sheet that dracak does not read."""
