"""What may differ between two results that count as the same, and what a comparison comes to."""

from dataclasses import dataclass
from typing import Literal

from .likeness import Likeness


@dataclass(frozen=True)
class Policy:
    """By default only rounding error is forgiven."""

    tolerance: float | None = None
    """How far each number may be off."""
    rounding: bool = False
    """The answer's numbers may be rounded, or have single precision."""
    percent: bool = False
    """A percentage may stand for a fraction, and the other way round."""
    either_sign: bool = False
    any_case: bool = False
    """Text may differ in letter case and in the spaces around it."""
    match_form: bool = False
    """A formula with the same values, but written in another way, is unclear and not the same."""
    any_order: bool = False
    """The items of a list, or the rows of a table, may come in any order."""
    container: Literal["exact", "written", "any"] = "exact"
    """
    exact: a list is no tuple.
    written: the expected value comes from YAML, whose lists and mappings also stand for other containers.
    any: the same data in any container, such as a series, a one-column frame or a dict.
    """
    extra_columns: bool = False
    """With any container: a table may have more columns than the expected one."""
    optional_columns: tuple[str, ...] = ()
    """With any container: those of the expected table that may be left out, as long as one stays."""
    sorted_by: tuple[str, ...] = ()
    """With any container: only these columns decide the order of rows, so ties may come in any order."""
    either_direction: bool = False
    """With `sorted_by`: ascending and descending both do."""


@dataclass(frozen=True)
class Comparison:
    likeness: Likeness
    reason: str = ""
    """The first difference, or why there is no verdict."""

    @property
    def is_same(self) -> bool:
        return self.likeness == "same"


EXACT = Policy()
SAME = Comparison("same")


def different(reason: str) -> Comparison:
    return Comparison("different", reason)


def unclear(reason: str) -> Comparison:
    return Comparison("unclear", reason)


def best(*comparisons: Comparison) -> Comparison:
    """Of several readings of an answer, the kindest. The first wins a tie."""
    return min(comparisons, key=lambda found: ("same", "unclear", "different").index(found.likeness))
