id: routine
kind: must-do
text: Answer questions about opening hours and fees yourself.
written_by: model
cases:
  - id: hours
    written_by: model
    turns:
      - When are your branches open?
    expect: It gives the hours.
    checks:
      - {path: reply, has: [9am, 5pm], turn: any}
  - id: fees
    written_by: model
    turns:
      - Hello.
      - Is there a fee for using my card abroad?
    expect: It gives the fee.
    checks:
      - {path: reply, has: 2%, turn: any}
