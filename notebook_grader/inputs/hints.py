"""What the question's text and the solution's code say about a function's arguments and answers."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from ..analysis.placeholders import marker_kind
from ..analysis.prompt_words import is_named
from ..analysis.scopes import used_names
from ..submission.model import Segment
from .code import called, literal
from .definitions import as_function, definitions, methods_of, statements_of
from .topics import Stated, Topic, stated_in

_CHARACTER_TESTS = {"isalnum", "isalpha", "isidentifier", "punctuation", "sub", "findall", "ascii_letters"}
_CASE_METHODS = {"lower", "upper", "casefold", "title", "capitalize", "swapcase", "islower", "isupper", "ord"}
_POINTS_TO_CODE = re.compile(r"complet|below|following|docstring|fill|implement the|stub", re.IGNORECASE)
_FEWEST_WORDS = 10
_SET_OPERATIONS = {"set", "frozenset", "union", "intersection", "difference", "symmetric_difference"}


class Hints:
    def __init__(
        self, name: str, prompt: str, solution: Sequence[Segment], stated: Stated | None = None
    ) -> None:
        """`name` is that of a function, of a class for its constructor, or `Class.method`.

        Without the topics in `stated`, all of it is read from the prompt, the name and the docstring.
        """
        statements = statements_of(solution)
        defined: dict[str, ast.stmt] = dict(definitions(solution))
        outer, _, method = name.partition(".")
        own = defined.get(outer)
        self.is_method = isinstance(own, ast.ClassDef)
        self._function = (
            methods_of(outer, solution).get(method or "__init__") if self.is_method else as_function(own)
        )
        self._others = [node for node in defined.values() if isinstance(node, ast.FunctionDef)]
        for statement in statements:
            match statement:
                case ast.Assign(targets=[ast.Name(id=constant)], value=ast.Dict() | ast.Constant()):
                    defined.setdefault(constant, statement)
        reached = [outer] * (outer in defined)
        for found in reached:
            reached += sorted(used_names(defined[found]) & defined.keys() - set(reached))
        self._nodes = [node for found in reached for node in ast.walk(defined[found])]
        self.is_defined = own is not None
        self.docstring = (self._function and ast.get_docstring(self._function)) or ""
        handed_out = self.docstring if self.docstring and _has_a_stub(prompt, outer, solution) else ""
        self.name, self.prompt = name, "\n".join(filter(None, [prompt, handed_out]))
        self.words = f"{name.replace('_', ' ')}. {self.prompt}".lower()
        self.stated = stated if stated and stated.mentions is not None else stated_in(self.words)
        self.mentions: Sequence[Topic] = self.stated.mentions or ()

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.words))

    def parameter(self, position: int) -> str:
        named = [*self._function.args.posonlyargs, *self._function.args.args] if self._function else []
        named = named[self.is_method :]
        return named[position].arg if position < len(named) else f"argument{position + 1}"

    def uses(self, parameter: str) -> Iterator[ast.AST]:
        """Each expression or statement that has the parameter as one of its own parts."""
        return _uses(self._function, parameter)

    def has_fixed_parts(self, parameter: str) -> bool:
        """It is only unpacked, or indexed by constants, as a point is."""
        uses = list(self.uses(parameter))
        return bool(uses) and all(
            (isinstance(use, ast.Subscript) and literal(use.slice) in range(8))
            or (isinstance(use, ast.Assign) and isinstance(use.targets[0], ast.Tuple))
            for use in uses
        )

    def is_optional(self, parameter: str) -> bool:
        """It is compared with None."""
        return any(
            isinstance(use, ast.Compare) and ast.unparse(use.comparators[0]) == "None"
            for use in self.uses(parameter)
        )

    def is_a_flag(self, parameter: str) -> bool:
        """It is only tested for truth: here or, if it is at most counted here, in another function."""
        is_only_added = len(parameter) > 2 and all(
            isinstance(getattr(use, "op", None), ast.Add) or called(use) == "int"
            for use in self.uses(parameter)
        )
        return any(
            (uses := list(_uses(function, parameter))) and all(_tests_truth(use, parameter) for use in uses)
            for function in [self._function, *self._others * is_only_added]
        )

    def is_looked_up(self, parameter: str) -> bool:
        return any(
            isinstance(use, ast.Subscript)
            or called(use) in ("index", "remove", "find", "get", "pop")
            or (
                isinstance(use, ast.Compare)
                and isinstance(use.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn)
            )
            for use in self.uses(parameter)
        )

    def takes_anything(self, parameter: str) -> bool:
        """It is only tested for equality or for its type, which works on any value."""
        return all(
            called(use) in ("isinstance", "type", "str")
            or (
                isinstance(use, ast.Compare)
                and isinstance(use.ops[0], ast.Eq | ast.NotEq | ast.In | ast.NotIn)
            )
            for use in self.uses(parameter)
        )

    def are_compared(self, first: str, second: str) -> bool:
        """The answer depends on which is larger. A loop's test, or a swap into order, does not count."""
        skipped = [
            node.test
            for node in self._nodes
            if isinstance(node, ast.While)
            or (isinstance(node, ast.If) and isinstance(getattr(node.body[0], "value", None), ast.Tuple))
        ]
        comparisons = (n for n in self._nodes if isinstance(n, ast.Compare) and n not in skipped)
        sides = (pair for node in comparisons for pair in pairwise([node.left, *node.comparators]))
        return any({getattr(side, "id", None) for side in pair} == {first, second} for pair in sides)

    @property
    def uses_chance(self) -> bool:
        names = (getattr(node, "attr", None) or called(node) or "" for node in self._nodes)
        modules = (getattr(node.value, "id", "") for node in self._nodes if isinstance(node, ast.Attribute))
        return any(
            re.match(r"rand|choice|shuffle|uniform|sample$|default_rng|secrets", name)
            for name in (*names, *modules)
        )

    @property
    def sorts_out_characters(self) -> bool:
        return any(getattr(node, "attr", None) in _CHARACTER_TESTS for node in self._nodes)

    @cached_property
    def minds_case(self) -> bool:
        has_capitals = any(text != text.lower() and text.isalpha() for text in self.texts)
        return has_capitals or not _CASE_METHODS.isdisjoint(map(called, self._nodes))

    @cached_property
    def texts(self) -> list[str]:
        """The texts in the code, without its docstrings."""
        notes = [node.value for node in self._nodes if isinstance(node, ast.Expr)]
        return [text for node in self._nodes if node not in notes and isinstance(text := literal(node), str)]

    @cached_property
    def compared_constants(self) -> list[float | str]:
        parts = (part for node in self._nodes if isinstance(node, ast.Compare) for part in ast.walk(node))
        return list(dict.fromkeys(value for value in map(literal, parts) if value is not None))

    def thresholds(self, parameter: str) -> list[float]:
        compared = (use for use in self.uses(parameter) if isinstance(use, ast.Compare))
        return _numbers([side for use in compared for side in ast.iter_child_nodes(use)])

    @property
    def limits(self) -> list[float]:
        """The numbers that it finds a variable, such as a mean, to be above or below."""
        compared = (n for n in self._nodes if isinstance(n, ast.Compare) and isinstance(n.left, ast.Name))
        ordering = (n for n in compared if isinstance(n.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE))
        return _numbers([side for node in ordering for side in node.comparators])

    def least_length(self, parameter: str) -> int:
        """Where it is cut at a fixed place, as by `name[3:]`, the length that reaches past that."""
        cuts = (use.slice for use in self.uses(parameter) if isinstance(use, ast.Subscript))
        ends = _numbers(
            [end for cut in cuts if isinstance(cut, ast.Slice) for end in (cut.lower, cut.upper) if end]
        )
        return max((int(end) + (end > 1) for end in ends if end > 0), default=0)

    def lengths(self, parameter: str) -> list[int]:
        """The small numbers that its length is compared with."""
        measured = [use for use in self.uses(parameter) if called(use) == "len"]
        compared = (n for n in self._nodes if isinstance(n, ast.Compare))
        sides = [list(ast.iter_child_nodes(node)) for node in compared]
        found = _numbers([side for row in sides if any(part in measured for part in row) for side in row])
        return [number for number in found if isinstance(number, int) and 2 <= number <= 30]

    @cached_property
    def numbers(self) -> list[float]:
        return _numbers(self._nodes)

    @cached_property
    def divisors(self) -> list[float]:
        divisions = (n for n in self._nodes if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Mod))
        return [number for number in _numbers([node.right for node in divisions]) if number > 1]

    @property
    def divides_by_a_length(self) -> bool:
        divisions = (n for n in self._nodes if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Div))
        return any(called(node.right) == "len" for node in divisions)

    def choices_with(self, texts: Sequence[str]) -> list[str]:
        """The texts that the solution tells apart, if these are among them."""
        groups: dict[str, list[ast.AST | None]] = {}
        for position, node in enumerate(self._nodes):
            if isinstance(node, ast.Dict):
                groups[str(position)] = list(node.keys)
            elif isinstance(node, ast.MatchValue):
                groups.setdefault("match", []).append(node.value)
            elif isinstance(node, ast.Compare) and not (
                isinstance(node.ops[0], ast.In | ast.NotIn) and isinstance(node.comparators[0], ast.Constant)
            ):
                sides = [part for side in node.comparators for part in getattr(side, "elts", [side])]
                groups.setdefault(ast.dump(node.left), []).extend(sides)
        for nodes in groups.values():
            options = [text for node in nodes if node and isinstance(text := literal(node), str) and text]
            if {text.lower() for text in options} & {text.lower() for text in texts}:
                return list(dict.fromkeys([*texts, *options]))
        return []

    @cached_property
    def order_is_open(self) -> bool:
        """The question says so, or the solution lists a set's members as they happen to come."""
        if "any_order" in self.mentions:
            return True
        if any(called(node) in ("sorted", "sort") for node in self._nodes):
            return False
        sets: set[str] = set()
        for node in self._nodes:
            if isinstance(node, ast.Assign) and _is_set(node.value, sets):
                sets |= {target.id for target in node.targets if isinstance(target, ast.Name)}
        listed = [n.iter for n in self._nodes if isinstance(n, ast.For | ast.comprehension)]
        listed += [
            n.args[0]
            for n in self._nodes
            if isinstance(n, ast.Call) and n.args and called(n) in ("list", "tuple")
        ]
        return any(_is_set(node, sets) for node in listed)


