"""Grades copies of the solution that have one small mistake each, to show what the tests let through."""

import ast
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..analysis.scopes import DEFINITIONS, changed_names, defined_names, needed_names
from ..analysis.syntax import parse
from ..cancel import Cancel
from ..checks.call import CheckCall
from ..checks.check_runner import CheckRunner
from ..inputs.definitions import statements_of
from ..inputs.mutants import Mutant, mutants
from ..rubric.model import Rubric
from ..scoring.findings import Findings
from ..submission.model import Segment
from .answered import answered, answered_contexts
from .handout import HandoutNotebook

_NOT_BY_RUNNING = ("review", "ai_rubric", "forbidden_call", "forbidden_import", "forbidden_keyword")
_FEWEST_SECONDS = 1
_ONLY_LOOKS = re.compile(r"\.(?:show|tight_layout|close)\(\)$")
"""Calls that change no result, so that leaving one out is no mistake."""


@dataclass
class Mutations:
    tried: int = 0
    survivors: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Change:
    question: str
    cell: int
    """A position in the handout."""
    answer: int
    mutant: Mutant


def mutate(
    rubric: Rubric, handout: HandoutNotebook, check_runner: CheckRunner, cancel: Cancel, most: int
) -> dict[str, Mutations]:
    """Up to `most` mutants for each question. Those of questions that share no names run in one notebook."""
    tests = defaultdict(set)
    for placed in rubric.tests:
        if placed.question and placed.test.type not in _NOT_BY_RUNNING:
            tests[placed.question].add(placed.id)
    changes = {question: _spread(list(_changes(question, handout)), most) for question in tests}
    found = {question: Mutations(len(own)) for question, own in changes.items()}
    if not any(changes.values()):
        return found
    impatient, builds_on = _impatient(rubric, handout, check_runner, cancel), _dependencies(handout)
    while any(changes.values()):
        batch: list[_Change] = []
        for question, own in changes.items():
            if own and not any(each.question in builds_on[question] for each in batch):
                batch.append(own.pop())
        only = frozenset(test for change in batch for test in tests[change.question])
        call = CheckCall(answered(_changed(handout, batch)), only=only)
        findings: Findings = check_runner.make(call, impatient, cancel, None)
        for change in batch:
            outcomes = [findings.outcomes.get(test) for test in tests[change.question]]
            if all(outcome and outcome.score == 100 for outcome in outcomes):
                found[change.question].survivors.insert(0, _in_words(change, handout))
    return found


def _changes(question: str, handout: HandoutNotebook) -> Iterator[_Change]:
    """Beside a function, other statements only try it out. Data that is written out is no mistake either."""
    gaps = [
        (n, cell) for n, cell in enumerate(handout.cells) if cell.role == "gap" and cell.question == question
    ]
    has_stub = any(isinstance(each, DEFINITIONS) for _, cell in gaps for each in _statements([cell.source]))
    for position, cell in gaps:
        for number, answer in enumerate(cell.answers):
            tree = parse(answer) if handout.language == "python" else None
            spans = [
                range(each.lineno, (each.end_lineno or 0) + 1)
                for each in (tree.body if tree else ())
                if (isinstance(each, DEFINITIONS) if has_stub else not _is_data(each))
            ]
            own = (
                each
                for each in mutants(answer)
                if any(each.line in span for span in spans) and not _ONLY_LOOKS.search(each.before)
            )
            yield from (_Change(question, position, number, mutant) for mutant in own)


def _is_data(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and isinstance(
        statement.value, ast.Constant | ast.List | ast.Dict
    )


def _spread(changes: list[_Change], most: int) -> list[_Change]:
    return changes if len(changes) <= most else [changes[n * len(changes) // most] for n in range(most)]


def _statements(sources: list[str]) -> list[ast.stmt]:
    return statements_of(Segment(cell=None, source=source) for source in sources)


def _dependencies(handout: HandoutNotebook) -> dict[str | None, set[str | None]]:
    """By question, the earlier ones whose names it uses, directly or not."""
    sources: dict[str, set[str | None]] = {}
    found: dict[str | None, set[str | None]] = defaultdict(set)
    for cell in (cell for cell in handout.cells if cell.is_code):
        for statement in _statements(cell.answers or [cell.source]):
            used = {question for name in needed_names(statement) for question in sources.get(name, ())}
            found[cell.question] |= used
            if not isinstance(statement, ast.Import | ast.ImportFrom):
                names = defined_names(statement) | changed_names(statement)
                sources |= dict.fromkeys(names, used | {cell.question})
    return found


def _changed(handout: HandoutNotebook, batch: list[_Change]) -> HandoutNotebook:
    cells = [replace(cell, answers=list(cell.answers)) for cell in handout.cells]
    for change in batch:
        cells[change.cell].answers[change.answer] = change.mutant.source
    return replace(handout, cells=cells)


def _impatient(rubric: Rubric, handout: HandoutNotebook, check_runner: CheckRunner, cancel: Cancel) -> Rubric:
    """Many mutants never end, so a cell gets only a few times as long as the whole solution needs."""
    with answered_contexts(rubric, handout, check_runner, cancel) as contexts:
        execution, started = next(iter(contexts.values())).running, time.monotonic()
        execution.advance(len(execution.layout.segments))
        seconds = max(_FEWEST_SECONDS, 3 * (time.monotonic() - started))
    limits = rubric.limits.model_copy(update={"seconds": min(rubric.limits.seconds, seconds)})
    return rubric.model_copy(update={"limits": limits})


def _in_words(change: _Change, handout: HandoutNotebook) -> str:
    mutant = change.mutant
    before, after = (text.rstrip(":")[:80] for text in (mutant.before, mutant.after))
    if after == "pass":
        return f"Without `{before}`"
    line = handout.cells[change.cell].answers[change.answer].split("\n")[mutant.line - 1].strip().rstrip(":")
    # A lone number or name may stand in many places.
    where = f", in `{line[:80]}`" if " " not in before and before != line else ""
    return f"`{after}` in place of `{before}`{where}"
