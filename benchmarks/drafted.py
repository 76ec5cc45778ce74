"""Times whole commands on drafted rubrics, against only executing each notebook with nbconvert.

    python benchmarks/drafted.py ../shared/data/classes

Each class is a folder with solution.ipynb and students/. There is one job and no model, and confinement is
on. nbconvert runs the first notebooks of each class without confinement, so use only classes that you trust.
Linux only. Prints Markdown.
"""

import compileall
import ctypes
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click
import psutil
import yaml
from cluster import cluster
from courses import INTRO, write_course

import notebook_grader

SAMPLE = 3
SLOW_CLASS, SLOW_SECONDS = 40, 3
SMALL_CLASS, LARGE_CLASS = 20, 320
_PR_SET_CHILD_SUBREAPER = 36
# A first cell for nbconvert: it answers prompts, and reads the course's files in place of the network.
_STAND_INS = """
import io, sys, urllib.request, urllib.response
def input(prompt="", answers=iter(["3", "5", "2", "7", "0", "n", "q"] * 5)):
    return next(answers)
urllib.request.urlopen = lambda url, *_, **__: urllib.response.addinfourl(
    open(getattr(url, "full_url", url).rpartition("/")[2], "rb"), {}, ""
)
def _offline(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise OSError("offline")
sys.addaudithook(_offline)
get_ipython().system = lambda *_: None
"""


class Timing(NamedTuple):
    seconds: float
    first_line: float
    """Seconds until it printed one."""
    own_cpu: float
    """Of the command's own process."""
    output: str


class Bench:
    def __init__(self, scratch: Path, *, by_cpu: bool) -> None:
        self.scratch, self._by_cpu = scratch, by_cpu
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        compileall.compile_dir(Path(notebook_grader.__file__).parent, quiet=1)  # As pip does on installing.
        if by_cpu:  # Warm hosts outlive their parents. Adopting them is what counts their CPU time.
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def timed(self, folder: Path, *arguments: str) -> Timing:
        cpu, start = _cpu_of_children(), time.perf_counter()
        with tempfile.TemporaryFile("w+") as errors:
            command = [sys.executable, "-m", *arguments]
            with psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=errors, text=True) as run:
                output, first_line = run.stdout.readline(), time.perf_counter() - start
                output += run.stdout.read()
                os.waitid(os.P_PID, run.pid, os.WEXITED | os.WNOWAIT)
                seconds, own_cpu = time.perf_counter() - start, sum(run.cpu_times()[:2])
                failed = run.wait()
            if failed:
                errors.seek(0)
                raise click.ClickException(f"{' '.join(arguments)} failed:\n{errors.read()[-2000:]}")
        with suppress(ChildProcessError):
            while self._by_cpu:
                os.wait()
        return Timing(_cpu_of_children() - cpu if self._by_cpu else seconds, first_line, own_cpu, output)

    def ours(self, folder: Path, *arguments: str) -> Timing:
        return self.timed(folder, "notebook_grader", *arguments)

    def grade(self, folder: Path, *options: str, students: str = "students", jobs: int = 1) -> Timing:
        usual = "--rubric", "rubric.yaml", "--model", "none", "--json", "--jobs", str(jobs)
        return self.ours(folder, "grade", students, *usual, *options)

    def forget_solutions(self) -> None:
        shutil.rmtree(self.scratch / "cache/notebook-grader/solutions", ignore_errors=True)

    def nbconvert(self, folder: Path, notebooks: list[Path], *, execute: bool = True) -> float:
        """One command for all of them, each on a kernel of its own."""
        names = []
        for path in notebooks:
            cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
            sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
            names.append(f"executed-{path.name}")
            _write_notebook(folder / names[-1], [("code", source) for source in [_STAND_INS, *sources]])
        options = ["--execute", "--allow-errors", "--ExecutePreprocessor.interrupt_on_timeout=True"]
        options = [*options, "--ExecutePreprocessor.timeout=10"] if execute else []
        return self.timed(folder, "nbconvert", "--to", "notebook", "--inplace", *options, *names).seconds


def _cpu_of_children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _write_notebook(path: Path, cells: list[tuple[str, str]]) -> None:
    ran = {"code": {"outputs": [], "execution_count": None}, "markdown": {}}
    content = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "cells": [{"cell_type": kind, "source": text, "metadata": {}, **ran[kind]} for kind, text in cells],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def _row(*cells: object) -> None:
    click.echo(f"| {' | '.join(map(str, cells))} |")


def _header(*names: str) -> None:
    _row(*names)
    click.echo("|---" * len(names) + "|")


def compare(bench: Bench, folder: Path, start_up: float, sample: int = SAMPLE) -> list[float]:
    """Prints a row, and gives its three speed-ups."""
    students = sorted((folder / "students").glob("*.ipynb"))
    each = (bench.nbconvert(folder, students[:sample]) - start_up) / sample
    separately, together = len(students) * (start_up + each), start_up + len(students) * each
    drafting = bench.ours(folder, "init", "solution.ipynb")
    bench.forget_solutions()
    cold, warm = bench.grade(folder), bench.grade(folder, "--regrade")
    if sorted(cold.output.splitlines()) != sorted(warm.output.splitlines()):
        click.echo(f"{folder.name}: the two runs gave different results.", err=True)
    ratios = [separately / cold.seconds, separately / warm.seconds, together / warm.seconds]
    seconds = drafting.seconds, cold.seconds, warm.seconds, separately, together
    _row(folder.name, len(students), *(f"{s:.1f} s" for s in seconds), *(f"{r:.1f}x" for r in ratios))
    return ratios


