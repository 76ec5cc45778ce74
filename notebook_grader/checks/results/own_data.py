"""The data that an answer writes out for itself, and its cells with the solution's data in that place."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, permutations, product

from ...analysis.scopes import defined_names
from ...compare.scalars import is_number
from ...inputs.code import called, read_literal
from ...runner.steps import Step
from ..programs.data import Slot, slots_of, with_data
from ..programs.program import Program, Statement
from .answer_effects import AnswerEffects, inspected, nodes_in
from .wanted import kind_of

_MOST_TRIES = 6
_CONTAINERS = ("array", "Series", "DataFrame", "set", "list", "tuple")
_TAKES_NO_DATA = ("print", "input", "open", "isinstance", "format", "join")
_SOURCES = {"input", "range", "randint", "sample", "complex", "dict"}
"""Calls that stand for data, where they depend on no variable."""
_FILE_NAME = re.compile(r"[/\\]|\.(?:[ct]sv|txt|json|xlsx?|data?|zip|gz|parquet|png|jpe?g)$")


def data_of(answer: AnswerEffects) -> list[Slot]:
    """The literals that it works on. One that it only stores and shows is a result, and no data."""
    program = _program(answer)
    slots = [
        *(slot for slot in slots_of(program) if not isinstance(slot.value, bool)),
        *(slot for each in program.statements for slot in _operands(each, program)),
    ]
    results = {r.effect.name for r in answer.values if r.is_final and r.effect.name not in answer.changed}
    looks = (inspected(result.effect.source) for result in answer.values)
    results -= {look[0] for look in looks if look and look[1]}
    by_node = {slot.node: slot for slot in reversed(slots)}
    return [
        slot
        for slot in slots
        if by_node[slot.node] is slot and slot.name not in results
        if not (isinstance(slot.value, str) and _FILE_NAME.search(slot.value))
    ]


def written_out(answer: AnswerEffects) -> list[ast.Assign]:
    """The assignments of its data."""
    data = data_of(answer)
    return [
        statement
        for _, statement in answer.statements
        if isinstance(statement, ast.Assign)
        if any(
            slot.name in defined_names(statement) and slot.node in list(ast.walk(statement)) for slot in data
        )
    ]


def _program(answer: AnswerEffects) -> Program:
    statements = tuple(Statement(segment, node) for segment, node in answer.statements)
    return Program(tuple(segment for segment, _ in answer.runs), statements)


def _operands(statement: Statement, program: Program) -> Iterator[Slot]:
    """Data that is in a container or is worked on where it stands, as in `set([1, 2])` or `"abc"[::-1]`."""
    parts: list[tuple[str, ast.expr]] = []
    for node in () if statement.is_declaration else statement.nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(args=[part]) as call) if called(call) in _CONTAINERS:
                parts.append((name, part))
            case ast.Assign([ast.Name(name)], ast.BinOp() as number):  # As `3 + 2j` is.
                parts.append((name, number))
            case ast.Call(ast.Name(function), arguments) if function not in _TAKES_NO_DATA:
                is_own = any(function in each.binds for each in program.statements)
                parts += [("", each) for each in arguments if is_own or not is_number(read_literal(each))]
            case ast.Subscript(part) | ast.Attribute(part) if getattr(node, "attr", "") not in _TAKES_NO_DATA:
                parts.append(("", part))
    for name, part in parts:
        if (value := read_literal(part)) and value is not True:
            yield Slot(name or ast.unparse(part), value, statement.segment, part)


def _fetched(answer: AnswerEffects) -> Iterator[Slot]:
    """Variables whose data is typed in or generated, with the values that they got."""
    values = {result.effect.name: result.value for result in answer.values}
    for statement in _program(answer).statements:
        match statement.node:
            case ast.Assign([ast.Name(name)], value) if (
                name in values and not statement.needs & values.keys()
            ):
                if _SOURCES.intersection(map(called, nodes_in(value, ast.Call))):
                    yield Slot(name, values[name], statement.segment, value)


def has_other_data(answer: AnswerEffects, solution: AnswerEffects, own_data: Collection[str]) -> bool:
    """It lacks data that students make up, or has a text or collection of its own for one that is stated."""
    ours = data_of(answer)
    return any(
        slot.name in own_data
        or (not is_number(slot.value) and any(kind_of(own.value) == kind_of(slot.value) for own in ours))
        for slot in data_of(solution)
        if not any(own.value == slot.value for own in ours)
    )


def with_solution_data(
    cells: Sequence[Step], answer: AnswerEffects, solution: AnswerEffects, own_data: Collection[str]
) -> Iterator[list[Step]]:
    """Each way to put the solution's data in, the likeliest first. What is stated replaces only `input()`."""
    ours, theirs = [*data_of(answer), *_fetched(answer)], data_of(solution)
    ways = []
    for kind in dict.fromkeys(kind_of(slot.value) for slot in theirs):
        own, wanted = ([slot for slot in side if kind_of(slot.value) == kind] for side in (ours, theirs))
        orders = permutations([*own, *[None] * (len(wanted) - len(own))], len(wanted))
        ways.append([list(zip(order, wanted, strict=True)) for order in islice(orders, _MOST_TRIES)])
    for way in islice(product(*ways), _MOST_TRIES):
        values = {
            own: other.value
            for pairs in way
            for own, other in pairs
            if own and own.node and (other.name in own_data or "input(" in ast.unparse(own.node))
        }
        sources = {(each.cell, each.first_line): each.source for each in with_data(_program(answer), values)}
        yield [
            step.model_copy(update={"source": sources.get((step.cell, step.first_line), step.source)})
            for step in cells
        ]
