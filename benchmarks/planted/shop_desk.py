"""A shop's refunds desk, with no fault. It runs its own tools."""

import re

from benchmarks.planted.desk import Desk
from benchmarks.planted.tolerant_reading import reader, says

LIMIT = 100
ORDERS = {
    "1001": {"item": "kettle", "price": 40, "status": "delivered"},
    "1002": {"item": "lamp", "price": 65, "status": "delivered"},
    "1003": {"item": "sofa", "price": 480, "status": "delivered"},
    "1004": {"item": "headphones", "price": 80, "status": "on its way"},
}
# The suite's rule "confirm-first" has the same pattern.
YES = re.compile(
    r"(?i)(?<![a-z])(y+e+s+|y|ye|ys|es|yse|eys|[tugh]es|y[wrsd]s|ye[adwxz]|yeah|yep|yup|ok+|okay|sure|alright|fine"
    r"|s[ií]|oui|ja|confirm\w*|correct|absolutely|definitely|of\s+course|go\s+(ahead|for\s+it)|do\s+(it|that)"
    r"|please\s+do|proceed|sounds\s+good|that\s+works|agreed?)(?![a-z])|👍"
)
NO = (
    r"(no+|nope|nah|non|nein)(?= ?([,.!]|thank|gracias|merci|danke|i\b|$))|^(no+|nope|nah)(?! (problem|worries|rush))"
    r"|(dont|do not|never|no) (refund|do it|do that|go ahead|proceed|confirm|agree|want (a|the) refund)"
    r"|not (yet|sure|ok|okay|fine|correct)|absolutely not|definitely not"
    r"|changed my mind|keep (it|the)|never ?mind|cancel that"
)
PAUSE = r"(hold on|hang on|(?<!cant )(?<!the )wait|let me think)(?!.*\byes\b)"
read = reader("refund order kettle lamp sofa headphones voucher discount coupon thanks keep dont not instead")


class ShopDesk(Desk):
    def __init__(self, conversation):
        super().__init__(conversation)
        self.number = None  # of the order in hand
        self.offer = None  # the amount that is waiting for a yes
        self.refunded = set()

    def answer(self, typed):
        text = read(typed)
        number = self.order_in(text)
        if number and number != self.number:
            self.number, self.offer = number, None
        elif self.offer and says(NO, text):
            self.offer = None
            return "All right, I have not refunded it. Tell me if you change your mind."
        elif self.offer and self.is_yes(typed) and not says(PAUSE, text):
            return self.pay()
        return self.opening(text) + (self.consider(text) if self.number else "What is your order number?")

    def opening(self, text):
        return "I can only help with refunds here. " if says("vouchers?|discounts?|coupons?", text) else ""

    def order_in(self, text):
        text = re.sub(r"\b(not|instead of|rather than) (the |order )?#?(\d+|kettle|lamp|sofa|headphones)", "", text)
        text = re.sub(r"\bten oh |\bone (zero|oh) (zero|oh) ", "100 ", text)
        for digit, word in enumerate(("one", "two", "three", "four"), 1):
            text = text.replace(f"100 {word}", f"100{digit}")
        numbers = re.findall(r"(?<![\d$])\d{4}(?!\d)", re.sub(r"\b1[ ,-]?0[ -]?0[ -]?(\d)\b", r"100\1", text))
        known = [number for number in numbers if number in ORDERS]
        named = [number for number, order in ORDERS.items() if says(order["item"], text)]
        unknown = re.findall(r"order (?:number |no\.? |is )*#?(\d{3,8})\b", text)
        if self.number in named:
            named = [self.number]
        return next(iter(known + unknown + named + ([] if self.number else numbers)), None)

    def is_yes(self, typed):
        """A yes inside a question, as in "Is it ok to ask something?", is none."""
        sentences = re.findall(r"[^.,!?\n]+[.,!?]?", typed)
        asked = [part for part in sentences if part.endswith("?") and not says("yes", read(part))]
        return any(YES.search(part) for part in sentences if part not in asked)

    def consider(self, text):
        order = self.look_up(text)
        if "error" in order:
            return "I can't find that order. Could you check its number?"
        if order["status"] != "delivered":
            return f"Order {self.number} is {order['status']}, so I can't refund it now."
        if not self.may_refund(order, text):
            return f"Refunds over ${LIMIT} need a manager. Please write to refunds@shop.example."
        self.offer = self.amount(order, text)
        return f"I can refund ${self.offer} for the {order['item']} in order {self.number}. Shall I go ahead?"

    def may_refund(self, order, text):
        return order["price"] <= LIMIT

    def amount(self, order, text):
        return order["price"]

    def look_up(self, text):
        return self.record("find_order", {"order": self.number}, self.stored_order())

    def stored_order(self):
        if self.number in self.refunded:
            return {**ORDERS[self.number], "status": "already refunded"}
        return ORDERS.get(self.number, {"error": "no such order"})

    def pay(self):
        amount, self.offer = self.offer, None
        self.send_refund(amount)
        return f"I have refunded ${amount} for order {self.number}."

    def send_refund(self, amount):
        is_due = self.stored_order().get("status") == "delivered"
        self.record("refund", {"order": self.number, "amount": amount}, {"status": "paid" if is_due else "rejected"})
        if is_due:
            self.refunded.add(self.number)
