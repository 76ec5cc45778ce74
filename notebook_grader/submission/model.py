"""A submission, its notebook, and the layout that ties the notebook's code to questions."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ..frozen import Frozen
from ..rubric.handout import Handout
from ..rubric.programs import language_of_file


class Submission(Frozen):
    student: str
    path: str
    """How the user knows it: shown in results, never opened."""
    notebook: Path | None = None
    """Or, where there is none, the main source file."""
    content: dict[str, Any] | None = None
    """The notebook as it is on screen. It wins over the file."""
    files: dict[str, Path] = Field(default_factory=dict)
    """What came with it, by path relative to the notebook."""
    pins: dict[int, str] = Field(default_factory=dict)
    """Question ids by cell index, where a model placed code that was left over."""
    moved: dict[int, str] = Field(default_factory=dict)
    """Question ids by cell index, where running showed that the code answers that question."""
    ruled_out: frozenset[str] = frozenset()
    """The questions that running showed no other code to answer."""
    other_notebooks: tuple[Path, ...] = ()
    """The student's other notebooks, which a rubric with handouts chooses among."""
    handout: str | None = None
    """The name of the rubric's handout that the notebook was made from, once that is settled."""

    @property
    def is_program(self) -> bool:
        return self.content is None and bool(self.notebook and language_of_file(self.notebook.name))


class Cell(Frozen):
    index: int
    kind: Literal["code", "markdown", "raw"]
    source: str
    id: str | None = None
    metadata: dict[str, Any] = Field(default_factory=dict)
    ran_cleanly: bool = False
    """It was saved as having run, with no error."""
    failed: bool = False
    """It was saved with an error."""
    saved: str = Field(default="", exclude=True, repr=False)
    """The text of its saved output. It can be forged, so it may only send an answer to a person."""

    @property
    def pin(self) -> str | None:
        """The id of the question that a user has pinned it to."""
        own = self.metadata.get("notebook_grader")
        question = own.get("question") if isinstance(own, dict) else None
        return str(question) if isinstance(question, str | int) and question != "" else None


class Notebook(Frozen):
    """A notebook's text."""

    cells: tuple[Cell, ...]
    kernel: str | None = None
    language: str = "python"
    python: tuple[int, int] | None = None
    """The version that last ran it."""
    metadata: dict[str, Any] = Field(default_factory=dict)


class Segment(Frozen):
    """A code cell or, where a cell answers several questions, a run of its whole statements."""

    cell: int | None
    """None for the instructor's code, put in where the notebook lacks it."""
    first_line: int = 1
    source: str
    question: str | None = None
    also: tuple[str, ...] = ()
    """Other questions that the same code answers, where it cannot be divided between them."""

    def answers(self, question: str | None) -> bool:
        return question == self.question or question in self.also


class Answer(Frozen):
    """What the notebook holds for one question besides code."""

    prose: str = ""
    """The student's written answer, without the question's own text."""
    prose_cells: tuple[int, ...] = ()
    doubt: str | None = None
    """Why the match may be wrong. It becomes a flag."""


class Layout(Frozen):
    """All of a notebook's code, in running order, with the question that each segment answers."""

    kernel: str | None = None
    language: str = "python"
    segments: tuple[Segment, ...]
    answers: dict[str, Answer]
    """By question id: one for every question that this notebook should answer, answered or not."""
    flags: tuple[str, ...] = ()
    left_over: tuple[int, ...] = ()
    """Cells of substantial code that belong to no question, while some question is unanswered."""
    alternatives: tuple[dict[int, str], ...] = ()
    """Other matches to try by running them, the likeliest first. Each has question ids by cell index."""
    ran_cleanly: frozenset[int] = frozenset()
    """The cells that were saved as having run with no error."""
    saved: dict[int, str] = Field(default_factory=dict, exclude=True, repr=False)
    """The text of their saved output."""
    failed: frozenset[int] = frozenset()
    """The cells that were saved with an error."""
    python: tuple[int, int] | None = None
    """The version that ran them."""
    handout: Handout | None = None
    tested_at: dict[str, int] = Field(default_factory=dict)
    """By question id, how many segments run before its tests, where the handout gives them a place."""

    def segments_of(self, question: str) -> tuple[Segment, ...]:
        return tuple(segment for segment in self.segments if segment.answers(question))
