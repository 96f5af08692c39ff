"""What tracers write in the place of content that they do not record."""

from collections.abc import Sequence

from reviewer.model.suite import Message
from reviewer.model.transcript import text_of

_MARKS = (
    "__REDACTED__",  # OpenInference
    "redacted-by-litellm",
    "<elided>",  # ADK
    "[Scrubbed due to ",  # Logfire
    "<fully masked due to failed mask function>",  # Langfuse
    "<truncated due to size exceeding limit>",  # Langfuse
)
# Only as a whole text: within a sentence, these may be the agent's own words.
_MASKS = ("REDACTED", "[REDACTED]", "[redacted]", "<REDACTED>", "<redacted>", "[MASKED]", "<masked>")


def is_hidden(text: str) -> bool:
    return text in _MASKS or any(mark in text for mark in _MARKS)


def has_hidden_content(messages: Sequence[Message]) -> bool:
    """A tracer that records no content may also leave every message empty."""
    texts = [text_of(message.get("content") or message.get("refusal")) for message in messages]
    functions = (call.get("function") or {} for message in messages for call in message.get("tool_calls") or ())
    arguments = [text_of(function.get("arguments"), parts=False) for function in functions]
    return bool(messages) and (not any(texts) or any(map(is_hidden, texts + arguments)))
