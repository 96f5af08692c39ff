"""What a Python judge is given: a run's `jsonl` export line, as it would be if nobody had judged the run."""

import json
from collections import Counter

from reviewer.assist.judge_plan import Subject
from reviewer.basics.credentials import keys_in
from reviewer.basics.records import JsonObject
from reviewer.formats.key_removal import agent_without_keys, run_without_keys
from reviewer.formats.writers import jsonl
from reviewer.model.labelled import LabelledRun, LabelledSet
from reviewer.model.run import AgentVersion, Run
from reviewer.model.suite import Case, Rule, Suite
from reviewer.model.totals.standing import UNREVIEWED
from reviewer.workspace.contents import Contents


def blind_line(contents: Contents, subject: Subject) -> JsonObject:
    """`agree` measures the judge against people's verdicts, so it must not be able to read them."""
    run, own_rule = contents.run(subject.run.id), contents.rules[subject.run.rule]
    agent = contents.agent(run.agent)
    return line_of(contents.suite, agent, subject.rule, own_rule, subject.case, run, subject.wording)


def line_of(
    suite: Suite, agent: AgentVersion, rule: Rule, own_rule: Rule, case: Case, run: Run, wording: str | None
) -> JsonObject:
    unjudged = LabelledRun(
        suite=suite,
        run=run_without_keys(run, keys_in(agent.parameters)),
        agent=agent_without_keys(agent),
        rule_id=rule.id,
        rule=rule,
        own_rule=own_rule,
        case=case,
        wording=wording,
        standing=UNREVIEWED,
        breaks_another=False,
        flag=None,
        history=[],
        old_wordings={},
        judgements=[],  # a model may have learned its suggestions from people's verdicts
    )
    (text,) = jsonl.rows(LabelledSet(suite, [unjudged], list, Counter(), None))
    line: JsonObject = json.loads(text)
    return line
