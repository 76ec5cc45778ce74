"""Recognises a result by its numbers, in whatever layout an answer gives them.

A number with many digits that is nowhere in the question's data can only have been worked out.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from ...compare.distributions import cells_of
from ...compare.scalars import same_scalar
from ...compare.tokens import numbers_in
from .wanted import Wanted

_MOST_NUMBERS = 5000
_LONGEST_TEXT = 20_000
_BEYOND_CHANCE = 3
"""So many digits must agree, beyond those that a search through that many numbers would find anyway."""


def numbers_of(values: Iterable[Any]) -> list[float]:
    """Each once, in order of size. Those in a text count too, as a report is mostly its numbers."""
    return sorted({number for value in values for number in islice(_numbers(value), _MOST_NUMBERS)})


def _numbers(value: Any) -> Iterator[float]:
    for cell in cells_of(value):
        if isinstance(cell, str) and "\n" in cell:
            cells: list[Any] = [float(number.value) for number in numbers_in(cell[:_LONGEST_TEXT])]
        else:
            cells = [cell]
        yield from (each for each in cells if type(each) in (int, float) and abs(each) < 1e300)


def holds(pool: Sequence[float], wanted: Wanted) -> bool:
    """Whether sorted numbers have all the wanted ones, and chance cannot explain it."""
    factors = (1, 100, 0.01) if wanted.policy.percent else (1,)
    if wanted.policy.either_sign:
        pool = sorted({*pool, *(-number for number in pool)})
    for expected in (numbers_of([value]) for value in wanted.values):
        for factor in factors:
            pairs = [(got, n) for n in expected if (got := _nearest(pool, n * factor, wanted)) is not None]
            if not pairs or len(pairs) < len(expected):
                continue
            data, by_chance = wanted.data(), math.log10(len(pool))
            digits = (min(_digits(got), _digits(n)) - by_chance for got, n in pairs if n not in data)
            if sum(max(0, each) for each in digits) >= _BEYOND_CHANCE:
                return True
    return False


def _nearest(pool: Sequence[float], number: float, wanted: Wanted) -> float | None:
    place = bisect_left(pool, number)
    around = sorted(pool[max(0, place - 1) : place + 1], key=lambda each: abs(each - number))
    return next((each for each in around if same_scalar(each, number, wanted.policy)), None)


def _digits(number: float) -> int:
    return len(f"{abs(number):.7e}".partition("e")[0].replace(".", "").rstrip("0"))
