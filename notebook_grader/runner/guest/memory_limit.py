"""Makes an allocation past the limit fail at once. Off Linux, only the watchdog limits memory."""

from __future__ import annotations

import sys
from contextlib import suppress

try:
    import resource
except ImportError:
    resource = None  # type: ignore[assignment]


class MemoryLimit:
    """It counts from what the process holds when this is made."""

    def __init__(self) -> None:
        self._megabytes = 0
        self._at_start: int | None = None
        if resource and sys.platform == "linux":
            with suppress(OSError), open("/proc/self/statm", "rb", buffering=0) as sizes:
                self._at_start = int(sizes.read().split()[5]) * resource.getpagesize()

    def set(self, megabytes: int) -> None:
        if self._at_start is None or megabytes == self._megabytes:
            return
        self._megabytes = megabytes
        with suppress(ValueError):  # The limit is tighter already.
            hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
            resource.setrlimit(resource.RLIMIT_DATA, (self._at_start + megabytes * 2**20, hard))
