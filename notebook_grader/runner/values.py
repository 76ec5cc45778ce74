"""Values from the student's process, rebuilt as plain data. Nothing is unpickled or evaluated.

None, booleans, numbers (`Fraction` and `Decimal` too), text, bytes, lists, tuples, sets and dicts come
back as themselves; their subclasses and NumPy scalars, as the plain type. All else is a class below.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class Array:
    shape: tuple[int, ...]
    items: list[Any]
    """Nested as `ndarray.tolist()` nests them."""


@dataclass(frozen=True)
class Series:
    name: Any
    index: list[Any]
    items: list[Any]
    index_names: list[Any] = field(default_factory=list, compare=False, repr=False)
    """Of the index's levels, where any has a name."""


@dataclass(frozen=True)
class Table:
    """A data frame. Missing values are None or NaN, and time stamps are ISO text."""

    columns: list[Any]
    index: list[Any]
    rows: list[list[Any]]
    index_names: list[Any] = field(default_factory=list, compare=False, repr=False)

    @cached_property
    def by_column(self) -> list[tuple[Any, ...]]:
        return list(zip(*self.rows, strict=True)) if self.rows else [()] * len(self.columns)


@dataclass(frozen=True)
class Formula:
    """A symbolic expression. Its values at fixed points tell whether two spellings mean the same."""

    text: str
    symbols: list[str] = field(hash=False)
    samples: list[complex] = field(hash=False)


@dataclass(frozen=True)
class Items:
    """A range, generator, dict view, deque or pandas index, with what it yields."""

    type: str
    items: list[Any] = field(hash=False)


@dataclass(frozen=True)
class Opaque:
    """Any other object. The text of a date or time is its ISO form; else its `repr`, less any address."""

    type: str
    text: str
    attributes: dict[str, Any] = field(default_factory=dict, hash=False)
    is_own: bool = field(default=False, compare=False, repr=False)
    """Its class is defined in the notebook."""


@dataclass(frozen=True)
class TooLarge:
    """A value with too many parts to bring back. An array or table leaves a summary of all its cells."""

    type: str
    shape: tuple[int, ...] = ()
    sums: tuple[tuple[float, ...], ...] = field(default=(), repr=False)
    """For each column, its total and then weighted sums of its blocks. Text counts by its checksum."""


def _hashable(value: Any) -> Any:
    try:
        hash(value)
    except TypeError:  # A hashable subclass of list, say.
        return Opaque(type(value).__name__, repr(value))
    return value


def _table(columns: list[Any], index: list[Any], cells: list[list[Any]], names: list[Any]) -> Table:
    """Cells travel by column, which is how data frames hold them."""
    rows = list(map(list, zip(*cells, strict=True))) if cells else [[] for _ in index]
    return Table(columns, index, rows, names)


_BUILDERS: dict[str, Callable[..., Any]] = {
    "int": lambda digits: int(digits, 16),
    "complex": complex,
    "bytes": bytes.fromhex,
    "fraction": lambda top, bottom: Fraction(int(top), int(bottom)),
    "decimal": Decimal,
    "tuple": tuple,
    "set": lambda items: set(map(_hashable, items)),
    "frozenset": lambda items: frozenset(map(_hashable, items)),
    "dict": lambda keys, values: dict(zip(map(_hashable, keys), values, strict=True)),
    "array": lambda shape, items: Array(tuple(shape), items),
    "series": Series,
    "table": _table,
    "items": Items,
    "opaque": Opaque,
    "formula": Formula,
    "large": lambda kind, shape=(), sums=(): TooLarge(kind, tuple(shape), tuple(map(tuple, sums))),
}


def decode(encoded: Any) -> Any:
    """The inverse of the guest's `encode`: a JSON object is `{tag: arguments}`."""
    if isinstance(encoded, list):
        if {list, dict}.isdisjoint(map(type, encoded)):
            return encoded
        return [decode(item) if isinstance(item, list | dict) else item for item in encoded]
    if isinstance(encoded, dict):
        ((tag, arguments),) = encoded.items()
        return _BUILDERS[tag](*decode(arguments))
    return encoded
