"""The one exception that dracak raises for anything a user can put right."""

from collections.abc import Iterable


class InputError(Exception):
    """Bad input. The message names the file, the place in it and the cure."""

    problems: tuple[tuple[str, str], ...] = ()
    """Each as (place, message), where the places are known."""

    @classmethod
    def at(cls, source: str, problems: Iterable[tuple[str, str]]) -> "InputError":
        """One line for each (place, message)."""
        distinct = tuple(dict.fromkeys(problems))
        error = cls("\n".join(": ".join(filter(None, (source, place, message))) for place, message in distinct))
        error.problems = distinct
        return error

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of a traceback."""
        return str(self).splitlines()


class TooLargeError(InputError):
    """The fight is past the size limit of the exact engine."""


class PassedOver(UserWarning):
    """Part of a sheet that dracak does not read."""
