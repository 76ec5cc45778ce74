"""Compiles steps in the grader, once for a whole class, for guests that run the same version of Python.

A fork would parse and compile each step anew, which takes longer than most steps run. Whatever is not
plain Python is left to the guest's IPython.
"""

import ast
import base64
import marshal
import re
from functools import lru_cache
from types import CodeType

from ..analysis.syntax import caught_warnings
from .guest import tamper_guard
from .guest.effect_sites import mark_sites
from .guest.wire import Message
from .steps import Step

_LONGEST_SOURCE = 10_000
_FILE = "<step>"
_LEADING_BLANK_LINES = re.compile(r"\A(?:[ \t]*\n)+")
# IPython changes pasted prompts, odd line ends and blank lines in a string. `__future__` outlasts its cell.
_FOR_IPYTHON = re.compile(
    r"^[ \t]*(?:>>>|\.\.\.|In \[)|__future__|[\r\f\v\x1c-\x1e\x85\u2028\u2029]", re.MULTILINE
)
_SPACES_ALONE = re.compile(r"^[ \t]+$", re.MULTILINE)
_FIRST_WORD = re.compile(r"\w*")


def bytecode_of(step: Step) -> Message | None:
    """None if the guest must compile the step itself."""
    if step.kind not in ("cell", "value", "test") or len(step.source) > _LONGEST_SOURCE:
        return None
    return _compiled(step.source, step.kind, marks_sites=step.effects is not None)


@lru_cache(maxsize=4096)
def _compiled(source: str, kind: str, *, marks_sites: bool) -> Message | None:
    try:
        with caught_warnings() as caught:
            found = _cell(source, marks_sites=marks_sites) if kind == "cell" else _test(source, kind)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return None if caught else found  # The student is to see a warning.


def _test(source: str, kind: str) -> Message:
    codes, _ = tamper_guard.compile_test(ast.parse(source), _FILE, redefined=(), is_test=kind == "test")
    return {"code": _as_text(codes)}


def _cell(source: str, *, marks_sites: bool) -> Message | None:
    """As IPython does it: a statement at a time, and a last expression is displayed."""
    has_long_string = '"""' in source or "'''" in source
    if _FOR_IPYTHON.search(source) or (has_long_string and _SPACES_ALONE.search(source)):
        return None
    source = _LEADING_BLANK_LINES.sub("", source)
    tree = ast.parse(source)
    sites = mark_sites(tree) if marks_sites else None
    codes = [
        compile(ast.Interactive([node]), _FILE, "single", dont_inherit=True, optimize=0)
        if node is tree.body[-1] and isinstance(node, ast.Expr)
        else compile(ast.Module([node], []), _FILE, "exec", dont_inherit=True, optimize=0)
        for node in tree.body
    ]
    # A cell of one line, such as `pwd`, may be a magic without its `%`.
    word = _FIRST_WORD.findall(source)[0] if len(source.splitlines()) == 1 else ""
    return {"code": _as_text(codes), "sites": sites, "word": word}


def _as_text(codes: list[CodeType]) -> str:
    return base64.b64encode(marshal.dumps(codes)).decode()
