"""What a question shows besides its words: "the plot below", or "the following matrix"."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from ...relative_paths import safe_relative_path
from ...rubric.model import Question, Rubric
from ...submission.model import Submission
from .pictures import MOST_PICTURES, small_png
from .saved_notebook import SavedNotebook, Shown

_LARGEST_FILE = 20 * 2**20
_LINK = re.compile(r"""!\[[^\]\n]{0,300}\]\(\s*<?([^)\s>]+)|<img\b[^>]{0,300}?\bsrc=["']?([^"'\s>]+)""")


class Targets:
    """With a rubric they come from the instructor's files alone, as a student could replace them."""

    def __init__(self, submission: Submission, rubric: Rubric) -> None:
        self._folder = folder = rubric.path and rubric.path.parent
        self._own = None if folder else SavedNotebook(submission)
        self._handout = (
            SavedNotebook.at(folder / rubric.handout_file) if folder and rubric.handout_file else None
        )
        answered = rubric.solution or (rubric.path if rubric.handouts else None)
        self._source = self._own or self._handout or (answered and SavedNotebook.at(answered))

    def of(self, question: Question) -> Shown:
        text = "\n".join([question.prompt, *self.handed_out(question, "markdown")])
        links = dict.fromkeys(markdown or html for markdown, html in _LINK.findall(text))
        saved = list(self._saved(question))
        pictures = [picture for link in links for picture in self._linked(question, link)]
        pictures += [picture for each in saved for picture in each.pictures]
        output = "\n".join(each.text for each in saved if each.text)
        return Shown(output, tuple(dict.fromkeys(filter(None, pictures)))[-MOST_PICTURES:])

    def handed_out(self, question: Question, kind: str) -> list[str]:
        """The handout's cells of one kind. It has no answers, so they are all part of the question."""
        cells = self._handout.cells_of(question) if self._handout else []
        return [cell.source for cell in cells if cell.kind == kind]

    def _saved(self, question: Question) -> Iterator[Shown]:
        """In a student's notebook, an output under code is their own."""
        notebook = self._handout or self._own
        if notebook is None or not (self._handout or notebook.blank_cells):
            return
        for cell in notebook.cells_of(question):
            if cell.index in notebook.blank_cells:
                yield from notebook.outputs(cell.index)
            elif self._handout and (outputs := list(notebook.outputs(cell.index))):
                yield Shown(">>> " + cell.source.strip().rpartition("\n")[2])
                yield from outputs

    def _linked(self, question: Question, link: str) -> Iterator[str | None]:
        if link == "data:" or link.startswith("attachment:"):
            for cell in self._source.cells_of(question) if self._source else ():
                if self._source and link in cell.source:
                    yield from self._source.linked(cell.index, link)
        elif self._folder:
            yield _picture_at(self._folder, unquote(link))


def _picture_at(folder: Path, name: str) -> str | None:
    """Only a file in the rubric's folder. Nothing is fetched."""
    with suppress(OSError, ValueError):
        if (path := folder / safe_relative_path(name)).is_file() and path.stat().st_size <= _LARGEST_FILE:
            return small_png(base64.b64encode(path.read_bytes()).decode())
    return None
