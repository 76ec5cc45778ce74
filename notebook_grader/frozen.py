"""The base of every model that flows through the pipeline."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict

_Value = TypeVar("_Value")


class Frozen(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        json_schema_serialization_defaults_required=True,
        # Most commands touch few models, so building validators on first use shortens start-up.
        defer_build=True,
    )


@dataclass(frozen=True, eq=False)
class Same(Generic[_Value]):
    """A cache's key that matches the very same object, which is cheaper than comparing a large one."""

    value: _Value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.value is self.value
