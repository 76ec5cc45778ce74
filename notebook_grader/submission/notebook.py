"""Reads a notebook's text, however it was saved. Damaged metadata is normal, so nothing is validated."""

import json
import re
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from ..errors import SubmissionError
from ..frozen import Same
from ..rubric.programs import LANGUAGES, language_of_file
from .model import Cell, Notebook, Submission

MAX_FILE_MB = 256
MAX_CELLS = 5_000
MAX_TEXT_LENGTH = 10_000_000
"""Characters in all cells together. Outputs and pasted images do not count."""

_MAX_VALUES = 20_000_000
_SLOW_TO_READ = 2**20
_KINDS: dict[str, Literal["code", "markdown"]] = {"code": "code", "markdown": "markdown"}
_LANGUAGES_OF_KERNELS = {
    "python": r"python.*|py\d*|pyspark.*|i?python\d*|xpython.*|pyodide|.*-py",
    "r": r"i?r[\d.]*|xr",
    "julia": r"julia.*",
    "bash": r"bash|sh",
    "c++": r"x?(cpp|c\+\+).*",
    "javascript": r"javascript|node.*",
    "octave": r"x?octave",
}
_PRINT_STATEMENT = re.compile(r"""^[ \t]*+print +[\w'"]""", re.MULTILINE)
_VERSION = re.compile(r"(\d)\.(\d\d?)")
_LONGEST_OUTPUT = 20_000
PASTED_IMAGE = re.compile(r"data:[\w/+.-]{1,60};base64,[\w+/=]+")
_NOT_NOTEBOOKS = {
    rb"\A\s*(?:\xef\xbb\xbf)?\s*\Z": "is empty. Save the notebook and hand it in again.",
    rb"\A\W{0,20}<(?i:!doctype|html|head|meta|\?xml)": (
        "is a web page, not a notebook. Download the notebook itself: on GitHub, the raw file."
    ),
    rb"\A%PDF": "is a PDF, not a notebook. Hand in the .ipynb file.",
    rb"\APK\x03\x04": "is a zip archive, not a notebook. Unpack it first.",
    rb"\Aversion https://git-lfs": "is a Git LFS pointer, not a notebook. Fetch it with `git lfs pull`.",
    rb"\n<{7} ": "has merge-conflict markers (<<<<<<<) in it. Resolve the conflict and save it again.",
}


def read_notebook(submission: Submission) -> Notebook:
    """Raises SubmissionError, with the cause, for what is no notebook or is past a limit."""
    name = submission.path
    if submission.is_program and (path := submission.notebook):
        only = Cell(index=0, kind="code", source=read_source(path, name))
        own = LANGUAGES[language_of_file(path.name) or "python"].name
        return Notebook(cells=(only,), language=own, metadata={"language": own})
    if submission.content is not None:
        return _from_content(Same(submission.content), name)
    path = submission.notebook
    if path is None or not path.is_file():
        raise SubmissionError(f"{name} is not there, or is not a file.")
    if (status := path.stat()).st_size > _SLOW_TO_READ:
        return _from_large_file(path, name, (status.st_ino, status.st_size, status.st_ctime_ns))
    return _from_bytes(_bytes(path, name), name)


# Several stages read a notebook in turn.
@lru_cache(maxsize=2)
def _from_content(content: Same[dict[str, Any]], name: str) -> Notebook:
    return _notebook(content.value, name)


@lru_cache(maxsize=4)
def _from_bytes(data: bytes, name: str) -> Notebook:
    return _notebook(_decoded(data, name), name)


@lru_cache(maxsize=4)
def _from_large_file(path: Path, name: str, _stamp: tuple[int, ...]) -> Notebook:
    """Most of it is outputs, which are not worth keeping or reading again."""
    return _notebook(_decoded(_bytes(path, name), name), name)


def _notebook(content: Any, name: str) -> Notebook:
    stored = stored_cells(content, name)
    if len(stored) > MAX_CELLS:
        raise SubmissionError(f"{name} has {len(stored):,} cells. The limit is {MAX_CELLS:,}.")
    cells = tuple(_cell(index, cell, name) for index, cell in enumerate(stored))
    if sum(len(cell.source) for cell in cells) > MAX_TEXT_LENGTH:
        raise SubmissionError(
            f"The cells of {name} hold more than the limit of {MAX_TEXT_LENGTH:,} characters. "
            "Move pasted data to a file."
        )
    metadata = _mapping(content.get("metadata"))
    kernel = _word(_mapping(metadata.get("kernelspec")).get("name"))
    language = _language(metadata, kernel)
    version = _VERSION.match(_word(_mapping(metadata.get("language_info")).get("version")) or "")
    python = (int(version[1]), int(version[2])) if version and language == "python" else None
    if language == "python" and not re.search(r"(?i)py(?:thon)?[-_ ]?[23]", kernel or ""):
        # Old files state no version, but their code shows it.
        is_old = "worksheets" in content and any(_PRINT_STATEMENT.search(c.source) for c in cells)
        kernel = "python2" if (python[0] == 2 if python else is_old) else kernel
    return Notebook(cells=cells, kernel=kernel, language=language, python=python, metadata=metadata)


def read_source(path: Path, name: str) -> str:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_TEXT_LENGTH + 1)
    except OSError as error:
        raise SubmissionError(f"{name} cannot be read: {error.strerror}.") from error
    if len(text) > MAX_TEXT_LENGTH:
        raise SubmissionError(f"{name} holds more than the limit of {MAX_TEXT_LENGTH:,} characters.")
    return text


