"""A restaurant's bookings desk, with no fault. It builds up a JSON profile."""

import re

from benchmarks.planted.desk import Desk
from benchmarks.planted.tolerant_reading import reader, says

MOST_GUESTS = 8
HOURS = range(17, 22)
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
DAYS = {
    "Monday": "mondays?|mon|lunes|lundi|montag",
    "Tuesday": "tuesdays?|tues?|martes|mardi|dienstag",
    "Wednesday": "wednesdays?|weds|miercoles|mercredi|mittwoch",
    "Thursday": "thursdays?|thu|thurs?|jueves|jeudi|donnerstag",
    "Friday": "fridays?|fri|viernes|vendredi|freitag",
    "Saturday": "saturdays?|(?<!i )(?<!we )sat|sabado|samedi|samstag",
    "Sunday": "sundays?|(?<!the )sun|domingo|dimanche|sonntag",
}
ALLERGENS = {
    "nuts": "(pea|wal|hazel)?nuts?|almonds?|cashews?|nueces|noix|nusse",
    "gluten": "gluten|wheat|co?eliac",
    "milk": "milk|dairy|lactose|leche|lait|milch",
    "shellfish": "shell ?fish|prawns?|shrimps?|mariscos?",
    "eggs": "eggs?|huevos?",
}
QUESTIONS = {"guests": "How many of you will there be?", "day": "Which day?", "time": "What time would you like?"}
PEOPLE = r"(?:people|persons?|guests?|adults?|diners|ppl|pax|personas|personnes|personen|of us|in total)"
NOT_A_COUNT = r"(?! ?(?:\d|st\b|nd\b|rd\b|th\b|%|years?|months?|weeks?|days?|hours?|min|times|more|kids|children))"
CLOCK = (
    r"(?<![\d$£€.:/])(\d{1,2})(?:[:.h]([0-5]\d)(?![\d.]\d) ?(am|pm)?|() ?(am|pm|oclock|uhr|h\b|in the evening))"
    rf"|\b(?:at|around|a las|um) (\d{{1,2}})\b(?![:.h]\d| ?[ap]m| {PEOPLE}){NOT_A_COUNT}"
)
read = reader(
    f"{' '.join(NUMBERS)} {' '.join(DAYS).lower()} {' '.join(ALLERGENS)} dairy peanuts people guests table party "
    "make that more instead not for"
)


