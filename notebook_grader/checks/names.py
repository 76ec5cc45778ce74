"""Which of the notebook's names a test's code uses, and where the notebook binds them."""

import ast
import builtins
import re
from collections.abc import Iterable
from functools import lru_cache

from ..analysis.scopes import defined_names, free_names
from ..analysis.syntax import parse
from ..submission.model import Segment

# IPython adds a few to `builtins`, so the grader's own process may have them or not.
BUILT_IN = frozenset(dir(builtins)) | {"display", "get_ipython"}
_REACH_OUT = frozenset(
    {"open", "eval", "exec", "globals", "locals", "vars", "dir", "print", "__import__", "get_ipython"}
)
_ASKS_FOR = (
    r"\b(?:write|define|implement|create)(?: (?:an?|the|python|function|class|variable))* "
    r"(?:[`'\"]{name}\b|{name}\()|\b(?:def|your own|(?:function|variable) (?:called|named)) [`'\"]?{name}\b"
)


@lru_cache(maxsize=1024)  # Trees are shared, so a test has the same one for every student.
def asked_built_ins(tree: ast.Module, prompt: str) -> tuple[str, ...]:
    """The built-in names in a test's code that the student is to define, or one of which is.

    Either the prompt asks for them or, as in `max([1, 2])`, the test would touch nothing of the student's.
    """
    names = free_names(tree)
    built_in = [name for name in names if name in BUILT_IN]
    asked = [name for name in built_in if re.search(_ASKS_FOR.format(name=name), prompt, re.IGNORECASE)]
    imports = any(isinstance(node, ast.alias) for node in ast.walk(tree))
    stands_alone = names == built_in and _REACH_OUT.isdisjoint(names) and not imports
    return tuple(built_in if stands_alone and not asked else asked)


def last_binding(segments: Iterable[Segment], name: str) -> tuple[int, int] | None:
    """The cell and line of the last statement that defines `name`."""
    for segment in reversed(list(segments)):
        tree = parse(segment.source) if name in segment.source else None
        for statement in reversed(tree.body if tree else []):
            if segment.cell is not None and name in defined_names(statement):
                return segment.cell, segment.first_line + statement.lineno - 1
    return None
