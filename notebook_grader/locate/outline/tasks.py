"""Finds the tasks that have no label: all those of a notebook, or the further ones under a label."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ...analysis import vocabulary
from ...analysis.code_blocks import CodeBlock
from ...analysis.text_similarity import stems
from .markers import LinePosition
from .sections import Section
from .steps import NotebookStep, StepText

_RECENT = 20
"""The steps of an answer that a new one is compared with."""
_CAPTION = 4
"""The most telling words of a text such as `Using recursion`."""
_NARRATES = re.compile(r"\b(?:let's|we|I|instead|alternatively)\b", re.IGNORECASE)
"""An instructor who talks the reader through a solution sets no task."""
_QUOTES_CODE = re.compile(
    r"\b(?:as|of|from|rewrite|convert|debug|fix) the (?:following (?:code|function|program|loop)"
    r"|(?:code|function|program|loop) (?:in the cell )?below)|\b(?:rewrite|convert) th(?:e|is) function",
    re.IGNORECASE,
)


def unlabelled_tasks(steps: list[NotebookStep]) -> list[Section]:
    """For a notebook with no labels. A text starts a question if it asks, or if its code starts afresh."""
    mostly_tasks = 2 * sum(step.role == "task" for step in steps) > sum(bool(step.code) for step in steps)
    found: list[Section] = []
    answer: list[NotebookStep] = []
    for step in steps:
        if (
            not found
            and step.code
            and step.code[0].only_imports
            and not (step.texts[-1:] and step.texts[-1].asks and _works(step))
        ):
            continue  # The notebook's title, or the order to import, above its imports.
        written, texts = _answered_in_prose(step)
        found += written
        if text := _opener(step, texts):
            is_free = not _builds_on(step, answer)
            levels = [each.line.level for each in found[-2:] if each.line and each.kind != "interlude"]
            is_peer = text.first.level and levels == [text.first.level] * 2
            is_data = mostly_tasks and is_free and step.users and not is_peer and not step.functions
            if step.role == "given" or (is_data and step.role != "task"):
                found += [_section(texts[0], is_task=False)] if found else []
                answer = []
                continue
            starts_afresh = _works(step) and (is_free or text.first.style != "text")
            is_caption = step.role != "task" or len(stems(text.source)) <= _CAPTION
            is_caption |= text.first.style == "comment" and not (step.functions or text.has_box)
            if (step.role == "task" or starts_afresh) and not (is_caption and _goes_on(step, answer)):
                found.append(_section(text))
                answer = []
        answer = [*answer[-_RECENT:], step] if found and found[-1].kind != "interlude" else []
    questions = sum(section.kind != "interlude" for section in found)
    sets_work = any(vocabulary.sets_work(text.source) for step in steps for text in step.texts if text.asks)
    return found if questions > 1 or (questions and sets_work) else []


def with_further_tasks(heads: list[Section], steps: list[NotebookStep]) -> list[Section]:
    """A question with three separate tasks becomes 2.1, 2.2 and 2.3. `heads` have their ids."""
    under: dict[Section | None, list[NotebookStep]] = {}
    current = None
    for step in steps:
        current = step.head or current
        under.setdefault(current, []).append(step)
    preamble = [block for step in under.get(None, ()) for block in step.code if not block.is_setup]
    found = []
    if preamble and heads[0].path == (2,):  # The work above question 2 is question 1.
        found.append(Section(LinePosition(preamble[0].cell, 1), "unnumbered", _numbered(heads[0], 1)))
    else:
        marked = (
            text
            for step in under.get(None, ())
            for text in step.texts
            if text.has_box or (text is step.texts[-1] and step.markers and step.role == "task")
        )
        found += [replace(_section(text), id=f"task-{n}") for n, text in enumerate(marked, 1)]
    ids = Counter(name for head in heads for name in (head.id, head.id.rpartition(".")[0]))
    is_lesson = any(not block.functions for block in preamble)
    for head, below in zip(heads, [*heads[1:], None], strict=True):
        further = list(_further(head, under[head], is_lesson=is_lesson)) if head.id and head in under else []
        found += _named(head, further, below, may_divide=ids[head.id] == 1)
    return found


def _further(head: Section, steps: list[NotebookStep], *, is_lesson: bool) -> Iterator[Section]:
    """The sections after a label's own. A part has `whole`, and the way back from given code has the id."""
    first, *rest = steps
    answer, is_paused = [first] * _works(first), False
    if rest and answer and first.code[0].cell > head.start.cell and _sets_the_scene(first, rest[0]):
        yield Section(LinePosition(first.code[0].cell, 1), "interlude")
        answer, is_paused = [], True
    elif first.code[1:] and first.code[0].cell > head.start.cell and _quotes_code(first):
        yield Section(LinePosition(first.code[0].cell, 1), "interlude")
        yield Section(LinePosition(first.code[1].cell, 1), "unnumbered", head.id)
    is_theory = not first.has_place and head.line and vocabulary.asks_for_prose(head.line.text)
    for step in filter(_works, rest):
        text, answer = _opener(step, step.texts), answer[-_RECENT:]
        is_peer = text and head.line and 0 < text.first.level <= head.line.level
        if not text:
            answer += [step] * (not is_paused)
        elif is_lesson if is_peer else step.role == "given" and answer:
            yield _section(step.texts[0], is_task=False)
            is_paused = True
        elif (is_peer or is_theory) and (
            step.role == "task" or not (_builds_on(step, answer) or _goes_on(step, answer))
        ):
            yield _section(text)
            answer, is_paused = [step], False
        elif answer and _is_separate(step, answer):
            yield replace(_section(text), whole=head.id)
            answer, is_paused = [step], False
        elif step.role == "task" or not is_paused:
            yield from [replace(_section(text), id=head.id)] * is_paused
            answer, is_paused = [*answer, step], False


