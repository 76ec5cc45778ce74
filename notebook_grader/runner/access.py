"""Which paths student code may read: programs and libraries, and nothing of the course or the user."""

import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path

from ..errors import RubricError
from ..limits import Permissions
from .confinement import GUEST

_INSTALLED = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
_IN_A_PREFIX = (*_INSTALLED, "pyvenv.cfg", "fonts", "ssl", "etc/fonts", "etc/matplotlibrc")
# Named one by one: the rest of /etc holds secrets that root could read without any capability.
_IN_ETC = """alternatives fonts gai.conf group host.conf hosts java* ld.so.* locale.alias localtime
    matplotlibrc mime.types nsswitch.conf os-release passwd pki/ca-trust pki/tls/certs protocols python3* R
    resolv.conf services ssl/certs ssl/openssl.cnf terminfo timezone"""
_ABOUT_THE_MACHINE = (
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/self", "/proc/sys/vm/overcommit_memory"),
    *("/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu", "/var/cache/fontconfig"),
    *("/dev/random", "/dev/urandom"),
)
DEVICES = ("/dev/null", "/dev/zero", "/dev/full")
_GPU_DEVICES = "nvidia[0-9]* nvidiactl nvidia-uvm nvidia-uvm-tools nvidia-caps kfd dri/renderD* dxg"
OWN_THREADS = "/proc/self/task"
"""NVIDIA's driver names its threads there, and does not start if it cannot."""
_ABOUT_THE_GPU = (
    *("/proc/driver/nvidia", "/proc/driver/nvidia-uvm", "/proc/devices", "/proc/modules"),
    *("/proc/sys/vm/mmap_min_addr", "/sys/bus/pci", "/sys/class/drm", "/sys/devices", "/sys/module"),
    *("/usr/local/cuda", "/usr/local/nvidia", "/opt/rocm"),
)
# nbgrader's exchange holds other students' work, and a kernelspec can hold secrets.
_PRIVATE_IN_A_PREFIX = ("share/nbgrader", "share/jupyter/kernels", "share/jupyterhub")


@cache
def _system() -> tuple[Path, ...]:
    installed = [Path(prefix, name) for prefix in ("/", "/usr", "/usr/local") for name in _INSTALLED]
    return (*installed, *(path for pattern in _IN_ETC.split() for path in Path("/etc").glob(pattern)))


def library_roots(prefixes: Iterable[str], import_path: Iterable[str]) -> tuple[Path, ...]:
    """Never a whole prefix: `python -m venv .` makes a course's folder one."""
    roots = [*_system(), GUEST, *(Path(prefix, name) for prefix in prefixes for name in _IN_A_PREFIX)]
    for entry in (Path(entry) for entry in import_path if entry):
        if entry.name.endswith("-packages") or entry.is_file():
            roots.append(entry)
        else:
            # An editable install puts a whole project on the path, perhaps with a course in it.
            roots += [marker.parent for marker in entry.glob("*/__init__.py")]
    real = {root.resolve() for root in roots if root.exists()}
    return tuple(sorted(root for root in real if real.isdisjoint(root.parents)))


def grants_for(
    roots: tuple[Path, ...], import_path: Iterable[str], private: Iterable[Path]
) -> dict[str, list[str]]:
    """Landlock can only allow. A root that holds something private is allowed entry by entry, around it."""
    within = tuple(f"{root}{os.sep}" for root in roots)
    real = {os.path.realpath(path) for path in set(private)} | _always_private(roots)
    readable = _readable(roots, frozenset(path for path in real if path.startswith(within)))
    return {"list": [entry for entry in import_path if entry], "read": [*readable, *_ABOUT_THE_MACHINE]}


def allowed_grants(allow: Permissions, private: Iterable[Path]) -> dict[str, list[str]]:
    """The folders that a rubric allows. What is private within them, such as the solution, stays closed."""
    secrets = {path.resolve() for path in private} if allow.read or allow.write else set()
    grants: dict[str, list[str]] = {"list": [], "read": [], "write": []}
    for folder in map(Path.resolve, allow.read):
        within = frozenset(str(secret) for secret in secrets if folder in secret.parents)
        grants["list"].append(str(folder))
        grants["read"] += _readable.__wrapped__((folder,), within)
    for folder in map(Path.resolve, allow.write):
        # New files need a right on the whole folder, so there is no going around a secret.
        if secret := next((secret for secret in sorted(secrets) if folder in secret.parents), None):
            raise RubricError(
                f"`allow: write`: {folder} holds {secret.name}, which is private. Name another."
            )
        grants["write"].append(str(folder))
    return grants


def gpu_grants() -> dict[str, list[str]]:
    """The GPUs' devices, their drivers, and what those read about the machine."""
    devices = [str(path) for pattern in _GPU_DEVICES.split() for path in Path("/dev").glob(pattern)]
    return {"write": [*devices, OWN_THREADS], "read": list(_ABOUT_THE_GPU)}


@cache
def _always_private(roots: tuple[Path, ...]) -> frozenset[str]:
    shares = [root.parent / name for root in roots if root.name == "share" for name in _PRIVATE_IN_A_PREFIX]
    return frozenset(os.path.realpath(path) for path in [Path.home(), *shares] if path.exists())


@lru_cache(maxsize=32)
def _readable(roots: tuple[Path, ...], private: frozenset[str]) -> tuple[str, ...]:
    hidden = {Path(path) for path in private}
    holders = {parent for path in hidden for parent in path.parents}
    # The interpreter needs its own folders even when a rubric lies directly in one.
    needed = {Path(entry).resolve() for entry in sys.path if entry.endswith("-packages")}

    def around(path: Path) -> Iterator[str]:
        if path in hidden and path not in needed:
            return
        if path not in holders:
            yield str(path)
            return
        for child in path.iterdir():
            if not child.is_symlink():  # What it points to is judged where it lies.
                yield from around(child)

    return tuple(path for root in roots for path in around(root))
