"""The warm host: imports libraries once, forks a confined process for each submission, and cleans up.

It never runs student code, and it serves one submission at a time, so all its descendants are that
submission's. It ends when the grader's socket closes, however the grader ended.
"""

from __future__ import annotations

import gc
import os
import resource
import signal
import socket
import sys
import traceback
from contextlib import suppress
from importlib.util import MAGIC_NUMBER
from typing import NoReturn

from . import linux, process_tree, scratch, semaphores, tamper_guard, warm_up
from .branches import take_streams
from .signal_guard import SignalGuard
from .steps import Steps
from .wire import Message, Wire
from .worker import Worker, make_steps

_OPEN_FILES = 1024


def main(folder: str, namespaces: str) -> None:
    wire = Wire(socket.socket(socket.AF_UNIX))
    try:
        wire.socket.connect(f"{folder}/socket")
        greeting = {"pid": os.getpid(), "prefixes": [sys.prefix, sys.base_prefix]}
        if namespaces == "True" and (inner := linux.fork_into_namespaces()):
            os.waitpid(inner, 0)
        else:
            _serve(wire, f"{folder}/scratch", greeting)
    except (EOFError, ConnectionError):
        pass
    # After any other failure the grader wants the log, and removes the folder itself.
    scratch.remove(folder)
    os._exit(0)


def _serve(wire: Wire, folder: str, greeting: Message) -> None:
    linux.adopt_orphans()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    steps = make_steps()
    _settle()
    wire.send({**greeting, "path": sys.path, "environment": dict(os.environ), "bytecode": MAGIC_NUMBER.hex()})
    worker = 0
    try:
        while True:
            request = wire.receive(descriptors=3)
            if request["do"] == "preload":
                warm_up.preload(request["modules"])
                _settle()
                wire.send({})
            elif request["do"] == "open":
                guard = SignalGuard() if request["guards_signals"] else None
                if not (worker := os.fork()):
                    wire.socket.close()
                    _become_worker(request, wire.descriptors, steps, guard)
                while wire.descriptors:
                    os.close(wire.descriptors.pop())
                if guard:
                    guard.serve_until_readable(wire.socket)
            else:
                status = process_tree.end_all(worker)
                worker = 0
                scratch.empty(folder)
                wire.send({"status": status})
    finally:
        process_tree.end_all(worker)


def _settle() -> None:
    tamper_guard.remember_helpers()
    gc.collect()
    # A collection in a fork would touch, and so copy, every page.
    gc.freeze()


def _become_worker(
    request: Message, descriptors: list[int], steps: Steps, guard: SignalGuard | None
) -> NoReturn:
    try:
        wire = take_streams(descriptors)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.environ.update(request["environment"])
        _confine(request, guard)
        linux.die_with_parent()
        os.chdir(request["cwd"])
        wire.send({"confined": True})
        if request["argv"]:
            os.execvp(request["argv"][0], request["argv"])
        if request["own_semaphores"]:
            semaphores.install()
        Worker(wire, steps, request).serve()
    except (EOFError, ConnectionError):
        pass
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _confine(request: Message, guard: SignalGuard | None) -> None:
    for limit, value in [
        (resource.RLIMIT_CORE, 1),  # Unlike 0, this also keeps a crash from reaching a core handler.
        (resource.RLIMIT_FSIZE, request["disk_mb"] * 2**20),
        (resource.RLIMIT_NOFILE, _OPEN_FILES),
        (resource.RLIMIT_NPROC, request["tasks"]),
    ]:
        with suppress(ValueError):  # The limit is tighter already.
            resource.setrlimit(limit, (value, value))
    # When memory runs out, the system is to kill this and not the grader.
    with suppress(OSError), open("/proc/self/oom_score_adj", "wb", buffering=0) as score:
        score.write(b"1000")
    if request["namespaces"]:
        linux.make_read_only(request["mounts"], request["disk_mb"], terminals=bool(request["argv"]))
    if request["account"]:
        scratch.hand_to(request["account"], os.path.dirname(request["cwd"]))
        os.environ["USER"] = "student"  # `getpass.getuser` would fail on an account that has no name.
        linux.become(request["account"])
    if request["namespaces"] or request["landlock"] or request["seccomp"]:
        linux.drop_privileges()
    if request["landlock"]:
        linux.restrict_files(request["grants"], request["landlock"])
    if request["landlock"] == 1:
        scratch.move_by_copying()
    if guard:
        guard.hand_over(linux.filter_and_listen(bytes.fromhex(request["seccomp"])))
    elif request["seccomp"]:
        linux.filter_system_calls(bytes.fromhex(request["seccomp"]))
