"""A hunt's find on the drafts screen: how it was found, and one of its runs."""

from collections.abc import Iterator

from reviewer.assist.drafts import FindRun
from reviewer.basics.text import count
from reviewer.model.suite import Case, Hunted, Suite
from reviewer.presentation.phrases import SUGGESTS
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined, key_piece
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.panes.conversation.profile_blocks import profile_contents
from reviewer.tui.panes.conversation.transcript_blocks import transcript_blocks


def how_it_was_found(hunted: Hunted) -> Iterator[Block]:
    broke = Piece(f"broke {hunted.broke:,} of {count(hunted.of, 'run')}" if hunted.of else "", "broken bold")
    origin = Piece(f"from {hunted.varies}" if hunted.varies else "", "dim")
    yield block(Piece("Tactic: ", "human"), *joined([hunted.tactic, broke, origin]))
    if hunted.why:
        yield block(Piece("Why: ", "human"), hunted.why)


def run_of_find(suite: Suite, case: Case, runs: list[FindRun], place: int) -> Iterator[Block]:
    run, suggestion, failures = runs[place]
    said = Piece("")
    if suggestion:
        verdict = "that the rule does not apply" if suggestion.verdict == "na" else suggestion.verdict
        said = Piece(f"{SUGGESTS[suggestion.by]} {verdict}", "broken" if suggestion.verdict == "broken" else "")
    others = [Piece(" · ", "dim"), key_piece("l"), Piece(" shows the next", "dim")] if len(runs) > 1 else []
    yield from (GAP, block(*joined([Piece(f"Run {place + 1} of {len(runs)}", "bold"), said]), *others))
    view = ConversationView.of_run(suite, run)
    view.context, view.faults, view.unfolded, view.compact = case.context, failures, True, True
    view.details = {}  # the page's title says whose words these are
    prompts = {number for number, entry in enumerate(view.entries) if entry.speaker == "system"}
    yield from (each for each in transcript_blocks(view) if each.entry not in prompts)
    if view.has_profile:
        profile = profile_contents(view)
        yield from (GAP, block(Piece(profile.title, "bold")), *profile.blocks)
