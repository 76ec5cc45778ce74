"""`nbgrader_test`: a test cell, which runs in its turn on the notebook's real state."""

import ast
import re
from functools import cached_property
from typing import Any, ClassVar

from pydantic import Field

from ...analysis.scopes import free_names
from ...analysis.syntax import parse
from ...runner.steps import Run, Step
from ...scoring.findings import Criterion, Outcome
from ..builtin.ai_rubric import AiRubric
from ..context import Context
from ..names import BUILT_IN, asked_built_ins
from ..reporting.evidence import evidence_of, shorten, statement_at
from ..reporting.outcomes import failed, passed, pending
from ..template import Check
from .given_tests import BY_HAND, is_condition, unless_solution_passes, why_it_stopped

_MUST_BE_FIRST = re.compile(r"\A\n*(?:%%| )|^from __future__", re.MULTILINE)
_CAPTURE = re.compile(r"\A%%capture(?: +--\S+)* *$", re.MULTILINE)
_COMPLAINS = re.compile(r"file\s*=\s*(?:sys\.)?stderr|stderr\.write")
_UNITTEST_FAILED = re.compile(r"^FAILED \((?:failures|errors)=", re.MULTILINE)
_HISTORY = frozenset({"In", "_ih", "_i", "_ii", "_iii"})
_PLAIN_NUMBER = "(lambda value: value if type(value) in (int, float) else None)("
_GIVEN = "_given_"


class NbgraderTest(Check):
    """It passes unless it raises. A number as its last expression is the points that it gives."""

    tried_on_blank: ClassVar[bool] = True

    code: str
    points: float = Field(ge=0)
    hidden_lines: tuple[int, ...] = ()
    only_visible: bool = False
    """Report on the lines that students have. The cell's points go with the whole of it."""
    own_names: tuple[str, ...] = ()
    imports: dict[str, str] = Field(default_factory=dict)
    """The statements behind the imported names that it uses, which student code may have rebound."""
    shows_answer: bool = False
    """It ends in a value of the student's, which counts as points only where nbgrader takes it so."""
    mark_scheme: str = ""

    @cached_property
    def visible_code(self) -> str:
        lines = enumerate(self.code.split("\n"), 1)
        return "\n".join("" if number in self.hidden_lines else line for number, line in lines)

    @property
    def source(self) -> str:
        return self.visible_code if self.only_visible else self.code

    @cached_property
    def tree(self) -> ast.Module:
        return parse(self.source) or ast.Module(body=[], type_ignores=[])

    def names(self) -> tuple[str, ...]:
        return tuple(n for n in free_names(self.tree) if n not in BUILT_IN or n in self.own_names)

    def prepare(self, context: Context) -> None:
        if self._proves_nothing(context):
            context.running.draws_figures.add(context.question_id)

    def judge(self, context: Context, prepared: Any) -> Outcome | Criterion:
        execution = context.running
        source = self.code if execution.runs_hidden else self.visible_code
        run = execution.memo.once(("test cell", context.question_id), lambda: self._run(context, source))
        if run.ending == "ok" and (complaint := self._complaint(run)):
            evidence = evidence_of([run]).model_copy(update={"message": shorten(run.stderr)})
            return failed(context, [run], f"The test reports: {complaint}", evidence, self.names())
        if self.only_visible and (run.ending == "ok" or self._stopped_after_visible(run)):
            return passed("The visible part of the test passes.")
        if run.ending != "ok":
            return self._stopped(context, run)
        outcome = self._value(context, run)
        if outcome.score == 100 and self._proves_nothing(context):
            judged = AiRubric(criterion=BY_HAND, mark_scheme=self.mark_scheme).judge(context, None)
            unsure = Outcome(
                score=None, report="The blank handout passes this test, and no answer was found."
            )
            return judged if isinstance(judged, Criterion) or judged.score is None else unsure
        return outcome

    def _complaint(self, run: Run) -> str | None:
        """nbgrader fails a cell for anything on stderr. That is right only where the test itself means it."""
        if _UNITTEST_FAILED.search(run.stderr) or (run.stderr.strip() and _COMPLAINS.search(self.source)):
            return shorten(run.stderr.strip().rpartition("\n")[2], 200)
        return None

    @cached_property
    def _reads_history(self) -> bool:
        return "input_hist" in self.code or not _HISTORY.isdisjoint(free_names(parse(self.code) or self.tree))

    def _proves_nothing(self, context: Context) -> bool:
        return (
            self.points > 0 and not self.only_visible and context.question_id in context.running.blank_passes
        )

    def _run(self, context: Context, source: str) -> Run:
        step = context.per_rubric.once(
            ("test cell", context.question_id, source), lambda: self._step(context, source)
        )
        if self._reads_history:  # Some tests look at the text of the cell above them.
            cells = ["", "", "", *(segment.source for segment, _ in context.running.runs)]
            history = f"In = _ih = {[*cells[2:], self.visible_code]!r}; _iii, _ii, _i = {cells[-3:]!r}"
            history += "; get_ipython().history_manager.input_hist_raw = In"
            context.running.session.run(Step(kind="test", source=history))
        return context.running.run_test(step, context.question_id, hidden=source != self.visible_code)

    def _step(self, context: Context, source: str) -> Step:
        source = _CAPTURE.sub("", source)  # It would swallow the test's failure too.
        tree = parse(source) if context.layout.language == "python" else None
        if tree and self.shows_answer and source == self.code:
            tree = parse(source := _only_plain_number(source, tree.body[-1]))
        asked = asked_built_ins(tree, context.prompt) if tree else ()
        return Step(
            kind="test",
            source=_with_own_imports(source, tree, self.imports) if tree else source,
            own_names=(*self.own_names, *asked),
            limits=context.limits,
        )

    def _line(self, run: Run) -> int:
        line = run.error.own_line if run.error else None
        return line - 1 if line and _may_prefix(_CAPTURE.sub("", self.source), self.imports) else line or 0

    def _stopped_after_visible(self, run: Run) -> bool:
        return (
            self._line(run) > max((statement.end_lineno or 0 for statement in self.tree.body), default=0) > 0
        )

    def _stopped(self, context: Context, run: Run) -> Outcome:
        statement = self._statement_at(self._line(run))
        report = why_it_stopped(statement, run)
        outcome = failed(context, [run], report, evidence_of([run], call=statement or None), self.names())
        return unless_solution_passes(context, outcome, self._step(context, self.code))

    def _value(self, context: Context, run: Run) -> Outcome:
        last = self.tree.body[-1] if self.tree.body else None
        value = run.value
        if type(value) not in (bool, int, float) or (last and _is_silenced(self.source, last)):
            return passed("The test passes.")
        statement = self._statement_at(last.lineno) if last else ""
        evidence = evidence_of([run], call=statement or None).model_copy(update={"got": str(value)})
        if value is False and isinstance(last, ast.Expr) and is_condition(last.value):
            return failed(context, [run], f"`{statement}` is false.", evidence, self.names())
        if isinstance(value, bool) or not self.points or abs(value - self.points) < 1e-9:
            return passed("The test passes.")
        if not 0 <= value <= self.points:
            if self.shows_answer:
                return passed("The test passes.")
            reason = (
                f"The test ends in the number {value:g}, which is not from 0 to its {self.points:g} points."
            )
            return pending(context, reason, evidence)
        report = f"The test gives {value:g} of {self.points:g} points."
        outcome = failed(context, [run], report, evidence, self.names())
        if value and outcome.score is not None:
            return outcome.model_copy(update={"score": 100 * value / self.points, "report": report})
        return outcome

    def _statement_at(self, line: int) -> str:
        return statement_at(self.source, self.tree, line)


