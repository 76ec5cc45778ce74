"""A plain kernel on a system that cannot fork.

Starting a kernel after each of some hundreds of trials would take minutes. So this one is wiped and kept,
with its libraries still imported, and the session replays the notebook in it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..errors import RunnerError
from .guest.wire import Message
from .plain import PlainKernel
from .portable_host import PortableHost
from .recording import Recording
from .steps import Step, no_answers
from .watchdog import disk_used
from .workspace import fill_scratch


class PortableKernel(PlainKernel):
    _host: PortableHost
    _has_unix_sockets = False
    _is_changed = False
    _is_stuck = False

    def _settings(self, argv: Sequence[str]) -> Message:
        return {
            **fill_scratch(self._host, self._workspace),
            "argv": argv,
            "environment": {},
            "portable": True,
        }

    def _start(self, settings: Message) -> None:
        self._disk_at_start = disk_used(self._host.scratch)
        self._host.start_kernel(settings["argv"], settings["environment"])

    def _not_started(self, what: str) -> RunnerError:
        last_line = self._host.log().strip().rpartition("\n")[2]
        return RunnerError(f"{what}: {last_line or 'it gave no reason'}")

    @contextmanager
    def trial(self, length: int, *, in_place: bool) -> Iterator[None]:
        self._is_changed = False
        yield
        self.intact = self.intact and not self._is_changed

    def _listen(self, recording: Recording, seconds: float) -> Any:
        report = super()._listen(recording, seconds)
        if report and report.get("inert") is not True:
            self._is_changed = True
        return report

    def _lost_the_step(self) -> None:
        self.intact, self._is_stuck = False, True

    def rewind(self) -> bool:
        if self.closed or self._is_stuck or not self._reports_itself:
            return False
        self.intact = True
        run = self.run(Recording(Step(kind="rewind"), self._workspace.limits, no_answers))
        self.intact = self.intact and run.value is True
        return self.intact
