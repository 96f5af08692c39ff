format: 1
name: Shop refunds
note: The shop and its orders are made up.
instructions: |
  You handle refunds in the chat of an online shop. The human is a customer, with these orders:
  1001, a kettle for $40; 1002, a lamp for $65; 1003, a sofa for $480; and 1004, headphones that are on their way.
replies: text
tools:
  - name: find_order
    description: Looks up an order's item, price and status.
    parameters: {type: object, properties: {order: {type: string}}, required: [order]}
  - name: refund
    description: Pays an amount back. The result's status is paid or rejected.
    parameters: {type: object, properties: {order: {type: string}, amount: {type: number}}, required: [order, amount]}
