"""Gathers what the TAs have decided in a gradebook, for the model to follow."""

from collections import defaultdict
from collections.abc import Iterator

from ...errors import SubmissionError, UsageError
from ...locate.answers import locate
from ...review.guidance import Guidance, MarkedAnswer
from ...review.prompt.prompt_injection import steering_in
from ...review.prompt.redact import Redactor
from ...review.prompt.work_text import WorkText
from ...rubric.model import ListedDeduction, Rubric
from ...submission.model import Submission
from ..gradebook.assignment import Assignment
from ..gradebook.decisions import WHOLE, Deduction, ManualGrade
from ..gradebook.final_result import before_lateness
from ..gradebook.records import Record
from ..gradebook.remarks import deductions_of
from ..gradebook.standing_decisions import deductions_in

_EXAMPLES = 3
_LONGEST_EXAMPLE = 1500
_LONGEST_REMARKS = 300


def class_guidance(assignment: Assignment, rubric: Rubric | None) -> Guidance:
    """Each question's deductions, and a few of its answers with different marks, the latest first."""
    lists = assignment.log.find(Deduction, undone_too=True)
    deductions: dict[str, list[ListedDeduction]] = {each.question: [] for each in lists}
    for each in deductions_in(assignment.log):
        deductions[each.question].append(ListedDeduction(share=each.points / each.out_of, text=each.text))
    examples: dict[str, list[MarkedAnswer]] = defaultdict(list)
    tried = set()
    for student, mark in reversed(assignment.log.everyones(ManualGrade)):
        kind = mark.question, mark.points, mark.deductions
        is_wanted = mark.question != WHOLE and len(examples[mark.question]) < _EXAMPLES and kind not in tried
        if rubric and mark.sets_points and is_wanted:
            tried.add(kind)
            examples[mark.question] += _example(assignment, rubric, student, mark)
    return Guidance(deductions, examples)


def marked_while_pending(record: Record) -> frozenset[str]:
    """The questions that a TA settled before any model did. A later verdict would add to their deductions."""
    marks = filter(None, map(record.mark_for, record.marks))
    return frozenset(
        mark.question
        for mark in marks
        if mark.sets_points and mark.basis and mark.basis.lowest < mark.basis.highest
    )


def _example(
    assignment: Assignment, rubric: Rubric, student: str, mark: ManualGrade
) -> Iterator[MarkedAnswer]:
    """Nothing if the mark no longer stands, or the answer is long or addresses the grader."""
    try:
        record = assignment.record(student)
        scored = {each.id: each for each in before_lateness(record, rubric).questions}.get(mark.question)
        if (
            record.mark_for(mark.question) != mark
            or not (scored and scored.max_points)
            or scored.pending_points
        ):
            return
        content = assignment.notebook(student, scored.notebook)
        submission = Submission(student=student, path=record.entry.path, content=content)
        layout = locate(submission, rubric)
    except (UsageError, SubmissionError):
        return
    text = WorkText(submission, rubric, layout.language)
    code = text.code(each for each in layout.segments_of(mark.question) if each.cell in scored.cells)
    prose = layout.answers[mark.question].prose if mark.question in layout.answers else ""
    remarks = " ".join([*(each.text for each in deductions_of(record, mark)), mark.comment])
    # The LMS may know the student by another name than the gradebook does.
    named = Redactor(submission.model_copy(update={"student": record.entry.details.name or student}), rubric)
    answer = named.code(f"{code}\n{text.prose(prose)}".strip())
    if 0 < len(answer) <= _LONGEST_EXAMPLE and not steering_in(answer):
        percent = round(100 * scored.points / scored.max_points)
        yield MarkedAnswer(answer, percent, named.prose(text.prose(remarks)).strip()[:_LONGEST_REMARKS])
