"""What TAs have decided so far, which the model's marks should follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..rubric.model import ListedDeduction


@dataclass(frozen=True)
class MarkedAnswer:
    """Another student's answer, without their name, and the mark that a TA gave or confirmed."""

    answer: str
    percent: int
    remarks: str = ""


@dataclass(frozen=True)
class Guidance:
    """Both mappings are by question id."""

    deductions: Mapping[str, Sequence[ListedDeduction]] = field(default_factory=dict)
    """The TAs' lists, which start as the rubric's and stand in for them."""
    examples: Mapping[str, Sequence[MarkedAnswer]] = field(default_factory=dict)
    marked: frozenset[str] = frozenset()
    """The questions of this submission that a TA has settled, and that are therefore not sent."""
