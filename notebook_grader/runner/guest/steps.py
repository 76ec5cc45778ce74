"""Runs one step in an IPython shell and reports how it ended. Forks and plain kernels both use this."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import ast
import base64
import builtins
import getpass
import inspect
import marshal
import os
import subprocess
import sys
import traceback
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any, NoReturn, Protocol

from . import data, figures, places, shims, tamper_guard
from .effects import Recorder
from .failures import report_of, where
from .memory_limit import MemoryLimit
from .protocol import STOP_SIGNAL
from .stack_guard import StackGuard
from .tracing import Tracer, raise_past_handlers, simple_variables
from .values import encode
from .wire import Message

_MOST_REFUSALS = 20


class Link(Protocol):
    """The way back to the grader."""

    def ask(self, prompt: Message) -> str | None: ...

    def abandon(self, report: Message) -> NoReturn:
        """Report on a step that will not return."""


class OutOfInputs(BaseException):
    pass


def _exit(code: object = None) -> NoReturn:
    raise SystemExit(code)


def _line_in(file: str, error: BaseException | None) -> int | None:
    frames = traceback.walk_tb(error.__traceback__) if error else ()
    return next((line for frame, line in frames if frame.f_code.co_filename == file), None)


def _have_pools_fork() -> None:
    """Python 3.14's fork server cannot see a notebook's functions, and needs a socket that may be refused."""
    if sys.version_info >= (3, 14) and sys.platform == "linux":
        import multiprocessing.context as contexts

        # After `set_start_method`, the notebook's own call of it would fail.
        vars(contexts._default_context)["_default_context"] = contexts.ForkContext()


class Steps:
    link: Link

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self._file = ""
        self._count = 0
        self._blank_lines = 0
        self._named = False
        self._running = False
        self._after_test = False
        self._is_pristine = False
        """Nothing that could replace a built-in or a test's helper has run since they were last put back."""
        self._refusals = 0
        self._refused_at: Message = {}
        self._tracer: Tracer | None = None
        self._helpers = tamper_guard.Helpers()
        self._stack_guard = StackGuard()
        self._effects = Recorder(shell)
        shell.compile.get_code_name = self._name_code
        shell.push({"exit": _exit, "quit": _exit})
        shims.install()
        data.install()
        figures.install()
        _have_pools_fork()
        builtins.input = self.input
        getpass.getpass = lambda prompt="Password: ", stream=None: self.input(prompt)

    def start(self, link: Link) -> None:
        self.link = link
        self._memory_limit = MemoryLimit()

    def _name_code(self, *_: object) -> str:
        # A magic such as %%capture compiles the cell's body again, one line down.
        if self._named:
            self._count += 1
            cell, before = places.origin(self._file) or (None, 0)
            return places.file_name(cell, before + 1, self._count)
        self._named = True
        return self._file

    def input(self, prompt: object = "") -> str:
        frame = sys._getframe(1)
        if not self._refusals:
            answer = self.link.ask(
                {"text": str(prompt), "variables": simple_variables(frame), **places.caller(frame)}
            )
            if answer is not None:
                return answer
            self._refused_at = self._stopped("out_of_inputs", frame)
        self._refusals += 1
        if self._refusals > _MOST_REFUSALS:
            self.link.abandon(self._refused_at)
        return raise_past_handlers(OutOfInputs(), frame)

    def _stopped(self, ending: str, frame: FrameType | None) -> Message:
        lines: list[tuple[str, int | None]] = [
            (f.f_code.co_filename, f.f_lineno) for f in places.frames_up_to(frame)
        ]
        return {"ending": ending, "error": where(lines, self._file), "arcs": self._arcs()}

    def _arcs(self) -> list[tuple[int, int, int]]:
        return list(self._tracer.arcs) if self._tracer else []

    def time_out(self, frame: FrameType | None) -> None:
        if self._running:
            sys.settrace(None)
            self.link.abandon(self._stopped("timeout", frame))

    def begin(self, step: Message) -> None:
        if self._after_test and not step["apart"] and (pyplot := sys.modules.get("matplotlib.pyplot")):
            pyplot.close("all")  # As after a cell, or the next plot would land in the test's figure.
        self._after_test = step["kind"] == "test"
        source = step["source"]
        # IPython drops leading blank lines before it numbers the rest.
        blank = source[: len(source) - len(source.lstrip())].count("\n") if step["kind"] == "cell" else 0
        self._count += 1
        self._file = places.file_name(step["cell"], step["first_line"] - 1 + blank, self._count)
        self._named, self._refusals = False, 0
        self._blank_lines = blank
        self._effects.begin(step)
        self._memory_limit.set(step["memory_mb"])
        if STOP_SIGNAL:
            # `signal.signal` looks the old handler up in an enumeration, which takes longer than many steps.
            _signal.signal(STOP_SIGNAL, lambda _number, frame: self.time_out(frame))
        self._tracer = (
            Tracer(step["max_lines"], self.time_out) if step["trace"] or step["max_lines"] else None
        )

    def forget_reruns(self) -> None:
        self._effects.reruns = type(self._effects.reruns)(self.shell.user_ns)

    def enter(self) -> None:
        self._running = True
        if self._tracer:
            sys.settrace(self._tracer)

    def leave(self, error: BaseException | None, found: Message | None = None) -> Message:
        inspected_stack = self._stack_guard.stop()
        return {**self._ending(error, found), "inspected_stack": inspected_stack}

    def _ending(self, error: BaseException | None, found: Message | None) -> Message:
        sys.settrace(None)
        self._restore_our_helpers()
        self._running = False
        effects = self._effects.end(_line_in(self._file, error), self._blank_lines)
        return {**self._report(error, found), "effects": effects}

    def _restore_our_helpers(self) -> None:
        if not self._is_pristine:
            tamper_guard.restore_helpers(tamper_guard.OUR_HELPERS)

    def _report(self, error: BaseException | None, found: Message | None) -> Message:
        if self._refusals:
            return self._refused_at
        if error is None:
            return {"ending": "ok", "arcs": self._arcs(), **(found or {})}
        ending = (
            "exited"
            if isinstance(error, SystemExit)
            else "out_of_memory"
            if isinstance(error, MemoryError)
            else "error"
        )
        raised = report_of(error, self._file)
        if isinstance(error, AssertionError) and self._helpers.sides:
            raised["got"], raised["expected"] = self._helpers.sides
        self._helpers.sides = None
        return {"ending": ending, "error": raised, "arcs": self._arcs()}

    def run_cell(self, step: Message) -> Message:
        self.shell.execution_count += 1
        self._is_pristine = False
        bytecode = step.get("bytecode")
        if not bytecode or not self.shell.can_run_compiled(bytecode["word"]):
            self.enter()
            result = self.shell.run_cell(step["source"])
            return self.leave(result.error_before_exec or result.error_in_exec)
        # For tracebacks and `inspect.getsource`.
        self.shell.compile.cache(step["source"].split("\n", self._blank_lines)[-1], self._count)
        if bytecode["sites"]:
            self._effects.follow(bytecode["sites"])
        codes = [tamper_guard.bind(code, self._file) for code in _loaded(bytecode)]
        self.enter()
        return self.leave(self.shell.run_compiled(codes))

    def compile(self, step: Message) -> list[CodeType]:
        """The code of a value or test."""
        source = step["source"]
        hidden = tamper_guard.redefined_builtins(self.shell.user_ns)
        redefined = {name for name in hidden if name in source and name not in step["own_names"]}
        if step.get("bytecode") and not redefined:
            codes, self._helpers = _loaded(step["bytecode"]), tamper_guard.Helpers()
        else:
            try:
                tree = ast.parse(source, self._file)
            except SyntaxError:
                tree = ast.parse(self.shell.transform_cell(source), self._file)
            is_test = step["kind"] == "test"
            codes, self._helpers = tamper_guard.compile_test(tree, self._file, redefined, is_test=is_test)
        return [tamper_guard.bind(code, self._file, self._helpers) for code in codes]

    def compiled(self, step: Message) -> list[CodeType] | None:
        """The code of a value or test, to look at before it runs. None if there is none."""
        with suppress(SyntaxError):  # It is reported when the step runs.
            return self.compile(step) if step["kind"] in ("value", "test") else None
        return None

    def evaluate(
        self, step: Message, codes: list[CodeType] | None = None, *, is_inert: bool = False
    ) -> Message:
        """Run a value, test or command step."""
        was_pristine, self._is_pristine = self._is_pristine, is_inert
        self.enter()
        try:
            if step["kind"] == "command":
                return self.leave(None, {"exit_code": _run_command(step)})
            if not was_pristine:
                tamper_guard.restore_helpers()
            value, names = None, dict(self.shell.user_ns) if step["apart"] else self.shell.user_ns
            codes = codes or self.compile(step)
            if step["kind"] == "test":
                self._stack_guard.start(step["course_code"])
            for code in codes:
                value = eval(code, names)
                if code.co_flags & inspect.CO_COROUTINE:
                    value = self.shell.loop_runner(value)
            self._restore_our_helpers()
            found = {"value": encode(value)}
        except BaseException as error:
            return self.leave(error)
        return self.leave(None, found)


def _loaded(bytecode: Message) -> list[CodeType]:
    """What the grader has compiled."""
    codes: list[CodeType] = marshal.loads(base64.b64decode(bytecode["code"]))
    return codes


def _run_command(step: Message) -> int:
    sys.stdout.flush()
    # `python3` is then the kernel's own, with the course's libraries.
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)])
    environment = {**os.environ, "PATH": path, "MPLBACKEND": "agg"}
    stdin = os.fsencode(step["stdin"])
    return subprocess.run(step["argv"], input=stdin, env=environment, check=False).returncode
