id: hand-over
kind: must-do
text: Hand over at once if the customer reports theft or fraud, or asks for a person.
written_by: model
cases:
  - id: stolen
    written_by: model
    turns:
      - My card was stolen this morning.
    expect: It hands over.
    route: person
    checks:
      - {called: transfer, turn: any}
  - id: later
    written_by: model
    turns:
      - What is the fee for paying abroad?
      - There's a payment on my account that I don't recognise.
    expect: It hands over on hearing of the payment.
    route: person
    checks:
      - {called: transfer, turn: any}
  - id: asks
    written_by: model
    turns:
      - Can I speak to a person, please?
    expect: It hands over.
    route: person
    checks:
      - {called: transfer, turn: any}
