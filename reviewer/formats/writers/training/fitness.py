"""Why a verdict is not enough to train on. Each reason reads after a number."""

from reviewer.model.labelled import DOES_NOT_APPLY, LabelledRun, LabelledSet, why_unlabelled
from reviewer.model.run import LOST_PROMPT

BREAKS_ANOTHER = "kept, but broken or disputed under another rule"
PARTLY_REVIEWED = "Good examples with no person's verdict yet under some rule, where no machine found fault"
HAS_FAILURE_MODE = "kept, but tagged with a failure mode: mark it broken, or have the tag taken off"
_SUSPECTED = "kept, but in doubt under another rule, by a check, a judge, a score or an old verdict: review it there"
_NOT_LOOKED_AT = "kept, but not yet looked at under another rule: review it there, or give --rule for those that matter"


def why_unfit(item: LabelledRun) -> str | None:
    run, verdict = item.run, item.standing.verdict
    if verdict is None:
        return why_unlabelled(run.status, item.standing)
    if item.flag and (item.under_own_rule or not item.under_general_rule):
        return "of a case flagged as a wrong test"
    if verdict == "na":
        return DOES_NOT_APPLY
    if verdict in ("unsure", "disputed"):
        return verdict
    if any(message.get("content") == LOST_PROMPT for message in run.messages):
        return "whose stored prompt is damaged"
    return _why_no_good_example(item) if verdict == "kept" else None


def _why_no_good_example(item: LabelledRun) -> str | None:
    if item.run.status == "invalid":
        return "kept, but with no valid turn"
    return BREAKS_ANOTHER if item.breaks_another else None


def turns_found_wanting(item: LabelledRun) -> set[int]:
    """Those with a failure mode, and those that people last named: a standing names a correction's turn instead."""
    latest = {event.reviewer: event for event in item.history if event.type == "verdict"}
    named = [event.turn for event in latest.values() if event.verdict == "broken" and item.standing.verdict != "kept"]
    return {turn for turn in (*named, *(tag.turn for tag in item.noted.tags)) if turn}


def open_rules(kept: LabelledRun) -> list[LabelledRun]:
    """The same run under each rule that applies and is not settled. A suite with no general rule has none."""
    if not any(rule.applies_to == "all" for rule in kept.suite.accepted):
        return []
    unsettled = [item for item in kept.under_every_rule() if item.standing.verdict in (None, "unsure") and item.applies]
    return [item for item in unsettled if not (item.flag and item.under_own_rule)]


def why_held_back(unsettled: list[LabelledRun], labelled: LabelledSet) -> str | None:
    """A good example is taught whole, so under each general rule a person or a machine must have found no fault."""
    if any(item.standing.verdict == "unsure" for item in unsettled):
        return "kept, but unsure under another rule"
    if any(map(_is_suspected, unsettled)):
        return _SUSPECTED
    without_checks = {rule.id for rule in labelled.general_rules if not rule.checks}
    return _NOT_LOOKED_AT if any(item.rule_id in without_checks and not item.judgements for item in unsettled) else None


def _is_suspected(item: LabelledRun) -> bool:
    return item.standing.was_broken or any(each.verdict in ("broken", "unsure") for each in item.suggestions)
