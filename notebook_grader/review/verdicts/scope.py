"""Whether the model may excuse a crash because the question does not cover its input."""

import re

from ...rubric.model import Question
from ...scoring.findings import Evidence, Fault
from ..prompt.replies import FaultReply
from .quotes import is_quoted

_LIMIT = re.compile(
    r"\d|[<>≤≥]|\b(?:positive|negative|non-?\w+|natural|valid|assum\w+|guarantee\w*|between|at (?:least|most)"
    r"|greater|less|only|never|always|whole|digits?)\b",
    re.IGNORECASE,
)
_MOST_WORDS_IN_A_LIMIT = 12
_ASKS_FOR_DIVISION = re.compile(r"\b(?:division|quotient)\b|\+\W{0,3}-\W{0,3}\*\W{0,3}/", re.IGNORECASE)
_ORDINARY_NUMBER = re.compile(r"[1-9]\d{0,3}")
_NOT_A_NUMBER = re.compile(r"(?:invalid literal for int\(\)|could not convert string to float).*: (.*)")


def refusal(ruling: FaultReply, fault: Fault, prompt: str, question: Question | None) -> str | None:
    """Why the crash stands, whatever the model says."""
    run = fault.evidence
    if fault.severity == "major":
        return "it is a major error"
    if fault.in_scope:
        return "that input is known to be within the question"
    if run.error is None or not (run.inputs or run.call):
        return "it is no crash that an input caused"
    if not ruling.reason.strip() or not is_quoted(ruling.quote, prompt):
        return "it gave no reason from the question's own words"
    if question and question.validates_input and _rejects_letters(run):
        return "the question asks for bad input to be handled"
    if states_a_limit(ruling):
        return None
    if not run.call and all(_is_ordinary(answer, prompt) for answer in run.inputs):
        return "the input is an ordinary one, and the words quoted set no limit"
    if run.error == "ZeroDivisionError" and _ASKS_FOR_DIVISION.search(prompt):
        return "the question asks for division, and the words quoted set no limit"
    return None


def states_a_limit(ruling: FaultReply) -> bool:
    """Whether the quote is short and names a limit. A long one would hold a number by chance."""
    return len(ruling.quote.split()) <= _MOST_WORDS_IN_A_LIMIT and bool(_LIMIT.search(ruling.quote))


def is_unfair(run: Evidence, question: Question | None) -> bool:
    """The model typed letters where a number is asked, which costs nothing unless the rubric says so."""
    return _rejects_letters(run) and not (question and question.validates_input)


def _rejects_letters(run: Evidence) -> bool:
    typed = _NOT_A_NUMBER.match(run.message or "")
    return bool(typed and not re.fullmatch(r"'-?\d+\.\d+'", typed[1]))


def _is_ordinary(answer: str, prompt: str) -> bool:
    words = answer.split()
    named = [word for word in prompt.casefold().split() if word != "0"]  # It may be an example's result.
    return bool(words) and all(_ORDINARY_NUMBER.fullmatch(w) or w.casefold() in named for w in words)
