"""Finds what a solution relies on and its question does not say, such as a threshold, a name or an order."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from ..analysis.scopes import defined_names
from ..checks.results.prompt import QuestionText
from ..inputs.code import called
from ..inputs.definitions import statements_of
from ..rubric.model import Rubric
from ..submission.model import Segment
from .handout import HandoutNotebook

_SORTS = frozenset({"sorted", "sort", "sort_values", "sort_index", "reversed"})
_PLAIN_NUMBERS = (0, 1, 2, -1)


def unstated(question: str, rubric: Rubric, handout: HandoutNotebook) -> list[str]:
    cells = [cell for cell in handout.cells if cell.question == question]
    own = rubric.question(question)
    text = "\n".join([own.prompt if own else "", *(cell.source for cell in cells if not cell.is_code)])
    if handout.language != "python" or not own or any(cell.role == "target" for cell in cells):
        return []
    answers = (answer for cell in cells if cell.role == "gap" for answer in cell.answers)
    found = statements_of(Segment(cell=None, source=answer) for answer in answers)
    settings: dict[str, Any] = {}
    for placed in rubric.tests:
        settings |= placed.test.parameters if placed.question == question else {}
    # A docstring or a comment in the starter code states things too.
    prompt = QuestionText("\n".join([text, *(cell.source for cell in cells if cell.is_code)]))
    defined = {name for statement in found for name in defined_names(statement)}
    names = [
        name for name in own.names if name in defined and name not in text and not settings.get("any_name")
    ]
    return [
        *(f"The name `{name}` is needed, and only the handout's stub gives it." for name in names),
        *_in_code([node for statement in found for node in ast.walk(statement)], prompt, settings),
    ]


def _in_code(nodes: Sequence[ast.AST], prompt: QuestionText, settings: dict[str, Any]) -> Iterator[str]:
    sides = (
        side for node in nodes if isinstance(node, ast.Compare) for side in (node.left, *node.comparators)
    )
    numbers = [
        side.value for side in sides if isinstance(side, ast.Constant) and type(side.value) in (int, float)
    ]
    thresholds = [
        f"{number:g}"
        for number in dict.fromkeys(numbers)
        if isinstance(number, int | float)
        and number not in _PLAIN_NUMBERS
        and not any(prompt.states(number + step) for step in (-1, 0, 1))
    ]
    if thresholds:
        yield f"The solution compares with {', '.join(thresholds)}, which the question does not state."
    sorts = any(called(node) in _SORTS for node in nodes)
    is_ordered = "value" in settings and settings.get("sorted_by")
    returns_sorted = any(isinstance(n, ast.Return) and n.value and called(n.value) in _SORTS for n in nodes)
    is_last = bool(settings.get("value")) and any(f"{name}(" in str(settings["value"]) for name in _SORTS)
    if (
        sorts
        and (is_ordered or returns_sorted or is_last)
        and not settings.get("any_order")
        and not prompt.asks("order")
    ):
        yield "The solution sorts its result and the order counts, but the question asks for no order."
    keywords = (keyword for node in nodes if isinstance(node, ast.Call) for keyword in node.keywords)
    seeds = [
        k.value.value
        for k in keywords
        if k.arg in ("random_state", "seed") and isinstance(k.value, ast.Constant)
    ]
    if seeds and not prompt.states(seeds[0]) and not any(map(settings.get, ("random", "free", "open"))):
        yield f"The solution uses the seed {seeds[0]!r}, which the question does not state."
    returned = (node.value for node in nodes if isinstance(node, ast.Return))
    texts = [
        node.value for node in returned if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    if (words := [text for text in texts if len(text) > 1 and not prompt.states(text)]) and not settings.get(
        "any_wording"
    ):
        yield f"The solution returns the text {words[0]!r}, which the question does not state."
