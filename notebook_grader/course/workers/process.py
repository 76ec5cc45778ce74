"""A worker process. It ends, with all that it started, when its coordinator hangs up or dies."""

import gc
import queue
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from ...cancel import Cancel
from ...checks.check_runner import CheckRunner
from ...errors import GraderError, RunnerError
from ...runner.runner import Runner


def serve(line: Connection, *, sandbox: bool) -> None:
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(line, requests), daemon=True).start()
    rubric: Any = None
    with Runner(sandbox=sandbox) as runner, suppress(ConnectionError):
        check_runner = CheckRunner(runner)
        while request := requests.get():
            call, new_rubric, reports, cancel = request
            rubric = new_rubric or rubric
            on_findings = (lambda findings: line.send(("findings", findings))) if reports else None
            try:
                reply = "value", check_runner.make(call, rubric, cancel, on_findings)
            except GraderError as error:
                reply = "error", error
            except Exception as error:
                reply = "error", RunnerError(f"The grader failed: {type(error).__name__}: {error}")
            line.send(reply)


def _listen(line: Connection, requests: queue.SimpleQueue[Any]) -> None:
    """Queue each call that arrives. A message of None cancels the call under way."""
    cancel = Cancel()
    try:
        with suppress(EOFError, OSError):
            while True:
                if (message := line.recv()) is None:
                    cancel.set()
                else:
                    cancel = Cancel()
                    requests.put((*message, cancel))
    finally:
        cancel.set()
        requests.put(None)


if __name__ == "__main__":
    gc.set_threshold(50_000)  # As in the command.
    serve(Connection(int(sys.argv[1])), sandbox=sys.argv[2] == "True")
