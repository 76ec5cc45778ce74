"""Code that the grader has compiled must behave as it does when the guest's IPython compiles it."""

import pytest

from notebook_grader.runner import fork
from notebook_grader.runner.bytecode import bytecode_of
from notebook_grader.runner.effects import Watch
from notebook_grader.runner.steps import Step, scripted
from tests.sessions import cell, workspace

CELLS = [
    "",
    "# A comment",
    "\n  \nx = 6\nx * 7",
    "_ + 1;",
    "'A docstring'\nprint(__doc__, _)",
    "for n in range(2):\n    n",
    "print('before')\nreturn 1",
    "x = 1\nglobal x",
    "def f(n):\n    return 1 / n\n\nf(0)",
    "import inspect\nprint(inspect.getsource(f))",
    "items = [3, 1]\nitems.sort()\nprint(f'{items[0]} of {len(items)}')",
    "items += [int(input('Next? '))]\nitems",
    "text = '''a\n   \nb'''\ntext",
    "In [1]: x + 1",
    "x is 1",
    "pwd",
    "who = 5",
    "who",
    "exit()",
    "while True:\n    x += 1",
    "get_ipython().ast_node_interactivity = 'all'",
    "1\n2",
    "get_ipython().ast_node_interactivity = 'last_expr'",
    "from __future__ import annotations",
    "def g(n: Unknown): pass\ng.__annotations__",
]
TESTS = ["", "f(2)", "assert f(2) == 1", "x = 1\nf(0)", "len(items)", "[n for n in items]", "f(", "%pwd"]


def runs_of(runner, options):
    with runner.open(workspace()) as session:
        runs = [
            session.run(cell(source, n, max_lines=100, **options), scripted("7"))
            for n, source in enumerate(CELLS)
        ]
        for change in "pass", "len = lambda _: 9":
            session.run(cell(change))
            steps = [Step(kind=kind, source=source) for source in TESTS for kind in ("test", "value")]
            runs += session.trial(steps, keep_going=True)
    # IPython warns of `exit()`.
    return [run.model_copy(update={"stderr": ""}) if run.ending == "exited" else run for run in runs]


@pytest.mark.parametrize("options", [{}, {"trace": True, "effects": Watch(parts=1000)}])
def test_steps_end_alike_whoever_compiles_them(runner, monkeypatch, options):
    compiled = runs_of(runner, options)
    monkeypatch.setattr(fork, "bytecode_of", lambda step: None)
    assert compiled == runs_of(runner, options)


def test_plain_python_is_compiled_by_the_grader():
    left = [source.split()[0] for source in CELLS if bytecode_of(cell(source)) is None]
    assert left == ["print('before')", "text", "In", "x", "from"]
