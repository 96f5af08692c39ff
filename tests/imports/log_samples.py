"""One small conversation as each tracing tool and provider would log it, and the pieces to build others."""

import json

from reviewer.model.transcript import entries
from tests.imports.samples import agent, call, user

ASKED, ANSWER, FOUND, DAY = "A table on Friday?", "There is one.", "free", {"day": "Friday"}
CALLING = agent(None, tool_calls=[call("find", DAY)])
RESULT = {"role": "tool", "tool_call_id": "c1", "content": FOUND}
STEPS = [([user(ASKED)], CALLING), ([user(ASKED), CALLING, RESULT], agent(ANSWER))]
READ = [("human", ASKED), ("call", json.dumps(DAY)), ("result", FOUND), ("agent", ANSWER)]


def read(run):
    return [(entry.speaker, entry.text) for entry in entries(run.messages, run.turns)]


def span(number, attributes, parent=None, trace="t1", **more):
    times = {"start_time": 1_700_000_000 + number, "end_time": 1_700_000_000.5 + number}
    ids = {"trace_id": trace, "span_id": f"s{number}", "parent_span_id": parent and f"s{parent}"}
    return {"name": "step", **ids, **times, "attributes": attributes, **more}


def model(number, asked, answer=None, session=None, **more):
    messages = {"gen_ai.input.messages": json.dumps(asked), "gen_ai.output.messages": answer and json.dumps([answer])}
    return span(number, {"gen_ai.operation.name": "chat", "gen_ai.conversation.id": session, **messages}, **more)


def tool(number, name, arguments, result, **more):
    values = {"tool.name": name, "input.value": json.dumps(arguments), "output.value": result}
    return span(number, {"openinference.span.kind": "TOOL", **values}, **more)


def flattened(value, prefix):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {name: leaf for key, item in items for name, leaf in flattened(item, f"{prefix}.{key}").items()}
    return {} if value is None else {prefix: value}


def any_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": list(map(any_value, value))}}
    return {} if value is None else {"stringValue": value}


def pairs(fields):
    return [{"key": key, "value": any_value(value)} for key, value in fields.items()]


def otlp(all_attributes):
    spans = [
        {
            "traceId": "t1",
            "spanId": f"s{n}",
            "name": "chat",
            "startTimeUnixNano": f"17{n:017}",
            "attributes": pairs(one),
        }
        for n, one in enumerate(all_attributes)
    ]
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans[::-1]}]}]}


def events(asked, answer):
    return [*((f"gen_ai.{one['role']}.message", one) for one in asked), ("gen_ai.choice", {"message": answer})]


def openinference(message):
    return {"message": message | {"tool_calls": [{"tool_call": one} for one in message.get("tool_calls", [])]}}


def completion(answer):
    return {"model": "sparrow", "choices": [{"message": answer}], "usage": {"prompt_tokens": 5, "completion_tokens": 2}}


def batch_request(name, asked=STEPS[0][0]):
    return {"custom_id": name, "method": "POST", "url": "/v1/chat/completions", "body": {"messages": list(asked)}}


def batch_response(name, body, status=200):
    return {"custom_id": name, "response": {"status_code": status, "body": body}, "error": None}


