"""A request to run a submission, as one object that can be passed along or sent to another process."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..cancel import Cancel
from ..rubric.model import Rubric
from ..scoring.findings import Evidence, Findings
from ..submission.model import Submission

OnFindings = Callable[[Findings], None]


@dataclass(frozen=True)
class CheckCall:
    """The rubric is not part of it, as a worker is sent that only once."""

    submission: Submission
    rerun: tuple[str | None, tuple[str, ...]] | None = None
    """A question, and the inputs to run its cells on. Without them, the rubric's tests are applied."""
    only: frozenset[str] | None = None
    """The ids of the tests to apply. By default, all."""
    known: frozenset[str] = frozenset()
    """The ids of tests whose findings the caller has. They are left out where no other test needs them."""
    moved: dict[int, str] = field(default_factory=dict)
    """The `Findings.moved` that go with the known tests."""


class RunsChecks(ABC):
    """The check runner, or something that passes calls on to it. A subclass only has to define `make`."""

    @abstractmethod
    def make(self, call: CheckCall, rubric: Rubric, cancel: Cancel, on_findings: OnFindings | None) -> Any:
        """Return the `Evidence` of a rerun, and else the `Findings`."""

    def run_checks(
        self, submission: Submission, rubric: Rubric, cancel: Cancel, on_findings: OnFindings | None = None
    ) -> Findings:
        """Apply the rubric's tests. `on_findings` gets all that is known so far, after each question."""
        findings: Findings = self.make(CheckCall(submission), rubric, cancel, on_findings)
        return findings

    def rerun(
        self,
        submission: Submission,
        rubric: Rubric,
        cancel: Cancel,
        question: str | None,
        inputs: Sequence[str],
    ) -> Evidence:
        """Run one question's cells on other inputs."""
        evidence: Evidence = self.make(CheckCall(submission, (question, tuple(inputs))), rubric, cancel, None)
        return evidence
