"""A gradebook: one SQLite file that holds any number of assignments."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from ...errors import UsageError
from ...rubric.model import Rubric
from .assignment import Assignment
from .database import Database
from .decisions import BY_RUBRIC
from .fingerprints import digest_of_tests
from .migration import upgrade

FILE_NAME = "gradebook.sqlite"


def default_gradebook(rubric: Rubric | None, submissions: Path) -> Path:
    """Beside the rubric or, with none, beside the class's folder or archive.

    In an nbgrader course it is at the top, because all that is in an assignment's folder goes to students.
    """
    if rubric and rubric.path and rubric.assignment:
        step = (rubric.path if rubric.path.is_dir() else rubric.path.parent).parent
        if step.name in ("source", "release"):
            return step.parent / FILE_NAME
    return (rubric.path if rubric and rubric.path else submissions.resolve()).parent / FILE_NAME


def assignment_name(gradebook: Path, rubric: Rubric | None, submissions: Path) -> str:
    """An assignment's usual name: where its rubric is, or with none its class, seen from the gradebook."""
    place = rubric.path if rubric and rubric.path else submissions.resolve()
    name = os.path.relpath(place.parent.resolve() / place.name, gradebook.resolve().parent)
    return name.encode(errors="replace").decode()


class Gradebook(AbstractContextManager["Gradebook"]):
    """Safe to use from several threads and several processes."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        self._database = Database(path, create=create, upgrade=upgrade)

    def names(self) -> list[str]:
        """Its assignments, the oldest first."""
        with self._database.reading() as sql:
            return [name for (name,) in sql.execute("SELECT name FROM assignments ORDER BY id")]

    def assignment(self, name: str | None = None) -> Assignment:
        """The one of that name or, without a name, the only one."""
        with self._database.reading() as sql:
            found = dict(sql.execute("SELECT name, id FROM assignments ORDER BY id"))
        if not found:
            raise UsageError(f"{self.path} holds no assignment yet. Grade a class first.")
        if name is None and len(found) == 1:
            [name] = found
        if name is None or name not in found:
            problem = "holds several assignments" if name is None else f"has no assignment '{name}'"
            raise UsageError(f"{self.path} {problem}. Choose one with --assignment: {', '.join(found)}.")
        return Assignment(self._database, found[name], name)

    def open(self, name: str, rubric: Rubric | None) -> Assignment:
        """Add the assignment, or give it this rubric. Every stored result is scored under it at once."""
        if rubric and any(map(self._database.is_at, rubric.files.values())):
            raise UsageError(f"{self.path} is among the rubric's `files`, which students read. Move it.")
        with self._database.writing() as sql:
            sql.execute(
                "INSERT OR IGNORE INTO assignments (name, tests, snapshot) VALUES (?, '', '')", [name]
            )
            assignment = self.assignment(name)
            assignment.set_rubric(rubric)
        return assignment

    def follow_rename(self, name: str, rubric: Rubric | None) -> str | None:
        """If `name` is new and a rubric file is gone, move that assignment here, with its marks.

        That is done only for the same tests. Returns what to tell the user, if anything.
        """
        with self._database.writing() as sql:
            if rubric is None or name in self.names():
                return None
            orphans = [each for each in map(self.assignment, self.names()) if self._has_lost_its_rubric(each)]
            same = [each for each in orphans if each.tests == digest_of_tests(rubric)]
            if len(same) == 1 and rubric.path and rubric.path.name == Path(name).name:
                sql.execute("UPDATE assignments SET name = ? WHERE id = ?", [name, same[0].key])
                return f"The rubric {same[0].name} is now {name}. Its results and marks moved with it."
            marked = ", ".join(
                each.name for each in orphans if any(action.by != BY_RUBRIC for action in each.log.actions())
            )
        if not marked:
            return None
        return (
            f"{name} is a new assignment. The gradebook has marks for {marked}, whose rubric is gone. "
            "If this is that rubric, give the file its old name again to get them back."
        )

    def _has_lost_its_rubric(self, assignment: Assignment) -> bool:
        rubric = assignment.rubric
        is_named_after_it = rubric and rubric.path and rubric.path.name == Path(assignment.name).name
        return bool(is_named_after_it) and not (self.path.resolve().parent / assignment.name).exists()

    def close(self) -> None:
        self._database.close()

    def __exit__(self, *_: object) -> None:
        self.close()


__all__ = [
    "Gradebook",
    "action_log",
    "answer_index",
    "assignment",
    "assignment_name",
    "database",
    "decisions",
    "default_gradebook",
    "final_result",
    "fingerprints",
    "lateness",
    "records",
    "remarks",
    "rulings",
    "standing_decisions",
]
