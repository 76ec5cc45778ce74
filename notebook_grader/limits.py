"""What student code may use and reach."""

from pathlib import Path

from pydantic import Field

from .frozen import Frozen


class Limits(Frozen):
    seconds: float = Field(default=10, gt=0, le=86_400)
    """Per cell or test. Time spent waiting for a busy processor is not counted."""
    memory_mb: int = Field(default=2048, ge=16, le=2**24)
    """Memory, in megabytes."""
    disk_mb: int = Field(default=512, ge=1, le=2**24)
    """What it may write to its scratch folder, in megabytes."""
    processes: int = Field(default=64, ge=1, le=2**16)
    """Processes at once."""


class Permissions(Frozen):
    """What a rubric allows beyond the scratch folder and the installed libraries."""

    network: bool = False
    """TCP and UDP, to the grader's own machine too."""
    gpu: bool = False
    """The GPUs. Without it, an answer that needs one is pending."""
    read: tuple[Path, ...] = ()
    """Folders that student code may read."""
    write: tuple[Path, ...] = ()
    """Folders that student code may write to."""
