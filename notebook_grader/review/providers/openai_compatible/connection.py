"""Sends requests through OpenAI's SDK, and reads its replies and errors."""

import json
import re
from typing import Any

import openai
from pydantic import BaseModel, Field

from ..base import (
    TIMEOUT_SECONDS,
    BusyError,
    ModelError,
    ModelReply,
    RateLimitError,
    Request,
    StopError,
    ToolCall,
    compact,
    error_for,
)
from ..settings import ModelSettings

_SHORTEST_CONTEXT = 1024


# The client does not validate replies, and its own strict types refuse many compatible servers.
class _Function(BaseModel):
    name: str
    arguments: str


class _ToolCall(BaseModel, extra="allow"):
    id: str
    type: str = "function"
    function: _Function


class _Message(BaseModel, extra="allow"):
    """Fields such as `reasoning_content` and `extra_content` are kept, as a server wants them back."""

    content: str | None = None
    refusal: str | None = None
    tool_calls: list[_ToolCall] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _InputDetails(BaseModel):
    cached_tokens: int | None = None


class _Counts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _InputDetails | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Counts | None = None
    model: str | None = None


class OpenAIConnection:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._client = openai.OpenAI(
            # The client insists on a key, though a local server may need none.
            api_key=settings.key or "none",
            base_url=settings.base_url,
            timeout=TIMEOUT_SECONDS,
            max_retries=0,
        )

    def send(self, request: Request) -> ModelReply:
        options: dict[str, Any] = {
            "model": self._settings.model,
            "messages": _messages(request),
            "max_completion_tokens": request.max_output_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "review", "strict": True, "schema": request.schema},
            },
        }
        if request.tool:
            options["tools"] = [{"type": "function", "function": vars(request.tool)}]
            options["tool_choice"] = "auto" if request.may_call else "none"
        try:
            response = self._client.chat.completions.with_raw_response.create(**options)
            return _reply(_Completion.model_validate_json(response.content), request)
        except openai.APIStatusError as error:
            raise self._explain(error) from None
        except openai.APIConnectionError as error:
            raise BusyError(f"{self._settings.host} did not answer ({type(error).__name__}).") from None
        except ValueError:
            raise BusyError(f"What {self._settings.host} sent is not a chat completion.") from None

    def close(self) -> None:
        self._client.close()

    def _explain(self, error: openai.APIStatusError) -> ModelError:
        if error.code == "insufficient_quota":
            return StopError("The model's quota is used up. Add credit to the account, then grade again.")
        if error.status_code == 429:
            delay = error.response.headers.get("retry-after", "")
            seconds = float(delay) if delay.replace(".", "", 1).isdecimal() else None
            return RateLimitError("The model's rate limit was reached.", seconds)
        said = error.body.get("message") if isinstance(error.body, dict) else error.body
        return error_for(error.status_code, str(said), self._settings.model, self._settings.key_name)


def _messages(request: Request) -> list[dict[str, Any]]:
    parts: list[dict[str, Any]] = [{"type": "text", "text": request.work}]
    for caption, image in request.captioned():
        parts += [{"type": "text", "text": caption}] if caption else []
        parts.append({"type": "image_url", "image_url": {"url": f"data:image/png;base64,{image}"}})
    work = parts if request.images else request.work
    messages: list[dict[str, Any]] = [
        {"role": "system", "content": request.instructions},
        {"role": "user", "content": work},
    ]
    for past in request.rounds:
        messages.append(past.reply.turn)
        for call, result in zip(past.reply.calls, past.results, strict=True):
            messages.append({"role": "tool", "tool_call_id": call.id, "content": compact(result)})
    return messages


def _reply(completion: _Completion, request: Request) -> ModelReply:
    choice, counts = completion.choices[0], completion.usage or _Counts()
    message = choice.message
    return ModelReply(
        text=message.content or "",
        calls=tuple(
            ToolCall(call.function.name, _arguments(call.function.arguments), call.id)
            for call in message.tool_calls or ()
        ),
        problem=_problem(choice),
        prompt_was_cut=_was_cut(request.text(), counts.prompt_tokens or 0),
        input_tokens=counts.prompt_tokens,
        cached_tokens=(counts.prompt_tokens_details or _InputDetails()).cached_tokens or 0,
        output_tokens=counts.completion_tokens,
        model=completion.model,
        turn={
            "role": "assistant",
            "content": None,
            **message.model_dump(exclude={"refusal"}, exclude_none=True),
        },
    )


def _was_cut(prompt: str, tokens: int) -> bool:
    """Whether the server read less than the prompt. Ollama cuts a long one, and says so nowhere else.

    It keeps as many tokens as its context holds, or a few more than half of that: near a power of two.
    """
    if tokens < _SHORTEST_CONTEXT:
        return False
    pieces = len(re.findall(r"[^\W_]+|[^\w\s]+", prompt))  # Tokenizers make about one token of each, or more.
    fills_a_context = any((tokens - extra).bit_count() == 1 for extra in range(-1, 5))
    return tokens < 0.6 * pieces or (fills_a_context and tokens < 1.3 * pieces)


def _arguments(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text  # The tool tells the model what it takes.


def _problem(choice: _Choice) -> str | None:
    if choice.message.refusal:
        return "The model refused to answer."
    if choice.finish_reason == "length":
        return "The model's reply was cut off (length)."
    if choice.finish_reason not in ("stop", "tool_calls"):
        return f"The server blocked or did not finish the reply ({choice.finish_reason})."
    return None
