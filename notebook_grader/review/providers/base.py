"""What every provider is asked, and how it answers or fails."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

TIMEOUT_SECONDS = 300
_UNFIT = re.compile(r"\b(?:images?|vision|multi-?modal|context (?:size|length|window))\b", re.IGNORECASE)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Any
    id: str | None = None


@dataclass(frozen=True)
class ModelReply:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    problem: str | None = None
    """Why it is no answer, though it may be billed: it was blocked or cut off."""
    prompt_was_cut: bool = False
    """The server dropped a part of the request to fit its context, and answered all the same."""
    input_tokens: int | None = None
    cached_tokens: int = 0
    """The part of the input that the provider had cached."""
    output_tokens: int | None = None
    model: str | None = None
    turn: Any = None
    """The model's turn in the provider's own form, which must be sent back untouched."""


@dataclass(frozen=True)
class Round:
    """A reply that called tools, and a result for each call."""

    reply: ModelReply
    results: tuple[dict[str, Any], ...]


@dataclass(frozen=True)
class Request:
    instructions: str
    work: str
    schema: dict[str, Any]
    images: tuple[str, ...] = ()
    """PNG images in base64."""
    tool: Tool | None = None
    may_call: bool = True
    rounds: tuple[Round, ...] = ()
    max_output_tokens: int = 8192

    def captioned(self) -> Iterator[tuple[str | None, str]]:
        """Each image with its number, which the tasks use. Among several, a model may miscount."""
        for number, image in enumerate(self.images, 1):
            yield f"Image {number}:" if len(self.images) > 1 else None, image

    def text(self) -> str:
        """All that the model reads, but for the images and the schema."""
        parts = [self.instructions, self.work]
        for past in self.rounds:
            for call, result in zip(past.reply.calls, past.results, strict=True):
                parts.append(f"{call.name}({compact(call.arguments)}) -> {compact(result)}")
        return "\n\n".join(parts)


class Connection(Protocol):
    def send(self, request: Request) -> ModelReply:
        """One attempt, with no retry. Raises a ModelError."""

    def close(self) -> None: ...


class ModelError(Exception):
    """This request got no answer. The message says why, for the user."""


class StopError(ModelError):
    """No other request of this run will get one either."""


class BusyError(ModelError):
    """A fault that may pass."""


class RateLimitError(BusyError):
    def __init__(self, message: str, seconds: float | None) -> None:
        super().__init__(message)
        self.seconds = seconds


class RejectedError(ModelError):
    """The server does not take the request as it is."""


class UnfitError(ModelError):
    """The request is too long for the model, or has images that it cannot see. A part of it may do."""


def error_for(status: int, said: str, model: str, key_name: str) -> ModelError:
    """What an HTTP status other than a rate limit means. `said` is the server's own message."""
    said = " ".join(said.split()).rstrip(".")
    if said.startswith("<"):
        said = "a web page, probably from a proxy on the way"
    if status in (401, 403):
        return StopError(f"The model's server refused the key. Check {key_name}. It said: {said}.")
    if status == 402:
        return StopError(f"The model's account has no credit. Add some, then grade again. It said: {said}.")
    if status == 404:
        return StopError(
            f"The server does not know the model '{model}'. Check the server's address, and the name "
            f"given as --model or NotebookGrader.model. It said: {said}."
        )
    if status == 413 or (status in (400, 500) and _UNFIT.search(said)):
        return UnfitError(f"The model cannot take an answer: use another, or mark by hand. It said: {said}.")
    if status == 408 or status >= 500:
        return BusyError(f"The model's server failed with status {status}: {said}.")
    return RejectedError(f"The model's server rejected the request with status {status}: {said}.")


def compact(data: Any) -> str:
    """JSON with no spare bytes. Half a surrogate pair, which no server takes, becomes a question mark."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()
