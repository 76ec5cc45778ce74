"""Prepares the notebook's state for running an answer again: with another seed, or on other data."""

from __future__ import annotations

import builtins
import random
import sys
from contextlib import suppress
from typing import Any

from . import seeding
from .adapters import is_array

_FEWEST_ITEMS = 3


class Reruns:
    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names
        self._saved: dict[str, Any] | None = None

    def restart(self, seed: int) -> None:
        """Within a trial: binds the names as they were at its first call, and sets another seed."""
        self._saved = self._saved or dict(self._names)
        self._names.update(self._saved)
        seeding.reseed(seed)

    def begin_case(self, called: list[str]) -> None:
        """Within a trial: only the names of its first call are bound.

        Of the names that the program calls, a built-in that `sum = 0` or the like has hidden is uncovered.
        """
        names = self._names
        self._saved = self._saved or dict(names)
        names.clear()
        names.update(self._saved)
        for name in called:
            if name in vars(builtins) and not callable(names.get(name, len)):
                del names[name]
        random.seed(1)

    def vary(self, names: list[str]) -> None:
        """Replaces given data with other data of the same structure."""
        self._names.update({name: _varied(self._names[name]) for name in names if name in self._names})

    def predict(self, names: list[str], columns: list[Any], rows: list[list[Any]]) -> dict[str, Any]:
        """What each of the fitted models among `names` predicts for the rows, where it can."""
        found = {}
        for name in names:
            model: Any = self._names.get(name)
            with suppress(Exception):
                if columns and hasattr(model, "feature_names_in_"):
                    table = sys.modules["pandas"].DataFrame(rows, columns=columns)
                    found[name] = model.predict(table[list(model.feature_names_in_)]).ravel().tolist()
                elif hasattr(model, "n_features_in_"):
                    found[name] = model.predict(sys.modules["numpy"].array(rows)).ravel().tolist()
        return found


def is_kept(position: int) -> bool:
    """Other data lacks every third row. That keeps its columns, types and unique keys."""
    return position % 3 != 1


def _varied(value: Any) -> Any:
    if is_array(value) and value.ndim > 1:  # Its shape is part of its structure.
        return value * 2 + 1 if value.dtype.kind in "iuf" else value
    if not (hasattr(value, "iloc") or is_array(value) or type(value) in (list, tuple)):
        return value
    if not getattr(value, "ndim", 1) or len(value) < _FEWEST_ITEMS:
        return value
    kept = list(filter(is_kept, range(len(value))))
    if hasattr(value, "iloc"):
        rows = value.iloc[kept]
        return rows.reset_index(drop=True) if type(value.index).__name__ == "RangeIndex" else rows.copy()
    return value[kept] if is_array(value) else type(value)(value[position] for position in kept)
