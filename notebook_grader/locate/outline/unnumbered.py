"""Finds questions that have no number: by their wording or, failing that, by the shape of the code."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from ...analysis import vocabulary
from ...analysis.code_blocks import CodeBlock
from ...analysis.comment_parser import code_of, notes_in
from ...submission.model import Cell, Notebook
from .markers import LinePosition, TextLine, text_lines
from .sections import Section
from .steps import NotebookStep, StepText, carries_on, find_users

_EXERCISE = re.compile(
    rf"[\W_]{{0,12}}(?:(?=\w{{4}}){vocabulary.QUESTION}|your turn|try it(?: yourself)?)[*_ ]*(?:[:!.(]|$)",
    re.IGNORECASE,
)


def prompts(notebook: Notebook, code: dict[int, CodeBlock], steps: list[NotebookStep]) -> list[Section]:
    """`code` has the cells that hold any, by index."""
    has_text = any(cell.kind != "code" for cell in notebook.cells)
    by_comment = _comment_prompts(notebook, code)
    by_text = text_prompts(notebook, code, steps) if has_text else []
    return by_comment if len(by_comment) > 2 * len(by_text) else by_text


def text_prompts(notebook: Notebook, code: dict[int, CodeBlock], steps: list[NotebookStep]) -> list[Section]:
    return _exercises(notebook, code) or _tasks(steps)


def _exercises(notebook: Notebook, code: dict[int, CodeBlock]) -> list[Section]:
    """In a lesson whose questions are all headed `Exercise`, the other headings start more of the lesson."""
    lines = [line for c in notebook.cells if c.kind != "code" for line in text_lines(c, LinePosition(-1, 0))]
    heads = [line for line in lines if line.style != "text" and _EXERCISE.match(line.text)]
    if len(heads) < 2 or not any(index < heads[0].place.cell and not p.is_setup for index, p in code.items()):
        return []
    level = heads[0].level or 6
    others = [
        line for line in lines if 0 < line.level <= level and line not in heads and not carries_on(line)
    ]
    found = [Section(line.place, "unnumbered", line=line) for line in heads]
    found += [Section(line.place, "interlude", line=line) for line in others if line.place > heads[0].place]
    return sorted(found, key=lambda section: section.start)


def _tasks(steps: list[NotebookStep]) -> list[Section]:
    find_users(steps)
    mostly_tasks = 2 * sum(step.role == "task" for step in steps) > sum(bool(step.code) for step in steps)
    found: list[Section] = []
    known: set[str] = set()
    for step in steps:
        work = [block for block in step.code if not block.only_imports]
        if not found and step.code and step.code[0].only_imports and not any(t.asks for t in step.texts[-1:]):
            continue  # The notebook's title, above its imports.
        written, texts = _answered_in_prose(step)
        found += written
        left = [text for text in texts if not text.carries_on]
        is_free = not found or found[-1].kind == "interlude" or not (work and work[0].needs & known)
        levels = [each.line.level for each in found[-2:] if each.line and each.kind != "interlude"]
        is_peer = left and left[0].first.level and levels == [left[0].first.level] * 2
        is_data = mostly_tasks and step.users and not is_peer and not any(block.functions for block in work)
        start = _task_start(left, step) if step.role != "given" else None
        if start:
            found.append(_section(start, "unnumbered"))
        elif left and (step.role == "given" or (is_data and is_free)):
            found += [_section(left[0], "interlude")] if found and found[-1].kind != "interlude" else []
        elif work and left and (titles := [text for text in left if text.first.style != "text"]):
            found.append(_section(start := titles[-1], "unnumbered"))
        elif work and left and is_free:
            found.append(_section(start := left[-1], "unnumbered"))
        known = (set() if start else known).union(*(block.defines for block in work))
    questions = [section for section in found if section.kind != "interlude"]
    sets_work = any(vocabulary.sets_work(text.source) for step in steps for text in step.texts if text.asks)
    return found if len(questions) > 1 or (questions and sets_work) else []


def _section(text: StepText, kind: Literal["unnumbered", "interlude"]) -> Section:
    return Section(LinePosition(text.cell, 1), kind, line=text.first)


def _answered_in_prose(step: NotebookStep) -> tuple[list[Section], list[StepText]]:
    """The questions among a step's texts that the next text answers, and the texts after those."""
    found, rest = [], 0
    for position, (text, below) in enumerate(pairwise(step.texts)):
        introduces_code = step.has_place and below is step.texts[-1]
        if text.asks and vocabulary.asks_for_prose(text.source) and not below.asks and not introduces_code:
            found.append(_section(text, "unnumbered"))
            rest = position + 2
    return found, step.texts[rest:]


