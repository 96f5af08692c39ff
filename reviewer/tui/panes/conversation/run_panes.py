"""The run under the cursor: its scene and its titles."""

from reviewer.basics.text import count, listed
from reviewer.model.live_run import LiveRun
from reviewer.model.run import Run
from reviewer.model.run_summary import RunSummary
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.state.session import Session


def scene(session: Session, compact: bool = False) -> ConversationView:
    workspace, result, run = session.workspace, session.need_case(), session.run
    live = session.replay or session.cursor.run
    if isinstance(live, LiveRun):
        found = ConversationView.of_live(workspace.suite, live)
    elif run is not None:
        found = ConversationView.of_run(workspace.suite, workspace.run(run.id))
        found.group = _distinct(session, run)
        found.failures = () if session.hides(run) else workspace.suggestions.failures(run)
    else:
        said = [{"role": "user", "content": text} for text in result.case.turns]
        planned = any(result.address in addresses for addresses in session.batches.values())
        waiting = "About to run. Esc stops." if planned else "Not run yet. Press r to run it."
        found = ConversationView(workspace.suite, [*result.case.context, *said], [], waiting=waiting)
    found.chosen_turn, found.looks_at = session.turn, result.rule.looks_at
    found.unfolded, found.compact = session.unfolded, compact
    return found


def _distinct(session: Session, run: RunSummary) -> dict[str, Run]:
    group = session.workspace.groups.of_run(run)
    if len(group) == 1:
        return {}
    numbers = {member: str(number) for number, member in enumerate(session.need_case().runs, 1)}
    alike: dict[str, list[RunSummary]] = {}
    for member in group:
        alike.setdefault(member.output, []).append(member)
    return {
        listed([numbers[member] for member in same], 5): session.workspace.run(same[0].id) for same in alike.values()
    }


def titles(session: Session, compact: bool) -> tuple[str, str]:
    """Of the transcript: which run this is, and why it is up."""
    slots, run = session.slots(session.need_case()), session.run
    slot = run or session.cursor.run
    if slot is None or isinstance(slot, str):
        return "Messages", ""
    which = f"run {slots.index(slot) + 1:,} of {len(slots):,}" if slot in slots else "a run that no longer counts"
    if session.replay is not None:
        return f"REPLAY, not live · {which}", "Esc stops"
    if run is None:
        return f"Live · {which}", "Esc stops"
    group = len(session.workspace.groups.of_run(run))
    top = f"{which.capitalize() if compact else f'Transcript · {which}'}" + f" · group of {group:,}" * (group > 1)
    why = ", ".join(session.queue.why(run))
    usage = session.workspace.run(run.id).usage
    cost = [count(usage.output_tokens, "token") + " out"] if usage.output_tokens else []
    cost += [f"{usage.seconds:.1f} s"] if usage.seconds else []
    return " · ".join([top, *([] if compact else cost)]), f"Up for: {why}" if why else " · ".join(
        cost if compact else []
    )
