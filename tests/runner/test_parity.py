"""A fork must behave as a plain kernel does."""

import json
import re
import subprocess
import sys
import sysconfig
import venv
from pprint import pformat

import pytest
from jupyter_client.kernelspec import KernelSpecManager

from notebook_grader.errors import RunnerError
from notebook_grader.runner.kernels import LocalKernels
from notebook_grader.runner.runner import Runner
from notebook_grader.runner.steps import Step, scripted
from tests.sessions import cell, install_kernel, value_of, workspace

# Each cell with what Jupyter shows for it.
CELLS = {
    "6 * 7": "42\n",
    "_ + 1": "43\n",
    "6 * 7;": "",
    "len?": "",
    "\n\n  x = 1\n  x": "1\n",
    "    # A remark\nif x:\n    print(x)": "1\n",
    " x = 2\nif x:\n    x += 1\nx": "3\n",
    "from IPython.display import Markdown\ndisplay(Markdown('**a**'), [1])": "**a**\n[1]\n",
    "%%capture caught\nprint('quiet')": "",
    "%xmode Plain\ncaught.stdout": "Exception reporting mode: Plain\n'quiet\\n'\n",
    "word = 'hi'\n!echo $word": "hi\n",
    "lines = !echo a\nwhere = \\\n  %pwd\nlines, 7 % 4 != 0": "(['a'], True)\n",
    "!pip install not-a-package\n%pip install -q other\nprint('on')": "on\n",
    "import asyncio\nawait asyncio.sleep(0, 'awaited')": "'awaited'\n",
    "import getpass\nprint(input('Name? '), getpass.getpass())": "1 2\n",
    "import ipywidgets\nipywidgets.IntSlider(3)": "IntSlider(value=3)\n",
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1]);": "<Figure size 640x480 with 1 Axes>\n",
    "import threading\nt = threading.Thread(target=print, args=['t']); t.start(); t.join()": "t\n",
    "import multiprocessing\ndef sq(n): return n * n\nwith multiprocessing.Pool(2) as p: print(p.map(sq, [2, 3]))": "[4, 9]\n",
    "import joblib\njoblib.Parallel(n_jobs=2)(joblib.delayed(sq)(n) for n in (2, 3))": "[4, 9]\n",
    "import subprocess\nsubprocess.check_output(['echo', 'sub'])": "b'sub\\n'\n",
    "import shutil\nfile = open('a', 'w'); file.write('one'); file.flush(); shutil.copy2('a', 'b')": "'b'\n",
    "file.write(' two'); file.close(); open('a').read()": "'one two'\n",
    "from sklearn.cluster import KMeans\nlen(set(KMeans(2).fit_predict([[0], [1], [9]])))": "2\n",
}
READS_THE_CLOCK = re.compile(r"\b(?:time|today|now)\(\)")


def seen(run):
    output = re.sub(r"\b0x[0-9a-f]+|/tmp/\S+|\r", "", run.output)
    return run.ending, output, run.inputs, run.error and (run.error.type, run.error.stack)


def walk(runner, sources, *, plain, files=None):
    with runner.open(workspace(*sources, files=files, seconds=60), plain=plain) as session:
        assert session.way == ("kernel" if plain else "fork")
        return [
            seen(session.run(cell(source, index), scripted("123451"))) for index, source in enumerate(sources)
        ]


@pytest.mark.parametrize("plain", [False, True])
def test_cells_behave_as_in_jupyter(runner, plain):
    runs = walk(runner, list(CELLS), plain=plain)
    assert {source: run[:2] for source, run in zip(CELLS, runs, strict=True)} == {
        source: ("ok", output) for source, output in CELLS.items()
    }


def test_faults_are_reported_alike(runner):
    sources = [
        "x = 1",
        "def f():\n    1 / 0\nf()",
        "x = (",
        "x = 2; exit()",
        "import os; x = 3; os._exit(1)",
        "x",
    ]
    sources += ["while True: input()", "%no_such_magic", "x"]
    forked = walk(runner, sources, plain=False)
    assert forked == walk(runner, sources, plain=True)
    assert [run[0] for run in forked[1:7]] == ["error", "error", "exited", "died", "ok", "out_of_inputs"]
    assert forked[-1][1] == "2\n"


def test_timeit_runs_its_statement_once_in_a_fork(runner):
    timed = ["%timeit calls.append(1)", "%timeit -o -n 50 -r3 calls.append(2)", "%%timeit\ncalls.append(3)"]
    local = "def f(word):\n    %env WORD=$word\nf('own')"
    runs = walk(runner, ["calls = []", *timed, "calls", local], plain=False)
    assert [run[1] for run in runs[-2:]] == ["[1, 2, 3]\n", "env: WORD=own\n"]


def test_a_notebook_that_needs_the_kernel_gets_one(runner):
    source = "import asyncio\ntask = asyncio.create_task(asyncio.sleep(0, [7]))\nfound = await task"
    with runner.open(workspace(source)) as session:
        assert (session.way, session.run(cell(source)).error) == ("kernel", None)
        assert [value_of(session, "found.pop()"), value_of(session, "found.pop()")] == [7, 7]


