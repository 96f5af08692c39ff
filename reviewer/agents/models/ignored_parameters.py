"""Parameters that a provider takes without complaint and then ignores, by its own documentation."""

from urllib.parse import urlsplit

_ALWAYS = {
    "api.anthropic.com": {"seed", "reasoning_effort", "presence_penalty", "frequency_penalty", "logit_bias"},
}
_WHILE_REASONING = {
    "api.deepseek.com": {"temperature", "presence_penalty", "frequency_penalty"},
}


def ignored_at(url: str, reasoned: bool) -> set[str]:
    host = urlsplit(url).hostname or ""
    ignored = _ALWAYS.get(host, set())
    if reasoned:
        return ignored | _WHILE_REASONING.get(host, set())
    return ignored
