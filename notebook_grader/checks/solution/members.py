"""Which of the members of a student's class may stand for those that the cases use and it lacks."""

import ast
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import islice, product

from ...analysis.syntax import parse
from ...inputs.definitions import class_attributes, methods_of
from ...submission.model import Segment
from .case import Case

Renaming = tuple[tuple[str, str], ...]
"""The solution's names, each with the answer's."""
_MOST_RENAMINGS = 12
_ALIKE = 0.9
"""One letter more or less in a name, but not `get_` for `set_`."""


def folded(text: str) -> str:
    """Without capitals, accents and underscores, in which two spellings of one name differ."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("_", ""))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def members_in(cases: Sequence[Case]) -> dict[str, bool]:
    """Those that the cases use, and whether each is called."""
    found = {}
    for case in cases:
        nodes = list(ast.walk(tree)) if case.member and (tree := parse(case.call)) else []
        objects = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        callees = [node.func for node in nodes if isinstance(node, ast.Call)]
        for node in nodes:
            match node:
                case ast.Attribute(value=ast.Name(id=owner) | ast.Call(func=ast.Name(id=owner))):
                    if owner in (*objects, case.function):
                        found[node.attr] = node in callees
    return found


def renamings(name: str, cases: Sequence[Case], segments: Sequence[Segment]) -> list[Renaming]:
    """The likeliest first, by their spelling. There are none if the class lacks nothing."""
    methods = methods_of(name, segments)
    stored = (node for method in methods.values() for node in ast.walk(method))
    attributes = {n.attr for n in stored if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)}
    attributes |= {
        own for own, method in methods.items() if "property" in map(ast.unparse, method.decorator_list)
    }
    attributes.update(class_attributes(name, segments))
    used, choices = members_in(cases), {}
    for member, is_called in used.items():
        if member not in methods and member not in attributes:
            spare = [
                own for own in (methods if is_called else attributes) if own not in used and own[0] != "_"
            ]
            spare.sort(key=lambda own: (-_likeness(own, member), own))
            alike = [own for own in spare if folded(own) == folded(member)]
            if options := alike[:1] or spare[:3]:
                choices[member] = options
    distinct = (row for row in islice(product(*choices.values()), 500) if len(set(row)) == len(row))
    return [tuple(zip(choices, row, strict=True)) for row in islice(distinct, _MOST_RENAMINGS) if row]


def is_spelling(renaming: Renaming) -> bool:
    """It only spells the same names in another way, as `colour` does `color`."""
    return all(_likeness(given, own) >= _ALIKE for given, own in renaming)


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, folded(first), folded(second)).ratio()
