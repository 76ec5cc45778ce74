"""The functions and classes that a notebook's cells define."""

import ast
from collections.abc import Iterable, Sequence

from ..analysis.scopes import DEFINITIONS, defined_names, used_names
from ..analysis.syntax import first_line_of, parse
from ..submission.model import Segment

Definition = ast.FunctionDef | ast.ClassDef | ast.Assign
"""The assignment is one of a lambda."""


def statements_of(segments: Iterable[Segment]) -> list[ast.stmt]:
    return [statement for segment in segments if (tree := parse(segment.source)) for statement in tree.body]


def outside_definitions(segments: Iterable[Segment]) -> list[ast.stmt]:
    """The statements that define no function or class."""
    return [statement for statement in statements_of(segments) if not isinstance(statement, DEFINITIONS)]


def nodes_of(segments: Iterable[Segment]) -> list[ast.AST]:
    return [node for statement in statements_of(segments) for node in ast.walk(statement)]


def definitions(segments: Iterable[Segment]) -> dict[str, Definition]:
    """By name, the last of each."""
    found: dict[str, Definition] = {}
    for statement in statements_of(segments):
        match statement:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                found[name] = statement
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda()):
                found[name] = statement
    return found


def drivers(segments: Sequence[Segment]) -> dict[str, ast.FunctionDef]:
    """The functions that only try others out, as a `main` with no parameters and no input does."""
    defined = definitions(segments)
    return {
        name: node
        for name, node in defined.items()
        if isinstance(node, ast.FunctionDef) and not parameters_of(node) and "input" not in used_names(node)
        if used_names(node) & defined.keys() - {name}
        if not any(isinstance(part, ast.Return) for part in ast.walk(node))
    }


def texts_in(segments: Iterable[Segment]) -> list[str]:
    nodes = nodes_of(segments)
    return list(
        dict.fromkeys(n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str))
    )


def sources_of(name: str, segments: Iterable[Segment]) -> list[Segment]:
    """The lines of each `def` or `class` of that name."""
    found = []
    for segment in segments:
        for node in statements_of([segment]):
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
                start = first_line_of(node) - 1
                source = "\n".join(segment.source.split("\n")[start : node.end_lineno])
                found.append(
                    segment.model_copy(update={"source": source, "first_line": segment.first_line + start})
                )
    return found


def as_function(definition: ast.stmt | None) -> ast.FunctionDef | None:
    """A lambda as the `def` that it stands for."""
    match definition:
        case ast.FunctionDef():
            return definition
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda(args=parameters, body=body)):
            return ast.FunctionDef(name=name, args=parameters, body=[ast.Return(body)], decorator_list=[])
    return None


def methods_of(name: str, segments: Sequence[Segment]) -> dict[str, ast.FunctionDef]:
    """With those that the class inherits from the notebook's other classes."""
    classes = {key: node for key, node in definitions(segments).items() if isinstance(node, ast.ClassDef)}
    lineage = [name] * (name in classes)
    for found in lineage:
        bases = (getattr(base, "id", "") for base in classes[found].bases)
        lineage += [base for base in bases if base in classes and base not in lineage]
    members = (member for found in reversed(lineage) for member in classes[found].body)
    # A property's setter has the name of its getter.
    return {
        member.name: member
        for member in members
        if isinstance(member, ast.FunctionDef)
        and not any(isinstance(d, ast.Attribute) for d in member.decorator_list)
    }


def class_attributes(name: str, segments: Sequence[Segment]) -> list[str]:
    """Those that the class's own body assigns."""
    body = getattr(definitions(segments).get(name), "body", [])
    return [n for s in body if isinstance(s, ast.Assign | ast.AnnAssign) for n in sorted(defined_names(s))]


def parameters_of(function: ast.FunctionDef) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args]


def ignored_parameter(function: ast.FunctionDef) -> str | None:
    """One that it never reads, or sets anew before it does."""
    for name in (parameter.arg for parameter in parameters_of(function)):
        uses = (s for s in function.body if any(getattr(node, "id", "") == name for node in ast.walk(s)))
        match next(uses, None):
            case None:
                return name
            case ast.Assign(targets=[ast.Name()], value=value) if name not in used_names(value):
                return name
    return None


def parameter_names(name: str, segments: Sequence[Segment]) -> list[str]:
    """Of a function, or of a class's constructor."""
    constructor = methods_of(name, segments).get("__init__")
    function = constructor or as_function(definitions(segments).get(name))
    return [parameter.arg for parameter in parameters_of(function)[bool(constructor) :]] if function else []


def accepts(definition: Definition, count: int) -> bool:
    """Whether it can be called with that many arguments. Any class is taken to."""
    function = as_function(definition)
    if function is None:
        return True
    most = len(parameters_of(function))
    return most - len(function.args.defaults) <= count and (count <= most or bool(function.args.vararg))
