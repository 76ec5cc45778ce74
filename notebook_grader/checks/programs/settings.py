"""What a rubric can say about a program."""

import math
from decimal import Decimal
from typing import Literal

from pydantic import Field

from ...analysis.techniques import Technique
from ...compare.output import OutputPolicy
from ...frozen import Frozen
from ...inputs.default_inputs import Sites
from ...inputs.wording import Bounds
from ..context import Context
from ..solution.settings import Scripts


class ProgramSettings(Frozen):
    inputs: Scripts = Field(default=(), max_length=100)
    """Lists of what to type, besides those that are worked out."""
    skip: tuple[str, ...] = ()
    """Cases that are struck out, as `check` shows them."""
    own_data: tuple[str, ...] = ()
    """The solution's variables whose values each student makes up."""
    asks: bool = False
    """The program must ask for its values. Otherwise it may also set them itself."""
    prints: bool = False
    """It must print its result. Otherwise one that only keeps it in a variable waits for a person."""
    lowest: float | None = Field(default=None, allow_inf_nan=False)
    """The lowest number that is valid input."""
    highest: float | None = Field(default=None, allow_inf_nan=False)
    """The highest number that is valid input."""
    negatives: bool = False
    """Negative numbers must be handled as the solution does."""
    validates: Literal["nothing", "numbers", "everything"] = "nothing"
    """The invalid input that must be handled as the solution does: numbers out of range, or letters too."""
    asks_again: bool = False
    """After invalid input it must ask again. Otherwise an error message is enough."""
    repeats: bool = False
    """The program must go round again, and stop, when the solution does."""
    uses: tuple[Technique, ...] = ()
    """The constructs that the program must have."""
    tolerance: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """How far each number may be off. By default, rounding is forgiven."""
    any_order: bool = False
    """A series may be printed in any order."""
    open_ends: tuple[float, ...] = ()
    """Numbers that a series may start or end with, or leave out. For 0 and 1, a person decides."""
    open_length: bool = False
    """A table may have any ten rows or more, and may start with a row for 0."""
    ignores_case: bool = False
    """It must ignore the letter case of its data, as the solution does."""
    same_lines: bool = False
    """A series must be on one line, or on many, as the solution's is."""
    same_rounding: bool = False
    """Numbers that the solution rounds must be rounded."""
    open: bool = False
    """The question leaves room for other programs, so output that differs waits for a person."""
    all_or_nothing: bool = False
    """Any failed case costs all the points."""

    def policy(self, context: Context) -> OutputPolicy:
        shared = self.model_dump(
            include={"tolerance", "any_order", "same_lines", "same_rounding", "open_length"}
        )
        return OutputPolicy(
            context.prompt, open_ends=frozenset(Decimal(str(n)) for n in self.open_ends), **shared
        )

    def sites(self, context: Context) -> Sites:
        low = -math.inf if self.lowest is None else self.lowest
        high = math.inf if self.highest is None else self.highest
        return Sites(context.layout, context.question, Bounds(low, high), signed=self.negatives)
