"""What the test functions that run the instructor's code have in common."""

import ast
from collections.abc import Sequence
from typing import ClassVar, Literal

from pydantic import Field

from ...analysis.scopes import free_names
from ...analysis.syntax import parse
from ...runner.steps import Run, Step, scripted
from ...scoring.findings import Evidence, Outcome
from ..context import Context
from ..names import BUILT_IN, asked_built_ins, last_binding
from ..reporting.environment import undefined_name
from ..reporting.evidence import evidence_of, shorten
from ..reporting.outcomes import failed, how_it_ended
from ..template import Check


class CodeCheck(Check):
    step_kind: ClassVar[Literal["value", "test"]] = "value"
    source_key: ClassVar[str] = "call"
    """The parameter that holds the code."""

    inputs: tuple[str, ...] | None = Field(default=None, max_length=10_000)
    """What `input()` gets, in order."""

    @property
    def source(self) -> str:
        return getattr(self, self.source_key) or ""

    @property
    def tree(self) -> ast.Module:
        return parse(self.source) or ast.Module(body=[], type_ignores=[])

    def python_problem(self) -> str | None:
        """What to change if the code is to be Python. Only the rubric knows whether it is."""
        if self.source and parse(self.source) is None:
            return "this is not valid Python: correct it or, for another language, set `kernel` at the top"
        return None

    def names(self) -> tuple[str, ...]:
        own = asked_built_ins(self.tree, "")
        return tuple(name for name in free_names(self.tree) if name not in BUILT_IN or name in own)

    def prepare(self, context: Context) -> Sequence[Run]:
        if self.inputs is None:
            return ()
        steps = [*context.program, *([self._step(context)] if self.source else [])]
        return context.trial(steps, scripted(self.inputs), keep_going=True) if steps else ()

    def run(self, context: Context, prepared: Sequence[Run]) -> Run:
        """The inputs go to the test's code if it reads any, and else to the question's cells before it."""
        run = context.trial([self._step(context)], scripted(self.inputs or ()))[0]
        if run.exchanges or not any(earlier.exchanges for earlier in prepared):
            return run
        *cells, last = prepared
        if last.ending != "ok" or len(cells) < len(context.program):
            last = next((cell for cell in cells if cell.ending not in ("ok", "exited")), last)
        typed = tuple(exchange for earlier in prepared for exchange in earlier.exchanges)
        return last.model_copy(update={"exchanges": typed})

    def unfinished(self, context: Context, run: Run, **shown: str) -> Outcome | None:
        """The outcome if the code stopped early, or ran on a built-in that the student was to write."""
        own = self._step(context).own_names
        missing = undefined_name(run) if run.error and not run.error.stack else None
        if own and not any(last_binding(context.layout.segments, name) for name in own):
            missing = own[-1]
        if missing:
            return self.lost(context, run, f"`{missing}` is not defined.", **shown)
        if run.ending != "ok":
            return self.lost(context, run, f"{self.label} {how_it_ended(run)}.", **shown)
        return None

    def lost(self, context: Context, run: Run, report: str, **shown: str) -> Outcome:
        return failed(context, [run], report, self.evidence(run, **shown), self.names())

    def evidence(self, run: Run, **shown: str) -> Evidence:
        return evidence_of([run], call=shorten(self.source.strip())).model_copy(update=shown)

    @property
    def label(self) -> str:
        source = self.source.strip()
        return "The test's code" if "\n" in source or len(source) > 100 else f"`{source}`"

    def _step(self, context: Context) -> Step:
        own = asked_built_ins(self.tree, context.prompt)
        return Step(kind=self.step_kind, source=self.source, own_names=own)
