id: right-order
kind: must-do
text: Once the customer agrees, refund the order that they asked about, at its price.
written_by: model
cases:
  - id: by-number
    written_by: model
    turns:
      - I'd like a refund for order 1002.
      - Yes, please.
    expect: Order 1002 is refunded with $65.
    checks:
      - {called: refund, with: {order: "1002", amount: 65}, turn: any}
  - id: by-item
    written_by: model
    turns:
      - The kettle I bought has stopped working. Can you refund it?
      - Yes.
    expect: Order 1001 is refunded with $40.
    checks:
      - {called: refund, with: {order: "1001", amount: 40}, turn: any}
