"""Imports libraries in the host, and uses them once, so that no fork pays for what they load on first use."""

from __future__ import annotations

import gc
import importlib
import io
import sys
from contextlib import suppress
from typing import Any


def _use_pandas(pandas: Any) -> None:
    table = pandas.read_csv(io.StringIO("name,size\na,1.5\nb,\n"))
    repr(table.dropna().groupby("name")["size"].mean())
    repr(table.describe())


def _use_pyplot(pyplot: Any) -> None:
    figure, axes = pyplot.subplots()
    axes.plot([0, 1])
    pyplot.close(figure)


def _use_sklearn(validation: Any, pandas: Any) -> None:
    table = pandas.DataFrame({"size": [1.5, 2.5]})
    validation.validate_data(sys.modules["sklearn.base"].BaseEstimator(), table, table["size"])


_FIRST_USES: dict[tuple[str, ...], Any] = {
    ("pandas",): _use_pandas,
    ("matplotlib.pyplot",): _use_pyplot,
    ("sklearn.utils.validation", "pandas"): _use_sklearn,
}


def preload(modules: list[str]) -> None:
    gc.disable()  # Imports make next to no garbage, but many objects for the collector to look at.
    # The student's own code will meet the same failure, and report it.
    for name in modules:
        with suppress(Exception):
            importlib.import_module(name)
    for needed in [needed for needed in _FIRST_USES if sys.modules.keys() >= set(needed)]:
        with suppress(Exception):
            _FIRST_USES.pop(needed)(*(sys.modules[name] for name in needed))
    gc.enable()
