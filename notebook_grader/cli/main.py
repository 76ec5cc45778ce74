"""The `notebook-grader` command. Each subcommand imports its work late, so that `--help` is quick."""

import gc
from typing import Any

import click

from ..errors import GraderError, UsageError
from .authoring import accept, check, init, release
from .calibrate import calibrate
from .class_lists import groups, history, mistakes, queue, show
from .class_tools import comment, deductions, share, undo
from .demo import demo
from .doctor import doctor
from .export import export
from .extend import extend
from .grade import grade
from .gradescope import gradescope
from .marking import mark, remove, rule
from .similar import similar


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GraderError as error:
            click.ClickException(str(error)).show()
            ctx.exit(2 if isinstance(error, UsageError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="notebook-grader")
def main() -> None:
    """Grade Jupyter notebooks by running them, with evidence for every lost point."""
    # Imports and results make many objects but few cycles, so looking for those often is wasted time.
    gc.set_threshold(50_000)


main.add_command(accept)
main.add_command(calibrate)
main.add_command(check)
main.add_command(demo)
main.add_command(doctor)
main.add_command(export)
main.add_command(extend)
main.add_command(grade)
main.add_command(gradescope)
main.add_command(init)
main.add_command(release)
main.add_command(mark)
main.add_command(mistakes)
main.add_command(queue)
main.add_command(remove)
main.add_command(rule)
main.add_command(show)
main.add_command(similar)
main.add_command(groups)
main.add_command(deductions)
main.add_command(comment)
main.add_command(history)
main.add_command(undo)
main.add_command(share)
