"""Sends requests through Google's SDK, and reads its replies and errors."""

import base64
import logging
import re
from typing import Any

import httpx2
from google import genai
from google.auth.exceptions import GoogleAuthError, TransportError
from google.genai import errors, types

from ..base import (
    TIMEOUT_SECONDS,
    BusyError,
    ModelError,
    ModelReply,
    RateLimitError,
    Request,
    StopError,
    ToolCall,
    error_for,
)
from ..settings import ModelSettings

_OUT_OF_CREDIT = re.compile(r"\bcredits?\b|prepay|spend(?:ing)? cap", re.IGNORECASE)

# With a schema, the SDK reads the text of every reply itself, and warns when a tool call has none.
logging.getLogger("google_genai.types").addFilter(lambda record: "non-text parts" not in record.getMessage())


class GeminiConnection:
    def __init__(self, settings: ModelSettings, *, vertex: bool) -> None:
        self._settings = settings
        self._thinking_levels = True
        try:
            self._client = genai.Client(
                vertexai=vertex,
                api_key=settings.key,
                project=settings.project,
                location=settings.location,
                http_options=types.HttpOptions(
                    base_url=settings.base_url,
                    api_version=None if vertex else "v1beta",
                    timeout=TIMEOUT_SECONDS * 1000,
                ),
            )
        except (GoogleAuthError, ValueError) as error:
            raise StopError(f"Gemini's client could not be set up: {error}") from None

    def send(self, request: Request) -> ModelReply:
        config = self._config(request)
        try:
            response = self._client.models.generate_content(
                model=self._settings.model, contents=_contents(request), config=config
            )
        except errors.APIError as error:
            # Which models take a thinking level cannot be told from their names.
            if error.code == 400 and config.thinking_config and "thinking" in str(error.message).lower():
                self._thinking_levels = False
                return self.send(request)
            raise self._explain(error) from None
        except (httpx2.HTTPError, TransportError) as error:
            raise BusyError(f"{self._settings.host} did not answer ({type(error).__name__}).") from None
        except GoogleAuthError as error:
            raise StopError(
                "Vertex AI has no usable credentials. Run `gcloud auth application-default login`, "
                f"or set GOOGLE_APPLICATION_CREDENTIALS. Google's library said: {error}"
            ) from None
        except ValueError:
            raise BusyError(f"What {self._settings.host} sent is not a reply from Gemini.") from None
        return _reply(response)

    def close(self) -> None:
        self._client.close()

    def _config(self, request: Request) -> types.GenerateContentConfig:
        config = types.GenerateContentConfig(
            system_instruction=request.instructions,
            response_mime_type="application/json",
            response_json_schema=request.schema,
            max_output_tokens=request.max_output_tokens,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
            automatic_continuation=False,
        )
        if self._thinking_levels:
            config.thinking_config = types.ThinkingConfig(thinking_level=types.ThinkingLevel.LOW)
        if tool := request.tool:
            declaration = types.FunctionDeclaration(
                name=tool.name, description=tool.description, parameters_json_schema=tool.parameters
            )
            config.tools = [types.Tool(function_declarations=[declaration])]
            if not request.may_call:
                never = types.FunctionCallingConfig(mode=types.FunctionCallingConfigMode.NONE)
                config.tool_config = types.ToolConfig(function_calling_config=never)
        return config

    def _explain(self, error: errors.APIError) -> ModelError:
        """Only `message` is ever shown: the rest of the body can echo the key."""
        details = _details(error.details)
        if error.code != 429:
            bad_key = any(detail.get("reason") == "API_KEY_INVALID" for detail in details)
            status = 401 if bad_key else error.code
            return error_for(status, str(error.message), self._settings.model, self._settings.key_name)
        # Credit that has run out comes as a 429 too, but without the details of a quota.
        if _OUT_OF_CREDIT.search(str(error.message)) and not any("violations" in each for each in details):
            return error_for(402, str(error.message), self._settings.model, self._settings.key_name)
        # A daily limit can come with a short delay, so only the quota's name tells the two apart.
        if any("PerDay" in str(detail.get("violations")) for detail in details):
            return StopError(
                f"The daily limit of {self._settings.model} is used up. Grade again tomorrow, or with a "
                "key of a paid tier: only what is pending will be sent."
            )
        delays = (re.fullmatch(r"(\d+(?:\.\d+)?)s", str(detail.get("retryDelay"))) for detail in details)
        seconds = next((float(delay[1]) for delay in delays if delay), None)
        said = "" if details else f" It said: {str(error.message).rstrip('.')}."
        return RateLimitError(f"Gemini's rate limit was reached.{said}", seconds)


def _details(body: Any) -> list[dict[str, Any]]:
    match body:
        case {"error": {"details": list(details)}}:
            return [detail for detail in details if isinstance(detail, dict)]
    return []


def _contents(request: Request) -> list[types.Content]:
    parts = [types.Part(text=request.work)]
    for caption, image in request.captioned():
        parts += [types.Part(text=caption)] if caption else []
        parts.append(types.Part.from_bytes(data=base64.b64decode(image), mime_type="image/png"))
    contents = [types.Content(role="user", parts=parts)]
    for past in request.rounds:
        answers = [
            types.Part(function_response=types.FunctionResponse(id=call.id, name=call.name, response=result))
            for call, result in zip(past.reply.calls, past.results, strict=True)
        ]
        contents += [past.reply.turn, types.Content(role="user", parts=answers)]
    return contents


def _reply(response: types.GenerateContentResponse) -> ModelReply:
    usage = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
    candidate = response.candidates[0] if response.candidates else None
    parts = (candidate.content.parts if candidate and candidate.content else None) or []
    calls = [part.function_call for part in parts if part.function_call]
    return ModelReply(
        text="".join(part.text for part in parts if part.text and not part.thought),
        calls=tuple(ToolCall(call.name or "", call.args, call.id) for call in calls),
        problem=_problem(response, candidate),
        # A prompt that was blocked is not billed, and comes with no counts.
        input_tokens=usage.prompt_token_count if candidate else usage.prompt_token_count or 0,
        cached_tokens=usage.cached_content_token_count or 0,
        output_tokens=(usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0),
        model=response.model_version,
        turn=candidate.content if candidate else None,
    )


def _problem(response: types.GenerateContentResponse, candidate: types.Candidate | None) -> str | None:
    if candidate is None:
        reason = response.prompt_feedback and response.prompt_feedback.block_reason
        return f"Gemini blocked the request ({reason.value})." if reason else "Gemini's reply was empty."
    if candidate.finish_reason == types.FinishReason.STOP:
        return None
    if candidate.finish_reason == types.FinishReason.MAX_TOKENS:
        return "The model's reply was cut off (MAX_TOKENS)."
    ending = candidate.finish_reason.value if candidate.finish_reason else "no reason given"
    return f"Gemini blocked or did not finish its reply ({ending})."
