"""Gives the cells that a student added to the handout's answers, by the scored alignment.

The cells that kept their ids or text are its constraints. Between two of them, an added cell can only carry
on the answer above, be one that is missing there, or define the names of one that is empty elsewhere.
"""

from ...rubric.model import Question
from ...submission.handout_cells import names_defined
from ...submission.model import Cell
from ..matching.match import questions_of_cells
from .slot import HandoutSlot


def homes_of(
    added: list[Cell], slots: list[HandoutSlot], first: int, last: int, language: str
) -> dict[int, HandoutSlot]:
    """By cell index. `first` and `last` are the positions of the anchored slots around the cells."""
    above = [slots[first]] if first >= 0 and slots[first].takes_answers else []
    missing = [slot for slot in slots[first + 1 : last] if slot.takes_answers and not slot.anchor]
    defined = {cell.index: names_defined(cell.source) if cell.kind == "code" else set() for cell in added}
    other = set().union(*defined.values()).difference(*(slot.given.names for slot in above + missing))
    empty = [
        slot for slot in slots if slot.given.role == "answer" and slot.given.names & other and slot.is_empty
    ]
    # The cells of one answer are not shared out further, which could change their order.
    firsts = {(slot.given.questions, slot.given.kind): slot for slot in reversed(above + missing + empty)}
    choices = [slot for slot in above + missing + empty if slot in firsts.values()]
    if choices == above:
        return {}
    pinned = [slot.anchor for slot in above if slot.anchor]
    questions = [_question(slot, slots, other if slot in empty else None) for slot in choices]
    chosen = questions_of_cells([*pinned, *added], language, questions, {cell.index: 0 for cell in pinned})
    homes = {}
    for cell in (cell for cell in added if cell.index in chosen):
        slot = choices[chosen[cell.index]]
        if slot.given.kind != cell.kind:
            slot = next((each for each in missing if each.given.kind == cell.kind), slot)
        if slot not in empty or slot.given.names & defined[cell.index]:
            homes[cell.index] = slot
    return homes


def _question(slot: HandoutSlot, slots: list[HandoutSlot], only: set[str] | None) -> Question:
    given, position = slot.given, slots.index(slot)
    asking = given if given.role == "task" or not position else slots[position - 1].given
    return Question(
        id=given.key or "".join(given.questions[:1]),
        prompt=asking.source if asking.kind != "code" else "",
        names=tuple(sorted(given.names if only is None else given.names & only)),
    )