def _sets_the_scene(step: NotebookStep, below: NotebookStep) -> bool:
    """Whether it only demonstrates something, or makes the data for the task below."""
    is_data = step.is_setup or (below in step.users and all(block.only_assigns for block in step.code))
    return below.role == "task" and (step.role == "given" or (step.role == "other" and is_data))


def _quotes_code(step: NotebookStep) -> bool:
    """Whether its first cell is code that the text tells to write anew, as the next cell does."""
    first, second = step.code[:2]
    is_redone = first.defines & second.defines and not first.defines & second.needs
    return bool(is_redone) and any(_QUOTES_CODE.search(text.source[:4000]) for text in step.texts)


def _named(
    head: Section, further: list[Section], below: Section | None, *, may_divide: bool
) -> list[Section]:
    """Between 3 and 5, the one task without a number is 4."""
    new = [each for each in further if each.kind != "interlude" and not each.id]
    number = head.path[0] if head.path else None
    if isinstance(number, int) and below and below.path == (number + len(new) + 1,):
        names = [_numbered(below, number + at) for at, _ in enumerate(new, 1)]
        whole = ""
    else:
        parts = next((at for at, each in enumerate(new) if not each.whole), len(new))
        whole = head.id if parts and may_divide else ""
        names = [f"{whole}.{at + 2}" if whole else head.id for at in range(parts)] + [""] * (len(new) - parts)
    found = [replace(head, id=f"{whole}.1", whole=whole) if whole else head]
    name = found[0].id
    for each in further:
        name = name if each.kind == "interlude" or each.id else names.pop(0)
        found.append(each if each.kind == "interlude" else replace(each, id=name, whole=whole * bool(name)))
    return found


def _numbered(sibling: Section, number: int) -> str:
    return re.sub(r"[^/]*$", str(number), sibling.id, count=1)


