"""Turns a trial into points, a report and evidence."""

import ast
import hashlib
from collections.abc import Sequence
from dataclasses import replace

from ...analysis.techniques import Technique
from ...compare.tokens import numbers_in
from ...inputs.code import called
from ...scoring.findings import Criterion, Evidence, Outcome
from ..context import Context
from ..reporting.evidence import evidence_of, shorten
from ..reporting.outcomes import failed, passed, pending, without_technique
from .judging import Judged
from .playing import Play
from .suite import ProgramSuite
from .trial import Trial

_RUNS_SHOWN = 5
_SHORT_SERIES = range(3, 6)
_ROLES = ("usual", "edge", "open", "again", "refused", "invalid")


def outcome_of(context: Context, suite: ProgramSuite, trial: Trial, uses: Sequence[Technique]) -> Outcome:
    if trial.share is None:
        return _left_open(context, trial)
    if trial.share < 1:
        return _lost(context, trial, trial.share)
    if suite.computes and not trial.program.computes:
        report = "The program prints the right output, but as fixed text: it does not work it out."
        # A TA may accept a short series that is typed out, where the question names no loop.
        is_open = context.prompt and not uses and _is_short_series(suite.cases[0].expected)
        found = _left_open(context, trial, report) if is_open else failed(context, [], report, Evidence())
        return found.model_copy(update={"behaviour": "fixed text"})
    if step_by_step := _prints_each_step(trial):
        return _left_open(context, trial, f"{_report(step_by_step)} It prints inside its loop.")
    if lost := without_technique(context, uses, trial.program.nodes):
        return lost
    return passed(
        "Behaves like the solution" + (f" on all {len(trial.judged)} cases." if trial.judged[1:] else ".")
    )


def _prints_each_step(trial: Trial) -> Judged | None:
    """A case on which the one result is the last of many lines, as the last `print` stands in a loop."""
    nodes = trial.program.nodes
    prints = [node for node in nodes if isinstance(node, ast.Expr) and called(node.value) == "print"]
    last = max(prints, key=lambda node: node.lineno, default=None)
    is_in_a_loop = any(isinstance(node, ast.For | ast.While) and last in node.body for node in nodes)
    if trial.program.segments[1:] or not is_in_a_loop:
        return None
    valid = [each for each in trial.judged if each.case.part == "valid"]
    is_one_result = all(
        "\n" not in text and len(numbers_in(text)) < _SHORT_SERIES.stop
        for e in valid
        for text in e.case.prints
    )
    lines = {each: len(each.play.prints[0].splitlines()) for each in valid}
    if not (is_one_result and len(set(lines.values())) > 2):
        return None
    shown = simplest([each for each in valid if lines[each] > 1])
    return replace(shown, problem=f"prints {lines[shown]} lines where one is expected")


def _is_short_series(text: str) -> bool:
    lines = text.splitlines()
    return len(lines if lines[1:] else numbers_in(text)) in _SHORT_SERIES


def simplest(judged: Sequence[Judged]) -> Judged:
    return min(judged, key=lambda each: (_ROLES.index(each.case.role), len(each.case.label)))


def _lost(context: Context, trial: Trial, share: float) -> Outcome:
    shown = simplest(trial.wrong or trial.judged)
    report, evidence = _report(shown), evidence_for(shown)
    if not trial.asks and not shown.play.crash:
        report, evidence = "The program does not ask for its input.", evidence_of(shown.play.runs)
    lost = failed(context, shown.play.runs, report, evidence)
    update: dict[str, object] = {"behaviour": _behaviour(trial)}
    if lost.score is not None and share:
        agreeing = sum(each.likeness == "same" for each in trial.judged)
        tally = f" {agreeing} of {len(trial.judged)} cases pass." if trial.wrong and agreeing else ""
        update |= {"score": 100 * share, "report": lost.report + tally}
    return lost.model_copy(update=update)


def _left_open(context: Context, trial: Trial, finding: str = "") -> Outcome:
    shown = simplest(trial.unclear or trial.judged)
    why = "It asks for other input than the solution." if shown.is_out_of_step else trial.doubt
    report = " ".join(filter(None, [finding or _report(shown), why, "Whether that is wrong needs a person."]))
    plays = [each.play for each in dict.fromkeys([shown, *trial.judged])][:_RUNS_SHOWN]
    criterion = Criterion(
        question=context.question_id,
        text="The program does what the question asks, in its own words and on its own data",
        code=context.segments,
        output="\n\n".join(
            _labelled(", ".join(_data_of(play)), "".join(run.transcript() for run in play.runs))
            for play in plays
        ),
        expected="\n\n".join(_labelled(play.case.label, "\n".join(play.case.prints)) for play in plays),
    )
    left = pending(context, report, evidence_for(shown))
    return left.model_copy(update={"behaviour": _behaviour(trial, with_words=True), "criterion": criterion})


def _labelled(given: str, printed: str) -> str:
    return (f"Given {shorten(given, 160)}:\n" if given else "") + shorten(printed.strip(), 800)


def _data_of(play: Play) -> list[str]:
    """What was put in place of the answer's own data."""
    return [shorten(f"{slot.name} = {value!r}", 60) for slot, value in play.script.data.items()]


def _report(judged: Judged) -> str:
    given = ", ".join([*_data_of(judged.play), *(a for run in judged.play.runs for a in run.inputs)])
    return (
        f"Given {shorten(given, 160)}, the program {judged.problem}."
        if given
        else f"The program {judged.problem}."
    )


def evidence_for(judged: Judged) -> Evidence:
    play = judged.play
    shown = {
        "expected": shorten("\n".join(play.case.prints)),
        "got": None if play.crash else shorten("\n".join(play.prints)),
    }
    return evidence_of(play.runs).model_copy(update=shown)


def _behaviour(trial: Trial, *, with_words: bool = False) -> str:
    """Which cases fail, and with what numbers. Words count only where nobody knows yet what they mean."""
    facts: list[object] = [trial.asks]
    for each in trial.judged:
        text = "\n".join(each.play.prints) if each.likeness != "same" else ""
        crash = each.play.crash
        printed = (
            text.casefold().split()
            if with_words
            else [str(n.value.normalize()) for n in numbers_in(text[:5000])]
        )
        facts.append((each.case.label, each.likeness, crash.error.type if crash and crash.error else printed))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
