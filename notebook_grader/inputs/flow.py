"""Follows a value through the code, to learn what the code takes it to be."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal as OneOf

from .code import Code, Function, Literal, Loop, called, literal

_KINDS: dict[str | None, OneOf["int", "float"]] = {
    **dict.fromkeys(("int", "eval", "literal_eval", "Fraction"), "int"),
    **dict.fromkeys(("float", "Decimal", "complex"), "float"),
}
_SAME_VALUE = {"list", "tuple", "set", "sorted", "reversed", "abs", "array"}
_SAME_TEXT = {"strip", "lstrip", "rstrip", "lower", "upper", "casefold", "title", "capitalize", "replace"}
_COMPUTING = {
    "str",
    "round",
    "pow",
    "divmod",
    "sqrt",
    "log",
    "factorial",
    "bin",
    "hex",
    "gcd",
    "floor",
    "ceil",
}
_MOST_STEPS = 400


@dataclass
class Use:
    """All that is done with one value, and with its parts."""

    kind: OneOf["int", "float"] | None = None
    binary: bool = False
    """It is read in another base, and ones and zeros are valid in all of them."""
    evaluated: bool = False
    date_format: str | None = None
    separator: str | None = None
    size: int | None = None
    """How many parts it is unpacked into."""
    parts: dict[int, "Use"] = field(default_factory=dict)
    each: "Use | None" = None
    equals: list[Literal] = field(default_factory=list)
    exits: list[Literal] = field(default_factory=list)
    """Those of `equals` that end a loop."""
    thresholds: list[float] = field(default_factory=list)
    divisors: list[int] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    fragments: list[str] = field(default_factory=list)
    rivals: list[str] = field(default_factory=list)
    """Variables that it is compared with or looked up in."""
    live: list[Literal] = field(default_factory=list)
    """What those held when the program ran, such as the secret of a guessing game."""
    methods: set[str] = field(default_factory=set)
    computed: bool = False
    counts: bool = False
    """It sets how often a loop runs."""
    sized: bool = False
    character: bool = False
    looked_up: bool = False
    stored: bool = False
    escapes: bool = False
    """It goes where it cannot be followed, such as into a library or a list."""
    loops: bool = False
    """A comparison with it decides whether a loop goes on."""

    @property
    def key(self) -> bool:
        """It is an index or a key, so only the code's own data says which values are valid."""
        return self.looked_up and not self.stored

    def divided_by(self, constants: Iterable[object]) -> None:
        self.divisors += [n for n in constants if isinstance(n, int) and n > 1]

    def part(self, index: int | None = None) -> "Use":
        if index is not None:
            return self.parts.setdefault(index, Use())
        self.each = self.each or Use()
        return self.each


def use_of(code: Code, source: ast.AST) -> Use:
    """`source` is an expression or a function's parameter."""
    use, flow = Use(), _Flow(code)
    (flow.bind if isinstance(source, ast.arg) else flow.follow)(source, use)
    return use


