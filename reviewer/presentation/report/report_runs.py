"""One run in the report: what was said, the profile after each turn, and who made what of it."""

from collections.abc import Collection, Iterator
from itertools import groupby

from reviewer.basics.text import count, one_line, percent
from reviewer.model.checking.tool_effects import with_tool_effects
from reviewer.model.labelled import LabelledRun
from reviewer.model.run import Run, Turn
from reviewer.model.totals.results import CaseResult
from reviewer.model.transcript import Entry, entries
from reviewer.model.verdict import Event, Source
from reviewer.presentation import phrases
from reviewer.presentation.profile_lines import ProfileLine, profile_before, profile_lines
from reviewer.presentation.report.markup import Content, Html, anchor, link, tag

_SPEAKERS = {"human": "Human", "agent": "Agent", "reasoning": "Reasoning", "call": "Calls", "result": "Result of"}
_CHANGES = {" ": "same", "+": "added", "~": "changed", "-": "removed"}


def badge(verdict: str | None, wording: str = "") -> Html:
    said = wording or (verdict or "not reviewed").capitalize()
    return tag(f"span.badge.{verdict or 'open'}", f"{phrases.MARKS[verdict]} {said}".removeprefix("· "))


def run_marks(result: CaseResult) -> Html:
    marks = (
        link("run", run.id, phrases.MARKS[said], style=f"mark.{said or 'open'}", title=f"Run {n}: {said or 'open'}")
        for n, (run, said) in enumerate(zip(result.runs, result.verdicts, strict=True), 1)
    )
    return tag("span.marks", marks)


def run_card(result: CaseResult, place: int, under: list[LabelledRun], by: Source, shown: Collection[str]) -> Html:
    """`under` is the run under its own rule and then under others. `shown` are the rules that have a page."""
    item, verdict = under[0], result.verdicts[place]
    run = item.run
    if by == "people":
        state = badge(verdict, "Stale verdict" if item.standing.stale else "")
    else:
        state = badge(verdict, f"Suggested {verdict}" if verdict else "No suggestion")
    gist = one_line(run.turns[-1].reply, 160) if run.turns and run.status == "complete" else run.error
    back = [
        link("rule", run.rule, f"Rule {run.rule}"),
        " › ",
        link("case", item.address, phrases.case_title(result.case)),
    ]
    return tag(
        "details.run",
        tag("summary", tag("b", f"Run {place + 1} of {len(result.runs)}"), state, tag("span.gist", gist, dir="auto")),
        # A browser opens a folded run when a link leads to something inside it.
        tag("div.turns", _turns(item), id=anchor("run", run.id)),
        tag("p.caution", f"No valid turn: {run.error}") if run.status == "invalid" else None,
        tag("div.said", _verdicts(under, shown), _suggestions(item)),
        tag("p.foot", back, f" · {item.agent.name} · {_when(run.at)} · {run.id}"),
        open=_worth_opening(result, place, under),
    )


def failed_runs(failed: list[LabelledRun]) -> Html | None:
    reasons = " ".join(dict.fromkeys(item.run.error or "" for item in failed))
    return (
        tag("p.caution", f"{count(len(failed), 'run')} failed, and counted for nothing: {reasons}") if failed else None
    )


def _worth_opening(result: CaseResult, place: int, under: list[LabelledRun]) -> bool:
    """The first run with each verdict, and any that was commented on. The rest are a click away."""
    said = [event for item in under for event in (*item.standing.opinions.values(), *item.standing.comments.values())]
    first = result.verdicts.index(result.verdicts[place]) == place
    return first or len(under) > 1 or any(event.comment for event in said) or under[0].standing.settlement is not None


