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
        self._folder = rubric.path and rubric.path.parent
        self._handout: SavedNotebook | None = None
        if self._folder is None:
            self._handout = SavedNotebook(submission)
        elif rubric.handout_file:
            self._handout = SavedNotebook.at(self._folder / rubric.handout_file)
        source = rubric.solution or (rubric.path if rubric.handouts else None)
        self._source = self._handout or (source and SavedNotebook.at(source))

    def of(self, question: Question) -> Shown:
        text = question.prompt
        if self._folder and self._handout:  # It has no answers, so all of its text is the question's.
            text += "".join(f"\n{c.source}" for c in self._handout.cells_of(question) if c.kind == "markdown")
        links = dict.fromkeys(markdown or html for markdown, html in _LINK.findall(text))
        pictures = [picture for link in links for picture in self._linked(question, link)]
        saved: list[Shown] = []
        if (handout := self._handout) and handout.blank_cells:
            cells = (cell.index for cell in handout.cells_of(question) if cell.index in handout.blank_cells)
            saved = [output for cell in cells for output in handout.outputs(cell)]
        pictures += [picture for each in saved for picture in each.pictures]
        output = "\n".join(each.text for each in saved if each.text)
        return Shown(output, tuple(dict.fromkeys(filter(None, pictures)))[-MOST_PICTURES:])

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
