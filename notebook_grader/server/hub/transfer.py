"""Gathers the files that a user sends to the service."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from pydantic import ValidationError

from ...course.gradebook.fingerprints import digest_of_tests
from ...errors import UsageError
from ...rubric.model import Rubric
from ...submission.files.selection import files_in
from ...web.hub_messages import (
    MAX_PUBLISHED_FILES,
    MAX_PUBLISHED_MB,
    MAX_SUBMITTED_FILES,
    Due,
    Publication,
    TooLargeError,
    Upload,
    UploadRules,
)
from ...web.problems import BadRequestError


def notebooks_in(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.glob("[!.]*.ipynb") if path.is_file())


def gather_work(folder: Path, notebook: str, outline: UploadRules) -> Upload:
    """The notebook, the handout's other notebooks, and the student's own files in the assignment's folder."""
    there = notebooks_in(folder)
    if notebook not in there:
        raise UsageError(f"There is no notebook {folder / notebook}. Fetch the assignment first.")
    # Where there are several, the grader tells them apart by content, so a renamed one must come too.
    notebooks = there if len(outline.notebooks) > 1 else [notebook]
    files = files_in(folder, None) | {name: folder / name for name in notebooks}
    for name in set(outline.course_files) - {notebook}:
        files.pop(name, None)
    _refuse_too_much(files.values(), MAX_SUBMITTED_FILES, outline.max_upload_mb)
    try:
        return Upload(notebook=notebook, files=_read(files))
    except ValidationError as error:
        raise BadRequestError(error) from None


def gather_publication(
    rubric: Rubric, handout: dict[str, bytes], due: Due | None, custom_files: Collection[str] = ()
) -> Publication:
    """The rubric's files and the handout. Paths stay relative, so the service reads the rubric as we did."""
    assert rubric.path
    path = rubric.path.parent.resolve() / rubric.path.name
    own = [] if path.is_dir() else [path]
    if path.suffix != ".zip":
        own += [path.parent / file.relative_to(rubric.path.parent) for file in rubric.files.values()]
        own += [rubric.solution] if rubric.solution else []
        own += [path.parent / rubric.handout_file] if rubric.handout_file else []
        own += [path.parent / other.name for other in rubric.other_solutions if other.question is None]
        own += _read_with_another_graders(path) if rubric.handouts else [path.with_name("setup.json")]
    top = Path(os.path.commonpath([path.parent.parent, *own]))
    source = {file.relative_to(top).as_posix(): file for file in own if file.is_file()}
    _refuse_too_much(source.values(), MAX_PUBLISHED_FILES, MAX_PUBLISHED_MB)
    try:
        return Publication(
            rubric=path.relative_to(top).as_posix(),
            tests=digest_of_tests(rubric),
            due=due,
            source=_read(source),
            handout=handout,
            custom_files=tuple(custom_files),
        )
    except ValidationError as error:
        raise BadRequestError(error) from None


def read_handout(folder: Path) -> dict[str, bytes]:
    """The files under a folder, without hidden ones and caches."""
    found = {file.relative_to(folder): file for file in sorted(folder.rglob("*")) if file.is_file()}
    files = {name.as_posix(): file for name, file in found.items() if not any(map(_is_litter, name.parts))}
    _refuse_too_much(files.values(), MAX_PUBLISHED_FILES, MAX_PUBLISHED_MB)
    return _read(files)


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name == "__pycache__"


def _read_with_another_graders(path: Path) -> list[Path]:
    """What the readers of nbgrader and Otter assignments look at."""
    home = path if path.is_dir() else path.parent
    course = home.parent.parent
    generated = [course / step / home.name for step in ("source_with_tests", "release")]
    # Otter's tests may be named by their own folder, and then the assignment's is the one above.
    homes = [home, home.parent] if home.name == "tests" else [home]
    found = [
        *(folder / name for folder in (*homes, *generated) for name in notebooks_in(folder)),
        *(folder / "nbgrader_config.py" for folder in (home, course)),
        *homes[-1].glob("tests/*.py"),
        homes[-1] / "otter_config.json",
    ]
    return [file for file in found if file.is_file()]


def _refuse_too_much(files: Collection[Path], most: int, most_mb: float) -> None:
    if len(files) > most:
        raise UsageError(f"There are {len(files):,} files to send, and the limit is {most:,}.")
    sizes = [(path.stat().st_size, path) for path in files]
    if sum(size for size, _ in sizes) > most_mb * 2**20:
        raise TooLargeError(most_mb, str(max(sizes)[1]))


def _read(files: Mapping[str, Path]) -> dict[str, bytes]:
    try:
        return {name: path.read_bytes() for name, path in files.items()}
    except OSError as error:
        raise UsageError(f"{error.filename} cannot be read: {error.strerror}.") from error
