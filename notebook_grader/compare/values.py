"""The one comparator of values: the same, different and where, or unclear."""

import cmath
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from ..runner.values import Array, Formula, Items, Opaque, Series, Table, TooLarge
from .frames import compare_frames
from .large import compare_sums
from .policy import EXACT, SAME, Comparison, Policy, different, unclear
from .scalars import TIMES, is_missing, same_scalar
from .show import show as show

COLLECTIONS = (list, tuple, set, frozenset, dict, Array, Series, Table, Items)
_PLAIN = {int, float, str, bool, type(None)}
_KNOWN_BY_TEXT = TIMES | {"timedelta", "type"}


def compare_values(got: Any, expected: Any, policy: Policy = EXACT) -> Comparison:
    found = _Comparer(policy).compare(got, expected, "")
    if policy.percent and not found.is_same:
        for factor in 100, 0.01:
            if _Comparer(policy).compare(got, _scaled(expected, factor), "").is_same:
                return SAME
    return found


def too_large(value: Any) -> bool:
    """Some part of it did not come back, so it cannot be compared."""
    match value:
        case TooLarge():
            return True
        case list() | tuple() | set() | frozenset():
            return any(map(too_large, value))
        case dict():
            return any(map(too_large, value.items()))
        case Array() | Series() | Table() | Items() | Opaque():
            return too_large(vars(value))
    return False


def _scaled(value: Any, factor: float) -> Any:
    """Only fractions are scaled: whole numbers are counts or labels."""
    match value:
        case float():
            return value * factor
        case list() | tuple():
            return type(value)(_scaled(item, factor) for item in value)
        case dict():
            return {key: _scaled(item, factor) for key, item in value.items()}
        case Array() | Series():
            return replace(value, items=_scaled(value.items, factor))
        case Table():
            return replace(value, rows=_scaled(value.rows, factor))
    return value


def _at(where: str, text: str) -> str:
    return f"at {where}: {text}" if where else text


def _mismatch(got: Any, expected: Any, where: str) -> str:
    return _at(where, f"got {show(got)}, expected {show(expected)}")


def _first_difference(comparisons: Iterable[Comparison]) -> Comparison:
    """A part that is unclear does not hide a later one that is plainly different."""
    result = SAME
    for found in comparisons:
        if found.likeness == "different":
            return found
        result = found if result.is_same else result
    return result


def _is_unknown(value: Any) -> bool:
    return isinstance(value, Opaque) and value.type not in _KNOWN_BY_TEXT


def shape_of(value: Any) -> tuple[int, ...] | None:
    """Empty for a single value, and None where it is not known."""
    match value:
        case Array() | TooLarge():
            return value.shape or None
        case Table():
            return len(value.index), len(value.columns)
        case Series() | Items():
            return (len(value.items),)
    return (len(value),) if isinstance(value, list | tuple | set | frozenset | dict) else ()


def _as_written(got: Any, expected: Any) -> Any:
    """`got` in the form that YAML has for it."""
    match got, expected:
        case tuple(), list():
            return list(got)
        case Array(shape=()), _:
            return got.items
        case Array() | Series() | Items(), list():
            return got.items
        case Series(), dict() if len(set(map(repr, got.index))) == len(got.index):
            return dict(zip(map(_label, got.index), got.items, strict=True))
        case Table(), dict() if len(set(map(repr, got.columns))) == len(got.columns):
            return {
                _label(name): Series(name, got.index, [row[n] for row in got.rows])
                for n, name in enumerate(got.columns)
            }
        case Table(), [dict(), *_]:
            return [Series(None, got.columns, row) for row in got.rows]
        case Table(), list():
            return got.rows
        case Opaque(), str() if got.type in TIMES:
            return got.text
    return got


def _identity(item: Any) -> str:
    try:
        return repr(item)
    except ValueError:  # An integer with too many digits.
        return str(id(item))


def _label(label: Any) -> Any:
    return label if isinstance(label, str | int | float) else show(label)