def write_slow_class(folder: Path) -> Path:
    given = (
        f"from time import process_time as spent\nend = spent() + {SLOW_SECONDS}\nwhile spent() < end:\n"
        "    pass\ndel end\nsizes = [n * n % 17 for n in range(500)]"
    )
    for student in range(SLOW_CLASS + 1):
        cells = [
            ("code", given),
            ("markdown", "## Question 1\nPrint the total of `sizes`."),
            ("code", f"total_{student} = sum(sizes)\nprint(total_{student})"),
            ("markdown", "## Question 2\nWrite `double(x)`, so that `double(4)` is 8."),
            ("code", f"def double(x):\n    return {2 if student % 5 < 4 else 3} * x"),
        ]
        _write_notebook(folder / (f"students/{student:02}.ipynb" if student else "solution.ipynb"), cells)
    return folder


def first_result(bench: Bench, folder: Path) -> None:
    bench.forget_solutions()
    bench.ours(folder, "check", "rubric.yaml", "--model", "none", "--mutants", "0")
    seconds = bench.grade(folder, "--regrade").first_line
    _row(f"The first result of {folder.name}, after `check` (by the clock)", f"{seconds:.1f} s")


def edit_one_test(bench: Bench, folder: Path) -> None:
    bench.grade(folder, "--regrade")  # Both timed runs have the solution's results in the cache.
    rubric = yaml.safe_load((folder / "rubric.yaml").read_text(encoding="utf-8"))
    questions = rubric["questions"]
    questions[len(questions) // 2]["tests"][0]["hidden"] = True
    (folder / "rubric.yaml").write_text(yaml.safe_dump(rubric, sort_keys=False), encoding="utf-8")
    edited, whole = bench.grade(folder), bench.grade(folder, "--regrade")
    _row(
        f"{folder.name}, after an edit to a test of its middle question",
        f"{edited.seconds:.1f} s, against {whole.seconds:.1f} s for all",
    )


def own_cpu(bench: Bench) -> None:
    """With two jobs, so that the command only coordinates. Two sizes take its start-up out."""

    def each(*options: str) -> str:
        spent = []
        for size in SMALL_CLASS, LARGE_CLASS:
            write_course(folder := Path(tempfile.mkdtemp(dir=bench.scratch)), INTRO, size)
            spent.append(bench.grade(folder, *options, students="submitted", jobs=2).own_cpu)
        return f"{1000 * (spent[1] - spent[0]) / (LARGE_CLASS - SMALL_CLASS):.1f} ms"

    with cluster(bench.scratch, 2) as address:
        with_dask = each("--scheduler", address)
    _row("The command's own CPU for each intro submission", f"{each()}; {with_dask} with Dask")


@click.command(help=__doc__)
@click.argument("classes", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, metavar="CLASS", help="Time only this class, and no other rows.")
@click.option("--cpu", is_flag=True, help="Count the CPU time of all processes, for a busy machine.")
def main(classes: Path, only: tuple[str, ...], cpu: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        bench, folders = Bench(Path(scratch), by_cpu=cpu), []
        for name in only or sorted(path.parent.name for path in classes.glob("*/solution.ipynb")):
            folders.append(folder := bench.scratch / name)
            shutil.copytree(classes / name, folder, copy_function=shutil.copyfile)
            folder.chmod(0o755)
        _write_notebook(empty := bench.scratch / "empty.ipynb", [("code", "import matplotlib.pyplot")])
        bench.nbconvert(bench.scratch, [empty])  # Each side builds its cache of fonts before it is timed.
        bench.ours(bench.scratch, "grade", empty.name, "--model", "none")
        start_up = bench.nbconvert(bench.scratch, [empty], execute=False)
        _header(
            *("Class", "Students", "`init`", "`grade`, cold", "`grade`, warm"),
            *("nbconvert, a command each", "nbconvert, one command"),
            *("Cold against each", "Warm against each", "Warm against one"),
        )
        ratios = [compare(bench, folder, start_up) for folder in folders]
        means = map(statistics.geometric_mean, zip(*ratios, strict=True))
        _row("Geometric mean", *[""] * 6, *(f"{mean:.1f}x" for mean in means))
        if not only:
            compare(bench, write_slow_class(bench.scratch / "slow-first-cell"), start_up, sample=1)
            click.echo()
            _header("Work", "Time")
            by_name = {folder.name: folder for folder in folders}
            edit_one_test(bench, by_name.get("functions-named", folders[0]))
            first_result(bench, by_name.get("numpy-lesson", folders[0]))
            own_cpu(Bench(Path(scratch), by_cpu=False))
    click.echo(
        f"\nWarm: the solution's results are in the cache. nbconvert's times are from {SAMPLE} notebooks."
    )


if __name__ == "__main__":
    main()
