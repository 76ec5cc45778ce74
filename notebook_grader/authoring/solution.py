"""The rubric's solution, as a submission and as the source of its cases."""

from pathlib import Path
from typing import Any

from ..cancel import Cancel
from ..checks.builtin.matches_result import MatchesResult
from ..checks.builtin.matches_solution import MatchesSolution
from ..checks.check_runner import CheckRunner
from ..checks.context import Context
from ..checks.results.draft import drafted_tests
from ..checks.results.prompt import QuestionText
from ..checks.results.reference import reference_for
from ..checks.results.specification import ResultSpecification
from ..checks.solution.suite import Suite
from ..rubric.model import Rubric
from ..submission.model import Submission


def as_submission(solution: Path) -> Submission:
    """It gets only the rubric's files, as a student who hands in a lone notebook does."""
    return Submission(student="solution", path=solution.name, notebook=solution)


def handed_in(content: dict[str, Any]) -> Submission:
    """A notebook that is no file, as if a student had handed it in."""
    return Submission(student="handout", path="handout.ipynb", content=content)


def result_tests(test: MatchesResult, context: Context) -> list[ResultSpecification]:
    """The test itself or, if it names no result, those that are read off the solution."""
    if test.has_subject:
        return [test]
    prompt = QuestionText(context.prompt)
    return [ResultSpecification(**each) for each in drafted_tests(reference_for(context), prompt)]


def suites(
    rubric: Rubric, check_runner: CheckRunner, cancel: Cancel
) -> dict[str, tuple[MatchesSolution, Suite]]:
    """By test id."""
    tests = {
        placed.id: MatchesSolution(**placed.test.parameters)
        for placed in rubric.tests
        if placed.test.type == "matches_solution"
    }
    if not tests:
        return {}
    with check_runner.contexts(handed_in({"cells": []}), rubric, cancel) as contexts:
        return {name: (test, test.suite(contexts[name])) for name, test in tests.items()}
