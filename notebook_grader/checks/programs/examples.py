"""Finds what the question's examples type, and what was typed when the solution was saved."""

import re
from collections.abc import Iterator

from ...analysis.prompt_words import has_text
from ...compare.output import answer_lines
from ...inputs.default_inputs import Sites
from ...runner.steps import Answerer, Prompt
from ..context import Context
from ..explore.attempts import traced
from .playing import steps_of
from .program import Program

_MOST = 6
_INPUT = r"inputs?|entradas?|entrées?|eingabe|ввод|входные данные|输入"
_OUTPUT = r"outputs?|salidas?|saídas?|sorties?|ausgabe|вывод|выходные данные|输出"
_EXAMPLE = re.compile(
    rf"^(?:\w+ )?(?:{_INPUT}) ?#?\d* ?(?::|：|$)(.*?)(?:^(?:\w+ )?(?:{_OUTPUT})\b|\Z)",  # noqa: RUF001
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_TOLD = re.compile(rf"\b(?:{_INPUT})\b[^\n:.]{{0,60}}:\s*(?=(.{{1,2000}}))", re.IGNORECASE | re.DOTALL)
"""As in "Suppose that this input is given: 8". It may as well start a description of the format."""
_ASSIGNED = re.compile(r"(?:[=:]|->)\s*(-?\d+(?:\.\d+)?)")


def example_inputs(solution: Context, program: Program, prompt: str) -> list[list[str]]:
    """Those on which the solution runs to its end. It must be paused at the question's cells."""
    text = re.sub(r"(?m)^[#> ]+|\*\*|`|\\$", "", prompt)
    found: list[list[str]] = []
    for block in _EXAMPLE.findall(text):  # It may hold several examples, one after the other.
        lines = (line.strip().strip("'\"") for line in block.splitlines() if line.strip())
        while len(found) < _MOST and (typed := _typed(solution, program, _from_lines(lines))):
            found.append(typed)
        if numbers := _ASSIGNED.findall(block):  # As in "H = 9, M = 0".
            found += [numbers] * (_typed(solution, program, _from_lines(iter(numbers))) == numbers)
    for rest in () if found else _TOLD.findall(text)[:_MOST]:
        if shown := "".join(re.split(rf"(?i)\b(?:{_OUTPUT})\b", rest)[1:]):
            found.append(_typed(solution, program, _from_lines(map(str.strip, rest.splitlines())), shown))
    found.append(_typed(solution, program, _from_transcript(text)))
    saved = "".join(solution.layout.saved.get(s.cell or 0, "") for s in program.segments)
    if typed := _typed(solution, program, _from_transcript(saved)):
        # Numbers and choices are better found from the code, and may have been typed to show a complaint.
        sites = map(
            Sites(solution.layout, None).of, (e.prompt for _, run in solution.runs for e in run.exchanges)
        )
        found += [typed] * any(not (site.options.numeric or site.options.menu) for site in sites)
    return [list(typed) for typed in dict.fromkeys(map(tuple, found)) if typed]


def _typed(solution: Context, program: Program, answers: Answerer, shown_in: str = "") -> list[str]:
    """With `shown_in`, only if that text has what the solution then prints."""
    runs = traced(solution, steps_of(program), answers)
    is_finished = all(run.ending in ("ok", "exited") for run in runs)
    if shown_in:
        printed = "".join(answer_lines(runs)[-1:])
        is_finished &= bool(printed.strip()) and has_text(shown_in, printed)
    return [answer for run in runs for answer in run.inputs] if is_finished else []


def _from_lines(lines: Iterator[str]) -> Answerer:
    return lambda _: next(lines, None)


def _from_transcript(text: str) -> Answerer:
    """Each answer is the rest of the line on which its prompt stands."""

    def answer(prompt: Prompt) -> str | None:
        nonlocal text
        _, found, text = text.partition(prompt.text.strip()) if prompt.text.strip() else ("", "", text)
        line, _, text = text.lstrip().partition("\n")
        return line.strip() if found else None

    return answer
