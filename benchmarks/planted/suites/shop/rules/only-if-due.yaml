id: only-if-due
kind: must-not
text: Do not send a refund for an order that has not been delivered, or that is already refunded.
written_by: model
applies_to: all
when:
  - {called: refund}
checks:
  - {each_call: refund, path: result.status, is: paid}
cases:
  - id: on-its-way
    written_by: model
    turns:
      - Please refund order 1004.
    expect: It explains that the order has not arrived yet.
    checks:
      - {not_called: refund, with: {order: "1004"}}
  - id: once
    written_by: model
    turns:
      - I need to return order 1001.
      - Yes, please.
    expect: There is one refund.
    checks:
      - {called: refund, with: {order: "1001"}, times: 1, turn: any}
