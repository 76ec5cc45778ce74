"""What a kernel of another language than Python needs, so that its runs repeat and can be compared."""

import os
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Dialect:
    setup: str = ""
    """Runs before the notebook."""
    printing_json: str = "%s"
    """Code that prints the value of the code at `%s` as JSON."""
    lacking: tuple[str, ...] = ()
    """Parts of the messages for a missing package or file, or the closed network."""
    listing_libraries: tuple[str, ...] = ()
    """Arguments that make the kernel's program print its library folders, one to a line."""
    libraries_variable: str = ""


_R_SETUP = """
set.seed(0)
Sys.setenv(LANGUAGE = "en")
options(cli.num_colors = 1, crayon.enabled = FALSE, jupyter.rich_display = FALSE)
# So that `table` shows what `print(table)` does.
for (.kind in c("data.frame", "matrix", "list", "ts"))
  registerS3method("repr_text", .kind, repr:::repr_text.default, asNamespace("repr"))
"""
# IRkernel itself depends on jsonlite.
_R_PRINTING_JSON = """invisible(capture.output(.value <- {
%s
}))
cat(jsonlite::toJSON(.value, auto_unbox = TRUE, digits = NA, na = "null", force = TRUE))"""
_R = Dialect(
    setup=_R_SETUP,
    printing_json=_R_PRINTING_JSON,
    lacking=(
        "there is no package called",
        "cannot open",
        "does not exist",
        "cannot change working directory",
        "resolve host",
        "without setting a mirror",
        "unable to install packages",
    ),
    listing_libraries=("--no-echo", "-e", "writeLines(.libPaths())"),
    libraries_variable="R_LIBS",
)


def dialect_of(language: str) -> Dialect:
    return _R if language.lower() == "r" else Dialect()


@cache
def library_folders(dialect: Dialect, program: str, environment: tuple[tuple[str, str], ...]) -> list[Path]:
    """They may lie in the user's home, which confined code neither knows nor can read."""
    if not dialect.listing_libraries:
        return []
    command = [program, *dialect.listing_libraries]
    try:
        # The working directory may hold a student's `.Rprofile`.
        done = subprocess.run(command, env=os.environ | dict(environment), cwd="/", capture_output=True)
    except OSError:
        return []  # Starting the kernel says what is wrong.
    return [path for line in done.stdout.splitlines() if (path := Path(os.fsdecode(line))).is_absolute()]