@dataclass(frozen=True)
class _Comparer:
    policy: Policy

    def compare(self, got: Any, expected: Any, where: str, *, gaps: bool = False) -> Comparison:
        """With `gaps`, None and NaN both mean a missing value, as they do in pandas."""
        container = self.policy.container
        gaps = gaps or isinstance(got, Series | Table)
        original, got = got, _as_written(got, expected) if container == "written" else got
        if gaps and is_missing(got) and is_missing(expected):
            return SAME
        if isinstance(got, TooLarge) or isinstance(expected, TooLarge):
            return self._by_summary(got, expected, where)
        if container == "any" and (found := self._in_any_container(got, expected, where)):
            return found
        if found := self._by_parts(got, expected, where, gaps):
            return found
        if got is not None and (_is_unknown(got) or _is_unknown(expected)):
            return self._unknown(got, expected, where)
        return (
            SAME
            if same_scalar(got, expected, self.policy)
            else different(_mismatch(original, expected, where))
        )

    def _by_parts(self, got: Any, expected: Any, where: str, gaps: bool) -> Comparison | None:
        """For two containers of one kind."""
        unordered = self.policy.any_order and not where
        match got, expected:
            case (list(), list()) | (tuple(), tuple()) if unordered:
                return self._in_any_order(got, expected, where)
            case (list(), list()) | (tuple(), tuple()):
                return self._in_order(got, expected, where, gaps)
            case set() | frozenset(), set() | frozenset():
                return self._in_any_order(got, expected, where)
            case set() | frozenset(), list() if self.policy.container == "written":
                return self._in_any_order(got, expected, where)
            case dict(), dict():
                return self._by_key(got, expected, where, gaps)
            case Array(), Array() if got.shape != expected.shape:
                return different(_at(where, f"got shape {got.shape}, expected {expected.shape}"))
            case (Array(), Array()) | (Items(), Items()):
                return self.compare(got.items, expected.items, where)
            case (Series(), Series()) | (Table(), Table()) if unordered:
                return compare_frames(got, expected, self.policy, self._alike)
            case Series(), Series():
                return self._fields(got, expected, where, "index", "items")
            case Table(), Table():
                return self._fields(got, expected, where, "columns", "index", "rows")
            case Formula(), Formula():
                pairs = zip(got.samples, expected.samples, strict=False)
                agree = all(cmath.isclose(ours, theirs, abs_tol=1e-12) for ours, theirs in pairs)
                if agree and self.policy.match_form and got.text != expected.text:
                    return unclear(_mismatch(got, expected, where) + ": it is equal, in another form")
                return SAME if agree else different(_mismatch(got, expected, where))
            case Opaque(), Opaque() if got.type == expected.type and got.attributes and expected.attributes:
                return self._by_key(got.attributes, expected.attributes, where, gaps)
        return None

    def _in_any_container(self, got: Any, expected: Any, where: str) -> Comparison | None:
        kinds = isinstance(got, COLLECTIONS), isinstance(expected, COLLECTIONS)
        if not any(kinds) or _is_unknown(got) or _is_unknown(expected):
            return None
        if isinstance(got, dict) and isinstance(expected, dict):
            return None
        if isinstance(got, Array) and isinstance(expected, Array) and got.shape != expected.shape:
            squeezed = [[length for length in array.shape if length != 1] for array in (got, expected)]
            if squeezed[0] or squeezed[1]:
                return None
        if not all(kinds) and {shape_of(got), shape_of(expected)} - {(), (1,), (1, 1)}:
            is_one_row = isinstance(expected, Table) and len(expected.rows) == 1
            if not is_one_row:
                return None
        is_matrix = isinstance(expected, Array) and len(expected.shape) > 1
        policy = self.policy if not where else replace(self.policy, any_order=False, extra_columns=False)
        if is_matrix or isinstance(got, Array | list | tuple):
            policy = replace(policy, extra_columns=policy.extra_columns and not isinstance(expected, Array))
        doubts: list[Comparison] = []
        plainly_alike = lru_cache(maxsize=4096, typed=True)(self._alike)  # A column repeats its cells.

        def alike(ours: Any, theirs: Any) -> bool:
            if type(ours) in _PLAIN and type(theirs) in _PLAIN:
                return bool(ours == theirs) or plainly_alike(ours, theirs)
            found = self.compare(ours, theirs, f"{where}[]", gaps=True)
            doubts.extend([found] if found.likeness == "unclear" else [])
            return found.likeness != "different"

        found = compare_frames(got, expected, policy, alike)
        return doubts[0] if found.is_same and doubts else replace(found, reason=_at(where, found.reason))

    def _alike(self, got: Any, expected: Any) -> bool:
        return self.compare(got, expected, "[]", gaps=True).is_same

    def _unknown(self, got: Any, expected: Any, where: str) -> Comparison:
        """Its text proves nothing. A function or method in place of data was plainly never called."""
        kind = (got if _is_unknown(got) else expected).type
        if not _is_unknown(expected) and kind in ("method", "function", "builtin_function_or_method"):
            return different(
                _at(where, f"got a {kind.rpartition('_')[2]} that is not called, expected {show(expected)}")
            )
        if _is_unknown(got) and got.is_own and not _is_unknown(expected) and self.policy.container != "any":
            return different(_mismatch(got, expected, where))
        return unclear(_at(where, f"a value of type {kind} cannot be compared"))

    def _by_summary(self, got: Any, expected: Any, where: str) -> Comparison:
        shapes = shape_of(got), shape_of(expected)
        if shapes[0] is not None and shapes[1] is not None:
            is_loose = self.policy.container == "any" and shapes[0][:1] == shapes[1][:1]
            if shapes[0] != shapes[1] and not is_loose:
                return different(_mismatch(got, expected, where))
        are_summed = (
            isinstance(got, TooLarge) and isinstance(expected, TooLarge) and got.sums and expected.sums
        )
        if are_summed and (found := compare_sums(got, expected, self.policy)):
            return replace(found, reason=_at(where, found.reason))
        return unclear(f"{_mismatch(got, expected, where)}: it is too large to be compared")

    def _in_order(self, got: Sequence[Any], expected: Sequence[Any], where: str, gaps: bool) -> Comparison:
        if len(got) != len(expected):
            return different(_at(where, f"got a length of {len(got)}, expected {len(expected)}"))
        kinds = list(map(type, got))
        if got == expected and kinds == list(map(type, expected)) and _PLAIN.issuperset(kinds):
            return SAME
        pairs = enumerate(zip(got, expected, strict=True))
        return _first_difference(self.compare(*pair, f"{where}[{n}]", gaps=gaps) for n, pair in pairs)

    def _in_any_order(self, got: Iterable[Any], expected: Iterable[Any], where: str) -> Comparison:
        if any(map(_is_unknown, [*got, *expected])):
            return unclear(_at(where, "it holds values of a type that cannot be compared"))
        # Equal items pair up by their text, so only those that differ in type or rounding are searched for.
        spare: dict[str, list[Any]] = {}
        for item in got:
            spare.setdefault(_identity(item), []).append(item)
        unpaired = []
        for item in expected:
            if equals := spare.get(_identity(item)):
                equals.pop()
            else:
                unpaired.append(item)
        left = [item for key in sorted(spare) for item in spare[key]]
        for item in sorted(unpaired, key=show):
            partner = next(
                (n for n, other in enumerate(left) if self.compare(other, item, "[]").is_same), None
            )
            if partner is None:
                return different(_at(where, f"{show(item)} is missing"))
            del left[partner]
        return different(_at(where, f"{show(left[0])} should not be there")) if left else SAME

    def _by_key(
        self, got: Mapping[Any, Any], expected: Mapping[Any, Any], where: str, gaps: bool
    ) -> Comparison:
        if missing := [key for key in expected if key not in got]:
            return different(_at(where, f"the key {show(missing[0])} is missing"))
        if extra := [key for key in got if key not in expected]:
            return different(_at(where, f"the key {show(extra[0])} should not be there"))
        return _first_difference(
            self.compare(got[key], value, f"{where}[{show(key)}]", gaps=gaps)
            for key, value in expected.items()
        )

    def _fields(self, got: Any, expected: Any, where: str, *fields: str) -> Comparison:
        for_labels = _Comparer(Policy(container=self.policy.container))
        return _first_difference(
            for_labels.compare(getattr(got, name), getattr(expected, name), f"{where}.{name}", gaps=True)
            if name in ("index", "columns")
            else self.compare(getattr(got, name), getattr(expected, name), f"{where}.iloc", gaps=True)
            for name in fields
        )
