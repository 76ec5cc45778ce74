"""The data that a program makes up for itself, and running it on other data in its place."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...inputs.code import called, read_literal
from ...submission.model import Segment
from .program import Program

_LONGEST_RANGE = 101
_CASES = (str.capitalize, str.title, str.lower, str.upper)


@dataclass(frozen=True, eq=False)
class Slot:
    """A literal that stands for an input, or a name that the program takes from the cells above."""

    name: str
    value: Any = None
    segment: Segment | None = None
    node: ast.expr | None = None

    @property
    def is_number(self) -> bool:
        return _shape(self.value) == "number"

    def styled(self, value: Any) -> Any:
        return _styled(value, [self.value]) if self.node else value

    def is_like(self, value: object) -> bool:
        """Both are lists, dictionaries or single values, whatever they hold."""
        own, other = (_shape(each).replace("str", "number").split()[:1] for each in (self.value, value))
        return own == other

    def takes(self, value: object) -> bool:
        return self.node is None or _shape(self.value) == _shape(value)


def slots_of(program: Program) -> list[Slot]:
    """Assignments of literals outside loops and branches, and literal arguments of its own functions."""
    slots: dict[str, Slot] = {}
    statements = [each for statement in program.statements for each in statement.unfolded]
    functions = {s.node.name: s.node for s in program.statements if isinstance(s.node, ast.FunctionDef)}
    counters = {ast.unparse(node.target) for node in program.nodes if isinstance(node, ast.AugAssign)}
    for position, statement in enumerate(statements):
        later = statements[position + 1 :]
        for name, node in _assigned(statement.node):
            value = _value(node)
            is_rewritten = any(name in s.binds | s.changes for s in later)
            is_start = is_rewritten and (
                not value or value == 1 or (value in (2, 3) and name in counters)
            )  # As in `total = 0`.
            user = next((s for s in later if name in s.needs or name in dict(_assigned(s.node))), None)
            is_replaced = user and name not in user.needs
            if _shape(value) and not (is_start or is_replaced) and any(name in s.needs for s in statements):
                slots.setdefault(name, Slot(name, value, statement.segment, _literal(node)))
        for call in () if statement.is_declaration else statement.nodes:
            if isinstance(call, ast.Call) and (function := functions.get(called(call) or "")):
                for parameter, argument in zip(function.args.args, call.args, strict=False):
                    if _shape(value := _value(argument)):
                        slots.setdefault(
                            parameter.arg, Slot(parameter.arg, value, statement.segment, argument)
                        )
    return list(slots.values())


def compared_slots(program: Program) -> list[Slot]:
    """The numbers that stand on one side of a `<` or a `>`."""
    return [
        Slot("", value, statement.segment, side)
        for statement in program.statements
        for node in statement.nodes
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE)
        for side in (node.left, *node.comparators)
        if isinstance(value := read_literal(side), int | float)
    ]


def _assigned(statement: ast.stmt) -> list[tuple[str, ast.expr]]:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            return [(name, value)]
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
            return [(n.id, v) for n, v in zip(names, values, strict=False) if isinstance(n, ast.Name)]
    return []


def _literal(node: ast.expr) -> ast.expr:
    """The 45 of `float(45)`."""
    is_cast = isinstance(node, ast.Call) and called(node) in ("int", "float", "str") and len(node.args) == 1
    return node.args[0] if isinstance(node, ast.Call) and is_cast else node


def _value(node: ast.expr) -> Any:
    """A short `range` counts as the list of its numbers."""
    match node:
        case ast.Call(ast.Name("list"), [ast.Call(ast.Name("range")) as inner]):
            return _value(inner)
        case ast.Call(ast.Name("range"), ends) if 0 < len(ends) < 4:
            numbers = [read_literal(end) for end in ends]
            is_plain = (
                all(type(n) is int and abs(n) <= _LONGEST_RANGE for n in numbers) and 0 not in numbers[2:]
            )
            return list(range(*numbers)) if is_plain else None
    return read_literal(_literal(node))


def _shape(value: object) -> str:
    """Empty for what cannot be data."""
    if isinstance(value, list | tuple | set):
        return f"list of {_shape(next(iter(value)))}" if value else ""
    if value in ("", {}):
        return ""
    if isinstance(value, bool | str | dict):
        return type(value).__name__
    return "number" if isinstance(value, int | float) else ""


def records_of(value: object) -> list[tuple[str, ...]]:
    """The fields of each record, if the data is a list or a dictionary of dictionaries."""
    if isinstance(value, dict):
        return [
            tuple(map(str, (key, *item.values()))) for key, item in value.items() if isinstance(item, dict)
        ]
    items = value if isinstance(value, list | tuple) else ()
    return [tuple(map(str, item.values())) for item in items if isinstance(item, dict)]


def texts_of(value: object) -> list[str]:
    """The data as a program might print it back: each record's fields, or else the whole of it."""
    return [field for record in records_of(value) for field in record] or [str(value)]


def with_data(program: Program, values: Mapping[Slot, Any]) -> list[Segment]:
    return with_sources(program, {slot: repr(slot.styled(value)) for slot, value in values.items()})


def with_sources(program: Program, values: Mapping[Slot, str]) -> list[Segment]:
    """The program's code with these expressions in its slots. Every statement stays on its line."""
    inherited = [f"{slot.name} = {value}" for slot, value in values.items() if slot.node is None]
    segments = [Segment(cell=None, source="\n".join(inherited))] if inherited else []
    for segment in program.segments:
        lines = segment.source.encode().split(b"\n")
        place = segment.cell, segment.first_line
        own = [
            (s.node, s)
            for s in values
            if s.node and s.segment and (s.segment.cell, s.segment.first_line) == place
        ]
        for node, slot in sorted(own, key=lambda pair: (-pair[0].lineno, -pair[0].col_offset)):
            first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
            text = f"({values[slot]}".encode() + b"\n" * (last - first) + b")"
            changed = lines[first][: node.col_offset] + text + lines[last][node.end_col_offset :]
            lines[first : last + 1] = changed.split(b"\n")
        segments.append(segment.model_copy(update={"source": b"\n".join(lines).decode()}))
    return segments


def _styled(value: Any, own: Sequence[Any], *, is_field: bool = False) -> Any:
    """The value as the student would have written it: in their container, with their keys and capitals."""
    if isinstance(value, list | tuple | set) and isinstance(own[0], list | tuple | set) and own[0]:
        return type(own[0])(_styled(item, list(own[0])) for item in value)
    if isinstance(value, dict) and records_of(value) and records_of(own[0]):
        return {key: _styled(item, list(own[0].values())) for key, item in value.items()}
    records = [record for record in own if isinstance(record, dict)]
    if isinstance(value, dict) and len(records) > 1 and len(records[0]) == len(value):
        spelt = {str(key).casefold(): key for key in records[0]}
        keys = [spelt.get(str(key).casefold()) for key in value]
        keys = list(records[0]) if None in keys else keys
        fields = zip(keys, value.values(), strict=True)
        return {key: _styled(item, [r.get(key) for r in records], is_field=True) for key, item in fields}
    texts = [text for text in own if isinstance(text, str)]
    if is_field and len(texts) == len(own) and isinstance(value, int | float):
        return str(value)
    if isinstance(value, str) and is_field and value.islower():
        return max(_CASES, key=lambda case: sum(case(text) == text for text in texts))(value)
    return value