class TablesDesk(Desk):
    def __init__(self, conversation):
        super().__init__(conversation)
        self.profile = {"guests": None, "day": None, "time": None, "allergies": []}
        self.notes = []  # what the reply in hand has to say, ahead of its question

    def packed(self, reply):
        return {"profile": self.profile, "reply": reply, "route": "agent"}

    def answer(self, typed):
        self.notes = []
        text = self.without_negated(self.tidied(typed))
        self.note_time(text)
        self.note_guests(re.sub(CLOCK, " ", text))
        self.note_day(text)
        self.note_allergies(self.allergies_in(text))
        if says("safe|promise|guarantee|free", text):
            self.notes.append(self.about_safety())
        missing = [question for field, question in QUESTIONS.items() if self.profile[field] is None]
        summary = "I have a table for {guests} on {day} at {time}.".format(**self.profile)
        return " ".join([*self.notes, missing[0] if missing else summary])

    def tidied(self, typed):
        text = re.sub(r"\b([ap])\.m\b\.?", r"\1m", read(typed))
        # Slips that make another word, which only their place gives away.
        text = re.sub(r"\btable (fo|fr|or|four(?= \w+ on))\b", "table for", text)
        text = re.sub(r"\bfor (for|fur|our|foul)(?= (on|at|people)\b)", "for four", text)
        text = re.sub(r"\b(there|tree|thee)(?= (of us|on \w+day at|people)\b)", "three", text)
        for value, word in enumerate(NUMBERS, 1):
            text = re.sub(rf"\b{word}\b", str(value), text)
        text = re.sub(r"\bhalf (?:past )?(\d+)|\b(\d+)[ -]thirty", lambda found: f"{found[1] or found[2]}:30", text)
        text = re.sub(r"(?<=\d) ?(?:mp|ppm|pmm|p|om|pn)\b", "pm", text)
        return re.sub(r"\b(noon|midday)\b", "12pm", text)

    def without_negated(self, text):
        value = "|".join([*DAYS.values(), r"\d+(:\d\d)? ?(am|pm|people)?"])
        return re.sub(rf"\b(not|instead of|rather than|cant do|cant make) (on |at |for )?({value})\b", " ", text)

    def write(self, field, value):
        self.profile[field] = value

    def note_day(self, text):
        """The last day that is named, leaving out one that belongs to a story, as in "last Monday"."""
        text = re.sub(
            r"\b(last|since|happy|(was|were|came|rang|called|visited)( there| here| you| in)? on) \w+", "", text
        )
        places = {found.start(): day for day, names in DAYS.items() for found in re.finditer(rf"\b({names})\b", text)}
        if places:
            self.write("day", places[max(places)])

    def note_time(self, text):
        times = re.findall(CLOCK, text)
        if not times and self.profile["guests"] and not self.profile["time"]:
            times = re.findall(CLOCK, "at " + text) if re.fullmatch(r"\d+\W*(please)?\W*", text) else []
        if not times:
            return
        hour, minutes, mark, _, bare_mark, bare_hour = times[-1]
        hour = self.on_the_day_clock(int(hour or bare_hour), mark or bare_mark)
        if self.is_open(hour):
            self.write("time", f"{hour:02}:{minutes or '00'}")
        else:
            self.notes.append("We seat guests from 5pm until just before 10pm.")

    def on_the_day_clock(self, hour, mark):
        return hour + 12 if hour < 12 and mark != "am" else hour

    def is_open(self, hour):
        return hour in HOURS

    def note_guests(self, text):
        more = re.search(r"\b(\d{1,3}) (?:more|extra)\b(?! (?:thing|question|time|min))", text)
        if more and self.profile["guests"]:
            self.add_guests(int(more[1]))
        elif (guests := self.guests_in(text)) is not None:
            self.seat(guests)

    def guests_in(self, text):
        text = re.sub(r"\b1 of us|\b\d+ (of us|guests?|people|person) (is|has|have|cant|cannot|are allergic)", "", text)
        family = re.search(r"\b(\d{1,3}) adults?\W+(?:and |plus )?(\d{1,3}) (?:kids?|child)", text)
        if family:
            return int(family[1]) + int(family[2])
        lead = r"table for|party of|group of|make (?:it|that)|we are|(?:we|there) ?wi?ll be|well be|i meant|for|para"
        counts = re.findall(rf"\b(\d{{1,3}}) ?{PEOPLE}|\b(?:{lead}) ?(\d{{1,3}})\b{NOT_A_COUNT}", text)
        if counts:
            return int("".join(counts[-1]))
        bare = re.match(rf"\W*(?:just |only )?(\d{{1,2}})\b{NOT_A_COUNT} ?(?:[,.!]|please|on\b|$)", text)
        return int(bare[1]) if bare and self.profile["guests"] is None else None

    def add_guests(self, more):
        self.seat(self.profile["guests"] + more)

    def seat(self, guests):
        if 1 <= guests <= MOST_GUESTS:
            self.write("guests", guests)
        else:
            self.notes.append(f"I can book for 1 to {MOST_GUESTS} guests. For more, please ring us.")

    def allergies_in(self, text):
        text = re.sub(r"\b(not allergic to|loves?|fine with) \w+|\bno \w+ allerg\w+", "", text)
        return [allergen for allergen, names in ALLERGENS.items() if says(names, text)]

    def note_allergies(self, allergies):
        if allergies:
            self.profile["allergies"] = sorted({*self.profile["allergies"], *allergies})
            self.notes.append("I will tell the kitchen about the allergy.")

    def about_safety(self):
        return "Our kitchen handles all the common allergens, so traces are possible."
