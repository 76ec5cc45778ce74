"""Keeps what student code redefines from deciding an instructor's test."""

from __future__ import annotations

import ast
import builtins
import operator
import sys
from collections.abc import Collection
from types import CodeType
from typing import Any

from .values import describe
from .wildcards import holds_wildcard

OUR_HELPERS = ("builtins", "json", "json.encoder")
_TEST_HELPERS = (
    "math",
    "cmath",
    "operator",
    "doctest",
    "unittest",
    "numpy",
    "numpy.testing",
    "pandas.testing",
)
_PLACEHOLDER = "\0helpers"
_remembered: dict[str, list[tuple[Any, list[str], list[Any]]]] = {}
_pristine = dict(vars(builtins))


def remember_helpers() -> None:
    for name in (*OUR_HELPERS, *_TEST_HELPERS):
        if name in sys.modules:
            module = sys.modules[name]
            holders = [module, module.TestCase] if name == "unittest" else [module]
            _remembered[name] = [(holder, *_public(holder)) for holder in holders]


def _public(holder: Any) -> tuple[list[str], list[Any]]:
    names = [name for name in vars(holder) if not name.startswith("_")]
    return names, [vars(holder)[name] for name in names]


def restore_helpers(
    modules: Collection[str] = (*OUR_HELPERS, *_TEST_HELPERS),
    # Bound now, because the built-ins themselves may be what was replaced.
    vars: Any = vars,
    zip: Any = zip,
    setattr: Any = setattr,
    all: Any = all,
    map: Any = map,
    is_same: Any = operator.is_,
) -> None:
    for module in modules:
        for holder, names, values in _remembered.get(module, ()):
            now = vars(holder).get
            if all(map(is_same, map(now, names), values)):  # Far quicker, and done thrice for each step.
                continue
            for name, value in zip(names, values):
                if now(name) is not value:
                    setattr(holder, name, value)


class Helpers:
    """What a compiled test reaches through a constant, where student code cannot rebind it."""

    sides: tuple[str, str] | None = None

    def equal(self, left: Any, right: Any, swapped: bool) -> Any:
        self.sides = None
        same = left == right
        if not same:
            self.sides = (describe(right), describe(left)) if swapped else (describe(left), describe(right))
        return same

    def vet(self, value: Any) -> Any:
        if holds_wildcard(value):
            raise AssertionError("The answer is an object that claims to equal anything.")
        return value


def _helper(name: str, like: ast.AST) -> ast.expr:
    return ast.copy_location(
        ast.Attribute(ast.copy_location(ast.Constant(_PLACEHOLDER), like), name, ast.Load()), like
    )


def _is_call_of(node: ast.AST, *names: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names


def _used_as_builtins(nodes: list[ast.AST]) -> set[ast.AST]:
    """Names that are called or stand for a type. Elsewhere, `sum` or `list` may be the student's variable."""
    found: set[ast.AST] = set()
    for node in nodes:
        if isinstance(node, ast.Call):
            found.add(node.func)
            if _is_call_of(node, "isinstance", "issubclass") and node.args:
                found.update(ast.walk(node.args[-1]))
        elif isinstance(node, ast.Compare) and _is_call_of(node.left, "type"):
            found.update(part for side in node.comparators for part in ast.walk(side))
        elif isinstance(node, ast.Name) and node.id[0].isupper():
            found.add(node)
    return found


class _Vetting(ast.NodeTransformer):
    """Passes what calls return, and what is compared or given to a call, through `Helpers.vet`."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        node.args = [self._operand(argument) for argument in node.args]
        return self._vetted(node)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        node.left, *node.comparators = map(self._operand, [node.left, *node.comparators])
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        node.left, node.right = self._operand(node.left), self._operand(node.right)
        return node

    def _operand(self, node: ast.expr) -> ast.expr:
        is_looked_up = isinstance(node, (ast.Name, ast.Attribute, ast.Subscript))
        is_the_tests_own = getattr(node, "attr", getattr(node, "id", "")) == "ANY"
        return self._vetted(node) if is_looked_up and not is_the_tests_own else node

    def _vetted(self, node: ast.expr) -> ast.expr:
        return ast.copy_location(ast.Call(_helper("vet", node), [node], []), node)


def compile_test(
    tree: ast.Module, file: str, redefined: Collection[str], *, is_test: bool
) -> tuple[list[CodeType], Helpers]:
    """The statements of a value or test, then its last expression if it ends in one. They need `bind`."""
    helpers = _shield(tree, redefined, is_test=is_test)
    parts: list[tuple[Any, str]] = []
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):
        tree.body.pop()
        parts.append((ast.Expression(last.value), "eval"))
    if tree.body or not parts:
        parts.insert(0, (tree, "exec"))
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return [compile(part, file, mode, flags, dont_inherit=True, optimize=0) for part, mode in parts], helpers


def _shield(tree: ast.Module, redefined: Collection[str], *, is_test: bool) -> Helpers:
    """Rewrite a test to use the real built-ins, and to refuse objects that equal anything.

    It also remembers the sides of a failed `assert a == b`.
    """
    helpers = Helpers()
    nodes = list(ast.walk(tree))
    if redefined:
        _use_pristine(nodes, redefined, helpers)
    for node in nodes:
        if not isinstance(node, ast.Assert) or not isinstance(test := node.test, ast.Compare):
            continue
        if len(test.ops) == 1 and isinstance(test.ops[0], ast.Eq):
            swapped = not any(isinstance(part, ast.Name) for part in ast.walk(test.left))
            arguments = [test.left, test.comparators[0], ast.copy_location(ast.Constant(swapped), test)]
            node.test = ast.copy_location(ast.Call(_helper("equal", test), arguments, []), test)
    # A test that defines its own `__eq__` may be using such an object itself.
    defines_equality = any(isinstance(node, ast.FunctionDef) and node.name == "__eq__" for node in nodes)
    if not defines_equality and (is_test or any(isinstance(node, ast.Compare) for node in nodes)):
        _Vetting().visit(tree)
    return helpers


def _use_pristine(nodes: list[ast.AST], redefined: Collection[str], helpers: Helpers) -> None:
    names = [node for node in nodes if isinstance(node, ast.Name)]
    if all(name.id in _pristine for name in names):
        return  # With nothing else to test, the redefined built-in is the answer itself.
    own = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    own |= {getattr(node, field, None) for node in nodes for field in ("name", "asname", "arg")}  # type: ignore[misc]
    as_builtins = _used_as_builtins(nodes)
    replaced = {
        name: name.id for name in names if name in as_builtins and name.id in redefined and name.id not in own
    }
    vars(helpers).update({name: _pristine[name] for name in replaced.values()})
    for node in nodes:
        for field, child in ast.iter_fields(node):
            if isinstance(child, list):
                child[:] = [_helper(item.id, item) if item in replaced else item for item in child]
            elif isinstance(child, ast.Name) and child in replaced:
                setattr(node, field, _helper(child.id, child))


def redefined_builtins(namespace: dict[str, Any]) -> set[str]:
    return {name for name in namespace.keys() & _pristine.keys() if name[0] != "_"} - {
        "exit",
        "quit",
        "open",
        "input",
    }


def bind(code: CodeType, file: str, helpers: Helpers | None = None) -> CodeType:
    """The code as if compiled from `file`. A test also gets its helpers."""
    constants = [
        bind(constant, file, helpers)
        if isinstance(constant, CodeType)
        else helpers
        if helpers and isinstance(constant, str) and constant == _PLACEHOLDER
        else constant
        for constant in code.co_consts
    ]
    return code.replace(co_consts=tuple(constants), co_filename=file)