def _is_separate(step: NotebookStep, answer: list[NotebookStep]) -> bool:
    """Whether a step under a label is a further task, and no part of the answer so far."""
    above = answer[-1]
    sentences = [each for text in step.texts for each in re.split(r"(?<=[.?!])\s", text.source[:4000])]
    told = [each for each in sentences if not _NARRATES.search(each)]
    if step.functions and any(map(vocabulary.CODING_TASK.match, told)):
        return all(step.functions.isdisjoint(each.functions) for each in answer)
    is_prepared = above.users == [step] or (step in above.users and above.is_setup)
    if _goes_on(step, answer) or (is_prepared and not any(b.shows for each in answer for b in each.code)):
        return False
    if step.role == "task" and (step.markers or any(text.looks_like_task for text in step.texts)):
        return True
    # In any language, a function or a program of its own answers its text, unless that is a mere caption.
    if step.functions:
        return len(stems(" ".join(sentences))) > _CAPTION and any(each.functions for each in answer)
    is_program = "input" in step.code[0].words and not _builds_on(step, answer)
    is_ordered = step.role == "task" and any(map(vocabulary.is_task, told))
    return is_ordered or (is_program and len(stems(" ".join(told))) > _CAPTION)


def _goes_on(step: NotebookStep, answer: list[NotebookStep]) -> bool:
    """Whether it tries out the answer's function, or writes it in another way, as `gcd_fast` does `gcd`."""
    names = tuple(name for each in answer for name in each.functions)
    if step.functions:
        return any(name.startswith(names) for name in step.functions)
    return bool(names) and _builds_on(step, answer)


def _works(step: NotebookStep) -> bool:
    return not all(block.only_imports for block in step.code)


def _builds_on(step: NotebookStep, answer: Sequence[NotebookStep]) -> bool:
    """Whether its first work needs what the answer defines. Data for a trial call may come before that."""
    defined = {name for each in answer for block in each.code for name in block.defines}
    for block in step.code:
        if block.needs & defined or not block.is_setup:
            return bool(block.needs & defined)
        defined -= block.defines
    return False


def _section(text: StepText, *, is_task: bool = True) -> Section:
    start = LinePosition(text.first.place.cell, 1)
    return Section(start, "unnumbered" if is_task else "interlude", line=text.first)


def _opener(step: NotebookStep, texts: list[StepText]) -> StepText | None:
    """The text that would start its question: the first that asks, or the title just above it."""
    texts = [text for text in texts if not text.carries_on]
    if texts and texts[-1].first.style == "comment" and step.code:
        return texts[-1]
    first = next((at for at, text in enumerate(texts) if text.asks), None)
    if first is None:
        titles = [text for text in texts if text.first.style != "text" and not step.markers]
        return (titles or texts)[-1] if texts else None
    return texts[first - (first > 0 and texts[first - 1].first.style != "text")]


def _answered_in_prose(step: NotebookStep) -> tuple[list[Section], list[StepText]]:
    """The questions among a step's texts that the next text answers, and the texts after those."""
    found, rest = [], 0
    for position, (text, below) in enumerate(pairwise(step.texts)):
        introduces_code = step.has_place and below is step.texts[-1]
        if text.asks and vocabulary.asks_for_prose(text.source) and not below.asks and not introduces_code:
            found.append(_section(text))
            rest = position + 2
    return found, step.texts[rest:]


def programs(code: dict[int, CodeBlock]) -> list[Section]:
    """With no wording to go by, a cell starts a question unless it builds on the cells just above it.

    A new function starts one too, once those have shown their result.
    """
    found: list[Section] = []
    known: set[str] = set()
    is_shown = False
    for block in code.values():
        if block.only_imports or (not found and block.is_setup):
            continue
        if not found or not block.needs & known or (is_shown and block.functions - known):
            found.append(Section(LinePosition(block.cell, 1), "unmarked"))
            known, is_shown = set(), False
        known |= block.defines
        is_shown |= block.shows
    return found
