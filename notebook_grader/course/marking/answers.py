"""One student's answer as a marker sees it: the work, its result, and the marks so far."""

from collections.abc import Callable, Iterator
from typing import Any

from ...frozen import Frozen
from ...review.prompt.redact import Redactor
from ...rubric.model import Rubric
from ...scoring.result import Result
from ...submission.model import Submission
from ..gradebook.assignment import Assignment
from ..gradebook.decisions import CodeComment, Deduction, ManualGrade
from ..gradebook.final_result import final_result, rubric_of
from ..gradebook.records import Record, Row
from .deductions import listed
from .marks import flags_and_worth
from .mistakes import Failure, failures_of
from .shown_work import ShownWork, shown_work

_MAY_HOLD_A_NAME = {
    "text",
    "source",
    "output",
    "got",
    "message",
    "feedback",
    "report",
    "flags",
    "code",
    "comment",
    "reply",
}


class ComparedResult(Frozen):
    """What an answer really gave when it was run, and what the solution gives."""

    got: str
    got_figures: tuple[str, ...]
    """PNG images in base64."""
    expected: str
    expected_figures: tuple[str, ...]


class Marking(Frozen):
    """All that is needed to mark one question of one student, or their total."""

    row: Row
    question: str
    result: Result
    work: ShownWork
    out_of: float | None
    """None when there is nothing that a mark could be given for."""
    criteria: tuple[str, ...]
    """What the rubric asks a person or a model to judge, with its mark scheme."""
    results: tuple[ComparedResult, ...]
    """For each of its pending tests that has either."""
    marks: tuple[ManualGrade, ...]
    """The oldest first."""
    mark: ManualGrade | None
    """The last of them, unless it was given to another answer."""
    deductions: tuple[Deduction, ...]
    """The question's list."""
    comments: tuple[CodeComment, ...]
    failures: tuple[Failure, ...]


def marking_of(
    assignment: Assignment, student: str, question: str, *, whole_notebook: bool, anonymous: bool
) -> Marking:
    """With `anonymous`, the student's name is taken out of their work and of what is said about it."""
    with assignment.database.reading():
        record, row = assignment.record(student), assignment.row(student)
        rubric = rubric_of(record, assignment.rubric)
        result = final_result(record, rubric)
        scored = next((each for each in result.questions if each.id == question), None)
        content = assignment.notebook(student, scored.notebook if scored else None)
        marks = tuple(mark for mark in assignment.history(student) if mark.question == question)
        can_mark = rubric and (not question or rubric.question(question))
        out_of = flags_and_worth(assignment, record, question)[1] if can_mark else None
        deductions = listed(assignment, question, out_of) if question and out_of else []
    findings = record.grading and record.grading.findings
    criteria = findings.criteria.values() if findings else ()
    marking = Marking(
        row=row,
        question=question,
        result=result,
        work=shown_work(record, content, rubric, None if whole_notebook else scored),
        out_of=out_of,
        criteria=tuple(
            f"{each.text}\nMark scheme: {each.mark_scheme}" if each.mark_scheme else each.text
            for each in criteria
            if (each.question or "") == question
        ),
        results=tuple(dict.fromkeys(_results(record, rubric, question))),
        marks=marks,
        mark=record.mark_for(question),
        deductions=tuple(deductions),
        comments=tuple(each for each in record.comments if each.question == question),
        failures=tuple(failures_of(record, rubric).get(question, ())),
    )
    return _without_name(marking, rubric) if anonymous else marking


def _results(record: Record, rubric: Rubric | None, question: str) -> Iterator[ComparedResult]:
    findings = record.grading.findings if record.grading else None
    if not findings or not rubric:
        return
    for test in (each.id for each in rubric.tests if (each.question or "") == question):
        outcome = findings.outcomes.get(test)
        if outcome and outcome.score is not None:
            continue
        criterion = findings.criteria.get(test) or (outcome.criterion if outcome else None)
        runs = outcome.evidence[:1] if outcome else ()
        found = (
            [(criterion.output, criterion.figures, criterion.expected, criterion.expected_figures)]
            if criterion
            else []
        )
        found += [
            (
                run.got or run.output,
                tuple(filter(None, [run.got_figure])),
                run.expected or "",
                tuple(filter(None, [run.expected_figure])),
            )
            for run in runs
        ]
        # The first that shows the solution's side, if any does.
        found.sort(key=lambda each: not (each[2] or each[3]))
        for got, figures, expected, expected_figures in filter(any, found[:1]):
            yield ComparedResult(
                got=got, got_figures=figures, expected=expected, expected_figures=expected_figures
            )


def name_hider(row: Row, rubric: Rubric | None) -> Callable[[str], str]:
    """A function that takes this student's name and file name out of a text."""
    names = [
        Redactor(Submission(student=name, path=row.path), rubric)
        for name in dict.fromkeys((row.details.name or row.student, row.student))
    ]

    def hide(text: str) -> str:
        for name in names:
            text = name.prose(text)
        return text

    return hide


def _without_name(marking: Marking, rubric: Rubric | None) -> Marking:
    hide = name_hider(marking.row, rubric)
    result = marking.result
    shown = _rewritten(
        marking.model_dump(include={"result", "work", "failures", "results", "comments"}), hide
    )
    shown["result"].update(
        error=result.error and hide(result.error),
        pending_reason=result.pending_reason and hide(result.pending_reason),
    )
    return Marking.model_validate(dict(marking) | shown)


def _rewritten(value: Any, hide: Callable[[str], str], field: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _rewritten(each, hide, key) for key, each in value.items()}
    if isinstance(value, tuple):
        return tuple(_rewritten(each, hide, field) for each in value)
    return hide(value) if isinstance(value, str) and field in _MAY_HOLD_A_NAME else value
