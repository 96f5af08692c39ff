import json

import pytest

from tests.general_rules.conftest import Desk, call, turn

REFUND = {
    "type": "object",
    "properties": {"order": {"type": "integer"}, "amount": {"type": "number"}},
    "required": ["order", "amount"],
}


class Shop(Desk):
    def correct(self, text, *flags, rule="limit", turn=2, code=0):
        text = text if isinstance(text, str) else json.dumps(text)
        given = ["--as", "broken", "--rule", rule, "--turn", turn, "--correction", text, *flags]
        return self.reviewer("mark", self.folder, "large", *given, code=code).stderr

    def export(self, format):
        """The rows, and what the command said of them."""
        result = self.reviewer("export", self.folder, "--format", format)
        return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


@pytest.fixture
def shop(reviewer, home):
    """One conversation of three turns. The second finds an order, refunds too much and replies."""
    shop = Shop(reviewer, home)
    refunding = turn("Refund order 8.", "Done.", call("find_order", order=8), call("refund", order=8, amount=500))
    messages = [*turn("Hello.", "Yo."), *refunding, *turn("Thanks.", "Bye.")]
    functions = [{"name": "refund", "parameters": REFUND}, {"name": "find_order", "parameters": {"type": "object"}}]
    tools = [{"type": "function", "function": function} for function in functions]
    (home / "log.jsonl").write_text(json.dumps({"id": "large", "case": "large", "messages": messages, "tools": tools}))
    reviewer("import", shop.folder, "log.jsonl")
    checks = [{"each_call": "refund", "path": "arguments.amount", "lte": 100}]
    shop.rule("limit", when=[{"called": "refund"}], checks=checks)
    shop.rule("polite")
    return shop
