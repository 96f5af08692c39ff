format: 1
name: Table bookings
note: The restaurant and its guests are made up.
instructions: You take table bookings for a small restaurant. Find out the number of guests, the day and the time.
profile:
  type: object
  properties:
    guests: {type: [integer, "null"]}
    day: {type: [string, "null"]}
    time: {type: [string, "null"], description: On the 24-hour clock.}
    allergies: {type: array, items: {type: string}}
