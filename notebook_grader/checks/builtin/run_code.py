"""`run_code`: the instructor's code runs to its end."""

import ast
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from ...compare.values import too_large
from ...runner.steps import Run
from ...runner.values import Array, Series, Table
from ...scoring.findings import Outcome
from ..context import Context
from ..reporting.evidence import shorten, statement_at
from ..reporting.outcomes import passed, pending
from .code_check import CodeCheck


class RunCode(CodeCheck):
    """Code, such as assertions, runs to its end and does not end in a false expression."""

    step_kind = "test"
    source_key = "code"

    code: str = Field(pattern=r"\S")
    """It runs in the student's process, after the question's cells."""

    def python_problem(self) -> str | None:
        """Also code that looks like a check and can never fail."""
        for node in ast.walk(self.tree):
            match node:
                case ast.Expr(value=ast.Compare()) if node is not self.tree.body[-1]:
                    return f"nothing checks `{ast.unparse(node)}`: put `assert` before it"
                case ast.Assert(test=ast.Tuple(elts=[_, *_])):
                    return "`assert (condition, message)` is always true: remove the brackets"
        return super().python_problem()

    def judge(self, context: Context, prepared: Sequence[Run]) -> Outcome:
        run = self.run(context, prepared)
        if run.error and run.error.type == "AssertionError" and not run.error.stack:
            line = self._statement_at(run.error.own_line)
            sides = f": got {run.error.got}, expected {run.error.expected}" if run.error.got else ""
            detail = f": {shorten(run.error.message, 200)}" if run.error.message else sides
            return self.lost(context, run, f"`{line}` fails{detail.rstrip('.')}.", call=line)
        if unfinished := self.unfinished(context, run):
            return unfinished
        if _holds_false(run.value, self._ends_in_comparison()):
            line = self._statement_at(self.source.rstrip().count("\n") + 1)
            return self.lost(context, run, f"`{line}` is false.", call=line, expected="True", got="False")
        if self._ends_in_comparison() and too_large(run.value):
            return pending(context, "A comparison's result is too large to be checked.", self.evidence(run))
        return passed(f"{self.label} passes.")

    def _ends_in_comparison(self) -> bool:
        last = self.tree.body[-1] if self.tree.body else None
        return isinstance(last, ast.Expr) and isinstance(last.value, ast.Compare)

    def _statement_at(self, line: int | None) -> str:
        return statement_at(self.source, self.tree, line) or shorten(" ".join(self.source.split()), 200)


def _holds_false(value: Any, elementwise: bool) -> bool:
    match value:
        case Array(items=inner) | Series(items=inner) | Table(rows=inner) if elementwise:
            return _holds_false(inner, elementwise)
        case list() if elementwise:
            return any(_holds_false(item, elementwise) for item in value)
    return value is False
