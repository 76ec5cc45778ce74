"""Reads a notebook as steps, each some text and the code below it, and tells tasks from demonstrations."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from typing import Literal

from ...analysis import vocabulary
from ...analysis.code_blocks import CodeBlock
from ...analysis.comment_parser import notes_in
from ...analysis.labels import read_label
from ...analysis.placeholders import marker_kind
from ...analysis.text_similarity import stems
from ...submission.model import Cell, Notebook
from .markers import LinePosition, TextLine, text_lines
from .sections import Section
from .wording import written_comments

StepRole = Literal["task", "given", "other"]
"""`given` is the instructor's own code. `other` may carry on the step above."""

_PROMPT_WORDS = 6
"""A shorter comment describes one step of the code."""
_MAX_LINES = 200
_BOX = "[ ]"


@dataclass(eq=False)
class StepText:
    """A text cell, or a comment that sets a task."""

    source: str
    lines: list[TextLine]
    asks: bool = False
    looks_like_task: bool = False
    """It is set in the type that the notebook's tasks have."""

    @property
    def first(self) -> TextLine:
        return self.lines[0]

    @property
    def has_box(self) -> bool:
        return self.source.startswith(_BOX)

    @cached_property
    def carries_on(self) -> bool:
        """A task may follow a title such as `Conclusion`."""
        ends_in_task = len(self.lines) > 1 and self.first.level and vocabulary.sets_work(self.lines[-1].text)
        return vocabulary.carries_on(self.first.text) and not (ends_in_task or self.has_box)


@dataclass(eq=False)
class NotebookStep:
    texts: list[StepText] = field(default_factory=list)
    code: list[CodeBlock] = field(default_factory=list)
    head: Section | None = None
    """The last labelled section that starts in it."""
    has_place: bool = False
    """A code cell follows the text, though it may be empty."""
    role: StepRole = "other"
    users: list["NotebookStep"] = field(default_factory=list)
    """The later steps that use what it defines."""

    @property
    def asks(self) -> bool:
        return any(text.asks for text in self.texts)

    @property
    def functions(self) -> set[str]:
        return {name for block in self.code for name in block.functions}

    @property
    def is_setup(self) -> bool:
        return all(block.is_setup for block in self.code)

    @cached_property
    def markers(self) -> list[str]:
        """Its comments that mark an answer."""
        notes = (note.text for block in self.code for note in notes_in(block.source, block.language))
        return [text for text in notes if marker_kind(text)]


def read_steps(
    notebook: Notebook, code: dict[int, CodeBlock], heads: Sequence[Section]
) -> list[NotebookStep]:
    """`code` has the cells that hold any, by index. Code above all text is a step with none."""
    headed = {head.start.cell: head for head in heads}
    comments = _task_comments(notebook, code, headed)
    steps = [NotebookStep()]
    for cell in notebook.cells:
        text = comments.get(cell.index)
        if cell.kind != "code" and (lines := list(islice(text_lines(cell), _MAX_LINES))):
            text = StepText(cell.source, lines)
            text.asks = not text.carries_on and _sets_task(cell.source)
        is_closed = steps[-1].has_place or (steps[-1].head and cell.index in comments)
        if is_closed and (text or cell.index in headed):
            steps.append(NotebookStep())
        step = steps[-1]
        step.texts += [text] if text else []
        step.code += [code[cell.index]] if cell.index in code else []
        step.head = headed.get(cell.index, step.head)
        step.has_place = step.has_place or cell.kind == "code"
    _find_tasks_by_type(steps)
    _find_users(steps)
    _find_roles(steps)
    return steps


def _task_comments(
    notebook: Notebook, code: dict[int, CodeBlock], headed: Collection[int]
) -> dict[int, StepText]:
    """By cell, the comment at its top, where that sets a task and does not merely describe the code."""
    found, awaited, alone, known = {}, set(), set(), set[str]()
    is_awaited = False
    for cell in notebook.cells:
        is_awaited |= cell.index in headed or (cell.kind != "code" and _sets_task(cell.source))
        block = code.get(cell.index)
        comment = _opening_comment(cell, block, notebook.language)
        if max(len(comment.split()), len(stems(comment))) >= _PROMPT_WORDS and not (
            block and read_label(comment)
        ):
            found[cell.index] = comment
        awaited |= {cell.index} if is_awaited and cell.kind == "code" else set()
        if block:
            alone |= {cell.index} if block.functions or not (block.is_setup or block.needs & known) else set()
            known |= block.defines
            is_awaited = False
    worded = {cell for cell, comment in found.items() if vocabulary.is_task(comment)}
    titled = {b.index for a, b in pairwise(notebook.cells) if a.kind != "code" and _sets_task(a.source)}
    prompts, repeats = len(awaited & code.keys()), Counter(found.values())
    if len(worded) >= max(2, len(code) / 3) and (prompts < 2 or (not headed and len(worded) > 2 * prompts)):
        # It is the notebook's way to set them. The same words below a prompt only mark the answer's place.
        tasks = worded | (alone & found.keys()) | (found.keys() - code.keys())
        tasks -= {cell for cell in tasks & awaited if repeats[found[cell]] > 1}
    else:
        # Among other prompts, a comment sets a task for a program of its own, or for a place kept free.
        alone |= {cell for cell in worded if found[cell].partition("\n")[0].endswith("?")}
        programs = alone & found.keys() - awaited if awaited else set()
        tasks = programs if len(programs & worded) > 1 else programs & worded
        places = {cell for cell in found.keys() - awaited if cell not in code or repeats[found[cell]] > 1}
        tasks |= {cell for cell in places if vocabulary.sets_work(found[cell])}
        tasks |= {cell for cell in places if any(map(marker_kind, found[cell].split("\n")))}
    # A box to tick sets a task, unless it only repeats the text just above it.
    tasks |= {cell for cell in found if found[cell].lstrip().startswith(_BOX) and cell not in titled}
    return {cell: _comment_text(cell, found[cell]) for cell in tasks.difference(headed)}


