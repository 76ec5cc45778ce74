"""Shorthand for tests of the runner."""

import json

from notebook_grader.limits import Limits
from notebook_grader.runner.steps import Step
from notebook_grader.runner.workspace import Workspace


def cell(source, index=0, **options):
    return Step(source=source, cell=index, **options)


def value_of(session, source):
    (run,) = session.trial([Step(kind="value", source=source)])
    assert run.ending == "ok", run.error
    return run.value


def workspace(*sources, files=None, kernel=None, language="python", **limits):
    return Workspace(
        kernel=kernel, language=language, sources=sources, files=files or {}, limits=Limits(**limits)
    )


def install_kernel(folder, monkeypatch, name, language, argv):
    (folder / "kernels" / name).mkdir(parents=True)
    spec = {"argv": [*argv, "-f", "{connection_file}"], "display_name": name, "language": language}
    (folder / "kernels" / name / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(folder))
