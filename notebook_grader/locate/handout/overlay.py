"""Shares a submission's cells among the slots of its handout, and notes what had to be repaired."""

import re
from functools import cached_property
from itertools import pairwise

from ...analysis.syntax import parse
from ...rubric.handout import Handout
from ...submission.handout_cells import (
    Anchors,
    is_part_of,
    key_of,
    names_defined,
    resembles,
    squeezed,
    without_markup,
)
from ...submission.model import Cell
from ..cell_names import name_cells
from .added_cells import homes_of
from .slot import HandoutSlot
from .split_cells import as_code, joined

_END_OF_ANSWER = re.compile(r"<!--\s*END QUESTION\s*-->")
_OTTER_LINE = re.compile(r"\s*+(?:grader\.\w++\([^()]*+\);?\s*+)?(?:#.*)?")


class HandoutOverlay:
    def __init__(self, cells: tuple[Cell, ...], handout: Handout) -> None:
        self.slots = [HandoutSlot(given) for given in handout.cells]
        self.opening: list[Cell] = []
        """What stands before all of the handout's cells, such as a header."""
        self.repairs: list[str] = []
        self._cells, self._language = cells, handout.language
        self._anchors = anchors = Anchors(cells, handout)
        for index, position in (anchors.in_order | anchors.moved).items():
            self.slots[position].anchor = cells[index]
            self.slots[position].is_moved = index in anchors.moved
        bounds = [(-1, -1), *sorted(anchors.in_order.items()), (len(cells), len(self.slots))]
        for (start, first), (stop, last) in pairwise(bounds):
            if stop > start + 1:
                self._share_gap(cells[start + 1 : stop], first, last)
        for position, slot in enumerate(self.slots):
            self._rescue_answer(position, slot)
        for slot in self.slots:
            self._note(slot)

    def _share_gap(self, cells: tuple[Cell, ...], first: int, last: int) -> None:
        """Share the cells between two anchors."""
        around = self.slots[max(first, 0) : last + 1]
        moved = self._anchors.moved
        added = joined(
            [self._revived(c) for c in cells if c.index not in moved and not self._is_spare(c, around)]
        )
        home = self.slots[first] if first >= 0 else None
        homes = homes_of(added, self.slots, first, last, self._language) if added else {}
        missing = [slot for slot in self.slots[first + 1 : last] if slot.takes_answers and not slot.anchor]
        if missing and home and not home.takes_answers:
            home = missing[0]
        elif (
            home
            and not home.takes_answers
            and home.given.role != "test"
            and around[-1].given.role == "answer"
        ):
            home = around[-1]
        closed = False
        for cell in added:
            if (found := homes.get(cell.index)) in around:
                home = found
            closed = closed or bool(_END_OF_ANSWER.search(cell.source))
            if cell.kind == "code" or (not closed and squeezed(cell)):
                place = self._rest_of(cell, cells) or found or home
                (place.added if place else self.opening).append(cell)

    def _rest_of(self, cell: Cell, cells: tuple[Cell, ...]) -> HandoutSlot | None:
        """The answer that it is the second half of, where that answer was split and then moved."""
        moved = self._anchors.moved
        if (
            cell.index - 1 in moved
            and cell.kind == "code"
            and (cell.source[:1] in " \t" or not parse(cell.source))
        ):
            return self.slots[moved[cell.index - 1]]
        slots = (self.slots[moved[other.index]] for other in cells if other.index in moved)
        return next(
            (s for s in slots if s.takes_answers and s.given.key and s.given.key == key_of(cell)), None
        )

    def _is_spare(self, cell: Cell, around: list[HandoutSlot]) -> bool:
        """Whether it holds nothing of the student's: it is blank, or a copy or a half of a fixed cell."""
        if not cell.source.strip() or (
            "grader." in cell.source and all(map(_OTTER_LINE.fullmatch, cell.source.split("\n")))
        ):
            return True
        claimed = [self.slots[position] for position in self._anchors.claims.get(cell.index, ())]
        for slot in claimed:
            if _repeats(cell, slot):
                self.repairs.append(f"{_name(cell)} repeats the {slot.label}, and was left out.")
                return True
        if cell.kind != "code" and any(slot.given.role == "plain" for slot in claimed):
            return True
        return any(
            slot.given.role in ("test", "locked")
            and (slot.anchor is None or squeezed(slot.anchor) != squeezed(slot.given))
            and len(squeezed(cell)) > 10
            and is_part_of(cell, slot.given)
            for slot in around
        )

    def _revived(self, cell: Cell) -> Cell:
        """A text cell counts as code if it alone defines something that an answer is to define."""
        if (
            cell.kind == "code"
            or not (code := as_code(cell))
            or not names_defined(code.source) & self._undefined
        ):
            return cell
        self.repairs.append(f"{_name(cell)} holds an answer, so it ran as code.")
        return code

    @cached_property
    def _undefined(self) -> set[str]:
        stubs = {
            s.anchor.index
            for s in self.slots
            if s.anchor and s.given.role == "answer" and s.is_untouched(s.anchor)
        }
        written = (cell for cell in self._cells if cell.kind == "code" and cell.index not in stubs)
        asked = {name for slot in self.slots if slot.given.role == "answer" for name in slot.given.names}
        return asked.difference(*(names_defined(cell.source) for cell in written))

    def _rescue_answer(self, position: int, slot: HandoutSlot) -> None:
        """An answer that was typed into the cell beside its own, or merged with it."""
        if slot.given.role != "answer" or not slot.is_empty:
            return
        for near in self.slots[max(position - 1, 0) : position + 2]:
            cell, given = near.anchor, near.given
            if cell is None or near.given.role == "answer" or squeezed(cell) == squeezed(given):
                continue
            if given.kind != "code" and slot.given.kind != "code":
                _, found, rest = without_markup(cell.source).partition(without_markup(given.source))
                source = rest if found else ""
            elif given.role != "plain" and slot.given.names & (
                names_defined(cell.source) - names_defined(given.source)
            ):
                source = cell.source.replace(given.source, "\n" * given.source.count("\n"))
            else:
                continue
            if source.strip():
                slot.added.append(cell.model_copy(update={"source": source, "kind": slot.given.kind}))

    def _note(self, slot: HandoutSlot) -> None:
        given, anchor = slot.given, slot.anchor
        is_fixed = given.role in ("locked", "test") and given.kind == "code" and bool(given.key)
        if is_fixed and anchor is None:
            self.repairs.append(f"The {slot.label} is missing. The instructor's ran in its place.")
        elif is_fixed and anchor and (anchor.kind != given.kind or squeezed(anchor) != squeezed(given)):
            self.repairs.append(
                f"{_name(anchor)}, the {slot.label}, was changed. The instructor's ran in its place."
            )
        elif given.role == "answer" and given.key and slot.added:
            lost = anchor is None or slot.is_untouched(anchor)
            copies = [cell.index for cell in slot.added if lost or key_of(cell) == given.key]
            if copies:
                how = "in place of" if lost else "as part of"
                self.repairs.append(f"{_name(*slot.added)} counted {how} the {slot.label}.")
        elif given.role == "answer" and given.key and anchor is None:
            self.repairs.append(f"The {slot.label} is missing.")
        if anchor and given.role == "answer" and given.key and anchor.kind != given.kind:
            self.repairs.append(
                f"{_name(anchor)}, the {slot.label}, was changed from {given.kind} to {anchor.kind}."
            )
        if anchor and slot.is_moved and given.kind == "code":
            self.repairs.append(
                f"{_name(anchor)}, the {slot.label}, is out of order. It ran in the handout's order."
            )


def _repeats(cell: Cell, slot: HandoutSlot) -> bool:
    """Further down, a copy of a cell that is no test may be there to run it again."""
    given, anchor = slot.given, slot.anchor
    if given.role in ("test", "task"):
        adds_names = names_defined(cell.source) - names_defined(given.source)
        return not adds_names and (is_part_of(cell, given) or resembles(cell, given))
    return anchor is not None and abs(cell.index - anchor.index) == 1 and cell.source == anchor.source


def _name(*cells: Cell) -> str:
    return name_cells([cell.index for cell in cells]).capitalize()
