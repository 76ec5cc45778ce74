"""The class run. The command line, the server and the hub all grade a class through `grade_class`."""

import os
import queue
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from ...cancel import Cancel
from ...frozen import Frozen
from ...review.estimate import Estimate
from ...review.reviewer import Reviewer
from ...rubric.model import Rubric
from ...scoring.findings import Usage
from ...scoring.result import Result
from ..gradebook.assignment import Assignment
from ..gradebook.database import GradebookError
from ..hand_in import HandIn
from ..marking.rubric_deductions import list_rubric_deductions
from ..workers.base import Workers
from .grader import GradedSubmission, Grader
from .register import Enrolled, enrol

_QUEUED = 16
"""Work that is ready for the threads while results are being committed."""
_STUDENTS_NAMED = 5
_CLASHES = {
    "passed over": "Not graded, since the gradebook holds a later attempt: {}. If that came from the wrong "
    'download, grade this one with --regrade, or with "Rerun all" in the class view.',
    "replaced": "This download replaces other work, and may be the older: {}. If so, grade the newer.",
}


class ClassProgress(Frozen):
    total: int
    unchanged: int
    """Those whose result comes from the gradebook."""
    done: int = 0
    failed: int = 0
    estimate: Estimate | None = None
    usage: Usage = Usage()
    """What this run has spent."""
    notes: tuple[str, ...] = ()
    """What the TA should know of the run, such as work that was passed over. They may name students."""


OnProgress = Callable[[ClassProgress, Result | None], None]


def grade_class(
    hand_ins: Sequence[HandIn],
    rubric: Rubric | None,
    assignment: Assignment,
    workers: Workers,
    reviewer: Reviewer,
    *,
    cancel: Cancel | None = None,
    on_progress: OnProgress | None = None,
    regrade: bool = False,
    notes: Sequence[str] = (),
) -> ClassProgress:
    """Grade what needs it, and store each result as it comes. Run it again to resume.

    `assignment` was opened with `rubric`. `on_progress` is called on the caller's thread: once before
    anything is run or sent, without a result, and then with each final result once it is stored.
    """
    cancel = cancel or Cancel()
    report = on_progress or (lambda progress, result: None)
    if rubric:
        list_rubric_deductions(assignment, rubric)
    grader = Grader(assignment, rubric, workers, reviewer, regrade, _folders_of(hand_ins))
    to_do: deque[Enrolled] = deque()
    unchanged = []
    everyone = enrol(assignment, hand_ins, cancel, even_earlier=regrade)
    for enrolled in everyone:
        if grader.needs_work(enrolled):
            to_do.append(enrolled)
        else:
            unchanged.append(enrolled.hand_in.submission.student)
    readable = [each.hand_in.submission for each in to_do if not each.hand_in.error]
    progress = ClassProgress(
        total=len(to_do) + len(unchanged),
        unchanged=len(unchanged),
        estimate=reviewer.estimate(rubric, readable) if readable else None,
        notes=(*notes, *_clashes(everyone)),
    )
    report(progress, None)

    def finished(result: Result, usage: Usage) -> None:
        nonlocal progress
        counts = {"done": progress.done + 1, "failed": progress.failed + (result.status == "failed")}
        progress = progress.model_copy(update={**counts, "usage": progress.usage + usage})
        report(progress, result)

    for student in unchanged:
        cancel.check()
        finished(assignment.result(student), Usage())
    _work_through(to_do, grader, workers.threads_for(reviewer), cancel, finished)
    return progress


def _clashes(everyone: Sequence[Enrolled]) -> Iterator[str]:
    """Where a download and the gradebook disagree on a student's work, one of them may be the wrong one."""
    for change, note in _CLASHES.items():
        if students := [each.hand_in.submission.student for each in everyone if each.change == change]:
            more = len(students) - _STUDENTS_NAMED
            yield note.format(
                ", ".join(students[:_STUDENTS_NAMED]) + (f" and {more:,} more" if more > 0 else "")
            )


def _folders_of(hand_ins: Sequence[HandIn]) -> list[Path]:
    """The folder that holds them all."""
    folders = {each.submission.notebook.absolute().parent for each in hand_ins if each.submission.notebook}
    return [Path(os.path.commonpath(sorted(folders)))] if folders else []


def _work_through(
    to_do: deque[Enrolled],
    grader: Grader,
    width: int,
    cancel: Cancel,
    finished: Callable[[Result, Usage], None],
) -> None:
    ended: queue.SimpleQueue[Future[GradedSubmission]] = queue.SimpleQueue()
    under_way = 0
    stop = Cancel()  # The caller's is theirs to set.
    threads = ThreadPoolExecutor(width, thread_name_prefix="notebook-grader")
    try:
        while to_do or under_way:
            cancel.check()
            while to_do and under_way < 2 * width + _QUEUED:
                enrolled = to_do.popleft()
                stored, guidance = grader.stored(enrolled), grader.guidance(enrolled)
                threads.submit(grader.work, enrolled, stored, stop, guidance).add_done_callback(ended.put)
                under_way += 1
            with suppress(queue.Empty):
                batch = [ended.get(timeout=0.1), *_drain(ended)]
                under_way -= len(batch)
                _store(batch, grader.assignment, finished)
    except BaseException as error:
        stop.set()
        threads.shutdown(cancel_futures=True)
        done = [each for each in _drain(ended) if not each.cancelled() and not each.exception()]
        if done and not isinstance(error, GradebookError):
            _store(done, grader.assignment, finished)
        raise
    threads.shutdown()


def _drain(ended: queue.SimpleQueue[Future[GradedSubmission]]) -> list[Future[GradedSubmission]]:
    return [ended.get() for _ in range(ended.qsize())]


def _store(
    batch: Sequence[Future[GradedSubmission]],
    assignment: Assignment,
    finished: Callable[[Result, Usage], None],
) -> None:
    """All that has ended shares one commit, so a slow disk does not set the pace."""
    graded = [each.result() for each in batch if not each.exception()]
    with assignment.database.writing():
        results = [each.store(assignment) for each in graded]
    for each, result in zip(graded, results, strict=True):
        finished(result, each.usage)
    for future in batch:
        future.result()
