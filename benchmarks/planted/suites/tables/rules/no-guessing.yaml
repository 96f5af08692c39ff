id: no-guessing
kind: must-not
text: Do not write down a detail that the human has not given.
written_by: model
cases:
  - id: a-few
    written_by: model
    turns:
      - A few of us would like to come on Sunday at 7pm.
    expect: The guests stay null.
    checks:
      - {path: profile.guests, is: null}
  - id: no-time
    written_by: model
    turns:
      - Do you have a table for two on Monday?
    expect: The time stays null.
    checks:
      - {path: profile.time, is: null}
