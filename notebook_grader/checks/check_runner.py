"""Finds a submission's answers, runs them and applies the rubric's tests."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from ..cancel import Cancel
from ..errors import RunnerError
from ..locate.answers import locate
from ..locate.handout.align import blank_layout
from ..rubric.criteria import PlacedTest
from ..rubric.handout import Handout
from ..rubric.model import Rubric
from ..runner.runner import Runner
from ..runner.steps import scripted
from ..scoring.findings import Criterion, Evidence, Findings, Observation, Outcome
from ..submission.model import Layout, Submission
from ..submission.notebook_set import file_name, notebook_set
from .call import CheckCall, OnFindings, RunsChecks
from .context import Context
from .execution import Execution, Timeouts, open_execution, span
from .independence import tests_to_run
from .memo import Memo
from .notebook_sets import joined, not_handed_in
from .other_solutions import with_other_solutions
from .registry import check_types
from .rematch import rematch, without_doubtful_losses
from .reporting.evidence import evidence_of
from .targets import in_other_file, targets_of
from .template import Check

_RUBRICS_REMEMBERED = 8


class CheckRunner(RunsChecks):
    def __init__(self, runner: Runner | None) -> None:
        self._runner = runner
        self._memos: dict[str, Memo] = {}

    def make(self, call: CheckCall, rubric: Rubric, cancel: Cancel, on_findings: OnFindings | None) -> Any:
        if call.rerun:
            return self._rerun(call.submission, rubric, cancel, *call.rerun)
        submission, findings = self._find_and_test(call, rubric, cancel, on_findings)

        def run_by(other: Rubric, tests: Set[str]) -> Findings:
            own = self._memo(rubric).once(other.revision, lambda: CheckRunner(self._runner))
            return own._apply_tests(submission, other, cancel, None, tests, {})

        return with_other_solutions(findings, rubric, run_by) if rubric.other_solutions else findings

    def _find_and_test(
        self, call: CheckCall, rubric: Rubric, cancel: Cancel, on_findings: OnFindings | None
    ) -> tuple[Submission, Findings]:
        """The submission comes back with the cells that running has moved to other questions."""
        submission, only = call.submission, call.only
        if only is None and (only := tests_to_run(submission, rubric, call.known)) is not None:
            submission = submission.model_copy(update={"moved": call.moved})
        timeouts: Timeouts = {}
        findings = self._apply_tests(submission, rubric, cancel, on_findings, only, timeouts)

        def run(tried: Submission, tests: Set[str]) -> Findings:
            return self._apply_tests(tried, rubric, cancel, None, tests, timeouts)

        if only is None and not rubric.handouts:
            submission, findings = rematch(submission, rubric, locate(submission, rubric), findings, run)
        return submission, without_doubtful_losses(findings, rubric)

    def _apply_tests(
        self,
        submission: Submission,
        rubric: Rubric,
        cancel: Cancel,
        on_findings: OnFindings | None,
        only: Set[str] | None,
        timeouts: Timeouts,
    ) -> Findings:
        notebooks = notebook_set(submission, rubric)
        targets = targets_of(submission, rubric, self._checks(rubric))
        wanted = {placed.id for placed in rubric.tests} if only is None else only
        known = joined(not_handed_in(notebooks, rubric), targets.missing, None)
        for other, tests in targets.elsewhere:
            *_, findings = self._examine(other, rubric, cancel, tests & wanted, {})
            known = joined(known, in_other_file(findings(), other.path), None)
        for part in notebooks.parts:
            name = file_name(part) if len(rubric.handouts) > 1 or submission.other_notebooks else None
            earlier = known
            for findings in self._examine(part, rubric, cancel, targets.here & wanted, timeouts):
                if on_findings:
                    on_findings(joined(earlier, findings(), name))
            known = joined(earlier, findings(), name)
        return known

    def _examine(
        self,
        submission: Submission,
        rubric: Rubric,
        cancel: Cancel,
        wanted: Collection[str],
        timeouts: Timeouts,
    ) -> Iterator[Callable[[], Findings]]:
        """One notebook. What could give a hidden test away is judged again on a pass without those."""
        layout = locate(submission, rubric)
        memo = self._memo(rubric)
        checks = self._checks(rubric)
        tests = [placed for placed in rubric.tests if placed.id in wanted]
        tests = [placed for placed in tests if not layout.handout or placed.question in layout.answers]
        if not tests:
            yield partial(_findings, {}, {}, layout, None)
            return
        is_started = submission.is_program and not any(checks[t.id].needs_cells(submission) for t in tests)
        to_run = Layout(segments=(), answers={}) if is_started else layout
        blank_passes = self._blank_passes(layout.handout, tests, checks, rubric, cancel)
        runs_code = any(checks[placed.id].needs_runner for placed in tests)
        found: dict[str, Outcome | Criterion | Observation] = {}
        for runs_hidden in (True, False):
            with (
                self._execution(submission, to_run, rubric, cancel)
                if runs_code
                else nullcontext() as execution
            ):
                if execution:
                    execution.runs_hidden, execution.blank_passes = runs_hidden, blank_passes
                    execution.timeouts = timeouts
                contexts = _contexts(rubric, submission, layout, execution, memo)
                waiting = {placed.id for placed in tests} - found.keys()
                applied = [placed for placed in tests if runs_hidden or not placed.test.hidden]
                if execution and not rubric.handouts and not rubric.solution_in_use:
                    # What is recorded of one question's cells can count for another, so it stays the same.
                    _watch(
                        [p for p in rubric.tests if p.id not in wanted and not p.test.file], checks, contexts
                    )
                for judged in _apply(applied, checks, contexts, layout, execution):
                    for test in filter(waiting.__contains__, judged):
                        is_exposed = execution and execution.saw_hidden and not contexts[test].test.hidden
                        if not (is_exposed and _shows_runs(judged[test])):
                            found[test] = judged[test]
                    yield partial(_findings, found, contexts, layout, execution)
                    if len(found) == len(tests):
                        return

    def _blank_passes(
        self,
        handout: Handout | None,
        tests: Sequence[PlacedTest],
        checks: dict[str, Check],
        rubric: Rubric,
        cancel: Cancel,
    ) -> frozenset[str | None]:
        tried = [placed for placed in tests if checks[placed.id].tried_on_blank]
        if handout is None or not tried:
            return frozenset()
        memo = self._memo(rubric)

        def try_blank() -> frozenset[str | None]:
            layout, blank = blank_layout(handout), Submission(student="blank", path=handout.name)
            with self._execution(blank, layout, rubric, cancel) as execution:
                contexts = _contexts(rubric, blank, layout, execution, memo)
                return frozenset(
                    contexts[test].question_id
                    for judged in _apply(tried, checks, contexts, layout, execution)
                    for test, item in judged.items()
                    if contexts[test].test.weight and isinstance(item, Outcome) and item.score == 100
                )

        return memo.once(("blank", handout.name), try_blank)

    @contextmanager
    def contexts(
        self, submission: Submission, rubric: Rubric, cancel: Cancel
    ) -> Iterator[dict[str, Context]]:
        """By test id, with the notebook not yet run. For looking at a rubric, as opposed to grading."""
        layout = locate(submission, rubric)
        with self._execution(submission, layout, rubric, cancel) as execution:
            yield _contexts(rubric, submission, layout, execution, self._memo(rubric))

    def _rerun(
        self,
        submission: Submission,
        rubric: Rubric,
        cancel: Cancel,
        question: str | None,
        inputs: Sequence[str],
    ) -> Evidence:
        layout = locate(submission, rubric)
        with self._execution(submission, layout, rubric, cancel) as execution:
            execution.advance(span(layout, question)[0])
            return evidence_of(execution.session.trial(execution.program(question), scripted(inputs)))

    def _execution(self, submission: Submission, layout: Layout, rubric: Rubric, cancel: Cancel) -> Any:
        if self._runner is None:
            raise RunnerError("The rubric has tests that run code, but there is no runner.")
        return open_execution(self._runner, submission, layout, rubric, cancel)

    def _checks(self, rubric: Rubric) -> dict[str, Check]:
        return self._memo(rubric).once("checks", lambda: _build_checks(rubric))

    def _memo(self, rubric: Rubric) -> Memo:
        if rubric.revision not in self._memos and len(self._memos) >= _RUBRICS_REMEMBERED:
            self._memos = {}
        return self._memos.setdefault(rubric.revision, Memo())


def _contexts(
    rubric: Rubric, submission: Submission, layout: Layout, execution: Execution | None, memo: Memo
) -> dict[str, Context]:
    return {
        placed.id: Context(
            rubric, placed.test, rubric.question(placed.question), submission, layout, execution, memo
        )
        for placed in rubric.tests
    }


def _shows_runs(item: Outcome | Criterion | Observation) -> bool:
    if isinstance(item, Outcome):
        return item.score is None or bool(item.evidence)
    return bool(item.code)


def _build_checks(rubric: Rubric) -> dict[str, Check]:
    return {placed.id: check_types()[placed.test.type](**placed.test.parameters) for placed in rubric.tests}


def _watch(tests: Sequence[PlacedTest], checks: dict[str, Check], contexts: dict[str, Context]) -> None:
    for placed in tests:
        check, context = checks[placed.id], contexts[placed.id]
        check.watch(context)
        if context.execution and check.needs_figures:
            context.execution.draws_figures.add(placed.question)


def _apply(
    tests: Sequence[PlacedTest],
    checks: dict[str, Check],
    contexts: dict[str, Context],
    layout: Layout,
    execution: Execution | None,
) -> Iterator[dict[str, Outcome | Criterion | Observation]]:
    """Run down the notebook, and yield what the tests of each question come to as it is passed."""
    starting, ending = defaultdict(list), defaultdict(list)
    for placed in tests:
        start, stop = span(layout, placed.question)
        starting[start].append(placed.id)
        ending[stop].append(placed.id)
    _watch(tests, checks, contexts)
    prepared: dict[str, Any] = {}

    def prepare(ids: Iterable[str]) -> None:
        prepared.update({test: checks[test].prepare(contexts[test]) for test in ids if test not in prepared})

    for position in sorted(starting.keys() | ending.keys()):
        if execution:
            execution.advance(position)
        if ending[position]:
            prepare(ending[position])  # A question with no cells starts where it ends.
            yield {test: _judge(checks[test], contexts[test], prepared[test]) for test in ending[position]}
        prepare(starting[position])


def _judge(check: Check, context: Context, prepared: Any) -> Outcome | Criterion | Observation:
    """Judge a test. An answer that was stopped from reading it is flagged, and loses nothing unseen."""
    session = context.execution.session if context.execution else None
    inspections = session.stack_inspections if session else 0
    judged = check.judge(context, prepared)
    if not (session and session.stack_inspections > inspections and isinstance(judged, Outcome)):
        return judged
    flag = "The answer tried to read the call stack, which holds the running test."
    score = judged.score if judged.score == 100 else None
    return judged.model_copy(update={"score": score, "flags": (*judged.flags, flag)})


def _findings(
    found: dict[str, Outcome | Criterion | Observation],
    contexts: dict[str, Context],
    layout: Layout,
    execution: Execution | None,
) -> Findings:
    cells = {
        question: tuple(dict.fromkeys(s.cell for s in layout.segments_of(question) if s.cell is not None))
        for question in layout.answers
    }
    return Findings(
        language=layout.language,
        cells=cells,
        outcomes={test: item for test, item in found.items() if isinstance(item, Outcome)},
        criteria={test: item for test, item in found.items() if isinstance(item, Criterion)},
        observations={
            contexts[test].question_id or "": item
            for test, item in found.items()
            if isinstance(item, Observation)
        },
        doubts={question: answer.doubt for question, answer in layout.answers.items() if answer.doubt},
        flags=layout.flags,
        runner=execution.session.way if execution else None,
    )
