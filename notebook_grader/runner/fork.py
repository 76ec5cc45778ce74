"""A fork of the warm host, whose trials are forks again."""

import os
import secrets
import select
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .bytecode import bytecode_of
from .guest.wire import Message
from .process import Process
from .recording import Recording
from .steps import Step, no_answers
from .warm_host import WarmHost
from .watchdog import Watchdog
from .workspace import lay_out

_SEND_SECONDS = 60


class Fork(Process):
    way = "fork"
    _host: WarmHost

    def start(self) -> None:
        self._start({} if self._host.has_base else lay_out(self._host, self._workspace))
        self._wire.socket.settimeout(_SEND_SECONDS)
        self._poller = select.poll()
        for descriptor in self._wire.socket.fileno(), *(pipe.reader for pipe in self._pipes):
            self._poller.register(descriptor, select.POLLIN)
        self._trial: str | None = None
        self._in_place = False
        self._steps_sent = self._steps_in_trial = 0
        self._back: Message | None = None

    def become_base(self) -> bool:
        try:
            self._wire.send({"do": "share"})
            is_shared = self._wire.receive().get("shared") is True
        except (EOFError, OSError):
            self.close()
            return False
        if is_shared:
            self._host.keep_as_base(self._wire, self._stack.pop_all())
            self.intact, self._status = False, 0
        return is_shared

    @contextmanager
    def trial(self, length: int, *, in_place: bool) -> Iterator[None]:
        self._trial, self._back, self._in_place = secrets.token_hex(8), None, in_place
        self._steps_sent, self._steps_in_trial = 0, length
        yield
        if not self.closed:
            self.intact = self._come_back() and self.intact
        self._trial = None

    def _come_back(self) -> bool:
        after = Recording(Step(), self._workspace.limits, no_answers)
        watchdog = Watchdog(self._host, after.limits, self._disk_at_start)
        with suppress(EOFError, OSError):
            if self._back is None and self._steps_sent < self._steps_in_trial:
                self._wire.send({"do": "leave"})
            while self._back is None and not watchdog.look():
                self._listen(after, watchdog.wait)
        return self._back is not None and self._back.get("intact") is True

    def _submit(self, recording: Recording) -> None:
        action = "run" if self._trial is None else "next" if self._steps_sent else "trial"
        self._steps_sent += 1
        last = self._steps_sent == self._steps_in_trial
        self._wire.send(
            {
                "do": action,
                "trial": self._trial,
                "last": last,
                "in_place": self._in_place,
                "bytecode": bytecode_of(recording.step) if self._host.runs_our_bytecode else None,
                **recording.request(),
            }
        )

    def _listen(self, recording: Recording, seconds: float) -> Any:
        message = self._wire.take()
        if message is None:
            ready = dict(self._poller.poll(seconds * 1000))
            self._drain(recording, ready)
            if self._wire.socket.fileno() not in ready:
                return None
            self._wire.read()
            if (message := self._wire.take()) is None:
                return None
        # All that was printed before the message is in the pipes by now.
        self._drain(recording, dict(self._poller.poll(0)))
        if self._trial and message.get("token") == self._trial and isinstance(message.get("back"), dict):
            self._back = message["back"]
            raise EOFError
        if message.get("token") != recording.token:
            return None
        if "ask" in message:
            self._wire.send({"answer": recording.answer(message["ask"])})
        if not isinstance(report := message.get("report"), dict):
            return None
        self._steps_in_trial += bool(report.get("waits"))
        return report

    def _drain(self, recording: Recording, ready: dict[int, int]) -> None:
        for pipe, text in zip(self._pipes, (recording.output, recording.stderr), strict=True):
            if ready.get(pipe.reader, 0) & select.POLLIN:
                text.add(pipe.drain())
            elif pipe.reader in ready:  # Student code closed it.
                self._poller.unregister(pipe.reader)

    def _lost_the_step(self) -> None:
        # In a trial, the worker says on its return whether the notebook's state was touched.
        if self._trial is None:
            self.intact = False

    def _died(self) -> int:
        status = self._back.get("status") if self._trial and self._back else None
        with suppress(ValueError, TypeError, OverflowError):
            return os.waitstatus_to_exitcode(status)  # type: ignore[arg-type]
        return self.close()