def _bytes(path: Path, name: str) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_FILE_MB * 2**20:
            raise SubmissionError(
                f"{name} is {size / 2**20:,.0f} MB. The limit is {MAX_FILE_MB} MB: "
                "clear its outputs and save it again."
            )
        return path.read_bytes()
    except OSError as error:
        raise SubmissionError(f"{name} cannot be read: {error.strerror}.") from error


def _decoded(data: bytes, name: str) -> Any:
    # Each takes some 60 bytes of memory, however few it has in the file.
    if len(data) > _MAX_VALUES and sum(map(data.count, (b",", b"[", b"{"))) > _MAX_VALUES:
        raise SubmissionError(
            f"{name} holds more than the limit of {_MAX_VALUES:,} values: clear its outputs."
        )
    try:
        return json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        raise SubmissionError(f"{name} {_why_unreadable(data, error)}") from error


def _why_unreadable(data: bytes, error: Exception) -> str:
    for sign, cause in _NOT_NOTEBOOKS.items():
        if re.search(sign, data):
            return cause
    if isinstance(error, UnicodeDecodeError):
        return "is not UTF-8 text, as a notebook must be. Save it again from Jupyter."
    if not isinstance(error, json.JSONDecodeError):
        return "is not a notebook: its JSON is nested too deeply, or holds a number that is too long."
    if not error.doc.lstrip().startswith("{"):
        return "is not JSON, so it is not a notebook. A script cannot be renamed to .ipynb."
    if not error.doc.rstrip().endswith("}") or error.pos >= len(error.doc.rstrip()):
        return "is cut short: its JSON has no end. Save or upload it again."
    return f"is damaged: its JSON breaks at line {error.lineno}, column {error.colno} ({error.msg})."


def stored_text(lines: object) -> str:
    """A notebook file keeps a text whole, or as a list of its lines."""
    return "".join(line for line in (lines if isinstance(lines, list) else [lines]) if isinstance(line, str))


def stored_cells(content: Any, name: str) -> list[Any]:
    cells = _mapping(content).get("cells")
    if isinstance(cells, list):
        return cells
    if "worksheets" in _mapping(content):
        return _upgraded_cells(content, name)
    raise SubmissionError(f"{name} is JSON but not a notebook: it has no list of cells.")


def _upgraded_cells(content: dict[str, Any], name: str) -> list[Any]:
    """The cells of a notebook in format 2 or 3, as Jupyter would open them."""
    import nbformat  # It takes longer to import than a notebook takes to grade.

    try:
        cells = [cell for sheet in content["worksheets"] for cell in sheet["cells"]]
        # Tools that clear outputs may drop the key, which nbformat needs.
        whole = [{"outputs": [], **cell} if cell["cell_type"] == "code" else cell for cell in cells]
        text = json.dumps({**content, "worksheets": [{"cells": whole}]})
        upgraded = nbformat.convert(nbformat.reader.reads(text), 4).cells
        return [cell | {"id": None} for cell in map(dict, upgraded)]  # nbformat makes up random ones.
    except Exception as error:  # nbformat lets any error through for a damaged file.
        raise SubmissionError(
            f"{name} is in an old format and damaged. Save it again from Jupyter."
        ) from error


def _cell(index: int, stored: Any, name: str) -> Cell:
    kind = _word(_mapping(stored).get("cell_type"))
    if kind is None:
        raise SubmissionError(f"{name} is damaged: cell {index + 1} does not say if it is code or text.")
    kind = kind.lower()
    source = stored.get("source") or ""
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        source = "".join(source)
    if not isinstance(source, str):
        raise SubmissionError(f"{name} is damaged: the source of cell {index + 1} is not text.")
    source = source.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    # Half an emoji is valid in JSON, but can be written nowhere.
    source = source.encode(errors="replace").decode()
    if kind != "code":
        # Text that was pasted from a page brings spaces of its own.
        source = PASTED_IMAGE.sub("data:", source).replace("\u00a0", " ").replace("\u200b", "")
    has_outputs = isinstance(stored.get("outputs"), list)
    outputs = [_mapping(output) for output in stored["outputs"]] if has_outputs else []
    # Colab keeps outputs, but not always the count.
    has_run = has_outputs and bool(outputs or stored.get("execution_count"))
    failed = any(output.get("output_type") == "error" for output in outputs)
    return Cell(
        index=index,
        kind=_KINDS.get(kind, "raw"),
        source=source,
        id=_word(stored.get("id")),
        metadata=_mapping(stored.get("metadata")),
        ran_cleanly=has_run and not failed,
        failed=failed,
        saved="\n".join(map(_text_of, outputs))[:_LONGEST_OUTPUT],
    )


def _text_of(output: dict[str, Any]) -> str:
    text = output.get("text") or _mapping(output.get("data")).get("text/plain") or ""
    joined = "".join(map(str, text)) if isinstance(text, list) else str(text)
    return joined[:_LONGEST_OUTPUT].encode(errors="replace").decode()


def _language(metadata: dict[str, Any], kernel: str | None) -> str:
    stated = _word(_mapping(metadata.get("kernelspec")).get("language")) or _word(metadata.get("language"))
    last_run = _word(_mapping(metadata.get("language_info")).get("name"))
    # Colab leaves language_info behind when the kernel is changed, so a known kernel outranks it.
    for word in filter(None, (stated or kernel, last_run)):
        for language, pattern in _LANGUAGES_OF_KERNELS.items():
            if re.fullmatch(pattern, word.lower()):
                return language
        if word in (stated, last_run):
            return word.lower()
    return "python"


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _word(value: Any) -> str | None:
    return (value.strip() or None) if isinstance(value, str) else None
