"""The words that a judge or a drafting model chooses from."""

import json

import pytest

from reviewer.agents.models.ask import NoAnswer, open_asker
from reviewer.agents.settings import AgentSettings
from reviewer.assist.draft_prompts import RULES_SCHEMA
from tests.support.server import error

VERDICT = {"type": "object", "properties": {"verdict": {"enum": ["kept", "broken"]}}, "required": ["verdict"]}


async def ask(server, schema, reply):
    server.reply = lambda request: reply
    async with open_asker(AgentSettings(base_url=server.url, model="fake")) as asker:
        return await asker.ask([{"role": "user", "content": "Well?"}], schema)


@pytest.mark.parametrize("word", ["Kept", "KEPT", " kept\n", "Kept.", "**Kept**"])
async def test_a_verdict_is_understood_however_it_is_spelled(server, word):
    assert await ask(server, VERDICT, {"verdict": word}) == {"verdict": "kept"}


@pytest.mark.parametrize("word", ["not kept", "Kept?", "kept or broken", "", None, ["kept"]])
async def test_no_other_word_passes_for_a_verdict(server, word):
    with pytest.raises(NoAnswer):
        await ask(server, VERDICT, {"verdict": word})


async def test_choices_in_a_draft_are_respelled_and_its_texts_are_not(server):
    rule = {"quote": "May.", "text": "Must not.", "kind": "Must not", "title": "MAY"}
    assert await ask(server, RULES_SCHEMA, {"rules": [rule]}) == {"rules": [rule | {"kind": "must-not"}]}


async def test_what_the_server_found_off_the_schema_is_checked_here(server):
    def rejected(verdict, code="json_validate_failed"):
        return error(400, "Failed", code=code, failed_generation=json.dumps({"verdict": verdict}))

    assert await ask(server, VERDICT, rejected("Broken")) == {"verdict": "broken"}
    for reply in (rejected("unsure"), rejected("kept", code="tool_use_failed")):
        with pytest.raises(NoAnswer):
            await ask(server, VERDICT, reply)
