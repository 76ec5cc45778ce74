"""A trial sees the notebook's state and leaves no trace, whether it forks, replays or needs neither."""

from decimal import Decimal
from fractions import Fraction

import pytest

from notebook_grader.runner.effects import Watch
from notebook_grader.runner.runner import Runner
from notebook_grader.runner.steps import Step
from notebook_grader.runner.values import Array, Items, Opaque, Series, Table, TooLarge
from tests.sessions import cell, value_of, workspace

STATEFUL = {
    "a global": "n = 0\ndef f():\n    global n\n    n += 1\n    return n",
    "a list": "seen = []\ndef f():\n    seen.append(1)\n    return len(seen)",
    "a default": "def f(seen=[]):\n    seen.append(1)\n    return len(seen)",
    "a closure": "def make(n=0):\n    def f():\n        nonlocal n\n        n += 1\n        return n\n    return f\nf = make()",
    "an attribute": "def f():\n    f.n = getattr(f, 'n', 0) + 1\n    return f.n",
    "a generator": "numbers = (n for n in range(1, 9))\ndef f(): return next(numbers)",
    "a new file": "def f():\n    with open('log', 'a') as log: log.write('x')\n    return len(open('log').read())",
    "a changed file": "open('n', 'w').write('0')\ndef f():\n    n = int(open('n').read()) + 1\n"
    "    open('n', 'w').write(str(n))\n    return n",
    "a removed folder": "import os, shutil\nos.makedirs('a/b')\ndef f():\n    shutil.rmtree('a')\n    return 1",
    "a file's offset": "open('n', 'w').write('123')\nfile = open('n', 'rb', 0)\ndef f(): return int(file.read(1))",
    "a thread pool": "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\nseen = []\n"
    "pool.submit(int).result()\ndef f():\n    pool.submit(seen.append, 1).result()\n    return len(seen)",
    "a process pool": "import multiprocessing\nn = 0\ndef count():\n    global n\n    n += 1\n    return n\n"
    "pool = multiprocessing.Pool(1)\ndef f(): return pool.apply(count)",
    "a subprocess": "import subprocess\ncat = subprocess.Popen(['seq', '9'], stdout=subprocess.PIPE, bufsize=0)\n"
    "def f(): return int(cat.stdout.read(2))",
}


@pytest.mark.parametrize("state", STATEFUL)
def test_each_trial_starts_afresh(runner, state):
    with runner.open(workspace()) as session:
        assert session.run(cell(STATEFUL[state])).error is None
        assert [value_of(session, "f()") for _ in range(3)] == [1, 1, 1]


RANDOM = """
import random, numpy as np
draws = random.random(), random.Random().random(), np.random.rand(), np.random.default_rng().random()
random.seed()
draws += random.random(), list({'a', 'b', 'c', 'd', 'e', 'f'})
"""


def test_randomness_repeats_whether_or_not_numpy_was_preloaded(runner):
    def draws(on, *sources):
        with on.open(workspace(*sources)) as session:
            session.run(cell(RANDOM))
            in_trial = value_of(session, "random.random()")
            session.run(cell("kept = random.random()"))
            assert value_of(session, "kept") == in_trial
            return value_of(session, "draws")

    with Runner() as fresh:
        assert draws(fresh) == draws(runner, RANDOM)


def test_values_come_back_as_plain_data(runner):
    imports = "import numpy as np, pandas as pd, datetime, fractions, decimal\nclass P:\n    x = 0\np = P(); p.x = 1"
    expected = {
        "(2**80, 1j, b'a', {(1, 2): {3}}, '')": (2**80, 1j, b"a", {(1, 2): {3}}, ""),
        "fractions.Fraction(1, 3), decimal.Decimal('1.5')": (Fraction(1, 3), Decimal("1.5")),
        "np.int64(3), np.bool_(True), np.float32(0.5), float('inf')": (3, True, 0.5, float("inf")),
        "np.eye(2)": Array((2, 2), [[1, 0], [0, 1]]),
        "pd.Series([1, None], name='n', dtype='Int64')": Series("n", [0, 1], [1, None]),
        "pd.DataFrame({'a': [1], 't': pd.to_datetime(['2020-01-02'])})": Table(
            ["a", "t"], [0], [[1, "2020-01-02T00:00:00"]]
        ),
        "range(2)": Items("range", [0, 1]),
        "datetime.date(2020, 1, 2)": Opaque("date", "2020-01-02"),
        "p": Opaque("P", "<__main__.P object>", {"x": 1}),
        "iter(int, 1)": TooLarge("callable_iterator"),
    }
    with runner.open(workspace(imports)) as session:
        session.run(cell(imports))
        assert {source: value_of(session, source) for source in expected} == expected


