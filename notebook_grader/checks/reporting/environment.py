"""When a failure may be the fault of the grader's machine, so that its points are pending and not lost."""

import ast
import re
from collections.abc import Iterable, Mapping

from ...analysis.scopes import changed_names, defined_names, free_names
from ...analysis.syntax import parse
from ...runner.steps import Run
from ...submission.model import Segment
from ..context import Context
from .python_2 import python_2_error
from .version_mismatch import version_mismatch, version_mismatch_in_a_call

_UNDEFINED = re.compile(r"name '(\w+)' is not defined")


def blocked_reason(context: Context, runs: Iterable[Run], names: Iterable[str] = ()) -> str | None:
    """What the machine lacks, if that can explain a failure of `runs` or of the question's own cells.

    `names` are those of the notebook that a test used.
    """
    if context.layout.language != "python":
        return _in_another_language(context, runs)
    lost: dict[str, str] = {}
    for segment, run in context.running.runs:
        reason = (
            _reason(run, lost)
            or python_2_error(context.layout, run)
            or version_mismatch(context.layout, segment, run)
        )
        if lost and (tree := parse(segment.source)):
            # It may have worked on an old value, which the cell that stopped would have replaced.
            stale = next((lost[name] for name in free_names(tree) if name in lost), None)
            for name in defined_names(tree) - (never_bound(segment, run) if run.error else set()):
                lost.pop(name, None)
            lost |= dict.fromkeys(defined_names(tree), stale) if stale else {}
            reason = reason or stale
        if reason and context.question and segment.answers(context.question.id):
            return reason
        if reason and run.error:
            lost |= dict.fromkeys(never_bound(segment, run), reason)
    reasons = [
        *(
            _reason(run, lost)
            or python_2_error(context.layout, run)
            or version_mismatch_in_a_call(context.layout, run)
            for run in runs
        ),
        *map(lost.get, names),
    ]
    return next(filter(None, reasons), None)


def _in_another_language(context: Context, runs: Iterable[Run]) -> str | None:
    """Its code cannot be read, so any cell may depend on any before it."""
    lacking = earlier = None
    for segment, run in context.running.runs:
        if run.error is None or segment.cell is None:
            continue
        cell, lacking = segment.cell + 1, lacking or _reason(run, {})
        if segment not in context.segments:
            earlier = earlier or f"It fails after cell {cell} has failed, which may be the cause."
        elif lacking or earlier:
            return lacking or earlier
        elif segment.cell in context.layout.ran_cleanly:
            return f"Cell {cell} was saved as having run, but fails here: {run.error.message[:200]}"
    return next(filter(None, (lacking or _reason(run, {}) for run in runs if run.error)), None)


def undefined_name(run: Run) -> str | None:
    """The name that the run's NameError is about."""
    found = _UNDEFINED.search(run.error.message) if run.error and run.error.type == "NameError" else None
    return found[1] if found else None


def _reason(run: Run, lost: Mapping[str, str]) -> str | None:
    if run.error and run.error.missing_file:
        return f"{run.error.type}: {run.error.missing_file} is neither handed in nor in the rubric's `files`."
    if run.error and run.error.environment:
        return f"The grader's machine lacks something: {run.error.type}: {run.error.message[:200]}"
    name = undefined_name(run)
    return lost.get(name, lost.get("*")) if name else None


def never_bound(segment: Segment, run: Run) -> set[str]:
    """What the segment would have defined, had it not stopped; `*` stands for a star import."""
    tree = parse(segment.source)
    if tree is None:
        return set()
    stack = run.error.stack if run.error else ()
    stopped_at = stack[0].line - segment.first_line + 1 if stack else 0
    names = set()
    for statement in tree.body:
        if (statement.end_lineno or statement.lineno) >= stopped_at:
            star = isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*"
            names |= {"*"} if star else defined_names(statement) | changed_names(statement)
    return names
