"""Compares a figure with the expected one: its data, and those details that the question asks for."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ..runner.effects import Figure, Panel
from .panels import Marks, compare_panels, is_swapped
from .policy import SAME, Comparison, best, different

Detail = Literal[
    "title",
    "title_text",
    "labels",
    "labels_text",
    "legend",
    "grid",
    "limits",
    "scale",
    "axes",
    "lines",
    "bars",
    "bins",
    "colour",
    "groups",
    "line_style",
    "markers",
    "panels",
    "positions",
    "size",
]
_MOST_UNPAIRED = 8
_DETAIL_COST, _MOST_COST = 0.15, 0.45
"""Of a figure's points, what each lacking detail costs, and what all of them can."""


@dataclass(frozen=True)
class FigureComparison:
    data: Comparison
    share: float
    """Of the points, from 0 to 1."""
    lacking: tuple[str, ...] = ()
    """The details that are not as asked, in words."""
    figure: Figure | None = None
    """The closest of the answer's figures."""


def compare_figures(
    drawn: Sequence[Figure], expected: Figure, details: Collection[Detail]
) -> FigureComparison:
    """The best of the answer's figures counts. Panels may also be spread over several figures."""
    if not drawn:
        return FigureComparison(different("no figure is drawn"), 0)
    found = [_compare([figure], expected, details) for figure in reversed(drawn)]
    if len(drawn) > 1 and len(expected.panels) > 1:
        found += [each for each in [_compare(drawn, expected, details)] if each.data.is_same]
    return max(found, key=lambda each: (each.data.is_same, each.share, each.data.likeness == "unclear"))


def _compare(drawn: Sequence[Figure], expected: Figure, details: Collection[Detail]) -> FigureComparison:
    ours = [(figure, panel) for figure in drawn for panel in figure.panels]
    wanted = [panel for panel in expected.panels if panel.layers]
    if not wanted and len(ours) != len(expected.panels):
        problem = f"it has {len(ours)} panels, where {len(expected.panels)} are expected"
        return FigureComparison(different(problem), 0, figure=drawn[-1])
    wanted = wanted or list(expected.panels)
    pairs, failures = _pair(ours, wanted)
    # In a grid of many panels, such as a pair plot, a few may be drawn in another way.
    if len(failures) <= len(wanted) / 4 and all(each.likeness == "unclear" for each in failures):
        wanted, failures = [panel for _, panel in pairs], []
    kept, lacking = compare_details(pairs, expected, details)
    data = max(failures, key=lambda each: each.likeness == "different", default=SAME)
    return FigureComparison(data, len(pairs) / len(wanted) * kept if wanted else 1, lacking, drawn[-1])


def compare_details(
    pairs: Sequence[tuple[tuple[Figure, Panel], Panel]], expected: Figure, details: Collection[Detail]
) -> tuple[float, tuple[str, ...]]:
    """For drawn panels with their expected partners: the share of the points that is kept, and what lacks."""
    lacking = {
        detail: problem
        for (figure, got), panel in pairs
        for detail, problem in _lacking(_Drawn(figure, got), _Drawn(expected, panel), details)
    }
    return 1 - min(_DETAIL_COST * len(lacking), _MOST_COST), tuple(lacking.values())


def _pair(
    ours: list[tuple[Figure, Panel]], wanted: list[Panel]
) -> tuple[list[tuple[tuple[Figure, Panel], Panel]], list[Comparison]]:
    """Gives each expected panel one of the answer's with the same data, and says why the rest have none."""
    free = [(figure, Marks(panel)) for figure, panel in ours]
    pairs, unpaired = [], []
    for place, marks in enumerate(map(Marks, wanted), 1):
        partner = next((n for n, (_, got) in enumerate(free) if compare_panels(got, marks).is_same), None)
        if partner is None:
            unpaired.append((place, marks))
        else:
            figure, got = free.pop(partner)
            pairs.append(((figure, got.panel), marks.panel))
        if len(unpaired) > max(_MOST_UNPAIRED, len(wanted) / 4):  # The rest cannot change the verdict.
            break
    failures = []
    for place, marks in unpaired:
        alike = [got for _, got in free if _kinds(got.panel) == _kinds(marks.panel)] or [
            got for _, got in free
        ]
        found = best(
            *(compare_panels(got, marks) for got in alike[:_MOST_UNPAIRED]), different("it is missing")
        )
        failures.append(
            Comparison(found.likeness, f"panel {place}: {found.reason}" if wanted[1:] else found.reason)
        )
    return pairs, failures


def _kinds(panel: Panel) -> set[str]:
    return {layer.kind for layer in panel.layers}


