"""The functions and classes to compare in a solution's answer, when nobody has said."""

import ast
from dataclasses import dataclass

from ...analysis.scopes import used_names
from ...inputs.definitions import definitions
from ..context import Context
from .class_examples import class_examples
from .function_examples import function_examples, guessed_examples
from .variables import is_given as is_given
from .variables import is_named as is_named


@dataclass(frozen=True)
class Target:
    """A function or class."""

    name: str
    examples: list[str]
    is_guessed: bool
    """The examples were made up, because nothing calls it."""


def find_targets(solution: Context) -> list[Target]:
    """What the question names or, failing that, the functions and classes that no other one there uses."""
    prompt = solution.prompt
    defined = definitions(solution.segments)
    helpers = {used for name, node in defined.items() for used in used_names(node) - {name}}
    named = [name for name in defined if is_named(name, prompt)]
    named += [name for name, node in defined.items() if isinstance(node, ast.ClassDef) and name in prompt]
    if "docstring" in prompt.lower():  # The stubs are the question.
        helpers -= {
            name
            for name, node in defined.items()
            if not isinstance(node, ast.Assign) and ast.get_docstring(node)
        }
    found = []
    for name in dict.fromkeys(named) or [n for n in defined if n not in helpers and not n.startswith("_")]:
        if isinstance(defined[name], ast.ClassDef):
            found.append(Target(name, *class_examples(solution, name, prompt)))
        else:
            shown = function_examples(solution, name, prompt)
            found.append(Target(name, shown or guessed_examples(solution, name, prompt), not shown))
    return [target for target in found if target.examples]
