"""A student's cells as a marker sees them. Of a notebook, only text and bitmaps get through."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal

from ...checks.reporting.evidence import shorten
from ...errors import SubmissionError
from ...frozen import Frozen
from ...locate.answers import locate
from ...rubric.model import Rubric
from ...scoring.result import QuestionResult
from ...submission.model import Submission
from ...submission.notebook import read_notebook, stored_cells, stored_text
from ..gradebook.records import Record

_LONGEST_SOURCE = 100_000
_LONGEST_OUTPUT = 10_000
_MOST_OUTPUTS = 50
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_BITMAPS = ("image/png", "image/jpeg", "image/gif")
_BASE64 = re.compile(r"[A-Za-z0-9+/]+=*")


class Output(Frozen):
    """As the student saved it, so it proves nothing."""

    kind: Literal["text", "error", "image", "left_out"]
    text: str = ""
    """For `left_out`, the media types that are never shown."""
    image: str | None = None
    """A data URL."""


class ShownCell(Frozen):
    index: int
    kind: Literal["code", "markdown", "raw"]
    source: str
    outputs: tuple[Output, ...]


class ShownWork(Frozen):
    cells: tuple[ShownCell, ...] = ()
    language: str = "python"
    excerpt: bool = False
    """These are only the cells of the answer and of its evidence."""


def shown_work(
    record: Record, content: dict[str, Any] | None, rubric: Rubric | None, scored: QuestionResult | None
) -> ShownWork:
    submission = Submission(
        student=record.entry.student,
        path=(scored and scored.notebook) or record.entry.path,
        content=content,
        pins=record.grading.pins if record.grading else {},
    )
    try:
        notebook = read_notebook(submission)
    except SubmissionError:
        return ShownWork()  # The result says why.
    wanted: set[int | None] = set()
    if scored and rubric:
        wanted.update(scored.cells)
        with suppress(SubmissionError):
            answer = locate(submission, rubric).answers.get(scored.id)
            wanted.update(answer.prose_cells if answer else ())
        if wanted:
            wanted.update(each.cell for each in scored.evidence)
    cells = tuple(
        ShownCell(
            index=cell.index,
            kind=cell.kind,
            source=shorten(cell.source, _LONGEST_SOURCE),
            outputs=tuple(_outputs(stored)),
        )
        for cell, stored in zip(notebook.cells, stored_cells(content, submission.path), strict=True)
        if not wanted or cell.index in wanted
    )
    return ShownWork(cells=cells, language=notebook.language, excerpt=len(cells) < len(notebook.cells))


def _outputs(cell: dict[str, Any]) -> Iterator[Output]:
    """A picture that was pasted into a written answer counts as one."""
    outputs, pasted = cell.get("outputs"), cell.get("attachments")
    found = outputs if isinstance(outputs, list) else []
    if isinstance(pasted, dict):
        found = [*found, *({"data": data} for data in pasted.values())]
    for output in found[:_MOST_OUTPUTS]:
        if isinstance(output, dict):
            yield _output(output)


def _output(output: dict[str, Any]) -> Output:
    if "ename" in output:
        return Output(kind="error", text=_text(f"{output['ename']}: {output.get('evalue', '')}"))
    data = output["data"] if isinstance(output.get("data"), dict) else {"text/plain": output.get("text")}
    for media in _BITMAPS:
        if _BASE64.fullmatch(encoded := "".join(stored_text(data.get(media)).split())):
            return Output(kind="image", image=f"data:{media};base64,{encoded}")
    if "text/plain" in data:
        return Output(kind="text", text=_text(data["text/plain"]))
    return Output(kind="left_out", text=_text(", ".join(data)))


def _text(lines: object) -> str:
    return (
        _COLOUR_CODE.sub("", shorten(stored_text(lines), _LONGEST_OUTPUT)).encode(errors="replace").decode()
    )
