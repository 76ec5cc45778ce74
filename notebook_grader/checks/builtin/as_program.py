"""Tries an answer as a program, where the solution has a function that the answer's own code does not fit.

A case's arguments are typed in, or put in the place of the data that the program makes up.
"""

import ast
import re
from collections.abc import Sequence

from ...analysis.scopes import used_names
from ...compare.likeness import UNDERSTOOD
from ...inputs.code import read_literal
from ...inputs.definitions import definitions
from ...scoring.findings import Evidence, Outcome
from ..context import Context
from ..programs.same_behaviour import SameBehaviour
from ..programs.suite import ProgramCase, ProgramSuite, Variable
from ..programs.trial import Trial
from ..reporting.outcomes import pending, placed
from ..solution.case import EDGE, Case, in_turn
from ..solution.doubts import ignored_argument
from ..solution.readings import arguments_of
from ..solution.settings import JudgingSettings

_MOST_CASES = 80
_WITHOUT_A_FUNCTION = 0.5
_OF_ANOTHER_TYPE = 0.75


def as_program(
    context: Context,
    settings: JudgingSettings,
    cases: Sequence[Case],
    parameters: Sequence[str],
    called: Outcome,
    results: Sequence[object],
) -> Outcome:
    """`called` is what came of calling it, with these `results`. It stands unless this shows more."""
    suite, own = _suite(cases, parameters), definitions(context.segments)
    ignores_one = any(ignored_argument(context, name) for name in own)
    is_plainly_wrong = own and called.score is not None and not (settings.or_program or ignores_one)
    if is_plainly_wrong or not suite.cases or context.is_blank:
        return called
    check = SameBehaviour(
        recorded=suite, any_order=settings.any_order or cases[0].any_order, open_length=settings.open_length
    )
    trial = check.prepare(context)
    found = check.judge(context, trial)
    is_varied = trial and (len(trial.judged) > 1 or len(suite.cases) == 1)
    if not (found.score and trial and is_varied and trial.agreeing >= UNDERSTOOD):
        if own or not settings.or_program:
            return called
        return found if found.score != 100 else pending(context, "It cannot be given other data.", Evidence())
    lack = "" if settings.or_program else _lack(context, trial, takes_data=bool(suite.variables))
    score, report = found.score * (_WITHOUT_A_FUNCTION if lack else 1), f"{found.report} {lack}".strip()
    kind = type(cases[0].value)
    if results and _is_laid_down(kind, settings) and not any(isinstance(result, kind) for result in results):
        score, report = _OF_ANOTHER_TYPE * score, f"{report} But it does not return a `{kind.__name__}`."
    if score == 100:
        return found
    evidence = found.evidence or (placed(context, Evidence()),)
    update = {"score": 0 if settings.all_or_nothing else score, "report": report, "evidence": evidence}
    return found.model_copy(update=update)


def _lack(context: Context, trial: Trial, *, takes_data: bool) -> str:
    """Why the program that agrees with the solution is not the function that the question asks for."""
    is_enough = definitions(context.segments) or "lambda" in context.prompt.lower()
    kinds = (ast.FunctionDef, ast.Lambda) if is_enough else (ast.FunctionDef,)
    functions = [node for node in trial.program.nodes if isinstance(node, kinds)]
    if not functions:
        return "But the question asks for a function."
    data = {slot.name for slot in trial.judged[0].play.script.data}
    for name, node in definitions(trial.program.segments).items():
        if takes_data and (ignored := ignored_argument(context, name)):
            return f"But {ignored}"
        passed = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
        if fixed := sorted(data & used_names(node) - passed):
            return f"But `{name}` works on `{fixed[0]}`, and does not take it as an argument."
    return ""


def _is_laid_down(kind: type, settings: JudgingSettings) -> bool:
    """The question says that this type is to be returned."""
    if kind is str:
        return not (settings.any_wording or settings.any_container or settings.print_or_return)
    return kind in (list, tuple, set, dict) and not (settings.any_container or settings.print_or_return)


def _suite(cases: Sequence[Case], parameters: Sequence[str]) -> ProgramSuite:
    count = len(arguments_of(cases[0]))
    usual = [case for case in cases if not (case.raises or case.refuses or case.open or case.kind == EDGE)]
    # A program prints no empty list, and makes no function.
    usual = [case for case in usual if re.search(r"\w", case.text) and ")(" not in case.call]
    kinds = list(dict.fromkeys(case.kind for case in usual))
    made = [
        ProgramCase(data=tuple(map(ast.unparse, nodes)), prints=(case.text,), kind=kind)
        for n, case in enumerate(in_turn(usual, lambda case: case.kind))
        # With a single kind, a program that has the example's data would be tried on no other.
        for kind in [kinds.index(case.kind) if kinds[1:] else n % 2]
        if len(nodes := arguments_of(case)) == count and None not in map(read_literal, nodes)
    ]
    names = [*parameters, *[""] * count][:count]
    return ProgramSuite(cases=tuple(made[:_MOST_CASES]), variables=tuple(Variable(name=n) for n in names))
