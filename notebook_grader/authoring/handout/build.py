"""Goes down the solution and puts the handout together. Stored outputs and metadata never come along."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from ...analysis.comment_parser import code_of
from ...analysis.scopes import defined_names
from ...analysis.text_similarity import share_in
from ...analysis.vocabulary import is_demonstration, sets_work
from ...cancel import Cancel
from ...checks.check_runner import CheckRunner
from ...errors import RubricError, SubmissionError
from ...inputs.definitions import statements_of
from ...locate.answers import locate
from ...locate.outline.outline import outline
from ...rubric.model import Question, Rubric
from ...submission.model import Segment
from ...submission.notebook import read_notebook, stored_cells
from ..solution import as_submission
from .code import AnswerCode, Starter, Task, given_code, imported_names, private_statements
from .markers import starter_code
from .notebook import DraftCell, HandoutNotebook
from .pictures import attachments_of, with_pasted_pictures
from .staff_text import is_secret, public_text
from .stubs import GAP, empty_cell
from .targets import refers_to_target, target_cell
from .text import SolutionText, heading_of

_TOLD = 0.6
"""The share of a prompt's words that the notebook must have, or the prompt is added to it."""


def make_handout(rubric: Rubric, check_runner: CheckRunner, cancel: Cancel) -> HandoutNotebook:
    """The solution is run only if a question refers to its output."""
    if not rubric.solution:
        return _from_prompts(rubric)
    try:
        builder = _Builder(rubric, rubric.solution)
    except SubmissionError as error:
        raise RubricError(f"{rubric.solution}: the solution cannot be read. {error}") from error
    builder.build()
    if builder.targets:
        with check_runner.contexts(as_submission(rubric.solution), rubric, cancel) as contexts:
            execution = next(iter(contexts.values())).running
            execution.draws_figures.update(cell.question for cell, _ in builder.targets)
            execution.advance(len(execution.layout.segments))
        for cell, segments in builder.targets:
            made = target_cell([run for segment, run in execution.runs if segment in segments])
            cell.source, cell.attachments = made.source, made.attachments
    return builder.handout


def _from_prompts(rubric: Rubric) -> HandoutNotebook:
    handout = HandoutNotebook(rubric.kernel or "python3")
    handout.add(DraftCell("text", f"# {rubric.title}"))
    for question in rubric.questions:
        prompt = handout.prompts[question.id] = public_text(question.prompt)
        handout.add(DraftCell("text", f"{heading_of(question.id)}\n\n{prompt}".strip()))
        handout.add(DraftCell("gap", empty_cell("python"), question=question.id))
    return handout


