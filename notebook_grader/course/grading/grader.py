"""Grades one enrolled submission, doing only what its stored findings leave to do."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from ...cancel import Cancel
from ...checks.call import CheckCall, OnFindings, RunsChecks
from ...errors import SubmissionError
from ...pipeline import cause_of_failure, examine
from ...readers.notebook_questions import rubric_from_notebook
from ...review.guidance import Guidance
from ...review.reviewer import Reviewer
from ...review.waiting import waiting_in
from ...rubric.model import Rubric
from ...scoring.findings import Findings, Usage
from ...scoring.result import Result
from ...submission.model import Submission
from ..gradebook.assignment import Assignment
from ..gradebook.fingerprints import grader_version, question_digests
from ..gradebook.records import StoredGrading
from .contents import printable
from .environment import environment_digest
from .guidance import class_guidance, marked_while_pending
from .register import Enrolled
from .unaffected import SkipsUnaffected


@dataclass(frozen=True)
class GradedSubmission:
    enrolled: Enrolled
    grading: StoredGrading
    usage: Usage
    """What was spent on it this time."""

    def store(self, assignment: Assignment) -> Result:
        """Findings that cannot be scored fail this submission, and not the class."""
        submission, content = self.enrolled.hand_in.submission, self.enrolled.content
        try:
            return assignment.store(submission.student, content, self.grading)
        except Exception as error:
            failure = {"findings": None, "error": _shown(cause_of_failure(error, submission), submission)}
            return assignment.store(submission.student, content, self.grading.model_copy(update=failure))


@dataclass
class Grader:
    """Safe to call from several threads, if the check runner is."""

    assignment: Assignment
    rubric: Rubric | None
    """The one that the assignment was opened with."""
    check_runner: RunsChecks
    reviewer: Reviewer
    regrade: bool = False
    """Run even what is unchanged."""
    private: Sequence[Path] = ()
    """Where the class's files are."""

    def __post_init__(self) -> None:
        self._tests = self.assignment.tests
        gradebook = self.assignment.database.path.resolve()
        self._always_private = (*self.private, gradebook, user_cache_path("notebook-grader"))
        self._environment = environment_digest(self.rubric, self._always_private)

    @cached_property
    def _questions(self) -> dict[str, str]:
        return question_digests(self.rubric) if self.rubric else {}

    def grade(self, enrolled: Enrolled, cancel: Cancel) -> Result:
        """Grade it if it needs that, store it, and give its final result."""
        if self.needs_work(enrolled):
            return self.work(enrolled, self.stored(enrolled), cancel, self.guidance(enrolled)).store(
                self.assignment
            )
        return self.assignment.result(enrolled.hand_in.submission.student)

    def needs_work(self, enrolled: Enrolled) -> bool:
        record = self.assignment.record(enrolled.hand_in.submission.student)
        if record.entry.content != enrolled.content:
            return False  # A later attempt has its row.
        stored = self._reusable(record.grading)
        if stored is None or stored.findings is None:
            return True
        findings = stored.findings
        may_be_placed = not stored.placed and not all(findings.cells.values())
        is_open = waiting_in(findings, marked_while_pending(record)) or may_be_placed
        return bool(is_open) and self.reviewer.describe().ready

    def _reusable(self, stored: StoredGrading | None) -> StoredGrading | None:
        if self.regrade or not stored or not stored.findings:
            return None
        is_current = (stored.grader, stored.environment) == (grader_version(), self._environment)
        return stored if is_current and not _may_be_the_machine(stored.findings) else None

    def stored(self, enrolled: Enrolled) -> StoredGrading | None:
        """What an earlier run found, if that still holds for some or all of the tests."""
        return self._reusable(self.assignment.last_grading(enrolled.hand_in.submission.student))

    def guidance(self, enrolled: Enrolled) -> Guidance:
        """What the model should know of the TAs' marks, for this submission."""
        if not self._class_guidance:
            return Guidance()
        record = self.assignment.record(enrolled.hand_in.submission.student)
        return replace(self._class_guidance, marked=marked_while_pending(record))

    @cached_property
    def _class_guidance(self) -> Guidance | None:
        return class_guidance(self.assignment, self.rubric) if self.reviewer.describe().ready else None

    def work(
        self,
        enrolled: Enrolled,
        stored: StoredGrading | None,
        cancel: Cancel,
        guidance: Guidance | None = None,
    ) -> GradedSubmission:
        """It does not touch the gradebook, so it never waits for a commit."""
        hand_in, submission = enrolled.hand_in, enrolled.hand_in.submission
        grading = StoredGrading(
            tests=self._tests,
            questions=self._questions,
            grader=grader_version(),
            environment=self._environment,
        )
        try:
            if hand_in.error:
                raise SubmissionError(hand_in.error)
            rubric = self.rubric or rubric_from_notebook(submission)
        except SubmissionError as error:
            return GradedSubmission(
                enrolled, grading.model_copy(update={"error": _shown(str(error), submission)}), Usage()
            )
        check_runner = self.check_runner
        if stored and stored.tests != self._tests:
            check_runner, stored = SkipsUnaffected(check_runner, stored, self._questions), None
        if stored:
            submission = submission.model_copy(update={"pins": stored.pins})
        recall = _Recall(check_runner, stored)
        guarded = rubric.model_copy(update={"private": (*rubric.private, *self._always_private)})
        reviewer = self.reviewer.guided_by(guidance or Guidance())
        findings, cause = None, None
        try:
            findings = examine(submission, guarded, recall, reviewer, cancel)
        except Exception as error:
            cause = _shown(cause_of_failure(error, submission), submission)
        found = {
            "findings": findings and _after(stored, findings),
            "error": cause,
            "pins": recall.pins,
            # A request to place code that failed leaves a flag.
            "placed": bool(findings and not findings.flags) and self.reviewer.describe().ready,
            "rubric": None if self.rubric else rubric,
        }
        return GradedSubmission(
            enrolled, grading.model_copy(update=found), findings.usage if findings else Usage()
        )


