import pytest

from notebook_grader.authoring.draft import draft
from notebook_grader.cancel import Cancel
from notebook_grader.checks.check_runner import CheckRunner
from notebook_grader.pipeline import grade_submission
from notebook_grader.readers.load import load_rubric
from notebook_grader.review.reviewer import Reviewer
from tests.notebooks import markdown, submission, write_notebook


class Assignment:
    """A solution with the rubric that `init` drafts from it. Each question is a prompt and its code."""

    def __init__(self, folder, runner, given, questions):
        self._given, self._prompts = given, [prompt for prompt, _ in questions]
        self._check_runner, self.path = CheckRunner(runner), folder / "rubric.yaml"
        solution = write_notebook(folder / "solution.ipynb", *self._cells([code for _, code in questions]))
        draft(solution, self.path, self._check_runner, Cancel(), overwrite=True)
        self.rubric = load_rubric(self.path)

    def _cells(self, answers):
        cells = [self._given]
        for number, (prompt, answer) in enumerate(zip(self._prompts, answers, strict=True), 1):
            cells += [
                markdown(f"## Question {number}\n{prompt}"),
                *([answer] if isinstance(answer, str | dict) else answer),
            ]
        return cells

    def questions(self, *answers):
        handed_in = submission(*self._cells(answers))
        result, _ = grade_submission(handed_in, self.rubric, self._check_runner, Reviewer("none"))
        assert result.error is None
        return result.questions

    def points(self, *answers):
        """Out of 10 for each question, or None where any are pending."""
        return [None if each.pending_points else round(each.points, 2) for each in self.questions(*answers)]

    def assert_marks(self, marks):
        """For an assignment of one question: the points of each answer."""
        assert {answer: self.points(answer)[0] for answer in marks} == marks


@pytest.fixture
def assignment(tmp_path, runner):
    return lambda given, *questions: Assignment(tmp_path, runner, given, questions)
