"""What differs between two scenarios, and which of it a fight never uses."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import count
from typing import Any, NamedTuple

from dracak.errors import InputError
from dracak.scenario.model import Scenario
from dracak.scenario.paths import SIDES
from dracak.studies.runner import Runner
from dracak.studies.scope import Encounter, fights_for


class Edit(NamedTuple):
    """One value that differs. If it is a hero's or a foe's, `who` is their name and `key` the rest of the path."""

    path: str
    who: str
    key: str
    old: Any
    new: Any

    @property
    def side(self) -> str:
        """heroes, foes, or rules for anything else."""
        return next((part for part in self.path.split(".") if part in SIDES), "rules")


def _settings(scenario: Scenario) -> dict[str, Any]:
    data = scenario.in_full()
    data["policy"] = scenario.policy.model_dump(mode="json", exclude_defaults=True)
    for entry, hero in zip(data["heroes"], scenario.heroes, strict=True):
        for key in ("policy", "rules"):
            entry[key] = (own := getattr(hero, key)) and own.model_dump(mode="json", exclude_unset=True)
    return data


def _brief(value: Any) -> Any:
    """A whole table without the keys that say nothing."""
    if isinstance(value, Mapping):
        return {key: _brief(item) for key, item in value.items() if item and item != "none"}
    return [_brief(item) for item in value] if isinstance(value, list) else value


def _beside(new: list[Any], old: list[Any]) -> dict[int, Any]:
    """The old entries by the place of their new selves. Where some are gone, the rest are known by their names."""
    if len(new) >= len(old):
        return dict(enumerate(old))
    before, after = ([entry.get("name") or entry.get("title") or str(entry) for entry in own] for own in (old, new))
    places: dict[int, int] = {}
    for change, old_start, old_stop, start, stop in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if change in ("equal", "replace"):
            places.update(zip(range(old_start, old_stop), range(start, stop), strict=False))
    gone = count(len(new))
    return {places[at] if at in places else next(gone): entry for at, entry in enumerate(old)}


def _edits(new: Any, old: Any, path: tuple[str, ...], who: str, key: tuple[str, ...]) -> Iterator[Edit]:
    if new == old or path[-1:] == ("title",):
        return
    if isinstance(new, list) and isinstance(old, list) and all(isinstance(item, Mapping) for item in new + old):
        new, old = dict(enumerate(new)), _beside(new, old)
    if len(path) > 1 and path[-2] in SIDES:
        who, key = (new or old)["name"], ()
    is_another_ability = (
        path[-2:-1] == ("abilities",)
        and isinstance(new, Mapping)
        and isinstance(old, Mapping)
        and new["name"] != old["name"]
    )
    if isinstance(new, Mapping) and isinstance(old, Mapping) and not is_another_ability:
        for part in dict.fromkeys([*old, *new]):
            yield from _edits(new.get(part), old.get(part), (*path, str(part)), who, (*key, str(part)))
    elif who and not key:
        yield Edit(".".join(path), who, "count", old and old["count"], new and new["count"])
    else:
        # An ability is kept whole, since a parameter of 0 says something.
        shown = (old, new) if "abilities" in key[:1] else (_brief(old), _brief(new))
        yield Edit(".".join(path), who, ".".join(key), *shown)


def differences(after: Scenario, before: Scenario) -> tuple[Edit, ...]:
    return tuple(_edits(_settings(after), _settings(before), (), "", ()))


def never_used(
    runner: Runner, after: Scenario, before: Scenario, policies: Iterable[Any], metric: str, encounter: Encounter = None
) -> tuple[Edit, ...]:
    """The differences that change nothing when each alone is put back, under the own policy and `policies`."""

    def is_unused(edit: Edit) -> bool:
        # What cannot be put back alone is needed by the rest of the change.
        with suppress(InputError):
            pairs = [(after, after.vary({edit.path: edit.old}))]
            pairs += [(after.with_policy(policy), pairs[0][1].with_policy(policy)) for policy in policies]
            for changed, undone in pairs:
                ours, theirs = (runner.run(fights_for(side, metric, encounter)) for side in (changed, undone))
                if len(ours) != len(theirs) or not all(
                    runner.gap(*trials, metric).kind != "not run" and runner.play_alike(*trials)
                    for trials in zip(ours.values(), theirs.values(), strict=True)
                ):
                    return False
            return True
        return False

    return tuple(edit for edit in differences(after, before) if edit.key != "name" and is_unused(edit))
