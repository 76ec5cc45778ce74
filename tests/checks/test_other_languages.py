"""Notebooks in R and in Bash, on their real kernels."""

import json
import subprocess
import sys

import pytest
from jupyter_client.kernelspec import KernelSpecManager

from notebook_grader.runner.dialects import library_folders
from notebook_grader.runner.runner import Runner
from tests.notebooks import code, markdown, write_notebook
from tests.sessions import cell, install_kernel, workspace

needs_r = pytest.mark.skipif(
    "ir" not in KernelSpecManager().find_kernel_specs(), reason="IRkernel is not installed"
)

TABLE = "trees <- data.frame(age = c(40, 90, 60))"
RUBRIC = """
kernel: ir
solution: solution.ipynb
review: {comments: 0}
questions:
  - {id: 1, points: 1}
  - {id: 2, points: 1}
  - {id: 3, points: 1}
  - {id: 4, points: 1, tests: [{type: expect_value, call: "double(c(1, 2.5))", equals: [2, 5]}]}
"""
SOLUTION = f"{TABLE}\nprint(trees)", "plot(trees$age)", "max(trees$age)", "double <- function(x) 2 * x"
PENDING = None
GRADER = sys.executable, "-m", "notebook_grader"


def points_of(folder, rubric, solution, answers, **kernel):
    for name, sources in {"solution": solution, "ada": answers}.items():
        cells = [(markdown(f"## Question {n}"), code(source)) for n, source in enumerate(sources, 1)]
        write_notebook(folder / f"{name}.ipynb", *sum(cells, ()), **kernel)
    (folder / "rubric.yaml").write_text(rubric)
    command = [*GRADER, "grade", "ada.ipynb", "--json"]
    result = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)
    return [PENDING if each["pending_points"] else each["points"] for each in result["questions"]]


@needs_r
@pytest.mark.parametrize(
    ("answers", "points"),
    [
        (
            (
                f"{TABLE}\ntrees",
                "head(trees)\nplot(trees$age)",
                "sort(trees$age)[3]",
                "double <- \\(x) x + x",
            ),
            [1, 1, 1, 1],
        ),
        ((SOLUTION[0], "plot(-trees$age)", "max(tres$age)", "double <- function(x) x"), [1, PENDING, 0, 0]),
        (("trees <- data.frame(age = c(40,, 60))", *SOLUTION[1:]), [0, PENDING, PENDING, 1]),
        ((f"library(absent)\n{SOLUTION[0]}", *SOLUTION[1:]), [PENDING, PENDING, PENDING, 1]),
    ],
    ids=["right", "wrong", "one mistake", "missing package"],
)
def test_r_is_settled_by_all_that_it_shows_or_left_pending(tmp_path, answers, points):
    assert points_of(tmp_path, RUBRIC, SOLUTION, answers, kernel="ir", language="R") == points


@needs_r
def test_r_has_the_packages_of_the_users_own_library(tmp_path, monkeypatch):
    (tmp_path / "library/mine").mkdir(parents=True)
    (tmp_path / "library/mine/DESCRIPTION").write_text("Package: mine\n")
    monkeypatch.setenv("R_LIBS_USER", str(tmp_path / "library"))
    library_folders.cache_clear()
    with Runner() as runner, runner.open(workspace(kernel="ir", language="R")) as session:
        run = session.run(cell('cat(readLines(file.path(.libPaths()[1], "mine", "DESCRIPTION")))'))
    assert run.output == "Package: mine"


def test_only_the_first_failure_costs_points_where_the_code_cannot_be_read(tmp_path, monkeypatch):
    install_kernel(tmp_path, monkeypatch, "bash", "bash", [sys.executable, "-m", "bash_kernel"])
    questions = ", ".join(f"{{id: {n}, points: 1}}" for n in range(1, 5))
    rubric = f"solution: solution.ipynb\nreview: {{comments: 0}}\nquestions: [{questions}]"
    solution = "echo 12", "echo Total: 7", "seq 3 > a; echo done", "wc -l < a"
    answers = "echo $((3 * 4))", "echo Total: 70", "sek 3", "wc -l < a"
    points = points_of(tmp_path, rubric, solution, answers, kernel="bash", language="bash")
    assert points == [1, PENDING, 0, PENDING]
    checked = subprocess.run([*GRADER, "check", "rubric.yaml"], cwd=tmp_path, capture_output=True, text=True)
    assert "part of it waits for a model or a TA" in checked.stdout
