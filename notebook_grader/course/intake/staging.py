"""Unpacks and gathers a class's files in a temporary folder, and remembers where each came from."""

import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...rubric.model import Rubric
from ...submission.program import is_source, takes_programs
from .archive import MAX_GB, RefusedArchiveError, UnpackLimit, free_path, is_junk, unpack

MAX_NESTING = 4
"""Zips in zips, the outermost included."""

_NOTEBOOK = re.compile(r"(.*)\.ipynb(?: ?\(\d+\)|\.json|\.txt)*", re.IGNORECASE | re.DOTALL)
_NOTEBOOK_START = re.compile(rb'\W{0,9}\{.*"(cell_type|nbformat)"\s*:', re.DOTALL)
_WORDS_FOR_WORK = re.compile(
    r"(?:(?:hw|homework|assignment|lab|ps|problem|exercise|project|notebook|main|answers?|solutions?"
    r"|untitled|draft|scratch|final|old|new|copy|backup|v)[\W\d_]*+)++",
    re.IGNORECASE,
)
_NOT_WORK = re.compile(r"rubric\.(ya?ml|json)|gradebook\.(sqlite|db).*", re.IGNORECASE)


def name_of(path: Path) -> str:
    """Returns the name with accents composed, since macOS stores a letter and its accent apart."""
    return unicodedata.normalize("NFC", path.name)


def stem_of(path: Path) -> str:
    if named := _NOTEBOOK.fullmatch(name_of(path)):
        return named[1]
    return name_of(path) if path.is_dir() else Path(name_of(path)).stem


def names_nobody(stem: str) -> bool:
    """Whether a name is made of words for homework, as `hw1 final` is, and so is no student's."""
    return bool(_WORDS_FOR_WORK.fullmatch(stem))


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def is_notebook(path: Path) -> bool:
    """Browsers and mail programs change the ending, so other text files are judged by how they start."""
    if _NOTEBOOK.fullmatch(path.name):
        return not path.is_dir()
    if path.suffix.lower() not in ("", ".json", ".txt", ".ipnyb", ".ipyn") or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            start = file.read(2000)
    except OSError:
        return False
    return bool(_NOTEBOOK_START.match(start))


class StagingArea:
    def __init__(self, scratch: Path, rubric: Rubric | None) -> None:
        self.rubric = rubric
        self._takes_programs = takes_programs(rubric)
        self._damaged: set[Path] = set()
        self._scratch = scratch
        self._sources: dict[Path, Path] = {}
        self._unpacked: dict[Path, Path] = {}
        self._listed: dict[Path, list[Path]] = {}
        self._allowances: dict[Path, UnpackLimit] = {}
        self._room = MAX_GB * 2**30
        secrets = (rubric.path, rubric.solution) if rubric else ()
        self._secrets = {path.resolve() for path in secrets if path}

    def shown(self, path: Path) -> Path:
        """Returns the path as the user knows it, such as `class.zip/ada.zip/hw.ipynb`."""
        if not self._sources:
            return path
        for place in (path, *path.parents):
            if place in self._sources:
                return self.shown(self._sources[place]) / path.relative_to(place)
        return path

    def entries(self, folder: Path) -> list[Path]:
        """Lists a folder, without what systems and editors leave behind and without the course's files."""
        if folder not in self._listed:
            found = sorted(path.name for path in folder.iterdir())
            names = [name for name in found if not is_junk(name) and not _NOT_WORK.fullmatch(name)]
            secrets = {
                path.name for path in self._secrets if path.name in names and path.parent == folder.resolve()
            }
            self._listed[folder] = [folder / name for name in names if name not in secrets]
        return list(self._listed[folder])

    def damage_among(self, files: Iterable[Path]) -> str | None:
        broken = self._damaged.intersection(files)
        return f"{self.shown(min(broken))} is damaged in the zip. Get it again." if broken else None

    def is_program(self, name: str) -> bool:
        """Whether this is a source file, and the rubric can grade those."""
        return self._takes_programs and is_source(name)

    def is_secret(self, path: Path) -> bool:
        return path.resolve() in self._secrets

    def unpack(self, archive: Path) -> Path:
        if archive in self._unpacked:
            return self._unpacked[archive]
        shown, outer = str(self.shown(archive)), list(self._archives_around(archive))
        if len(outer) >= MAX_NESTING:
            raise RefusedArchiveError(f"{shown} is past the limit of {MAX_NESTING} zips inside each other.")
        # Each zip in the class's has its own allowance, so one student cannot use up another's.
        owner = [archive, *outer][-2:][0]
        allowance = self._allowances.setdefault(owner, UnpackLimit.of(owner))
        folder = self._new_folder()
        self._sources[folder] = archive
        size, damaged = unpack(archive, shown, folder, allowance, self._room)
        self._room -= size
        self._damaged.update(damaged)
        self._unpacked[archive] = folder
        return folder

    def gather(self, files: Sequence[tuple[str, Path]]) -> Path:
        """Copies one student's files into a new folder, under the names that the student gave them."""
        folder = self._new_folder()
        for name, path in files:
            copy = free_path(folder / (name if name.strip(".") else path.name))
            if path.is_dir() and not path.is_symlink():  # A TA has unpacked a student's zip.
                shutil.copytree(path, copy, symlinks=True)
            else:
                shutil.copy2(path, copy, follow_symlinks=False)
            self._sources[copy] = path
            if path in self._damaged:
                self._damaged.add(copy)
        return folder

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def _archives_around(self, path: Path) -> Iterator[Path]:
        """Yields the zips that a path came out of, the innermost first."""
        for place in (path, *path.parents):
            if source := self._sources.get(place):
                if place != path:
                    yield source
                yield from self._archives_around(source)
                return
