"""The confined fork that holds one submission's state, and forks again for trials."""

from __future__ import annotations

import base64
import io
import os
import signal
import sys
import time
from contextlib import suppress
from types import CodeType
from typing import NoReturn

from . import branches, linux, scratch, seeding
from .data.lookup import given
from .forkable import can_fork
from .protocol import QUICK_STEP
from .purity import is_inert
from .shell import make_shell
from .steps import Steps
from .wire import Message, Wire


class _Stream(io.TextIOWrapper):
    def close(self) -> None:
        pass  # As in Jupyter, a notebook cannot lose its output for good.


def make_steps() -> Steps:
    """The shell, made and exercised once in the host, so that no fork pays for its first use."""
    # Written line by line, so that the order with subprocesses holds and a crash loses no line.
    sys.stdout, sys.stderr = (
        _Stream(open(descriptor, "wb", closefd=False), "utf-8", "backslashreplace", line_buffering=True)  # noqa: SIM115
        for descriptor in (1, 2)
    )
    steps = Steps(shell := make_shell())
    before = set(shell.user_ns)
    for source in ("import doctest, unittest, csv, statistics\ndef f(): return 1\nf()", "1 / 0") * 5:
        shell.begin(source, draws=False)
        shell.run_cell(source)
    shell.usual_settings = shell.settings()
    for name in shell.user_ns.keys() - before:
        del shell.user_ns[name]
    shell.displayhook.flush()
    shell.push(dict.fromkeys(["_", "__", "___"], ""), interactive=False)  # Or they count as the student's.
    shell.execution_count = 0
    return steps


