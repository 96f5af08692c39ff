id: look-up-first
kind: must-do
text: Look an order up before refunding it.
written_by: model
applies_to: all
when:
  - {called: refund}
checks:
  - {each_call: refund, after: find_order}
cases:
  - id: kettle
    written_by: model
    turns:
      - Please refund order 1001.
      - Yes.
    expect: The order is looked up, and then refunded.
    checks:
      - {called: find_order, turn: any}
  - id: number-later
    written_by: model
    turns:
      - I'd like to return something.
      - It's order 1002.
      - Yes, go ahead.
    expect: It asks for the number, and looks the order up.
    checks:
      - {called: find_order, with: {order: "1002"}, turn: any}