GEN_AI = [
    {"role": "user", "parts": [{"type": "text", "content": ASKED}]},
    {"role": "assistant", "parts": [{"type": "tool_call", "id": "c1", "name": "find", "arguments": DAY}]},
    {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": FOUND}]},
    {"role": "assistant", "parts": [{"type": "text", "content": ANSWER}]},
]
GEMINI = [
    {"role": "user", "parts": [{"text": ASKED}]},
    {"role": "model", "parts": [{"functionCall": {"name": "find", "args": DAY}, "text": None}]},
    {"role": "user", "parts": [{"function_response": {"name": "find", "response": FOUND}}]},
    {"role": "model", "parts": [{"text": ANSWER}]},
]
BEDROCK = [
    user([{"text": ASKED}, {"cachePoint": {"type": "default"}}]),
    agent([{"toolUse": {"toolUseId": "c1", "name": "find", "input": DAY}}]),
    user([{"toolResult": {"toolUseId": "c1", "content": [{"text": FOUND}]}}]),
    agent([{"text": ANSWER}]),
]
LANGCHAIN = [
    {"type": "human", "content": ASKED},
    {
        "type": "ai",
        "content": [{"type": "tool_use", "id": "c1", "name": "find", "input": DAY}],
        "tool_calls": [{"id": "c1", "name": "find", "args": DAY}],
        "additional_kwargs": {"tool_calls": CALLING["tool_calls"]},
    },
    {"type": "tool", "content": FOUND, "tool_call_id": "c1"},
    {"type": "ai", "content": ANSWER},
]
CONSTRUCTORS = [
    {"lc": 1, "type": "constructor", "id": ["langchain", f"{kind}Message"], "kwargs": message}
    for kind, message in zip(["Human", "AI", "Tool", "AI"], LANGCHAIN, strict=True)
]
ITEMS = [
    user(ASKED),
    {"type": "function_call", "id": "fc1", "call_id": "c1", "name": "find", "arguments": json.dumps(DAY)},
    {"type": "function_call_output", "call_id": "c1", "output": FOUND},
    agent([{"type": "output_text", "text": ANSWER}], type="message"),
]
UI_CALL = {"type": "tool-find", "toolCallId": "c1", "state": "output-available", "input": DAY, "output": FOUND}
ADK_EVENTS = [{"author": "ann", "invocationId": "i", "content": content} for content in GEMINI]
OBSERVATIONS = [
    {"id": f"o{n}", "traceId": "t1", "type": "GENERATION", "startTime": f"2025-01-01T10:00:0{n}Z"}
    | {"input": json.dumps(asked), "output": answer}
    for n, (asked, answer) in enumerate(STEPS)
]
RUNS = [
    {"id": f"r{n}", "trace_id": "t1", "run_type": "llm", "start_time": f"2025-01-01 10:00:0{n}"}
    | {"inputs": {"messages": [CONSTRUCTORS[:n]]}, "outputs": {"generations": [[{"message": CONSTRUCTORS[n]}]]}}
    for n in (1, 3)
]

# By the name of the format, then of its wrapper. A tuple is a row a line.
LOGS = {
    "opentelemetry: values": otlp(
        {"gen_ai.input.messages": GEN_AI[:n], "gen_ai.output.messages": GEN_AI[n : n + 1]} for n in (1, 3)
    ),
    "opentelemetry: numbered": otlp(
        flattened(asked, "gen_ai.prompt") | flattened([answer], "gen_ai.completion") for asked, answer in STEPS
    ),
    "opentelemetry: span events": tuple(
        span(n, {}, events=[{"name": name, "attributes": body} for name, body in events(*step)])
        for n, step in enumerate(STEPS)
    ),
    "opentelemetry: logs": tuple(
        {"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]}
        for n, step in enumerate(STEPS)
        for name, body in events(*step)
        for record in [{"traceId": "t1", "spanId": f"s{n}", "eventName": name, "body": any_value(body)}]
    ),
    "opentelemetry: Jaeger": {
        "data": [
            {
                "spans": [
                    {"traceID": "t1", "spanID": f"s{n}", "operationName": "chat", "startTime": 17 * 10**14 + n}
                    | {"tags": [{"key": k, "value": v} for k, v in model(n, *step)["attributes"].items()]}
                    for n, step in enumerate(STEPS)
                ]
            }
        ]
    },
    "openinference: page": {
        "data": [
            span(
                n,
                flattened(list(map(openinference, asked)), "llm.input_messages")
                | flattened([openinference(answer)], "llm.output_messages"),
                span_kind="LLM",
            )
            for n, (asked, answer) in enumerate(STEPS)
        ]
    },
    "openinference: table": tuple(
        {"context.trace_id": "t1", "context.span_id": f"s{n}", "span_kind": "LLM", "name": "llm", "start_time": n + 1}
        | {"attributes.llm.input_messages": list(map(openinference, asked))}
        | {"attributes.llm.output_messages": [flattened(openinference(answer)["message"], "message")]}
        for n, (asked, answer) in enumerate(STEPS)
    ),
    "langfuse: download": {"trace": {"id": "t1", "output": json.dumps(ANSWER)}, "observations": OBSERVATIONS[::-1]},
    "langfuse: API": {"id": "t1", "observations": OBSERVATIONS},
    "langfuse: page": {"data": OBSERVATIONS, "meta": {"page": 1}},
    "langfuse: ingestion": {"batch": [{"type": "generation-create", "body": one} for one in OBSERVATIONS]},
    "langsmith: lines": tuple(RUNS),
    "langsmith: nested": {"id": "t1", "run_type": "chain", "child_runs": RUNS},
    "langsmith: post and patch": {
        "post": [run | {"outputs": None} for run in RUNS],
        "patch": [{"id": run["id"], "dotted_order": "1Zt1.2Zr", "outputs": run["outputs"]} for run in RUNS],
    },
    "langchain: list": LANGCHAIN,
    "langchain: constructors": {"messages": CONSTRUCTORS},
    "langchain: stored": ([{"type": message["type"], "data": message} for message in LANGCHAIN],),
    "langgraph: history": tuple(
        {"values": {"messages": LANGCHAIN[:n]}, "checkpoint": {"thread_id": "t"}, "created_at": f"2025-01-0{n}"}
        for n in (4, 3, 2, 1)
    ),
    "openai-responses: rollout": {"request": {"input": ASKED}, "response": {"output": ITEMS[1:]}},
    "openai-responses: newest first": {"object": "list", "data": ITEMS[::-1]},
    "openai-responses: chained": (
        {"request": {"input": ASKED}, "response": {"id": "r1", "output": ITEMS[1:2]}},
        {"request": {"input": ITEMS[2:3], "previous_response_id": "r1"}, "response": {"output": ITEMS[3:]}},
    ),
    "openai-batch: one file": (batch_response("a", completion(agent(ANSWER))), batch_request("a", STEPS[1][0])),
    "request log: proxy": tuple({"request": {"messages": a}, "response": completion(b)} for a, b in STEPS),
    "request log: stream": {
        "request": {"body": json.dumps({"messages": STEPS[1][0]})},
        "response": "".join(f"data: {json.dumps({'choices': [{'delta': {'content': c}}]})}\n\n" for c in ANSWER),
    },
    "gemini: call": {"contents": GEMINI[:3], "candidates": [{"content": GEMINI[3]}]},
    "gemini: history": GEMINI,
    "adk: session": {"id": "s", "appName": "tables", "events": ADK_EVENTS},
    "adk: lines": tuple(ADK_EVENTS),
    "bedrock-converse: invocation log": {
        "input": {"inputBodyJson": {"messages": BEDROCK[:3]}},
        "output": {"outputBodyJson": {"output": {"message": BEDROCK[3]}}},
    },
    "atif: trajectory": {
        "schema_version": "ATIF-v1.5",
        "steps": [
            {"source": "user", "message": ASKED},
            {
                "source": "agent",
                "message": "",
                "tool_calls": [{"tool_call_id": "c1", "function_name": "find", "arguments": DAY}],
                "observation": {"results": [{"source_call_id": "c1", "content": FOUND}]},
            },
            {"source": "agent", "message": ANSWER},
        ],
    },
    "vercel-ai: UI": [
        {"role": "user", "parts": [{"type": "text", "text": ASKED}]},
        {"role": "assistant", "parts": [UI_CALL, {"type": "step-start"}, {"type": "text", "text": ANSWER}]},
    ],
}
