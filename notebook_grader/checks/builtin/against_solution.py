"""Compares with the solution for the standard review, by the test that `init` would draft."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from ...compare.output import compare_output
from ...scoring.findings import Fault, Outcome
from ..context import Context
from ..explore.classify_failures import Crash
from ..programs.draft import draft_programs
from ..programs.same_behaviour import SameBehaviour
from ..question_draft import QuestionDraft
from ..solution.cache import from_solution
from ..solution.draft import draft_functions
from ..solution.run import open_solution, solution_answers
from ..template import Check
from .matches_solution import MatchesSolution

_DOES_MORE_THAN_PRINT = re.compile(
    r"\b(?:plt|pyplot|sns|px|go|alt|turtle)\.\w|\.(?:\w*plot|hist|imshow|scatter|bar)[.(]|^(?:class|def) "
    r"|(?<!stdout)\.(?:write\w*|dump|save\w*|to_(?:csv|excel|json|sql|parquet))\(|input\(",
    re.MULTILINE,
)
# In R, Julia or a shell: a function, typed input or a written file.
_DOES_MORE_IN_ANOTHER_LANGUAGE = re.compile(r"\bfunction\b|\\\(|\(\) *[{=]|readline|write[._(]|save")


@dataclass(frozen=True)
class SolutionBaseline:
    """What the solution gives to compare with."""

    checks: tuple[Check, ...] = ()
    output: str = ""
    """All that it prints, if that is all it does."""
    errors: frozenset[tuple[str, str]] = frozenset()
    """The cells that fail in the solution too: their code and the type of their error."""


def reference_for(context: Context) -> SolutionBaseline | None:
    if not solution_answers(context):
        return None
    return from_solution(context, ("reference", context.question), lambda: _reference(context))


def _reference(context: Context) -> SolutionBaseline:
    entry, prompt = QuestionDraft(), context.prompt
    with open_solution(context, "after") as solution:
        runs = solution.runs
        errors = frozenset(
            (s.source.strip(), run.error.type) for s, run in runs if run.error and run.ending == "error"
        )
        for draft in (draft_functions, draft_programs):
            if solution.layout.language == "python" and not entry.tests:
                draft(solution, prompt, entry)
    if entry.tests:
        return SolutionBaseline(tuple(map(_check, entry.tests)), errors=errors)
    does_more = (
        _DOES_MORE_THAN_PRINT if context.layout.language == "python" else _DOES_MORE_IN_ANOTHER_LANGUAGE
    )
    only_prints = not any(does_more.search(segment.source) or run.truncated for segment, run in runs)
    return SolutionBaseline(
        output="".join(run.output for _, run in runs) if only_prints else "", errors=errors
    )


def _check(test: dict[str, Any]) -> Check:
    kind = SameBehaviour if test["type"] == "same_behaviour" else MatchesSolution
    return kind(**{key: value for key, value in test.items() if key in kind.model_fields})


def compare_with(
    context: Context, reference: SolutionBaseline, prepared: Sequence[Any], crashes: Sequence[Crash]
) -> tuple[list[Fault], float | None]:
    """The faults that stand, and how far the answer agrees with the solution, if that is known."""
    judged = [check.judge(context, own) for check, own in zip(reference.checks, prepared, strict=True)]
    settled = [found for found in judged if isinstance(found, Outcome) and found.score is not None]
    if settled and len(settled) == len(judged):
        worst = min(settled, key=lambda found: found.score or 0)
        return _faults(worst, crashes), fmean(found.score or 0 for found in settled) / 100
    faults = [crash.fault() for crash in crashes]
    if any(crash.major for crash in crashes):
        return faults, 0
    # With nothing to vary, other output may only mean other sample data.
    printed = "".join(run.output for _, run in context.runs if run.ending != "error")
    if not reference.output.strip():
        return faults, None
    if context.layout.language != "python":  # Only its text is known, so all of that must be there.
        return faults, 1 if f"\n{reference.output}" in f"\n{printed}" else None
    return faults, 1 if compare_output(printed, reference.output).likeness == "same" else None


def _faults(outcome: Outcome, crashes: Sequence[Crash]) -> list[Fault]:
    """The test has tried what the question covers, so a crash that only the review found lies outside it."""
    shown = outcome.evidence[0] if outcome.evidence else None
    places = [(each.error, each.cell, each.line) for each in (crash.attempt.evidence() for crash in crashes)]
    place = (shown.error, shown.cell, shown.line) if shown else None
    faults = [
        c.fault(in_scope=True) for c, own in zip(crashes, places, strict=True) if c.major or own == place
    ]
    if shown and place not in places and (shown.error or shown.got is not None):
        is_minor = bool(shown.error and outcome.score)
        faults.append(Fault(evidence=shown, severity="minor" if is_minor else "major", in_scope=True))
    return faults
