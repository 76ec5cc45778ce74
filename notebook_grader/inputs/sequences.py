"""Operations on an object: method calls, attributes and operators, as examples show them."""

import ast
from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from .calls import FunctionCall


@dataclass(frozen=True)
class MethodCall:
    template: str
    """Its code, with `{0}` for the object and `{1}`, `{2}`... for its arguments."""
    call: FunctionCall
    """Its arguments. The function is `Class.member`, or the class and the template for an operator."""

    @property
    def member(self) -> str:
        return self.call.function.partition(".")[2]

    def text(self, target: str) -> str:
        return self.template.format(target, *self.call.arguments)


def read_operation(
    node: ast.expr, classes: Collection[str], value_of: Callable[[ast.expr], Any]
) -> tuple[ast.Call, MethodCall] | None:
    """The constructor call and what is done with its object, for code such as `len(Bag([1]))`."""
    node = deepcopy(node)
    is_method = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    operands = operands_of(node)
    made = next((part for part in operands if is_made(part, classes)), None)
    if not isinstance(made, ast.Call) or is_made(node, classes):
        return None
    others = [part for part in operands if part is not made]
    values = tuple(map(value_of, others))
    holes = {id(part): f"{{{number}}}" for number, part in enumerate([made, *others])}

    class Holes(ast.NodeTransformer):
        def visit(self, part: ast.AST) -> ast.AST:
            return ast.Name(holes[id(part)]) if id(part) in holes else self.generic_visit(part)

    name = ast.unparse(made.func)
    template = ast.unparse(Holes().visit(node))
    member = getattr(node.func if isinstance(node, ast.Call) and is_method else node, "attr", template)
    return made, MethodCall(template, FunctionCall(f"{name}.{member}", values))


def is_made(node: ast.AST, classes: Collection[str]) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) in classes


def operands_of(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.Call(func=function, args=arguments, keywords=keywords):
            owner = [function.value] if isinstance(function, ast.Attribute) else []
            return [*owner, *arguments, *(keyword.value for keyword in keywords)]
        case ast.Attribute() | ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.Subscript():
            return [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    return []
