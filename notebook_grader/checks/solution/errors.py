"""Cases for a question that asks for an exception: the calls on which the solution raises it on purpose."""

import ast
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain, islice, zip_longest
from typing import Any

from ...inputs.calls import FunctionCall
from ...inputs.hints import Hints
from ...runner.steps import Run
from ..context import Context
from .case import Case, step_for
from .coverage import nodes_on

_MOST_TRIED = 150
_FOR_EACH_RAISE = 6


def error_cases(solution: Context, calls: Iterable[FunctionCall], hints: Hints, lines: int) -> list[Case]:
    """`calls` start with the examples. Each `raise` gets the shortest few that differ in kind."""
    if "exceptions" not in hints.mentions:
        return []
    calls = list(calls)  # They are drawn only now, since few questions need them.
    wrong_types = "TypeError" in hints.prompt
    odd = zip_longest(*(_spoilt(call, hints, wrong_types=wrong_types) for call in calls[:4]))
    tried = {call.text(): call for call in chain(filter(None, chain.from_iterable(odd)), calls)}
    chosen = sorted(islice(tried.values(), _MOST_TRIED), key=lambda call: len(call.text()))
    chosen = [call for call in chosen if call.is_written_out]
    steps = [step_for(call.text(), call.function, max_lines=lines) for call in chosen]
    by_place: dict[object, dict[object, Case]] = {}
    for call, run in zip(chosen, solution.trial(steps, keep_going=True) if steps else (), strict=True):
        if run.error and run.error.type in hints.prompt and is_raised_on_purpose(solution, run):
            case = Case(call.text(), raises=run.error.type, function=call.function, kind="raises")
            by_place.setdefault(run.error.stack[-1], {}).setdefault(tuple(map(_trait, call.values)), case)
    return [case for cases in by_place.values() for case in islice(cases.values(), _FOR_EACH_RAISE)]


def is_raised_on_purpose(solution: Context, run: Run) -> bool:
    """It ended in one of the notebook's own `raise` statements."""
    stack = run.error.stack if run.error and run.ending == "error" else ()
    lines = {(place.cell, place.line) for place in stack[-1:]}
    return any(isinstance(node, ast.Raise) for node in nodes_on(lines, solution.layout.segments))


def _trait(value: Any) -> object:
    if isinstance(value, int | float):
        return value < 0, value == 0, value > 20
    return type(value), isinstance(value, Sized) and min(len(value), 2)


def _spoilt(call: FunctionCall, hints: Hints, *, wrong_types: bool) -> Iterator[FunctionCall]:
    for position, value in enumerate(call.values):
        others = _odd_values(value, hints.numbers)
        if wrong_types:
            others = [*others, 7 if isinstance(value, str | list | tuple | dict) else "7"]
        for other in others:
            yield call.with_value(position, other)
    yield call.with_values(call.values[::-1]) if len(set(map(type, call.values))) == 1 else call


def _odd_values(value: Any, marks: Sequence[float]) -> list[Any]:
    match value:
        case bool():
            return []
        case int() | float():
            near = [type(value)(mark + step) for mark in marks[:6] if abs(mark) < 1e9 for step in (-1, 1)]
            return [0, -1, -value, *near, 100 * value]
        case str():
            return ["", "?"]
        case list() | tuple():
            return [value[:0], value[:1], value[:-1]]
        case dict() | set():
            return [type(value)()]
    return []
