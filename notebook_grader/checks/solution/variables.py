"""The variables that a question names, for a `matches_solution` test that does not say what to compare."""

import ast
import re
from collections.abc import Sequence

from ...analysis.scopes import changed_names, defined_names, used_names
from ...compare.values import too_large
from ...inputs.code import called
from ...inputs.definitions import statements_of
from ...runner.values import Opaque
from ..context import Context
from .case import step_for

_POINTS_AT = re.compile(
    r"\b(?:below|provided|supplied|following (?:text|data|list|dict|string)\w*)\b", re.IGNORECASE
)


def named_variables(solution: Context) -> list[str]:
    prompt = solution.prompt
    statements = statements_of(solution.segments)
    functions = [statement for statement in statements if isinstance(statement, ast.FunctionDef)]
    assigned = [s for s in statements if not isinstance(s, ast.FunctionDef | ast.Import | ast.ImportFrom)]
    parameters = {a.arg for function in functions for a in ast.walk(function.args) if isinstance(a, ast.arg)}
    names = dict.fromkeys(
        name for s in assigned for name in sorted((defined_names(s) | changed_names(s)) - parameters)
    )
    loops = [
        n.test if isinstance(n, ast.While) else n.target
        for s in assigned
        for n in ast.walk(s)
        if isinstance(n, ast.While | ast.For)
    ]
    counters = {node.id for loop in loops for node in ast.walk(loop) if isinstance(node, ast.Name)}
    return [
        name
        for name in names
        if is_named(name, prompt.replace(f"{name}(", ""))
        and (name not in counters or len(name) > 1)
        and not is_given(name, statements, prompt)
        and _is_data(solution, name)
    ]


def is_named(name: str, prompt: str) -> bool:
    word = re.escape(name)
    plain = rf"\b{word}\b" if re.search(r"_|\d|[a-z][A-Z]", name) else rf"\b{word}\("
    introduced = (
        r"(?:variable|function|class|method|called|named|def"
        r"|assign\w* (?:\w+ ){0,3}to|stor\w+ (?:\w+ ){0,3}in) "
    )
    return bool(re.search(rf"[`*'\"]{word}[`*'\"(]|{plain}|{introduced}{word}\b|\b{word} class\b", prompt))


def is_given(name: str, statements: Sequence[ast.stmt], prompt: str) -> bool:
    """It is data that the question hands out, as opposed to a result or a table of the solution's own."""
    own = [statement for statement in statements if name in defined_names(statement)]
    if len(own) != 1 or not isinstance(own[0], ast.Assign) or not _is_written_out(own[0].value):
        return False
    working = (s for s in statements if isinstance(s, ast.Assign | ast.For | ast.While | ast.If | ast.Expr))
    is_used = any(name in used_names(s) and not _only_shows(s, name) for s in working)
    is_changed = any(
        isinstance(node, ast.Subscript | ast.Attribute)
        and getattr(node.value, "id", "") == name
        and (isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in ("append", "add", "update"))
        for statement in statements
        for node in ast.walk(statement)
    )
    is_pointed_at = not isinstance(own[0].value, ast.Constant) and bool(_POINTS_AT.search(prompt))
    is_set_as_task = re.search(rf"(?:create|define|make|declare)\b[^.]*\b{re.escape(name)}\b", prompt, re.I)
    return is_used and not is_changed and not is_set_as_task and (is_named(name, prompt) or is_pointed_at)


def _is_written_out(value: ast.expr) -> bool:
    calls = {called(node) for node in ast.walk(value)} - {None}
    computes = any(isinstance(node, ast.BinOp | ast.comprehension | ast.Compare) for node in ast.walk(value))
    return not computes and calls <= {"array", "Series", "DataFrame"} and used_names(value) <= {"np", "pd"}


def _only_shows(statement: ast.stmt, name: str) -> bool:
    value = statement.value if isinstance(statement, ast.Expr) else None
    shown = value.args if isinstance(value, ast.Call) and called(value) in ("print", "display") else [value]
    return any(isinstance(part, ast.Name) and part.id == name for part in shown)


def _is_data(solution: Context, name: str) -> bool:
    run = solution.trial([step_for(name)])[0]
    return run.ending == "ok" and not too_large(run.value) and not isinstance(run.value, Opaque | None)