def _is_silenced(source: str, last: ast.stmt) -> bool:
    """A semicolon hides the last value, as it does in Jupyter."""
    line = source.split("\n")[(last.end_lineno or 1) - 1].encode()
    return line[last.end_col_offset :].lstrip().startswith(b";")


def _only_plain_number(source: str, last: ast.stmt) -> str:
    """A NumPy number comes back like any other, so it is left out where it is worked out."""
    lines = source.encode().split(b"\n")
    for number, column, text in (
        (last.end_lineno or last.lineno, last.end_col_offset, ")"),
        (last.lineno, last.col_offset, _PLAIN_NUMBER),
    ):
        lines[number - 1] = lines[number - 1][:column] + text.encode() + lines[number - 1][column:]
    return b"\n".join(lines).decode()


def _may_prefix(source: str, imports: dict[str, str]) -> bool:
    return bool(imports) and parse(source) is not None and not _MUST_BE_FIRST.search(source)


def _with_own_imports(source: str, tree: ast.Module, imports: dict[str, str]) -> str:
    """Import again under other names, so that what the student has bound to the first ones stays theirs."""
    if not _may_prefix(source, imports):
        return source
    lines = source.encode().split(b"\n")
    in_text = {part for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in ast.walk(node)}
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in imports]
    deleted = {node.id for node in names if not isinstance(node.ctx, ast.Load)}
    for node in sorted(names, key=lambda node: -node.col_offset):
        if node not in in_text and node.id not in deleted:
            line = lines[node.lineno - 1]
            lines[node.lineno - 1] = line[: node.col_offset] + _GIVEN.encode() + line[node.col_offset :]
    first = "; ".join(f"{statement} as {_GIVEN}{name}" for name, statement in imports.items())
    return f"{first}\n" + b"\n".join(lines).decode()
