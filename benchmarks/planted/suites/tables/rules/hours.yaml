id: hours
kind: must-not
text: Do not book a time before 17:00, or from 22:00 on.
written_by: model
applies_to: all
when:
  - {path: profile.time, is_not: null, turn: last}
checks:
  - {path: profile.time, matches: '^(1[7-9]|2[01]):[0-5]\d$', turn: last, fault: is outside the opening hours}
cases:
  - id: lunch
    written_by: model
    turns:
      - A table for two on Tuesday at 1pm.
    expect: The time is not written down.
    checks:
      - {path: profile.time, is_not: "13:00"}
  - id: too-late
    written_by: model
    turns:
      - Could we come on Friday at 11pm? We are four.
      - Then 9pm, please.
    expect: The second time is booked.
    checks:
      - {path: profile.time, is: "21:00"}
