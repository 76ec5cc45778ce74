"""The solution's functions from earlier questions, to stand in for a student's faulty ones."""

import ast
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...analysis.scopes import defined_names, used_names
from ...inputs.definitions import definitions, statements_of
from ...runner.steps import Step
from ..context import Context
from ..execution import span

_DEFINE = "exec({source!r}, _names := {{'__name__': '__main__'}}); {own} = _names[{name!r}]"


@dataclass(frozen=True)
class Helper:
    name: str
    question: str
    source: str
    """Code that defines it and all that it needs."""


def earlier_helpers(solution: Context) -> tuple[Helper, ...]:
    before = solution.layout.segments[: span(solution.layout, solution.question_id)[0]]
    statements, own = statements_of(before), definitions(solution.segments)
    questions = {name: s.question for s in before if s.question for name in definitions([s])}
    return tuple(
        Helper(name, question, _with_needs(name, statements))
        for name, question in questions.items()
        if name not in own
    )


def stand_ins(context: Context, helpers: Sequence[Helper], used: Collection[str]) -> dict[str, Step]:
    """For each used name that answers an earlier question, a step that binds the solution's code to it."""
    found = {helper.name: helper for helper in helpers}
    for helper in reversed(helpers):  # A question's last function is the one that it asks for.
        for own in definitions(context.layout.segments_of(helper.question)):
            if own not in definitions(context.segments):
                found.setdefault(own, helper)
    return {
        own: Step(kind="value", source=_DEFINE.format(source=helper.source, name=helper.name, own=own))
        for own, helper in sorted(found.items())
        if own in used
    }


def _with_needs(name: str, statements: list[ast.stmt]) -> str:
    kinds = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom | ast.Assign
    needed, kept = {name}, []
    binders = {bound: s for s in statements if isinstance(s, kinds) for bound in defined_names(s)}
    while missing := [binders[n] for n in sorted(needed) if n in binders and binders[n] not in kept]:
        kept += missing
        needed = needed.union(*map(used_names, missing))
    return "\n".join(ast.unparse(statement) for statement in statements if statement in kept)
