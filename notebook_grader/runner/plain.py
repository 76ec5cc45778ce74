"""A plain confined kernel, for other languages and for notebooks that need the kernel itself.

It cannot undo a step, so each trial is followed by a restart and a replay.
"""

import json
import math
import os
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..cancel import Cancel
from ..digests import digest
from ..errors import RunnerError
from ..limits import Limits
from .confinement import GUEST
from .dialects import dialect_of, library_folders
from .guest.protocol import ATTRIBUTE, MEDIA_TYPE, REFUSAL, text_of
from .guest.values import encode
from .guest.wire import LONGEST_MESSAGE, Message
from .host import Host
from .kernels import START_SECONDS, KernelSpec, is_ipykernel, program_of
from .process import Process
from .recording import Recording
from .steps import Step, no_answers
from .warm_host import WarmHost
from .watchdog import Watchdog
from .workspace import Workspace, lay_out

_START_LIMITS = Limits(seconds=START_SECONDS)
_SECRET = re.compile("KEY|TOKEN|SECRET|PASS|CREDENTIAL", re.IGNORECASE)
_INSTALL_REPORTER = (
    "__import__('runpy').run_path({start!r})['load']('in_kernel').Reporter(get_ipython(), {files!r})"
)


class PlainKernel(Process):
    way = "kernel"
    _has_unix_sockets = True

    def __init__(self, host: Host, workspace: Workspace, cancel: Cancel, spec: KernelSpec) -> None:
        super().__init__(host, workspace, cancel)
        self._spec, self._dialect = spec, dialect_of(spec["language"])
        self._reports_itself = False
        self._request = ""
        self._asked: Any = None
        self._error: Message | None = None
        self._replied = self._idle = False

    def start(self) -> None:
        import zmq
        from jupyter_client.blocking.client import BlockingKernelClient

        connection_file = str(self._host.home / "kernel.json")
        argv = [word.replace("{connection_file}", connection_file) for word in self._spec["argv"]]
        argv[0] = program_of(self._spec)
        settings = self._settings(argv)
        settings["environment"] |= {
            n: v for n, v in self._spec.get("env", {}).items() if not _SECRET.search(n)
        }
        self._client = client = BlockingKernelClient(connection_file=connection_file)
        if self._has_unix_sockets and not self._workspace.allow.network:
            client.transport, client.ip = "ipc", str(self._host.home / "k")
        client.session.key = secrets.token_hex().encode()
        client.write_connection_file()
        self._start(settings)

        context = self._stack.enter_context(client.context)
        context.setsockopt(zmq.MAXMSGSIZE, LONGEST_MESSAGE)
        context.setsockopt(zmq.RECONNECT_IVL, 10)
        identity = client.session.bsession
        sockets = client.connect_shell(identity), client.connect_iopub(), client.connect_stdin(identity)
        self._shell, self._iopub, self._stdin = sockets
        self._poller = zmq.Poller()
        for channel in sockets:
            self._stack.callback(channel.close, linger=0)
            self._poller.register(channel, zmq.POLLIN)
        for pipe in self._pipes:
            self._poller.register(pipe.reader, zmq.POLLIN)
        self._wait_until_ready()
        if is_ipykernel(self._spec):
            files = {
                name: settings.get(name) for name in ("cwd", "linked", "originals", "offline", "portable")
            }
            source = _INSTALL_REPORTER.format(start=str(GUEST / "start.py"), files=files)
            installed = self.run(Recording(Step(source=f"{source};"), _START_LIMITS, no_answers))
            if installed.error:
                raise RunnerError(f"The kernel cannot be used for grading: {installed.error.message}")
            self._reports_itself = True
        elif self._dialect.setup:
            self.run(Recording(Step(source=self._dialect.setup), _START_LIMITS, no_answers))

    def _settings(self, argv: Sequence[str]) -> Message:
        assert isinstance(self._host, WarmHost)
        folders = library_folders(self._dialect, argv[0], tuple(self._spec.get("env", {}).items()))
        allow = self._workspace.allow.model_copy(update={"read": (*self._workspace.allow.read, *folders)})
        settings = lay_out(self._host, replace(self._workspace, allow=allow), argv)
        if folders:
            settings["environment"][self._dialect.libraries_variable] = os.pathsep.join(map(str, folders))
        return settings

    def _wait_until_ready(self) -> None:
        """Broadcasts are lost until our subscription arrives, so ask until one is heard."""
        watchdog = Watchdog(self._host, _START_LIMITS, self._disk_at_start)
        self._client.session.send(self._shell, "kernel_info_request")
        while not self._iopub.poll(20):
            self._cancel.check()
            if watchdog.look() or not watchdog.alive():
                raise self._not_started(f"The kernel '{self._spec['display_name']}' did not start")
            if self._shell.poll(0):
                self._shell.recv_multipart()
                self._client.session.send(self._shell, "kernel_info_request")

    def _execute(self, code: str, *, silent: bool) -> None:
        content = {"code": code, "silent": silent, "store_history": not silent, "user_expressions": {}}
        options = {"allow_stdin": True, "stop_on_error": False}
        sent = self._client.session.send(self._shell, "execute_request", content | options)
        self._request = sent["header"]["msg_id"] if sent else ""

    def _submit(self, recording: Recording) -> None:
        step = recording.step
        self._asked = self._error = None
        self._replied = self._idle = False
        if self._reports_itself:
            self._execute(
                f"__import__('IPython').get_ipython().{ATTRIBUTE}.begin({recording.request()!r})", silent=True
            )
        elif step.kind == "command":
            raise RunnerError("A test that starts a program needs a Python kernel.")
        if step.kind == "cell" or not self._reports_itself:
            source = self._dialect.printing_json % step.source if step.kind == "value" else step.source
            self._execute(source if source.strip() else "#", silent=False)

    def _listen(self, recording: Recording, seconds: float) -> Any:
        ready = dict(self._poller.poll(math.ceil(seconds * 1000)))
        for pipe in self._pipes:
            if pipe.reader in ready:
                pipe.drain()  # The kernel's log. What cells print comes as messages.
        try:
            if self._iopub in ready:
                if report := self._hear(recording, self._receive(self._iopub)):
                    return report
            elif self._stdin in ready and (self._asked or not self._reports_itself):
                return self._answer(recording, self._receive(self._stdin)["content"]["prompt"])
            elif self._shell in ready:
                self._note_reply(self._receive(self._shell))
            elif self._stdin not in ready and not Watchdog(self._host, recording.limits, 0).alive():
                raise EOFError
        except (LookupError, TypeError, ValueError, AttributeError):
            return None  # Student code can send anything.
        return self._own_report(recording) if self._replied and self._idle else None

    def _receive(self, channel: Any) -> Any:
        return self._client.session.recv(channel)[1]

    def _hear(self, recording: Recording, message: Message) -> Any:
        kind, content = message["msg_type"], message["content"]
        if kind == "stream":
            (recording.output if content["name"] == "stdout" else recording.stderr).add(content["text"])
        elif kind == "status" and message["parent_header"].get("msg_id") == self._request:
            self._idle = content["execution_state"] == "idle"
        elif kind in ("display_data", "execute_result", "update_display_data"):
            if MEDIA_TYPE not in content["data"]:
                recording.output.add(self._text_of(content["data"]))
                if recording.step.figures and "image/png" in content["data"]:
                    recording.figures.append(content["data"]["image/png"])
            elif (ours := json.loads(content["data"][MEDIA_TYPE]))["token"] == recording.token:
                self._asked = ours.get("ask")
                return dict(ours.get("report", {}))
        return None

    def _text_of(self, data: Message) -> str:
        """Other kernels give every figure the same text, such as R's "plot without title"."""
        pictures = [picture for kind, picture in sorted(data.items()) if kind.startswith("image/")]
        if pictures and not self._reports_itself:
            return f"[figure {digest(pictures[0])[:12]}]\n"
        return text_of(data)

    def _answer(self, recording: Recording, text: str) -> Message | None:
        answer = recording.answer(self._asked or {"text": text})
        self._asked = None
        if answer is None and not self._reports_itself:
            return {"ending": "out_of_inputs", "error": {}, "abandoned": True}
        self._client.session.send(
            self._stdin, "input_reply", {"value": REFUSAL if answer is None else answer}
        )
        return None

    def _note_reply(self, reply: Message) -> None:
        if reply["parent_header"].get("msg_id") == self._request:
            content, self._replied = reply["content"], True
            if content["status"] != "ok":
                # R breaks the line after "Error in f():", and a summary shows only the first.
                message = content.get("evalue", "").replace(":\n", ": ", 1)
                self._error = {"type": content.get("ename") or "Error", "message": message}

    def _own_report(self, recording: Recording) -> Message:
        """For a kernel of another language. A value is what it prints, read as JSON where it is that."""
        if self._error:
            lacks = any(words in self._error["message"] for words in self._dialect.lacking)
            return {"ending": "error", "error": self._error | {"environment": lacks}}
        if self._reports_itself:
            raise EOFError  # It finished without a report, so student code broke the reporter.
        value: Any = "".join(recording.output.parts).strip()
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
        return {"ending": "ok", "value": encode(value) if recording.step.kind == "value" else None}
