"""`ai_rubric`: a written answer or a figure, judged against a stated criterion by a model or a TA."""

import re
from typing import Annotated, Any, ClassVar

from pydantic import StringConstraints

from ...scoring.findings import Criterion, Outcome
from ...submission.comments import descriptive_comments
from ...submission.notebook import read_notebook
from ..blank import is_blank
from ..context import Context
from ..reporting.environment import blocked_reason
from ..reporting.evidence import shorten
from ..reporting.outcomes import how_it_ended
from ..template import Check

_ABOUT_COMMENTS = re.compile(
    r"\b(?:comments|commented|docstrings?|documented|documentation)\b", re.IGNORECASE
)
_OUTPUT_CHARACTERS = 3000


class AiRubric(Check):
    needs_figures: ClassVar[bool] = True
    judged_by_model: ClassVar[bool] = True

    criterion: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    """What earns the points. Students may read it, unless the test is hidden."""
    mark_scheme: str = ""
    """How to mark it, or a model answer. Neither students nor the request for their hint get it."""
    all_or_nothing: bool = False
    """No partial credit."""

    def judge(self, context: Context, prepared: Any) -> Outcome | Criterion:
        prose, code = _prose(context), tuple(s for s in context.segments if s.cell is not None)
        no_code = is_blank(code)
        prompt = context.prompt
        written_in_comments = no_code and descriptive_comments(code, prompt, context.layout.language) > 0
        if no_code and not prose and not written_in_comments:
            if doubt := context.answer.doubt:
                return Outcome(score=None, report=f"No answer was found, but it may be elsewhere. {doubt}")
            return Outcome(score=0, report="Not answered.")
        runs = [run for segment, run in context.runs if segment.cell is not None]
        stopped = [run for run in runs if run.ending != "ok"]
        if stopped and (reason := blocked_reason(context, runs)):
            return Outcome(score=None, report=reason, flags=(reason,))
        endings = "".join(f"\nThe code {how_it_ended(run)}." for run in stopped)
        return Criterion(
            question=context.question_id,
            text=self.criterion,
            mark_scheme=self.mark_scheme,
            all_or_nothing=self.all_or_nothing,
            code=code,
            keeps_comments=written_in_comments or bool(_ABOUT_COMMENTS.search(self.criterion)),
            prose=prose,
            output=shorten("".join(run.output for run in runs) + endings, _OUTPUT_CHARACTERS),
            figures=tuple(figure for run in runs for figure in run.figures),
        )


def _prose(context: Context) -> str:
    if context.question:
        return context.answer.prose.strip()
    cells = read_notebook(context.submission).cells
    return "\n\n".join(cell.source for cell in cells if cell.kind != "code").strip()
