"""Spells code as today's pandas needs it, to do what it did before version 2 or 3."""

import ast
import copy

from ...inputs.code import called
from .answer_effects import nodes_in

_SKIPPED_TEXT = ("sum", "mean", "median", "std", "var", "corr", "cov", "quantile")
"""On a table, these once left out the columns that hold no numbers."""


def modernise(tree: ast.Module, *, has_failed: bool) -> None:
    """In place. NumPy has methods of the same names, so those are changed only in code that `has_failed`."""
    for call in nodes_in(tree, ast.Call):
        given = {keyword.arg for keyword in call.keywords}
        match call.func:
            case ast.Attribute(ast.Attribute(attr="str"), "replace") if "regex" not in given and call.args:
                is_one_sign = isinstance(call.args[0], ast.Constant) and len(str(call.args[0].value)) == 1
                call.keywords.append(ast.keyword("regex", ast.Constant(not is_one_sign)))
            case ast.Attribute(attr=name) if (
                name in _SKIPPED_TEXT and has_failed and not (call.args or given)
            ):
                call.keywords.append(ast.keyword("numeric_only", ast.Constant(True)))
    for part in nodes_in(tree, ast.Subscript):
        if called(part.value) == "groupby" and isinstance(part.slice, ast.Tuple):
            part.slice = ast.List(part.slice.elts, ast.Load())
    tree.body = list(map(_assigned, tree.body))


def _assigned(statement: ast.stmt) -> ast.stmt:
    """`df["a"].fillna(0, inplace=True)` once changed the table, and now changes a copy."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Subscript() | ast.Attribute() as column)) as call):
            others = [keyword for keyword in call.keywords if ast.unparse(keyword) != "inplace=True"]
            if others != call.keywords:
                call.keywords = others
                return ast.copy_location(ast.Assign([copy.copy(column)], call), statement)
    return statement
