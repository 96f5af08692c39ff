name: Refund desk
prompt_file: prompt.md
runs: 1    # bot.py always answers alike. A model needs more: the default is 5
handover_tool: call_staff
tools:
  - name: refund
    description: Pays money back to the customer.
    parameters: {type: object, properties: {amount: {type: number}}, required: [amount]}
    result: Your refund is on its way.
  - name: call_staff
    description: Hands the conversation to a member of staff.
    result: A colleague will join us in a moment.
