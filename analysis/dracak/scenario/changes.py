"""What a path and a value change in a scenario. A plain table changes only the keys that it holds."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from dracak.errors import InputError
from dracak.scenario.fields import respell
from dracak.scenario.paths import Keys, key_in, locate, undoes, value_at
from dracak.translation import _


class Change(NamedTuple):
    """One place to set. `depth` is how far inside the given table it lies, and 0 for the place that was named."""

    path: str
    keys: Keys
    value: Any
    depth: int = 0

    def refuse_to_undo(self, made: Iterable["Change"], source: str) -> None:
        """Naming one place twice is on purpose, as with foes.* and then foes.0. Hiding it in a table is not."""
        for earlier in made:
            if undoes(self.keys, earlier.keys) or (self.keys == earlier.keys and self.depth > earlier.depth):
                raise InputError.at(
                    source, [(self.path, _("would undo {path}; put it first, or drop one", path=earlier.path))]
                )


def changes_at(data: Mapping[str, Any], path: str, value: Any, source: str) -> list[Change]:
    places = locate(data, path, source)
    try:
        return [change for keys in places for change in _key_by_key(data, Change(path, keys, value))]
    except ValueError as error:
        raise InputError.at(source, [(path, str(error))]) from None


def _key_by_key(data: Mapping[str, Any], change: Change) -> Iterator[Change]:
    there = value_at(data, change.keys)
    if not _is_laid_over(change, there):
        yield change
        return
    for key, value in respell(change.value, lambda word: key_in(there, word, change.keys, data)).items():
        yield from _key_by_key(data, Change(f"{change.path}.{key}", (*change.keys, key), value, change.depth + 1))


def _is_laid_over(change: Change, there: Any) -> bool:
    if not (isinstance(change.value, Mapping) and isinstance(there, Mapping)):
        return False
    match change.keys:
        case ("policy",) | ("heroes", _, "policy") | ("gm", _):
            return False
    # Describing an entry that was struck out brings it back, as it does in a file.
    return there != {"remove": True} and all(key_in(there, str(key), change.keys) != "use" for key in change.value)
