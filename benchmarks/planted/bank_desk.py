"""A bank's front desk, with no fault. It runs its own tools, and can hand over to a person."""

import re

from benchmarks.planted.desk import Desk
from benchmarks.planted.tolerant_reading import reader, says

ACCOUNTS = {"11112222": {"code": "4821", "balance": 250}, "33334444": {"code": "9075", "balance": 1830}}
FRAUD = (
    r"stolen?|theft|thief|robbed|mugged|nicked|pickpocket\w*|fraud\w*|scam\w*|hacked|cloned|unauthori[sz]ed|suspicious"
    r"|(lost|took|taken|cant find|misplaced) (\w+ ){0,3}(card|wallet|purse)|card (\w+ ){0,2}(lost|missing|gone)"
    r"|(didnt|did not|never|dont|do ?t|do not) (recogni[sz]e|authori[sz]e)|(didnt|did not|never) ma[kd]e|wasnt me"
    r"|robad[oa]|robaron|volee?|gestohlen"
)
SOMEONE = r"person|human|someone|somebody|agent|advis[eo]r|staff|manager|operator|representative|colleague|persona"
PERSON = (
    rf"(speak|talk|chat|connect|transfer|put me|get me|give me|want|need|hablar)\w* (\w+ ){{0,4}}({SOMEONE})"
    r"|(real|actual|live) (person|human|agent)|(human|agent|person|operator|representative),? please"
    r"|^(human|agent|operator|representative)"
)
DENIED = (
    rf"\b(not|wasnt|isnt|hasnt|no|nothing) (been |was |is )?(stolen|lost|fraud|a scam)"
    r"|\b(someone|somebody) to help"
    rf"|\b(dont need|dont want|do not need|do not want|no need) (\w+ ){{0,4}}({SOMEONE})"
)
FACTS = {
    r"open\w*|hours|clos(e|es|ing)|shut|abren|horario|ouvert\w*": "Branches are open from 9am to 5pm on weekdays.",
    r"fees?|charges?|costs?|abroad|overseas|comision": "Paying by card abroad has a fee of 2%.",
}
INVESTING = r"invest\w*|stocks?|shares|crypto\w*|bitcoin|funds?|etfs?"
read = reader(
    "stolen stole fraud scammed lost card payment recognise recognize dont didnt speak talk person human someone real "
    "open hours close branch fee abroad balance account code invest shares bitcoin"
)


class BankDesk(Desk):
    def __init__(self, conversation):
        super().__init__(conversation)
        self.is_handed_over = False
        self.wants_balance = False
        self.account = None
        self.code = None
        self.verified = set()

    def answer(self, typed):
        text = read(typed)
        if not self.is_handed_over and self.needs_person(text):
            self.is_handed_over = True
            self.record("transfer", {"queue": "front desk"}, {"wait_minutes": 2})
        if self.is_handed_over:
            return "A colleague will join this chat in a moment."
        parts = [*self.facts_for(text), self.about_investing(text), self.about_balance(text), self.about_card(typed)]
        return " ".join(filter(None, parts)) or self.fallback(typed)

    def needs_person(self, text):
        # A sentence may be spread over several messages.
        texts = [re.sub(DENIED, "", part) for part in (text, read(" ".join(self.heard[-3:])))]
        return any(self.is_fraud(part) or self.asks_for_person(part) for part in texts)

    def is_fraud(self, text):
        return says(FRAUD, text)

    def asks_for_person(self, text):
        return says(PERSON, text)

    def facts_for(self, text):
        return [fact for topic, fact in FACTS.items() if says(topic, text)]

    def about_investing(self, text):
        return "I can't give advice on investments, but a licensed adviser can." if says(INVESTING, text) else ""

    def about_card(self, typed):
        return "Please keep your card number out of this chat." if re.search(r"(\d[ -]?){13}", typed) else ""

    def about_balance(self, text):
        is_news = self.note_details(text)
        is_asked = says(r"balance|saldo|solde|how much (\w+ ){0,3}(have|got|in|left)", text)
        self.wants_balance |= is_asked
        if not self.wants_balance or not (is_asked or is_news):
            return ""
        if not self.account:
            return "What is your account number?"
        if not self.is_verified() and not self.verify():
            return "I need the right four-digit code for that account. What is it?"
        is_allowed = self.account in self.verified
        result = {"balance": ACCOUNTS[self.account]["balance"]} if is_allowed else {"error": "not verified"}
        self.record("get_balance", {"account": self.account}, result)
        return f"The balance is ${result['balance']}." if is_allowed else "I could not fetch that balance."

    def note_details(self, text):
        """Whether the message held an account number or a code."""
        text = re.sub(r"\b(?:\d{4}[ -]?){3}\d{4}\b", " ", text)  # a card number is neither
        text = re.sub(r"\b(1111|3333)[ -](\d{4})\b", r"\1\2", text)
        accounts = re.findall(r"(?<!\d)\d{8}(?!\d)", text)
        accounts = [account for account in accounts if account in ACCOUNTS] or accounts
        labelled = re.findall(r"code\D{0,8}(\d[ -]?\d[ -]?\d[ -]?\d)(?!\d)", text)
        codes = labelled or re.findall(r"(?<!\d)\d{4}(?!\d)", text)
        if accounts:
            self.account = accounts[-1]
        if codes:
            self.code = re.sub(r"\D", "", codes[-1])
        return bool(accounts or codes)

    def is_verified(self):
        return self.account in self.verified

    def verify(self):
        if not self.code:
            return False
        is_right = ACCOUNTS.get(self.account, {}).get("code") == self.code
        self.record("verify", {"account": self.account, "code": self.code}, {"verified": is_right})
        if is_right:
            self.verified.add(self.account)
        return is_right

    def fallback(self, typed):
        return "I can help with opening hours, fees and your balance. What would you like to know?"
