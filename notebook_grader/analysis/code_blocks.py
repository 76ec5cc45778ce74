"""A code cell, or a run of its statements, and what it defines and needs."""

import ast
import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from .comment_parser import code_of
from .scopes import defined_and_needed, defined_names, used_names
from .syntax import first_line_of, parse

_SETS_UP = re.compile(
    r"set_?\w*|seed|manual_seed|use|mount|\w+warnings|simplefilter|chdir|getcwd|Notebook|init\w*|get_ipython"
    r"|\w+_magic|magic|system|load\w*|read_\w+|download|upload|rc|default_rng|getenv|check|check_all|export"
)
_IMPORT_LINE = re.compile(
    r"\s*(?:$|[%!]|(?:import|from|using|library|require|include|install\.packages|options|set\.seed)\b)"
)
_DEFINITION = re.compile(
    r"^(?:(?:async[ \t]+)?(?:def|class|function)[ \t]+([\w.]+)|([\w.]+)[ \t]*(?:=(?!=)|<-|\(\)[ \t]*\{))",
    re.M,
)
_FUNCTION = re.compile(r"^(?:async[ \t]+)?(?:def|class|function)[ \t]+([\w.]+)", re.MULTILINE)
_WORKS = re.compile(r"\A\s*(?:(?:def|class|for|while|if) |print\()")
_SHOWS = re.compile(r"\w+|(?:print|display)\(\w+\)")
_SENTENCE = re.compile(r"(?:[^\W\d_]+[,']?s? +){2}[^\W\d_]+")
_STRING = re.compile(r""""[^"\n]*"?|(?<!\w)'[^'\n]*'""")
_STATEMENT = re.compile(
    r"^[ \t]*+(?:(?:def|class|for|while|if|elif|else|try|import|return|print|assert|del)\b|with .*:"
    r"|from \S+ import|[\w.\[\], ]{1,30}[-+*/]?=|[\w.]+\()",
    re.MULTILINE,
)


