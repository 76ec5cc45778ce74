"""A class's statistics, worked out from its rows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean, median

from ...frozen import Frozen
from ...scoring.facts import rounded
from ...scoring.tree import round_points
from ..gradebook.answer_index import open_items
from ..gradebook.records import QuestionRow, Row
from .review_queue import question_ids

_BARS = 10
_FEWEST_LOSSES = 3


class Difficulty(Frozen):
    """One question, over the submissions that have been run or marked."""

    id: str
    max_points: float
    submissions: int
    points: float
    pending_points: float
    """Both are means, so the class's mean lies between `points` and their sum."""
    full_marks: int


class Spread(Frozen):
    """Final scores, out of 100. Pending and failed work has none, so it is not in here."""

    mean: float
    median: float
    lowest: float
    highest: float
    histogram: tuple[int, ...]
    """How many scored from 0 to under 10, and so on. The last includes 100."""


class Statistics(Frozen):
    submissions: int
    graded: int
    incomplete: int
    failed: int
    waiting: int
    """Those of the incomplete that have not been run yet."""
    flagged: int
    to_review: int
    """The length of the review queue."""
    spread: Spread | None
    questions: tuple[Difficulty, ...]


def statistics_of(rows: Sequence[Row]) -> Statistics:
    statuses = Counter(row.status for row in rows)
    answers: dict[str, list[QuestionRow]] = {question: [] for question in question_ids(rows)}
    worth: dict[str, float] = defaultdict(float)
    for row in rows:
        for question in row.questions:
            worth[question.id] = max(worth[question.id], question.max_points)
            if question.marked or not row.waiting:
                answers[question.id].append(question)
    return Statistics(
        submissions=len(rows),
        graded=statuses["graded"],
        incomplete=statuses["incomplete"],
        failed=statuses["failed"],
        waiting=sum(row.waiting and row.status == "incomplete" for row in rows),
        flagged=sum(bool(row.flags) for row in rows),
        to_review=sum(1 for row in rows for _ in open_items(row)),
        spread=_spread([row.final_score for row in rows if row.final_score is not None]),
        questions=tuple(_difficulty(question, worth[question], found) for question, found in answers.items()),
    )


def widely_lost(rows: Sequence[Row]) -> list[str]:
    """The questions on which the grader takes points from half of the class or more.

    Most undeserved losses lie there, as a solution's unstated choice fails everyone who chose otherwise.
    """
    graded = [row for row in rows if row.questions and not row.waiting]
    losses = Counter(
        question.id
        for row in graded
        for question in row.questions
        if not question.marked
        and round_points(question.max_points - question.points - question.pending_points) > 0
    )
    return [each for each in question_ids(rows) if losses[each] >= max(_FEWEST_LOSSES, len(graded) / 2)]


def _spread(scores: Sequence[float]) -> Spread | None:
    if not scores:
        return None
    bars = Counter(min(int(score * _BARS / 100), _BARS - 1) for score in scores)
    return Spread(
        mean=rounded(fmean(scores)),
        median=rounded(median(scores)),
        lowest=min(scores),
        highest=max(scores),
        histogram=tuple(bars[bar] for bar in range(_BARS)),
    )


def _difficulty(question: str, worth: float, answers: Sequence[QuestionRow]) -> Difficulty:
    return Difficulty(
        id=question,
        max_points=worth,
        submissions=len(answers),
        points=round_points(fmean([each.points for each in answers] or [0])),
        pending_points=round_points(fmean([each.pending_points for each in answers] or [worth])),
        full_marks=sum(each.points >= each.max_points for each in answers),
    )
