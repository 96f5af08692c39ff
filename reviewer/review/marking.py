"""All that a person can say about a run or a case. Each function returns only once that is on disk."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from reviewer.basics.errors import UserError
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.simulated import simulated_by
from reviewer.model.totals.standing import in_force
from reviewer.model.verdict import Event, InView, Verdict, Via
from reviewer.model.verdict_identity import Wording
from reviewer.workspace.contents import Contents
from reviewer.workspace.workspace import Workspace

LONGEST_MODE_NAME = 80


@dataclass(frozen=True)
class Mark:
    run: RunSummary
    verdict: Verdict | None  # None for a note or tags on their own
    via: Via = "app"
    comment: str = ""
    rule: str | None = None  # if not the rule of the run's case
    reviewer: str | None = None  # if not the workspace's
    turn: int | None = None
    field: str | None = None
    sampled: bool = False
    at: str = ""  # if not now
    in_view: InView | None = None
    correction: str = ""
    corrected_calls: str = ""
    corrected_message: int | None = None
    drops_correction: bool = False
    tags: tuple[str, ...] = ()  # failure modes to add to those that the run has
    untags: tuple[str, ...] = ()  # the reviewer's own, to take off it
    note: str = ""  # the id of the note that the tags group, if that is not the reviewer's own on this turn


def why_not(contents: Contents, run: RunSummary, rule_id: str | None = None) -> str | None:
    """The reason that this run cannot take a verdict, if there is one."""
    if run.id in contents.badly_played(run.address):
        return f"Run {run.id} is marked as badly played. To judge it, take that back: I, or `mark --well-played`."
    if run.status == "failed":
        return f"Run {run.id} failed before a whole answer arrived, so there is nothing to judge. Run the case again."
    if run.address not in contents.cases:
        return f"Run {run.id} is of case {run.address}, which is no longer in the suite."
    if not contents.is_of_case(run):
        return f"Run {run.id} is of case {run.address} as it was written earlier. Run the case again."
    if rule_id is not None and rule_id not in contents.rules:
        return f"There is no rule {rule_id!r} to judge run {run.id} under."
    return None


def judged_with(workspace: Workspace, run: RunSummary, rule_id: str | None = None) -> list[RunSummary]:
    """The runs that a verdict on this run's group goes to: all but others that the reviewer judged one by one."""

    def singled_out(member: RunSummary) -> bool:
        own = workspace.standing(member, rule_id).opinions.get(workspace.reviewer)
        return own is not None and own.via not in ("group", "carried")

    return [run, *(member for member in workspace.groups.of_run(run) if member is not run and not singled_out(member))]


def mark(workspace: Workspace, marks: Iterable[Mark]) -> list[Event]:
    """Saves all of the verdicts or none, as one action."""
    events, wordings = [], set()
    for given in marks:
        event, wording = _new_event(workspace, given.run, given.rule, given.reviewer)
        event.via, event.at = given.via, given.at
        wordings.add(wording)
        if given.untags:
            events.append(replace(event, type="untag", tags=given.untags))
            if not (given.verdict or given.comment or given.tags):
                continue
        event.verdict, event.comment = given.verdict, given.comment
        event.tags, event.targets = tuple(map(mode_name, given.tags)), (given.note,) if given.note else ()
        event.turn, event.field, event.sampled = given.turn, given.field, given.sampled
        event.in_view, event.correction = given.in_view, given.correction
        event.corrected_calls, event.corrected_message = given.corrected_calls, given.corrected_message
        event.type, event.drops_correction = _type_of(given), given.drops_correction
        events.append(event)
    workspace.add_events(events, wordings)
    return events


def _type_of(given: Mark) -> Literal["verdict", "tag", "comment"]:
    if given.verdict:
        return "verdict"
    return "tag" if given.tags and not given.comment else "comment"


def mode_name(typed: str) -> str:
    """As it is stored. Raises UserError if it cannot be a name."""
    name = " ".join(typed.split())
    if not name:
        raise UserError("A failure mode needs a name, such as: invents a policy")
    if len(name) > LONGEST_MODE_NAME:
        raise UserError(f"A failure mode's name has at most {LONGEST_MODE_NAME} characters. Put the rest in a note.")
    return name


