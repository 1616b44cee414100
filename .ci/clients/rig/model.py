"""A mock model on loopback. It records each request, and answers from a script.

It speaks the streaming forms of Anthropic Messages, OpenAI Responses and Gemini generateContent.
"""

import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# A request that holds the task and not the prompt is a subagent's.
PROMPT = "Good morning"
SUBAGENT_TASK = "Have a look around"


@dataclass(frozen=True)
class Call:
    """A tool call. With text for arguments, it is a call of one of OpenAI's custom tools."""

    name: str
    arguments: Json | str
    namespace: str | None = None
    # The usage to report. A large one makes a client compact its context.
    tokens: int = 100


Reply = Call | str


def tokens_of(reply: Reply) -> int:
    return reply.tokens if isinstance(reply, Call) else 100


def anthropic_events(reply: Reply, number: int, model: str) -> Iterator[Json]:
    usage = {"input_tokens": tokens_of(reply), "output_tokens": 5}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
    yield {"type": "message_start", "message": message | {"model": model, "usage": usage}}
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": reply.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    stop = "tool_use" if isinstance(reply, Call) else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    yield {"type": "message_stop"}


def openai_events(reply: Reply, number: int) -> Iterator[Json]:
    item: Json = {"id": f"item_{number}"}
    if isinstance(reply, str):
        content = [{"type": "output_text", "text": reply}]
        item |= {"type": "message", "role": "assistant", "content": content}
    else:
        item |= {"call_id": f"call_{number}", "name": reply.name}
        if isinstance(reply.arguments, str):
            item |= {"type": "custom_tool_call", "input": reply.arguments}
        else:
            arguments = json.dumps(reply.arguments)
            item |= {"type": "function_call", "arguments": arguments, "namespace": reply.namespace}
    tokens = tokens_of(reply)
    usage = {"input_tokens": tokens, "output_tokens": 5, "total_tokens": tokens + 5}
    yield {"type": "response.created", "response": {"id": f"resp_{number}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}}


def gemini_event(reply: Reply) -> Json:
    part: Json = {"text": reply}
    if isinstance(reply, Call):
        part = {"functionCall": {"name": reply.name, "args": reply.arguments}}
    tokens = tokens_of(reply)
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": tokens, "totalTokenCount": tokens + 5},
    }


class MockModel(ThreadingHTTPServer):
    """Keeps each request as JSON text, and as a numbered file in `folder`."""

    def __init__(self, script: list[Reply], folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        # The main agent's requests. The one at index N follows N steps of the script.
        self.turns: list[str] = []
        self.subagent_turns: list[str] = []
        self._script = list(script)
        self._folder = folder
        self._count = 0
        self._lock = threading.Lock()
        folder.mkdir(parents=True, exist_ok=True)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, body: Json) -> tuple[Reply, int]:
        """Returns the reply, and the request's number."""
        request = json.dumps(body, indent=1, ensure_ascii=False)
        with self._lock:
            self._count += 1
            (self._folder / f"{self._count}.json").write_text(request)
            reply: Reply = "Done."
            # One that offers no tools asks for a title or a summary.
            if body.get("tools") or '"additional_tools"' in request:
                if SUBAGENT_TASK in request and PROMPT not in request:
                    self.subagent_turns.append(request)
                else:
                    self.turns.append(request)
                    reply = self._script.pop(0) if self._script else reply
            return reply, self._count


class Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count_tokens" in self.path or "countTokens" in self.path:
            self.send_text("application/json", '{"input_tokens": 100, "totalTokens": 100}')
            return
        reply, number = self.server.answer(body)
        if ":generateContent" in self.path:
            self.send_text("application/json", json.dumps(gemini_event(reply)))
        elif "contents" in body:
            self.send_text("text/event-stream", f"data: {json.dumps(gemini_event(reply))}\n\n")
        elif "/messages" in self.path:
            self.send_events(anthropic_events(reply, number, body["model"]))
        else:
            self.send_events(openai_events(reply, number))

    def send_events(self, events: Iterator[Json]) -> None:
        lines = [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events]
        self.send_text("text/event-stream", "".join(lines))

    def send_text(self, content_type: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: object) -> None:
        """The requests are on disk, and need no line each on stderr."""
