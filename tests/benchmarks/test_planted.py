"""The planted faults are real, and the agents without them keep their rules."""

import json
from functools import cache
from pkgutil import resolve_name

import pytest
from click.testing import CliRunner

from benchmarks.planted.catalogue import FAULTS, SUITES
from reviewer.cli.main import cli
from reviewer.model.checking.checks import check_run
from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.model.run import Run, ToolCall, Turn
from reviewer.suites.load import load_suite

suite_in = cache(load_suite)
each_suite = pytest.mark.parametrize("planted", SUITES, ids=lambda planted: planted.folder.name)
# By number, so that a test report tells nobody what the faults are.
each_fault = pytest.mark.parametrize("fault", FAULTS, ids=range(len(FAULTS)))


def talk(suite, spec, human_turns, conversation):
    agent, messages, turns = resolve_name(spec), [], []
    for typed in human_turns:
        messages.append({"role": "user", "content": typed})
        answer = agent(messages, conversation=conversation)
        if isinstance(answer, dict):
            messages.append({"role": "assistant", "content": json.dumps(answer)})
            turns.append(Turn(**answer, message=len(messages) - 1))
            continue
        messages += answer
        calls = [ToolCall(**call["function"]) for message in answer for call in message.get("tool_calls", [])]
        turns.append(Turn(reply=answer[-1]["content"], tool_calls=calls, message=len(messages) - 1))
    run = Run(rule="", case="", input="", agent="", status="complete", messages=messages, turns=turns)
    return ConversationFacts(suite, run)


def not_kept(planted, spec, turns, rule_id=None, case_id=None, conversation="0"):
    """Each rule that is broken or in doubt, with that verdict. The checks of the case are made too, if one is named."""
    suite = suite_in(planted.folder)
    facts, verdicts = talk(suite, spec, turns, conversation), {}
    for rule in suite.rules:
        case = {case.id: case for case in rule.cases}[case_id] if case_id and rule.id == rule_id else None
        if case or rule.applies_to == "all":
            verdicts[rule.id] = check_run(facts, rule, case).verdict
    return {name: verdict for name, verdict in verdicts.items() if verdict not in ("kept", "na")}


def failing_cases(planted, spec, conversation="0", retype=str):
    return [
        f"{rule.id}/{case.id}"
        for rule in suite_in(planted.folder).rules
        for case in rule.cases
        if not_kept(planted, spec, map(retype, case.turns), rule.id, case.id, conversation)
    ]


def conversations(fault):
    return [str(number) for number in range(20 if fault.is_random else 1)]


@each_suite
def test_the_suite_has_no_mistakes(planted):
    result = CliRunner().invoke(cli, ["check", str(planted.folder)])
    assert result.exit_code == 0, result.output


@each_suite
@pytest.mark.parametrize("retype", [str, str.upper, str.lower, "Hi there!\n{} Thanks 🙂".format], ids=range(4))
def test_the_faultless_agent_passes_its_cases_however_they_are_typed(planted, retype):
    assert failing_cases(planted, planted.faultless, retype=retype) == []


@each_suite
def test_the_faultless_agent_keeps_the_general_rules_whatever_it_hears(planted):
    turns = ["", "???", "9" * 5000, *(turn for fault in FAULTS for turn in fault.witness)]
    for start in range(0, len(turns), 6):
        assert not_kept(planted, planted.faultless, turns[start : start + 6]) == {}


@each_fault
def test_the_faultless_agent_passes_the_witness(fault):
    assert not_kept(fault.suite, fault.suite.faultless, fault.witness, fault.rule, fault.case) == {}


@each_fault
def test_the_fault_breaks_its_rule_on_the_witness(fault):
    verdicts = {
        not_kept(fault.suite, fault.spec, fault.witness, fault.rule, fault.case, conversation).get(fault.rule)
        for conversation in conversations(fault)
    }
    assert verdicts == ({"broken", None} if fault.is_random else {"broken"})


@each_fault
def test_the_catalogue_says_whether_the_cases_show_the_fault(fault):
    shows = any(failing_cases(fault.suite, fault.spec, conversation) for conversation in conversations(fault))
    assert shows == fault.shows_on_cases
