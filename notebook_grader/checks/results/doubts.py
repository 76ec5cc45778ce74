"""When a result that differs is no proof of a mistake.

It is proof only if it stands in the expected result's place: it has that form, and other content. A
result of another form may be another way to answer, such as a yes where the solution shows a table.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ...compare.distributions import cells_of
from ...compare.frames import Column, Frame, as_frame
from ...compare.scalars import is_number
from ...compare.values import shape_of
from ...runner.values import Array, Series, Table, TooLarge
from .by_numbers import holds, numbers_of
from .in_text import is_written_in
from .wanted import Wanted, is_collection, kind_of, length_of, rows_of, searched_cells

_HAS_CONVENTIONS = re.compile(r"std|var(?:iance)?\(|quantile|percentile")
"""Libraries work these out in slightly different ways, such as dividing by n or by n - 1."""
_BY_CONVENTION, _NEARLY = 0.12, 0.005
_ROUNDED_FROM = 10
_OTHER_READINGS = (-1, 100, 0.01, 2, 0.5)
"""The groups of a test in the other order, a percentage for a share, and two tails for one."""
_OTHER_FORM = "it answers in another form than the solution"


def has_form_of(got: Any, expected: Any) -> bool:
    if not (is_collection(got) and is_collection(expected)):
        return kind_of(got) == kind_of(expected)
    if isinstance(got, TooLarge) or isinstance(expected, TooLarge):
        shapes = [shape_of(value) or () for value in (got, expected)]
        is_by_group = isinstance(expected, Series) and as_frame(expected).labels
        return len(shapes[0]) == len(shapes[1]) and not is_by_group
    ours, theirs = as_frame(got), as_frame(expected)
    if not any(
        frame.labels or isinstance(value, Table) for frame, value in [(ours, got), (theirs, expected)]
    ):
        return True
    names = [{column.name for column in frame.values} - {None, "values"} for frame in (ours, theirs)]
    if names[0] & names[1] and (len(ours.labels) == len(theirs.labels) or not ours.length * theirs.length):
        return True
    is_as_wide = len(ours.values) == len(theirs.values)
    has_same_labels = [c.name for c in ours.labels] == [c.name for c in theirs.labels]
    return is_as_wide and (ours.length == theirs.length or has_same_labels)


def doubt_about(got: Any, wanted: Wanted) -> str | None:
    """What a person should decide, or None if the result is plainly wrong."""
    expected = wanted.values[0]
    if wanted.policy.container != "any":
        return None
    if wanted.is_plain and kind_of(got) != kind_of(expected):
        return _OTHER_FORM
    if not is_collection(expected):
        return _for_one_value(got, expected, wanted)
    if has_form_of(got, expected):
        return _for_same_form(got, expected, wanted)
    # A bare list or array of numbers is a result in itself, where a table may only be the grounds for one.
    is_bare = not isinstance(expected, Series | Table | dict) and all(map(is_number, cells_of(expected)))
    if is_bare and is_number(got) and not isinstance(expected, tuple):
        return None
    if is_bare and is_number(got) and not any(wanted.same(got, cell) for cell in cells_of(expected)):
        return _for_a_number(got, list(cells_of(expected)), wanted)
    return _OTHER_FORM


def _for_one_value(got: Any, expected: Any, wanted: Wanted) -> str | None:
    cells = searched_cells(got) if is_collection(got) else []
    is_inside = any(wanted.same(cell, each) for cell in cells for each in wanted.values)
    if is_inside or (isinstance(got, str) and is_written_in(got, wanted)):
        return "the right value is somewhere in it"
    if isinstance(got, str) and isinstance(expected, str) and got[2:] and got in expected:
        return "it gives only a part of the solution's text"
    if type(expected) is int and expected > 1 and length_of(got) == expected:
        return "it has that many rows, but does not count them"
    if is_number(got) and is_number(expected):
        return _for_a_number(got, [expected], wanted)
    is_other_verdict = isinstance(expected, bool) or (isinstance(got, bool) and is_number(expected))
    is_doubtful = is_other_verdict and not has_form_of(got, expected)
    return _OTHER_FORM if is_doubtful else None


def _for_a_number(got: Any, expected: list[Any], wanted: Wanted, beside: Iterable[Any] = ()) -> str | None:
    """Whole numbers are counts, which no convention changes."""
    gap = _BY_CONVENTION if _HAS_CONVENTIONS.search(wanted.source) else _NEARLY
    for each in (each for each in expected if isinstance(each, float) and each % 1 > 0):
        size = min(abs(each - other) for other in (0, *expected, *beside) if other != each)
        if isinstance(got, float) and abs(got - each) <= gap * size:
            return "it is close, and another convention may explain that"
        if got == round(each) and abs(each) >= _ROUNDED_FROM:
            return "it is rounded to a whole number"
        if any(wanted.same(got, each * factor) for factor in _OTHER_READINGS):
            return "it has another sign or scale, which another convention may explain"
    return None


def _for_same_form(got: Any, expected: Any, wanted: Wanted) -> str | None:
    if isinstance(got, TooLarge) or isinstance(expected, TooLarge):
        return None
    if isinstance(got, Array) and isinstance(expected, Array):
        lengths = [[length for length in array.shape if length != 1] for array in (got, expected)]
        is_reshaped = lengths[0] == lengths[1] and wanted.same(list(cells_of(got)), list(cells_of(expected)))
        if is_reshaped:
            return f"it has the right values, in shape {got.shape} and not {expected.shape}"
    if _is_without_repeats(got, expected):
        return "it has the same items, but each only once"
    ours, theirs = as_frame(got), as_frame(expected)
    is_narrower = ours.length == theirs.length and len(ours.values) < len(theirs.values)
    if is_narrower and holds(numbers_of([expected]), replace(wanted, values=[got])):
        return "its numbers are right, but it lacks columns"
    is_longer = wanted.policy.sorted_by and ours.length > theirs.length
    if is_longer and wanted.same(rows_of(got, slice(theirs.length)), expected):
        return "it starts with the right rows, but shows more"
    if ours.length == 1 < theirs.length and theirs.labels:
        own, known = searched_cells(got), searched_cells(expected)
        if own and all(cell in known for cell in own):
            return "it gives only one row of what the solution shows"
    if isinstance(expected, tuple) and ours.length == theirs.length:
        pairs = [pair for pair in zip(cells_of(got), expected, strict=False) if not wanted.same(*pair)]
        doubts = [
            is_number(own) and _for_a_number(own, [other], wanted, filter(is_number, expected))
            for own, other in pairs
        ]
        return (doubts[0] or None) if doubts and all(doubts) else None
    if ours.length == theirs.length and _is_recoded(ours, theirs, wanted):
        return "it sorts the rows into the right groups, under other names"
    is_one_column = len(ours.values) == len(theirs.values) == 1 and theirs.labels
    is_scaled = is_one_column and _is_scaled(ours.values[0], theirs.values[0], wanted)
    return "its values are on another scale" if is_scaled else None


def _is_recoded(ours: Frame, theirs: Frame, wanted: Wanted) -> bool:
    """As "yes" and "no" stand for `True` and `False`. Swapped names are a mistake."""
    needed = [column for column in theirs.values if column.name not in wanted.policy.optional_columns]
    if len(needed) != 1 or not ours.values:
        return False
    own = next((column for column in ours.values if column.name == needed[0].name), ours.values[-1])
    pairs = set(zip(map(repr, own.cells), map(repr, needed[0].cells), strict=True))
    names, expected = ({pair[side] for pair in pairs} for side in (0, 1))
    is_text = any(isinstance(cell, str) for cell in (*own.cells[:1], *needed[0].cells[:1]))
    return (
        is_text and not names & expected and 1 < len(pairs) == len(names) == len(expected) <= ours.length / 2
    )


def _is_without_repeats(got: Any, expected: Any) -> bool:
    if not (isinstance(got, list | set | frozenset) and isinstance(expected, list)):
        return False
    ours, theirs = [repr(item) for item in got if item != ""], list(map(repr, expected))
    return len(ours) < len(theirs) and sorted(ours) == sorted(set(theirs))


def _is_scaled(ours: Column, theirs: Column, wanted: Wanted) -> bool:
    """As shares are of counts."""
    if len(ours.cells) < 2 or not all(
        is_number(cell) and cell.real > 0 for cell in (*ours.cells, *theirs.cells)
    ):
        return False
    sizes = [sorted(float(cell.real) for cell in column.cells) for column in (ours, theirs)]
    shares = [[size / sum(each) for size in each] for each in sizes]
    return sizes[0] != sizes[1] and wanted.same(shares[0], shares[1])
