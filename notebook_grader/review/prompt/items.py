"""One thing for the model to judge, as it will see it."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...scoring.findings import Evidence
from ...submission.model import Segment
from ..providers.base import compact
from .prompt_injection import steering_in
from .replies import ItemReply

MAX_ANSWER_CHARACTERS = 100_000


@dataclass(frozen=True)
class Charge:
    """A deduction that the model may choose."""

    text: str
    percent: float
    """Of the points that the item decides."""


@dataclass(frozen=True, eq=False)
class Item:
    reply: type[ItemReply]
    question: str | None
    task: dict[str, Any]
    """What came from the instructor."""
    work: dict[str, Any]
    """What came from the student."""
    tests: tuple[str, ...] = ()
    """The ids of the tests that it decides. Empty for a standard review."""
    private: bool = False
    """It shows a solution, a hidden test or other students' work, so students never read its reply."""
    hint: "Item | None" = None
    """The same without its secrets. If points are lost, the student's feedback is asked for with this."""
    figures: tuple[str, ...] = ()
    question_figures: tuple[str, ...] = ()
    expected_figures: tuple[str, ...] = ()
    examples: tuple[dict[str, Any], ...] = ()
    """Other students' answers, with a TA's marks."""
    charges: tuple[Charge, ...] = ()
    runs: tuple[Evidence, ...] = ()
    """The runs in `work`, which the model cites by number from 1."""
    code: tuple[Segment, ...] = field(default=(), repr=False)
    """The answer's cells. Where they stand in the notebook is no part of the item's content."""
    group: str | None = None
    """Equal for answers that deserve the same mark, where one verdict may serve them all."""
    repeat: int = 0
    """How many items just like it came before: two tests never share a result."""

    def digest(self) -> str:
        return self._digest([self.work, self.figures])

    def group_digest(self) -> str:
        return self._digest(self.group) if self.group else self.digest()

    def _digest(self, answer: object) -> str:
        targets = self.question_figures, self.expected_figures
        asked = [self.reply.__name__, self.task, targets, self.examples, self.private]
        return hashlib.sha256(compact([*asked, answer, self.repeat]).encode()).hexdigest()

    @property
    def images(self) -> tuple[str, ...]:
        return (*self.figures, *self.question_figures, *self.expected_figures)

    @property
    def prompt(self) -> str:
        return str(self.task.get("question") or self.work.get("question", ""))

    @property
    def text(self) -> str:
        """Everything of the student's that is sent."""
        return "\n".join(_strings(self.work))

    @property
    def steering(self) -> str | None:
        return steering_in(self.text)


def filled(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields that are not empty. The others would only cost tokens."""
    return {name: value for name, value in fields.items() if value}


def _strings(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for value in data.values() if isinstance(data, dict) else data:
            yield from _strings(value)
