"""Looks inside numbered questions for a lesson that goes on, and for further tasks that have no label."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import replace

from ...analysis.vocabulary import sets_work
from .markers import LinePosition
from .sections import Section
from .steps import NotebookStep, find_users

_NARRATES = re.compile(r"\b(?:let's|we|I|instead|alternatively)\b", re.IGNORECASE)


def with_subtasks(sections: list[Section], steps: list[NotebookStep]) -> list[Section]:
    """`sections` all have their ids. A question with three separate tasks becomes 2.1, 2.2 and 2.3."""
    starts = [section.start for section in sections]
    inside: dict[int, list[NotebookStep]] = defaultdict(list)
    for step in steps:
        if step.texts and step.code:
            position = bisect_right(starts, LinePosition(step.texts[-1].cell + 1, 0)) - 1
            ends = starts[position + 1].cell if position + 1 < len(starts) else None
            if position >= 0 and sections[position].id and (ends is None or step.code[0].cell < ends):
                inside[position].append(step)
    if all(len(own) < 2 for own in inside.values()):
        return sections
    find_users(steps)
    ids = Counter(section.id for section in sections)
    stems = {section.id.rpartition(".")[0] for section in sections}
    found = []
    for position, section in enumerate(sections):
        may_divide = section.kind == "numbered" and ids[section.id] == 1 and section.id not in stems
        found += _divided(section, inside[position], may_divide=may_divide)
    return found


def _divided(section: Section, steps: list[NotebookStep], *, may_divide: bool) -> list[Section]:
    found, parts = [section], [0]
    last: NotebookStep | None = None  # The latest step of the answer.
    for step in steps:
        text = next((text for text in step.texts if text.asks), step.texts[0])
        start = LinePosition(text.cell, 1)
        if step.role == "given" and last and found[-1].id:
            found.append(Section(start, "interlude", line=text.first))
            parts.append(parts[-1])
        elif step.role == "task":
            is_new = may_divide and last is not None and _is_separate(step, last)
            if start > section.start and (is_new or not found[-1].id):
                found.append(Section(start, "unnumbered", section.id, line=text.first))
                parts.append(parts[-1] + is_new)
            last = last if all(block.is_setup for block in step.code) else step
    if not parts[-1]:
        return found
    return [
        replace(each, id=f"{section.id}.{part + 1}", whole=section.id) if each.id else each
        for each, part in zip(found, parts, strict=True)
    ]


def _is_separate(step: NotebookStep, above: NotebookStep) -> bool:
    """A task only finishes the one above if it alone uses what that made, or writes its function again."""
    is_set = any(text.looks_like_task or _is_order(text.source) for text in step.texts if text.asks)
    if not is_set and not step.markers:
        return False
    if any(block.functions & earlier.functions for block in step.code for earlier in above.code):
        return False
    return above.users != [step] and not all(block.is_setup for block in step.code)


def _is_order(text: str) -> bool:
    """As opposed to an instructor who talks the reader through a solution."""
    opening = re.split(r"(?<=[.?!])\s", text.strip(), maxsplit=1)[0]
    return sets_work(opening) and not _NARRATES.search(text)
