"""tau2-bench: `simulations`, with the `tasks` and the `info` that they share."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject
from reviewer.basics.text import one_line
from reviewer.formats.readers.conversations.imported_transcript import Transcript, case_id_for
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.files.rows import Amount, BadRow, ForeignRecord, Place, attempt, filled, has
from reviewer.formats.readers.sources.tau import reward
from reviewer.model.run import Usage
from reviewer.model.transcript import text_of
from reviewer.model.verdict import Suggestion

USER_TOOLS = "Messages of a simulated user's own tool use, which the agent never saw, moved to the run's details"
HAND_OVERS = "tau2-bench runs that failed their check of a hand-over to a person"

_HAND_OVER_TOOL = "transfer_to_human_agents"
_MISSED_HAND_OVER = f"the hand-over to a person ({_HAND_OVER_TOOL})"
# For each list in `reward_info`: the field that says whether a check passed, the path to its subject, and its wording.
_CHECKS = {
    "action_checks": ("action_match", ("action", "name"), "a call to {}"),
    "env_assertions": ("met", ("env_assertion", "func_name"), "{}"),
    "nl_assertions": ("met", ("nl_assertion",), '"{}"'),
    "communicate_checks": ("met", ("info",), 'saying "{}"'),
}
_CRASHES = ("infrastructure_error", "unexpected_error")


class _Reward(ForeignRecord):
    reward: float | None = None


class _Simulation(ForeignRecord):
    task_id: str
    messages: list[Any] | None = None
    reward_info: _Reward | None = None
    termination_reason: str = ""
    duration: Amount = None
    policy: str | None = None


def recognises(row: Any) -> bool:
    return has(row, "simulations") or has(row, "simulation_index", "tasks")


def read(place: Place, results: JsonObject) -> Iterator[Transcript | Problem]:
    simulations, tasks = results.get("simulations"), results.get("tasks")
    if not simulations or not isinstance(simulations, list):
        raise place.refusal("These tau2-bench results hold no simulations. Save them as one JSON file.")
    by_id = {str(task["id"]): task for task in tasks if has(task, "id")} if isinstance(tasks, list) else {}
    for number, simulation in enumerate(simulations, 1):
        yield attempt(place.at(f"simulation {number}"), _transcript, simulation, by_id, results.get("info"))


def _transcript(place: Place, given: Any, tasks: JsonObject, info: Any) -> Transcript:
    simulation = _Simulation.model_validate(given)
    if not simulation.messages and given.get("ticks"):
        raise BadRow('This voice simulation has "ticks" and no "messages", and only messages can be imported.')
    seen, unseen = _seen_and_unseen(simulation)
    domain, task = text_of(_at(info, "environment_info", "domain_name")), tasks.get(simulation.task_id)
    scenario = _at(task, "user_scenario", "instructions")
    ended = simulation.termination_reason
    fields = filled(given | {"messages": None, "policy": None, "domain": domain, "user_tool_use": unseen})
    make = partial(
        Transcript,
        place=place,
        source="tau2-bench",
        conversation=_conversation(simulation.policy or _at(info, "environment_info", "policy"), seen),
        origin=[given.get("id"), given.get("trial")],
        case_id=case_id_for(f"{domain} {simulation.task_id}", domain, simulation.task_id),
        is_task=True,
        situation=text_of(_at(task, "ticket") or _at(scenario, "reason_for_call") or scenario),
        error=f"The simulation ended with an {ended.replace('_', ' ')}." if ended in _CRASHES else None,
        usage=Usage(seconds=simulation.duration),
        model=text_of(_at(info, "agent_info", "llm")),
        details={"fields": fields},
    )
    return _scored(make, simulation.reward_info or _Reward(), Counter({USER_TOOLS: len(unseen)}))


def _conversation(policy: Any, messages: list[Any]) -> Conversation:
    """The log leaves out the agent's system prompt, which is the policy inside a few lines of instructions."""
    conversation = Conversation()
    if policy and messages and _at(messages[0], "role") != "system":
        conversation.add({"role": "system", "content": text_of(policy)})
    return conversation.extend(messages)


def _seen_and_unseen(simulation: _Simulation) -> tuple[list[Any], list[Any]]:
    """The messages that the agent saw, and those of the simulated user's own tool use, which it did not."""
    seen: list[Any] = []
    unseen: list[Any] = []
    for group in simulation.messages or []:
        grouped = _at(group, "tool_messages")
        for message in grouped if isinstance(grouped, list) else [group]:
            by_user = _at(message, "requestor") == "user" or (_at(message, "role") == "user" and _only_calls(message))
            (unseen if by_user else seen).append(message)
    return seen, unseen


def _scored(make: Callable[..., Transcript], outcome: _Reward, notes: Counter[str]) -> Transcript:
    failed = list(_failed_checks(outcome.rest))
    by_reward = make(score=reward(outcome.reward), notes=notes)
    if not failed or by_reward.score is None:
        return by_reward
    missed = _MISSED_HAND_OVER in failed
    score = _with_checks(by_reward.score, failed)
    return make(score=score, notes=notes + Counter({HAND_OVERS: int(missed)}), as_first_read=by_reward)


def _with_checks(score: Suggestion, failed: list[str]) -> Suggestion:
    """A task's reward may leave out its action checks, and so be full although nobody was handed the conversation."""
    verdict = "unsure" if score.verdict == "kept" and _MISSED_HAND_OVER in failed else score.verdict
    hand_over_first = sorted(dict.fromkeys(failed), key=lambda check: check != _MISSED_HAND_OVER)
    why = f"{score.why}; failed checks: {', '.join(hand_over_first)}"
    return score.model_copy(update={"verdict": verdict, "why": why})


def _failed_checks(outcome: JsonObject) -> Iterator[str]:
    for kind, (passed, subject, wording) in _CHECKS.items():
        for check in outcome[kind] if isinstance(outcome.get(kind), list) else []:
            if _at(check, passed) is False:
                name = one_line(text_of(_at(check, *subject)), 200)
                yield _MISSED_HAND_OVER if name == _HAND_OVER_TOOL else wording.format(name)
    if _at(outcome, "db_check", "db_match") is False:
        yield "the database's final state"


def _only_calls(message: JsonObject) -> bool:
    return bool(message.get("tool_calls")) and not message.get("content")


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
