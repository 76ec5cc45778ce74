"""Reads a notebook as steps, each some text and the code below it, and tells tasks from demonstrations."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

from ...analysis import vocabulary
from ...analysis.code_blocks import CodeBlock
from ...analysis.comment_parser import notes_in
from ...analysis.placeholders import marker_kind
from ...submission.model import Cell, Notebook
from .markers import LinePosition, TextLine, text_lines
from .wording import written_comments

StepRole = Literal["task", "given", "other"]
"""`given` is the instructor's own code. `other` may carry on the step above."""

_PROMPT_WORDS = 6
"""A shorter comment describes one step of the code."""
_MAX_LINES = 200
_CARRIES_ON = re.compile(
    r"[\W_]{0,12}(?:(?:now|let'?s|let us)\W+){0,2}(?:test(?:s|ing)?\b|run (?:the|this)|try it|call the|or\b"
    r"|check(?:ing)?(?: it| your| the result|\W*$)|alternative|import"
    r"|(?:another|other|possible) (?:way|solution|method|answer)"
    r"|(?:method|way|approach|option) \d|result|explanation|observation|conclusion)",
    re.IGNORECASE,
)


@dataclass(eq=False)
class StepText:
    """A text cell, or a comment that sets a task."""

    cell: int
    source: str
    lines: list[TextLine]
    asks: bool = False
    looks_like_task: bool = False
    """It is set in the type that the notebook's tasks have."""

    @property
    def first(self) -> TextLine:
        return self.lines[0]

    @cached_property
    def carries_on(self) -> bool:
        """A task may follow a title such as `Conclusion`."""
        ends_in_task = len(self.lines) > 1 and self.first.level and vocabulary.sets_work(self.lines[-1].text)
        return carries_on(self.first) and not ends_in_task


@dataclass(eq=False)
class NotebookStep:
    texts: list[StepText]
    code: list[CodeBlock] = field(default_factory=list)
    has_place: bool = False
    """A code cell follows the text, though it may be empty."""
    role: StepRole = "other"
    users: list["NotebookStep"] = field(default_factory=list)
    """The later steps that use what it defines."""

    @property
    def asks(self) -> bool:
        return any(text.asks for text in self.texts)

    @cached_property
    def markers(self) -> list[str]:
        """Its comments that mark an answer."""
        notes = (note.text for block in self.code for note in notes_in(block.source, block.language))
        return [text for text in notes if marker_kind(text)]


def carries_on(line: TextLine) -> bool:
    """Whether a text that starts so goes on with the question above: `Hint`, `Test it`, `Another way`."""
    patterns = (vocabulary.ANSWER_CUE, vocabulary.ASIDE, vocabulary.CLOSING)
    return any(pattern.match(line.text) for pattern in patterns) or (
        len(line.text.split()) < 12 and bool(_CARRIES_ON.match(line.text))
    )


def read_steps(notebook: Notebook, code: dict[int, CodeBlock]) -> list[NotebookStep]:
    """`code` has the cells that hold any, by index. Code above all text is a step with none."""
    comments = {cell.index: _opening_comment(cell, code, notebook.language) for cell in notebook.cells}
    repeats = Counter(comments.values())
    steps = [NotebookStep([])]
    for cell in notebook.cells:
        step, comment = steps[-1], comments[cell.index]
        text = _text(cell, cell.source) if cell.kind != "code" else None
        is_awaited = step.texts and not step.code and step.texts[-1].first.style != "comment"
        if len(comment.split()) >= _PROMPT_WORDS and not (is_awaited and _asks(step.texts[-1])):
            is_task = cell.index not in code and vocabulary.sets_work(comment)
            has_marker = any(map(marker_kind, comment.split("\n")))
            if is_task or (repeats[comment] > 1 and (has_marker or vocabulary.sets_work(comment))):
                text = _text(cell, comment)
        if text:
            if step.has_place:
                steps.append(step := NotebookStep([]))
            step.texts.append(text)
        if cell.index in code:
            step.code.append(code[cell.index])
        step.has_place = step.has_place or cell.kind == "code"
    steps = [step for step in steps if step.texts or step.code]
    _find_tasks(steps)
    _find_roles(steps)
    return steps


def find_users(steps: list[NotebookStep]) -> None:
    defined_in: dict[str, NotebookStep] = {}
    for step in steps:
        for block in step.code:
            for source in {defined_in[name] for name in block.needs if name in defined_in} - {step}:
                source.users += [] if step in source.users else [step]
            defined_in |= dict.fromkeys(block.defines, step)


def _opening_comment(cell: Cell, code: dict[int, CodeBlock], language: str) -> str:
    if cell.kind != "code" or not notes_in(cell.source, language):
        return ""
    lines = code[cell.index].code_lines if cell.index in code else []
    first_code = next((at for at, line in enumerate(lines) if line.strip()), None)
    return written_comments("\n".join(cell.source.split("\n")[:first_code]), language).strip()


def _text(cell: Cell, source: str) -> StepText | None:
    nowhere = LinePosition(-1, 0)
    if cell.kind == "code":
        line = TextLine(LinePosition(cell.index, 1), source.partition("\n")[0], "comment", 0, True, nowhere)
        return StepText(cell.index, source, [line], asks=True, looks_like_task=True)
    lines = list(islice(text_lines(cell, nowhere), _MAX_LINES))
    return StepText(cell.index, source, lines) if lines else None


def _asks(text: StepText) -> bool:
    return text.asks or (not text.carries_on and _sets_task(text.source))


def _find_tasks(steps: list[NotebookStep]) -> None:
    """A text asks if it is worded as a task, or is set in the type that the notebook's tasks have."""
    texts = [text for step in steps for text in step.texts]
    for text in texts:
        text.asks = _asks(text)
    asking = [step.texts[-1] for step in steps if step.code and step.texts and step.texts[-1].asks]
    styles = Counter(style for text in asking for style in _styles(text))
    usual = {style for style, count in styles.items() if count >= max(3, 0.7 * len(asking))}
    if not usual:
        return
    for step in steps:
        for text in step.texts:
            if usual & _styles(text):
                text.looks_like_task = True
                text.asks = text.asks or (text is step.texts[-1] and step.has_place and not text.carries_on)


def _styles(text: StepText) -> set[tuple[str, int]]:
    return {
        (line.style, line.level)
        for line in text.lines
        if line.style in ("heading", "bold") and len(line.text.split()) > 3
    }


def _find_roles(steps: list[NotebookStep]) -> None:
    worked = [step for step in steps if step.code]
    marked = [step for step in worked if step.markers]
    uses_markers = len(marked) >= max(2, sum(step.asks for step in worked) / 2)
    # `Your code here` is often typed over, but an instructor who writes `Solution` does so throughout.
    is_thorough = all(
        marker_kind(step.markers[0]) == "begin" or "here" not in step.markers[0].lower() for step in marked
    )
    if any(vocabulary.is_demonstration(step.texts[-1].source) for step in worked if step.texts):
        find_users(steps)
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
        elif step.asks:
            step.role = "task"


def _sets_task(text: str) -> bool:
    """`Run the cell below` only introduces a demonstration."""
    if not vocabulary.is_demonstration(text):
        return vocabulary.is_task(text)
    return any(
        vocabulary.CODING_TASK.match(each)
        or (vocabulary.is_task(each) and not vocabulary.is_demonstration(each))
        for each in re.split(r"(?<=[.?!])\s+|\n\s*\n", text[:4000])
    )
