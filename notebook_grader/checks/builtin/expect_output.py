"""`expect_output`: the question's program, or a call, prints the right thing."""

import math
import re
from collections.abc import Sequence
from itertools import groupby, pairwise, zip_longest
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from ...compare.output import answer_lines, normalised, says
from ...compare.tokens import numbers_in, tokens_in
from ...compare.values import show
from ...runner.steps import Run, scripted
from ...scoring.findings import Outcome
from ...submission.model import Submission
from ..context import Context
from ..reporting.evidence import evidence_of, shorten
from ..reporting.outcomes import failed, how_it_ended, passed, pending
from .code_check import CodeCheck
from .commands import evidence_for
from .program_check import ProgramCheck

_Phrase = Annotated[str, Field(pattern=r"\S")]
Phrases = Annotated[
    tuple[_Phrase, ...],
    BeforeValidator(
        lambda value: (value,) if isinstance(value, str) else value,
        json_schema_input_type=str | float | list[str | float],
    ),
]

_LONG_COUNT = 30
_MOST_READ = 200_000
_RICH_TEXT = re.compile(r"<IPython\.core\.display\.(?:HTML|Latex|Math) object>")


class _Prepared(NamedTuple):
    runs: Sequence[Run]
    hedges: bool = False
    """It prints another test's answer together with this one's, whatever the input."""


def _sound(runs: Sequence[Run]) -> list[Run]:
    """A cell that crashes has no say, but a stray one does not spoil the cells that work."""
    return [run for run in runs if run.ending != "error" and not run.fatal]


def _first_difference(got: str, expected: str) -> tuple[int, str | None, str | None] | None:
    """The number of the first line that differs, and that line of each text."""
    pairs = enumerate(zip_longest(got.split("\n"), expected.split("\n")), 1)
    return next(((number, one, other) for number, (one, other) in pairs if one != other), None)


