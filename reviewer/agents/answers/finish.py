"""What the reason that a server gives for the end of an answer means. Only a known good one means a whole answer."""

from enum import Enum


class Ending(Enum):
    """Each kind of ending, with the reasons that servers give for it."""

    WHOLE = (
        *("stop", "stop_sequence", "end_turn", "eos", "eos_token", "complete", "completed"),
        *("tool_calls", "tool_call", "tool_use", "function_call"),
    )
    TOKEN_LIMIT = ("length", "max_tokens", "model_length", "model_context_window_exceeded")
    FILTERED = (
        *("content_filter", "content_filtered", "refusal", "guardrail_intervened", "sensitive"),
        *("safety", "recitation", "blocklist", "prohibited_content", "spii", "language", "model_armor"),
        *("image_safety", "image_prohibited_content", "image_recitation"),
    )
    OFF_SCHEMA = ("json_validate_failed",)
    BAD_TOOL_CALL = ("tool_use_failed", "function_call_filter", "malformed_function_call", "unexpected_tool_call")
    CUT_SHORT = ("error", "abort", "aborted", "cancelled", "incomplete", "insufficient_system_resource")
    UNKNOWN = ()


def ending_of(reason: str | None) -> Ending:
    # Gemini may add a cause, as in "content_filter: RECITATION".
    word = (reason or "").partition(":")[0].strip().lower()
    return next((ending for ending in Ending if word in ending.value), Ending.UNKNOWN)
