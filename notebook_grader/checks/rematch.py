"""Settles doubtful matches by running them: code that passes a question's tests is that question's.

Where running leaves the doubt open, the question loses no points. They are pending.
"""

from collections.abc import Callable, Iterable, Set

from ..locate.cell_names import name_cells
from ..rubric.model import Rubric
from ..scoring.findings import Findings
from ..scoring.result import QuestionResult
from ..scoring.score import score
from ..submission.model import Layout, Submission

_Results = dict[str, QuestionResult]
_Alternative = dict[int, str]
RunTests = Callable[[Submission, Set[str]], Findings]
"""Applies the tests with these ids."""

_MOST_RUNS = 4
"""Each runs the notebook again, with as many alternatives as concern different questions."""
_PASSES = 0.8
"""The share of a question's points that shows code to be its answer. Style may cost the rest."""


def rematch(
    submission: Submission, rubric: Rubric, layout: Layout, findings: Findings, run: RunTests
) -> tuple[Submission, Findings]:
    """Both come back with what trying the alternatives has shown. `findings` are from `layout` itself."""
    if not layout.alternatives:
        return submission, findings
    trials = _Trials(submission, rubric, layout, findings, run)
    ruled_out = trials.tried_for - trials.still_open.keys() - trials.untried
    submission = submission.model_copy(update={"moved": trials.moved, "ruled_out": frozenset(ruled_out)})
    if trials.moved or any(not findings.cells.get(name) for name in ruled_out & findings.doubts.keys()):
        # What has passed on cells that stay where they are would pass again.
        kept = {
            placed.id: outcome
            for placed in rubric.tests
            if placed.question and placed.question not in trials.changed
            if (outcome := findings.outcomes.get(placed.id)) and outcome.score == 100
        }
        again = run(submission, {placed.id for placed in rubric.tests} - kept.keys())
        findings = again.model_copy(update={"outcomes": kept | again.outcomes})
    after = _results(submission, rubric, findings)
    doubts = {name: why for name, why in findings.doubts.items() if name not in ruled_out}
    doubts |= {name: why for name, why in trials.still_open.items() if not _passes(after[name])}
    flags = (*findings.flags, *trials.surprises)
    return submission, findings.model_copy(update={"moved": trials.moved, "doubts": doubts, "flags": flags})


def without_doubtful_losses(findings: Findings, rubric: Rubric) -> Findings:
    """A test that fails on what may be the wrong cells is pending, and keeps its evidence."""
    outcomes, observations = dict(findings.outcomes), dict(findings.observations)
    for placed in rubric.tests if findings.doubts else ():
        doubt, outcome = findings.doubts.get(placed.question or ""), outcomes.get(placed.id)
        if doubt and outcome and outcome.score is not None and outcome.score < 100:
            report = f"The wrong cells may have been tested. {doubt}\n{outcome.report}"
            outcomes[placed.id] = outcome.model_copy(update={"score": None, "report": report})
    for name, doubt in findings.doubts.items():
        if (seen := observations.get(name)) and seen.agreement is not None and seen.agreement < 1:
            observations[name] = seen.model_copy(update={"blocked": seen.blocked or doubt})
    return findings.model_copy(update={"outcomes": outcomes, "observations": observations})


class _Trials:
    def __init__(
        self, submission: Submission, rubric: Rubric, layout: Layout, findings: Findings, run: RunTests
    ) -> None:
        self.moved: _Alternative = {}
        self.changed: set[str] = set()
        """The questions that have got or given up a cell."""
        self.still_open: dict[str, str] = {}
        """By question, why other code may be its answer: it does better there, but not well enough."""
        self.surprises: list[str] = []
        """Flags for the moves that nothing in the notebook pointed to."""
        self.tried_for = {name for alternative in layout.alternatives for name in alternative.values()}
        self._submission, self._rubric, self._run = submission, rubric, run
        self._results = _results(submission, rubric, findings)
        self._doubted = findings.doubts.keys()
        waiting = list(filter(self._may_help, layout.alternatives))
        for _ in range(_MOST_RUNS):
            if batch := self._apart(waiting):
                self._try(batch)
                waiting = [each for each in waiting if each not in batch and self._may_help(each)]
        self.untried = {name for alternative in waiting for name in alternative.values()}

    def _sources(self, alternative: _Alternative) -> set[str]:
        return {
            name for name, result in self._results.items() if not alternative.keys().isdisjoint(result.cells)
        }

    def _concerned(self, alternative: _Alternative) -> set[str]:
        return self._sources(alternative).union(alternative.values())

    def _may_help(self, alternative: _Alternative) -> bool:
        """A question that passes needs no other code, and keeps the only code that it has."""
        targets = [self._results[name] for name in alternative.values()]
        sources = [self._results[name] for name in self._sources(alternative)]
        return (
            self.moved.keys().isdisjoint(alternative)
            and not any(map(_passes, targets))
            and any(_has_lost(each) or each.id in self._doubted for each in targets)
            and not any(_passes(each) and alternative.keys() >= set(each.cells) for each in sources)
        )

    def _apart(self, alternatives: Iterable[_Alternative]) -> list[_Alternative]:
        """The first ones that share no question and no cell, so that one run can try them all."""
        batch, taken = [], set[str | int]()
        for alternative in alternatives:
            own: set[str | int] = {*self._concerned(alternative), *alternative}
            if taken.isdisjoint(own):
                batch.append(alternative)
                taken |= own
        return batch

    def _try(self, batch: list[_Alternative]) -> None:
        concerned = [self._concerned(alternative) for alternative in batch]
        tests = {
            placed.id for placed in self._rubric.tests if any(placed.question in own for own in concerned)
        }
        moved = self.moved | {cell: name for alternative in batch for cell, name in alternative.items()}
        tried = self._submission.model_copy(update={"moved": moved})
        after = _results(tried, self._rubric, self._run(tried, tests))
        for alternative, names in zip(batch, concerned, strict=True):
            targets = set(alternative.values())
            gains = {name: after[name].points - self._results[name].points for name in names}
            # A question that gives up a cell must lose nothing by it, unless two have swapped their cells.
            is_better = sum(gains.values()) > 0 if targets == names else min(gains.values()) >= 0
            if is_better and any(_passes(after[name]) for name in targets):
                self.moved |= alternative
                self.changed |= names
                self.surprises += [
                    f"Running showed that {name_cells([cell])} answers question {name}."
                    for cell, name in alternative.items()
                    if name not in self._doubted
                ]
                self.still_open |= {  # No test could judge its only code, which may answer both questions.
                    name: f"Its answer may be in {name_cells(self._results[name].cells)}."
                    for name in names - targets - self._doubted
                    if self._results[name].pending_points and not after[name].cells
                }
                self._results |= {name: after[name] for name in names}
            elif not any(_passes(self._results[name]) and not _passes(after[name]) for name in names):
                for cell, name in alternative.items():
                    if self._may_do_better(after[name]):
                        self.still_open.setdefault(name, f"Its answer may be in {name_cells([cell])}.")

    def _may_do_better(self, after: QuestionResult) -> bool:
        """Code that no test can judge counts only against a match that was in doubt already."""
        before = self._results[after.id]
        return after.points > before.points or (after.id in self._doubted and after.pending_points > 0)


def _results(submission: Submission, rubric: Rubric, findings: Findings) -> _Results:
    return {question.id: question for question in score(submission, rubric, findings).questions}


def _passes(result: QuestionResult) -> bool:
    return result.points >= _PASSES * result.max_points


def _has_lost(result: QuestionResult) -> bool:
    return result.points + result.pending_points < _PASSES * result.max_points
