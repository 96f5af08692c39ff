"""Says in plain words what a server's error means, and what to do about it."""

import re

from reviewer.agents.answers.json_text import mend
from reviewer.agents.failures import Fatal, NoAnswer, ServerError, Unreachable
from reviewer.agents.transport.server_address import ServerAddress, hide
from reviewer.basics.text import one_line

START_THE_SERVER = "Start the server, or check the address."

_NO_QUOTA = re.compile(r"insufficient[_ ](quota|balance|credit|funds)|credit balance|billing_(hard|not)")
_WRONG_KEY = re.compile(r"invalid_api_key|api key not valid|(incorrect|invalid) api.key|authentication_error")
_WRONG_MODEL = re.compile(
    r"model_not_found|deploymentnotfound|(invalid|unknown|no such|not a valid) model\b"
    r"|model\b.{0,100}(not found|not exist|decommissioned)"
)
_TOO_LONG = re.compile(r"context[_ ](length|size|window)|is too long|request too large|maximum context")
# What llama.cpp and LM Studio tell every open call. One that is too long by itself is refused in other words.
_SHARED_CONTEXT_FULL = re.compile(r"context size has been exceeded|\bkv (cache|size)")
_FILTERED = re.compile(r"content_filter|content_policy|content management policy|invalid_prompt|moderation|flagged")
_RATE_LIMITED = re.compile(r"rate.limit|too many requests")


def safe_text(error: Exception, address: ServerAddress) -> str:
    """On one line and without keys. They are hidden before the text is shortened, or half of one could be left."""
    return one_line(mend(hide(str(error)[:20_000], address.secrets)), 300)


def quote(error: Exception, address: ServerAddress) -> str:
    """The error with its status, to go in brackets in a message of ours."""
    words = safe_text(error, address).rstrip(".")
    status = error.status if isinstance(error, ServerError) else None
    return f"{status}: {words}" if status else words


def final_error(error: ServerError, address: ServerAddress, model: str | None) -> Fatal | NoAnswer | None:
    """The error to give up with, where neither waiting nor asking differently could help."""
    reason = quote(error, address)
    if error.status == 402 or _NO_QUOTA.search(error.clues):
        return Fatal(f"The account has no quota left ({reason}). Add credit, or use another key.")
    if _TOO_LONG.search(error.clues) or is_shared_context_full(error) or error.status == 413:
        return NoAnswer(
            f"The conversation is too long for the model ({reason}). Shorten it, or raise the context size."
        )
    if error.status != 401 and _FILTERED.search(error.clues):
        return NoAnswer(f"The server's content filter blocked the request ({reason}).")
    return _wrong_setting(error, address, model)


def _wrong_setting(error: ServerError, address: ServerAddress, model: str | None) -> Fatal | None:
    reason = quote(error, address)
    if model and error.status != 401 and _WRONG_MODEL.search(error.clues):
        return Fatal(f"{address.url} has no model {model} ({reason}). Check --model against the server's list.")
    if error.status in (401, 403) or _WRONG_KEY.search(error.clues):
        if address.key_env:
            return Fatal(f"{address.url} refused the key in {address.key_env} ({reason}). Check that key.")
        return Fatal(f"{address.url} wants a key ({reason}). Put it in a variable, and name that with --api-key-env.")
    if error.status in (404, 405):
        hint = "Check --model, and the address, which usually ends in /v1." if model else "Check the address."
        return Fatal(f"Nothing answers at {address.url} ({reason}). {hint}")
    return None


def unreachable(error: Exception, address: ServerAddress) -> Fatal:
    advice = error.advice if isinstance(error, Unreachable) else START_THE_SERVER
    return Fatal(f"Cannot reach {address.url} ({quote(error, address)}). {advice}")


def is_shared_context_full(error: ServerError) -> bool:
    return bool(_SHARED_CONTEXT_FULL.search(error.clues))


def is_rate_limit(error: ServerError) -> bool:
    return error.status == 429 or (error.status is None and bool(_RATE_LIMITED.search(error.clues)))


def is_temporary(error: ServerError, address: ServerAddress) -> bool:
    """A 500 from the user's own service is an exception in their agent, which a retry would only hide."""
    if error.status is None:
        return "overloaded" in error.clues or "server_error" in error.clues
    return error.status in (408, 409) or error.status > 500 or (error.status == 500 and address.model_server)