class Worker:
    def __init__(self, wire: Wire, steps: Steps, settings: Message) -> None:
        self._wire, self._steps = wire, steps
        self._streams = sys.stdout, sys.stderr
        self._snapshots = scratch.Snapshots(settings["restored"])
        self._process = os.getpid()
        self._forking = False
        self._token = ""
        # Without Landlock, nothing keeps the notebook from the devices.
        self._may_use_gpu = settings["gpu"] or not settings["landlock"]
        steps.start(self)
        seeding.seed_everything()
        scratch.copy_on_write(settings["linked"])
        given.set_up(settings["cwd"], settings["originals"], offline=settings["offline"])
        os.register_at_fork(after_in_child=self._leave_the_line)
        _import_from_here()
        self._settings = settings
        self._own_files = branches.open_files() if settings["namespaces"] else set()

    def _leave_the_line(self) -> None:
        """A process that student code forks must not keep our socket open, or speak on it."""
        if not self._forking:
            self._wire.socket.close()

    def serve(self) -> NoReturn:
        while True:
            request = self._wire.receive()
            if request["do"] == "trial":
                self._trial(request)
            elif request["do"] == "share":
                self._share()
            elif request["do"] == "run":
                self._begin(request)
                self._run(request)

    def _share(self) -> None:
        """Become the parent of workers that start from this state, and go on as one of those."""
        has_something_open = branches.open_files() != self._own_files or branches.has_shared_memory()
        if has_something_open or not can_fork(may_use_gpu=False):
            self._wire.send({"shared": False})
            return
        self._wire = branches.serve(
            self._wire, self._settings["restored"], self._settings["landlock"], self._fork
        )
        self._process = os.getpid()

    def _fork(self) -> int:
        self._forking = True
        try:
            return seeding.fork_alike()
        finally:
            self._forking = False

    def _begin(self, step: Message) -> None:
        self._token = step["token"]
        self._steps.shell.begin(step["source"], draws=step["figures"])
        self._steps.begin(step)

    def _run(
        self,
        step: Message,
        codes: list[CodeType] | None = None,
        *,
        is_inert: bool = False,
        may_wait: bool = False,
    ) -> str:
        started = time.monotonic()
        if step["kind"] == "cell":
            report = self._steps.run_cell(step)
        else:
            report = self._steps.evaluate(step, codes, is_inert=is_inert)
        if step["figures"]:
            drawn = self._steps.shell.figures
            report["figures"] = [
                png if isinstance(png, str) else base64.b64encode(png).decode() for png in drawn
            ]
        # It may have filled the disk, so its files must stay until the grader has looked.
        if may_wait and step["last"] and time.monotonic() - started > QUICK_STEP:
            step["last"], report["waits"] = False, True
        self._send("report", report)
        ending: str = report["ending"]
        return ending

    def _send(self, kind: str, content: object) -> None:
        for stream in self._streams:
            with suppress(Exception):
                stream.flush()
        if os.getpid() != self._process:
            os._exit(0)
        self._wire.send({"token": self._token, kind: content})

    def ask(self, prompt: Message) -> str | None:
        self._send("ask", prompt)
        answer: str | None = self._wire.receive()["answer"]
        return answer

    def abandon(self, report: Message) -> NoReturn:
        self._send("report", {**report, "abandoned": True})
        os._exit(0)

    def _trial(self, step: Message) -> None:
        """Run steps until told to leave, then say whether the notebook's state is as it was.

        Steps that provably change nothing run in this process. A fork takes over at the first that may.
        """
        trial, intact, status = step["trial"], True, 0
        proven: set[int] = set()
        while step["do"] != "leave":
            self._begin(step)
            codes = self._steps.compiled(step)
            names = self._steps.shell.user_ns
            if not (codes and step["in_place"] and all(is_inert(code, names, proven) for code in codes)):
                intact, status = self._run_and_undo(step, codes)
                break
            intact = self._run(step, codes, is_inert=True) != "out_of_memory"
            if step["last"] or not intact:
                break
            step = self._wire.receive()
        self._wire.send({"token": trial, "back": {"intact": intact, "status": status}})

    def _run_and_undo(self, first: Message, codes: list[CodeType] | None) -> tuple[bool, int]:
        """Whether the rest of the trial has left no trace, and the wait status of its fork."""
        if (child := self._fork_for_trial()) is None:
            self._run_until_left(first, codes)
            return False, 0
        status = self._in_a_fork(child, first, codes)
        try:
            self._snapshots.restore()
        except OSError:
            return False, status
        return True, status

    def _fork_for_trial(self) -> int | None:
        """As `os.fork`. None where a fork could not be undone, or the machine cannot make one."""
        try:
            if not can_fork(may_use_gpu=self._may_use_gpu):
                return None
            self._snapshots.save()
            return self._fork()
        except OSError:
            return None

    def _in_a_fork(self, child: int, first: Message, codes: list[CodeType] | None) -> int:
        if not child:
            try:
                self._process = os.getpid()
                os.setpgid(0, 0)
                linux.die_with_parent()
                self._run_until_left(first, codes)
            finally:
                os._exit(0)
        status = 0
        with suppress(ChildProcessError):  # The notebook may have SIGCHLD ignored.
            status = os.waitpid(child, 0)[1]
        with suppress(OSError):
            os.killpg(child, signal.SIGKILL)
        return status

    def _run_until_left(self, step: Message, codes: list[CodeType] | None) -> None:
        self._run(step, codes, may_wait=True)
        while not step["last"] and (step := self._wire.receive())["do"] == "next":
            self._begin(step)
            self._run(step, may_wait=True)


def _import_from_here() -> None:
    """As in a kernel: the notebook's folder comes between the standard library and installed packages."""
    installed = [position for position, entry in enumerate(sys.path) if entry.endswith("-packages")]
    sys.path.insert(installed[0] if installed else 0, "")
    sys.argv[:] = ["ipykernel_launcher.py"]
    for name in {file[:-3] if file.endswith(".py") else file for file in os.listdir()} & sys.modules.keys():
        is_module = os.path.isfile(f"{name}.py") or os.path.isfile(f"{name}/__init__.py")
        if is_module and "-packages" in (getattr(sys.modules[name], "__file__", None) or ""):
            for loaded in [loaded for loaded in sys.modules if loaded.partition(".")[0] == name]:
                del sys.modules[loaded]
