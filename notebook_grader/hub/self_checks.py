"""A student's check: the handout's own tests, with the course's model."""

import asyncio
import logging
import os
import shutil
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

from tornado.web import HTTPError

from ..cancel import Cancel
from ..checks.one_question import OneQuestion
from ..errors import CancelledError
from ..pipeline import grade_submission
from ..rubric.model import Rubric
from ..scoring.result import Result
from ..scoring.score import failed
from ..submission.model import Submission
from ..submission.notebook import read_notebook
from ..web.hub_messages import CheckUpload, SelfCheckAllowance, SelfCheckStatus
from .course import Course
from .disk import write_files
from .metrics import Metrics
from .scheduler import Lane, Scheduler
from .student_view import for_student
from .submissions import submission_in
from .worker_pool import TimedWorkers, WorkerPool

_DAY = timedelta(days=1)
_WAIT_SECONDS = 10
_PENDING = "These points are settled when the course grades your work."
_NOT_RUN = "The course's service could not run this check, so it was not counted. Try again later."
_NO_TESTS = "This assignment has no tests for students. Ask the course's staff to publish it again."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Run:
    assignment: str
    question: str | None
    folder: Path
    result: "asyncio.Future[Result | None]"
    """None once it is cancelled."""
    cancel: Cancel = field(default_factory=Cancel)

    def end(self, result: Result | None) -> None:
        if not self.result.done():
            self.result.set_result(result)


class SelfChecks:
    """Runs one course's checks. A student has one under way, and only their latest is kept, in memory."""

    def __init__(self, course: Course, workers: WorkerPool, scheduler: Scheduler, metrics: Metrics) -> None:
        self._course, self._workers, self._scheduler, self._metrics = course, workers, scheduler, metrics
        self._lane = Lane(course.name, "check")
        metrics.watch(self._lane, scheduler)
        self._latest: dict[str, _Run] = {}
        self._folder = course.folder / "checks"
        shutil.rmtree(self._folder, ignore_errors=True)

    def allowance(self, student: str) -> SelfCheckAllowance:
        most, budget = self._course.settings.checks_per_day, self._course.budget
        made = self._course.database.checks_since(student, datetime.now(UTC) - _DAY)
        dollars = budget.dollars_left
        return SelfCheckAllowance(
            checks_left=max(0, most - len(made)),
            checks_per_day=most,
            next_check_at=made[-most] + _DAY if 0 < most <= len(made) else None,
            model=budget.pays_for_checks,
            dollars_left=None if dollars is None else round(dollars, 2),
        )

    async def start(self, name: str, student: str, upload: CheckUpload, *, counted: bool) -> None:
        if (earlier := self._latest.get(student)) and not earlier.result.done():
            raise HTTPError(429, "Your check of %s is still running. Wait, or cancel it.", earlier.assignment)
        loop = asyncio.get_running_loop()
        run = self._latest[student] = _Run(
            name, upload.question, self._folder / uuid4().hex, loop.create_future()
        )
        try:
            submission, rubric = await asyncio.to_thread(self._admit, run, student, upload, counted=counted)
        except BaseException:
            run.end(None)
            await asyncio.to_thread(shutil.rmtree, run.folder, ignore_errors=True)
            raise

        def task() -> None:
            result = self._outcome(run, submission, rubric)
            shutil.rmtree(run.folder, ignore_errors=True)
            loop.call_soon_threadsafe(run.end, result)

        self._scheduler.add(self._lane, student, run.folder, task)

    async def read(self, name: str, student: str) -> SelfCheckStatus:
        """The student's latest check. It waits a while for the result, so that polling costs little."""
        run = self._latest.get(student)
        if run is None or run.assignment != name:
            raise HTTPError(404, "The service does not know this check. It may have restarted: check again.")
        await asyncio.wait([run.result], timeout=_WAIT_SECONDS)
        if not run.result.done():
            return SelfCheckStatus(result=None)
        return SelfCheckStatus(result=run.result.result(), cancelled=run.result.result() is None)

    async def cancel(self, student: str) -> None:
        """Stop the student's check. It counts against their allowance only if it had started."""
        if run := self._latest.get(student):
            run.cancel.set()
            run.end(None)
            if self._scheduler.discard(self._lane, student, run.folder):
                await asyncio.to_thread(shutil.rmtree, run.folder, ignore_errors=True)

    def _admit(
        self, run: _Run, student: str, upload: CheckUpload, *, counted: bool
    ) -> tuple[Submission, Rubric]:
        if counted and not (allowance := self.allowance(student)).checks_left:
            raise HTTPError(429, "You have used your %d checks for the day.", allowance.checks_per_day)
        published = self._course.published(run.assignment)
        if published.check_rubric is None:
            raise HTTPError(409, _NO_TESTS)
        if run.question is not None and published.check_rubric.question(run.question) is None:
            raise HTTPError(409, "There is no question %s any more. Check the whole notebook.", run.question)
        write_files(run.folder, upload.files)
        submission = submission_in(run.folder, student, upload.notebook, upload.files)
        read_notebook(submission)
        course_files = self._course.assignments[run.assignment].course_files
        given = {name: path for name in course_files if (path := published.handout.get(name))}
        return submission.model_copy(update={"files": submission.files | given}), published.check_rubric

    def _outcome(self, run: _Run, submission: Submission, rubric: Rubric) -> Result | None:
        try:
            result = self._grade(run, submission, rubric)
            self._course.database.put_check(submission.student, datetime.now(UTC))
        except Exception:
            log.exception("A check of %s in %s could not be run", run.assignment, self._course.name)
            return failed(submission, None, _NOT_RUN)
        if result and result.error:
            return result.model_copy(update={"error": result.error.replace(f"{run.folder}{os.sep}", "")})
        return result

    def _grade(self, run: _Run, submission: Submission, rubric: Rubric) -> Result | None:
        start, workers = time.monotonic(), TimedWorkers(self._workers)
        checks = workers if run.question is None else OneQuestion(workers, run.question)
        try:
            with self._course.budget.reviewer(submission.student, for_check=True) as reviewer:
                result, _ = grade_submission(submission, rubric, checks, reviewer, cancel=run.cancel)
        except CancelledError:
            return None
        self._metrics.finished(self._lane, result, time.monotonic() - start)
        return for_student(result.narrowed_to(run.question), rubric, _PENDING)
