"""A notebook as the sequence of texts and code blocks that is matched to questions."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from ...analysis.code_blocks import CodeBlock
from ...analysis.comment_parser import notes_in
from ...analysis.placeholders import is_placeholder
from ...analysis.vocabulary import ANSWER_CUE, CODING_TASK
from ..outline.outline import NotebookOutline
from ..outline.sections import Section
from ..outline.wording import Passage

_IMPORTS = ("import ", "from ", "%")


@dataclass(eq=False)
class NotebookItem:
    """A text cell or a code cell, or as much of one as lies under one heading."""

    cell: int
    section: Section | None
    """The section of the notebook's outline that it opens."""
    block: CodeBlock | None = None
    """None for text, which includes a cell of nothing but comments."""
    passages: list[Passage] = field(default_factory=list)
    """Its text or, for code, the comments that state the question or answer it in words."""
    inner_sections: list[Section] = field(default_factory=list)
    """Those that start inside the code, where it cannot be cut."""
    question: int | None = None
    """The position in the rubric of the question that it belongs to."""
    also: list[int] = field(default_factory=list)
    is_sure: bool = False
    """Its heading alone puts it where it is, or it can answer only the one question."""

    @cached_property
    def text(self) -> str:
        """For code, the comments above its first statement, other than imports."""
        if self.block is None:
            return _without_placeholders(self.passages[0].text)
        lines = enumerate(self.block.code_lines, 1)
        first = next((at for at, line in lines if line.strip() and not line.startswith(_IMPORTS)), 0)
        notes = notes_in(self.block.source, self.block.language)
        return _without_placeholders("\n".join(note.text.strip() for note in notes if note.line < first))

    @property
    def is_labelled(self) -> bool:
        return bool(self.section and self.section.path)

    @property
    def questions(self) -> list[int]:
        return [] if self.question is None else [self.question, *self.also]


@lru_cache(maxsize=2048)
def _without_placeholders(text: str) -> str:
    """`Your code here` and `Answer:` stand under every question, so they point to none."""
    return "\n".join(
        line for line in text.split("\n") if not is_placeholder(line) and not ANSWER_CUE.fullmatch(line)
    )


def is_pasted_prompt(block: CodeBlock) -> bool:
    """Whether it is a question's text that was pasted into a code cell."""
    return block.is_prose and bool(CODING_TASK.match(block.source.lstrip()))


def items_of(outline: NotebookOutline) -> list[tuple[int | None, NotebookItem]]:
    """In the notebook's order, each with the position of the section that it lies in."""
    found: list[tuple[int | None, NotebookItem]] = []
    code: dict[tuple[int, int | None], NotebookItem] = {}
    for block in outline.blocks:
        if block.code and is_pasted_prompt(block):
            passage = Passage(block.cell, block.source, is_heading=True, follows_code=False)
            found.append((block.section, NotebookItem(block.cell, None, passages=[passage])))
        elif block.code:
            inner = outline.uncut.get(block, [])
            item = NotebookItem(
                block.cell, None, block, inner_sections=[outline.sections[at] for at in inner]
            )
            found.append((block.section, item))
            code |= {(block.cell, section): item for section in (block.section, *inner)}
    for section, passages in outline.passages.items():
        for passage in passages:
            if (passage.cell, section) in code:
                code[passage.cell, section].passages.append(passage)
            else:
                found.append((section, NotebookItem(passage.cell, None, passages=[passage])))
    found.sort(key=lambda pair: (pair[1].cell, -1 if pair[0] is None else pair[0]))
    opened = set()
    for section, item in found:
        if section is not None and section not in opened:
            item.section = outline.sections[section]
            opened.add(section)
    return found
