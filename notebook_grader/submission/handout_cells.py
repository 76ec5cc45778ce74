"""Recognises the cells of a handout in a submission, with or without their metadata."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from ..analysis.placeholders import is_empty_answer
from ..analysis.scopes import defined_names
from ..analysis.syntax import parse
from ..rubric.handout import Handout, HandoutCell
from .model import Cell

_MOST_CANDIDATES = 50
_MOST_COMPARISONS = 20_000
_ALIKE = 0.7
_MARKUP = re.compile(r"<!--.{0,200}?-->|^_Points:_ [\d.]+$", re.DOTALL | re.MULTILINE)
_WORD = re.compile(r"\w+")
_FUNCTION = re.compile(r"^(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)


def without_markup(text: str) -> str:
    """Without what Otter adds to the text cells of a handout."""
    return _MARKUP.sub("", text).strip()


def squeezed(cell: Cell | HandoutCell) -> str:
    """What is equal for two cells that differ only in their white space."""
    return _squeezed(cell.source, is_code=cell.kind == "code")


@lru_cache(maxsize=1024)
def _squeezed(source: str, *, is_code: bool) -> str:
    return "".join((source if is_code else without_markup(source)).split())


def key_of(cell: Cell) -> str | None:
    own = cell.metadata.get("nbgrader")
    key = own.get("grade_id") if isinstance(own, dict) else None
    return key if isinstance(key, str) and key else None


def names_defined(source: str) -> set[str]:
    tree = parse(source)
    return defined_names(tree) if tree else set(_FUNCTION.findall(source))


def is_part_of(cell: Cell, given: HandoutCell) -> bool:
    return squeezed(cell) in squeezed(given)


def resembles(cell: Cell, given: HandoutCell) -> bool:
    own, other = (set(_WORD.findall(without_markup(each.source))) for each in (cell, given))
    return bool(own and other) and len(own & other) >= _ALIKE * len(own | other)


class Anchors:
    """Which cell stands for each cell of the handout. Its positions are called slots."""

    def __init__(self, cells: Sequence[Cell], handout: Handout) -> None:
        self._cells, self._given = cells, handout.cells
        self.claims = _claims(cells, handout.cells)
        """By cell index, the slots that its metadata or its exact text points to."""
        self.in_order: dict[int, int] = _longest_in_order(self.claims)
        """Slots by cell index, for the cells that stand in the handout's order."""
        self.moved: dict[int, int] = {}
        if len(self.in_order) < len(cells):
            self._settle_copies()
            self._find_moved()
            self._find_edited()

    def _settle_copies(self) -> None:
        """Of a run of copies of a test, the last counts: what stands between them is to be tested too."""
        ordered = sorted(self.in_order.items())
        for (index, slot), (stop, _) in pairwise([*ordered, (len(self._cells), 0)]):
            if self._given[slot].role == "test":
                copies = [later for later in range(index, stop) if self.claims.get(later) == [slot]]
                alike = [copy for copy in copies if resembles(self._cells[copy], self._given[slot])]
                if len(copies) > 1 and alike:
                    self.in_order[alike[-1]] = self.in_order.pop(index)

    def _find_moved(self) -> None:
        filled = set(self.in_order.values())
        for index, slots in self.claims.items():
            if index not in self.in_order and len(slots) == 1 and slots[0] not in filled:
                self.moved[index] = slots[0]
                filled.add(slots[0])

    def _find_edited(self) -> None:
        """Between two anchors, a cell may still look like one that is missing there."""
        filled = {*self.in_order.values(), *self.moved.values()}
        bounds = [(-1, -1), *sorted(self.in_order.items()), (len(self._cells), len(self._given))]
        for (start, first), (stop, last) in pairwise(bounds):
            slots = [slot for slot in range(first + 1, last) if slot not in filled]
            free = [index for index in range(start + 1, stop) if index not in self.moved]
            if len(slots) * len(free) <= _MOST_COMPARISONS:
                found = {
                    i: [s for s in slots if self._could_be(self._cells[i], self._given[s])] for i in free
                }
                self.in_order |= _longest_in_order(found)

    @staticmethod
    def _could_be(cell: Cell, given: HandoutCell) -> bool:
        if given.role == "answer":
            asked = set(_FUNCTION.findall(given.source))
            return given.kind == "code" and not asked.isdisjoint(_FUNCTION.findall(cell.source))
        if given.kind != "code":
            text = squeezed(given)
            return cell.kind != "code" and (
                resembles(cell, given) or (len(text) > 10 and squeezed(cell).startswith(text))
            )
        # An answer can have the words of a test, and must not be thrown away for one.
        return resembles(cell, given) and names_defined(cell.source) <= names_defined(given.source)


def _claims(cells: Iterable[Cell], given: Sequence[HandoutCell]) -> dict[int, list[int]]:
    by_key, by_id, by_text = defaultdict(list), defaultdict(list), defaultdict(list)
    for slot, original in enumerate(given):
        by_key[original.key].append(slot)
        by_id[original.id].append(slot)
        by_text[squeezed(original)].append(slot)
    claims = {}
    for cell in cells:
        key, text = key_of(cell), squeezed(cell)
        slots = by_key.get(key, []) if key else []
        if len(slots) > 1:  # Early versions of nbgrader let an answer share its test's id.
            is_answer = bool(cell.metadata["nbgrader"].get("solution"))
            slots = [slot for slot in slots if (given[slot].role == "answer") == is_answer]
        if not slots and text and not is_empty_answer(cell.source):
            slots = by_text.get(text, [])
        # Ids that are mere numbers are given out anew by whatever saves the notebook.
        if len(slots) != 1 and cell.id and len(cell.id) >= 8 and not cell.id.startswith("cell-"):
            slots = by_id.get(cell.id, slots)
        if slots:
            claims[cell.index] = slots[:_MOST_CANDIDATES]
    return claims


def _longest_in_order(claims: dict[int, list[int]]) -> dict[int, int]:
    """The most pairs of cell and slot that rise together."""
    ends: list[int] = []
    chains: list[tuple[int, int, int]] = []
    heads: list[int] = []
    for index, slots in claims.items():
        for slot in reversed(slots):
            length = bisect_left(ends, slot)
            if length == len(ends) or slot < ends[length]:
                chains.append((index, slot, heads[length - 1] if length else -1))
                ends[length : length + 1], heads[length : length + 1] = [slot], [len(chains) - 1]
    pairs, link = {}, heads[-1] if heads else -1
    while link >= 0:
        index, slot, link = chains[link]
        pairs[index] = slot
    return pairs
