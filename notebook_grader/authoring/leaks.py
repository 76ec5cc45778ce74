"""The solution's code and values, and a search for them in what students are to get."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

from ..analysis.comment_parser import code_of
from ..analysis.scopes import DEFINITIONS
from ..checks.builtin.matches_result import MatchesResult
from ..checks.builtin.matches_solution import MatchesSolution
from ..checks.context import Context
from ..checks.results.reference import reference_for
from ..checks.sealed.canonical import is_guess_proof
from ..compare.distributions import cells_of
from ..compare.policy import Policy
from ..compare.scalars import same_scalar
from ..compare.tokens import numbers_in
from ..inputs.definitions import statements_of
from ..submission.model import Segment
from .handout import HandoutNotebook
from .solution import result_tests

_SHORTEST_CODE = 14
"""Characters. Less, such as `df.head()`, turns up by chance."""
_SHORTEST_TEXT = 12
_MOST_CELLS = 12
_ROUNDED = Policy(rounding=True)


def squeezed(text: str) -> str:
    return "".join(text.replace("\\n", "").split()).replace('"', "'")


@dataclass(frozen=True)
class _Text:
    whole: str

    @cached_property
    def squeezed(self) -> str:
        return squeezed(self.whole)

    @cached_property
    def numbers(self) -> list[float]:
        return [float(number.value) for number in numbers_in(self.whole)]


@dataclass(frozen=True)
class Secret:
    question: str
    lines: tuple[str, ...] = ()
    """Of an answer, squeezed."""
    cells: tuple[Any, ...] = ()
    """Of a result: one value, or a few."""

    def __str__(self) -> str:
        return f"the solution's {'result' if self.cells else 'answer'} for question {self.question}"

    def is_in(self, text: _Text) -> bool:
        if self.lines:
            found = sum(len(line) for line in self.lines if line in text.squeezed)
            return found >= _SHORTEST_CODE and 2 * found > sum(map(len, self.lines))
        if all(isinstance(cell, str) for cell in self.cells):
            return bool(
                re.search(r"\W{0,4}".join(re.escape(squeezed(cell)) for cell in self.cells), text.squeezed)
            )
        count = len(self.cells)
        runs = (text.numbers[start : start + count] for start in range(len(text.numbers) - count + 1))
        return any(
            all(same_scalar(*pair, _ROUNDED) for pair in zip(run, self.cells, strict=True))
            and is_guess_proof(run)
            for run in runs
        )


@dataclass(frozen=True)
class Secrets:
    secrets: Sequence[Secret]

    def found_in(self, text: str, *, values: bool = True) -> Secret | None:
        searched = _Text(text)
        return next((each for each in self.secrets if (values or each.lines) and each.is_in(searched)), None)


def secrets_of(contexts: Mapping[str, Context], handout: HandoutNotebook) -> Secrets:
    """What the handout shows up to the end of a question's text is meant to be read, and is no secret."""
    found = list(_answers(handout))
    for context in contexts.values():
        for value in _results(context):
            cells = tuple(islice(cells_of(value), _MOST_CELLS + 1))
            are_texts = all(isinstance(cell, str) for cell in cells) and len("".join(cells)) >= _SHORTEST_TEXT
            are_numbers = all(type(cell) in (int, float) for cell in cells) and is_guess_proof(cells)
            is_series = len(cells) > 1 and are_numbers and not any(is_guess_proof([cell]) for cell in cells)
            if (
                len(cells) <= _MOST_CELLS
                and (are_texts or are_numbers)
                and not (is_series and _counts(cells))
            ):
                found.append(Secret(context.question_id or "all", cells=cells))
    shown = {
        question: _Text(_shown_with(question, handout)) for question in {each.question for each in found}
    }
    return Secrets([secret for secret in found if not secret.is_in(shown[secret.question])])


def _counts(cells: Sequence[float]) -> bool:
    """Evenly spaced numbers, such as ten zeros or 1 to 9, turn up by chance."""
    return len({after - before for before, after in pairwise(cells)}) == 1


def _answers(handout: HandoutNotebook) -> Iterator[Secret]:
    for cell in handout.cells:
        if cell.role in ("gap", "written gap") and cell.question:
            texts = [code_of(each, handout.language) if cell.is_code else each for each in cell.answers]
            lines = dict.fromkeys(squeezed(line) for text in texts for line in text.split("\n"))
            if own := tuple(line for line in lines if len(line) > 3 and line not in squeezed(cell.source)):
                yield Secret(cell.question, lines=own)
            yield from (Secret(cell.question, cells=(text,)) for text in _built_texts(texts))


def _built_texts(sources: Sequence[str]) -> Iterator[str]:
    """Long texts that a function's result is made of, as a query is. Any of its results would show them."""
    functions = (
        each
        for each in statements_of(Segment(cell=None, source=s) for s in sources)
        if isinstance(each, DEFINITIONS)
    )
    for node in (node for function in functions for node in ast.walk(function)):
        value = node.value if isinstance(node, ast.Return | ast.Assign) else None
        for part in value.values if isinstance(value, ast.JoinedStr) else [value]:
            if isinstance(part, ast.Constant) and len(str(part.value)) >= 2 * _SHORTEST_TEXT:
                yield " ".join(str(part.value).split())


def _results(context: Context) -> Iterator[Any]:
    if context.test.type == "matches_result":
        tests = result_tests(MatchesResult(**context.test.parameters), context)
        sources = (source for test in tests if not test.random for source in test.value)
        yield from (value for source in sources for value in reference_for(context).values(source))
    elif context.test.type == "matches_solution":
        cases = MatchesSolution(**context.test.parameters).suite(context).cases
        yield from (case.value for case in cases if case.call in (f"{case.function}()", case.subject))


def _shown_with(question: str, handout: HandoutNotebook) -> str:
    """All that comes before its last gap, and what is labelled as its expected output."""
    gaps = [n for n, cell in enumerate(handout.cells) if cell.question == question and "gap" in cell.role]
    own = [cell.source for cell in handout.cells if cell.question == question and cell.role == "text"]
    expected = [text for text in own if re.match(r"\W*expected", text, re.IGNORECASE)]
    before = [cell.source for cell in handout.cells[: max(gaps, default=0)]]
    return "\n".join([*before, *expected, handout.prompts.get(question, "")])
