"""Tries the functions and classes that a question defines but never calls."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from ...analysis.syntax import parse
from ...inputs.calls import FunctionCall
from ...inputs.code import code_of
from ...inputs.hints import Hints
from ...inputs.signatures import Guess, edge_calls, guesses, literal_calls
from ...runner.steps import Run
from ..context import Context
from .attempts import Attempt, Trust, call_step, traced
from .hangs import settle_hangs
from .search import explore

_MOST_FUNCTIONS = 8
_Target = tuple[str, str, ast.FunctionDef]
"""What to put before the brackets of a call, and the name and definition of what this reaches."""


def exercise(context: Context) -> dict[str, list[Attempt]]:
    """By function or method. It must be called on the state after the question's cells."""
    targets = list(_targets(context))[:_MOST_FUNCTIONS]
    return {target[0]: attempts for target in targets if (attempts := _try(context, *target))}


def is_asked_for(context: Context, name: str) -> bool:
    question = context.question
    return question is not None and (
        name in question.names
        or bool(
            re.search(
                rf"\b{re.escape(name)}(?:\(|`|\*\*)|(?:called|named) \W?{re.escape(name)}\b", question.prompt
            )
        )
    )


def _targets(context: Context) -> Iterator[_Target]:
    trees = [tree for segment, run in context.runs if run.ending == "ok" and (tree := parse(segment.source))]
    statements = [statement for tree in trees for statement in tree.body]
    defined = {s.name: s for s in statements if isinstance(s, ast.FunctionDef | ast.ClassDef)}
    if not defined:
        return
    used = {
        node.id
        for statement in statements
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and node.id != getattr(statement, "name", None)
    }
    for name, definition in defined.items():
        # A call or two in the cell are too few to say that a function agrees with the solution.
        comparable = context.rubric.solution and (len(defined) == 1 or is_asked_for(context, name))
        if definition.decorator_list:
            continue
        if isinstance(definition, ast.ClassDef):
            yield from _methods(context, definition) if name not in used else ()
        elif name not in used or (comparable and definition.args.args and not _asks(context, definition)):
            yield name, name, definition


def _methods(context: Context, definition: ast.ClassDef) -> Iterator[_Target]:
    methods = {m.name: m for m in definition.body if isinstance(m, ast.FunctionDef) and not m.decorator_list}
    made = f"{definition.name}()"
    if constructor := methods.get("__init__"):
        yield definition.name, definition.name, constructor
        ideas = guesses(context.layout.segments, constructor, _hints(context, definition.name))
        if not ideas or _asks(context, constructor):
            return
        made = ideas[0].calls[0].text()
    for name, method in methods.items():
        if not name.startswith("_"):
            yield f"{made}.{name}", f"{definition.name}.{name}", method


def _try(context: Context, callee: str, name: str, function: ast.FunctionDef) -> list[Attempt]:
    segments, hints = context.layout.segments, _hints(context, name)
    examples = [] if hints.is_method else literal_calls(segments, function, hints.prompt)
    # A method may need others to be called first, whatever its annotations say.
    ideas = [
        replace(g, declared=g.declared and not hints.is_method) for g in guesses(segments, function, hints)
    ]
    calls = examples or [call for idea in ideas[:1] for call in _texts(callee, idea.calls)]
    if calls and _asks(context, function) and (found := explore(context, [call_step(calls[0])], calls[0])):
        return found if examples or ideas[0].declared else [replace(a, trust="guess") for a in found]

    def rerun(attempt: Attempt, lines: int | None) -> tuple[Run, ...]:
        return tuple(traced(context, [call_step(attempt.call or "")], lines=lines))

    attempts = [replace(attempt, given=True) for attempt in _call(context, examples, "exact")]
    guessed = [a for a in _first_that_works(context, callee, ideas, hints) if a.call not in examples]
    return settle_hangs([*attempts, *guessed], rerun)


def _first_that_works(context: Context, callee: str, ideas: list[Guess], hints: Hints) -> list[Attempt]:
    failed: list[Attempt] = []
    for idea in ideas:
        trust: Trust = "guess" if not idea.declared else "exact" if idea.numeric else "form"
        usual = _call(context, _texts(callee, idea.calls), trust)
        if not all(attempt.failure for attempt in usual):
            edges = _call(context, _texts(callee, edge_calls(idea, hints)), trust)
            return usual + [replace(attempt, rank="edge") for attempt in edges]
        failed = failed or [attempt for attempt in usual if trust == "exact" or not attempt.timed_out]
    return failed


def _call(context: Context, calls: list[str], trust: Trust) -> list[Attempt]:
    runs = traced(context, [call_step(call) for call in calls]) if calls else []
    return [Attempt((run,), trust=trust, call=call) for call, run in zip(calls, runs, strict=True)]


def _asks(context: Context, function: ast.FunctionDef) -> bool:
    return code_of(context.layout.segments).may_ask(ast.walk(function))


def _hints(context: Context, name: str) -> Hints:
    return Hints(name, context.prompt, context.layout.segments)


def _texts(callee: str, calls: list[FunctionCall]) -> list[str]:
    return [replace(call, function=callee).text() for call in calls]
