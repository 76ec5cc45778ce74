"""A student's code, text and runs as the model reads them: short, and without the student's name."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import groupby
from typing import Any

from ...checks.reporting.evidence import shorten
from ...rubric.model import Rubric
from ...scoring.findings import Evidence
from ...submission.comments import without_comments
from ...submission.model import Segment, Submission
from .items import MAX_ANSWER_CHARACTERS, filled
from .redact import Redactor

_MOST_INPUTS = 30
_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]{6,}")
_WORD = re.compile(r"[^\W\d]{2}")


class WorkText:
    def __init__(self, submission: Submission, rubric: Rubric, language: str) -> None:
        self._language = language
        self._redactor = Redactor(submission, rubric)

    def code(self, segments: Iterable[Segment], *, comments: bool = False) -> str:
        """The student's cells alone: code that the instructor put in may be a hidden test."""
        sources = (segment.source for segment in segments if segment.cell is not None)
        text = "\n".join(s if comments else without_comments(s, self._language) for s in sources)
        lines = (line.rstrip() for line in text.split("\n"))
        return _redacted("\n".join(line for line in lines if line not in ("", '""')), self._redactor.code)

    def prose(self, text: str) -> str:
        return _redacted(text, self._redactor.prose)

    def output(self, text: str | None, limit: int, usual: Collection[str] = ()) -> str:
        # Memory addresses differ from run to run, and would make every such answer new to the cache.
        return excerpt(self._redactor.code(_ADDRESS.sub("", text or "")).strip(), limit, usual)

    def run(
        self, number: int, run: Evidence, code: Sequence[Segment], limit: int, usual: Collection[str] = ()
    ) -> dict[str, Any]:
        """`expected` is left out, because it can come from the solution."""
        shown = {
            "run": number,
            "inputs": [shorten(self._redactor.code(answer), 100) for answer in run.inputs[:_MOST_INPUTS]],
            "prompts": self._prompts(run),
            "call": self.output(run.call, 200),
            "output": self.output(run.output, limit, usual),
            "returned": self.output(run.got, limit),
            "error": self.output(": ".join(filter(None, (run.error, run.message))), 200),
            "at": self._line(run, code),
            "waits_for_input": run.out_of_inputs,
        }
        return filled(shown)

    def runs(self, runs: Sequence[Evidence], code: Sequence[Segment], limit: int) -> list[dict[str, Any]]:
        """Numbered from 1. Prompts, and lines that every run prints, are given in full only at first."""
        printed = [set(self.output(run.output, len(run.output)).split("\n")) for run in runs if not run.error]
        usual = set.intersection(*printed) if printed else set()
        shown: list[dict[str, Any]] = []
        for number, run in enumerate(runs, 1):
            known = {prompt for each in shown for prompt in each.get("prompts", ())}
            shown.append(self.run(number, run, code, limit, usual if shown else ()))
            if known.issuperset(shown[-1].get("prompts", ())):
                shown[-1].pop("prompts", None)
        return shown

    def _prompts(self, run: Evidence) -> list[str]:
        """What each input answered. Only where words were typed, as those may not be what was asked for."""
        if not any(map(_WORD.search, run.inputs)):
            return []
        asked = [turn.output.strip().rpartition("\n")[2] for turn in run.dialogue if turn.typed is not None]
        return [self.output(prompt, 60) for prompt in asked[:_MOST_INPUTS]]

    def _line(self, run: Evidence, code: Sequence[Segment]) -> str:
        """The text of the line that crashed. Unlike its number, it survives an edit to a comment."""
        for segment in code:
            if run.error and run.line and segment.cell is not None and segment.cell == run.cell:
                lines = without_comments(segment.source, self._language).split("\n")
                if 0 <= run.line - segment.first_line < len(lines):
                    return self.output(lines[run.line - segment.first_line], 120)
        return ""


def excerpt(text: str, limit: int, usual: Collection[str] = ()) -> str:
    """Cut the text to the limit. The `usual` lines, such as a menu that every run prints, go first."""
    if len(text) > limit:
        stretches = groupby(filter(str.strip, text.split("\n")), key=lambda line: line in usual)
        kept = "\n".join(" … " if is_usual else "\n".join(lines) for is_usual, lines in stretches)
        text = kept if kept.strip(" …") else text
    return shorten(text, limit)


def _redacted(text: str, redact: Callable[[str], str]) -> str:
    """Text past the limit is never sent, so only enough is kept to show that it is past it."""
    return "?" * (MAX_ANSWER_CHARACTERS + 1) if len(text) > MAX_ANSWER_CHARACTERS else redact(text)
