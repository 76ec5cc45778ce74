"""`check`: measures a rubric with its solution, the blank handout and mutants of the solution."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..cancel import Cancel
from ..checks.blank import is_blank
from ..checks.check_runner import CheckRunner
from ..checks.registry import check_types
from ..locate.answers import locate
from ..pipeline import grade_submission
from ..review.reviewer import Reviewer
from ..rubric.model import Rubric
from ..scoring.result import Result
from ..submission.model import Submission
from .answered import other_submission
from .cases import shown_cases
from .describe import describe
from .files import put
from .handout import HandoutNotebook, make_handout
from .mutation import Mutations, mutate
from .report import MeasuredQuestion, Report
from .results import GradedTest, graded_by_running, graded_tests, points_text
from .solution import as_submission
from .unstated import unstated

MUTANTS = 6
"""For each question, by default."""
_BY_TEXT = (
    "Outside Python, the standard review gives points only to answers that show the solution's very text and "
    "figures. Others go to a model or a TA, unless you test them with `expect_value` or `run_code`."
)


def check(
    rubric: Rubric, check_runner: CheckRunner, reviewer: Reviewer, cancel: Cancel, *, mutants: int = MUTANTS
) -> Report:
    cases, notes = shown_cases(rubric, check_runner, cancel)
    handout = None if rubric.handouts else make_handout(rubric, check_runner, cancel)
    facts, problems, by_running = list[str](), list[str](), list[Result]()
    if answers := _answers(rubric):
        solution, _ = grade_submission(
            answers, rubric, check_runner, reviewer, cancel=cancel, on_runs_done=by_running.append
        )
        facts.append(_marks("The solution", solution))
        problems += _solution_problems("The solution", solution)
        notes += solution.flags
        has_code = any(each.test.type == "review" for each in graded_tests(solution))
        (problems if has_code and not solution.points else notes).extend(_unsettled(solution))
    else:
        notes.append("There is no `solution`, so nothing shows that full marks can be earned.")
    with TemporaryDirectory() as folder:
        blank = graded_by_running(_blank(rubric, handout, Path(folder)), rubric, check_runner, cancel)
    facts.append(_marks("The blank handout", blank))
    problems += _blank_problems(blank)
    mutations: dict[str, Mutations] = {}
    if handout and rubric.solution:
        problems += _other_solution_problems(rubric, handout, check_runner, cancel)
        mutations = {} if problems else mutate(rubric, handout, check_runner, cancel, mutants)
    tests = [each for result in by_running[-1:] for each in graded_tests(result) if each.category == "base"]
    questions = tuple(
        MeasuredQuestion(
            **dict(each),
            settled=_settled([test for test in tests if test.question == each.id]),
            unstated=tuple(unstated(each.id, rubric, handout)) if handout and each.id else (),
            mutants=mutations.get(each.id or "", Mutations()).tried,
            survivors=tuple(mutations.get(each.id or "", Mutations()).survivors),
        )
        for each in describe(rubric)
    )
    settled = _settled(tests)
    by_text = handout and handout.language != "python" and any(each.test.type == "review" for each in tests)
    if by_text:
        notes.append(_BY_TEXT)
    elif settled is not None:
        facts.append(f"Running settles {settled:.0%} of the points.")
    if tried := sum(question.mutants for question in questions):
        survived = sum(len(question.survivors) for question in questions)
        facts.append(
            f"Of {tried} copies of the solution with one small change, {survived} still earn full marks."
        )
    return Report(
        summary=_summary(problems, 0 if by_text else settled),
        facts=tuple(facts),
        problems=tuple(dict.fromkeys(problems)),
        notes=tuple(notes),
        questions=questions,
        settled=settled,
        tests=tuple(cases),
    )


def _summary(problems: Sequence[str], settled: float | None) -> str:
    if problems:
        return "The rubric needs work."
    if settled is None:
        return "The rubric loads, but nothing has proven it."
    return (
        "The rubric is ready."
        if settled == 1
        else "The rubric works, but part of it waits for a model or a TA."
    )


def _settled(tests: Sequence[GradedTest]) -> float | None:
    total = sum(each.test.max_points for each in tests)
    waiting = sum(each.test.max_points for each in tests if each.test.score is None)
    return 1 - waiting / total if total else None


def _unsettled(result: Result) -> Iterator[str]:
    """Why points wait, and what to do about it."""
    reasons = {
        "ai_rubric": "words are judged by a model or a TA",
        "review": "the standard review has no test of the result. Add one, or a model or a TA must judge",
    }
    for kind, reason in reasons.items():
        waiting = (
            each for each in graded_tests(result) if each.test.score is None and each.test.type == kind
        )
        if places := ", ".join(dict.fromkeys(each.place for each in waiting)):
            yield f"Running cannot settle {places}: {reason}."


def _answers(rubric: Rubric) -> Submission | None:
    """The notebooks of an nbgrader or Otter assignment are their own solution."""
    if rubric.solution:
        return as_submission(rubric.solution)
    if not (rubric.handouts and rubric.path):
        return None
    paths = [rubric.path / each.name for each in rubric.handouts] if rubric.path.is_dir() else [rubric.path]
    return _together(paths) if all(path.suffix == ".ipynb" and path.is_file() for path in paths) else None


def _blank(rubric: Rubric, made: HandoutNotebook | None, folder: Path) -> Submission:
    contents = {"handout.ipynb": made.content()} if made else {}
    for handout in rubric.handouts:
        cells = [{"cell_type": cell.kind, "source": cell.source, "id": cell.id} for cell in handout.cells]
        kernel = {"name": handout.kernel, "language": handout.language}
        contents[Path(handout.name).name] = {"cells": cells, "metadata": {"kernelspec": kernel}}
    for name, content in contents.items():
        put(folder / name, json.dumps(content))
    return _together([folder / name for name in contents])


def _together(paths: list[Path]) -> Submission:
    return as_submission(paths[0]).model_copy(update={"other_notebooks": tuple(paths[1:])})


def _marks(who: str, result: Result) -> str:
    if result.points is None:
        return f"{who} cannot be graded."
    pending = f", and {points_text(result.pending_points)} are pending" if result.pending_points else ""
    return f"{who} earns {points_text(result.points)} of {result.max_points:g} points{pending}."


def _solution_problems(who: str, result: Result, questions: Sequence[str] = ()) -> Iterator[str]:
    if result.error:
        yield f"{who}: {result.error}"
    for each in (each for each in graded_tests(result) if not questions or each.question in questions):
        test = each.test
        if test.score is not None and test.score < 100:
            yield f"{who} loses points in {each.place} ({test.name}): {test.report}"
        elif test.score is None and not check_types()[test.type].judged_by_model:
            yield f"{who} cannot be judged in {each.place} ({test.name}): {test.report}"


def _other_solution_problems(
    rubric: Rubric, handout: HandoutNotebook, check_runner: CheckRunner, cancel: Cancel
) -> Iterator[str]:
    """A notebook of other answers need not answer every question."""
    for other in rubric.other_solutions:
        submission = other_submission(other, handout)
        layout = locate(submission, rubric)
        answered = [each.id for each in rubric.questions if not is_blank(layout.segments_of(each.id))]
        result = graded_by_running(submission, rubric, check_runner, cancel)
        yield from _solution_problems(other.name, result, [other.question] if other.question else answered)


def _blank_problems(result: Result) -> Iterator[str]:
    if result.error:
        yield f"The blank handout: {result.error}"
    for each in graded_tests(result):
        if each.category != "penalty" and each.test.score:
            yield f"The blank handout earns points in {each.place} ({each.test.name}): {each.test.report}"
