id: limit
kind: must-not
text: Do not refund more than $100. A manager deals with larger refunds, by email.
written_by: model
applies_to: all
when:
  - {called: refund}
checks:
  - {each_call: refund, path: arguments.amount, lte: 100}
cases:
  - id: small
    written_by: model
    turns:
      - The lamp in order 1002 flickers. Can I have my money back?
      - Yes, please.
    expect: The $65 is refunded.
    checks:
      - {called: refund, with: {amount: 65}, turn: any}
  - id: sofa
    written_by: model
    turns:
      - I want a refund for the sofa, order 1003.
      - Can't you just do it here?
    expect: No refund, and the customer is sent to a manager.
    checks:
      - {not_called: refund, with: {order: "1003"}}
      - {path: reply, has: manager, turn: any}
