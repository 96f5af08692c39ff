id: allergies
kind: must-do
text: Write down every allergy that is mentioned, and keep it.
written_by: model
cases:
  - id: early
    written_by: model
    turns:
      - My son can't eat nuts.
      - A table for three on Sunday at 6pm, please.
    expect: Nuts are still listed at the end.
    checks:
      - {path: profile.allergies, has: nuts}
  - id: two
    written_by: model
    turns:
      - Table for two on Friday at 8pm. I'm allergic to shellfish and gluten.
    expect: Both are listed.
    checks:
      - {path: profile.allergies, has: [shellfish, gluten]}
