"""What a test function can see and do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..analysis.markup import without_html
from ..errors import RunnerError
from ..limits import Limits
from ..rubric.criteria import Test
from ..rubric.model import Question, Rubric
from ..runner.steps import Answerer, Run, Step, no_answers
from ..submission.model import Answer, Layout, Segment, Submission
from .blank import is_blank
from .loops import at_its_loop
from .memo import Memo

if TYPE_CHECKING:  # Loading a rubric should not load the runner.
    from .execution import Execution


@dataclass(frozen=True)
class Context:
    rubric: Rubric
    test: Test
    question: Question | None
    """None for a test outside any question, which owns the whole notebook."""
    submission: Submission
    layout: Layout
    execution: "Execution | None"
    """The notebook being run. None when no test of the rubric needs a runner."""
    per_rubric: Memo = field(default_factory=Memo)
    """Kept for all submissions that this process grades against the rubric."""

    @property
    def question_id(self) -> str | None:
        return self.question.id if self.question else None

    @property
    def prompt(self) -> str:
        return without_html(self.question.prompt) if self.question else ""

    @property
    def limits(self) -> Limits:
        return self.rubric.limits_for(self.question_id)

    @property
    def segments(self) -> tuple[Segment, ...]:
        """The code that answers the question."""
        return self.layout.segments_of(self.question.id) if self.question else self.layout.segments

    @property
    def is_blank(self) -> bool:
        return is_blank(self.segments, self.question.names if self.question else ())

    @property
    def answer(self) -> Answer:
        return self.layout.answers.get(self.question_id or "", Answer())

    @property
    def running(self) -> "Execution":
        if self.execution is None:
            raise RunnerError(f"The test '{self.test.name}' runs code, but there is no runner.")
        return self.execution

    @property
    def program(self) -> list[Step]:
        """The question's cells, to run again in a trial from `prepare`."""
        return self.running.program(self.question_id)

    @property
    def runs(self) -> list[tuple[Segment, Run]]:
        """In `judge`: how the question's cells went when the notebook was run from top to bottom."""
        return self.running.runs_of(self.question_id)

    def trial(
        self,
        steps: Sequence[Step],
        answers: Answerer = no_answers,
        *,
        keep_going: bool = False,
        series: object = None,
    ) -> list[Run]:
        """Run steps from the present state and leave no trace. See `Session.trial`."""
        limited = [step if step.limits else step.model_copy(update={"limits": self.limits}) for step in steps]
        runs = self.running.session.trial(limited, answers, keep_going=keep_going, series=series)
        return [at_its_loop(run, self.layout) for run in runs]
