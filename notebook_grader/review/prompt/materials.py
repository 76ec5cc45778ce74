"""What the instructor's files hold for a question: its starter code, its solution and its figures."""

from collections.abc import Sequence
from functools import cached_property

from ...analysis.answer_regions import answer_regions
from ...analysis.comment_parser import notes_in, without_notes
from ...analysis.scopes import free_names
from ...analysis.syntax import parse
from ...checks.names import last_binding
from ...errors import SubmissionError
from ...locate.answers import locate
from ...rubric.model import Rubric
from ...submission.model import Layout, Segment, Submission
from .pictures import MOST_PICTURES
from .saved_notebook import SavedNotebook

_LONGEST_EARLIER_CELL = 600


class Materials:
    """Nothing is run, and the solution is read only when it is needed."""

    def __init__(self, rubric: Rubric) -> None:
        self._rubric = rubric
        self._saved = rubric.solution and SavedNotebook.at(rubric.solution)

    def solution(self, question: str | None) -> str:
        """The code of the question's answer, after the short cells that define what it uses."""
        own = self._segments(question)
        segments = [*earlier_code(self._layout, own), *own]
        code = "\n".join(without_notes(segment.source, self._layout.language) for segment in segments)
        return "\n".join(line.rstrip() for line in code.split("\n") if line.strip())

    def figures(self, question: str | None) -> tuple[str, ...]:
        """Those that are saved under the solution's cells."""
        if not self._saved:
            return ()
        cells = dict.fromkeys(each.cell for each in self._segments(question) if each.cell is not None)
        outputs = (output for cell in cells for output in self._saved.outputs(cell))
        return tuple(picture for output in outputs for picture in output.pictures)[-MOST_PICTURES:]

    def starter_lines(self, question_id: str | None, handed_out: Sequence[str]) -> set[str]:
        """The lines of code that students were given, without their indentation."""
        question = self._rubric.question(question_id)
        given = [*question.given_code, *handed_out] if question else []
        if question and self._rubric.path:  # A question may also show output, which is no code.
            given += [line for line in question.prompt.split("\n") if "=" in line or "(" in line]
        cells = (cell for handout in self._rubric.handouts for cell in handout.cells)
        given += [cell.source for cell in cells if cell.kind == "code" and question_id in cell.questions]
        language = self._layout.language
        lines = [line for text in given for line in (text + "\n" + without_notes(text, language)).split("\n")]
        for segment in self._segments(question_id):
            lines += _outside_markers(segment.source, language)
        return {line.strip() for line in lines}

    def _segments(self, question: str | None) -> tuple[Segment, ...]:
        return self._layout.segments_of(question) if question else ()

    @cached_property
    def _layout(self) -> Layout:
        nothing = Layout(segments=(), answers={})
        if not (path := self._rubric.solution):
            return nothing
        try:
            return locate(Submission(student="solution", path=path.name, notebook=path), self._rubric)
        except SubmissionError:
            return nothing


def earlier_code(layout: Layout, answer: Sequence[Segment]) -> list[Segment]:
    """The short cells above an answer that set the variables and functions that it uses."""
    tree = parse("\n".join(segment.source for segment in answer))
    if not (tree and answer and answer[0] in layout.segments):
        return []
    above = layout.segments[: layout.segments.index(answer[0])]
    cells = {place[0] for name in free_names(tree) if (place := last_binding(above, name))}
    short = (each for each in above if each.cell in cells and len(each.source) <= _LONGEST_EARLIER_CELL)
    return [each for each in short if "=" in each.source or "def " in each.source]


def _outside_markers(source: str, language: str) -> list[str]:
    """The code around a marked answer. Nothing if no marker encloses code, as all may then be the answer."""
    code = without_notes(source, language).split("\n")
    regions = answer_regions(notes_in(source, language), code)
    inside = {number for first, last in regions for number in range(first, last + 1)}
    if not any(line.strip() for number, line in enumerate(code, 1) if number in inside):
        return []
    return [line for number, line in enumerate(code, 1) if number not in inside]