def _has_a_stub(prompt: str, name: str, solution: Sequence[Segment]) -> bool:
    """Students who are told to write a function, and not what to call it, never saw its docstring."""
    lines = (
        line
        for segment in solution
        if f"def {name}(" in segment.source
        for line in segment.source.split("\n")
    )
    is_told_all = len(prompt.split()) >= _FEWEST_WORDS and not _POINTS_TO_CODE.search(prompt)
    return not is_told_all or is_named(name, prompt) or any(map(marker_kind, lines))


def _uses(function: ast.FunctionDef | None, parameter: str) -> Iterator[ast.AST]:
    for node in ast.walk(function) if function else ():
        if any(isinstance(part, ast.Name) and part.id == parameter for part in ast.iter_child_nodes(node)):
            yield node


def _tests_truth(use: ast.AST, parameter: str) -> bool:
    return (
        isinstance(use, ast.BoolOp)
        or (isinstance(use, ast.UnaryOp) and isinstance(use.op, ast.Not))
        or (isinstance(use, ast.If | ast.IfExp) and getattr(use.test, "id", "") == parameter)
    )


def _is_set(node: ast.AST, names: set[str]) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_set(node.left, names)
    named = isinstance(node, ast.Name) and node.id in names
    return named or isinstance(node, ast.Set | ast.SetComp) or called(node) in _SET_OPERATIONS


def _numbers(nodes: Sequence[ast.AST]) -> list[float]:
    found = (literal(node) for node in nodes)
    return sorted({n for n in found if isinstance(n, int | float) and not isinstance(n, bool)})
