"""Puts a result beside the expected one, for a student or a TA to look at."""

import ast
from collections.abc import Callable
from typing import Any

from ...compare.frames import Column, as_frame
from ...compare.policy import Policy
from ...compare.show import rounder, show
from ...compare.values import compare_values
from ...digests import digest
from ...runner.values import Array, Series, Table
from ...scoring.findings import Evidence, ShownTable
from ..reporting.evidence import shorten
from .answer_effects import AnswerEffects, AnswerResult
from .matching import Match, Matcher
from .sampling import picture_of

_ROWS, _COLUMNS, _CELL_WIDTH = 8, 8, 40
_ROWS_SEARCHED = 5000


def evidence_for(matcher: Matcher, answer: AnswerEffects, match: Match) -> Evidence:
    test, solution = matcher.test, matcher.reference.answer
    if test.figure:
        drawn = [segment for segment, run in answer.runs if any(effect.figure for effect in run.effects)]
        calls = [s.lineno for at, s in answer.statements if at in drawn[-1:] and isinstance(s, ast.Expr)]
        return Evidence(
            expected_figure=matcher.reference.pictures.get(matcher.expected_figure.number),
            got_figure=picture_of(matcher.context, match.figure) if match.figure else None,
            cell=drawn[-1].cell if drawn else None,
            line=drawn[-1].first_line + calls[0] - 1 if calls else None,
        )
    if test.writes:
        own = answer.files.get(test.writes)
        return Evidence(expected=show(solution.files[test.writes]), got=None if own is None else show(own))
    if test.prints:
        return Evidence(expected=shorten(solution.output), got=shorten(answer.output))
    if not test.value:
        return Evidence(output=shorten(answer.output))
    found = _value_evidence(match.result, matcher.wanted.values[0], matcher.wanted.policy)
    if test.random:
        return Evidence(got=found.got, expected=f"like {found.expected}", cell=found.cell, line=found.line)
    return found if match.result else found.model_copy(update={"output": shorten(answer.output)})


def _value_evidence(result: AnswerResult | None, expected: Any, policy: Policy) -> Evidence:
    rounded = rounder(show(expected), show(result.value) if result else None)
    evidence = Evidence(expected=shorten(rounded(show(expected)), 600))
    if result is None:
        return evidence
    found: dict[str, Any] = {
        "got": shorten(rounded(show(result.value)), 600),
        "cell": result.segment.cell,
        "line": result.line,
    }
    if _is_table(result.value) and _is_table(expected):
        found["got_table"], found["expected_table"] = _tables(result.value, expected, policy)
    return evidence.model_copy(update=found)


def _is_table(value: Any) -> bool:
    return isinstance(value, Table | Series) or (isinstance(value, Array) and len(value.shape) == 2)


def _tables(got: Any, expected: Any, policy: Policy) -> tuple[ShownTable, ShownTable]:
    """Both from just above the first row that differs, with the columns that differ kept in view."""
    sides = [_by_name(value) for value in (got, expected)]

    def differs(name: str, row: int) -> bool:
        cells = [side[name].cells[row : row + 1] if name in side else () for side in sides]
        if len(cells[0]) != len(cells[1]):
            return True
        return not compare_values(
            Series(None, [0], list(cells[0])), Series(None, [0], list(cells[1])), policy
        ).is_same

    shared = [name for name in sides[0] if name in sides[1]]
    length = min(as_frame(got).length, as_frame(expected).length, _ROWS_SEARCHED)
    unequal = [name for name in shared if sides[0][name].cells != sides[1][name].cells]
    first = next((row for row in range(length) if any(differs(name, row) for name in unequal)), 0)
    start = max(0, first - 2) if first >= _ROWS else 0

    in_view = (
        show(cell) for side in sides for each in side.values() for cell in each.cells[start : start + _ROWS]
    )
    rounded = rounder(*in_view)

    def shown(value: Any, columns: dict[str, Column]) -> ShownTable:
        frame = as_frame(value)
        rows = range(start, min(start + _ROWS, frame.length))
        ranked = sorted(columns, key=lambda name: not any(differs(name, row) for row in rows))[:_COLUMNS]
        names = [name for name in columns if name in ranked]
        return ShownTable(
            columns=tuple(shorten(name, _CELL_WIDTH) for name in names),
            index=tuple(map(str, rows)),
            rows=tuple(tuple(_text(columns[name].cells[row], rounded) for name in names) for row in rows),
            differing=tuple(tuple(n for n, name in enumerate(names) if differs(name, row)) for row in rows),
            row_count=frame.length,
            column_count=len(columns),
        )

    return shown(got, sides[0]), shown(expected, sides[1])


def _by_name(value: Any) -> dict[str, Column]:
    return {column.name or str(place): column for place, column in enumerate(as_frame(value).columns)}


def _text(cell: Any, rounded: Callable[[str], str]) -> str:
    return (
        shorten(cell if isinstance(cell, str) else rounded(show(cell)), _CELL_WIDTH)
        .encode(errors="replace")
        .decode()
    )


def behaviour_of(answer: AnswerEffects, *more: object) -> str:
    """The same for answers with the same results, whatever their code and wording."""
    values = sorted({repr(result.value) for result in answer.values if result.is_final})
    figures = [figure.panels for figure in answer.figures]
    errors = [run.error.type for run in answer.stopped if run.error]
    text = "" if values or figures else answer.output
    return digest(values, figures, answer.files, errors, text, more)
