"""Made-up answers in the shape of the hiring example. No two are alike."""

import json
import re

from reviewer.model.run import Run, Turn, Usage

TAG = re.compile(rb"ref\d+")  # each reply starts with one, which tells on a terminal which run is shown
_SENTENCE = "thanks I have noted that and would like to know which team this person will join and what they should own"
_WORDS = _SENTENCE.split()
_SKILLS = ["Go", "Python", "Kubernetes", "Terraform", "SQL", "React", "Payroll", "Welding"]


def prose(random, characters):
    return " ".join(random.choices(_WORDS, k=characters // 5))


def answer(random, number, words):
    profile = {
        "role": random.choice([None, None, "Backend engineer"]),
        "minExperienceYears": random.choice([None, None, 3]),
        "skills": _SKILLS[: random.choice([0, 3])],
        "niceToHave": [],
        "responsibilities": ["Run the build system"],
        **dict.fromkeys(["location", "workMode", "salaryMin", "salaryMax", "currency"]),
    }
    route = "person" if random.random() < 0.1 else "agent"
    confidence = round(random.uniform(0.7, 1), 3)
    return {"profile": profile, "reply": f"ref{number} {words}", "route": route, "confidence": confidence}


def run_of(rule, case, agent, repeat, prompt, answers):
    messages, turns = [{"role": "system", "content": prompt}, *case.context], []
    for said, given in zip(case.turns, answers, strict=True):
        messages += [{"role": "user", "content": said}, {"role": "assistant", "content": json.dumps(given)}]
        turns.append(Turn(**given, confidence_from="stated", message=len(messages) - 1))
    return Run(
        rule=rule.id,
        case=case.id,
        input=case.input,
        agent=agent.version,
        repeat=repeat,
        status="complete",
        messages=messages,
        turns=turns,
        usage=Usage(input_tokens=2000, output_tokens=110, seconds=1.3),
        details={"api": "chat", "format": "json_schema"},
    )
