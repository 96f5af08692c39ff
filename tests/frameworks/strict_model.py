"""A scripted model whose streams hold every field that the frameworks insist on, for both of OpenAI's APIs."""

import json

from tests.support.server import Reply, chunk


def history(request):
    """What the model was sent, in the same words for both APIs."""
    told = [f"system: {request.body['instructions']}"] if request.body.get("instructions") else []
    for item in request.messages:
        content = item.get("content") or ""
        text = content if isinstance(content, str) else "".join(part["text"] for part in content)
        if item.get("type") == "function_call_output" or item.get("role") == "tool":
            told.append(f"result: {item.get('output', text)}")
        elif text:
            told.append(f"{item['role'].replace('developer', 'system')}: {text}")
        calls = [item] if item.get("type") == "function_call" else [c["function"] for c in item.get("tool_calls", ())]
        told += [f"call: {call['name']}" for call in calls]
    return told


def scripted(server):
    """The human's "use TOOL ARGUMENTS" gets that call, and a result is read out. "Wait" holds the stream."""

    def reply(request):
        speaker, _, text = history(request)[-1].partition(": ")
        said, call = f"It is {text}." if speaker == "result" else "Noted.", None
        if text.startswith("use "):
            said, call = "One moment.", (f"call_{len(request.messages)}", *text.split(" ", 2)[1:])
        pieces = [said[:3], *([server.wait] if "wait" in text else []), said[3:]]
        events = _response_events if "/responses" in request.path else _chat_events
        return Reply(events=list(events(f"id_{len(server.requests)}", pieces, said, call)))

    return reply


def _chat_events(id, pieces, _said, call):
    head = {"id": id, "created": 1, "model": "fake", "object": "chat.completion.chunk"}
    for piece in pieces:
        yield piece if callable(piece) else head | chunk(role="assistant", content=piece)
    if call:
        function = {"name": call[1], "arguments": call[2]}
        yield head | chunk(tool_calls=[{"index": 0, "id": call[0], "type": "function", "function": function}])
    yield head | chunk("tool_calls" if call else "stop")
    yield head | {"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}}
    yield b"data: [DONE]\n\n"


def _response_events(id, pieces, said, call):
    head = {"id": id, "object": "response", "created_at": 1, "model": "fake", "tools": [], "tool_choice": "auto"}
    message = {"type": "message", "id": f"msg_{id}", "role": "assistant", "status": "completed", "content": []}
    yield {"type": "response.created", "response": head | {"output": [], "status": "in_progress"}}
    yield {"type": "response.output_item.added", "output_index": 0, "item": message}
    place = {"item_id": message["id"], "output_index": 0, "content_index": 0, "logprobs": []}
    for piece in pieces:
        yield piece if callable(piece) else {"type": "response.output_text.delta", "delta": piece, **place}
    output = [message | {"content": [{"type": "output_text", "text": said, "annotations": []}]}]
    if call:
        item = {"type": "function_call", "id": f"fc_{id}", "call_id": call[0], "name": call[1], "arguments": ""}
        place = {"item_id": item["id"], "output_index": 1}
        output.append(item | {"arguments": json.dumps(json.loads(call[2]))})
        yield {"type": "response.output_item.added", "output_index": 1, "item": item}
        yield {"type": "response.function_call_arguments.delta", "delta": call[2], **place}
        yield {"type": "response.output_item.done", "output_index": 1, "item": output[1]}
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
    yield {"type": "response.completed", "response": head | {"output": output, "status": "completed", "usage": usage}}