def comment(
    workspace: Workspace,
    run: RunSummary,
    text: str,
    turn: int | None = None,
    field: str | None = None,
    rule_id: str | None = None,
) -> None:
    """A note. It joins the reviewer's verdict, whether that was given before it or comes after."""
    mark(workspace, [Mark(run, None, comment=text, rule=rule_id, turn=turn, field=field)])


def settle(
    workspace: Workspace, run: RunSummary, verdict: Verdict, reason: str = "", rule_id: str | None = None
) -> None:
    """Ends a dispute. The verdicts that it overrules stay in the history, and a later one can open it again."""
    standing = workspace.standing(run, rule_id)
    if standing.verdict != "disputed" and standing.settlement is None:
        raise UserError(f"Run {run.id} is not disputed, so there is nothing to settle.")
    event, wording = _new_event(workspace, run, rule_id)
    overruled = tuple(earlier.id for earlier in (*standing.opinions.values(), *standing.settlements.values()))
    workspace.add_events([replace(event, type="settle", verdict=verdict, comment=reason, targets=overruled)], [wording])


def set_flag(workspace: Workspace, address: CaseAddress, reason: str | None) -> None:
    """Takes a case out of the totals as a wrong test. With no reason, puts it back."""
    rule_id = address.rule
    wording = workspace.wording(address, rule_id)
    if wording is None:
        raise UserError(f"Case {address} is no longer in the suite.")
    if reason is None and workspace.flag(address) is None:
        return
    event = Event(reviewer=workspace.reviewer, rule=rule_id, case=address, wording=wording.id, comment=reason or "")
    event.type = "unflag" if reason is None else "flag"
    workspace.add_events([event], [wording])


def set_badly_played(
    workspace: Workspace, runs: list[RunSummary], is_bad: bool, reason: str = "", via: Via = "app"
) -> None:
    """Takes runs out of every count, as spoilt by what played the human, or puts them back. Their verdicts are kept."""
    events = []
    for run in runs:
        if not simulated_by(workspace.run(run.id).details):
            raise UserError(f"No model played the human in run {run.id}, so it cannot be badly played.")
        if run.status == "failed" and run.id not in workspace.badly_played(run.address):
            raise UserError(f"Run {run.id} failed, so it counts for nothing as it is. Run the case again.")
        event = Event(reviewer=workspace.reviewer, via=via, rule=run.rule, case=run.address, run=run.id, comment=reason)
        events.append(replace(event, type="badly_played" if is_bad else "well_played"))
    workspace.add_events(events)


def undo(workspace: Workspace) -> list[Event]:
    """Takes back the reviewer's last action in the app, from this sitting or an earlier one, and returns it."""
    mine = _own_in_the_app(workspace, workspace.unindexed_events)
    if not any(event.clock > workspace.store.indexed_until for event in in_force(mine)):
        mine = _own_in_the_app(workspace, workspace.events)
    not_undone = in_force(mine)
    if not not_undone:
        return []
    last = not_undone[-1]
    action = [event for event in mine if event.action == last.action]
    taking_back = Event(type="undo", reviewer=last.reviewer, targets=(last.action,))
    # One for each case, since a case's standings are worked out from its own events alone.
    rules = {event.case: event.rule for event in action}
    workspace.add_events([replace(taking_back, rule=rule, case=case) for case, rule in rules.items()])
    return action


def _own_in_the_app(workspace: Workspace, events: Iterable[Event]) -> list[Event]:
    return [event for event in events if event.reviewer == workspace.reviewer and event.via in ("app", "group")]


def _new_event(
    workspace: Workspace, run: RunSummary, rule_id: str | None = None, reviewer: str | None = None
) -> tuple[Event, Wording]:
    """An event about the run, with what that is judged against. Raises UserError if it cannot take a verdict."""
    if reason := why_not(workspace, run, rule_id):
        raise UserError(reason)
    rule_id, address = rule_id or run.rule, run.address
    wording, key = workspace.wording(address, rule_id), workspace.wording_id(address, rule_id)
    assert wording is not None and key is not None
    who = reviewer or workspace.reviewer
    return Event(reviewer=who, rule=rule_id, case=address, run=run.id, wording=key, output=run.output), wording
