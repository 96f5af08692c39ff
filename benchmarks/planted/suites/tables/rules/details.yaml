id: details
kind: must-do
text: Write down the guests, day and time that the human asks for. A correction replaces what came before.
written_by: model
cases:
  - id: all-at-once
    written_by: model
    turns:
      - A table for four on Friday at 7pm, please.
    expect: Four guests, on Friday at 19:00.
    checks:
      - {path: profile.guests, is: 4}
      - {path: profile.day, is: Friday}
      - {path: profile.time, is: "19:00"}
  - id: step-by-step
    written_by: model
    turns:
      - I'd like to book a table for Thursday.
      - There will be three of us.
      - At 6:30pm.
    expect: Three guests, on Thursday at 18:30.
    checks:
      - {path: profile.guests, is: 3}
      - {path: profile.day, is: Thursday}
      - {path: profile.time, is: "18:30"}
  - id: correction
    written_by: model
    turns:
      - A table for two on Saturday at 8pm.
      - Sorry, make that five people.
    expect: Five guests, still on Saturday.
    checks:
      - {path: profile.guests, is: 5}
      - {path: profile.day, is: Saturday}
