"""Puts what the cases showed as the outcome of a test."""

from collections.abc import Sequence
from typing import Any

from ...compare.values import too_large
from ...digests import digest
from ...inputs.definitions import definitions, sources_of
from ...inputs.notation import write
from ...runner.values import Opaque
from ...scoring.findings import Criterion, Evidence, Outcome
from ..blank import is_blank
from ..context import Context
from ..names import BUILT_IN, last_binding
from ..reporting.environment import undefined_name
from ..reporting.evidence import evidence_of, shorten
from ..reporting.outcomes import failed, passed, pending, placed, unanswered
from .case import EDGE, Case, names_in, size
from .coverage import faulty_line
from .credit import Assessment, score
from .doubts import ignored_argument, other_design, unfair_cases
from .judging import Judge, JudgedCase
from .run_cases import try_alone

_MORE_CASES_FOR_A_MODEL = 5


def outcome(context: Context, judge: Judge, assessments: Sequence[Assessment]) -> Outcome:
    judged = [item for assessment in assessments for item in assessment.judged]
    found = _outcome(context, judge, assessments, judged)
    return found if found.score == 100 else found.model_copy(update={"behaviour": _digest(judged, found)})


def _digest(judged: Sequence[JudgedCase], found: Outcome) -> str | None:
    """There is none for code that no case could run, or whose results are unknown: it may be anything."""
    values = [item.runs[-1].value if item.runs else None for item in judged]
    has_run = any(item.got or any(run.arcs for run in item.runs) for item in judged)
    if not has_run or any(isinstance(value, Opaque) or too_large(value) for value in values):
        return None
    seen = [(write(value), item.text, item.problem) for value, item in zip(values, judged, strict=True)]
    return digest(seen, found.score)[:16]


def _outcome(
    context: Context, judge: Judge, assessments: Sequence[Assessment], judged: Sequence[JudgedCase]
) -> Outcome:
    functions = {item.case.function for item in judged} - {""}
    # Python's own `max` would pass for the one that the student was to write.
    if missing := sorted(n for n in functions & BUILT_IN if not last_binding(context.layout.segments, n)):
        return failed(context, [], f"`{missing[0]}` is not defined.", Evidence(), missing)
    wrong = [item for item in judged if item.likeness == "different"]
    unclear = [item for item in judged if item.likeness == "unclear"]
    if all(item.case.kind == EDGE and not item.case.example for item in unclear):
        unclear = []  # What to say to an empty list is the student's choice.
    shortfalls = [shortfall.report for assessment in assessments for shortfall in assessment.shortfalls]
    remarks = [*shortfalls, *(assessment.note for assessment in assessments if assessment.note)]
    if (wrong or unclear) and functions and all(_is_stub(context, name) for name in functions):
        return unanswered(context, Evidence())
    if why := wrong and other_design(context, judge.settings, assessments, wrong):
        return _for_a_person(context, why, wrong[0])
    if unclear and (not wrong or sum(not item.case.open for item in unclear) > len(wrong)):
        shown = min(unclear, key=lambda item: size(item.case))
        left = _for_a_person(
            context, f"{_report(shown)} Whether that is wrong needs a person.", shown, unclear
        )
        # A model's mark would replace the failed cases and the shortfalls.
        return left.model_copy(update={"criterion": None}) if wrong or shortfalls else left
    if not wrong and not shortfalls:
        agrees = "Agrees with the solution" + (f" on all {len(judged)} cases." if judged[1:] else ".")
        return passed(" ".join(remarks) or agrees)
    points = 0 if judge.settings.all_or_nothing else score(assessments)
    if not wrong:
        place = placed(context, Evidence(), sorted(functions))
        return Outcome(score=points, report=" ".join([*remarks, "Its results are right."]), evidence=(place,))
    if doubt := unfair_cases(judge.settings, wrong, judged):
        shown = min(wrong, key=lambda item: size(item.case))
        return _for_a_person(context, f"{_report(shown)} {doubt}", shown)
    shown, after_others = _smallest(context, judge, wrong)
    report = _report(shown) + (" It is right only until it has been called before." if after_others else "")
    report = f"{report} {ignored_argument(context, shown.case.function)}".strip()
    own = definitions(context.segments)
    if judge.settings.any_name and shown.case.function not in own and not any(i.got for i in judged):
        report = f"The answer defines no {'class' if shown.case.member else 'function'}"
        report += f" that can stand in {_name(shown.case)}." if own else "."
    lost = failed(context, shown.runs, report, _evidence(shown, judged), names_in(shown.case.call))
    if lost.score is None or not points:
        return lost
    tally = f"{len(judged) - len(wrong) - len(unclear)} of {len(judged) - len(unclear)} cases pass."
    return lost.model_copy(update={"score": points, "report": " ".join([lost.report, tally, *remarks])})


def _is_stub(context: Context, name: str) -> bool:
    own = sources_of(name, context.segments)
    return bool(own) and is_blank(own)


def _for_a_person(
    context: Context, reason: str, shown: JudgedCase, more: Sequence[JudgedCase] = ()
) -> Outcome:
    others = [item for item in more if item is not shown and item.got][:_MORE_CASES_FOR_A_MODEL]
    criterion = Criterion(
        question=context.question_id,
        text="The code does what the question asks",
        code=context.segments,
        output="\n".join([_report(shown), *(f"{item.case.label}: {item.got}" for item in others)]),
        expected="\n".join(f"{item.case.label}: {item.case.expected}" for item in (shown, *others)),
    )
    return pending(context, reason, _evidence(shown, [])).model_copy(update={"criterion": criterion})


def _smallest(context: Context, judge: Judge, wrong: Sequence[JudgedCase]) -> tuple[JudgedCase, bool]:
    """A call that fails by itself too, where there is one, so that the student can repeat it."""
    ranked = sorted(wrong, key=lambda item: (not item.case.example, size(item.case)))
    for item in ranked[:3]:
        if not item.case.function or item.text is not None or any(run.fatal for run in item.runs):
            return item, False
        [alone] = judge.all({item.case: try_alone(context, item.case)})
        if alone.likeness != "same":
            return item if alone.got == item.got else alone, False
    return ranked[0], True


def _name(case: Case) -> str:
    *before, last = case.call.split("\n") if case.member else [case.call]
    code = f"`{shorten(last, 200)}`" if case.call else ""
    if before:
        steps = "; ".join(line.removeprefix("try: ") for line in before if not line.startswith("except"))
        return f"After `{shorten(steps, 200)}`, {code}"
    if case.inputs:
        return f"Given {shorten(', '.join(case.inputs), 100)}, {code or 'the program'}"
    return code or "The program"


def _report(item: JudgedCase) -> str:
    last = item.runs[-1] if item.runs else None
    if last and last.error and not last.error.stack and (missing := undefined_name(last)):
        return f"`{missing}` is not defined."
    return f"{_name(item.case)} {item.problem}."


def _evidence(item: JudgedCase, judged: Sequence[JudgedCase]) -> Evidence:
    found = evidence_of(item.runs, call=shorten(item.case.call) or None)
    shown: dict[str, Any] = {"expected": item.case.expected, "got": item.got}
    if found.cell is None and judged and item.case.function and (line := faulty_line(item, judged)):
        shown["cell"], shown["line"] = line
    return found.model_copy(update=shown)
