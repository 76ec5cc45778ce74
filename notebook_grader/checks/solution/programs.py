"""Makes the cases of a program that reads its input."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from ...compare.values import too_large
from ...inputs.hints import Hints
from ...inputs.numbers import Number
from ...runner.steps import Run
from ..context import Context
from .case import LIGHT_LINES, Case, printed, run_program

MOST_RUNS = 12
"""Each costs a fork and a run of the question's cells."""
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,11})(\.\d+)?")


def answered(solution: Context, case: Case, lines: int | None = None) -> Case | Run:
    """The case with the solution's answer, or the run that kept it from having one."""
    runs = run_program(solution, case, lines)
    if stopped := next((run for run in runs if run.ending not in ("ok", "exited")), None):
        return stopped
    typed = tuple(answer for run in runs for answer in run.inputs)
    if case.call:
        return replace(case, inputs=typed, value=runs[-1].value)
    return replace(case, inputs=typed, prints=printed(runs))


def variations(solution: Context, examples: Sequence[Case], count: int) -> Iterator[Case]:
    """The examples with other numbers. Words, menu choices and zeros, which end loops, stay as they are."""
    hints = Hints("", solution.prompt, ())
    random, known = Random("inputs"), {case.inputs for case in examples}
    forms = {_wording(case.prints or "") for case in examples}
    wanted = len(known) + min(count, MOST_RUNS)
    for turn in range(4 * min(count, MOST_RUNS)):
        like = examples[turn % len(examples)]
        alike = [case.inputs or () for case in examples if len(case.inputs or ()) == len(like.inputs or ())]
        inputs = tuple(_other(column, hints, random) for column in zip(*alike, strict=True))
        if inputs in known or len(known) >= wanted:
            continue
        found = answered(solution, Case(like.call, inputs), LIGHT_LINES)
        if isinstance(found, Run) or found.inputs != inputs or too_large(found.value):
            continue
        # Words that no example brought out, and that the question lacks, are the solution's own.
        if _wording(found.prints or "") <= frozenset().union(*forms, _wording(hints.words)):
            known.add(inputs)
            yield found


def _other(column: Sequence[str], hints: Hints, random: Random) -> str:
    if not all(_NUMBER.fullmatch(text) for text in column) or set(column) <= {"0", "-1"}:
        return random.choice(column)
    numbers = [float(text) if "." in text else int(text) for text in column]
    return str(Number(numbers, hints, "", alone=False).draw(random))


def _wording(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d]+", text.lower()))
