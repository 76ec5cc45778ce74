"""A notebook's syntax trees, indexed to say where a value goes and what a name may hold."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from ..analysis.syntax import parse
from ..runner.steps import Prompt
from ..submission.model import Segment

Function = ast.FunctionDef | ast.AsyncFunctionDef
Loop = ast.While | ast.For
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Literal = str | int | float
_Position = tuple[int, int, int]
_Binding = ast.Name | ast.arg
_ASKING = {"input", "raw_input", "getpass"}
_DEEPEST = 5
_MOST_VALUES = 40
_SAME_MEMBERS = {"list", "set", "tuple", "sorted", "keys"}
_SAME_TEXT = {"lower", "upper", "casefold", "strip", "title", "capitalize"}


def acts_as_a_set(nodes: Iterable[ast.AST]) -> bool:
    """It lists the items that another collection has or lacks, as a difference or an intersection does."""
    nodes = list(nodes)
    tests = [node for node in nodes if isinstance(node, ast.Compare) and isinstance(node.left, ast.Name)]
    sought = {
        ast.unparse(test.left)
        for test in tests
        if isinstance(test.ops[0], ast.In | ast.NotIn) and isinstance(test.comparators[0], ast.Name)
    }
    kept = [node.elt for node in nodes if isinstance(node, ast.ListComp)]
    kept += [
        a for node in nodes if isinstance(node, ast.Call) and called(node) == "append" for a in node.args
    ]
    return not sought.isdisjoint(map(ast.unparse, kept)) and "join" not in map(called, nodes)


def called(node: ast.AST | None) -> str | None:
    """The name of the function or method that a node calls."""
    if not isinstance(node, ast.Call):
        return None
    return getattr(node.func, "id", None) or getattr(node.func, "attr", None)


def literal(node: ast.AST) -> Literal | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        value = literal(node.operand)
        return -value if isinstance(value, int | float) else None
    if isinstance(node, ast.Constant) and not isinstance(node.value, bool):
        value = node.value if isinstance(node.value, Literal) else None
        return value if isinstance(value, str) or (value is not None and abs(value) < 1e15) else None
    return None


def read_literal(source: str | ast.expr) -> Any:
    """None if it is no literal."""
    try:
        return ast.literal_eval(source)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return None


class Code:
    def __init__(self, segments: tuple[Segment, ...]) -> None:
        self.parent: dict[ast.AST, ast.AST] = {}
        self.nodes: dict[Segment, list[ast.AST]] = {}
        self.functions: dict[str, list[Function]] = defaultdict(list)
        self.calls: dict[str | None, list[ast.Call]] = defaultdict(list)
        self.attributes: dict[str, list[ast.Attribute]] = defaultdict(list)
        self.loads: dict[str, list[ast.Name]] = defaultdict(list)
        self._bindings: dict[str, list[_Binding]] = defaultdict(list)
        self._dicts: list[ast.Dict] = []
        self._inputs: dict[tuple[int | None, int | None], list[ast.Call]] = defaultdict(list)
        self._segment: dict[ast.AST, int] = {}
        self._scopes: dict[str, set[ast.AST | None]] = {}
        self._by_scope: dict[str, dict[ast.AST | None, tuple[list[_Binding], list[ast.Name]]]] = {}
        for position, segment in enumerate(segments):
            tree = parse(segment.source)
            self.nodes[segment] = list(ast.walk(tree)) if tree else []
            for node in self.nodes[segment]:
                self._segment[node] = position
                self.parent.update(dict.fromkeys(ast.iter_child_nodes(node), node))
                self._index(node, segment)

    def _index(self, node: ast.AST, segment: Segment) -> None:
        if isinstance(node, ast.Name):
            (self.loads if isinstance(node.ctx, ast.Load) else self._bindings)[node.id].append(node)
        elif isinstance(node, ast.arg):
            self._bindings[node.arg].append(node)
        elif isinstance(node, ast.Attribute):
            self.attributes[node.attr].append(node)
        elif isinstance(node, Function):
            self.functions[node.name].append(node)
        elif isinstance(node, ast.Dict):
            self._dicts.append(node)
        elif isinstance(node, ast.Call):
            self.calls[called(node)].append(node)
            if called(node) in _ASKING:
                self._inputs[segment.cell, segment.first_line + node.lineno - 1].append(node)

    def input_call(self, prompt: Prompt) -> ast.Call | None:
        calls = self._inputs.get((prompt.cell, prompt.line), [])
        return next((call for call in calls if call.col_offset == prompt.column), calls[0] if calls else None)

    def may_ask(self, nodes: Iterable[ast.AST]) -> bool:
        """Whether they name `input`, or a function or class that leads to it."""
        asking, waiting = set(_ASKING), list(_ASKING)
        while waiting:
            for call in self.calls.get(waiting.pop(), ()):
                holders = {o.name for o in self.around(call) if isinstance(o, Function | ast.ClassDef)}
                waiting += holders - asking
                asking |= holders
        return any(getattr(node, "id", None) in asking or called(node) in asking for node in nodes)

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """The nodes that hold it, innermost first."""
        while node in self.parent:
            node = self.parent[node]
            yield node

    def function_of(self, node: ast.AST) -> Function | None:
        return next((outer for outer in self.around(node) if isinstance(outer, Function)), None)

    def readers(self, binding: _Binding) -> list[ast.Name]:
        """The uses of a name that may see the value given to it here."""
        name = binding.id if isinstance(binding, ast.Name) else binding.arg
        if name not in self._by_scope:
            self._by_scope[name] = defaultdict(lambda: ([], []))
            for other in self._bindings[name]:
                self._by_scope[name][self._scope(other, name)][0].append(other)
            for load in self.loads.get(name, ()):
                self._by_scope[name][self._scope(load, name)][1].append(load)
        bindings, loads = self._by_scope[name][self._scope(binding, name)]
        rivals = [other for other in bindings if other is not binding]
        return [load for load in loads if self._reaches(binding, load, rivals)]

    def literals(self, node: ast.AST) -> list[Literal]:
        """The constants that an expression may stand for."""
        return _literals(self._values(node, _DEEPEST))

    def sole_value(self, node: ast.expr) -> ast.expr:
        """What a name was given, if that is one expression; else the node itself."""
        values = self._values(node, _DEEPEST) if isinstance(node, ast.Name) and node in self.parent else []
        return values[0] if len(values) == 1 and isinstance(values[0], ast.expr) else node

    def members(self, node: ast.AST) -> list[Literal]:
        """The constants that iterating over an expression may give."""
        return _literals(self._members(node, _DEEPEST))

    def keys(self, node: ast.AST) -> list[Literal]:
        """The keys of the dictionaries that an expression may stand for."""
        tables = [value for value in self._values(node, _DEEPEST) if isinstance(value, ast.Dict)]
        return _literals([key for table in tables for key in table.keys if key][:_MOST_VALUES])

    def _values(self, node: ast.AST, depth: int) -> list[ast.AST]:
        if depth <= 0:
            return []
        found: list[ast.AST] = []
        if isinstance(node, ast.Name):
            scope = self._scope(node, node.id)
            bindings = [b for b in self._bindings[node.id][:_MOST_VALUES] if self._scope(b, node.id) is scope]
            for binding in bindings:
                holder = self.parent[binding]
                if not self._reaches(binding, node, bindings):
                    continue
                if isinstance(holder, ast.Assign | ast.AnnAssign) and holder.value:
                    found += self._values(holder.value, depth - 1)
                elif isinstance(holder, ast.For | ast.comprehension):
                    found += self._members(holder.iter, depth - 1)
        elif isinstance(node, ast.Subscript):
            key = literal(node.slice)
            tables = self._dicts if isinstance(key, str) else self._values(node.value, depth - 1)
            for table in (table for table in tables if isinstance(table, ast.Dict)):
                pairs = zip(table.keys, table.values, strict=True)
                found += [value for k, value in pairs if key is None or (k and literal(k) == key)]
        elif (
            isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and called(node) in _SAME_TEXT
        ):
            found = self._values(node.func.value, depth - 1)
        else:
            found = [node]
        return found[:_MOST_VALUES]

    def _members(self, node: ast.AST, depth: int) -> list[ast.AST]:
        found: list[ast.AST] = []
        for value in self._values(node, depth):
            if isinstance(value, ast.List | ast.Tuple | ast.Set):
                found += value.elts
            elif isinstance(value, ast.Dict):
                found += filter(None, value.keys)
            elif isinstance(value, ast.Constant) and isinstance(value.value, str):
                found += map(ast.Constant, value.value[:_MOST_VALUES])
            elif isinstance(value, ast.Call) and called(value) in _SAME_MEMBERS:
                inner = value.func.value if isinstance(value.func, ast.Attribute) else None
                for source in [inner] if inner else value.args[:1]:
                    found += self._members(source, depth - 1)
        return found[:_MOST_VALUES]

    def _scope(self, node: ast.AST, name: str) -> ast.AST | None:
        if name not in self._scopes:
            self._scopes[name] = {next(self._scopes_around(b), None) for b in self._bindings[name]}
        for scope in self._scopes_around(node):
            body = scope.body if isinstance(scope, Function) else []
            shared = any(isinstance(s, ast.Global | ast.Nonlocal) and name in s.names for s in body)
            if scope in self._scopes[name] and not shared:
                return scope
        return None

    def _scopes_around(self, node: ast.AST) -> Iterator[ast.AST]:
        return (
            outer for outer in self.around(node) if isinstance(outer, Function | ast.Lambda | Comprehension)
        )

    def _reaches(self, binding: _Binding, load: ast.Name, rivals: list[_Binding]) -> bool:
        if isinstance(self.parent[binding], ast.comprehension):
            return True
        if self.function_of(load) is not self.function_of(binding):
            return True
        outer = set(self.around(load))
        start, stop = self._takes_effect(binding), self._position(load)
        if start > stop:
            loop = next((o for o in self.around(binding) if isinstance(o, Loop) and o in outer), None)
            if loop is None:
                return False
            start = self._position(loop)
        return not any(start < self._takes_effect(r) < stop and self._always_before(r, outer) for r in rivals)

    def _always_before(self, binding: _Binding, outer: set[ast.AST]) -> bool:
        statement = next(node for node in self.around(binding) if isinstance(node, ast.stmt))
        if not isinstance(statement, ast.Assign):
            return isinstance(statement, ast.For) and statement in outer
        holder = self.parent[statement]
        blocks = (getattr(holder, block, ()) for block in ("body", "orelse"))
        return isinstance(holder, ast.Module) or any(
            statement in block and not outer.isdisjoint(block) for block in blocks
        )

    def _takes_effect(self, binding: _Binding) -> _Position:
        statement = next(node for node in self.around(binding) if isinstance(node, ast.stmt))
        if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
            return self._segment[statement], statement.end_lineno or 0, statement.end_col_offset or 0
        return self._position(binding)

    def _position(self, node: ast.expr | ast.stmt | ast.arg) -> _Position:
        return self._segment[node], node.lineno, node.col_offset


def _literals(nodes: Sequence[ast.AST]) -> list[Literal]:
    return [value for value in map(literal, nodes) if value is not None]


@lru_cache(maxsize=4)
def code_of(segments: tuple[Segment, ...]) -> Code:
    return Code(segments)