class _Flow:
    def __init__(self, code: Code) -> None:
        self.code = code
        self._seen: set[ast.AST] = set()

    def follow(self, node: ast.AST, use: Use) -> None:
        if node in self._seen or len(self._seen) > _MOST_STEPS:
            return
        self._seen.add(node)
        match holder := self.code.parent.get(node):
            case ast.Assign(targets=targets):
                for target in targets:
                    self.bind(target, use)
            case ast.AnnAssign(target=target) | ast.NamedExpr(target=target):
                self.bind(target, use)
                self.follow(holder, use)
            case ast.For(target=target) | ast.comprehension(target=target) if holder.iter is node:
                self.bind(target, use.part())
                if isinstance(holder, ast.comprehension) and use.separator:
                    # `[int(x) for x in parts]` may be unpacked or indexed in place of the parts.
                    self.follow(self.code.parent[holder], use)
            case ast.Attribute(attr=method):
                self._method(method, self.code.parent[holder], use)
            case ast.Call() if node in holder.args:
                self._argument(holder, holder.args.index(node), use)
            case ast.Compare():
                self._compared(holder, node, use)
            case ast.Subscript(value=value, slice=index):
                if value is not node:
                    use.stored |= isinstance(holder.ctx, ast.Store) and isinstance(
                        self.code.sole_value(value), ast.Dict
                    )
                    self._looked_up(value, use)
                elif isinstance(index, ast.Slice):
                    use.sized = True
                elif isinstance(place := literal(index), str):
                    use.methods.add("keys")
                else:
                    self.follow(holder, use.part(place if isinstance(place, int) else None))
            case ast.BinOp() | ast.AugAssign() | ast.UnaryOp(op=ast.USub()):
                self._computed(holder, node, use)
            case ast.Return():
                for call in self._calls_of(holder):
                    self.follow(call, use)
            case ast.Tuple(elts=items) if isinstance(node, ast.expr):
                self._one_of_several(holder, items.index(node), use)
            case ast.Match(cases=cases):
                for case in cases:
                    values = [
                        literal(p.value) for p in ast.walk(case.pattern) if isinstance(p, ast.MatchValue)
                    ]
                    self._equal([v for v in values if v is not None], use, self._leaves(case.body))
            case ast.BoolOp() | ast.IfExp() | ast.Await():
                self.follow(holder, use)
            case ast.If() | ast.While() | ast.UnaryOp(op=ast.Not()):
                if use.kind is None and self._ends_loop(node, when=False):
                    self._equal([""], use, exits=True)
            case ast.Expr() | ast.FormattedValue():
                pass
            case _:
                use.escapes = True

    def bind(self, target: ast.AST, use: Use) -> None:
        if isinstance(target, ast.Name | ast.arg):
            for reader in self.code.readers(target):
                self.follow(reader, use)
        elif isinstance(target, ast.Attribute):
            for attribute in self.code.attributes[target.attr]:
                if isinstance(attribute.ctx, ast.Load):
                    self.follow(attribute, use)
        elif isinstance(target, ast.Tuple | ast.List):
            use.size = len(target.elts)
            for index, item in enumerate(target.elts):
                self.bind(item, use.part(index))

    def _one_of_several(self, group: ast.Tuple, index: int, use: Use) -> None:
        holder = self.code.parent[group]
        results = self._calls_of(holder) if isinstance(holder, ast.Return) else [group]
        for assignment in (self.code.parent[result] for result in results):
            target = assignment.targets[0] if isinstance(assignment, ast.Assign) else None
            if isinstance(target, ast.Tuple) and len(target.elts) == len(group.elts):
                self.bind(target.elts[index], use)

    def _calls_of(self, statement: ast.Return) -> list[ast.Call]:
        function = self.code.function_of(statement)
        return self.code.calls.get(function.name, []) if function else []

    def _method(self, method: str, call: ast.AST, use: Use) -> None:
        use.methods.add(method)
        if not isinstance(call, ast.Call):
            return
        texts = [text for a in call.args[:1] for text in self.code.literals(a) if isinstance(text, str)]
        if method in ("split", "rsplit", "partition"):
            use.separator = use.separator or (texts[0] if texts else " ")
        elif method == "startswith":
            use.loops |= self._ends_loop(call, when=False)
            self._equal(list(texts), use, self._ends_loop(call))
        elif method in ("endswith", "find", "index", "count", "replace"):
            use.fragments += texts
        if method in _SAME_TEXT or method in ("split", "rsplit"):
            self.follow(call, use)

    def _argument(self, call: ast.Call, index: int, use: Use) -> None:
        name = called(call)
        if name in self.code.functions or ("__init__" in self.code.functions and name and name[0].isupper()):
            for function in self.code.functions.get(name or "") or self.code.functions["__init__"]:
                self._parameter(function, index, use)
        elif name in _KINDS:
            use.kind = "int" if use.kind == "int" else _KINDS[name]
            use.evaluated |= name in ("eval", "literal_eval")
            use.binary |= len(call.args) > 1
            self.follow(call, use)
        elif name == "map" and index == 1:
            use.part().kind = _KINDS.get(getattr(call.args[0], "id", None))
            self.follow(call, use)
        elif name in _SAME_VALUE or (name == "str" and called(call.args[0]) == "input"):
            self.follow(call, use)
        elif name in ("strptime", "fromisoformat", "to_datetime") and index == 0:
            formats = [str(text) for argument in call.args[1:2] for text in self.code.literals(argument)]
            use.date_format = formats[0] if formats else "%Y-%m-%d"
        elif name == "len":
            length = Use()
            self.follow(call, length)
            use.sized = True
            use.lengths += [int(n) for n in (*length.equals, *length.thresholds) if not isinstance(n, str)]
        elif name in ("sum", "max", "min") and len(call.args) == 1:
            use.part().computed = True
        elif name in ("enumerate", "zip", "join"):
            use.part()
        elif name == "ord":
            use.character = True
        elif name in ("get", "pop", "index", "remove") and isinstance(call.func, ast.Attribute):
            self._looked_up(call.func.value, use)
        elif name == "range":
            use.counts = use.computed = True
        elif name in _COMPUTING:
            use.computed = True
            if name == "divmod" and index == 0:
                use.divided_by(map(literal, call.args[1:]))
        elif name not in ("print", "format"):
            use.escapes = True

    def _parameter(self, function: Function, index: int, use: Use) -> None:
        parameters = [*function.args.posonlyargs, *function.args.args]
        index += bool(parameters) and parameters[0].arg in ("self", "cls")
        if index < len(parameters):
            self.bind(parameters[index], use)

    def _looked_up(self, table: ast.expr, use: Use) -> None:
        use.looked_up = True
        keys = self.code.keys(table)
        use.equals += keys
        if not keys and isinstance(table, ast.Name):
            use.rivals.append(table.id)

    def _computed(self, operation: ast.BinOp | ast.AugAssign | ast.UnaryOp, node: ast.AST, use: Use) -> None:
        operands = [child for child in ast.iter_child_nodes(operation) if isinstance(child, ast.expr)]
        constants = [literal(operand) for operand in operands if operand is not node]
        if any(isinstance(constant, str) for constant in constants):
            use.escapes |= called(self.code.parent[operation]) != "print" and not isinstance(
                self.code.parent[operation], ast.BinOp
            )
            return
        holder = self.code.parent[operation]
        indexes = (isinstance(holder, ast.Subscript) and holder.slice is operation) or called(holder) == "pop"
        if indexes and not isinstance(operation.op, ast.Mod):
            use.looked_up = True
        use.computed = True
        use.counts |= called(holder) == "range"
        if isinstance(operation.op, ast.Mod | ast.FloorDiv):
            use.divided_by(constants)

    def _compared(self, comparison: ast.Compare, node: ast.AST, use: Use) -> None:
        sides = [comparison.left, *comparison.comparators]
        for left, operator, right in zip(sides, comparison.ops, sides[1:], strict=False):
            if node is not left and node is not right:
                continue
            other = right if node is left else left
            values = self.code.literals(other)
            use.loops |= self._ends_loop(comparison) or self._ends_loop(comparison, when=False)
            if isinstance(operator, ast.In | ast.NotIn):
                if node is right:
                    use.fragments += [value for value in values if isinstance(value, str)]
                    use.sized = True
                    continue
                if isinstance(other, ast.Call) and called(other) == "range":
                    ends = [n for a in other.args[:2] for n in self.code.literals(a)]
                    use.thresholds += [n for n in ends if not isinstance(n, str)]
                    continue
                values = self.code.members(other)
            if isinstance(other, ast.Name):
                use.rivals.append(other.id)
            if isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
                use.thresholds += [value for value in values if not isinstance(value, str)]
            else:
                unequal = isinstance(operator, ast.NotEq | ast.NotIn | ast.IsNot)
                self._equal(values, use, self._ends_loop(comparison, when=not unequal))

    def _equal(self, values: list[Literal], use: Use, exits: bool) -> None:
        use.equals += values
        use.exits += values if exits else []

    def _ends_loop(self, test: ast.AST, *, when: bool = True) -> bool:
        for outer in self.code.around(test):
            if isinstance(outer, ast.UnaryOp):
                when = not when
            elif isinstance(outer, ast.While):
                return not when
            elif isinstance(outer, ast.If):
                chain = outer.orelse
                while len(chain) == 1 and isinstance(chain[0], ast.If) and not when:
                    chain = chain[0].orelse
                return self._leaves(outer.body if when else chain)
            elif not isinstance(outer, ast.BoolOp):
                break
        return False

    def _leaves(self, block: list[ast.stmt]) -> bool:
        loops = [outer for s in block[:1] for outer in self.code.around(s) if isinstance(outer, Loop)]
        tests = [loop.test for loop in loops if isinstance(loop, ast.While)]
        flags = {name.id for test in tests for name in ast.walk(test) if isinstance(name, ast.Name)}
        return bool(loops) and any(
            isinstance(statement, ast.Break | ast.Return)
            or (isinstance(statement, ast.Expr) and called(statement.value) in ("exit", "quit"))
            or (isinstance(statement, ast.Assign) and getattr(statement.targets[0], "id", None) in flags)
            for statement in block
        )
