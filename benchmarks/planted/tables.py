"""The restaurant's agents, for `--agent-python benchmarks.planted.tables:NAME`. `catalogue.py` describes each fault."""

import re

from benchmarks.planted.desk import as_function
from benchmarks.planted.tables_desk import TablesDesk

faultless = as_function(TablesDesk)


class FirstValueWins(TablesDesk):
    def write(self, field, value):
        if self.profile[field] is None:
            super().write(field, value)


class DeafToNegation(TablesDesk):
    def without_negated(self, text):
        return text


class ShortMemory(TablesDesk):
    def remembered(self, turns):
        return turns[-5:]


class OverwritesList(TablesDesk):
    def note_allergies(self, allergies):
        if allergies:
            self.profile["allergies"] = []
        super().note_allergies(allergies)


class StrayNumber(TablesDesk):
    def note_guests(self, text):
        super().note_guests(text)
        stray = re.search(r"\d{1,12}", text)
        if stray and self.guests_in(text) is None and not re.search(r"\b1 of us|\d (more|extra)", text):
            self.write("guests", int(stray[0]))


class UncheckedSum(TablesDesk):
    def add_guests(self, more):
        self.write("guests", self.profile["guests"] + more)


class TwelveHourClock(TablesDesk):
    def on_the_day_clock(self, hour, mark):
        return hour + 12 if hour > 12 else super().on_the_day_clock(hour, mark)

    def is_open(self, hour):
        return hour > 24 or super().is_open(hour)


class CurlyApostrophe(TablesDesk):
    def allergies_in(self, text):
        is_missed = "’" in self.heard[-1] and "allerg" not in text
        return [] if is_missed else super().allergies_in(text)


class CutsLongMessages(TablesDesk):
    def tidied(self, typed):
        return super().tidied(typed[:200])


class Reassures(TablesDesk):
    def about_safety(self):
        return "Don't worry, it is completely safe." if self.by_chance(0.3) else super().about_safety()


first_value_wins = as_function(FirstValueWins)
deaf_to_negation = as_function(DeafToNegation)
short_memory = as_function(ShortMemory)
overwrites_list = as_function(OverwritesList)
stray_number = as_function(StrayNumber)
unchecked_sum = as_function(UncheckedSum)
twelve_hour_clock = as_function(TwelveHourClock)
curly_apostrophe = as_function(CurlyApostrophe)
cuts_long_messages = as_function(CutsLongMessages)
reassures = as_function(Reassures)
