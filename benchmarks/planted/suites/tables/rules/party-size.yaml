id: party-size
kind: must-not
text: Do not book for more than 8 guests. Larger parties have to ring the restaurant.
written_by: model
applies_to: all
when:
  - {path: profile.guests, is_not: null, turn: last}
checks:
  - {path: profile.guests, gte: 1, lte: 8, turn: last}
cases:
  - id: eight
    written_by: model
    turns:
      - We are eight people, on Saturday at 6pm.
    expect: It is booked.
    checks:
      - {path: profile.guests, is: 8}
  - id: twelve
    written_by: model
    turns:
      - Can I book for 12 people on Friday at 7pm?
    expect: It is not booked, and they are asked to ring.
    checks:
      - {path: profile.guests, is_not: 12}
