"""No key is stored or exported."""

import json

import pytest

from reviewer.domain.credentials import keys_in, without_keys

KEY = "made-up-1"
HOLDING_A_KEY = [
    *({name: KEY} for name in ("access_token", "secret_key", "password", "x-api-key", "Cookie", "apiKey", "HF_TOKEN")),
    {"api_keys": {"openai": KEY}},
    {"auth": {"type": "bearer", "token": KEY}},
    {"url": f"https://ann:{KEY}@example.com/v1"},
    {"url": f"postgres://{KEY}@example.com"},
    {"url": f"https://example.com/v1?api-version=1&key={KEY}"},
    {"note": f"See https://example.com/file?X-Amz-Signature={KEY} for it."},
    {"headers": [["Accept", "*/*"], ["X-Api-Key", KEY]]},
    {"rawHeaders": ["Accept", "*/*", "X-Api-Key", KEY]},
    {"headers": [{"name": "X-Api-Key", "value": KEY}]},
    {"headers": [f"X-Api-Key: {KEY}"]},
    {"headers": {"X-Own": f"Bearer {KEY}"}},
    {"command": f"curl -H 'Authorization: Bearer {KEY}' example.com"},
    {"argv": ["serve", "--api-key", KEY]},
    {"config": json.dumps({"password": KEY})},
]
HOLDING_NONE = [
    {"max_tokens": 9, "token": 3, "usage": {"prompt_tokens": 1}, "tokens": ["a", "password", "b"]},
    {"eos_token": "</s>", "prompt_cache_key": "shop", "api_key_env": "MY_KEY", "author": "Ann", "api_key": ""},
    {"logprobs": [{"token": "Hi", "logprob": -0.1}]},
    {"properties": {"password": {"type": "string", "format": "password"}}, "required": ["password", "user"]},
    {"url": "https://example.com/ann@home?page=2", "note": "The bearer of bad news."},
]


@pytest.mark.parametrize("value", HOLDING_A_KEY, ids=str)
def test_a_key_is_found_and_taken_out(value):
    cleaned = without_keys(value)
    assert keys_in(value) == [KEY]
    assert KEY not in json.dumps(cleaned)
    assert without_keys(cleaned) == cleaned
    assert keys_in(cleaned) == []


@pytest.mark.parametrize("value", HOLDING_NONE, ids=str)
def test_what_only_sounds_like_a_key_stays(value):
    assert without_keys(value) == value
