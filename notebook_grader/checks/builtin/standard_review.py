"""The evidence for the standard review: what a question's code does on many inputs."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from ...compare.values import show
from ...inputs.code import code_of
from ...inputs.default_inputs import Sites
from ...rubric.criteria import ReviewPart
from ...scoring.findings import Evidence, Fault, Observation
from ...submission.comments import descriptive_comments
from ..context import Context
from ..explore.answer_kind import answer_kind
from ..explore.attempts import Attempt
from ..explore.classify_failures import Blame, blame
from ..explore.functions import exercise, is_asked_for
from ..explore.search import explore
from ..explore.superseded_cells import drafts, scratch_cells
from ..reporting.environment import blocked_reason
from ..reporting.evidence import evidence_of
from ..reporting.python_2 import python_2_result
from ..template import Check

if TYPE_CHECKING:
    from .against_solution import SolutionBaseline

RUNS_SHOWN = 8


@dataclass(frozen=True)
class _Prepared:
    explored: list[Attempt]
    reference: "SolutionBaseline | None" = None
    compared: tuple[Any, ...] = ()
    """What the reference's tests have prepared."""


class StandardReview(Check):
    """One of three sibling tests, which are all scored from the same observation."""

    needs_figures: ClassVar[bool] = True
    judged_by_model: ClassVar[bool] = True

    part: ReviewPart

    def prepare(self, context: Context) -> _Prepared:
        return context.running.memo.once(("explored", context.question_id), lambda: _prepare(context))

    def judge(self, context: Context, prepared: _Prepared) -> Observation:
        return context.running.memo.once(
            ("observed", context.question_id), lambda: _observe(context, prepared)
        )


def _prepare(context: Context) -> _Prepared:
    if context.rubric.solution is None or context.is_blank:
        return _Prepared(_explored(context))
    from .against_solution import reference_for  # Loading a rubric should not load the runner.

    reference = reference_for(context)
    compared = tuple(check.prepare(context) for check in reference.checks) if reference else ()
    return _Prepared(_explored(context), reference, compared)


def _explored(context: Context) -> list[Attempt]:
    segments = context.layout.segments
    if context.layout.language != "python" or not any(
        re.search(r"input\s*\(|getpass", s.source) for s in segments
    ):
        return []
    code = code_of(segments)
    asks = code.may_ask(node for segment in context.segments for node in code.nodes[segment])
    return explore(context, context.program) if asks else []


def _observe(context: Context, prepared: _Prepared) -> Observation:
    prompt = context.prompt
    language = context.layout.language
    answer, prose = answer_kind(context.segments, context.answer.prose, prompt, language)
    if answer != "code":
        return Observation(answer=answer, prose=prose)
    mended = drafts(context.runs, language)
    aside_cells = scratch_cells(
        context.runs, language, prepared.reference.errors if prepared.reference else ()
    )
    program = [
        attempt.without(mended | aside_cells) for attempt in prepared.explored or [_top_to_bottom(context)]
    ]
    functions = exercise(context) if language == "python" else {}
    groups = [program, *functions.values()]
    blames = [blame(context, program)]
    for callee, attempts in functions.items():
        aside = "." in callee or (program[0].shows_something and not is_asked_for(context, callee))
        blames.append(blame(context, attempts, aside=aside))
    ordinary = [
        run
        for attempts in groups
        for a in attempts
        if a.rank == "usual" and a.trust != "guess"
        for run in a.runs
    ]
    lacking = blocked_reason(context, ordinary)
    faults, agreement = ([], None) if lacking else _faults(context, blames, prepared)
    if faults and (lacking := python_2_result(context.layout, context.segments)):
        faults, agreement = [], None
    flags = [flag for found in blames for flag in found.flags]
    flags += [f"Cell {cell + 1} fails, and was taken for a draft of one below it." for cell in sorted(mended)]
    return Observation(
        answer="code",
        code=tuple(segment for segment in context.segments if segment.cell not in mended | aside_cells),
        prose=prose,
        runs=_representative(_valid(context, [attempt for found in blames for attempt in found.good])),
        figures=tuple(dict.fromkeys(figure for _, run in context.runs for figure in run.figures)),
        faults=_distinct(faults),
        comments=descriptive_comments(context.segments, prompt, language),
        agreement=agreement,
        blocked=lacking or next((found.doubt for found in blames if found.doubt), None),
        flags=tuple(dict.fromkeys(flags)),
    )


def _top_to_bottom(context: Context) -> Attempt:
    runs = tuple(run for _, run in context.runs)
    scripted = context.question is not None and context.question.inputs is not None
    if scripted or not any(run.exchanges for run in runs):
        return Attempt(runs, given=True)
    sites = Sites(context.layout, context.question)
    typed = tuple((sites.of(exchange.prompt), exchange.answer) for run in runs for exchange in run.exchanges)
    return Attempt(runs, trust="form", typed=typed)


def _faults(context: Context, blames: list[Blame], prepared: _Prepared) -> tuple[list[Fault], float | None]:
    crashes = [crash for found in blames for crash in found.crashes]
    if prepared.reference is None:
        return [crash.fault() for crash in crashes], None
    from .against_solution import compare_with

    return compare_with(context, prepared.reference, prepared.compared, crashes)


def _distinct(faults: list[Fault]) -> tuple[Fault, ...]:
    """Two functions may crash in the same helper. The gravest come first."""
    found: dict[tuple[str | None, int | None, int | None], Fault] = {}
    for fault in sorted(faults, key=lambda f: (f.severity, f.evidence.cell or 0, f.evidence.line or 0)):
        found.setdefault((fault.evidence.error, fault.evidence.cell, fault.evidence.line), fault)
    return tuple(found.values())


def _valid(context: Context, attempts: list[Attempt]) -> list[Attempt]:
    """Without those on invalid input, unless the question covers it, so that no model can charge for them."""
    if context.question and context.question.validates_input:
        return attempts
    return [attempt for attempt in attempts if attempt.rank != "invalid" and not attempt.is_nonsense]


def _representative(good: list[Attempt]) -> tuple[Evidence, ...]:
    """Runs that each take a new branch; then ordinary ones and boundaries in turn."""
    shown = [attempt for attempt in good if attempt.shows_something] or good
    shown.sort(key=lambda attempt: (("usual", "edge", "invalid").index(attempt.rank), len(attempt.inputs)))
    chosen: list[Attempt] = []
    seen: set[tuple[int, int, int]] = set()
    for attempt in shown:
        if attempt.arcs - seen:
            chosen.append(attempt)
            seen |= attempt.arcs
    usual, edges = ([a for a in shown if a.rank == rank and a not in chosen] for rank in ("usual", "edge"))
    spare = sorted([*enumerate(usual), *enumerate(edges)], key=lambda pair: pair[0])
    evidence = [_evidence(attempt) for attempt in (*chosen, *(attempt for _, attempt in spare))]
    return tuple(dict.fromkeys(evidence))[: min(max(RUNS_SHOWN, len(chosen)), 2 * RUNS_SHOWN)]


def _evidence(attempt: Attempt) -> Evidence:
    value = attempt.runs[-1].value if attempt.call and attempt.runs else None
    evidence = evidence_of(attempt.runs, call=attempt.call)
    return evidence if value is None else evidence.model_copy(update={"got": show(value)})
