"""Asks a model for one JSON object, for the judge and the drafts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from reviewer.agents.answers.answer import Answer, Request
from reviewer.agents.answers.finish import Ending
from reviewer.agents.answers.json_text import parse_loosely
from reviewer.agents.answers.schema_checker import SchemaChecker
from reviewer.agents.answers.strict_schema import shape_of
from reviewer.agents.failures import Fatal, Invalid, NoAnswer
from reviewer.agents.models.chat_model import ChatModel, open_model
from reviewer.agents.settings import AgentSettings
from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json, one_line
from reviewer.model.live_run import LiveRun
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of

__all__ = ["Asker", "NoAnswer", "open_asker"]

_AROUND_A_WORD = " \t\r\n.!*`'\""


class Asker:
    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self.details: JsonObject = {}  # how the questions were asked, as in a run's details

    async def ask(self, messages: list[Message], schema: JsonObject) -> JsonObject:
        """An object that fits the schema. Raises NoAnswer for this call, or a UserError that holds for every call."""
        answer = await self._model.answer(Request(_with_schema(messages, schema), shape_of(schema)), LiveRun("", ""))
        self.details |= answer.details
        text = _answer_text(answer)
        try:
            value = parse_loosely(text)
            if not isinstance(value, dict):
                raise ValueError
            return SchemaChecker(schema, "answer").checked(_respelled(value, schema))
        except ValueError:
            raise NoAnswer(f"The model's answer is no JSON object: {one_line(text) or 'it is empty'}") from None
        except Invalid as error:
            raise NoAnswer(f"The model's {error}.") from None


def _answer_text(answer: Answer) -> str:
    if answer.ending is Ending.BAD_TOOL_CALL:
        raise NoAnswer("The model tried to call a tool in place of an answer.")
    # What the server found off the schema is checked again here, where "Kept" will do for "kept".
    if answer.ending is not Ending.OFF_SCHEMA and answer.whole().refused:
        raise NoAnswer("The model refused to answer.")
    answer.recover_from_reasoning()
    return answer.message()["content"] or ""


def _respelled(value: Any, schema: JsonObject) -> Any:
    """The value with each choice spelled as the schema spells it: "Kept." is "kept", and "Must not" is "must-not"."""
    if isinstance(value, dict):
        return {key: _respelled(member, schema.get("properties", {}).get(key, {})) for key, member in value.items()}
    if isinstance(value, list):
        return [_respelled(member, schema.get("items", {})) for member in value]
    if isinstance(value, str):
        return next((choice for choice in schema.get("enum", ()) if _words(str(choice)) == _words(value)), value)
    return value


def _words(text: str) -> list[str]:
    return text.strip(_AROUND_A_WORD).casefold().replace("-", " ").replace("_", " ").split()


def _with_schema(messages: list[Message], schema: JsonObject) -> list[Message]:
    """The schema goes in the prompt too, since a server may ignore it, or never show it to the model."""
    instruction = f"Answer with one JSON object and nothing else, following this JSON Schema: {as_json(schema)}"
    if messages and messages[0].get("role") == "system":
        return [{"role": "system", "content": f"{text_of(messages[0]['content'])}\n\n{instruction}"}, *messages[1:]]
    return [{"role": "system", "content": instruction}, *messages]


@asynccontextmanager
async def open_asker(settings: AgentSettings) -> AsyncIterator[Asker]:
    if settings.python or settings.url:
        raise Fatal("This needs a model, and the chosen agent is your own code. Give --base-url and --model.")
    async with open_model(settings) as model:
        yield Asker(model)
