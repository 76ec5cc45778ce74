"""What a submission needs to run, and the scratch folder and confinement that are made from it."""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from ..errors import SubmissionError
from ..limits import Limits, Permissions
from .access import DEVICES, OWN_THREADS, allowed_grants, gpu_grants, grants_for, library_roots
from .confinement import GUEST
from .guest.wire import Message
from .host import Host
from .machine import DISK_IS_FULL, full_disk
from .syscalls import system_call_filter
from .warm_host import WarmHost

_COPIED_BYTES = 4 * 2**20
"""Files past this total are linked in read-only, and copied only when the notebook writes to them."""
_THREADS = 512
_FIRST_ACCOUNT = 50_000
"""Each host takes a user id from here on, which needs no entry in /etc/passwd."""


@dataclass(frozen=True)
class Workspace:
    kernel: str | None = None
    language: str = "python"
    sources: Sequence[str] = ()
    """The code that will run, from which the way to run it and the libraries to preload are chosen."""
    files: Mapping[str, Path] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    allow: Permissions = field(default_factory=Permissions)
    private: Sequence[Path] = ()
    """What stays unreadable even if it lies among the installed libraries."""
    opening_cells: int = 0
    """How many cells run before the first answer. Other students probably have the same."""
    course_code: Sequence[int | str] = ()
    """The cells and files that the instructor wrote. They may look at the call stack."""


def most_processes(limits: Limits) -> int:
    """A default `Pool()` has a worker for each core, which must fit on any machine."""
    return limits.processes + (os.cpu_count() or 1)


def fill_scratch(host: Host, workspace: Workspace) -> Message:
    """Put the submission's files in the host's scratch folder, and describe them for the guest."""
    host.work.mkdir()
    host.home.mkdir(exist_ok=True)
    return {
        "cwd": str(host.work),
        "linked": _place_files(workspace.files, host.work, may_link=host.confinement.landlock > 0),
        "originals": {name: os.path.abspath(path) for name, path in workspace.files.items()},
        "offline": not workspace.allow.network,
    }


def lay_out(host: WarmHost, workspace: Workspace, argv: Sequence[str] = ()) -> Message:
    """Fill the scratch folder, and give a confined process's settings. `argv` starts a plain kernel."""
    confinement, allow = host.confinement, workspace.allow
    files = fill_scratch(host, workspace)
    writable = [str(path) for path in (host.scratch, *allow.write) if path.exists()]
    grants = grants_for(_library_roots(host, tuple(argv[:1])), host.import_path, workspace.private)
    grants["read"] += files["originals"].values()
    grants["write"] = [str(host.scratch), *DEVICES]
    environment = {"MPLCONFIGDIR": str(host.home)}
    own_semaphores = confinement.landlock > 0 and not confinement.namespaces
    if confinement.namespaces:
        grants["read"].append("/proc")
        grants["write"] += ["/dev/shm", *(("/dev/ptmx", "/dev/pts", "/dev/tty") if argv else ())]
    if own_semaphores:
        site = host.scratch / "site"
        site.mkdir()
        (site / "sitecustomize.py").symlink_to(GUEST / "semaphores.py")
        environment["PYTHONPATH"] = os.pathsep.join(
            filter(None, [str(site), host.environment.get("PYTHONPATH")])
        )
        environment["JOBLIB_TEMP_FOLDER"] = str(host.home)
    for more in allowed_grants(allow, workspace.private), gpu_grants() if allow.gpu else {}:
        for kind, paths in more.items():
            grants[kind] += paths
    return {
        **files,
        "argv": argv,
        "environment": environment,
        "restored": [str(host.scratch), *(["/dev/shm"] if confinement.namespaces else [])],
        "disk_mb": workspace.limits.disk_mb,
        # The limit counts threads too and, outside a user namespace, all that the user runs.
        "tasks": most_processes(workspace.limits)
        + _THREADS
        + (0 if confinement.namespaces else _tasks_on_the_machine()),
        "namespaces": confinement.namespaces,
        "account": _FIRST_ACCOUNT + host.pid % 10_000 if confinement.account else None,
        "guards_signals": confinement.filters_signals,
        "gpu": allow.gpu,
        "mounts": [*writable, OWN_THREADS] if allow.gpu else writable,
        "own_semaphores": own_semaphores,
        "landlock": confinement.landlock,
        "grants": grants,
        "seccomp": system_call_filter(confinement, network=allow.network).hex()
        if confinement.seccomp
        else "",
    }


def _library_roots(host: WarmHost, program: tuple[str, ...]) -> tuple[Path, ...]:
    """A plain kernel also gets the environment that its program is installed in."""
    found = [shutil.which(name, path=host.environment.get("PATH")) for name in program]
    paths = [path for name in found if name for path in (Path(name), Path(name).resolve())]
    prefixes = [str(path.parent.parent) for path in paths]
    # R is in PREFIX/lib/R/bin, and needs the rest of PREFIX.
    prefixes += [str(each.parent) for path in paths for each in path.parents[2:3] if each.name == "lib"]
    return library_roots([*host.prefixes, *prefixes], host.import_path) if prefixes else host.library_roots


def _tasks_on_the_machine() -> int:
    load = Path("/proc/loadavg")
    return int(load.read_text().split()[3].partition("/")[2]) if load.exists() else len(psutil.pids())


def _place_files(files: Mapping[str, Path], work: Path, *, may_link: bool) -> list[str]:
    """Paths are text here: with thousands of files, pathlib takes longer than the disk does."""
    linked, room, folders = [], _COPIED_BYTES, set()
    # Two spellings of one name must not write through a link.
    targets = {os.path.normpath(os.path.join(work, name)): name for name in files}
    inside = f"{work.parent}{os.sep}"
    for target, name in targets.items():
        source = files[name]
        if not target.startswith(inside):
            raise SubmissionError(f"The file '{name}' lies outside the notebook's folder.")
        try:
            if (folder := os.path.dirname(target)) not in folders:
                os.makedirs(folder, exist_ok=True)
                folders.add(folder)
            status = os.stat(source)
            if may_link and status.st_size > room:
                linked.append(os.path.abspath(source))
                os.symlink(linked[-1], target)
            else:
                room -= status.st_size
                with open(source, "rb") as original, open(target, "xb") as copy:
                    shutil.copyfileobj(original, copy)
                os.chmod(target, status.st_mode & 0o777 | 0o600)
        except OSError as error:
            if error.errno in DISK_IS_FULL:
                raise full_disk(work.parents[2]) from error
            raise SubmissionError(
                f"The file '{name}' cannot be put beside the notebook: {error.strerror}."
            ) from error
    return linked
