"""What a notebook itself says of its questions: their sections, with the code and text in each."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from ...analysis.code_blocks import CodeBlock
from ...submission.model import Cell, Notebook
from .heads import find_heads
from .lists import with_listed_tasks
from .sections import Section, with_ids
from .steps import NotebookStep, read_steps
from .tasks import programs, unlabelled_tasks, with_further_tasks
from .wording import Passage, cued_comments, heading_comment, written_comments


@dataclass
class NotebookOutline:
    notebook: Notebook
    sections: list[Section]
    blocks: list[CodeBlock] = field(default_factory=list)
    """All the code cells, cut where a section starts inside one."""
    uncut: dict[CodeBlock, list[int]] = field(default_factory=dict)
    """The further sections that start inside a block, where it cannot be cut."""
    passages: dict[int | None, list[Passage]] = field(default_factory=lambda: defaultdict(list))
    """The text of each section. What comes before the first is under None."""

    @cached_property
    def code(self) -> dict[int | None, list[CodeBlock]]:
        """By section, the blocks that hold more than comments."""
        found = defaultdict(list)
        for block in self.blocks:
            if block.code:
                for section in (block.section, *self.uncut.get(block, ())):
                    found[section].append(block)
        return found

    @cached_property
    def questions(self) -> dict[str, list[int]]:
        """The sections of each question. A heading that only introduces its parts is not one."""
        found = defaultdict(list)
        for position, section in enumerate(self.sections):
            if section.id:
                found[section.id].append(position)
        stems = {(s.series, s.path[:depth]) for s in self.sections for depth in range(1, len(s.path))}
        return {
            name: positions
            for name, positions in found.items()
            if (self.sections[positions[0]].series, self.sections[positions[0]].path) not in stems
            or any(not block.is_setup for position in positions for block in self.code[position])
        }

    def listed_with(self, position: int) -> list[int]:
        """The questions just above this one in its text cell. The code below may answer any of them."""
        start = self.sections[position].start
        if self.notebook.cells[start.cell].kind == "code" or not self.code[position]:
            return []
        above = takewhile(lambda at: self.sections[at].start.cell == start.cell, range(position - 1, -1, -1))
        return sorted(at for at in above if self.sections[at].id in self.questions)

    def text_of(self, position: int | None) -> str:
        return "\n".join(passage.text for passage in self.passages[position] if not passage.follows_code)


def outline(notebook: Notebook, *, guess: bool, subtasks: bool = True) -> NotebookOutline:
    """With `guess`, a notebook that marks no questions is divided by the shape of its code.

    With `subtasks`, labelled questions are searched for further tasks and for a lesson that goes on.
    """
    cells = {
        c.index: CodeBlock(c.index, 1, c.source, notebook.language)
        for c in notebook.cells
        if c.kind == "code"
    }
    code = {index: block for index, block in cells.items() if block.code}
    heads = find_heads(notebook, code)
    steps = read_steps(notebook, code, heads) if subtasks or not heads else []
    sections = heads or unlabelled_tasks(steps)
    if heads and subtasks:
        sections = with_further_tasks(heads, steps)
    if subtasks and len(heads) < 2 and _are_too_few(sections, code, steps):
        sections = programs(code) if guess else []
    found = NotebookOutline(notebook, with_listed_tasks(with_ids(sections), steps if subtasks else []))
    worked = (step for step in steps if subtasks and step.role == "task" and step.code)
    tasks = {text.first.place.cell for step in worked for text in step.texts if text.asks}
    starts = [section.start for section in found.sections]
    has_code: set[int | None] = set()
    for cell in notebook.cells:
        inside = range(bisect_left(starts, (cell.index, 0)), bisect_left(starts, (cell.index + 1, 0)))
        above = inside.start - 1 if inside.start else None
        if cell.index in code:
            _add_code(found, code[cell.index], above, inside, has_code)
            continue
        if cell.kind == "code":
            found.blocks.append(cells[cell.index])
        _add_text(found, cell, above, inside, has_code)
        if cell.index in tasks and above in has_code and not inside and found.passages[above]:
            # Between two blocks of code, a task is the question's next step.
            found.passages[above][-1] = found.passages[above][-1]._replace(is_given=True)
    for positions in found.questions.values():
        if not found.code[first := positions[0]] and any(found.code[position] for position in positions):
            # Its code comes later, so none of this text is an answer.
            found.passages[first] = [each._replace(is_given=True) for each in found.passages[first]]
    return found


def _are_too_few(sections: list[Section], code: dict[int, CodeBlock], steps: list[NotebookStep]) -> bool:
    """Whether the texts are only titles, each above many programs."""
    asks = any(step.asks for step in steps)
    firsts = (code[section.start.cell] for section in programs(code))
    whole = [block for block in firsts if (not asks if block.functions else "input" in block.words)]
    return not sections or len(whole) > 2 * sum(section.kind != "interlude" for section in sections)


def _add_text(
    found: NotebookOutline, cell: Cell, above: int | None, inside: range, has_code: set[int | None]
) -> None:
    text = written_comments(cell.source, found.notebook.language) if cell.kind == "code" else cell.source
    lines = text.split("\n")
    firsts = [1, *(found.sections[position].start.line for position in inside), len(lines) + 1]
    for step, position in enumerate([above, *inside]):
        # What stands above a heading in its own cell introduces it, and answers nothing.
        if (step or not inside) and (
            part := "\n".join(lines[firsts[step] - 1 : firsts[step + 1] - 1]).strip()
        ):
            found.passages[position].append(Passage(cell.index, part, bool(step), position in has_code))


def _add_code(
    found: NotebookOutline, whole: CodeBlock, above: int | None, inside: range, has_code: set[int | None]
) -> None:
    sections: dict[int, int | None] = {1: above}
    uncut = defaultdict(list)
    for position in inside:
        section = found.sections[position]
        line = _cut_line(whole, section.start.line, is_first=position == inside.start)
        if line is None:
            uncut[next(reversed(sections))].append(position)
        else:
            sections[line] = position
        if section.line and (text := heading_comment(whole.source, whole.language, section.line.place.line)):
            found.passages[position].append(Passage(whole.cell, text, True, False))
    for block, home in zip(whole.cut(list(sections)[1:]), sections.values(), strict=True):
        found.blocks.append(block if home is None else replace(block, section=home))
        if block.first_line in uncut:
            found.uncut[found.blocks[-1]] = uncut[block.first_line]
        has_code.add(home)
        if answer := cued_comments(block.source, block.language):
            found.passages[home].append(Passage(block.cell, answer, False, True))


def _cut_line(whole: CodeBlock, line: int, *, is_first: bool) -> int | None:
    """Where to cut for a marker on this line: 1 if it heads the cell, None if the cell cannot be cut."""
    lines = whole.code_lines
    last_code = next(
        (number for number in range(min(line - 1, len(lines)), 0, -1) if lines[number - 1].strip()), 0
    )
    if not last_code or (is_first and replace(whole, source="\n".join(lines[:last_code])).only_imports):
        return 1
    if last_code == len(lines):
        return last_code + 1 if whole.tree else None
    position = bisect_right(whole.boundaries, last_code)
    return (
        whole.boundaries[position]
        if whole.boundaries[position : position + 1] <= [line] and position < len(whole.boundaries)
        else None
    )