@pytest.mark.parametrize("size", [10, 5 * 2**20])
def test_files_can_be_changed_without_touching_the_originals(runner, tmp_path, size):
    (tmp_path / "data").write_bytes(bytes(size))
    with runner.open(workspace(files={"in/my data.bin": tmp_path / "data"})) as session:
        append = "open('in/my data.bin', 'ab', 0).write(b'x'); len(open('in/my data.bin', 'rb').read())"
        assert [value_of(session, append), value_of(session, append)] == [size + 1, size + 1]
    assert (tmp_path / "data").stat().st_size == size


def test_the_students_module_wins_over_a_preloaded_one(runner, tmp_path):
    (tmp_path / "own.py").write_text("mine = True")
    with runner.open(workspace("import pandas", files={"dateutil.py": tmp_path / "own.py"})) as session:
        assert value_of(session, "import dateutil; dateutil.mine") is True


def test_figures_are_drawn_only_when_asked_for(runner):
    plot = "%matplotlib notebook\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);"
    with runner.open(workspace(plot, seconds=60)) as session:
        assert session.run(cell(plot)).figures == ()
        (figure,) = session.run(cell(plot, figures=True)).figures
    assert figure.startswith("iVBOR")


def test_a_command_gets_its_input_and_gives_its_exit_code(runner):
    with runner.open(workspace()) as session:
        (run,) = session.trial([Step(kind="command", argv=("sh", "-c", "cat; exit 3"), stdin="a b\n")])
    assert (run.output, run.exit_code) == ("a b\n", 3)


@pytest.mark.parametrize(
    ("source", "environment"),
    [
        ("import not_installed_here", True),
        ("open('absent.csv')", True),
        ("from math import nothing", False),
        ("try: open('absent.csv')\nexcept OSError: 1 / 0", False),
    ],
)
def test_what_may_be_the_machines_fault_is_marked(runner, source, environment):
    with runner.open(workspace()) as session:
        assert session.run(cell(source)).error.environment is environment


def test_a_figure_is_drawn_only_if_its_picture_is_wanted_and_its_data_is_the_same(runner):
    plot = (
        "import matplotlib.pyplot as plt\ndrawn = []\nfigure, axes = plt.subplots()\n"
        "figure.canvas.mpl_connect('draw_event', drawn.append)\naxes.bar(['a', 'b'], [3, 5])\n"
        "axes.scatter([0, 1], [1, 2], c=[4, 5])\naxes.set_ylim(0, 9);"
    )
    found = {}
    for figures in False, True:
        with runner.open(workspace(plot)) as session:
            run = session.run(cell(plot, figures=figures, effects=Watch(parts=1000)))
            assert value_of(session, "bool(drawn)") is figures
            found[figures] = [effect.figure for effect in run.effects if effect.figure]
    assert found[False] == found[True] != []


def test_a_trial_forks_at_its_first_step_that_may_change_something(runner):
    sources = ["double(1)", "double(2)", "seen.append(1)", "seen", "double(3)"]
    with runner.open(workspace()) as session:
        session.run(cell("seen = []\ndef double(n): return 2 * n"))
        runs = session.trial([Step(kind="value", source=source) for source in sources])
        assert [run.value for run in runs] == [2, 4, None, [1], 6]
        assert value_of(session, "seen") == []


def test_a_hang_in_place_leaves_the_notebook_as_it_was(runner):
    steps = [Step(kind="value", source=f"down({n})", max_lines=100) for n in (2, 3, 4, 5, 6)]
    with runner.open(workspace()) as session:
        session.run(cell("def down(n):\n    while n: n -= 2\n    return 'down'"))
        assert [run.value for run in session.trial(steps, keep_going=True)] == ["down", None] * 2 + ["down"]


def test_trials_of_a_series_share_a_fork_until_one_is_stopped_or_something_else_runs(runner):
    series, count = object(), cell("n += 1\nn")
    with runner.open(workspace()) as session:
        session.run(cell("n = 0"))

        def after(*steps):
            for step in steps:
                session.trial([step], series=series)
            return session.trial([count], series=series)[0].output

        assert after(count, cell("1 / 0"), cell("input()")) == "2\n"
        assert after(cell("while True: pass", max_lines=10)) == "1\n"
        assert value_of(session, "n") == 0
        assert after() == "1\n"
        assert session.run(cell("n")).output == "0\n"
