"""Finds the figures behind a value, and reads each as data: see `runner.effects.Figure`."""

from __future__ import annotations

import base64
import io
import sys
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from . import chart_specifications, matplotlib_figures
from .import_hooks import on_import
from .wire import Message

UNKNOWN: Message = {"panels": [{"layers": [{"kind": "unknown"}]}]}
_PICTURE_WIDTH = 560
_RESAMPLES = 30
_MOST_PANELS_DRAWN = 16
"""More take seconds to draw, and would be too small to read."""


def install() -> None:
    """Skips work that only changes how a figure looks, which is most of what a plot costs."""
    on_import("matplotlib.figure", _lay_out_when_drawn)
    on_import("seaborn", _resample_less)
    on_import("seaborn.axisgrid", _place_legends_without_drawing)


def _lay_out_when_drawn(module: Any) -> None:
    def tight_layout(figure: Any, **options: Any) -> None:
        figure.set_layout_engine("tight", **options)

    if hasattr(module.Figure, "set_layout_engine"):
        module.Figure.tight_layout = tight_layout


def _place_legends_without_drawing(axisgrid: Any) -> None:
    """A grid is drawn twice to measure its legend. Since matplotlib 3.6, a legend can measure itself."""
    if hasattr(sys.modules["matplotlib.figure"].Figure, "set_layout_engine"):
        axisgrid._draw_figure = lambda _figure: None


def _resample_less(seaborn: Any) -> None:
    """Seaborn fits a thousand resamples for each error bar and band, which are never compared."""

    def with_few(*data: Any, **options: Any) -> Any:
        return seaborn.algorithms.bootstrap(*data, **options | {"n_boot": _RESAMPLES})

    with suppress(AttributeError):  # Another version, or a student's file of that name.
        seaborn.regression.algo = SimpleNamespace(bootstrap=with_few)
        seaborn._statistics.bootstrap = with_few


def _library(value: object) -> str:
    packages = {str(base.__module__).partition(".")[0] for base in type(value).__mro__}
    return next(iter(packages & {"matplotlib", "seaborn", "plotly", "altair"}), "")


def shown_by(value: Any) -> list[Any]:
    """A figure itself, or the figure that an artist, a seaborn grid or a collection of them belongs to."""
    try:
        return _shown_by(value)
    except Exception:
        return []


def _shown_by(value: Any) -> list[Any]:
    library = _library(value)
    if library == "plotly":
        return [value] if hasattr(value, "to_plotly_json") and hasattr(value, "layout") else []
    if library == "altair":
        return [value] if hasattr(value, "to_html") else []
    if library and not isinstance(value, tuple):
        figure: Any = getattr(value, "figure", None)
        return [figure.figure] if hasattr(figure, "axes") else []
    if "matplotlib" not in sys.modules:
        return []
    if type(value).__name__ in ("ndarray", "Series") and value.dtype == object and value.size <= 400:
        value = list(getattr(value, "values", value).flat)
    if isinstance(value, dict):
        value = list(value.values())
    parts = value[:3] if isinstance(value, (list, tuple)) else ()
    # One level of nesting is enough for what `subplots`, `hist`, `pie` and `boxplot` return.
    inner = [part[0] if isinstance(part, (list, tuple)) and part else part for part in parts]
    return [
        figure
        for part in inner
        if _library(part) and not isinstance(part, tuple)
        for figure in shown_by(part)
    ]


def as_data(figure: Any) -> Message:
    readers = {"plotly": chart_specifications.plotly, "altair": chart_specifications.altair}
    try:
        return readers.get(_library(figure), matplotlib_figures.read)(figure)
    except Exception:
        return UNKNOWN


def as_png(figure: Any) -> str | None:
    with suppress(Exception):
        if len(figure.axes) > _MOST_PANELS_DRAWN:
            return None
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=_PICTURE_WIDTH / figure.get_figwidth(), bbox_inches="tight")
        return base64.b64encode(image.getvalue()).decode()
    return None
