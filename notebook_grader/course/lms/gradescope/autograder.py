"""Builds a Gradescope autograder: the rubric as it was read, its files, and this package."""

import json
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from ....analysis.syntax import parse
from ....checks.builtin.references import imports
from ....errors import SubmissionError, UsageError
from ....rubric.model import Rubric
from ....rubric.programs import language_of_file
from ....submission.model import Submission
from ....submission.notebook import read_notebook
from ....submission.program import named_by
from .run import SETTINGS

_NAME = "notebook-grader"
_PACKAGE = Path(__file__).parents[3]
_NOT_FOR_GRADING = {"__pycache__", "labextension", "example_course", "server", "hub"}
_STOOD_IN_FOR = {"otter", "nose"}
_SYSTEM_PACKAGES = {"java": "default-jdk-headless", "node": "nodejs", "c": "gcc", "cpp": "g++"}
_HANDOUT = Path("course", "handout.ipynb")
_ROOT = 'root="${AUTOGRADER_ROOT:-/autograder}"'
# Gradescope's own Python may be older than ours needs, so uv finds or fetches one.
_SETUP = """#!/usr/bin/env bash
set -euo pipefail
{root}
packages="{packages}"
if ! dpkg -s $packages > /dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y $packages
fi
export UV_PYTHON_INSTALL_DIR="$root/python"
python3 -m venv "$root/uv"
"$root/uv/bin/pip" install --quiet uv
"$root/uv/bin/uv" venv --python {python} "$root/venv"
"$root/uv/bin/uv" pip install --compile-bytecode --python "$root/venv" -r "$root/source/requirements.txt"
"$root/venv/bin/python" -m compileall -q "$root/source/notebook_grader"
"""
_RUN = f"""#!/usr/bin/env bash
set -euo pipefail
{_ROOT}
export PATH="$root/venv/bin:$PATH"
# Student code may run as another user, who can read this copy but not source/.
mkdir -p "$root/grader"
cp -Rp "$root/source/notebook_grader" "$root/grader/"
chmod -R a+rX "$root/grader"
cd "$root/source"
PYTHONPATH="$root/grader" exec python3 -P -m {__package__}.run "$root"
"""


def build_autograder(rubric: Rubric, out: Path, *, allows_gaps: bool, minutes: float) -> list[str]:
    """Write the zip, and return the libraries that it installs for student code.

    With `allows_gaps`, it also grades on a machine that cannot confine code fully. `minutes` is the
    assignment's timeout in Gradescope.
    """
    files = {name: Path("course", "files", name) for name in rubric.files}
    solution = rubric.solution and Path("course", "solution", rubric.solution.name)
    # Gradescope keeps the due dates.
    packed = rubric.model_copy(update={"files": files, "solution": solution, "deadline": None, "private": ()})
    if rubric.handout_file:
        packed = packed.model_copy(update={"handout_file": _HANDOUT.as_posix()})
    settings = {"rubric": packed.model_dump(exclude={"path"}), "allows_gaps": allows_gaps, "minutes": minutes}
    libraries = _libraries(rubric)
    ours = [line for line in metadata.requires(_NAME) or () if not re.search(r"extra ==|^jupyterlab", line)]
    tools = {_SYSTEM_PACKAGES.get(language_of_file(name) or "") for name in named_by(rubric)}
    texts = {
        "setup.sh": _SETUP.format(
            root=_ROOT,
            packages=" ".join(["libseccomp2", "python3-venv", *sorted(filter(None, tools))]),
            python=f"{sys.version_info.major}.{sys.version_info.minor}",
        ),
        "run_autograder": _RUN,
        "requirements.txt": "\n".join([*ours, *libraries, ""]),
        SETTINGS: json.dumps(settings, default=str),
    }
    copies = {files[name]: path for name, path in rubric.files.items()} | dict(_package_files())
    copies |= {solution: rubric.solution} if solution and rubric.solution else {}
    if rubric.path and rubric.handout_file:
        copies[_HANDOUT] = rubric.path.parent / rubric.handout_file
    unfinished = out.with_name(f".{out.name}.part")
    try:
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, text in texts.items():
                entry = zipfile.ZipInfo(name)
                entry.external_attr = (0o100755 if text.startswith("#!") else 0o100644) << 16
                archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
            for inside, path in copies.items():
                archive.write(path, inside)
        unfinished.replace(out)
    except OSError as error:
        raise UsageError(f"{out} cannot be made: {error.strerror}: {error.filename}") from error
    finally:
        with suppress(OSError):
            unfinished.unlink()
    return libraries


def _package_files() -> Iterator[tuple[Path, Path]]:
    for path in sorted(_PACKAGE.rglob("*")):
        inside = path.relative_to(_PACKAGE.parent)
        if path.is_file() and _NOT_FOR_GRADING.isdisjoint(inside.parts):
            yield inside, path


def _libraries(rubric: Rubric) -> list[str]:
    """The course's requirements.txt and, at this machine's versions, what else its own code imports."""
    folder = rubric.path and (rubric.path if rubric.path.is_dir() else rubric.path.parent)
    own = folder and folder / "requirements.txt"
    lines = own.read_text("utf-8-sig", "replace").splitlines() if own and own.is_file() else []
    listed = [line.strip() for line in lines if line.strip() and not line.lstrip().startswith("#")]
    named = {_canonical(line) for line in listed}
    trees = filter(None, map(parse, _course_code(rubric)))
    modules = {path.partition(".")[0] for tree in trees for _, path, _ in imports(tree)} - _STOOD_IN_FOR
    providers = metadata.packages_distributions()
    found = {name for module in modules for name in providers.get(module, ())}
    new = sorted(name for name in found if _canonical(name) not in {*named, _NAME})
    return [*listed, *(f"{name}=={metadata.version(name).partition('+')[0]}" for name in new)]


def _canonical(requirement: str) -> str:
    return re.sub(r"[_.]", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def _course_code(rubric: Rubric) -> Iterator[str]:
    for handout in rubric.handouts:
        yield from (cell.source for cell in handout.cells if cell.kind == "code")
        yield from handout.test_code
    yield from (str(placed.test.parameters.get("code", "")) for placed in rubric.tests)
    scripts = [path for name, path in rubric.files.items() if name.endswith((".py", ".ipynb"))]
    for path in filter(None, [rubric.solution, *scripts]):
        with suppress(SubmissionError):
            cells = read_notebook(Submission(student="", path=path.name, notebook=path)).cells
            yield from (cell.source for cell in cells if cell.kind == "code")
