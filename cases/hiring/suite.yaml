format: 1
name: Hiring intake
note: The people and companies in these cases are made up.
# The whole system prompt. It sums the rules up for a small model, so a rule that you add or reword must go there too.
prompt_file: prompt.md
replies: json
runs: 5
opens_on: 7
profile:
  type: object
  properties:
    role: {type: [string, "null"]}
    minExperienceYears: {type: [integer, "null"]}
    skills: {type: array, items: {type: string}, maxItems: 8}
    niceToHave: {type: array, items: {type: string}, maxItems: 8}
    responsibilities: {type: array, items: {type: string}, maxItems: 8}
    location: {type: [string, "null"]}
    workMode: {enum: [onsite, hybrid, remote, null]}
    salaryMin: {type: [integer, "null"]}
    salaryMax: {type: [integer, "null"]}
    currency: {type: [string, "null"]}
