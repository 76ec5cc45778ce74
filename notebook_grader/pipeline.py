"""Grades one submission from start to end. Every interface grades through here."""

import logging
from collections.abc import Callable
from functools import partial

from .cancel import Cancel
from .checks.call import RunsChecks
from .errors import CancelledError, GraderError, UsageError
from .readers.notebook_questions import rubric_from_notebook
from .review.reviewer import Reviewer
from .rubric.model import Rubric
from .scoring.findings import Findings
from .scoring.result import Result
from .scoring.score import failed, score
from .submission.model import Submission

log = logging.getLogger(__name__)


def grade_submission(
    submission: Submission,
    rubric: Rubric | None,
    check_runner: RunsChecks,
    reviewer: Reviewer,
    *,
    cancel: Cancel | None = None,
    on_progress: Callable[[Result], None] | None = None,
    on_runs_done: Callable[[Result], None] | None = None,
) -> tuple[Result, Findings | None]:
    """Grade one submission. A fault in its file or in the grader makes it `failed`, never 0.

    `on_progress` gets a result with the questions that are done so far. `on_runs_done` gets the whole
    result of the runs before any model is asked, so a slow model keeps nobody from seeing it.
    """
    try:
        used = rubric or rubric_from_notebook(submission)
        findings = examine(
            submission, used, check_runner, reviewer, cancel or Cancel(), on_progress, on_runs_done
        )
        return score(submission, used, findings), findings
    except Exception as error:
        return failed(submission, rubric, cause_of_failure(error, submission)), None


def examine(
    submission: Submission,
    rubric: Rubric,
    check_runner: RunsChecks,
    reviewer: Reviewer,
    cancel: Cancel,
    on_progress: Callable[[Result], None] | None = None,
    on_runs_done: Callable[[Result], None] | None = None,
) -> Findings:
    """All of grading but the arithmetic, which a gradebook does itself."""

    def report(findings: Findings) -> None:
        if on_progress:
            on_progress(score(submission, rubric, findings, finished=False))

    def run(notebook: Submission) -> Findings:
        findings = check_runner.run_checks(notebook, rubric, cancel, report if on_progress else None)
        if on_runs_done:
            on_runs_done(score(submission, rubric, findings))
        return findings

    findings = run(submission) if on_runs_done else None
    placement = reviewer.place(submission, rubric, cancel)
    if findings is None or placement.submission.pins != submission.pins:
        findings = run(placement.submission)
    matched = placement.submission.model_copy(update={"moved": findings.moved})
    rerun = partial(check_runner.rerun, matched, rubric, cancel)
    return reviewer.review(placement.noted_in(findings), submission, rubric, rerun, cancel)


def cause_of_failure(error: Exception, submission: Submission) -> str:
    """Why the submission is `failed`. An error that concerns more than this submission is raised again."""
    if isinstance(error, CancelledError | UsageError):
        raise error
    if isinstance(error, GraderError):
        return str(error)
    log.error("Grading %s failed", submission.path, exc_info=error)
    return f"The grader failed: {type(error).__name__}: {error}"
