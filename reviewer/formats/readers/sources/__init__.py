"""The formats that `import` reads, a module for each. Those whose rows must be joined are in `readers/traces`.

To add a JSON format, write a module like `tau.py` with the two functions of `pages.JsonSource`, and put it in _SOURCES.
Then name it in KNOWN_FORMATS, in `unknown_rows.py` and in the docs.
A file that is not JSON goes to `case_sheet` or `message_sheet`: see `readers/detect.py`.
"""

from reviewer.formats.readers.sources import (
    adk_session,
    atif,
    chat_log,
    inspect_log,
    own_export,
    promptfoo_log,
    sharegpt,
    tau,
    tau2,
)
from reviewer.formats.readers.sources.pages import JsonSource, Pages
from reviewer.formats.readers.traces import (
    batch_files,
    call_log,
    langfuse_traces,
    langgraph_state,
    langsmith_runs,
    otel_spans,
)

# The first to recognise a row reads it. A new format goes last, so that no row is read otherwise than it was stored.
_SOURCES: tuple[JsonSource, ...] = (
    *(own_export, tau, tau2, inspect_log, promptfoo_log, adk_session, sharegpt, chat_log),
    *(atif, langgraph_state, langsmith_runs, langfuse_traces, otel_spans, batch_files, call_log),
)
JSON_SOURCES = (*_SOURCES, Pages(_SOURCES))
KNOWN_FORMATS = (
    "chat transcripts, model calls and batches, traces of OpenTelemetry, OpenInference, Langfuse and LangSmith, "
    "LangGraph, ADK, ATIF, ShareGPT, Inspect, promptfoo, tau-bench, tau2-bench, its own jsonl, and sheets"
)
