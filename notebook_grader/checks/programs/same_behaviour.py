"""`same_behaviour`: the question's program behaves like the solution's, in whatever words."""

from functools import partial
from typing import TYPE_CHECKING

from ...scoring.findings import Evidence, Outcome
from ..context import Context
from ..reporting.outcomes import failed, pending
from ..template import Check
from .settings import ProgramSettings
from .suite import ProgramCase, ProgramSuite

if TYPE_CHECKING:
    from .trial import Trial


class SameBehaviour(ProgramSettings, Check):
    """The program behaves like the solution's. What to type is worked out from the solution."""

    recorded: ProgramSuite | None = None
    """Cases with the solution's replies, which stand in for the solution in a released rubric."""

    def suite(self, context: Context) -> ProgramSuite:
        from ..solution.cache import from_solution  # Loading a rubric should not load the runner.
        from .recording import record

        return self.recorded or from_solution(
            context, ("program", context.question, self), lambda: record(self, context)
        )

    def prepare(self, context: Context) -> "Trial | None":
        from .trying import best_trial

        if context.is_blank or (suite := self.suite(context)).blocked:
            return None
        return best_trial(context, suite, self, None if self.recorded else partial(self._replies, context))

    def _replies(self, context: Context, cases: tuple[ProgramCase, ...]) -> list[ProgramCase]:
        from ..solution.cache import from_solution
        from .recording import record_replies

        key = ("replies", context.question, self, *cases)
        return from_solution(context, key, lambda: record_replies(self, context, self.suite(context), cases))

    def judge(self, context: Context, prepared: "Trial | None") -> Outcome:
        from .outcome import outcome_of

        if not context.is_blank and (blocked := self.suite(context).blocked):
            return pending(context, f"The solution cannot be compared with. {blocked}", Evidence())
        if prepared is None:
            return failed(context, [], "The answer has no program to run.", Evidence())
        found = outcome_of(context, self.suite(context), prepared, self.uses)
        is_partial = found.score is not None and found.score < 100
        return found.model_copy(update={"score": 0}) if self.all_or_nothing and is_partial else found