def _shown(error: str, submission: Submission) -> str:
    """Students read it in their feedback, so it does not say where the class lies on this machine."""
    folder = os.path.dirname(submission.path)  # noqa: PTH120 (It is empty for a bare name.)
    return printable(error).replace(folder + os.sep, "") if folder.strip(os.sep) else printable(error)


def _may_be_the_machine(findings: Findings) -> bool:
    """Points are pending for a cause that installing a package or adding a file may have mended."""
    return any(seen.blocked for seen in findings.observations.values()) or any(
        outcome.score is None and outcome.flags and not outcome.criterion and test not in findings.criteria
        for test, outcome in findings.outcomes.items()
    )


def _after(stored: StoredGrading | None, findings: Findings) -> Findings:
    """With what earlier runs spent, and without what they said twice."""
    if stored is None or stored.findings is None:
        return findings
    merged = {
        "usage": stored.findings.usage + findings.usage,
        "flags": tuple(dict.fromkeys(findings.flags)),
        "transcripts": tuple(dict.fromkeys(findings.transcripts)),
    }
    return findings.model_copy(update=merged)


class _Recall(RunsChecks):
    """A check runner for one submission, which runs nothing while the stored findings still hold."""

    def __init__(self, check_runner: RunsChecks, stored: StoredGrading | None) -> None:
        self._check_runner, self._stored = check_runner, stored
        self.pins: dict[int, str] = {}

    def make(self, call: CheckCall, rubric: Rubric, cancel: Cancel, on_findings: OnFindings | None) -> Any:
        if not call.rerun:
            self.pins = call.submission.pins
            if self._stored and self._stored.findings and self._stored.pins == self.pins:
                return self._stored.findings.model_copy(update={"usage": Usage()})
        return self._check_runner.make(call, rubric, cancel, on_findings)
