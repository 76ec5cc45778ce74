"""Times the sidebar's Grade and the hub's Check on real classes, under their drafted rubrics.

    python benchmarks/buttons.py ../shared/data/classes

Grade goes through a Jupyter server's REST routes, and Check through a real hub and its proxy, with the
released handout. Each press sends another student's notebook, and the first, which is not warm, is left out.
Prints Markdown.
"""

import asyncio
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
from rush import Hub, ask
from server import grade_button

from notebook_grader.readers.load import load_rubric
from notebook_grader.server.hub.transfer import gather_publication, gather_work, read_handout
from notebook_grader.web.hub_messages import UploadRules


def _command(folder: Path, *arguments: str) -> None:
    subprocess.run(
        [sys.executable, "-m", "notebook_grader", *arguments], cwd=folder, check=True, capture_output=True
    )


def hub_checks(hub: Hub, folder: Path) -> list[float]:
    """Publishes the class's assignment, and gives the seconds of each warm check."""
    _command(folder, "release", "rubric.yaml", "handout")
    route = f"-{folder.name}"
    publication = gather_publication(
        load_rubric(folder / "rubric.yaml"), read_handout(folder / "handout"), None
    )
    ask(hub, "ta", "PUT", route, publication)
    ask(hub, "ta", "POST", f"{route}/switches", {"visible": True})
    rules, seconds = UploadRules(**ask(hub, "ta", "GET", route)), []
    for notebook in sorted((folder / "students").glob("*.ipynb")):
        with tempfile.TemporaryDirectory() as own:
            shutil.copy(notebook, own)
            start = time.perf_counter()
            ask(hub, "ta", "POST", f"{route}/check", gather_work(Path(own), notebook.name, rules))
        while not (result := ask(hub, "ta", "GET", f"{route}/check")["result"]):
            pass  # The route waits for the result.
        seconds.append(time.perf_counter() - start)
        assert result["status"] != "failed", result
    return seconds[1:]


def _spread(seconds: list[float]) -> str:
    return f"{statistics.median(seconds):.2f} s, {max(seconds):.2f} s"


@click.command(help=__doc__)
@click.argument("classes", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, metavar="CLASS")
def main(classes: Path, only: tuple[str, ...]) -> None:
    click.echo("| Class | Grade: first card | Grade: all | Check |\n|---|---|---|---|")
    groups = {"rush-students": [], "rush-staff": ["ta"]}
    with (
        tempfile.TemporaryDirectory() as scratch,
        Hub(Path(scratch), groups, courses=["rush"], model="none") as hub,
    ):
        for name in only or sorted(path.parent.name for path in classes.glob("*/solution.ipynb")):
            folder = shutil.copytree(classes / name, Path(scratch, name), copy_function=shutil.copyfile)
            folder.chmod(0o755)
            _command(folder, "init", "solution.ipynb")
            grade = asyncio.run(grade_button(folder, "students/*.ipynb"))
            times = grade.first_cards, grade.warm, hub_checks(hub, folder)
            click.echo(f"| {name} | {' | '.join(map(_spread, times))} |")
    click.echo("\nThe median student, and the slowest.")


if __name__ == "__main__":
    main()
