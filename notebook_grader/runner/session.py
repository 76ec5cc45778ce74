"""One submission's run: steps that are kept, trials that are not, and recovery from whatever a step does."""

import re
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Literal

from ..analysis.syntax import unindented
from ..errors import RunnerError
from .process import Process
from .recording import Recording
from .shared_prefix import SharedPrefix
from .steps import Answerer, Run, Step, no_answers, scripted
from .workspace import Workspace

# Without a network these only retry and fail, and the libraries are the same for the whole class.
_INSTALL = re.compile(
    r"^([ \t]*)(?:[!%][ \t]*(?:sudo +)?(?:\S*(?:python[\d.]*|executable\})\S* +-m +)?|(?=pip|conda))"
    r"(?:uv +)?(?:pip3?|conda|mamba|apt|apt-get) +(?:-\S+ +)*(?:install|update|upgrade|uninstall)\b.*$",
    re.MULTILINE,
)
_REPLAY_SLACK = 3


class Session:
    def __init__(
        self, new_process: Callable[[], Process], workspace: Workspace, prefix: SharedPrefix | None = None
    ) -> None:
        self._new_process, self._workspace = new_process, workspace
        self._process = new_process()
        self._prefix = prefix
        self._started = False
        self._in_place = True
        self._trial = ExitStack()
        self._series: object = None
        self.stack_inspections = 0
        """How many runs so far have tried to read a test off the call stack."""
        self._kept: list[tuple[Step, tuple[str, ...]]] = []

    @property
    def way(self) -> Literal["fork", "kernel"]:
        return self._process.way

    def run(self, step: Step, answers: Answerer = no_answers) -> Run:
        """Run a step and keep what it does. If it has to be stopped by force, nothing of it is kept."""
        if self._prefix and (run := self._prefix.recall(step)):
            self._kept.append((step, ()))
            return run
        self._end_trial()
        process, started = self._ready(), time.monotonic()
        run = process.run(self._recording(step, answers))
        self.stack_inspections += run.inspected_stack
        if process.intact:
            self._kept.append((step, run.inputs))
        is_shared = self._prefix and self._prefix.is_worth_keeping(step, run, time.monotonic() - started)
        if self._prefix and is_shared and process.become_base():
            self._prefix.became_base()
        return run

    def trial(
        self,
        steps: Sequence[Step],
        answers: Answerer = no_answers,
        *,
        keep_going: bool = False,
        series: object = None,
    ) -> list[Run]:
        """Run steps in order from the present state, and then undo them.

        It stops at the first that does not end `ok`. With `keep_going` it runs them all, but one that was
        stopped by force takes the effects of those before it along.

        Trials of one `series` that follow each other may see each other's effects, which saves a fork each.
        """
        if self._prefix:
            self._prefix.end()
        runs: list[Run] = []
        while remaining := steps[len(runs) :]:
            if series is None or series is not self._series:
                self._end_trial()
                length = len(remaining) if series is None else sys.maxsize
                self._trial.enter_context(self._ready().trial(length, in_place=self._in_place))
                self._series, self._process.is_stopped = series, False
            for step in remaining:
                runs.append(run := self._process.run(self._recording(step, answers)))
                self.stack_inspections += run.inspected_stack
                if run.fatal or run.ending == "out_of_inputs" or (run.ending != "ok" and not keep_going):
                    break
            if series is None or run.fatal or self._process.is_stopped:
                self._end_trial()
                # A step that hangs in place costs a replay, and more like it will probably follow.
                self._in_place &= self._process.intact
            if not keep_going:
                break
        return runs

    def _end_trial(self) -> None:
        self._series = None
        self._trial.close()

    def _recording(self, step: Step, answers: Answerer, slack: float = 1) -> Recording:
        if self._workspace.language == "python" and step.kind == "cell":
            source = unindented(step.source)
            source = source if self._workspace.allow.network else _INSTALL.sub(r"\1pass", source)
            step = step if source == step.source else step.model_copy(update={"source": source})
        limits = step.limits or self._workspace.limits
        if slack != 1:
            limits = limits.model_copy(update={"seconds": limits.seconds * slack})
        recording = Recording(step, limits, answers)
        recording.course_code = self._workspace.course_code
        return recording

    def _ready(self) -> Process:
        """A process in the state of the kept steps: the present one, or a new one that has replayed them."""
        while not (self._started and self._process.intact):
            done = self._restart()
            for position, (step, inputs) in enumerate(self._kept[done:], done):
                run = self._process.run(self._recording(step, scripted(inputs), _REPLAY_SLACK))
                if run.fatal and run.error and run.error.environment:
                    raise RunnerError(f"A cell that had run could not be run again. {run.error.message}")
                if not self._process.intact:  # It does not do the same twice.
                    del self._kept[position]
                    break
        return self._process

    def _restart(self) -> int:
        """Get a fresh process, and say how many kept steps it has run."""
        if self._started:
            if self._process.rewind():
                return 0
            self._process.close()
            self._process = self._new_process()
        self._started = True
        done = self._prefix.steps_in_base([step for step, _ in self._kept]) if self._prefix else 0
        self._process.start()
        return done

    def close(self) -> None:
        self._process.close()
