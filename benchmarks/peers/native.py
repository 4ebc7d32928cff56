"""Compiles the loop with Numba, from the very functions that Python runs.

Dataclasses become records with the same fields. The scene's record is a compile-time constant and every
function is inlined, so LLVM folds the scenario in and drops the rules that it does not use. The variants of
a study are too many to compile one by one, so there the combatants' own numbers are read as it runs.
"""

from collections import namedtuple
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache, partial
from inspect import getmembers, isfunction
from types import ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import overload, register_jitable

from peers import chance, dangers, endings, harm, landing, moves, round_end, rounds, statuses, strikes, teamwork
from peers.scene import Scene
from peers.state import Totals, blank_fight

# Nothing in the loop allocates or divides by zero, so reference counts and error checks are waste.
OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True, "no_cfunc_wrapper": True}
DISCARDED_BITS = 64 - chance.DRAW_BITS
Play = Callable[[int, int], Totals]

NUMBERS = ["sheets", "plans", "faces", "script", "powers"]
SHAPE = [field.name for field in fields(Scene) if field.name not in NUMBERS]
Variant = namedtuple("Variant", NUMBERS + SHAPE)
# Fights of one size are of one type, for which Numba compiles the rules only once.
SHARED_ROOM = 12


@register_jitable(**OPTIONS)
def rotate_left(word: np.uint64, bits: int) -> np.uint64:
    return word << np.uint64(bits) | word >> np.uint64(64 - bits)


@overload(chance.draw, jit_options=OPTIONS, strict=False)
def xoroshiro128_plus(fight: Any) -> Callable[[Any], np.int64]:
    def draw(fight: Any) -> np.int64:
        state = fight.random_bits
        first, second = state[0], state[1]
        mixed = first ^ second
        state[0] = rotate_left(first, 24) ^ mixed ^ mixed << np.uint64(16)
        state[1] = rotate_left(mixed, 37)
        return np.int64(first + second >> np.uint64(DISCARDED_BITS))

    return draw


def functions_of(*modules: ModuleType) -> list[Callable[..., Any]]:
    members = ((module, function) for module in modules for _, function in getmembers(module, isfunction))
    return [function for module, function in members if function.__module__ == module.__name__]


def never_called(*_arguments: Any) -> int:
    return 0


def register_optional(function: Callable[..., Any]) -> None:
    """A fight with no statuses never calls it, and should not wait for Numba to compile it either."""

    @overload(function, jit_options=OPTIONS, strict=False)
    def implementation(*types: Any) -> Callable[..., Any]:
        _scene, fight, *_ = types
        return function if "statuses" in fight.fields else never_called


for function in functions_of(chance, dangers, endings, harm, landing, moves, rounds):
    if function is not chance.draw:
        register_jitable(**OPTIONS)(function)
for function in functions_of(round_end, statuses, strikes, teamwork):
    register_optional(function)


def to_array(value: Any) -> np.ndarray:
    """A number, list or dataclass, nested at will, as an array of no or more dimensions."""
    if isinstance(value, list):
        return np.stack([to_array(item) for item in value])
    if not is_dataclass(value):
        return np.asarray(value)
    given = {field.name: getattr(value, field.name) for field in fields(value)}
    members = {name: to_array(member) for name, member in given.items() if member is not None}
    layout = [(name, member.dtype, member.shape) for name, member in members.items()]
    record = np.zeros((), np.dtype(layout, align=True))
    for name, member in members.items():
        record[name] = member
    return record


def playing(loop: Callable[..., None], room: int, has_statuses: bool) -> Play:
    """Gives a compiled loop its memory, for up to `room` combatants, and its seed."""
    template = blank_fight(room, 0, has_statuses)
    template.random_bits = np.zeros(2, np.uint64)
    blank, zero_totals = to_array([template]), to_array([Totals()])

    def play(fights: int, seed: int) -> Totals:
        fight, totals = blank.copy(), zero_totals.copy()
        fight["random_bits"] = np.random.SeedSequence(seed).generate_state(2, np.uint64)
        loop(fight, totals, fights)
        return Totals(*(totals[field.name][0].tolist() for field in fields(Totals)))

    play(0, 0)
    return play


def compile_loop(scene: Scene) -> Play:
    frozen_scene = to_array([scene])

    @numba.njit(_nrt=False, error_model="numpy")
    def play_frozen(fight: np.ndarray, totals: np.ndarray, fights: int) -> None:
        rounds.play_fights(frozen_scene[0], fight[0], totals[0], fights)

    return playing(play_frozen, len(scene.sheets), scene.has_statuses)


@cache
def loop_for(shape: tuple[Any, ...]) -> Callable[..., None]:
    constants = tuple(np.array(member) if isinstance(member, tuple) else member for member in shape)

    @numba.njit(_nrt=False, error_model="numpy")
    def play_shape(numbers: tuple[Any, ...], fight: np.ndarray, totals: np.ndarray, fights: int) -> None:
        rounds.play_fights(Variant(*(numbers + constants)), fight[0], totals[0], fights)

    return play_shape


def compile_variant(scene: Scene) -> Play:
    def members(names: list[str], convert: Callable[[list[Any]], Any]) -> tuple[Any, ...]:
        return tuple(convert(own) if isinstance(own := getattr(scene, name), list) else own for name in names)

    loop = partial(loop_for(members(SHAPE, tuple)), members(NUMBERS, to_array))
    return playing(loop, max(len(scene.sheets), SHARED_ROOM), scene.has_statuses)