@dataclass(frozen=True)
class _Drawn:
    figure: Figure
    panel: Panel

    @property
    def title(self) -> str:
        return _plain(self.panel.title or self.figure.title)

    @property
    def labels(self) -> set[str]:
        return {_plain(axis.label) for axis in (self.panel.x, self.panel.y)} - {""}

    @property
    def colour_count(self) -> int:
        return max(
            [len({layer.colour for layer in self.panel.layers}), *(n.colours for n in self.panel.layers)]
        )

    def of_layers(self, name: str, *kinds: str) -> set[Any]:
        return {getattr(layer, name) for layer in self.panel.layers if layer.kind in kinds} - {""}


def _plain(text: str) -> str:
    return "".join(letter for letter in text.casefold() if letter.isalnum())


def _near(ours: Sequence[float] | None, theirs: Sequence[float] | None) -> bool:
    pairs = zip(ours or (), theirs or (), strict=False)
    return not theirs or (
        bool(ours) and all(math.isclose(*pair, rel_tol=1e-3, abs_tol=1e-6) for pair in pairs)
    )


def _same_limits(got: _Drawn, expected: _Drawn) -> bool:
    return _near(got.panel.x.limits, expected.panel.x.limits) and _near(
        got.panel.y.limits, expected.panel.y.limits
    )


def _panel_counts(figure: Figure) -> set[int]:
    """With and without its empty panels, which a stray call may have made."""
    return {len(figure.panels), sum(bool(panel.layers) for panel in figure.panels)} - {0}


def _bins(drawn: _Drawn) -> set[int]:
    return set(map(len, drawn.of_layers("y", "bars")))


def _hues(drawn: _Drawn) -> set[tuple[bool, ...]]:
    """Which of red, green and blue are strong, so that `b`, `blue` and `tab:blue` count as one colour."""
    colours = [bytes.fromhex(text[1:7]) for text in drawn.of_layers("colour", "points", "line", "bars")]
    return {tuple(part > 0.75 * max(colour) for part in colour) for colour in colours}


_HOLDS: dict[Detail, tuple[Callable[[_Drawn, _Drawn], Any], str]] = {
    "title": (
        lambda got, expected: (
            got.title or any(each.title for each in got.figure.panels) or not expected.title
        ),
        "it has no title",
    ),
    "title_text": (lambda got, expected: expected.title in got.title, "it lacks the title that is asked for"),
    "labels": (lambda got, expected: len(got.labels) >= len(expected.labels), "an axis has no label"),
    "labels_text": (
        lambda got, expected: all(any(label in own for own in got.labels) for label in expected.labels),
        "an axis lacks the label that is asked for",
    ),
    "legend": (lambda got, expected: got.panel.has_legend >= expected.panel.has_legend, "it has no legend"),
    "grid": (lambda got, expected: got.panel.has_grid >= expected.panel.has_grid, "it has no grid"),
    "limits": (_same_limits, "its axes have other limits"),
    "scale": (
        lambda got, expected: (
            {got.panel.x.scale, got.panel.y.scale} == {expected.panel.x.scale, expected.panel.y.scale}
        ),
        "its axes have another scale",
    ),
    "axes": (
        lambda got, expected: not is_swapped(Marks(got.panel), Marks(expected.panel)),
        "its axes are swapped",
    ),
    "lines": (
        lambda got, expected: "line" in _kinds(got.panel) or "line" not in _kinds(expected.panel),
        "it has no line",
    ),
    "bars": (lambda got, expected: _bins(got) or not _bins(expected), "it has no bars"),
    "bins": (lambda got, expected: _bins(got) >= _bins(expected), "it has another number of bins"),
    "colour": (
        lambda got, expected: _hues(got) & _hues(expected) or not _hues(expected),
        "it has another colour",
    ),
    "groups": (
        lambda got, expected: got.colour_count > 1 or expected.colour_count < 2,
        "its groups have no colours of their own",
    ),
    "line_style": (
        lambda got, expected: got.of_layers("dash", "line") >= expected.of_layers("dash", "line") - {"-"},
        "a line has another style",
    ),
    "markers": (
        lambda got, expected: (
            got.of_layers("marker", "line", "points") or not expected.of_layers("marker", "line")
        ),
        "its points have no markers",
    ),
    "panels": (
        lambda got, expected: _panel_counts(got.figure) & _panel_counts(expected.figure),
        "it has another number of panels",
    ),
    "positions": (
        lambda got, expected: _near(got.panel.position, expected.panel.position),
        "a panel is misplaced",
    ),
    "size": (lambda got, expected: _near(got.figure.size, expected.figure.size), "it has another size"),
}


def _lacking(got: _Drawn, expected: _Drawn, details: Collection[Detail]) -> Iterator[tuple[Detail, str]]:
    for detail in details:
        holds, problem = _HOLDS[detail]
        if not holds(got, expected):
            yield detail, problem
