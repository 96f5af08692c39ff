"""Every key and every mark."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from textual.binding import Binding

from reviewer.tui.dialogs.common.reading_dialog import ReadingDialog
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined
from reviewer.tui.panes.run_marks import LEGEND


def help_page(key_groups: Mapping[str, Sequence[Binding]], reviewer: str, data: Path) -> ReadingDialog:
    blocks = []
    for group, bindings in key_groups.items():
        blocks += [block(Piece(group, "bold")), *map(_key, bindings), GAP]
    blocks += [
        block(Piece("Marks", "bold")),
        block(*joined(LEGEND, "   "), indent=1),
        block("Beside a run: ▸ the rule in focus   checks ✗, judge ✓, score ✗ what a machine suggests", indent=1),
        block("In a transcript: ✗ where a machine finds the rule in focus broken", indent=1),
        block("▎ the turn you are on   ▸ a folded call → its result   ! an error   ✎ a reviewer's words", indent=3),
        block("In a profile: + added   ~ changed   - removed   ▸ the rule looks at it", indent=1),
        GAP,
        block(Piece(f"You are {reviewer}. Verdicts are kept in {data}.", "dim")),
    ]
    return ReadingDialog("Keys · Ctrl+P searches them", blocks)


def _key(binding: Binding) -> Block:
    words = (Piece(binding.description), Piece(f": {binding.tooltip}", "dim"))
    return Block(words, lead=Piece(f" {binding.key_display or 'Ctrl+P':<11}", "key"), hang=Piece(" " * 12))
