"""A confined process that holds a notebook's state: what a fork and a plain kernel have in common."""

import os
import select
import socket
from abc import ABC, abstractmethod
from codecs import getincrementaldecoder
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, ClassVar, Literal

from ..cancel import Cancel
from ..errors import RunnerError
from .guest.wire import Message, Wire
from .host import Host
from .machine import with_machine_faults
from .recording import Recording, was_interrupted
from .steps import Run
from .warm_host import WarmHost
from .watchdog import Watchdog, disk_used
from .workspace import Workspace

_SECONDS_TO_SAY_WHERE = 0.4
_PIPE_CAPACITY = 2**20


class Pipe:
    """One output stream of the process."""

    def __init__(self) -> None:
        self.reader, self.writer = os.pipe()
        os.set_blocking(self.reader, False)
        self._decoder = getincrementaldecoder("utf-8")("replace")

    def drain(self) -> str:
        try:
            return self._decoder.decode(os.read(self.reader, _PIPE_CAPACITY))
        except BlockingIOError:
            return ""


class Process(ABC):
    way: ClassVar[Literal["fork", "kernel"]]

    def __init__(self, host: Host, workspace: Workspace, cancel: Cancel) -> None:
        self.intact = True
        """False once its state is no longer that of the steps kept so far."""
        self.is_stopped = False
        """A step was given up where it stood, so its trial cannot go on."""
        self._host, self._workspace, self._cancel = host, workspace, cancel
        self._stack = ExitStack()
        self._status: int | None = None
        self._pipes: tuple[Pipe, ...] = ()

    def _start(self, settings: Message) -> None:
        assert isinstance(self._host, WarmHost)
        self._disk_at_start = disk_used(self._host.scratch)
        ours, theirs = socket.socketpair()
        self._wire, self._pipes = Wire(self._stack.enter_context(ours)), (Pipe(), Pipe())
        with theirs, ExitStack() as writers:
            for pipe in self._pipes:
                self._stack.callback(os.close, pipe.reader)
                writers.callback(os.close, pipe.writer)
            self._host.start_process(settings, [theirs.fileno(), *(pipe.writer for pipe in self._pipes)])
        try:
            self._wire.receive()
        except EOFError:
            raise self._not_started("Student code could not be confined") from None

    def _not_started(self, what: str) -> RunnerError:
        select.select([self._pipes[1].reader], [], [], 0.1)
        return RunnerError(
            f"{what}: {self._pipes[1].drain().strip().rpartition(chr(10))[2] or 'it gave no reason'}"
        )

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def _submit(self, recording: Recording) -> None:
        """Have the step begin."""

    @abstractmethod
    def _listen(self, recording: Recording, seconds: float) -> Any:
        """Record what comes within that time, and return the step's report, if any. EOFError: it died."""

    @contextmanager
    def trial(self, length: int, *, in_place: bool) -> Iterator[None]:
        """The steps inside are to leave no trace. Unless a subclass undoes them, that takes a replay.

        With `in_place`, those that provably change nothing may run on the notebook's own state.
        """
        self.intact = False
        yield

    def become_base(self) -> bool:
        """Hand the process to the host, which forks later ones from it. False if its state forbids that."""
        return False

    def rewind(self) -> bool:
        """Go back to the state before the first step, if that is possible without a new process."""
        return False

    def run(self, recording: Recording) -> Run:
        run = with_machine_faults(self._run(recording), self._host.scratch, recording.limits)
        self._host.interruptions += was_interrupted(run)
        return run

    def _run(self, recording: Recording) -> Run:
        self._cancel.check()
        watchdog = Watchdog(self._host, recording.limits, self._disk_at_start)
        try:
            self._submit(recording)
            while not (report := self._listen(recording, watchdog.wait)):
                self._cancel.check()
                if breach := watchdog.look():
                    return recording.stopped(*breach, self._stop(recording))
        except (EOFError, ConnectionError, TimeoutError):
            return recording.died(self._died())
        if breach := watchdog.last_look():
            self.intact = False
            return recording.stopped(*breach, report)
        run = recording.finish(report)
        if run.fatal or report.get("abandoned"):
            self.is_stopped = True
            self._lost_the_step()
        return run

    def _stop(self, recording: Recording) -> Any:
        """Ask the step where it is, and return its report. One that does not answer is killed."""
        self._lost_the_step()
        self._host.ask_where()
        limits = recording.limits.model_copy(update={"seconds": _SECONDS_TO_SAY_WHERE})
        grace = Watchdog(self._host, limits, self._disk_at_start)
        # The first look ends code that is still over its limit of memory, disk or processes.
        try:
            while not grace.look():
                if report := self._listen(recording, grace.wait):
                    return report
        except (EOFError, ConnectionError, TimeoutError):
            pass
        self.close()
        return None

    def _lost_the_step(self) -> None:
        self.intact = False

    def _died(self) -> int:
        return self.close()

    def close(self) -> int:
        """End the process and all that it started, and give its return code."""
        self.intact = False
        if self._status is None:
            self._status = 0
            with self._stack:
                self._status = self._host.end_process()
        return self._status

    @property
    def closed(self) -> bool:
        return self._status is not None
