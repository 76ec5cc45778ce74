"""Reads a cell's Python without running it, IPython's own syntax included."""

import ast
import re
import textwrap
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from .comment_parser import PYTHON_STRING

MAX_SOURCE_LENGTH = 1_000_000
"""Characters. A longer cell is pasted data, and its tree would take a gigabyte."""

_WARNINGS = threading.Lock()  # The warning filters belong to the whole process.
_PYTHON_CELL_MAGICS = frozenset({"time", "timeit", "capture", "prun", "debug"})
_CELL_MAGIC = re.compile(r"\A\s*%%(\w+).*")
_ESCAPE = re.compile(r"[ \t]*+(?=[%!?]|[\w.*\[\]]++\?\??[ \t]*$)")
_AUTOMAGIC = re.compile(r"[ \t]*(?=(?:pip|conda|cd|ls|cat|mkdir|run|matplotlib|load_ext|env)[ \t]+[^ \t=(])")
_CAPTURE = re.compile(r"[\w.,()\[\] \t]++=[ \t]*+(?=[%!])")
_FIRST_INDENT = re.compile(r"^([ \t]*+)[^\s#]", re.MULTILINE)
_TOKENS = re.compile(rf"#.*|{PYTHON_STRING}|\\\n|[()\[\]{{}}\n]")


def parse(source: str) -> ast.Module | None:
    """The cell's tree, or None if it does not compile. The tree is shared: do not change it.

    Lines and columns are those of `source`. A magic or a shell command stands in the tree as `...`. A cell
    in another language (`%%bash`) has no statements.
    """
    return _parse(source) if len(source) <= MAX_SOURCE_LENGTH else None


@lru_cache(maxsize=1024)
def _parse(source: str) -> ast.Module | None:
    if tree := _compile(source):
        return tree
    if magic := _CELL_MAGIC.match(source):
        if magic[1] not in _PYTHON_CELL_MAGICS:
            return ast.Module(body=[], type_ignores=[])
        source = "\n" * magic[0].count("\n") + source[magic.end() :]
    source = _without_escapes(source)
    return _compile(source) or _compile_indented(source)


@contextmanager
def caught_warnings() -> Iterator[list[warnings.WarningMessage]]:
    """Compiling a student's code can warn, which is of no use on the grader's own terminal."""
    with _WARNINGS, warnings.catch_warnings(record=True, action="always") as caught:
        yield caught


def _compile(source: str) -> ast.Module | None:
    try:
        with caught_warnings():
            tree = ast.parse(source)
            # Only compiling finds `return` outside a function, and the like.
            compile(tree, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return tree


def unindented(source: str) -> str:
    """Without a stray indent on its first line of code, which IPython forgave up to version 8."""
    indent = _first_indent(source)
    if not (indent and _first_indent(textwrap.dedent(source))):
        return source
    return "\n".join(line.removeprefix(indent) for line in source.split("\n"))


def _first_indent(source: str) -> str:
    found = _FIRST_INDENT.search(source)
    return found[1] if found else ""


def _compile_indented(source: str) -> ast.Module | None:
    lines, indent = source.split("\n"), _first_indent(source)
    tree = _compile(textwrap.dedent(unindented(source))) if indent else None
    if tree is None:
        return None
    for node in ast.walk(tree):
        for line, column in (("lineno", "col_offset"), ("end_lineno", "end_col_offset")):
            if hasattr(node, column) and lines[min(getattr(node, line), len(lines)) - 1].startswith(indent):
                setattr(node, column, getattr(node, column) + len(indent))
    return tree


def _without_escapes(source: str) -> str:
    """Replace each IPython escape that starts a statement. `%` inside brackets or strings is left alone."""
    parts, start = [], 0
    while start < len(source):
        escape = _ESCAPE.match(source, start, _line_end(source, start)) or _CAPTURE.match(source, start)
        if escape := escape or _AUTOMAGIC.match(source, start):
            end = _line_end(source, start)
            while source.endswith("\\", start, end) and end < len(source):
                end = _line_end(source, end + 1)
            parts.append(escape[0] + "..." + "\n" * source.count("\n", start, end + 1))
            start = end + 1
        else:
            end = _statement_end(source, start)
            parts.append(source[start:end])
            start = end
    return "".join(parts)


def _line_end(source: str, start: int) -> int:
    end = source.find("\n", start)
    return len(source) if end < 0 else end


def _statement_end(source: str, start: int) -> int:
    depth = 0
    for token in _TOKENS.finditer(source, start):
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if token[0] == "\n" and depth <= 0:
            return token.end()
    return len(source)


def first_line_of(statement: ast.stmt) -> int:
    """Its decorators included."""
    return min([statement.lineno, *(line.lineno for line in getattr(statement, "decorator_list", ()))])
