"""Results that each student makes up, such as a list of five fruits. Any of the same form is right."""

import ast
from collections.abc import Mapping
from typing import Any

from ...analysis.scopes import CHANGING_METHODS, defined_names
from ...compare.distributions import cells_of
from ...compare.policy import SAME, unclear
from ...compare.scalars import is_number
from ...inputs.code import called, read_literal
from ...runner.values import Array, Opaque
from .answer_effects import AnswerEffects, AnswerResult, literals_in, nodes_in
from .find_value import ValueSearch
from .prompt import QuestionText
from .specification import MadeUp, ResultSpecification
from .wanted import length_of


def draft_made_up(
    result: AnswerResult, answer: AnswerEffects, before: Mapping[str, Any], prompt: QuestionText
) -> dict[str, Any]:
    """Nothing, unless the solution writes out the value, or what it puts in or takes out, unprompted."""
    name, value, statement = result.effect.name or "", result.value, answer.statement_of(result)
    is_changed = name in answer.changed and isinstance(value, list | set | dict)
    items = _changed_items(answer, name) if is_changed else _written_items(result, statement)
    is_counted = (
        isinstance(value, list | tuple | set | dict) and not is_changed and prompt.states(length_of(value))
    )
    is_range = all(is_number(end) and prompt.states(end) for end in (*items[:1], *items[-1:]))
    if is_range or all(map(prompt.states, items)) or not (prompt.asks("made_up") and _form(value)):
        return {}
    holds = [item for item in items if isinstance(item, str) and item[1:] and prompt.mentions(item)]
    how = _change(name, value, answer, before) if is_changed else "new"
    return {"made_up": how, "length": length_of(value) if is_counted else None, "holds": holds or None}


def _written_items(result: AnswerResult, statement: ast.stmt | None) -> list[Any]:
    """The literals of which the value consists."""
    node = statement.value if isinstance(statement, ast.Assign) else ast.parse(result.effect.source)
    is_made = isinstance(result.value, Opaque) or all(called(n) == "array" for n in nodes_in(node, ast.Call))
    works = any(isinstance(each, ast.BinOp | ast.Subscript | ast.Compare) for each in ast.walk(node))
    return list(filter(None, literals_in(node))) if is_made and not works else []


def _changed_items(answer: AnswerEffects, name: str) -> list[Any]:
    """The literals that go into a collection or out of it, as in `tools["k4"] = "saw"`. Not positions."""
    parts: list[ast.expr] = []
    for _, statement in answer.statements:
        match statement:
            case ast.Assign([ast.Subscript(ast.Name(own), key)], item) if own == name:
                parts += [key, item] if isinstance(read_literal(key), str) else [item]
            case ast.Delete([ast.Subscript(ast.Name(own), ast.Constant(str()) as key)]) if own == name:
                parts.append(key)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(own), method), [*_, item])) if own == name:
                is_position = method == "pop" and not isinstance(read_literal(item), str)
                parts += [item] if method in CHANGING_METHODS and not is_position else []
    return list(filter(None, literals_in(*filter(read_literal, parts))))


def _form(value: Any) -> str | None:
    if isinstance(value, Opaque):
        return "object" if value.is_own else None
    if isinstance(value, Array):
        return f"array of {len(value.shape)} dimensions"
    is_plain = isinstance(value, str | list | tuple | set | dict)
    return "number" if is_number(value) else type(value).__name__ if is_plain else None


def _change(name: str, value: Any, answer: AnswerEffects, before: Mapping[str, Any]) -> MadeUp:
    """Since the answer wrote it out, or else since the question began."""
    own = [s.value for _, s in answer.statements if isinstance(s, ast.Assign) and name in defined_names(s)]
    first = read_literal(own[0]) if own else before.get(name)
    if name not in answer.changed or first == value:
        return "new"
    growth = length_of(value) - length_of(first)
    return "longer" if growth > 0 else "shorter" if growth < 0 else "edited"


def find_made_up(
    answer: AnswerEffects, test: ResultSpecification, expected: Any, before: Mapping[str, Any]
) -> ValueSearch:
    """`before` has the student's variables at the start of the question."""
    finished = [segment for segment, run in answer.runs if run.ending == "ok"]
    results = [result for result in reversed(answer.values) if result.segment in finished]
    for result in results:
        value = result.value
        items = {
            str(item).casefold() for item in cells_of([value, list(value) if type(value) is dict else []])
        }
        if (
            _form(value) == _form(expected)
            and test.length in (None, length_of(value))
            and (bool(value) or test.made_up == "shorter")
            and all(item.casefold() in items for item in test.holds)
            and test.made_up in ("new", _change(result.effect.name or "", value, answer, before))
        ):
            return ValueSearch(SAME, result)
    return ValueSearch(unclear("it has another form than the solution's"), next(iter(results), None))