def _task_start(texts: list[StepText], step: NotebookStep) -> StepText | None:
    """The first text that asks, or the title just above it."""
    first = next((at for at, text in enumerate(texts) if text.asks), None)
    if first is None:
        return texts[-1] if texts and step.role == "task" and step.markers else None
    is_titled = first > 0 and texts[first - 1].first.style != "text"
    return texts[first - is_titled]


def _comment_prompts(notebook: Notebook, code: dict[int, CodeBlock]) -> list[Section]:
    found = [section for cell in notebook.cells if (section := _comment_prompt(cell, notebook.language))]
    return found if len(found) >= max(2, len(code) / 3) else []


def _comment_prompt(cell: Cell, language: str) -> Section | None:
    """Comments at the top of a cell that are worded as a task, and are too long to describe one step."""
    if cell.kind != "code":
        return None
    code = code_of(cell.source, language)
    first_code = code[: len(code) - len(code.lstrip())].count("\n") + 1 if code else 2**31
    notes = [note for note in notes_in(cell.source, language) if note.line < first_code]
    text = "\n".join(note.text.strip() for note in notes).strip()[:2000]
    if len(text.split()) < 6 or not vocabulary.is_task(text):
        return None
    line = TextLine(
        LinePosition(cell.index, notes[0].line),
        text.partition("\n")[0],
        "comment",
        0,
        True,
        LinePosition(-1, 0),
    )
    return Section(LinePosition(cell.index, 1), "unnumbered", line=line)


def asking_titles(titles: list[TextLine], notebook: Notebook) -> set[TextLine]:
    """The headings that open a text cell which goes on to set a task."""
    found = set()
    for title in titles:
        if title.level and title.opens and not carries_on(title):
            below = "\n".join(notebook.cells[title.place.cell].source.split("\n")[title.place.line :])[:2000]
            if vocabulary.CODING_TASK.search(below):
                found.add(title)
    return found


def after_theory(sections: list[Section], notebook: Notebook, code: dict[int, CodeBlock]) -> list[Section]:
    """Tasks in comments, below a numbered list whose last question asks for words."""
    last = sections[-1]
    if not last.line or len(sections) < 2 or sections[-2].start.cell != last.start.cell:
        return []
    if not vocabulary.asks_for_prose(last.line.text):
        return []
    below = Notebook(cells=notebook.cells[last.start.cell + 1 :], language=notebook.language)
    return _comment_prompts(below, {index: block for index, block in code.items() if index > last.start.cell})


def skipped_numbers(sections: list[Section], notebook: Notebook, code: dict[int, CodeBlock]) -> list[Section]:
    """The work above question 2 is question 1. Between 3 and 5, the one prompt without a number is 4."""
    used = {(section.series, section.path[0]) for section in sections if section.path}
    found = []
    for above, below in zip([None, *sections], sections, strict=False):
        number = below.path[0] - 1 if below.path and isinstance(below.path[0], int) else 0
        if (above.path[:1] if above else (0,)) != (number - 1,) or (below.series, number) in used:
            continue
        cells = notebook.cells[above.start.cell if above else 0 : below.start.cell]
        work = [cell.index for cell in cells if cell.index in code and not code[cell.index].is_setup]
        if not work:
            continue
        first, last = (work[0] + 1, work[-1]) if above else (0, work[0])
        asked = [
            section
            for cell in notebook.cells[first : last + 1]
            if (section := _comment_prompt(cell, notebook.language))
        ]
        if len(asked) == 1 or not above:
            section = asked[-1] if asked else Section(LinePosition(work[0], 1), "unnumbered")
            found.append(replace(section, id=re.sub(r"[^/]*$", str(number), below.id, count=1)))
    return found


def programs(code: dict[int, CodeBlock]) -> list[Section]:
    """With no wording to go by, a cell starts a question unless it builds on the cells just above it."""
    found: list[Section] = []
    known: set[str] = set()
    for block in code.values():
        if block.only_imports or (not found and block.is_setup):
            continue
        if not found or not block.needs & known:
            found.append(Section(LinePosition(block.cell, 1), "unmarked"))
            known = set()
        known |= block.defines
    return found
