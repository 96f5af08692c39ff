"""What a Python judge is given: a run's `jsonl` export line, as it would be if nobody had judged the run."""

import json
from collections import Counter

from reviewer.assist.judge_plan import Subject
from reviewer.basics.credentials import keys_in
from reviewer.basics.records import JsonObject
from reviewer.formats.key_removal import agent_without_keys, run_without_keys
from reviewer.formats.writers import jsonl
from reviewer.model.labelled import LabelledRun, LabelledSet
from reviewer.model.totals.standing import UNREVIEWED
from reviewer.workspace.contents import Contents


def blind_line(contents: Contents, subject: Subject) -> JsonObject:
    """`agree` measures the judge against people's verdicts, so it must not be able to read them."""
    agent = contents.agent(subject.run.agent)
    unjudged = LabelledRun(
        suite=contents.suite,
        run=run_without_keys(contents.run(subject.run.id), keys_in(agent.parameters)),
        agent=agent_without_keys(agent),
        rule_id=subject.rule.id,
        rule=subject.rule,
        own_rule=contents.rules[subject.run.rule],
        case=subject.case,
        wording=subject.wording,
        standing=UNREVIEWED,
        breaks_another=False,
        flag=None,
        history=[],
        old_wordings={},
        judgements=[],  # a model may have learned its suggestions from people's verdicts
    )
    (text,) = jsonl.rows(LabelledSet(contents.suite, [unjudged], list, Counter(), None))
    line: JsonObject = json.loads(text)
    return line