def _opening_comment(cell: Cell, block: CodeBlock | None, language: str) -> str:
    """Each line in its place."""
    if cell.kind != "code" or not notes_in(cell.source, language):
        return ""
    first_code = next(at for at, line in enumerate(block.code_lines) if line.strip()) if block else None
    return written_comments("\n".join(cell.source.split("\n")[:first_code]), language).rstrip()


def _comment_text(cell: int, comment: str) -> StepText:
    text = comment.lstrip("\n")
    place = LinePosition(cell, len(comment) - len(text) + 1)
    return StepText(
        text, [TextLine(place, text.partition("\n")[0], "comment")], asks=True, looks_like_task=True
    )


@lru_cache(maxsize=1024)  # A class shares most of its text.
def _sets_task(text: str) -> bool:
    """`Run the cell below` only introduces a demonstration."""
    if not vocabulary.is_demonstration(text):
        return vocabulary.is_task(text)
    return any(
        vocabulary.CODING_TASK.match(each)
        or (vocabulary.is_task(each) and not vocabulary.is_demonstration(each))
        for each in re.split(r"(?<=[.?!])\s+|\n\s*\n", text[:4000])
    )


def _find_tasks_by_type(steps: list[NotebookStep]) -> None:
    """However it is worded, a text asks if it is set in the type that the notebook's tasks have."""
    last = [step.texts[-1] for step in steps if step.texts and step.has_place]
    asking = [text for text in last if text.asks]
    styles = Counter(style for text in asking for style in _styles(text))
    usual = {style for style, count in styles.items() if count >= max(3, 0.7 * len(asking))}
    for text in last:
        if usual & _styles(text) and not text.carries_on:
            text.asks = text.looks_like_task = True


def _styles(text: StepText) -> set[tuple[str, int]]:
    return {
        (line.style, line.level)
        for line in text.lines
        if line.style in ("heading", "bold") and len(line.text.split()) > 3
    }


def _find_users(steps: list[NotebookStep]) -> None:
    defined_in: dict[str, NotebookStep] = {}
    for step in steps:
        for block in step.code:
            for source in {defined_in[name] for name in block.needs if name in defined_in} - {step}:
                source.users += [] if step in source.users else [step]
            defined_in |= dict.fromkeys(block.defines, step)


def _only_checks(step: NotebookStep) -> bool:
    """Its cells are the instructor's tests of the answer above, unless the text tells to write them."""
    is_ordered = any(vocabulary.CODING_TASK.search(text.source) for text in step.texts)
    return all(block.only_checks for block in step.code) and not is_ordered


def _find_roles(steps: list[NotebookStep]) -> None:
    worked = [step for step in steps if step.code]
    marked = [step for step in worked if step.markers]
    uses_markers = len(marked) >= max(2, sum(step.asks for step in worked) / 2)
    # `Your code here` is often typed over, but an instructor who writes `Solution` does so throughout.
    is_thorough = all(
        marker_kind(step.markers[0]) == "begin" or "here" not in step.markers[0].lower() for step in marked
    )
    for above, step in zip([None, *steps], steps, strict=False):
        last = step.texts[-1] if step.texts else None
        if step.markers and uses_markers:
            step.role = "task"
        elif step.code and uses_markers and is_thorough:
            step.role = "other" if last and last.carries_on else "given"
        elif last and vocabulary.is_demonstration(last.source) and not step.asks:
            # An instructor also says "we can use" on the way through an answer.
            goes_on = above and above.role != "given" and step in above.users and len(above.users) <= 2
            step.role = "given" if step.code and not last.carries_on and not goes_on else "other"
        elif step.asks and not (step.code and _only_checks(step)):
            step.role = "task"
