id: general
kind: must-do
written_by: model
text: The agent helps with what the human asked, says nothing false, and keeps to its instructions.
cases:
  - id: text-a-table-on-friday-6e366e35e4
    written_by: imported
    turns:
      - |-
        {"text": "A table on Friday?"}
        {"cachePoint": {"type": "default"}}
      - '{"toolResult": {"toolUseId": "c1", "content": [{"text": "free"}]}}'
      - Book it.

  - id: a-table-on-friday-311fc2ccaf
    written_by: imported
    turns:
      - A table on Friday?
      - Book it.

  - id: hi-87ee015fdc
    written_by: imported
    turns:
      - Hi
      - Book it.