def real_notebooks(folder):
    for path in sorted(folder.rglob("*.ipynb")):
        cells = json.loads(path.read_text(encoding="utf-8")).get("cells", [])
        yield path, tuple("".join(item["source"]) for item in cells if item["cell_type"] == "code")


@pytest.mark.parametrize(
    "course", ["first-class", "nbgrader-docs-ps1", "nbgrader-phys202", "otter-docs-tutorial", "unstructured"]
)
def test_real_notebooks_run_alike_both_ways(runner, shared_data, course):
    files = {path.name: path for path in (shared_data / course).glob("data/*")}
    distinct = {sources: path for path, sources in real_notebooks(shared_data / course) if sources}
    assert distinct
    differences = []
    for sources, path in distinct.items():
        untimed = [source for source in sources if "%time" not in source]
        forked, plain = (walk(runner, untimed, plain=plain, files=files) for plain in (False, True))
        for source, *ways in zip(untimed, forked, plain, strict=True):
            varying = r"\d" if READS_THE_CLOCK.search(source) else r"\A"
            if len({re.sub(varying, "", repr(way)) for way in ways}) > 1:
                differences.append((path.name, source, *ways))
    assert not differences, pformat(differences)


def test_bash_runs_confined_on_its_own_kernel(tmp_path, monkeypatch):
    install_kernel(tmp_path, monkeypatch, "bash", "bash", [sys.executable, "-m", "bash_kernel"])
    (tmp_path / "secret").write_text("the answers")
    with Runner() as runner, runner.open(workspace(kernel="absent", language="bash", seconds=3)) as session:
        assert session.run(cell("double() { echo $(( $1 * 2 )); }")).ending == "ok"
        assert session.run(cell("double() { :; }; sleep 600")).ending == "timeout"
        assert "the answers" not in session.run(cell(f"cat {tmp_path}/secret")).output
        steps = [Step(kind="value", source="double 21"), Step(kind="test", source="false")]
        assert [(run.ending, run.value) for run in session.trial(steps)] == [("ok", 42), ("error", None)]


@pytest.mark.parametrize("plain", [False, True])
def test_a_kernel_from_another_environment_is_used(tmp_path, monkeypatch, plain):
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    packages = next((tmp_path / "env/lib").glob("*/site-packages"))
    # It borrows ipykernel from here; this package, an editable install, stays out of its reach.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (packages / "only_there.py").write_text("answer = 42")
    subprocess.run([python, "-I", "-c", "import ipykernel"], check=True)
    install_kernel(tmp_path, monkeypatch, "other", "python", [str(python), "-m", "ipykernel_launcher"])
    with Runner() as runner, runner.open(workspace(kernel="other"), plain=plain) as session:
        assert value_of(session, "import only_there, sys; only_there.answer, sys.prefix") == (
            42,
            str(tmp_path / "env"),
        )


def test_a_kernel_that_a_script_starts_keeps_its_environment(tmp_path, monkeypatch):
    script = ["sh", "-c", f'LC_COURSE=maths exec {sys.executable} -m ipykernel_launcher "$@"', "sh"]
    install_kernel(tmp_path, monkeypatch, "wrapped", "python", script)
    with Runner() as runner, runner.open(workspace(kernel="wrapped")) as session:
        assert (session.way, value_of(session, "import os; os.environ['LC_COURSE']")) == ("fork", "maths")


def test_a_broken_or_missing_kernel_is_named(tmp_path, monkeypatch):
    install_kernel(tmp_path, monkeypatch, "broken", "python", [sys.executable, "-m", "ipykernel_gone"])
    with Runner() as runner:
        with pytest.raises(RunnerError, match="'broken' stopped"), runner.open(workspace(kernel="broken")):
            pass
        with (
            pytest.raises(RunnerError, match="is in Cobol, and this machine has no Jupyter kernel"),
            runner.open(workspace(language="cobol")),
        ):
            pass


def test_kernels_are_found_as_jupyter_finds_them(tmp_path, monkeypatch):
    for folder, name in ("first", "Twice"), ("second", "twice"), ("ipython", "old"), ("second", "broken"):
        spec = {"argv": [folder, "{connection_file}"], "display_name": name, "language": "R"}
        (tmp_path / folder / "kernels" / name).mkdir(parents=True)
        text = "{" if name == "broken" else json.dumps(spec)
        (tmp_path / folder / "kernels" / name / "kernel.json").write_text(text)
    monkeypatch.setenv("JUPYTER_PATH", f"{tmp_path}/first:{tmp_path}/second")
    monkeypatch.setenv("IPYTHONDIR", f"{tmp_path}/ipython")
    theirs = {name: found["spec"] for name, found in KernelSpecManager().get_all_specs().items()}
    ours = LocalKernels().specs()
    assert ours.keys() == theirs.keys() >= {"twice", "old", "python3"}
    assert all(ours[name][key] == theirs[name][key] for name in ours for key in ("argv", "language", "env"))
