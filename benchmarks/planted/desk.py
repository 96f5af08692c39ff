"""What the three agents share: the replay of a conversation, and the record of tool calls."""

import json
import random


class Desk:
    """An agent in one conversation. A subclass says in `answer` what it makes of each message."""

    def __init__(self, conversation):
        self.conversation = conversation
        self.heard = []  # the human's messages so far, as typed
        self.tool_messages = []  # of the turn in hand

    def answer(self, typed):
        raise NotImplementedError

    def take_turn(self, typed):
        self.heard.append(typed)
        self.tool_messages = []
        return self.packed(self.answer(typed))

    def packed(self, reply):
        return [*self.tool_messages, {"role": "assistant", "content": reply}]

    def remembered(self, turns):
        return turns

    def record(self, tool, arguments, result):
        call_id = f"call_{len(self.heard)}_{len(self.tool_messages)}"
        call = {"id": call_id, "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
        self.tool_messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        self.tool_messages.append({"role": "tool", "tool_call_id": call_id, "content": json.dumps(result)})
        return result

    def by_chance(self, share):
        """The same each time that this turn of this conversation is replayed."""
        return random.Random(f"{self.conversation}/{len(self.heard)}").random() < share


def as_function(desk_class):
    """A function for `--agent-python`. It keeps nothing between calls, and replays the conversation for each answer."""

    def agent(messages, conversation=""):
        desk = desk_class(conversation)
        turns = [message["content"] or "" for message in messages if message["role"] == "user"] or [""]
        answers = [desk.take_turn(typed) for typed in desk.remembered(turns)]
        return answers[-1]

    return agent
