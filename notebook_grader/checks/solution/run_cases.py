"""Runs cases on a student's code: at once if they all return a value, else one by one, and never for long."""

from collections.abc import Sequence

from ...runner.steps import Run, Step
from ..context import Context
from .case import Case, Tried, run_program, size, step_for

_QUICK_LINES = 20_000
_QUICK_SECONDS = 1
_PATIENT_LINES = 2_000_000
"""For a light case: 200 times the most that the solution may need for it."""
_MOST_CUT_SHORT = 6
_MOST_CLOCK_TIMEOUTS = 2


def try_cases(context: Context, cases: Sequence[Case], setup: Sequence[Step] = ()) -> Tried:
    """It stops after a few hangs, and the cases that were tried then stand for the rest.

    `setup` is run before them.
    """
    tried: Tried = {}
    while len(tried) < len(cases) and len(_cut_short(tried)) < _MOST_CUT_SHORT:
        batch = cases[len(tried) : 3 * len(tried) + 6]
        tried |= zip(batch, _run(context, batch, _QUICK_LINES, setup), strict=True)
    suspects = [case for case in _cut_short(tried) if any(run.fatal for run in tried[case])]
    if not suspects:
        return tried
    smallest = min(suspects, key=lambda case: (not case.light, size(case)))
    tried[smallest] = _run(context, [smallest], _PATIENT_LINES if smallest.light else None, setup)[0]
    if smallest in _cut_short(tried):
        return tried
    # It is slow and not endless, so only the rubric's own limit may stop it.
    finished = {case: runs for case, runs in tried.items() if case is smallest or case not in suspects}
    for case in cases:
        if case not in finished and len(_cut_short(finished)) < _MOST_CLOCK_TIMEOUTS:
            finished[case] = _run(context, [case], None, setup)[0]
    return finished


def try_alone(context: Context, case: Case) -> Sequence[Run]:
    return _run(context, [case], None)[0]


def probe(context: Context, cases: Sequence[Case], setup: Sequence[Step] = ()) -> Tried:
    """A quick try of each, with no second chance for a slow one."""
    return dict(zip(cases, _run(context, cases, _QUICK_LINES, setup), strict=True))


def in_one_step(context: Context, cases: Sequence[Case], setup: Sequence[Step]) -> Tried:
    """Nothing, unless all return a value. Each gets the lines that they reach together."""
    if not all(
        c.function and c.prints is None and not (c.raises or c.draws or c.shows_an_argument) for c in cases
    ):
        return {}
    if cases[0].member:
        parts = (case.call.rpartition("\n") for case in cases)
        code = "\n".join(["_results = []", *(f"{a}\n_results.append({b})" for a, _, b in parts), "_results"])
    else:
        code = "[" + ", ".join(case.call for case in cases) + "]"
    [[run]] = _run(context, [Case(code, function=cases[0].function)], 10 * _QUICK_LINES, setup)
    if run.ending != "ok" or not isinstance(run.value, list) or len(run.value) != len(cases):
        return {}
    if (run.output or cases[0].member) and any(value is None for value in run.value):
        return {}  # What each of them prints may be its result.
    pairs = zip(cases, run.value, strict=True)
    return {case: [run.model_copy(update={"value": value})] for case, value in pairs}


def _cut_short(tried: Tried) -> list[Case]:
    """Each of these costs a fork. A function that asks for input will do so on most cases."""
    return [
        case
        for case, runs in tried.items()
        if any(run.fatal or (run.ending == "out_of_inputs" and case.inputs is None) for run in runs)
    ]


def _run(
    context: Context, cases: Sequence[Case], lines: int | None, setup: Sequence[Step] = ()
) -> list[Sequence[Run]]:
    if cases[0].inputs is not None:
        return [run_program(context, case, lines) for case in cases]
    limits = context.limits
    if lines and lines < _PATIENT_LINES:
        limits = limits.model_copy(update={"seconds": min(limits.seconds, _QUICK_SECONDS)})
    steps = [step_for(case.code, case.function, max_lines=lines, limits=limits) for case in cases]
    if cases[0].function:
        return [[run] for run in context.trial([*setup, *steps], keep_going=True)[len(setup) :]]
    return [context.trial([step]) for step in steps]