class ExpectOutput(CodeCheck, ProgramCheck):
    """The question's program prints the expected text."""

    call: str | None = None
    """Code whose output is looked at, in place of the question's own cells."""
    contains: Phrases = ()
    """Words or numbers that must all be in the answer."""
    not_contains: Phrases = ()
    """Words or numbers that must not be in the answer."""
    anywhere: bool = False
    """Also look in prompts, menus and what is printed before the first input."""
    match_case: bool = False
    """For `contains` and `not_contains`."""
    tolerance: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """How far the numbers in `contains` may be off."""
    expected_output: str | None = None
    """The whole output, exactly."""
    normalization: bool = True
    """For `expected_output`: ignore the kind of line end, and blanks at the ends of lines and of the text."""

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if self.call and self.program_command:
            raise ValueError("give it `call` or `program_command`, not both")
        if not self.contains and self.expected_output is None and not self.program_command:
            raise ValueError("say what it must print, with `contains` or `expected_output`")
        return self

    def needs_cells(self, submission: Submission) -> bool:
        """A Python script is run like a cell where its prompts must be told from its answers."""
        is_python = submission.notebook is not None and submission.notebook.suffix == ".py"
        looks_inside = self.call or (self.contains and is_python and not self.program_command)
        return bool(looks_inside) or super().needs_cells(submission)

    def prepare(self, context: Context) -> Any:
        if self.call or self.starts_program(context):
            return _Prepared(())
        runs = super().prepare(context)
        if runs and self._problem(context, runs):
            last = self._last_attempt(context, runs)
            runs = last if last and not self._problem(context, last) else runs
        return _Prepared(runs, bool(runs) and not self.anywhere and self._hedges(context, runs))

    def judge(self, context: Context, prepared: _Prepared) -> Outcome:
        expected = shorten(self.expected_output or "\n".join(self.contains))
        if self.starts_program(context):
            return self._judge_program(context, expected)
        if self.call:
            runs: Sequence[Run] = [self.run(context, ())]
            if unfinished := self.unfinished(context, runs[0], expected=expected):
                return unfinished
        else:
            runs = prepared.runs if self.inputs is not None else [run for _, run in context.runs]
        problem = self._problem(context, runs)
        shown = shorten("".join(run.transcript() for run in runs))
        evidence = evidence_of(runs, call=self.call).model_copy(
            update={"expected": expected, "output": shown, **self._compared(runs)}
        )
        if any(run.truncated for run in _sound(runs)) and (problem or self.not_contains):
            return pending(context, "The program prints too much to be checked.", evidence)
        if problem and any(_RICH_TEXT.search(run.output) for run in runs):
            return pending(context, "The program shows HTML or LaTeX, which is not read.", evidence)
        if problem is None and prepared.hedges:
            return pending(context, "The program prints the same answers whatever the input.", evidence)
        if problem is None and self._counts_past(context, runs):
            return pending(
                context, "The program prints the expected number among very many others.", evidence
            )
        if problem is None:
            return passed(f"{self._subject} prints what is expected.")
        if stopped := next((run for run in runs if run.ending not in ("ok", "exited")), None):
            crashed = stopped.ending != "out_of_inputs"
            problem = how_it_ended(stopped) if crashed else f"{problem}, and {how_it_ended(stopped)}"
        return failed(context, runs, f"{self._subject} {problem}.", evidence, self.names())

    def _judge_program(self, context: Context, expected: str) -> Outcome:
        run = self.start(context, self.inputs or ())
        if isinstance(run, Outcome):
            return run
        evidence = evidence_for(context, run, self.inputs or (), expected=expected)
        evidence = evidence.model_copy(update=self._compared([run]))
        problem = self._mismatch(context, [run])
        if run.truncated and (self.not_contains or (problem and self.contains)):
            return pending(context, "The program prints too much to be checked.", evidence)
        if problem:
            return Outcome(score=0, report=f"{self._subject} {problem}.", evidence=(evidence,))
        return passed(f"{self._subject} prints what is expected.")

    @property
    def _subject(self) -> str:
        program = self.label if self.call else "the program"
        typed = f"Given {shorten(', '.join(self.inputs), 100)}, " if self.inputs else ""
        return f"{typed}{program}" if typed or self.call else "The program"

    def _last_attempt(self, context: Context, runs: Sequence[Run]) -> Sequence[Run]:
        """A first try that was left above the answer uses up the inputs, so run without it."""
        asking = [n for n, run in enumerate(runs) if run.exchanges or run.ending == "out_of_inputs"]
        steps = [step for n, step in enumerate(context.program) if n not in asking[:-1]]
        return context.trial(steps, scripted(self.inputs or ()), keep_going=True) if asking[1:] else ()

    def _problem(self, context: Context, runs: Sequence[Run]) -> str | None:
        runs = _sound(runs)
        if self.inputs and not any(run.exchanges for run in runs):
            return "does not read any input"
        return self._mismatch(context, runs) if runs else "prints nothing"

    def _mismatch(self, context: Context, runs: Sequence[Run]) -> str | None:
        given = self.inputs or (context.question and context.question.inputs)
        everything = ["".join(run.transcript(echo=False) for run in runs)]
        lines = everything if self.anywhere else answer_lines(runs, with_opening=not given)
        for phrase in self.contains:
            if not self._says(lines, phrase):
                only_asks = self._says(everything, phrase)
                return f"does not print {show(phrase)}" + (" as its answer" if only_asks else "")
        for phrase in self.not_contains:
            if self._says(lines, phrase):
                return f"prints {show(phrase)}, which it should not"
        if self.contains and self.expected_output is None:
            return None
        return self._inexact(runs, self.expected_output or "")

    def _says(self, lines: Sequence[str], phrase: str) -> bool:
        if phrase in (self.inputs or ()) and not self.anywhere:
            # In "5 * 1 = 6" the 5 only repeats the input.
            lines = [line.rpartition("=")[2] if line.count("=") == 1 else line for line in lines]
        return says("\n".join(lines), phrase, tolerance=self.tolerance, match_case=self.match_case)

    def _inexact(self, runs: Sequence[Run], expected: str) -> str | None:
        difference = _first_difference(self._closest_form(runs, expected), self._tidy(expected))
        if difference is None:
            return None
        got, wanted = ("nothing" if line is None else show(line) for line in difference[1:])
        return f"prints {got} as line {difference[0]}, where {wanted} is expected"

    def _closest_form(self, runs: Sequence[Run], expected: str) -> str:
        """The output without prompts, with them, or with what is typed too: whichever agrees longest."""
        forms = [
            "".join(run.output for run in runs),
            "".join(run.transcript(echo=False) for run in runs),
            "".join(run.transcript() for run in runs),
        ]

        def agrees_until(form: str) -> float:
            difference = _first_difference(form, self._tidy(expected))
            return difference[0] if difference else math.inf

        return max(map(self._tidy, forms), key=agrees_until)

    def _tidy(self, text: str) -> str:
        return normalised(text) if self.normalization else text

    def _compared(self, runs: Sequence[Run]) -> dict[str, str]:
        """For the evidence, the two texts that a line diff is drawn from."""
        if self.expected_output is None or any(run.ending not in ("ok", "exited") for run in runs):
            return {}
        got = self._closest_form(runs, self.expected_output)
        return {"expected": shorten(self._tidy(self.expected_output)), "got": shorten(got)}

    def _hedges(self, context: Context, runs: Sequence[Run]) -> bool:
        """Printing every possible answer would pass each test, so compare with the question's others."""
        lines = answer_lines(runs)
        for placed in context.rubric.tests:
            if placed.question != context.question_id or placed.test.type != context.test.type:
                continue
            other = type(self)(**placed.test.parameters)
            if other.call or other.anywhere or other.inputs in (None, self.inputs):
                continue
            ours = [phrase for phrase in self.contains if not other._says(other.contains, phrase)]
            theirs = [phrase for phrase in other.contains if not self._says(self.contains, phrase)]
            if ours and theirs and all(other._says(lines, phrase) for phrase in theirs):
                always = other._without_echo(answer_lines(CodeCheck.prepare(other, context)))
                masked = zip(lines, self._without_echo(lines), strict=True)
                own = [line for line, without_echo in masked if without_echo not in always]
                if not all(self._says(own, phrase) for phrase in ours):
                    return True
        return False

    def _without_echo(self, lines: Sequence[str]) -> list[list[str]]:
        typed = {token.text for text in self.inputs or () for token in tokens_in(text)}
        return [[token.text for token in tokens_in(line) if token.text not in typed] for line in lines]

    def _counts_past(self, context: Context, runs: Sequence[Run]) -> bool:
        """It counts through a long range that holds the expected number, and that nobody asked for."""
        wanted = {number.value for phrase in self.contains for number in numbers_in(phrase)}
        if not wanted or self.expected_output is not None:
            return False
        printed = [number.value for run in runs for number in numbers_in(run.output[:_MOST_READ])]
        asked = " ".join([context.prompt, *(self.inputs or ())])
        known = {number.value + step for number in numbers_in(asked) for step in (-1, 0, 1)}
        for step, pairs in groupby(pairwise(printed), lambda pair: pair[1] - pair[0]):
            counted = [first for first, _ in pairs]
            ends = {counted[0], counted[-1] + step}
            is_unasked = step and len(counted) >= _LONG_COUNT and max(ends) not in known
            if is_unasked and wanted <= set(counted) - ends:
                return True
        return False
