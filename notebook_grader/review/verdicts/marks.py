"""Decides which of the model's marks stand, and what the student may be told of them."""

from collections.abc import Sequence

from ...scoring.findings import Findings, Outcome
from ..conversation import ModelOutput
from ..prompt.items import Item
from ..prompt.replies import CriterionReply, ItemisedMark, ItemisedReview, MarkingReply, ReviewReply
from .deductions import itemise
from .quotes import hint, is_quoted, is_shown, is_verbatim, one_line

_RIGHT = "The model found that it does what is asked."
_BY_HAND = "mark it by hand."
_BLEMISH, _ARGUABLE, _MAINLY_RIGHT = 85, 75, 70
"""The least marks of the bands that `wording` describes."""
_SHORTEST_QUESTION = 4


def hints_needed(items: Sequence[Item], output: ModelOutput, findings: Findings) -> list[Item]:
    """The items to ask again without their secrets, as they lose points that no deduction explains.

    Not those with expected figures, as the fault would not show without them.
    """
    replies = ((item, output.judgements[item].reply) for item in items if item in output.judgements)
    return [
        item.hint
        for item, reply in replies
        if item.hint
        and not item.expected_figures
        and isinstance(reply, MarkingReply)
        and _has_fault(item, reply)
        and not getattr(reply, "deductions", None)
        and not _is_forgiven(item, reply, findings)
        and not _reason_to_wait(item, reply, findings)
    ]


def usable_replies(
    items: Sequence[Item], output: ModelOutput, findings: Findings
) -> dict[Item, MarkingReply]:
    """Each reply that stands, with its final mark and feedback. The others leave a problem in `output`."""
    usable: dict[Item, MarkingReply] = {}
    charged: set[object] = set()
    for item in items:
        reply = output.judgements[item].reply if item in output.judgements else None
        if not isinstance(reply, MarkingReply):
            continue
        if why := _reason_to_wait(item, reply, findings):
            output.problems[item] = why
            if not item.tests:  # A test's answers are grouped for the TA, and remarks would split the groups.
                output.flags.append(
                    (item, f"The model would give {reply.percent:g}%: {hint(reply.feedback)}")
                )
        elif isinstance(reply, ItemisedMark | ItemisedReview) and reply.deductions:
            if itemised := itemise(item, reply, charged):
                usable[item] = reply.with_mark(itemised.percent, itemised.feedback)
            else:
                output.problems[item] = f"The model chose a deduction without true evidence: {_BY_HAND}"
        elif _is_forgiven(item, reply, findings):
            usable[item] = reply.with_mark(100, _RIGHT if item.hint else reply.feedback)
        else:
            if item.charges and reply.percent < 100:
                output.flags.append((item, "The model took off points for a fault that no deduction names."))
            usable[item] = reply.with_mark(reply.percent, _feedback(item, reply, output))
    return usable


def outcomes_of(item: Item, mark: CriterionReply, findings: Findings) -> dict[str, Outcome]:
    """By test id. A test that had run keeps its evidence if it loses points."""
    lines, flags = [hint(mark.feedback)], []
    # After seeing a solution, a model could pass it on in the punctuation of a loose quote.
    if is_verbatim(mark.quote, item.text) if item.hint else is_quoted(mark.quote, item.text):
        lines.append(f"Relied on: “{one_line(mark.quote)}”")
    elif item.figures and mark.quote.strip() and not item.hint:
        lines.append(f"Seen in the figure: {one_line(mark.quote)}")
    elif mark.score > 0 and not is_shown(mark.quote, item):
        flags.append("The model gave credit for words that are not in the answer.")
    outcomes = {}
    for test in item.tests:
        ran = findings.outcomes.get(test)
        outcomes[test] = Outcome(
            score=mark.score,
            report="\n".join(lines),
            evidence=ran.evidence if ran and mark.score < 100 else (),
            flags=tuple(flags),
            behaviour=ran.behaviour if ran else None,
        )
    return outcomes


def _reason_to_wait(item: Item, reply: MarkingReply, findings: Findings) -> str | None:
    if not reply.sure:
        return f"The model could not tell whether an answer is right: {_BY_HAND}"
    # Scoring itself leaves a review pending that is no attempt, and keeps the evidence of its runs.
    is_attempt = not isinstance(reply, ReviewReply) or reply.attempted
    if item.question in findings.doubts and reply.percent < _MAINLY_RIGHT and is_attempt:
        return f"The model found much of an answer wrong, but it may be in other cells: {_BY_HAND}"
    is_loss = reply.percent < 100 and _has_run(item, findings)
    if is_loss and isinstance(reply, CriterionReply) and not is_shown(reply.quote, item):
        return f"The model found a fault, but cited nothing that is in the answer: {_BY_HAND}"
    if not _is_opinion(item, reply, findings) or _is_forgiven(item, reply, findings):
        return None
    if item.code and reply.percent >= _ARGUABLE:
        return f"The model found a fault that you may wish to forgive: {_BY_HAND}"
    asked = f"{item.prompt}\n{item.task.get('criterion', '')}"
    if len(item.prompt.split()) >= _SHORTEST_QUESTION and not is_quoted(reply.unmet, asked):
        return f"The model named no part of the question that is not met: {_BY_HAND}"
    return None


def _is_forgiven(item: Item, reply: MarkingReply, findings: Findings) -> bool:
    return bool(item.code) and reply.percent >= _BLEMISH and _is_opinion(item, reply, findings)


def _is_opinion(item: Item, reply: MarkingReply, findings: Findings) -> bool:
    """Whether it takes points with no failed run, and by no deduction or criterion of the instructor's."""
    if reply.percent == 100 or getattr(reply, "deductions", None):
        return False
    if not isinstance(reply, ReviewReply):
        return _has_run(item, findings)
    faults = findings.observations[item.question or ""].faults
    has_failed = any(fault.in_scope for fault in faults) or len(faults) > len(reply.out_of_scope)
    return reply.attempted and not reply.wrong_runs and not has_failed


def _has_run(item: Item, findings: Findings) -> bool:
    return any(test in findings.outcomes for test in item.tests)


def _has_fault(item: Item, reply: MarkingReply) -> bool:
    return reply.finds_fault or any(run.error for run in item.runs)


def _feedback(item: Item, reply: MarkingReply, output: ModelOutput) -> str:
    """Words from a request that showed secrets never reach the student."""
    if item.hint is None:
        return reply.feedback
    if not _has_fault(item, reply):
        return _RIGHT
    blind = output.judgements[item.hint].reply if item.hint in output.judgements else None
    if isinstance(blind, MarkingReply) and _has_fault(item, blind):
        return blind.feedback
    if is_verbatim(reply.unmet, item.prompt):
        return f"It does not fully do what is asked: “{one_line(reply.unmet)}”"
    return "It does not fully meet the criterion."
