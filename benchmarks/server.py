"""What the extension adds to the server's start, and the time from a request to grade to its result."""

import asyncio
import json
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from courses import INTRO, write_course
from jupyter_server.serverapp import ServerApp
from tornado.httpclient import AsyncHTTPClient
from tornado.testing import bind_unused_port
from traitlets.config import Config

REPEATS = 15


class Timings(NamedTuple):
    added_to_start: float
    cold: float
    warm: list[float]
    first_cards: list[float]
    """Warm, until one question has a result."""


async def grade_button(root: Path, notebooks: str = "submitted/*/hw/hw.ipynb") -> Timings:
    """`root` holds a course. Each press sends another student's notebook, so no cache can answer for it."""
    config = Config(NotebookGrader={"model": "none"})
    server = ServerApp(config=config, root_dir=str(root), log_level="ERROR")
    server.initialize([], find_extensions=False, new_httpserver=False)

    start = time.perf_counter()
    server.extension_manager.add_extension("notebook_grader", enabled=True)
    server.extension_manager.link_extension("notebook_grader")
    server.extension_manager.load_extension("notebook_grader")
    added_to_start = time.perf_counter() - start

    socket, port = bind_unused_port()
    socket.close()
    server.web_app.listen(port, "127.0.0.1")

    async def ask(route: str, body: dict | None = None) -> dict:
        reply = await AsyncHTTPClient().fetch(
            f"http://127.0.0.1:{port}/notebook-grader/{route}",
            method="GET" if body is None else "POST",
            body=None if body is None else json.dumps(body),
            headers={"Authorization": f"token {server.identity_provider.token}"},
        )
        return json.loads(reply.body)

    seconds, first_cards = [], []
    for file in sorted(root.glob(notebooks))[: REPEATS + 1]:
        start = time.perf_counter()
        started = await ask("jobs", {"path": "a.ipynb", "notebook": json.loads(file.read_text())})
        while (job := await ask(f"jobs/{started['id']}"))["state"] == "running":
            if job["done"] and len(first_cards) == len(seconds):
                first_cards.append(time.perf_counter() - start)
            await asyncio.sleep(0.01)
        seconds.append(time.perf_counter() - start)
        first_cards += seconds[len(first_cards) :]
        assert job["state"] == "done" and job["results"][0]["status"] != "failed", job
    await server.cleanup_extensions()
    return Timings(added_to_start, seconds[0], seconds[1:], first_cards[1:])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_course(Path(folder), INTRO, REPEATS + 1)
        timings = asyncio.run(grade_button(Path(folder)))
    print(f"added to the server's start: {1000 * timings.added_to_start:.0f} ms")
    print(f"first grade, nothing warm: {timings.cold:.2f} s")
    print(f"warm, median of {REPEATS}: {statistics.median(timings.warm):.3f} s")
