"""Where kernels come from: the Jupyter server's own manager, or jupyter_client anywhere else."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from string import Template
from typing import Any, Protocol, cast

from jupyter_core.paths import jupyter_path

from ..errors import RunnerError
from .janitor import removed_at_end

KernelSpec = Mapping[str, Any]
"""The contents of a kernel.json."""
START_SECONDS = 120
PYTHON_2_KERNEL = re.compile(r"(?<![a-z])py(thon)?[-_ ]?2(\.?7)?(?!\d)", re.IGNORECASE)
_USUAL_ARGUMENTS = re.compile(r"(-X\S+ )*-m ipykernel(_launcher)? -f \{connection_file\}")
_EMPTY: KernelSpec = {"argv": [], "display_name": "", "language": "", "env": {}, "metadata": {}}
_NATIVE: KernelSpec = {
    **_EMPTY,
    "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
    "display_name": "Python 3 (ipykernel)",
    "language": "python",
}


class Kernels(Protocol):
    """Both methods block, and are called from worker threads."""

    def specs(self) -> dict[str, KernelSpec]:
        """The installed kernelspecs by name."""

    def run(self, name: str, spec: KernelSpec, code: str) -> AbstractContextManager[object]:
        """Run code in a Python kernel's environment. Leaving the context, in any thread, stops the kernel."""


class LocalKernels:
    def specs(self) -> dict[str, KernelSpec]:
        """As jupyter_client finds them. Importing that, with IPython, takes a fifth of our start-up."""
        old_folder = Path(os.environ.get("IPYTHONDIR", "~/.ipython"), "kernels").expanduser()
        found = {"python3": _NATIVE}
        for folder in old_folder, *map(Path, reversed(jupyter_path("kernels"))):
            for file in sorted(folder.glob("*/kernel.json")):
                with suppress(OSError, ValueError, TypeError):
                    found[file.parent.name.lower()] = {**_EMPTY, **json.loads(file.read_bytes())}
        return found

    @contextmanager
    def run(self, name: str, spec: KernelSpec, code: str) -> Iterator[None]:
        with ExitStack() as stack:
            try:
                if _is_bare_python(spec):
                    _run_in_interpreter(name, spec, code)
                else:
                    execute(name, stack.enter_context(_kernel(name)), code)
            except OSError as error:
                raise unusable(name, str(error)) from error
            yield


def unusable(name: str, cause: str) -> RunnerError:
    return RunnerError(
        f"The kernel '{name}' cannot be used for grading: {cause}. "
        "It needs Python 3.9 or later with ipykernel, on this machine."
    )


def program_of(spec: KernelSpec) -> str:
    """As jupyter_client has it, a bare `python` is the one that is running."""
    program: str = spec["argv"][0]
    ours = ("python", "python3", f"python3.{sys.version_info.minor}")
    return sys.executable if program in ours else program


def _is_bare_python(spec: KernelSpec) -> bool:
    """Nothing wraps it, so its interpreter alone gives the same environment, far sooner."""
    is_provisioned = "kernel_provisioner" in spec.get("metadata", {})
    is_python = Path(spec["argv"][0]).name.startswith("python")
    return is_python and not is_provisioned and bool(_USUAL_ARGUMENTS.fullmatch(" ".join(spec["argv"][1:])))


def _run_in_interpreter(name: str, spec: KernelSpec, code: str) -> None:
    added = {key: Template(value).safe_substitute(os.environ) for key, value in spec.get("env", {}).items()}
    # The working directory may hold a student's `re.py`.
    command = [program_of(spec), "-c", code]
    done = subprocess.run(command, env=os.environ | added, cwd="/", capture_output=True, check=False)
    if done.returncode:
        raise unusable(name, done.stderr.decode(errors="replace").strip().rpartition("\n")[2])


@contextmanager
def _kernel(name: str) -> Iterator[Mapping[str, Any]]:
    from jupyter_client.manager import KernelManager

    manager = KernelManager(kernel_name=name)
    manager.start_kernel(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd="/")
    with removed_at_end(Path(manager.connection_file)):
        try:
            while not _listens(manager.ip, manager.shell_port):
                if not manager.is_alive():
                    raise RunnerError(f"The kernel '{name}' stopped as it started. Does it work in Jupyter?")
                time.sleep(0.02)
            yield manager.get_connection_info()
        finally:
            manager.shutdown_kernel(now=True)


def _listens(address: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((address, port)) == 0


def execute(name: str, connection_info: Mapping[str, Any], code: str) -> None:
    """Run code in a kernel that has been started, and wait for its end."""
    from jupyter_client.blocking.client import BlockingKernelClient

    client = BlockingKernelClient()
    client.load_connection_info(cast(Any, connection_info))
    with client.context, client.connect_shell() as shell:
        request = {"code": f"exec({code!r}, {{}})", "silent": True, "allow_stdin": False}
        client.session.send(shell, "execute_request", request)
        reply = client.session.recv(shell)[1] if shell.poll(1000 * START_SECONDS) else None
    if reply is None or reply["content"]["status"] != "ok":
        raise unusable(name, str(reply["content"].get("evalue")) if reply else "it did not start")


def choose_kernel(specs: Mapping[str, KernelSpec], wanted: str | None, language: str) -> str:
    """The kernel that the notebook names or, where that is not installed, the default for its language."""
    specs = {name: spec for name, spec in specs.items() if not PYTHON_2_KERNEL.search(name)}
    if wanted and wanted.lower() in specs:
        return wanted.lower()
    speaking = sorted(name for name, spec in specs.items() if spec["language"].lower() == language.lower())
    if not speaking:
        raise RunnerError(
            f"The notebook is in {language.capitalize()}, and this machine has no Jupyter kernel for that. "
            "Install one, so that `jupyter kernelspec list` shows it, and try again."
        )
    return "python3" if "python3" in speaking else speaking[0]


def is_ipykernel(spec: KernelSpec) -> bool:
    return any("ipykernel" in word for word in spec["argv"])