class _Builder:
    def __init__(self, rubric: Rubric, path: Path) -> None:
        self._rubric = rubric
        self._notebook = read_notebook(as_submission(path))
        self._language = self._notebook.language
        self._segments = locate(as_submission(path), rubric).segments
        self._outline = outline(self._notebook, guess=False)
        self._stored = stored_cells(json.loads(path.read_bytes(), strict=False), path.name)
        answers = [segment for segment in self._segments if segment.question]
        marked = {each.question for each in answers if starter_code(each.source, self._language) is not None}
        self._is_marked = 2 * len(marked) > len({each.question for each in answers})
        self._owners = {segment: owner for segment in self._segments if (owner := self._owner(segment))}
        self._lines = {"".join(line.split()) for each in self._owners for line in each.source.split("\n")}
        schemes = (str(placed.test.parameters.get("mark_scheme", "")) for placed in rubric.tests)
        self._schemes = [part for scheme in schemes for part in scheme.split("\n\n") if len(part.split()) > 2]
        self.handout = HandoutNotebook(rubric.kernel or self._notebook.kernel or "python3", self._language)
        self.handout.prompts = {question.id: self._public(question.prompt) for question in rubric.questions}
        self.targets: list[tuple[DraftCell, list[Segment]]] = []
        """The cells that are to show output, each with the code that gives it."""
        self._unanswered = ""
        """The text since the last gap."""
        self._target: list[Segment] = []

    def build(self) -> None:
        texts = SolutionText(self._outline, self._rubric, self._public, self._is_marked).by_cell()
        starters = self._starters([cell for cells in texts.values() for cell in cells])
        waiting = {question.id: question for question in self._rubric.questions}
        for cell in self._notebook.cells:
            for text in texts[cell.index]:
                self._add_text(text)
            for segment in (segment for segment in self._segments if segment.cell == cell.index):
                if question := waiting.pop(self._owners.get(segment, ""), None):
                    self._add_prompt(question, cell.index)
                self._add_code(segment, starters[segment])
        answered = {name for segment in self._segments for name in segment.also}
        for question in waiting.values():
            if question.id not in self._outline.questions and question.id not in answered:
                self._unanswered = ""
                self._add_prompt(question, len(self._notebook.cells))
                self.handout.add(DraftCell("gap", empty_cell(self._language), question=question.id))
        self._finish(texts)

    def _public(self, text: str) -> str:
        return public_text(text, self._lines, self._schemes)

    def _owner(self, segment: Segment) -> str | None:
        """The question that the code answers, even one that the rubric leaves out. None for given code."""
        sections, index = self._outline.sections, segment.cell or 0
        if not code_of(segment.source, self._language):
            return None
        if len(self._rubric.questions) < 2:  # Such a rubric's tests own the set-up too, which students need.
            if sections and index < sections[0].start.cell:
                return self._if_secret(index)
            return segment.question or "all"
        if segment.question:
            return segment.question
        block = next(
            (b for b in self._outline.blocks if (b.cell, b.first_line) == (index, segment.first_line)), None
        )
        section = sections[block.section].id if block and block.section is not None else ""
        if section in self._outline.questions and block and not block.only_imports:
            return section
        is_later = bool(sections) and index > sections[0].start.cell
        is_worked = is_later and self._follows_task(index) and not (block and block.is_setup)
        return f"cell {index}" if is_worked and not self._is_needed(segment) else self._if_secret(index)

    def _follows_task(self, index: int) -> bool:
        """An ungraded exercise has an answer too. Where answers are marked, only the marks count."""
        above = self._notebook.cells[index - 1]
        last = above.source.strip().rpartition("\n\n")[2] if above.kind == "markdown" else ""
        return not self._is_marked and sets_work(last) and not is_demonstration(last)

    def _if_secret(self, index: int) -> str | None:
        return f"cell {index}" if is_secret(self._notebook.cells[index]) else None

    def _is_needed(self, segment: Segment) -> bool:
        """Whether a later answer uses what it defines."""
        later = self._segments[self._segments.index(segment) + 1 :]
        words = set(re.findall(r"\w+", "\n".join(each.source for each in later if each.question)))
        return any(defined_names(statement) & words for statement in statements_of([segment]))

    def _starters(self, texts: Sequence[DraftCell]) -> dict[Segment, Starter]:
        everything = "\n".join([*(cell.source for cell in texts), *self.handout.prompts.values()])
        outside = [segment for segment in self._segments if segment not in self._owners]
        private = private_statements(outside, list(self._owners), everything)
        if names := sorted(name for statement in private for name in defined_names(statement)):
            self.handout.notes.append(f"Left out, as only the solution uses them: `{'`, `'.join(names)}`.")
        found = {
            segment: Starter(given_code(segment, private, self._language))
            if code_of(segment.source, self._language)
            else Starter()
            for segment in outside
        }
        known = imported_names(statements_of(self._segments))
        for owner in dict.fromkeys(self._owners.values()):
            own = [segment for segment in self._owners if self._owners[segment] == owner]
            text = "\n\n".join(cell.source for cell in texts if cell.question == owner)
            task = self._task(
                owner, own, text or self.handout.prompts.get(owner) or everything * (owner == "all")
            )
            code = AnswerCode(own, task, known, self._language)
            found |= {segment: code.starter(segment) for segment in own}
        for segment, starter in found.items():
            is_hidden = is_secret(self._notebook.cells[segment.cell or 0])
            if is_hidden and starter.gap is None:
                found[segment] = Starter()
        return found

    def _task(self, owner: str, own: Sequence[Segment], text: str) -> Task:
        ids = {owner, *(name for segment in own for name in segment.also)}
        tests = [placed.test for placed in self._rubric.tests if placed.question in ids]
        results = [test.parameters for test in tests if test.type == "matches_result"]
        names = {name for question in self._rubric.questions if question.id in ids for name in question.names}
        examples = str([test.parameters.get("examples") for test in tests])
        arguments = {name for name in names if re.search(rf"[(,] ?{name}[,)]", examples)}
        return Task(
            text=text,
            names=frozenset(names - arguments),
            wants_imports=any(each.get("imports") for each in results),
            wants_results=bool(results) or any(test.type == "same_behaviour" for test in tests),
        )

    def _add_text(self, cell: DraftCell) -> None:
        stored, whole = self._stored[cell.origin], self._notebook.cells[cell.origin].source
        self._unanswered += f"\n\n{cell.source}" if cell.source else ""
        cell.source = with_pasted_pictures(cell.source, whole, stored)
        cell.attachments = attachments_of(cell.source, stored)
        self.handout.add(cell)

    def _add_prompt(self, question: Question, origin: int) -> None:
        """For a question whose text is only in the rubric."""
        prompt, text = self.handout.prompts[question.id], self._unanswered
        is_told = share_in(prompt, self.handout.text) >= _TOLD
        added = "\n\n".join(
            filter(None, ["" if text else heading_of(question.id), "" if is_told else prompt])
        )
        self._unanswered += added
        self.handout.add(DraftCell("text", added, origin, question.id))

    def _add_code(self, segment: Segment, starter: Starter) -> None:
        handout, origin, owner = self.handout, segment.cell or 0, self._owners.get(segment)
        if starter.gap is None:
            is_changed = starter.given != segment.source.strip() and code_of(segment.source, self._language)
            handout.add(
                DraftCell("given", starter.given, origin, owner, [segment.source] if is_changed else [])
            )
            self._target += [segment] if owner and not self._unanswered else []
            self._unanswered = self._unanswered if owner or not starter.given else ""
            return
        handout.add(DraftCell("given", starter.given, origin, owner))
        last = handout.cells[-1] if handout.cells else None
        if last and last.role == "gap" and last.question == owner:
            last.source = "\n\n".join(filter(None, [last.source, starter.gap]))
            last.answers.append(starter.answer)
        else:
            self._target = []
            if refers_to_target(self._unanswered):
                handout.cells.append(DraftCell("target", "", origin, owner))
                self.targets.append((handout.cells[-1], self._target))
            handout.add(DraftCell("gap", starter.gap, origin, owner, [starter.answer]))
        self._target.append(segment)
        self._unanswered = ""

    def _finish(self, texts: dict[int, list[DraftCell]]) -> None:
        empty = empty_cell(self._language)
        for cell in self.handout.cells:
            if cell.role == "gap" and GAP not in cell.source and empty not in cell.source:
                cell.source = f"{cell.source}\n\n{empty}".lstrip("\n")
        lost = [
            str(cell.index + 1)
            for cell in self._notebook.cells
            if cell.kind == "markdown"
            and cell.source.strip()
            and not any(each.source for each in texts[cell.index])
        ]
        if lost:
            listed = ", ".join(lost[:20]) + ", …" * (len(lost) > 20)
            self.handout.notes.append(f"Text cells left out as answers or as notes for staff: {listed}.")
