"""Puts the rubric's deductions on the TAs' lists, so that people and the model choose from the same."""

from ...rubric.model import Question, Rubric
from ..gradebook.assignment import Assignment
from ..gradebook.decisions import BY_RUBRIC, Deduction
from .deductions import holders_of
from .marks import refreshed


def list_rubric_deductions(assignment: Assignment, rubric: Rubric) -> None:
    """An item follows edits to the rubric until a TA changes, removes or undoes it."""
    worth = {subject.question: subject.weight for subject in rubric.tree.base.subjects}
    ever = assignment.log.find(Deduction, undone_too=True)
    if ever or any(question.deductions for question in rubric.questions):
        with assignment.database.writing():
            for question in rubric.questions:
                _follow(assignment, question, worth.get(question.id) or 1)


def _follow(assignment: Assignment, question: Question, worth: float) -> None:
    ever = [each for each in assignment.log.find(Deduction, undone_too=True) if each.question == question.id]
    standing = {each.id: each for each in assignment.log.find(Deduction) if each.question == question.id}
    wanted = {each.text: round(each.share * worth, 9) for each in question.deductions}

    def record(verb: str, number: int, points: float, text: str, out_of: float = worth) -> None:
        stamp = assignment.log.begin(
            BY_RUBRIC, question.id, f"{verb} deduction #{number}: -{points:g} {text}"
        )
        item = Deduction(
            **stamp, id=number, points=points, out_of=out_of, text=text, removed=verb == "Removed"
        )
        assignment.log.add(None, item)
        refreshed(assignment, holders_of(assignment, item))

    for item in {each.id: each for each in ever}.values():
        if item.by != BY_RUBRIC or standing.get(item.id) != item:
            continue
        if item.text in wanted:
            if item.removed or (item.points, item.out_of) != (wanted[item.text], worth):
                record("Changed", item.id, wanted[item.text], item.text)
        elif not item.removed and not holders_of(assignment, item):  # A TA's mark must not lose its reason.
            record("Removed", item.id, item.points, item.text, item.out_of)
    new = [text for text in wanted if all(each.text != text for each in ever)]
    for number, text in enumerate(new, max((each.id for each in ever), default=0) + 1):
        record("Added", number, wanted[text], text)
