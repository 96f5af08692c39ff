"""What to say of a JSON row that is in no known format: what it holds, and the format that it is nearest to."""

from typing import Any

from reviewer.formats.readers.conversations.chat_shape import is_any_message
from reviewer.formats.readers.files.rows import shown

_CHAT = 'a chat transcript, which looks like {"messages": [{"role": "user", "content": "Hi"}, ...]}'

# Each format with what it needs, and the keys that hint at it, in lower case and without underscores.
_HINTS = {
    _CHAT: "messages message chat dialog dialogue turns history transcript role content",
    'a logged model call, which needs its request too: {"request": {"messages": [...]}, "response": {...}}': (
        "request response choices candidates usage object output stopreason usagemetadata"
    ),
    'a line of a batch, which needs "custom_id", and a "body" or a "response"': "customid method url body",
    'a span of OpenTelemetry or OpenInference, which needs "trace_id", "span_id" and "attributes"': (
        "traceid spanid attributes resourcespans batches spans context parentspanid resourcemetrics"
    ),
    'a trace of Langfuse, which needs "id" and "observations"': "trace observations projectid parentobservationid",
    'a run of LangSmith, which needs "id", "run_type", "inputs" and "outputs"': "runtype inputs outputs parentrunid",
    'a thread of LangGraph, which needs "messages" under "values"': "values checkpoint threadid next",
    'a session of ADK, which needs "events" with an "author" and a "content"': "events appname author invocationid",
    'a Gemini request, which needs "contents" with "parts"': "contents systeminstruction generationconfig",
    'an ATIF trajectory, which needs "schema_version" and "steps"': "steps schemaversion agent trajectory",
    'a trial of tau-bench, which needs "task_id" and "traj"': "taskid traj trial",
    "a sheet of inputs and outputs: name the two fields with --input-column and --output-column": (
        "question answer prompt completion query input instruction reply"
    ),
}


def why_unknown(value: Any) -> str:
    if is_any_message(value):
        return "This is a single message. Put all the messages of a conversation in one list."
    if isinstance(value, dict) and value:
        return f'This has no "messages". It has: {", ".join(shown(key) for key in list(value)[:6])}.'
    return f'This is {shown(value)}, and no transcript. One looks like {{"messages": [...]}}.'


def nearest_format(value: Any) -> str:
    keys = {key.lower().replace("_", "") for key in value} if isinstance(value, dict) else set()
    nearest = _CHAT if is_any_message(value) else max(_HINTS, key=lambda name: len(keys & set(_HINTS[name].split())))
    return f"The nearest format is {nearest}."
