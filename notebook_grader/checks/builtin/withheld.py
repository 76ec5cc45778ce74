"""`withheld`: keeps the place and the weight of a test that students do not get."""

from typing import Any, ClassVar

from ...scoring.findings import UNANSWERED, Outcome
from ..context import Context
from ..template import Check


class Withheld(Check):
    """Stands for a hidden test in a released rubric. Its points are pending."""

    needs_runner: ClassVar[bool] = False

    def judge(self, context: Context, prepared: Any) -> Outcome:
        if context.is_blank and not context.answer.prose and not context.answer.doubt:
            return Outcome(score=0, report=UNANSWERED) if context.question else _LATER
        return _LATER


_LATER = Outcome(score=None, report="This is checked only when the course grades your work.")
