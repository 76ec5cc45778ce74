"""A program as statements, with the names that each needs and sets."""

import ast
import builtins
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from ...analysis.scopes import DEFINITIONS, bound_anywhere, defined_names, needed_names
from ...compare.tokens import tokens_in
from ...inputs.code import called, code_of, literal
from ...submission.model import Segment
from ..context import Context

CONTROL = (ast.For, ast.While, ast.If, ast.IfExp, ast.Match, ast.comprehension)
_DECLARATIONS = (*DEFINITIONS, ast.Import, ast.ImportFrom)
_LONGEST_TEXT = 20_000
_CHANCE = {"random", "secrets", "default_rng", "randint", "randrange", "uniform", "choice", "shuffle"}


@dataclass(frozen=True, eq=False)
class Statement:
    segment: Segment
    node: ast.stmt

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node))

    @cached_property
    def needs(self) -> set[str]:
        """The names that it reads before it sets them."""
        if isinstance(self.node, DEFINITIONS):
            return needed_names(self.node)
        # An assignment takes effect after its value is worked out.
        assignments = (n for n in self.nodes if isinstance(n, ast.Assign | ast.AugAssign))
        late = {
            name: (n.end_lineno or 0, n.end_col_offset or 0)
            for n in assignments
            for target in (n.targets if isinstance(n, ast.Assign) else ())
            for name in ast.walk(target)
            if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
        }
        updated = {n.target for n in self.nodes if isinstance(n, ast.AugAssign)}
        names = [node for node in self.nodes if isinstance(node, ast.Name)]
        first: dict[str, ast.Name] = {}
        for name in sorted(names, key=lambda n: late.get(n, (n.lineno, n.col_offset))):
            first.setdefault(name.id, name)
        read = {name for name, node in first.items() if isinstance(node.ctx, ast.Load) or node in updated}
        return read - (bound_anywhere(self.node) - self.binds)

    @cached_property
    def binds(self) -> set[str]:
        return defined_names(self.node)

    @cached_property
    def changes(self) -> set[str]:
        """The names whose objects it may change, by a method or an index."""
        holders = (n for n in self.nodes if isinstance(n, ast.Attribute | ast.Subscript))
        stored = [n.value for n in holders if not isinstance(n.ctx, ast.Load)]
        calls = (n.value for n in self.nodes if isinstance(n, ast.Expr))
        methods = [
            c.func.value
            for c in calls
            if isinstance(c, ast.Call) and isinstance(c.func, ast.Attribute) and not hasattr(str, c.func.attr)
        ]
        return {node.id for node in (*stored, *methods) if isinstance(node, ast.Name)}

    @cached_property
    def unfolded(self) -> list["Statement"]:
        """The body of a function without parameters, which is a program in all but name; or else itself."""
        match self.node:
            case ast.FunctionDef(args=ast.arguments(args=[], vararg=None), body=body):
                return [Statement(self.segment, node) for node in body]
        return [self]

    @property
    def is_declaration(self) -> bool:
        return isinstance(self.node, _DECLARATIONS)

    @cached_property
    def shows(self) -> bool:
        """Whether running it may print or display something."""
        shown = (n.value for n in self.nodes if isinstance(n, ast.Expr))
        return not self.is_declaration and any(not isinstance(value, ast.Constant) for value in shown)


@dataclass(frozen=True)
class Program:
    """Statements to run in order. Without any, it is a cell that does not compile."""

    segments: tuple[Segment, ...]
    statements: tuple[Statement, ...] = ()

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for statement in self.statements for node in statement.nodes]

    @cached_property
    def inherited(self) -> list[str]:
        """The names that it takes from the cells above it."""
        return sorted(needed_by(self.statements) - vars(builtins).keys() - {"display", "exit", "quit"})

    @cached_property
    def numbers(self) -> set[float]:
        return {number for number in map(literal, self.nodes) if isinstance(number, int | float)}

    @cached_property
    def words(self) -> frozenset[str]:
        """Those that stand in its `print` calls, in lower case."""
        inside = (part for node in self.nodes if called(node) == "print" for part in ast.walk(node))
        texts = " ".join(text for text in map(literal, inside) if isinstance(text, str))
        return frozenset(token.text.casefold() for token in tokens_in(texts[:_LONGEST_TEXT]) if token.is_word)

    @property
    def has_control(self) -> bool:
        return any(isinstance(node, CONTROL) for node in self.nodes)

    @property
    def has_function(self) -> bool:
        return any(isinstance(statement.node, ast.FunctionDef) for statement in self.statements)

    @property
    def computes(self) -> bool:
        """False if it only prints constants."""
        kinds = (*CONTROL, ast.BinOp, ast.Compare, ast.Subscript, ast.Name)
        printing = {
            node.func for node in self.nodes if isinstance(node, ast.Call) and called(node) == "print"
        }
        return any(isinstance(node, kinds) and node not in printing for node in self.nodes)

    @property
    def folds_case(self) -> bool:
        return any(called(node) in ("lower", "upper", "casefold") for node in self.nodes)

    @property
    def is_random(self) -> bool:
        # A variable may well be named `choice`, so only calls and modules count.
        modules = {getattr(n.value, "id", None) for n in self.nodes if isinstance(n, ast.Attribute)}
        return not _CHANCE.isdisjoint({*map(called, self.nodes), *(modules - {"choice"})})

    def thresholds(self, context: Context) -> dict[Decimal, bool]:
        """The numbers that its branches compare with, and for each whether only for equality."""
        code, found = code_of(context.layout.segments), dict[Decimal, bool]()
        tests = [node.test for node in self.nodes if isinstance(node, ast.If | ast.IfExp)]
        for node in (node for test in tests for node in ast.walk(test) if isinstance(node, ast.Compare)):
            sides = [s for s in (node.left, *node.comparators) if getattr(s, "id", "A").isupper()]
            if not any(called(side) == "ord" for side in sides):  # Its numbers stand for characters.
                numbers = (Decimal(str(n)) for s in sides for n in code.literals(s) if not isinstance(n, str))
                found |= {n: found.get(n, True) and isinstance(node.ops[0], ast.Eq) for n in numbers}
        return found

    def asks(self, context: Context) -> bool:
        return code_of(context.layout.segments).may_ask(self.nodes)


def needed_by(statements: Iterable[Statement]) -> set[str]:
    needed, bound, later = set[str](), set[str](), set[str]()
    for statement in statements:
        # A function's body runs later, when names below it are defined too.
        (later if statement.is_declaration else needed).update(statement.needs - bound)
        bound |= statement.binds
    return needed | (later - bound)
