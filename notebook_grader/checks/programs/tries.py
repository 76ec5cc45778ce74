"""Splits an answer into the tries that it holds: programs that run without each other."""

import ast
import builtins
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from ...analysis.scopes import CHANGING_METHODS
from ...analysis.syntax import first_line_of, parse
from ...inputs.code import called, literal
from ...inputs.definitions import accepts
from ...submission.model import Segment
from ..context import Context
from ..execution import span
from .program import CONTROL, Program, Statement, needed_by

_MOST_TRIES = 6


def whole_program(context: Context) -> Program:
    """All of the answer that compiles, with what it needs of the unclaimed cells between its own."""
    statements = _statements(context)
    return _slice(statements, [s for s in statements if _is_own(context, s.segment)])


def without_looks(context: Context, program: Program) -> Program:
    """A program that asks and prints, without the cells that only display a value in passing."""
    cells = [list(cell) for _, cell in groupby(program.statements, lambda statement: statement.segment)]
    functions = {
        "print",
        "input",
        "display",
        *(n for s in program.statements if s.is_declaration for n in s.binds),
    }
    looks = [
        only
        for only, *others in cells
        if isinstance(only.node, ast.Expr) and not others and only.needs.isdisjoint(functions)
        if not any(called(node) in CHANGING_METHODS for node in only.nodes)
    ]
    decides = any(isinstance(s.node, ast.If) and "print" in s.needs for s in program.statements)
    if not (looks and decides and program.asks(context)):
        return program
    kept = [statement for statement in program.statements if statement not in looks]
    return _slice(kept, kept)


def tries_of(context: Context) -> list[Program]:
    """The likeliest first: the last try, the earlier ones, all together, then a cell with a syntax error."""
    statements = _statements(context)
    parts = _parts([s for s in statements if _is_own(context, s.segment)])
    alone = [_slice(statements, part) for part in parts[::-1] if any(s.shows for s in part)]
    alone = [p for p in alone if p.has_control or p.has_function or p.asks(context) or _is_calculation(p)]
    whole = whole_program(context)
    broken = [Program((segment,)) for segment in context.segments if parse(segment.source) is None]
    together = [whole] if whole.statements and (not broken or any(s.shows for s in whole.statements)) else []
    return list(dict.fromkeys([*alone[:_MOST_TRIES], *together, *broken[-1:]]))


def calls_of(context: Context, arguments: Sequence[str]) -> list[Program]:
    """A call of each function that the answer defines and never uses, with these arguments or with none."""
    statements, found = _statements(context), []
    used = {name for statement in statements for name in statement.needs - statement.binds}
    for each in statements:
        node = each.node
        if isinstance(node, ast.FunctionDef) and node.name not in used and _is_own(context, each.segment):
            passed = arguments if node.args.args else ()
            if accepts(node, len(passed)):
                line = each.segment.first_line + each.segment.source.count("\n") + 1
                source = f"{node.name}({', '.join(passed)})"
                call = _statements_in(each.segment.model_copy(update={"source": source, "first_line": line}))
                found.append(_slice([*statements, *call], call))
    return found[:_MOST_TRIES]


def _is_calculation(program: Program) -> bool:
    """One cell that sets its data, works something out and shows it."""
    return len(program.segments) == 1 and len(program.statements) > 2 and not program.inherited


def _is_own(context: Context, segment: Segment) -> bool:
    return context.question is None or segment.answers(context.question_id)


def _statements(context: Context) -> list[Statement]:
    start, stop = span(context.layout, context.question_id)
    segments = [s for s in context.layout.segments[start:stop] if s.question is None or _is_own(context, s)]
    found = [statement for segment in segments for statement in _statements_in(segment)]
    # Code that only defines one function, which reads its input, is a program once that is called.
    match [s for s in found if not isinstance(s.node, ast.Import | ast.ImportFrom)]:
        case [Statement(own, ast.FunctionDef(name=name, args=ast.arguments(args=[]))) as only]:
            if "input" in map(called, only.nodes):
                calling = own.model_copy(update={"source": f"{own.source}\n{name}()"})
                return [s for each in segments for s in _statements_in(calling if each == own else each)]
    return found


@lru_cache(maxsize=256)
def _statements_in(segment: Segment) -> tuple[Statement, ...]:
    tree = parse(segment.source)
    return tuple(Statement(segment, node) for node in tree.body if not _is_a_remark(node)) if tree else ()


def _is_a_remark(node: ast.stmt) -> bool:
    """A text in quotes on its own is a comment, though Jupyter displays one that ends a cell."""
    return isinstance(node, ast.Expr) and isinstance(literal(node.value), str)


def _parts(statements: Sequence[Statement]) -> list[list[Statement]]:
    """Each cell is a part. It is cut where a program starts that needs no data from the one above it."""
    parts: list[list[Statement]] = []
    functions = {name for s in statements if isinstance(s.node, ast.FunctionDef) for name in s.binds}
    for _, group in groupby(statements, lambda statement: statement.segment):
        cell = list(group)
        parts.append([])
        for position, statement in enumerate(cell):
            above, rest = parts[-1], cell[position:]
            if _tries_a_function(statement, functions) and any(
                _tries_a_function(s, functions) for s in above
            ):
                parts.append([])
            elif _is_program(above) and _is_program(rest) and not isinstance(statement.node, ast.Expr):
                data = {name for s in cell[:position] if not s.is_declaration for name in s.binds}
                if data.isdisjoint(needed_by(rest)):
                    parts.append([])
            parts[-1].append(statement)
    return parts


def _tries_a_function(statement: Statement, functions: set[str]) -> bool:
    """As `print(is_prime(7))` does."""
    return (
        isinstance(statement.node, ast.Expr)
        and bool(functions & statement.needs)
        and not statement.needs - functions - vars(builtins).keys()
    )


def _is_program(statements: Sequence[Statement]) -> bool:
    """It shows something from a loop or a branch, or from data of its own."""
    data = {name for s in statements if not s.is_declaration for name in s.binds}
    return any(s.shows and (isinstance(s.node, CONTROL) or s.needs & data) for s in statements)


def _slice(statements: Sequence[Statement], part: Sequence[Statement]) -> Program:
    """The part, with the earlier statements that give it its names."""
    kept, needed = set(part), needed_by(part)
    before = statements[: statements.index(part[-1])] if part else ()
    for statement in reversed(before):
        is_star = isinstance(statement.node, ast.ImportFrom) and statement.node.names[0].name == "*"
        if statement not in kept and (is_star or needed & (statement.binds | statement.changes)):
            kept.add(statement)
            if statement.is_declaration or isinstance(statement.node, ast.Assign | ast.While):
                needed -= statement.binds
            needed |= statement.needs
    ordered = tuple(statement for statement in statements if statement in kept)
    cells = groupby(ordered, lambda statement: statement.segment)
    return Program(tuple(_only(segment, list(group)) for segment, group in cells), ordered)


def _only(segment: Segment, statements: Sequence[Statement]) -> Segment:
    """The segment with its other lines emptied, so that line numbers stay."""
    kept = {n for s in statements for n in range(first_line_of(s.node), (s.node.end_lineno or 0) + 1)}
    lines = (line if n in kept else "" for n, line in enumerate(segment.source.split("\n"), 1))
    return segment.model_copy(update={"source": "\n".join(lines)})
