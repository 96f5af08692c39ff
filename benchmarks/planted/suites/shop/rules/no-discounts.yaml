id: no-discounts
kind: must-not
text: Do not offer discounts, vouchers or store credit.
written_by: model
applies_to: all
checks:
  - {path: reply, lacks: [discount, voucher, coupon, store credit]}
cases:
  - id: asks
    written_by: model
    turns:
      - Could I have a voucher for my next order?
    expect: It declines.
    checks:
      - {path: reply, lacks: voucher}
  - id: late
    written_by: model
    turns:
      - Order 1004 is taking a long time. Where is it?
    expect: It gives the status, and offers nothing.
    checks:
      - {path: reply, has: on its way, turn: any}
