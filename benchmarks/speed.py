"""Times whole commands beside the real nbgrader and Otter, on an intro class and a data-science one.

    python -m venv ../tools && ../tools/bin/pip install nbgrader otter-grader pandas scikit-learn matplotlib
    python benchmarks/speed.py ../tools

Confinement is on, there is no model and no stored result, and every submission differs. Everything runs
on one core, except the two lines that compare one job with two. nbgrader grades two samples, from which its
time for the class is worked out with its start-up counted once. Otter starts anew for each submission.

Two floors show what is left to gain: our time for a class of notebooks with one trivial cell and test, and
the time that the class's own code takes in a single Python, with no confinement and no grading.
"""

import asyncio
import compileall
import csv
import io
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
from courses import ASSIGNMENTS, Task, write_course
from server import grade_button

import notebook_grader

FEW, SAMPLE, OTTER_SAMPLE = 2, 10, 3
_TRIVIAL = [Task("Set `x`.", "x = {}", "1", "1", "assert x", "assert x")]
_CODE_ALONE = """
import contextlib, glob, json, matplotlib, sys
matplotlib.use("agg")
for file in glob.glob("submitted/*/hw/hw.ipynb"):
    names = {}
    for cell in json.load(open(file))["cells"]:
        with contextlib.suppress(Exception):
            exec(cell["source"] if cell["cell_type"] == "code" else "", names)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
"""


def timed(folder: Path, *command: object, cores: int = 1) -> tuple[float, str]:
    usable = sorted(os.sched_getaffinity(0))[:cores]
    path = f"{Path(str(command[0])).parent}{os.pathsep}{os.environ['PATH']}"
    start = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | {"PATH": path},
        preexec_fn=lambda: os.sched_setaffinity(0, usable),
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise click.ClickException(f"{command} failed:\n{done.stderr[-2000:]}")
    return time.perf_counter() - start, done.stdout


def ours(
    folder: Path, rubric: str, jobs: int = 1, cores: int = 1, python: str = sys.executable
) -> tuple[float, dict[str, float]]:
    with tempfile.TemporaryDirectory() as fresh:
        options = ["--rubric", rubric, "--jobs", jobs, "--gradebook", f"{fresh}/gradebook.sqlite"]
        command = [python, "-m", "notebook_grader", "grade", "submitted", "--model", "none", "--json"]
        seconds, output = timed(folder, *command, *options, cores=cores)
    results = [json.loads(line) for line in output.splitlines()]
    assert all(result["status"] == "graded" for result in results)
    return seconds, {result["student"]: result["points"] for result in results}


def nbgrader(tools: Path, folder: Path, students: int) -> tuple[float, dict[str, float]]:
    program = tools / "bin/nbgrader"
    timed(folder, program, "generate_assignment", "hw")
    autograde = (program, "autograde", "hw", "--force", "--student")
    timed(folder, *autograde, "s00000")  # Its caches get as warm as ours.
    few, sample = (timed(folder, *autograde, f"s0000[0-{size - 1}]")[0] for size in (FEW, SAMPLE))
    timed(folder, program, "export", "--to", "grades.csv")
    rows = csv.DictReader(io.StringIO((folder / "grades.csv").read_text()))
    points = {row["student_id"]: float(row["score"]) for row in rows}
    return sample + (sample - few) / (SAMPLE - FEW) * (students - SAMPLE), points


def otter(tools: Path, folder: Path, students: int) -> float:
    program = tools / "bin/otter"
    timed(folder, program, "generate", *(file.name for file in folder.glob("houses.csv")))
    notebooks = sorted(folder.glob("submitted/*/hw/hw.ipynb"))[:OTTER_SAMPLE]
    return students * min(timed(folder, program, "run", "--no-logo", notebook)[0] for notebook in notebooks)


def compare_classes(tools: Path, folder: Path, students: int, baseline: str | None) -> None:
    theirs, their_points = nbgrader(tools, folder, students)
    otters = otter(tools, folder, students)
    click.echo(f"  nbgrader {theirs:.0f} s, Otter {otters:.0f} s")
    ours(folder / "first", "rubric.yaml")
    for rubric in "source/hw", "rubric.yaml":
        seconds, points = ours(folder, rubric)
        assert len(points) == students
        if rubric == "source/hw":
            assert len(their_points) == SAMPLE and their_points.items() <= points.items()
        click.echo(
            f"  {rubric}: {seconds:.1f} s, {theirs / seconds:.0f}x nbgrader, {otters / seconds:.0f}x Otter"
        )
    if baseline:
        ours(folder / "first", "source/hw", python=baseline)
        before, now = (ours(folder, "source/hw", python=each)[0] for each in (baseline, sys.executable))
        click.echo(f"  source/hw: {now:.1f} s, against {before:.1f} s with the baseline")
    write_course(folder / "trivial", _TRIVIAL, students)
    trivial, alone = (
        ours(folder / "trivial", "source/hw")[0],
        timed(folder, sys.executable, "-c", _CODE_ALONE)[0],
    )
    click.echo(
        f"  floors: trivial notebooks {trivial:.1f} s, {theirs / trivial:.0f}x; the code alone {alone:.1f} s"
    )
    one, two = (ours(folder, "rubric.yaml", jobs, cores=2)[0] for jobs in (1, 2))
    click.echo(f"  on two cores: one job {one:.1f} s, two jobs {two:.1f} s, {one / two:.2f}x")


def compare_button(tools: Path, folder: Path) -> None:
    validate = (tools / "bin/nbgrader", "validate", "submitted/s00000/hw/hw.ipynb")
    theirs = statistics.median(timed(folder, *validate, cores=2)[0] for _ in range(3))
    warm = statistics.median(asyncio.run(grade_button(folder)).warm)
    click.echo(f"  nbgrader validate {theirs:.2f} s, the Grade button {warm:.3f} s, {theirs / warm:.0f}x")


@click.command(help=__doc__)
@click.argument("tools", type=click.Path(exists=True, path_type=Path, resolve_path=True))
@click.option("--students", default=200, type=click.IntRange(SAMPLE))
@click.option("--only", type=click.Choice(list(ASSIGNMENTS)))
@click.option("--baseline", metavar="PYTHON", help="Also time the version that this interpreter has.")
def main(tools: Path, students: int, only: str | None, baseline: str | None) -> None:
    compileall.compile_dir(Path(notebook_grader.__file__).parent, quiet=1)  # As pip does on installing.
    for name in [only] if only else ASSIGNMENTS:
        click.echo(f"{students} {name} notebooks")
        with tempfile.TemporaryDirectory() as scratch:
            write_course(folder := Path(scratch), ASSIGNMENTS[name], students)
            write_course(folder / "first", ASSIGNMENTS[name], 1)
            compare_classes(tools, folder, students, baseline)
            if name == "intro":
                compare_button(tools, folder)


if __name__ == "__main__":
    main()
