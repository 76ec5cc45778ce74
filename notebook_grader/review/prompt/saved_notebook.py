"""The outputs and pictures that are saved in a notebook, which grading itself leaves out."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ...analysis.comment_parser import without_notes
from ...errors import SubmissionError
from ...locate.outline.outline import NotebookOutline, outline
from ...rubric.model import Question
from ...submission.model import Cell, Notebook, Submission
from ...submission.notebook import read_notebook, stored_cells, stored_text
from .pictures import small_png

_PASTED = re.compile(r"data:image/[\w+.-]{1,20};base64,([\w+/=]+)")


@dataclass(frozen=True)
class Shown:
    text: str = ""
    pictures: tuple[str, ...] = ()


class SavedNotebook:
    """It is read when first needed. What is damaged in it is left out."""

    def __init__(self, submission: Submission) -> None:
        self._submission = submission

    @classmethod
    def at(cls, path: Path) -> "SavedNotebook":
        return cls(Submission(student="", path=path.name, notebook=path))

    @cached_property
    def blank_cells(self) -> set[int]:
        """The cells with no code that were saved as having run, which is how a handout shows a result."""
        cells = (cell for cell in self._notebook.cells if cell.kind == "code" and cell.ran_cleanly)
        return {
            cell.index for cell in cells if not without_notes(cell.source, self._notebook.language).strip()
        }

    def cells_of(self, question: Question) -> list[Cell]:
        """The cells under the question's heading, and under those that it is a part of."""
        found, asked = self._outline, _lines(question.prompt)
        shared = {
            name: sum(len(line) for at in positions for line in _lines(found.text_of(at)) & asked)
            for name, positions in found.questions.items()
        }
        best = [name for name, size in shared.items() if size and size == max(shared.values())]
        best = [question.id] if question.id in best else best
        if len(best) != 1:
            return []
        own = found.sections[found.questions[best[0]][0]]
        ends = [section.start.cell for section in found.sections[1:]] + [len(self._notebook.cells)]
        cells: list[Cell] = []
        for section, end in zip(found.sections, ends, strict=True):
            is_stem = section.series == own.series and section.path in _stems(own.path)
            if section.id == own.id or is_stem:
                cells += self._notebook.cells[section.start.cell : max(end, section.start.cell + 1)]
        return list({cell.index: cell for cell in cells}.values())

    def outputs(self, cell: int) -> Iterator[Shown]:
        outputs = self._stored(cell).get("outputs")
        for output in filter(
            lambda each: isinstance(each, dict), outputs if isinstance(outputs, list) else ()
        ):
            data = output.get("data") if isinstance(output.get("data"), dict) else {}
            if picture := _picture_in(data):
                yield Shown(pictures=(picture,))
            elif output.get("name") != "stderr":
                text = stored_text(data.get("text/plain") or output.get("text")).rstrip()
                yield Shown("" if " at 0x" in text else text)

    def linked(self, cell: int, link: str) -> Iterator[str | None]:
        """The pictures that a text cell holds for a link. Reading leaves `data:` of a pasted one."""
        stored = self._stored(cell)
        if link == "data:":
            yield from map(small_png, _PASTED.findall(stored_text(stored.get("source"))))
        elif isinstance(attached := stored.get("attachments"), dict):
            yield _picture_in(attached.get(unquote(link.removeprefix("attachment:"))))

    def _stored(self, cell: int) -> dict[str, Any]:
        return self._stored_cells[cell] if cell < len(self._stored_cells) else {}

    @cached_property
    def _stored_cells(self) -> list[dict[str, Any]]:
        content, path = self._submission.content, self._submission.notebook
        if self._notebook.cells and not self._submission.is_program:
            with suppress(OSError, ValueError, SubmissionError):
                return stored_cells(content or (path and json.loads(path.read_bytes(), strict=False)), "")
        return []

    @cached_property
    def _notebook(self) -> Notebook:
        try:
            return read_notebook(self._submission)
        except SubmissionError:
            return Notebook(cells=())

    @cached_property
    def _outline(self) -> NotebookOutline:
        return outline(self._notebook, guess=True)


def _picture_in(bundle: object) -> str | None:
    images = bundle.items() if isinstance(bundle, dict) else ()
    pictures = (small_png(stored_text(data)) for kind, data in images if kind.startswith("image/"))
    return next(filter(None, pictures), None)


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")}


def _stems(path: tuple[Any, ...]) -> list[tuple[Any, ...]]:
    return [path[:depth] for depth in range(1, len(path))]
