"""Describes an exception for the grader, and says whether the machine may be to blame."""

from __future__ import annotations

import errno
import linecache
import re
import socket
import traceback
from typing import Any

from .data.lookup import given, parts_of
from .places import stack_of
from .values import describe

_LONGEST_MESSAGE = 2000
_REFUSED = (errno.EPERM, errno.EACCES, errno.EROFS, errno.ENETUNREACH, errno.EAFNOSUPPORT, errno.EXDEV)
_EXHAUSTED = (errno.ENOMEM, errno.EAGAIN, errno.ENFILE, errno.EIO, errno.ESTALE)
_NO_GPU = re.compile(
    r"NVIDIA driver|CUDA (?:driver|GPUs|enabled|out of memory|device but)|cudaGetDeviceCount|CudaSupportError"
    r"|cudaError(?:InsufficientDriver|NoDevice|MemoryAllocation|OperatingSystem)|not linked with support for"
    r"|Unable to initialize backend|Unknown backend|cuda\.is_available"
)
_DEEPEST_CAUSE = 10
_FILE_NAME = re.compile(r"[^:]{1,200}\.\w{1,8}\b")


def report_of(error: BaseException, own_file: str) -> dict[str, Any]:
    lines: list[tuple[str, int | None]] = [
        (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    try:
        message = str(error)
    except Exception:
        message = describe(error)
    if isinstance(error, SyntaxError):
        lines.append((str(error.filename), error.lineno))
        message = str(error.msg)
    is_environment = _is_environment(error)
    return {
        # Python has private kinds of SyntaxError.
        "type": next(kind.__name__ for kind in type(error).__mro__ if not kind.__name__.startswith("_")),
        "message": message[:_LONGEST_MESSAGE],
        **where(lines, own_file),
        "errno": error.errno if isinstance(error, OSError) and type(error.errno) is int else None,
        "environment": is_environment,
        "missing_file": _missing_file(error) if is_environment else None,
    }


def where(lines: list[tuple[str, int | None]], own_file: str) -> dict[str, Any]:
    own = [line for file, line in lines if file == own_file and file.startswith("<step")]
    return {"stack": stack_of(lines), "own_line": own[0] if own else None}


def _missing_file(error: BaseException) -> str | None:
    if isinstance(error, FileNotFoundError):
        location = str(error.filename or error)
    elif isinstance(error, ImportError) or getattr(error, "filename", None):
        return None
    else:
        location = given.refused_url
    names = (_FILE_NAME.match(part) for part in parts_of(location)[-1:])
    return next((name[0] for name in names if name), None)


def _needs_a_gpu(error: BaseException) -> bool:
    """Libraries have no common type for this. A notebook may also assert that there is one."""
    text = describe(error, _LONGEST_MESSAGE)
    if isinstance(error, AssertionError):
        for frame, line in list(traceback.walk_tb(error.__traceback__))[-1:]:
            text += linecache.getline(frame.f_code.co_filename, line)
    return bool(_NO_GPU.search(text))


def _is_environment(error: BaseException | None) -> bool:
    for _ in range(_DEEPEST_CAUSE):
        if error is None:
            break
        if isinstance(error, (ModuleNotFoundError, FileNotFoundError, socket.gaierror)):
            return True
        if isinstance(error, OSError) and error.errno in (*_REFUSED, *_EXHAUSTED):
            return True
        if isinstance(error, RuntimeError) and "can't start new thread" in str(error):
            return True
        if _needs_a_gpu(error):
            return True
        if type(error).__name__ == "TclError" and "display" in str(error):
            return True
        # A library wraps what it met; an error in the student's own handler is theirs.
        from_library = type(error).__module__ not in ("builtins", "__main__") or isinstance(
            error, ImportError
        )
        error = error.__cause__ or (error.__context__ if from_library else None)
    return False