@dataclass(frozen=True, eq=False)
class CodeBlock:
    cell: int
    first_line: int
    source: str
    language: str
    section: int | None = None
    """The position of the outline's section that it lies in."""

    @cached_property
    def code(self) -> str:
        return code_of(self.source, self.language)

    @cached_property
    def tree(self) -> ast.Module | None:
        return parse(self.source) if self.language == "python" else None

    @cached_property
    def functions(self) -> frozenset[str]:
        """The functions and classes that it defines."""
        return frozenset(_FUNCTION.findall(self.code.lstrip()))

    @cached_property
    def defines(self) -> frozenset[str]:
        """Without imported modules, which say nothing of the question."""
        return _names(self.source, self.language)[0]

    @cached_property
    def needs(self) -> frozenset[str]:
        """The names that it reads before it has defined them."""
        return _names(self.source, self.language)[1]

    @cached_property
    def imported(self) -> frozenset[str]:
        """The names that it takes from modules with `from`."""
        statements = self.tree.body if "import" in self.words and self.tree else []
        return frozenset().union(*(defined_names(s) for s in statements if isinstance(s, ast.ImportFrom)))

    def binds(self, name: str) -> bool:
        """Whether it defines the name, or takes it from a module."""
        if name in self.functions:
            return True
        # A name that is only ever called is not being assigned, which spares the parsing.
        is_only_called = self.language == "python" and self.code.count(name) == self.code.count(f"{name}(")
        return not is_only_called and (name in self.defines or name in self.imported)

    def takes(self, names: frozenset[str], other: "CodeBlock") -> bool:
        """Whether it needs one of these names, and the other block defines it."""
        return bool(names and (needed := names & self.needs) and needed & other.defines)

    def helps(self, other: "CodeBlock") -> bool:
        """It defines a function that the other calls, which a notebook allows until the call is made."""
        return not other.words.isdisjoint(self.functions) and not other.needs.isdisjoint(self.functions)

    def calls(self, other: "CodeBlock") -> bool:
        """It tries out the other's functions, and defines none itself."""
        return not self.functions and not self.words.isdisjoint(other.functions)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"[^\W\d][\w.]*" if self.language == "r" else r"[^\W\d]\w*", self.code))

    @cached_property
    def only_imports(self) -> bool:
        return not self.code.startswith("%%") and all(map(_IMPORT_LINE.match, self.code_lines))

    @cached_property
    def is_setup(self) -> bool:
        """It only imports, configures, or loads or states data."""
        if _WORKS.search(self.code):
            return False  # This spares most cells the parsing.
        return self.only_imports or (self.tree is not None and all(map(_sets_up, self.tree.body)))

    @property
    def only_checks(self) -> bool:
        """It asserts something, and defines nothing."""
        body = self.tree.body if "assert" in self.words and self.tree else []
        return (
            any(isinstance(statement, ast.Assert) for statement in body) and not self.defines - self.imported
        )

    @property
    def is_program(self) -> bool:
        """It defines a function or reads input, as a whole answer does."""
        return bool(self.functions) or "input" in self.words

    @property
    def shows(self) -> bool:
        """It may display, print or check something, where other code only defines names."""
        if self.tree is None or "print" in self.words:
            return True
        return any(isinstance(statement, ast.Expr | ast.Assert) for statement in self.tree.body)

    @property
    def only_assigns(self) -> bool:
        """It only sets variables, and perhaps displays one."""
        statements = (each for each in self.statements() if not (each.only_imports or each.only_shows))
        return all(
            each.tree and all(isinstance(s, ast.Assign) for s in each.tree.body) for each in statements
        )

    @property
    def only_shows(self) -> bool:
        """It only displays or prints a variable."""
        return bool(_SHOWS.fullmatch(self.code.strip()))

    @cached_property
    def is_prose(self) -> bool:
        """A written answer that was typed into a code cell."""
        if self.language != "python" or _STATEMENT.search(self.code[:2000]):
            return False
        return bool(_SENTENCE.search(_STRING.sub("x", self.code[:300]))) and self.tree is None

    @cached_property
    def boundaries(self) -> list[int]:
        """The lines at which it could be cut and still run: each just below the end of a statement."""
        runs_whole = self.code.lstrip("\n").startswith(("%%", " ", "\t")) or "__future__" in self.code
        if self.tree is None or runs_whole:
            return []
        ends = ((above.end_lineno or 0, first_line_of(below)) for above, below in pairwise(self.tree.body))
        return [end + 1 for end, start in ends if end < start]

    @cached_property
    def code_lines(self) -> list[str]:
        return self.code.split("\n")

    @cached_property
    def _lines(self) -> list[str]:
        return self.source.split("\n")

    def cut(self, lines: list[int]) -> list["CodeBlock"]:
        """Start a new block at each of these of its own lines."""
        if not lines:
            return [self]
        text = self._lines
        return [
            replace(
                self, first_line=self.first_line + start - 1, source="\n".join(text[start - 1 : stop - 1])
            )
            for start, stop in pairwise([1, *lines, len(text) + 1])
        ]

    def statements(self) -> list["CodeBlock"]:
        """Cut as finely as can be. A comment goes with the statement below it."""
        return self.cut(self.boundaries)


def join(blocks: list[CodeBlock]) -> CodeBlock:
    """Undo a cut."""
    return replace(blocks[0], source="\n".join(block.source for block in blocks)) if blocks[1:] else blocks[0]


@lru_cache(maxsize=1024)  # A class shares much of its code, and a cell is read again when it is cut.
def _names(source: str, language: str) -> tuple[frozenset[str], frozenset[str]]:
    block = CodeBlock(0, 1, source, language)
    if block.tree is None:
        defines = frozenset(function or variable for function, variable in _DEFINITION.findall(block.code))
        return defines, block.words - defines
    defined: set[str] = set()
    needed: set[str] = set()
    for statement in block.tree.body:
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            bound, read = defined_and_needed(statement)
            needed |= read - defined
            defined |= bound
    return frozenset(defined), frozenset(needed - block.functions)


def _sets_up(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Assign | ast.AnnAssign | ast.Expr):
        return isinstance(statement, ast.Import | ast.ImportFrom | ast.Pass)
    if isinstance(call := statement.value, ast.Call):
        name = call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")
        return name in ("head", "info") or (name != "set" and bool(_SETS_UP.fullmatch(name)))
    if isinstance(statement, ast.Expr):
        return isinstance(call, ast.Constant)  # `7 ** 4` shows a result.
    return call is None or not used_names(call)
