"""Writes a value for a report."""

import re
import reprlib
from collections.abc import Callable
from functools import partial
from typing import Any

from ..runner.values import Array, Formula, Items, Opaque, Series, Table, TooLarge


class _Shortener(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdict = 20
        self.maxstring = self.maxother = self.maxlong = 200
        self.maxlevel = 3

    def repr1(self, x: Any, level: int) -> str:
        match x:
            case Array():
                return f"array({self.repr1(x.items, level)})"
            case Series():
                return f"Series({self.repr1(x.items, level)}, index={self.repr1(x.index, level)})"
            case Table():
                return f"DataFrame({self.repr1(x.rows, level)}, columns={self.repr1(x.columns, level)})"
            case Items():
                return f"{x.type}({self.repr1(x.items, level)})"
            case Opaque() | Formula():
                return x.text[: self.maxother]
            case TooLarge():
                return f"a very large {x.type}" + (f" of shape {x.shape}" if x.shape else "")
            case int() if x.bit_length() > 10_000:  # Python refuses to print it.
                return f"an integer of {x.bit_length()} bits"
        return super().repr1(x, level)


_LONG_NUMBER = re.compile(r"(?<![\w.])\d+\.\d{7,}(?:e[-+]\d+)?(?![\w.]\d)")


def rounder(*texts: str | None) -> Callable[[str], str]:
    """Rounds the long numbers in a text: to six digits, or more where two in `texts` would look alike."""
    numbers = {float(f"{float(n):.12g}") for text in texts for n in _LONG_NUMBER.findall(text or "")}
    digits = next(n for n in range(6, 13) if len({f"{each:.{n}g}" for each in numbers}) == len(numbers))

    def rounded(found: re.Match[str]) -> str:
        number = float(found[0])
        return repr(float(f"{number:.{digits}g}") if abs(number) < 10 ** (digits - 2) else round(number, 2))

    return partial(_LONG_NUMBER.sub, rounded)


show = _Shortener().repr
"""A value as a student would write it, cut short."""
