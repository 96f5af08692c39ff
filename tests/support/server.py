"""An OpenAI-compatible server on loopback, for tests and benchmarks.

    server.reply = lambda request: turn(request, reply="Hello", profile={"guests": 2})

`reply` gets a Received and returns text, a dict (sent as JSON text), or a Reply for anything more unusual.
"""

import json
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Received:
    path: str
    headers: dict  # names in lower case
    body: dict

    @property
    def messages(self):
        return self.body.get("messages") or self.body.get("input") or []

    @property
    def said(self):
        """The human's last words."""
        return next(m["content"] for m in reversed(self.messages) if m.get("role") == "user")

    @property
    def schema(self):
        shape = self.body.get("response_format", {}).get("json_schema") or self.body.get("text", {}).get("format", {})
        return shape.get("schema")


@dataclass
class Reply:
    text: str = ""
    calls: list = field(default_factory=list)  # (name, arguments)
    finish: str | None = "stop"  # None ends the stream without one
    status: int = 200
    headers: dict = field(default_factory=dict)
    json: object = None  # a whole body, in place of a stream
    events: object = None  # exactly these: a dict is a `data:` event, bytes go as they are, a callable is called
    drop: bool = False  # break the connection in place of ending the body


def error(status, message, headers=None, **fields):
    return Reply(status=status, json={"error": {"message": message, **fields}}, headers=headers or {})


def chunk(finish=None, logprobs=None, **delta):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return {"object": "chat.completion.chunk", "choices": [choice | ({"logprobs": logprobs} if logprobs else {})]}


def turn(request, profile=None, **fields):
    """A valid turn for the request's schema, with nothing in its profile but what is given here."""
    answer = empty(request.schema, request.schema) if request.schema else {"profile": {}}
    if profile is not None:
        answer["profile"] = answer.get("profile", {}) | profile
    return answer | {"reply": "Tell me more.", "route": "agent", "confidence": 0.9} | fields


def empty(node, root):
    if "$ref" in node:
        return empty(root["$defs"][node["$ref"].rpartition("/")[2]], root)
    if "anyOf" in node:
        values = [None] if {"type": "null"} in node["anyOf"] else [empty(each, root) for each in node["anyOf"]]
        return None if None in values else values[0]
    kinds = node.get("type", "null")
    if "null" in kinds:
        return None
    if "enum" in node:
        return node["enum"][0]
    kind = kinds if isinstance(kinds, str) else kinds[0]
    if kind == "object":
        return {key: empty(member, root) for key, member in node.get("properties", {}).items()}
    return {"array": [], "string": "", "boolean": False}.get(kind, node.get("minimum", 0))


def default_reply(request):
    if request.schema and "route" not in request.schema.get("properties", {}):
        return empty(request.schema, request.schema)
    return turn(request) if request.schema or '"route"' in str(request.messages[:1]) else "Tell me more."


class FakeServer:
    def __init__(self, reply=default_reply, chunk_size=8, delay=0.0, tls=None):
        self.reply = reply
        self._tls = tls  # an SSLContext, to serve https
        self.chunk_size = chunk_size
        self.delay = delay  # seconds between chunks
        self.models = ["fake"]
        self.requests = []  # each POST, as a Received
        self.held = threading.Event()  # set once a stream has reached the place given to `hold`
        self._hold_after = None
        self._released = threading.Event()

    def hold(self, after=""):
        """Streams stop once they have sent this text, until `release`."""
        self._hold_after = after
        self.held.clear()
        self._released.clear()

    def release(self):
        self._hold_after = None
        self._released.set()

    def wait(self):
        """Blocks until `release` or the server's end. Put it among a Reply's events to stall there."""
        self.held.set()
        self._released.wait()

    @property
    def flags(self):
        return ["--base-url", self.url, "--model", "fake"]

    def __enter__(self):
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.fake = self
        if self._tls:
            self._http.socket = self._tls.wrap_socket(self._http.socket, server_side=True)
        self.port = self._http.server_port
        self.url = f"{'https' if self._tls else 'http'}://127.0.0.1:{self.port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release()
        self._http.shutdown()
        self._http.server_close()

    def _pieces(self, text):
        """The text in chunks, with `wait` at the place to hold."""
        after = self._hold_after
        cut = text.find(after) + len(after) if after is not None and after in text else None
        for part in [text] if cut is None else [text[:cut], None, text[cut:]]:
            if part is None:
                yield self.wait
            else:
                yield from (part[at : at + self.chunk_size] for at in range(0, len(part), self.chunk_size))

    def _chat_events(self, reply):
        yield chunk(role="assistant", content="")
        for piece in self._pieces(reply.text):
            yield piece if callable(piece) else chunk(content=piece)
        for index, (name, arguments) in enumerate(reply.calls):
            yield chunk(tool_calls=[{"index": index, "id": f"call_{name}_{index}", "function": {"name": name}}])
            for piece in self._pieces(json.dumps(arguments)):
                yield (
                    piece if callable(piece) else chunk(tool_calls=[{"index": index, "function": {"arguments": piece}}])
                )
        if reply.finish:
            yield chunk("tool_calls" if reply.calls and reply.finish == "stop" else reply.finish)
            yield {"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 20}}
            yield b"data: [DONE]\n\n"

    def _response_events(self, reply):
        for piece in self._pieces(reply.text):
            yield piece if callable(piece) else {"type": "response.output_text.delta", "delta": piece}
        for index, (name, arguments) in enumerate(reply.calls):
            item = {"type": "function_call", "call_id": f"call_{name}_{index}", "name": name, "arguments": ""}
            yield {"type": "response.output_item.added", "output_index": index, "item": item}
            yield {
                "type": "response.function_call_arguments.delta",
                "output_index": index,
                "delta": json.dumps(arguments),
            }
        if reply.finish:
            yield {"type": "response.completed", "response": {"usage": {"input_tokens": 100, "output_tokens": 20}}}


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        if self.path.partition("?")[0] != "/v1/models":
            return self._send(error(404, "Not found"))
        return self._send(Reply(json={"object": "list", "data": [{"id": name} for name in self.server.fake.models]}))

    def do_POST(self):
        fake = self.server.fake
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Received(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        fake.requests.append(request)
        reply = fake.reply(request)
        if not isinstance(reply, Reply):
            reply = Reply(reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False))
        self._send(reply)

    def _send(self, reply):
        fake = self.server.fake
        self.send_response(reply.status)
        kind = "text/event-stream" if reply.json is None else "application/json"
        for name, value in {"Content-Type": kind, "Transfer-Encoding": "chunked", **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        events = reply.events if reply.json is None else [json.dumps(reply.json).encode()]
        if events is None:
            events = fake._response_events(reply) if "/responses" in self.path else fake._chat_events(reply)
        for event in events:
            if callable(event):
                event()
            elif data := event if isinstance(event, bytes) else f"data: {json.dumps(event)}\n\n".encode():
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
                if fake.delay:
                    time.sleep(fake.delay)
        if reply.drop:
            self.close_connection = True
        else:
            self.wfile.write(b"0\r\n\r\n")