def _turns(item: LabelledRun) -> Iterator[Html]:
    run = with_tool_effects(item.suite, item.run)
    # The system prompt is the same in every run, and may not be meant for the report's readers.
    shown = (e for index, e in enumerate(entries(run.messages, run.turns)) if index or e.speaker != "system")
    for number, said in groupby(shown, key=lambda entry: entry.turn):
        turn = run.turns[number - 1] if number <= len(run.turns) else None
        talk = [_entry(entry) for entry in said]
        at_fault = number == item.turn_at_fault
        yield tag(
            "div.turn.fault" if at_fault else "div.turn",
            tag("div.talk", talk, turn and _route(turn), tag("p.broken", "The turn at fault.") if at_fault else None),
            turn and _profile(run, turn, number, item.rule.looks_at if item.rule else []),
        )


def _entry(entry: Entry) -> Html:
    who = f"{_SPEAKERS.get(entry.speaker, 'System')} {entry.tool}".strip()
    return tag(f"div.entry.{entry.speaker}", tag("span.label", who), tag("div", entry.text, dir="auto"))


def _route(turn: Turn) -> Html | None:
    if turn.route is None:
        return None
    route = "Goes to a person" if turn.route == "person" else "Stays with the agent"
    sure = "" if turn.confidence is None else f" · confidence {percent(turn.confidence)}"
    return tag("p.foot", route + sure)


def _profile(run: Run, turn: Turn, number: int, looks_at: list[str]) -> Html | None:
    if turn.profile is None:
        return None
    lines = profile_lines(profile_before(run.messages, run.turns, number), turn.profile)
    shown = (_profile_line(line, line.path in looks_at) for line in lines)
    return tag("div.profile", tag("span.label", f"Profile after turn {number}"), shown)


def _profile_line(line: ProfileLine, watched: bool) -> Html:
    key = tag("b", line.key) if watched and line.key else line.key
    was = tag("i", f"  was {line.was}") if line.was else None
    return tag(f"div.{_CHANGES[line.mark]}", f"{line.mark} {'  ' * line.depth}", key, line.text, was)


def _verdicts(under: list[LabelledRun], shown: Collection[str]) -> Html:
    lines: list[Html] = []
    for item in under:
        standing, name = item.standing, f"rule {item.rule_id}"
        rule = link("rule", item.rule_id, name) if item.rule_id in shown else name
        where = None if item.under_own_rule else [" under ", rule]
        settled = standing.settlement
        for event in standing.opinions.values():
            overruled = settled and event.id in settled.targets and event.verdict != settled.verdict
            lines.append(_event(event, [event.verdict, where], "overruled" if overruled else ""))
        lines += [_event(settled, [f"settled as {settled.verdict}", where])] if settled else []
        lines += [_event(note, "comment") for who, note in standing.comments.items() if who not in standing.opinions]
        stale = {event.reviewer: event for event in item.history if event.verdict and event.wording != item.wording}
        for who, event in stale.items():
            if who not in standing.opinions:
                lines.append(_event(event, [event.verdict, where], "stale: reworded since, so it does not count"))
    return tag("div", tag("span.label", "Verdicts"), lines or tag("p.quiet", "None yet."))


def _event(event: Event, said: Content, lapsed: str = "") -> Html:
    carried = "carried from the same output of an earlier version" if event.via == "carried" else ""
    notes = [event.turn and f"turn {event.turn}", event.field, carried, lapsed, _when(event.at)]
    return tag(
        "p",
        tag("bdi", event.reviewer),
        ": ",
        tag("s" if lapsed else f"b.{event.verdict or 'open'}", said),
        tag("span.quiet", "".join(f" · {note}" for note in notes if note)),
        tag("q", event.comment, dir="auto") if event.comment else None,
    )


def _suggestions(item: LabelledRun) -> Html | None:
    lines = [tag("p", f"{phrases.SUGGESTS[s.by]} {s.verdict}", s.why and f": {s.why}") for s in item.suggestions]
    return tag("div.machines", tag("span.label", "Suggestions, which are not verdicts"), lines) if lines else None


def _when(stamp: str) -> str:
    return stamp.partition("T")[0]
