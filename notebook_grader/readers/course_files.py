"""The files that a rubric names. Student code can read those under `files`, so no secret may be there."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..errors import RubricError, SubmissionError
from ..relative_paths import UnsafePathError, safe_relative_path
from ..rubric.model import OtherSolution
from ..submission.files.private import is_graders_file
from ..submission.model import Notebook, Submission
from ..submission.notebook import read_notebook
from .document import ListNode, Node, RubricSyntaxError, ScalarNode

MAX_FILES = 100_000


def solution_file(folder: Path, name: Node | None) -> Path | None:
    if not isinstance(name, ScalarNode):
        return None
    path = folder / name.replace("\\", "/")
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long.)
        raise RubricSyntaxError(name.line, f"`solution`: there is no file {name} beside the rubric")
    return path.resolve()


def handout_file(folder: Path, name: Node | None) -> str | None:
    return _notebook_in(folder, name, "handout", name.line)[0] if isinstance(name, ScalarNode) else None


def other_solution(folder: Path, name: str, line: int) -> OtherSolution:
    relative, notebook = _notebook_in(folder, name, "other_solutions", line)
    return OtherSolution(name=relative, cells=tuple((c.kind, c.source) for c in notebook.cells))


def _notebook_in(folder: Path, name: str, key: str, line: int) -> tuple[str, Notebook]:
    try:
        relative = safe_relative_path(name)
        return relative.as_posix(), read_notebook(
            Submission(student="", path=name, notebook=folder / relative)
        )
    except UnsafePathError:
        raise RubricSyntaxError(line, f"`{key}`: move {name} into the rubric's folder") from None
    except SubmissionError as error:
        raise RubricSyntaxError(line, f"`{key}`: {error}") from None


def course_files(rubric: Path, solution: Path | None, names: Node | None) -> dict[str, Path]:
    """Resolves the rubric's `files` to paths, keyed by their path relative to the rubric."""
    folder = rubric.parent
    secrets = [path for path in (rubric, solution) if path]
    files = {}
    if not isinstance(names, ListNode):
        return {}
    for name in names:
        assert isinstance(name, ScalarNode)
        try:
            for path in _files_for(name, folder, secrets):
                files[path.relative_to(folder).as_posix()] = path
                if len(files) > MAX_FILES:
                    raise RubricSyntaxError(name.line, f"`files`: name at most {MAX_FILES:,} files")
        except (OSError, ValueError) as error:
            raise RubricSyntaxError(name.line, f"`files`: {name[:200]} cannot be read: {error}") from None
    return files


def shared_files(folder: Path, secrets: list[Path]) -> dict[str, Path]:
    """Lists the files in a folder that student code may be given."""
    found = [file for file in islice(_files_under(folder), MAX_FILES + 1) if _may_be_shared(file, secrets)]
    if len(found) > MAX_FILES:
        raise RubricError(f"{folder}: keep at most {MAX_FILES:,} files in it")
    return {file.relative_to(folder).as_posix(): file for file in found}


def _files_for(name: ScalarNode, folder: Path, secrets: list[Path]) -> Iterator[Path]:
    try:
        relative = safe_relative_path(name)
    except UnsafePathError:
        advice = (
            f"move {name} into the rubric's folder or, to read it where it is, list it under `allow: read`"
        )
        raise RubricSyntaxError(name.line, f"`files`: {advice}") from None
    path = folder / relative
    if path.is_dir() and folder.resolve().is_relative_to(path.resolve()):
        raise RubricSyntaxError(
            name.line, f"`files`: {name} holds the rubric itself: name the data files or their folder"
        )
    if path.is_file():
        if any(map(path.samefile, secrets)):
            raise RubricSyntaxError(
                name.line, f"`files`: remove {name}, which student code must not be able to read"
            )
        yield path
        return
    matches = [path] if path.is_dir() else sorted(folder.glob(str(relative)))
    if not matches:
        raise RubricSyntaxError(name.line, f"`files`: there is no {name} beside the rubric")
    for match in matches:
        if match == path or not any(part.startswith(".") for part in match.relative_to(folder).parts):
            yield from (file for file in _files_under(match) if _may_be_shared(file, secrets))


def _files_under(path: Path) -> Iterator[Path]:
    yield path
    for parent, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _may_be_shared(path: Path, secrets: list[Path]) -> bool:
    """Rules out notebooks, gradebooks, and exports of the rubric or solution, unless named one by one."""
    real = path.resolve()
    private = real.suffix.lower() == ".ipynb" or real.name.startswith(("gradebook.", ".env"))
    exported = any(real.with_suffix("") == secret.with_suffix("") for secret in secrets)
    is_copy = exported and real.suffix.lower() in (".py", ".html", ".pdf", ".md", ".bak")
    if not path.is_file() or private or is_copy:
        return False
    return not any(map(path.samefile, secrets)) and not is_graders_file(path)
