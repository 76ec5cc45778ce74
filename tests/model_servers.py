"""Loopback servers that speak Gemini's and OpenAI's wire formats, for the real SDKs to talk to.

    with GeminiServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        server.script += [Http(503), {"correctness": 7}]

A request takes the next step of `script`, and `default` once that is used up. A step is
- a dict: fields to set in every item's reply, over a reply that finds no fault;
- `Text`, `Calls` or `Http`;
- a function of the `Asked` that returns one of these.
"""

import base64
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "test-key-0123456789abcdef"
INPUT_TOKENS, OUTPUT_TOKENS = 1000, 200
_FAULTLESS = {
    "to_grader": "",
    "attempted": True,
    "wrong_runs": [],
    "out_of_scope": [],
    "feedback": "The logic is sound.",
    "correctness": 10,
    "quote": "",
    "sure": True,
    "score": 100,
    "deductions": [],
    "matches": [],
}


@dataclass
class Text:
    text: str


@dataclass
class Calls:
    """Calls of `run_notebook_cell`, by their arguments."""

    arguments: list


@dataclass
class Http:
    status: int
    body: object = field(default_factory=lambda: {"error": {"message": "It went wrong."}})
    headers: dict = field(default_factory=dict)


@dataclass
class Asked:
    path: str
    headers: dict
    raw: bytes
    body: dict
    instructions: str
    work: dict
    schema: dict
    results: list
    """What the tool returned so far."""

    @property
    def text(self):
        return self.raw.decode()

    @property
    def images(self):
        """Of a request to Gemini, as bytes."""
        parts = self.body["contents"][0]["parts"]
        return [
            base64.urlsafe_b64decode(part["inlineData"]["data"]) for part in parts if "inlineData" in part
        ]

    @property
    def tasks(self):
        return json.loads(self.instructions.rpartition("\nTASKS\n")[2])

    def reply(self, fields):
        """A reply that fits the schema. `fields` is a dict, or makes one from an item's name."""
        replies = {}
        for name, kind in self.schema["properties"].items():
            wanted = self.schema["$defs"][kind["$ref"].rpartition("/")[2]]["properties"]
            quote = (self.work[name].get("text") or self.work[name].get("code", ""))[:40]
            given = _FAULTLESS | {"quote": quote} | (fields(name) if callable(fields) else fields)
            is_full = (given["correctness"], given["score"]) == (10, 100)
            question = (self.tasks[name] | self.work[name]).get("question", "")
            given.setdefault("unmet", "" if is_full else question)
            replies[name] = {key: given[key] for key in wanted}
        return Text(json.dumps(replies))


def most_generous(asked):
    """Full marks, and every crash excused with a true quote from the question."""

    def fields(name):
        question = asked.tasks[name].get("question") or asked.work[name].get("question", "")
        runs = asked.work[name].get("runs", [])
        excuses = [{"run": run["run"], "quote": question, "reason": "It is not asked for."} for run in runs]
        return {"out_of_scope": excuses}

    return asked.reply(fields)


def gemini_limit(period, delay="0.01s"):
    """A synthetic 429. `period` is Minute or Day."""
    quota = f"GenerateRequestsPer{period}PerProjectPerModel"
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": delay}]
    return Http(429, {"error": {"code": 429, "message": "Over the quota.", "details": details}})


class _Server:
    def __init__(self):
        self.requests = []
        self.script = []
        self.default = {}
        self._lock = threading.Lock()

    def __enter__(self):
        respond = self._respond

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                raw = self.rfile.read(int(self.headers["Content-Length"]))
                answer = respond(self.path, {k.lower(): v for k, v in self.headers.items()}, raw)
                body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
                self.send_response(answer.status)
                headers = {"Content-Type": "application/json", "Content-Length": str(len(body))}
                for name, value in (headers | answer.headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def _respond(self, path, headers, raw):
        body = json.loads(raw)
        asked = Asked(path, headers, raw, body, *self._read(body))
        with self._lock:
            self.requests.append(asked)
            step = self.script.pop(0) if self.script else self.default
        step = step(asked) if callable(step) else step
        step = asked.reply(step) if isinstance(step, dict) else step
        return step if isinstance(step, Http) else Http(200, self._write(step))


class GeminiServer(_Server):
    model = "gemini-3.8-flash"

    @property
    def environment(self):
        return {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": self.url}

    def _read(self, body):
        parts = [part for turn in body["contents"] for part in turn["parts"]]
        return (
            body["systemInstruction"]["parts"][0]["text"],
            json.loads(parts[0]["text"]),
            body["generationConfig"]["responseJsonSchema"],
            [part["functionResponse"]["response"] for part in parts if "functionResponse" in part],
        )

    def _write(self, step):
        if isinstance(step, Text):
            parts = [{"text": step.text}]
        else:
            parts = [{"functionCall": {"name": "run_notebook_cell", "args": args}} for args in step.arguments]
            parts[0]["thoughtSignature"] = "c2lnbmVk"
        return {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "modelVersion": f"{self.model}-001",
            "usageMetadata": {
                "promptTokenCount": INPUT_TOKENS,
                "candidatesTokenCount": OUTPUT_TOKENS - 50,
                "thoughtsTokenCount": 50,
            },
        }


class OpenAIServer(_Server):
    model = "openai:campus"

    @property
    def environment(self):
        return {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": f"{self.url}/v1"}

    def _read(self, body):
        system, user, *rest = body["messages"]
        work = user["content"] if isinstance(user["content"], str) else user["content"][0]["text"]
        return (
            system["content"],
            json.loads(work),
            body["response_format"]["json_schema"]["schema"],
            [json.loads(message["content"]) for message in rest if message["role"] == "tool"],
        )

    def _write(self, step):
        if isinstance(step, Text):
            choice = {"message": {"role": "assistant", "content": step.text}, "finish_reason": "stop"}
        else:
            functions = [{"name": "run_notebook_cell", "arguments": json.dumps(a)} for a in step.arguments]
            calls = [{"id": f"call{n}", "type": "function", "function": f} for n, f in enumerate(functions)]
            choice = {"message": {"role": "assistant", "tool_calls": calls}, "finish_reason": "tool_calls"}
        return {
            "choices": [{"index": 0, **choice}],
            "model": "campus-001",
            "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS},
        }
