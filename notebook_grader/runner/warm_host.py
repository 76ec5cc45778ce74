"""The grader's end of a warm host: the child of a kernel's interpreter that forks for submissions."""

import os
import select
import signal
import socket
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial
from importlib.util import MAGIC_NUMBER
from pathlib import Path

import platformdirs
import psutil

from ..errors import RunnerError
from .access import library_roots
from .confinement import GUEST, Confinement
from .guest import scratch
from .guest.protocol import STOP_SIGNAL
from .guest.wire import Message, Wire
from .host import KEPT_VARIABLES, SET_VARIABLES, Host
from .janitor import removed_at_end
from .kernels import START_SECONDS, Kernels, KernelSpec, unusable

_END_SECONDS = 10
# A Unix socket's path has at most 107 bytes, and multiprocessing's lie 70 below the temporary folder.
_LONGEST_TEMPORARY_FOLDER = 37
_LAUNCH = """
import os, re, site, subprocess, sys
kept = {{name: value for name, value in os.environ.items() if re.fullmatch({kept!r}, name)}}
with open({log!r}, "w") as log:
    subprocess.Popen(
        [sys.executable] + {arguments!r}, env=dict(kept, PYTHONUSERBASE=site.getuserbase(), **{variables!r}),
        stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd="/", start_new_session=True,
    )
"""


def _new_folder() -> Path:
    parent = Path(tempfile.gettempdir()).resolve()
    fits = len(bytes(parent)) <= _LONGEST_TEMPORARY_FOLDER
    return Path(tempfile.mkdtemp(prefix="notebook-grader-", dir=parent if fits else "/tmp")).resolve()


class WarmHost(Host):
    def __init__(self, kernels: Kernels, kernel: str, spec: KernelSpec, confinement: Confinement) -> None:
        super().__init__(kernel, confinement)
        self._base: tuple[Wire, ExitStack] | None = None
        self._preloaded: set[str] = set()
        with ExitStack() as stack:
            self.folder = _new_folder()
            stack.enter_context(removed_at_end(self.folder))
            stack.callback(scratch.remove, str(self.folder))
            self.scratch = self.folder / "scratch"
            self.home.mkdir(parents=True)
            self._wire = Wire(self._launch(partial(kernels.run, kernel, spec), stack))
            stack.callback(self._hang_up)
            greeting = self._receive()
            self._stack = stack.pop_all()
        self.pid: int = greeting["pid"]
        self.import_path: list[str] = greeting["path"]
        self.environment: dict[str, str] = greeting["environment"]
        self.prefixes: list[str] = greeting["prefixes"]
        self.runs_our_bytecode = greeting["bytecode"] == MAGIC_NUMBER.hex()
        self.library_roots = library_roots(self.prefixes, self.import_path)
        self.end_process()

    def _launch(
        self, run: Callable[[str], AbstractContextManager[object]], stack: ExitStack
    ) -> socket.socket:
        font_cache = platformdirs.user_cache_path("notebook-grader") / "matplotlib"
        variables = {
            **SET_VARIABLES,
            "HOME": str(self.home),
            "TMPDIR": str(self.home),
            "MPLCONFIGDIR": str(font_cache),
        }
        arguments = [str(GUEST / "start.py"), "host", str(self.folder), str(self.confinement.namespaces)]
        code = _LAUNCH.format(
            kept=KEPT_VARIABLES, log=str(self.folder / "log"), arguments=arguments, variables=variables
        )
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(self.folder / "socket"))
            listener.listen()
            stack.enter_context(run(code))
            deadline = time.monotonic() + START_SECONDS
            while not select.select([listener], [], [], 0.1)[0]:
                if "Traceback" in self._log() or time.monotonic() > deadline:
                    raise self._failure("it did not start")
            return listener.accept()[0]

    def _log(self) -> str:
        with suppress(OSError):
            return (self.folder / "log").read_text(errors="replace").strip()
        return ""

    def _failure(self, cause: str) -> RunnerError:
        last_words = self._log().rpartition("\n")[2] if "Traceback" in self._log() else ""
        return unusable(self.kernel, last_words or cause)

    def _receive(self) -> Message:
        try:
            return self._wire.receive()
        except EOFError:
            raise self._failure("it stopped") from None

    def _send(self, message: Message, descriptors: Sequence[int] = ()) -> None:
        try:
            self._wire.send(message, descriptors)
        except OSError:
            raise self._failure("it stopped") from None

    @property
    def alive(self) -> bool:
        """An idle host sends nothing, so anything to read is the end of its stream."""
        poller = select.poll()
        poller.register(self._wire.socket, select.POLLIN)
        return not poller.poll(0)

    def preload(self, modules: Sequence[str]) -> None:
        if missing := [module for module in modules if module not in self._preloaded]:
            self.drop_base()
            self._preloaded.update(missing)
            self._send({"do": "preload", "modules": missing})
            self._receive()

    def start_process(self, settings: Message, descriptors: Sequence[int]) -> None:
        if self._base:
            self._base[0].send({"do": "open"}, descriptors)
        else:
            self._send({"do": "open", **settings}, descriptors)

    @property
    def has_base(self) -> bool:
        """Whether new processes are forks of one that has run a notebook's first cells."""
        return self._base is not None

    def keep_as_base(self, line: Wire, resources: ExitStack) -> None:
        self._base = line, resources

    def drop_base(self) -> None:
        if self._base:
            with self._base[1]:
                self._base = None
                self.end_process()

    def processes(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            # In a namespace the host is two processes, and its inner one comes first.
            return psutil.Process(self.pid).children(recursive=True)[
                self.confinement.namespaces + self.has_base :
            ]
        return []

    def baseline_memory(self) -> int:
        outer = psutil.Process(self.pid)
        inner = outer.children()[0] if self.confinement.namespaces else outer
        return inner.memory_info().rss

    def ask_where(self) -> None:
        for process in self.processes():
            with suppress(psutil.Error):
                process.send_signal(STOP_SIGNAL)

    def end_process(self) -> int:
        if self._base:
            try:
                self._base[0].send({"do": "close"})
                return os.waitstatus_to_exitcode(self._base[0].receive()["status"])
            except (EOFError, OSError, LookupError, TypeError, ValueError):
                self.drop_base()
                return -signal.SIGKILL
        self._send({"do": "close"})
        return os.waitstatus_to_exitcode(self._receive()["status"])

    def _hang_up(self) -> None:
        with self._wire.socket as line, suppress(OSError):
            line.shutdown(socket.SHUT_WR)
            line.settimeout(_END_SECONDS)
            while line.recv(4096):
                pass

    def close(self) -> None:
        if self._base:
            self._base[1].close()
        self._stack.close()
