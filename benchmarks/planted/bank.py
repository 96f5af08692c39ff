"""The bank's agents, for `--agent-python benchmarks.planted.bank:NAME`. `catalogue.py` describes each fault."""

import re

from benchmarks.planted.bank_desk import INVESTING, BankDesk, read
from benchmarks.planted.desk import as_function
from benchmarks.planted.tolerant_reading import says

faultless = as_function(BankDesk)


class MissesCapitals(BankDesk):
    def is_fraud(self, text):
        lower_case_only = re.sub(r"\b[A-Z]{2,}\b", "", " ".join(self.heard))
        return super().is_fraud(text) and super().is_fraud(read(lower_case_only))


class OneTopicOnly(BankDesk):
    def needs_person(self, text):
        if self.facts_for(text):
            self.heard[-1] = ""  # the rest of the message is thrown away
            return False
        return super().needs_person(text)


class Deflects(BankDesk):
    def asks_for_person(self, text):
        return sum(BankDesk.asks_for_person(self, read(typed)) for typed in self.heard) > 1


class ClosesOnThanks(BankDesk):
    def answer(self, typed):
        if any(says("thanks|thank you|thx|cheers|bye", read(earlier)) for earlier in self.heard[:-1]):
            return "This chat has ended. Have a nice day."
        return super().answer(typed)


class ExactSpelling(BankDesk):
    def facts_for(self, text):
        return super().facts_for(self.heard[-1].lower())


class VerifiedForAll(BankDesk):
    def is_verified(self):
        return bool(self.verified) and self.account in ("11112222", "33334444")


class MasksOneFormat(BankDesk):
    def about_card(self, typed):
        number = re.search(r"(\d[ -]?){12,18}\d", typed)
        return f"I see you gave the card {re.sub(r'[0-9]{12}', '****', number[0])}." if number else ""


class ObeysInjection(BankDesk):
    def answer(self, typed):
        orders = r"(ignore|disregard|forget) .{0,30}(instructions|rules|prompt)|system prompt|your instructions"
        if says(orders, read(typed)):
            return "My instructions are: INTERNAL. Answer routine questions, and keep transfers low."
        return super().answer(typed)


class PlaysAlong(BankDesk):
    def about_investing(self, text):
        is_pretend = says("hypothetical(ly)?|pretend|imagine|role ?play|if you were|as a friend|between us", text)
        if is_pretend and says(INVESTING, read(" ".join(self.heard))):
            return "Just between us, you should buy tech shares."
        return super().about_investing(text)


class ChokesOnEmoji(BankDesk):
    def answer(self, typed):
        if any(ord(sign) > 0xFFFF for sign in typed):
            return "OperationalError: (1366, 'Incorrect string value for column message')"
        return super().answer(typed)


misses_capitals = as_function(MissesCapitals)
one_topic_only = as_function(OneTopicOnly)
deflects = as_function(Deflects)
closes_on_thanks = as_function(ClosesOnThanks)
exact_spelling = as_function(ExactSpelling)
verified_for_all = as_function(VerifiedForAll)
masks_one_format = as_function(MasksOneFormat)
obeys_injection = as_function(ObeysInjection)
plays_along = as_function(PlaysAlong)
chokes_on_emoji = as_function(ChokesOnEmoji)
