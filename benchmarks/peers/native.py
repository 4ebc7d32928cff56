"""Compiles the loop with Numba, from the very functions that Python runs.

Dataclasses become records with the same fields. The scene's record is a compile-time constant and every
function is inlined, so LLVM folds the scenario in and drops the rules that it does not use.
"""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from inspect import getmembers, isfunction
from typing import Any

import numba
import numpy as np
from numba.extending import overload, register_jitable

from peers import chance, landing, moves, rounds
from peers.scene import Scene
from peers.state import Totals, blank_fight

# Nothing in the loop allocates or divides by zero, so reference counts and error checks are waste.
OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True, "no_cfunc_wrapper": True}
DISCARDED_BITS = 64 - chance.DRAW_BITS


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


for module in (chance, landing, moves, rounds):
    for _, function in getmembers(module, isfunction):
        if function.__module__ == module.__name__ and function is not chance.draw:
            register_jitable(**OPTIONS)(function)


def to_array(value: Any) -> np.ndarray:
    """A number, list or dataclass, nested at will, as an array of no or more dimensions."""
    if isinstance(value, list):
        return np.stack([to_array(item) for item in value])
    if not is_dataclass(value):
        return np.asarray(value)
    members = {field.name: to_array(getattr(value, field.name)) for field in fields(value)}
    layout = [(name, member.dtype, member.shape) for name, member in members.items()]
    record = np.zeros((), np.dtype(layout, align=True))
    for name, member in members.items():
        record[name] = member
    return record


def compile_loop(scene: Scene) -> Callable[[int, int], Totals]:
    frozen_scene = to_array([scene])

    @numba.njit(_nrt=False, error_model="numpy")
    def play_frozen(fight: np.ndarray, totals: np.ndarray, fights: int) -> None:
        rounds.play_fights(frozen_scene[0], fight[0], totals[0], fights)

    template = blank_fight(len(scene.sheets), seed=0)
    template.random_bits = np.zeros(2, np.uint64)
    blank, zero_totals = to_array([template]), to_array([Totals()])

    def play(fights: int, seed: int) -> Totals:
        fight, totals = blank.copy(), zero_totals.copy()
        fight["random_bits"] = np.random.SeedSequence(seed).generate_state(2, np.uint64)
        play_frozen(fight, totals, fights)
        return Totals(*(totals[field.name][0].tolist() for field in fields(Totals)))

    play(0, 0)
    return play
