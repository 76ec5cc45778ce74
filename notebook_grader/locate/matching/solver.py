"""Finds the best way to assign a sequence of items to ordered slots (the Viterbi algorithm)."""

from array import array
from collections.abc import Mapping, Sequence
from operator import add
from typing import NamedTuple

_SKIP = 0.06
"""The cost of passing over a slot. With nothing else to go by, it is the last slots that stay empty."""
_BACK = 1.2
_BACK_EACH = 0.08
_JUMP = 1.8
"""No move costs more, however far it goes."""


class SlotGains(NamedTuple):
    """What one item gains in each slot."""

    scores: Mapping[int, float]
    """By slot, added to `base`."""
    base: Sequence[float]
    stay: float = 0
    """Gained if the item before it has the same slot."""
    in_order: bool = True
    """Moving backwards or far ahead has a cost."""


def best_slots(choices: Sequence[SlotGains]) -> list[int]:
    """A slot for each item, so that the sum of their gains, less the cost of moves, is highest."""
    if not choices:
        return []
    *history, totals = _totals(choices)
    path = [totals.index(max(totals))]
    for before, choice in zip(history[:0:-1], choices[:0:-1], strict=True):
        # Any slot can be reached from the best one, so those far behind it need no look.
        least = max(before) - _JUMP - abs(choice.stay)
        near = (slot for slot, total in enumerate(before) if total >= least)
        path.append(max(near, key=lambda slot: before[slot] + _move(slot, path[-1], choice)))
    return path[::-1]


def regrets(choices: Sequence[SlotGains]) -> list[Sequence[float]]:
    """For each item and slot, by how much the best alignment that puts it there misses the best of all."""
    above = _totals(choices)
    found: list[Sequence[float]] = []
    below = [0.0] * len(above[0])
    for totals, choice in zip(above[:0:-1], choices[::-1], strict=True):
        through = list(map(add, totals, below))
        found.append(array("d", map(max(through).__sub__, through)))
        # A move costs the same when both the items and the slots are reversed.
        below = _arrivals(_with_gains(below, choice)[::-1], choice)[::-1]
    return found[::-1]


def _totals(choices: Sequence[SlotGains]) -> list[Sequence[float]]:
    """Before any item and after each, the best total that ends in each slot."""
    totals = [-min(_SKIP * slot, _JUMP) for slot in range(len(choices[0].base) if choices else 0)]
    history: list[Sequence[float]] = [totals]
    for choice in choices:
        totals = _with_gains(_arrivals(totals, choice), choice)
        history.append(array("d", totals))
    return history


def _with_gains(totals: list[float], choice: SlotGains) -> list[float]:
    totals = list(map(add, totals, choice.base))
    for slot, score in choice.scores.items():
        totals[slot] += score
    return totals


def _move(start: int, end: int, choice: SlotGains) -> float:
    if start == end:
        return choice.stay
    if not choice.in_order:
        return 0
    cost = _SKIP * (end - start - 1) if end > start else _BACK + _BACK_EACH * (start - end - 1)
    return -cost if cost < _JUMP else -_JUMP


def _arrivals(totals: list[float], choice: SlotGains) -> list[float]:
    """For each slot, the best of `totals[start] + _move(start, slot)`, in one sweep each way."""
    skip, back, back_each, jump = (_SKIP, _BACK, _BACK_EACH, _JUMP) if choice.in_order else (0, 0, 0, 0)
    floor = max(totals) - jump
    arrivals, best, stay = [], floor, choice.stay
    for total in totals:
        arrivals.append(total + stay if total + stay > best else best)
        best = best - skip if best - skip > floor else floor
        best = total if total > best else best
    best = floor
    for slot in range(len(totals) - 1, -1, -1):
        if best > arrivals[slot]:
            arrivals[slot] = best
        best -= back_each
        if totals[slot] - back > best:
            best = totals[slot] - back
    return arrivals
