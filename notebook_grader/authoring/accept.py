"""Makes the rubric accept a student's answer, by adding its code to the question's `also_accept`."""

import ast
from collections.abc import Sequence
from typing import Any

from ..analysis.comment_parser import code_of
from ..analysis.scopes import changed_names, defined_names, needed_names
from ..cancel import Cancel
from ..checks.blank import is_blank
from ..checks.check_runner import CheckRunner
from ..checks.execution import span
from ..checks.other_solutions import FROM_THE_SOLUTION
from ..errors import UsageError
from ..inputs.definitions import statements_of
from ..locate.answers import locate
from ..readers.load import load_rubric
from ..rubric.model import Rubric
from ..submission.model import Layout, Submission
from .handout import make_handout
from .report import Report
from .results import graded_by_running, graded_tests
from .rubric_edits import add_to_question
from .solution import as_submission, handed_in


def accept(
    rubric: Rubric, notebook: dict[str, Any] | None, question: str, check_runner: CheckRunner, cancel: Cancel
) -> Report:
    """The rubric changes only if the answer then earns its points, and a blank one still earns none."""
    path = rubric.path
    if not (
        path
        and rubric.solution
        and any(_is_compared(p.test.type, p.question, question) for p in rubric.tests)
    ):
        raise UsageError(f"No test of question {question} compares with a solution. Give a mark instead.")
    submission = handed_in(notebook or {"cells": []})
    layout = locate(submission, rubric)
    if is_blank(segments := layout.segments_of(question)):
        raise UsageError(f"That student has no code for question {question}.")
    if not _shortfalls(submission, rubric, question, check_runner, cancel):
        raise UsageError(f"That answer to question {question} is accepted already.")
    # Comments may hold the student's name.
    code = "\n".join(code_of(segment.source, layout.language) for segment in segments).strip("\n")
    setup = _own_setup(layout, locate(as_submission(rubric.solution), rubric), question)
    before = path.read_bytes()
    add_to_question(path, question, "also_accept", {"setup": setup, "code": code} if setup else code)
    try:
        changed = load_rubric(path)
        if reports := _shortfalls(submission, changed, question, check_runner, cancel):
            raise UsageError(
                f"That answer gives nothing to compare others with. {reports[0]} Give a mark instead."
            )
        blank = handed_in(make_handout(changed, check_runner, cancel).content())
        if not _shortfalls(blank, changed, question, check_runner, cancel):
            raise UsageError(
                "With that answer accepted, the blank handout would earn points. Give a mark instead."
            )
    except BaseException:
        path.write_bytes(before)
        raise
    summary = f"Question {question} now accepts that answer too. It is under `also_accept` in {path}."
    return Report(summary=summary, written=(str(path),))


def _is_compared(kind: str, own: str | None, question: str) -> bool:
    return own == question and kind in FROM_THE_SOLUTION


def _shortfalls(
    submission: Submission, rubric: Rubric, question: str, check_runner: CheckRunner, cancel: Cancel
) -> list[str]:
    result = graded_by_running(submission, rubric, check_runner, cancel)
    own = (
        each.test for each in graded_tests(result) if _is_compared(each.test.type, each.question, question)
    )
    return [result.error] if result.error else [test.report for test in own if test.score != 100]


def _own_setup(student: Layout, solution: Layout, question: str) -> str:
    """The student's earlier statements that the answer needs, for names that the solution does not have."""
    earlier, given = (statements_of(each.segments[: span(each, question)[0]]) for each in (student, solution))
    known = {name for statement in given for name in defined_names(statement)}
    needed = _needs(statements_of(student.segments_of(question))) - known
    kept: list[ast.stmt] = []
    for statement in reversed(earlier):
        if (defined_names(statement) | changed_names(statement)) & needed:
            kept.insert(0, statement)
            needed |= needed_names(statement) - known
    return "\n".join(map(ast.unparse, kept))


def _needs(answer: Sequence[ast.stmt]) -> set[str]:
    needed, own = set[str](), set[str]()
    for statement in answer:
        needed |= needed_names(statement) - own
        own |= defined_names(statement)
    return needed
