"""A class, for reading in a terminal: the run's progress, and where the class stands."""

import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

import click

from ..course.gradebook.assignment import Assignment
from ..course.gradebook.lateness import lateness_notes
from ..course.gradebook.records import Row
from ..course.marking.statistics import statistics_of, widely_lost

if TYPE_CHECKING:
    from rich.progress import Progress as Bar
    from rich.text import Text

    from ..course.grading.class_run import ClassProgress

_ALL_LISTED_UP_TO = 40
_FLAGS_SHOWN = 3


class ProgressBar(AbstractContextManager["ProgressBar"]):
    """On stderr, and only on a terminal."""

    def __init__(self, *, wanted: bool) -> None:
        self._wanted = wanted and sys.stderr.isatty()
        self._bar: Bar | None = None

    def show(self, progress: "ClassProgress") -> None:
        if not self._wanted:
            return
        if self._bar is None:
            from rich import progress as parts
            from rich.console import Console

            self._bar = parts.Progress(
                parts.BarColumn(),
                parts.MofNCompleteColumn(),
                parts.TimeRemainingColumn(),
                parts.TextColumn("{task.description}"),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                refresh_per_second=4,
            )
            self._bar.add_task("", total=progress.total)
            self._bar.start()
        failed = f"{progress.failed} failed  " if progress.failed else ""
        spent = f"${progress.usage.cost_usd:.2f} spent" if progress.usage.cost_usd else ""
        self._bar.update(self._bar.task_ids[0], completed=progress.done, description=failed + spent)

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()


def print_opening(progress: "ClassProgress", skipped: Sequence[str]) -> None:
    """Say on stderr what a run leaves out and what it may cost, before anything is run."""
    lines = [f"Not taken for submissions: {', '.join(skipped)}"] if skipped else []
    lines += progress.notes
    if progress.estimate:
        lines.append(str(progress.estimate))
    for line in lines:
        from .report import plain

        click.echo(plain(line).plain, err=True)


def print_summary(
    assignment: Assignment, students: Collection[str], progress: "ClassProgress", *, student_view: bool
) -> None:
    from .report import describe_usage, plain

    everyone = assignment.rows()
    rows = [row for row in everyone if row.student in students]
    if student_view:
        rows = [row.model_copy(update={"flags": ()}) for row in rows]
    is_small = len(rows) <= _ALL_LISTED_UP_TO
    lines = [*student_lines([row for row in rows if is_small or row.status == "failed"]), plain("")]
    lines += overview(assignment, rows)
    if progress.unchanged:
        lines.append(plain(f"Unchanged, so not run again: {progress.unchanged:,}", "dim"))
    if others := len(everyone) - len(rows):
        lines.append(plain(f"Also in this assignment, from earlier runs: {others:,}", "yellow"))
    if progress.usage.requests:
        lines.append(plain(describe_usage(progress.usage), "dim"))
    print_lines(lines)


def print_lines(lines: "Sequence[Text]") -> None:
    from rich.console import Console
    from rich.text import Text

    Console(highlight=False).print(Text("\n").join(lines), soft_wrap=True)


def student_lines(rows: Sequence[Row]) -> "Iterator[Text]":
    from rich.cells import cell_len

    from .report import marks, plain

    width = min(40, max((cell_len(row.student) for row in rows), default=0))
    for row in rows:
        line = plain(row.student.replace("\n", " ") + " " * (max(0, width - cell_len(row.student)) + 2))
        if row.status == "failed":
            line += plain(f"failed: {row.error}".replace("\n", " "), "red")
        elif row.waiting and row.status != "graded":
            line += plain("not graded yet", "yellow")
        else:
            line += marks(row.points or 0, row.max_points or 0, row.pending_points or 0)
        if row.late and row.late.is_late:
            line += plain("  late", "yellow")
        if row.flags:
            line += plain(f"  {len(row.flags)} flag{'' if len(row.flags) == 1 else 's'}", "yellow")
        yield line


def remarks(assignment: Assignment, student: str) -> "Iterator[Text]":
    """Every mark that the student was given, and the rulings that stand."""
    from .report import plain

    for mark in assignment.history(student):
        given = "automatic points" if mark.points is None else f"{mark.points:g} / {mark.out_of:g}"
        given += "".join(f" less #{each}" for each in mark.deductions)
        where = f"Question {mark.question}" if mark.question else "Total"
        when = f"{mark.at.astimezone():%Y-%m-%d %H:%M}"
        yield plain(f"{where}, version {mark.version}: {given}, by {mark.by}, {when}. {mark.comment}")
    for ruling in assignment.record(student).rulings:
        what = f"a test scores {ruling.score:g}"
        if run := ruling.fault:
            what = f"{run.call or list(run.inputs)} is {'in' if ruling.in_scope else 'out of'} scope"
        where = f", question {ruling.question}" if ruling.question else ""
        yield plain(f"Ruling {ruling.id}{where}: {what}, by {ruling.by}. {ruling.reason}")
    for extension in assignment.extensions(student):
        times = {"extended until": extension.until, "handed in": extension.handed_in}
        said = [f"{label} {time.astimezone():%Y-%m-%d %H:%M %Z}" for label, time in times.items() if time]
        what = ", ".join(said + ["waived"] * extension.waived) or "cleared"
        yield plain(f"Lateness: {what}, by {extension.by}, {extension.at.astimezone():%Y-%m-%d %H:%M}.")


def overview(assignment: Assignment, rows: Sequence[Row]) -> "Iterator[Text]":
    from .report import plain

    found = statistics_of(rows)
    counts = {
        "graded": found.graded,
        "incomplete": found.incomplete,
        "failed": found.failed,
        "with flags": found.flagged,
    }
    listed = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    yield plain(f"{len(rows):,} submission{'' if len(rows) == 1 else 's'}: {listed}", "bold")
    if spread := found.spread:
        middle = f"mean {spread.mean:.1f}%, median {spread.median:.1f}%"
        yield plain(f"Of those graded: {middle}, from {spread.lowest:g}% to {spread.highest:g}%")
    # A budget stops the last ones to be asked, and a bad key all.
    incomplete = [row.student for row in rows if row.status == "incomplete"]
    reasons = (assignment.result(student).pending_reason for student in {*incomplete[:5], *incomplete[-5:]})
    for reason in sorted(set(filter(None, reasons))):
        yield plain(f"Pending: {reason}", "yellow")
    for flag, count in Counter(flag for row in rows for flag in row.flags).most_common(_FLAGS_SHOWN):
        yield plain(f"Flag on {count:,}: {flag}".replace("\n", " "), "yellow")
    if lost := widely_lost(rows):
        where = f"question{'s' * (len(lost) > 1)} {', '.join(lost)}"
        advice = "Read a few of those answers: the rubric may demand what the question leaves open."
        yield plain(f"Half of the class or more lost points on {where}. {advice}", "yellow")
    for note in lateness_notes(rows, assignment.deadline):
        yield plain(note, "yellow")
    rubric = assignment.rubric
    if rubric:
        yield from (plain(note, "yellow") for note in rubric.notes)
    yield plain(
        f"Rubric: {rubric.path if rubric else 'none; the questions were taken from each notebook'}", "dim"
    )
    yield plain(f"Gradebook: {assignment.database.path}, assignment {assignment.name}", "dim")
