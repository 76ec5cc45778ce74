"""A sealed value: digests of the forms in which it is right, and a description of its kind for hints."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import Any, Literal

from pydantic import Field

from ...compare.frames import Column, Frame, as_frame
from ...compare.policy import SAME, Comparison, different, unclear
from ...compare.scalars import is_number
from ...compare.values import COLLECTIONS
from ...frozen import Frozen
from ...runner.values import Array, Opaque, Table, TooLarge
from .canonical import cell_text, column_texts, is_guess_proof, magnitude, rows_of
from .seal import Seal

_MOST_SELECTIONS = 40
_KINDS = {"number": "a number", "text": "a text", "single": "a single value", "collection": "several values"}
Kind = Literal["number", "text", "single", "collection"]


def kind_of(value: Any) -> Kind:
    if isinstance(value, (*COLLECTIONS, TooLarge)):
        return "collection"
    return "number" if is_number(value) else "text" if isinstance(value, str) else "single"


def single_form(value: Any, *, match_case: bool) -> str:
    return f"is {cell_text(value, match_case=match_case)}"


def rows_form(rows: Sequence[str], container: str = "") -> str:
    return "\n".join([f"rows {container}", *sorted(rows)])


def order_form(rows: Sequence[str], keys: Sequence[str]) -> str:
    """It starts with all the rows, so only an answer that has those can test an order."""
    return "\n".join([rows_form(rows), "in the order", *keys])


def container_of(value: Any) -> str:
    return f"{type(value).__name__} {value.columns if isinstance(value, Table) else ''}"


class SealedValue(Frozen):
    seal: Seal
    kind: Kind
    magnitude: int | None = None
    """The power of ten of a number."""
    rows: int | None = None
    widths: tuple[int, ...] = Field(default=(1,), min_length=1)
    """The numbers of columns with which it is right, labels included. The first is the solution's."""
    shape: tuple[int, ...] | None = None
    """Of an array."""
    by_place: bool = False
    """Its columns are known by their places, as a matrix's are."""
    labelled: bool = False
    fractions: bool = False
    """Some of its numbers are not whole."""
    exact: bool = False
    match_case: bool = False
    any_order: bool = False
    extra_columns: bool = False
    first_rows: bool = False
    ties: bool = False
    """Rows that tie may come in another order, or be other rows at the end of a ranking."""
    more_forms: bool = False
    """It is also right in forms that are not sealed, as they could be guessed: 7.4 for 7.4375."""
    tolerant: bool = False
    """Numbers that are near it are right too, which no digest can tell."""

    def compare(self, got: Any) -> Comparison:
        """Unclear wherever the course's rubric, which has the value itself, might accept `got`."""
        if isinstance(got, TooLarge):
            return SAME if self.seal.holds(single_form(got, match_case=False)) else self._too_large(got)
        if self.kind != "collection":
            return self._single(got)
        if kind_of(got) != "collection" and (self.rows or 0) * self.widths[0] != 1:
            is_summary = self.labelled or (self.rows or 0) <= 6 or isinstance(got, Opaque)
            problem = f"it is {_KINDS[kind_of(got)]}, where {_KINDS[self.kind]} are expected"
            return unclear(problem) if is_summary and got is not None else different(problem)
        return self._collection(got)

    def _too_large(self, got: TooLarge) -> Comparison:
        is_longer = self.rows is not None and got.shape[:1] > (self.rows,)
        return (
            different("it has too many rows") if is_longer and not self.first_rows else unclear("it is large")
        )

    def _single(self, got: Any) -> Comparison:
        if kind_of(got) == "collection":
            cells = [cell for column in as_frame(got).columns for cell in column.cells]
            if not self.exact and len(cells) <= 2 and any(self._single(cell).is_same for cell in cells):
                return SAME
            problem = f"it holds several values, where {_KINDS[self.kind]} is expected"
            return different(problem) if self.exact else unclear(problem)
        if self.seal.holds(single_form(got, match_case=self.match_case)):
            return SAME
        if kind_of(got) != self.kind:
            found = "None" if got is None else _KINDS[kind_of(got)]
            problem = f"it is {found}, where {_KINDS[self.kind]} is expected"
            return different(problem) if self.exact or got is None else unclear(problem)
        own = magnitude(got)
        is_near = own is None or self.magnitude is None or abs(own - self.magnitude) <= 1
        if self.tolerant and is_near:
            return unclear("it is not exactly the expected number, but may be near enough")
        if self.more_forms and not is_guess_proof([got]):
            return unclear("it has too few digits: show it without rounding")
        if own is not None and self.magnitude is not None and own != self.magnitude:
            return different(f"it is too {'large' if own > self.magnitude else 'small'}")
        return different("it has another value")

    def _collection(self, got: Any) -> Comparison:
        frame = as_frame(got)
        if self.first_rows and self.rows:
            columns = (replace(column, cells=column.cells[: self.rows]) for column in frame.columns)
            frame = replace(frame, columns=tuple(columns), length=min(frame.length, self.rows))
        if frame.length != self.rows:
            return self._other_length(frame)
        texts = column_texts(frame.columns, match_case=self.match_case)
        for selection in islice(self._selections(frame), _MOST_SELECTIONS):
            rows = rows_of([texts[place] for place in selection], by_place=self.by_place)
            if self.seal.holds(rows_form(rows, container_of(got) if self.exact else "")):
                return self._with_right_rows(got, frame, rows, texts)
        return self._other_values(got, frame)

    def _selections(self, frame: Frame) -> Iterator[Sequence[int]]:
        """The positions of the columns that may be the expected ones."""
        everything = range(len(frame.columns))
        yield everything
        if frame.labels and not self.labelled:
            yield everything[len(frame.labels) :]
        if self.extra_columns:
            for width in sorted(set(self.widths)):
                yield from combinations(everything, width) if width < len(everything) else ()

    def _with_right_rows(self, got: Any, frame: Frame, rows: list[str], texts: list[list[str]]) -> Comparison:
        if isinstance(got, Array) and self.shape and got.shape != self.shape:
            return unclear(f"it has the right values, in shape {got.shape} and not {self.shape}")
        is_bare = self.labelled and not frame.labels and len(frame.columns) < self.widths[0]
        if frame.is_unordered or isinstance(got, dict) or (self.any_order and not is_bare):
            return SAME
        if self.seal.holds(order_form(rows, rows)):
            return SAME
        if self.ties:
            pairs = [*([text] for text in texts), *combinations(texts, 2), *combinations(texts, 3)]
            keys = (rows_of(columns) for columns in pairs[: 4 * _MOST_SELECTIONS])
            if any(self.seal.holds(order_form(rows, each)) for each in keys):
                return SAME
        problem = "it has the right items, in another order"
        return unclear(problem) if is_bare or len(frame.columns) < self.widths[0] else different(problem)

    def _other_length(self, frame: Frame) -> Comparison:
        rows, width = self.rows or 0, self.widths[0]
        problem = f"it has too {'many' if frame.length > rows else 'few'} {'rows' if width > 1 else 'items'}"
        sizes = {frame.length * len(frame.values), frame.length * len(frame.columns)}
        is_turned = bool(sizes & {rows * width, rows * (width - self.labelled)}) and frame.length > 0
        is_longer_ranking = self.ties and frame.length > rows
        # With other columns it is another kind of result, whose length proves nothing.
        is_other_kind = {len(frame.columns), len(frame.values)}.isdisjoint(self.widths)
        may_do = is_turned or is_longer_ranking or (frame.length and (self.first_rows or is_other_kind))
        return unclear(problem) if may_do and not self.exact else different(problem)

    def _other_values(self, got: Any, frame: Frame) -> Comparison:
        width, own = self.widths[0], len(frame.columns)
        if self.exact and not self.tolerant:
            return different("its values, labels or type are not the expected ones")
        if width not in (own, len(frame.values)) or (self.labelled and not frame.labels):
            problem = f"it has {'more' if own > width else 'fewer'} columns than the solution's"
            is_strict = len(self.widths) == 1 and not self.labelled and not frame.labels
            return (
                different(problem)
                if is_strict and not (self.extra_columns and own > width)
                else unclear(problem)
            )
        if self.tolerant or (self.fractions and _looks_rounded(frame.values)):
            return unclear("its numbers are not exactly the expected ones, but may be near enough")
        if frame.labels and self.seal.holds(rows_form(rows_of(column_texts(frame.values, match_case=False)))):
            return unclear("it has the right values, under other labels")
        if self.ties or isinstance(got, dict) or any(isinstance(c.cells[0], Opaque) for c in frame.columns):
            return unclear("it has other values than the solution's")
        return different("some of its values are not the expected ones")


def _looks_rounded(columns: Sequence[Column]) -> bool:
    """Some column's fractions all have few digits, or single precision."""
    fractions = (
        [cell for cell in column.cells if isinstance(cell, float) and cell % 1 > 0] for column in columns
    )
    return any(
        cells
        and all(round(cell, 4) == cell or (cell.hex().partition("p")[0].endswith("0" * 7)) for cell in cells)
        for cells in fractions
    )
