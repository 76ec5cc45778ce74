"""One cell of a handout, with the cells of a submission that stand for it."""

from dataclasses import dataclass, field

from ...analysis.placeholders import is_empty_answer
from ...rubric.handout import HandoutCell
from ...submission.handout_cells import squeezed
from ...submission.model import Cell


@dataclass(eq=False)
class HandoutSlot:
    given: HandoutCell
    anchor: Cell | None = None
    """The student's copy of the handout's cell."""
    is_moved: bool = False
    added: list[Cell] = field(default_factory=list)
    """Cells that the student added. They are part of the answer if it is one, and else only follow it."""

    @property
    def takes_answers(self) -> bool:
        return self.given.role in ("answer", "task")

    @property
    def label(self) -> str:
        name = self.given.key or next(iter(self.given.questions), None)
        what = {"answer": "answer cell", "test": "test cell", "task": "task"}.get(
            self.given.role, "given cell"
        )
        return f"{what} '{name}'" if name else what

    def is_untouched(self, cell: Cell) -> bool:
        return squeezed(cell) in ("", squeezed(self.given)) or is_empty_answer(cell.source)

    @property
    def is_empty(self) -> bool:
        own = [self.anchor] if self.anchor and self.given.role == "answer" else []
        return all(map(self.is_untouched, [*own, *self.added]))
