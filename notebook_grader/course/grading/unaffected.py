"""After an edit to some questions' tests, keeps what was found for the other questions."""

from collections.abc import Set
from dataclasses import dataclass, replace
from typing import Any

from ...cancel import Cancel
from ...checks.call import CheckCall, OnFindings, RunsChecks
from ...rubric.model import Rubric
from ...scoring.findings import Findings
from ..gradebook.records import StoredGrading


@dataclass(frozen=True)
class SkipsUnaffected(RunsChecks):
    """A check runner for one submission, which was graded under other tests."""

    check_runner: RunsChecks
    earlier: StoredGrading
    digests: dict[str, str]
    """The present `StoredGrading.questions`."""

    def make(self, call: CheckCall, rubric: Rubric, cancel: Cancel, on_findings: OnFindings | None) -> Any:
        old = self.earlier.findings
        if call.rerun or old is None or call.submission.pins != self.earlier.pins:
            return self.check_runner.make(call, rubric, cancel, on_findings)
        same = {question for question, digest in self.digests.items() & self.earlier.questions.items()}
        # A model's verdict is mixed into the findings. Those questions run, and get it from its cache.
        same -= {question for transcript in old.transcripts for question in (*transcript.questions, "")}
        tests = frozenset(placed.id for placed in rubric.tests if (placed.question or "") in same)
        partly = replace(call, known=tests, moved=old.moved)
        new: Findings = self.check_runner.make(partly, rubric, cancel, on_findings)
        found = new.outcomes.keys() | new.criteria.keys()
        if not tests or found & tests or new.observations.keys() & same:  # It had to run them all.
            return new
        if new.cells != old.cells:  # The names in a test help to find its answer.
            return self.check_runner.make(call, rubric, cancel, on_findings)
        kept = {
            "moved": old.moved,
            "flags": old.flags if old.moved else new.flags,  # A move may have been flagged.
            "doubts": _only(old.doubts, same) | _only(new.doubts, new.doubts.keys() - same),
            "outcomes": _only(old.outcomes, tests) | new.outcomes,
            "criteria": _only(old.criteria, tests) | new.criteria,
            "observations": _only(old.observations, same) | new.observations,
            "runner": new.runner or old.runner,
        }
        return new.model_copy(update=kept)


def _only(found: dict[str, Any], keys: Set[str]) -> dict[str, Any]:
    return {key: each for key, each in found.items() if key in keys}
