"""Each person's progress, and the disputes."""

from collections.abc import Iterator
from typing import ClassVar

from textual.binding import Binding, BindingType

from reviewer.analysis.team_progress import OVERLAP, Dispute, Part, TeamProgress
from reviewer.basics.errors import UserError
from reviewer.basics.text import count, listed, one_line
from reviewer.review.history import in_words
from reviewer.tui.dialogs.common.reading_dialog import ReadingDialog
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.filtering import set_filter
from reviewer.tui.state.session import Session
from reviewer.tui.state.verdict_saving import run_name
from reviewer.tui.widgets.bar import KeyHint

_MOST_DISPUTES = 50  # d goes through them all
_NUMBERED = 9


class TeamPage(ReadingDialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "go_to_dispute(1)"),
        *(Binding(str(number), f"go_to_dispute({number})") for number in range(1, _NUMBERED + 1)),
    ]

    def __init__(self, session: Session) -> None:
        team = TeamProgress(session.workspace)
        self._session, self._disputes = session, [] if session.queue.blind else team.disputes
        hints = [KeyHint("d", "go through the disputes")] if self._disputes else []
        super().__init__("Team", [*_people(session, team), *_shares(team), *_disputes(session, team)], hints)

    def action_go_to_dispute(self, number: int) -> None:
        self.finish(lambda: self._go_to(number))

    def _go_to(self, number: int) -> None:
        session = self._session
        session.refuse_if_blind()
        if number > len(self._disputes):
            raise UserError(f"There is no dispute {number}." if self._disputes else "There are no disputes.")
        run, rule_id, _ = self._disputes[number - 1]
        set_filter(session, "verdict:disputed")
        session.go(Cursor.on_run(run))
        if rule_id in session.focus.rules:
            session.focus_on(rule_id)
        session.say(f"{count(len(self._disputes), 'dispute')}. S settles, Tab goes to the next, and Esc ends this.")


def _heading(text: str) -> Block:
    return block(Piece(text, "human bold"))


def _people(session: Session, team: TeamProgress) -> Iterator[Block]:
    yield _heading(f"People: {team.reviewed:,} of {count(team.runs, 'run')} reviewed in all")
    names = {who: one_line(who, 20) + (" (you)" if who == session.workspace.reviewer else "") for who in team.people}
    width = max(map(len, names.values()), default=0)
    for who, person in sorted(team.people.items(), key=lambda each: -len(each[1].runs)):
        done = f"  {count(person.verdicts, 'verdict')} on {count(len(person.runs), 'run')}"
        last = Piece(f" · last on {person.last_at[:10]}", "dim")
        yield block(Piece(names[who].ljust(width), "bold"), done, last, indent=2)
    if not team.people.keys() - {session.workspace.reviewer}:
        yield block(Piece("Colleagues show here once you have pulled their verdicts with git.", "dim"), indent=2)
    yield GAP


def _shares(team: TeamProgress) -> Iterator[Block]:
    share = team.share
    yield _heading("Shares")
    if share is None:
        hint = "To split the work in three, each starts with --share 1/3, 2/3 or 3/3. That shows each share here."
        yield block(Piece(hint, "dim"), indent=2)
    else:
        for number in range(1, share.parts + 1):
            name = f"{number}/{share.parts}" + (" (yours)" if number == share.part else "")
            yield _part(name, team.parts.get(number, Part()))
        if share.overlap:
            yield _part("Overlap", team.parts.get(OVERLAP, Part()))
            hint = "Everyone judges the overlap. There, others' verdicts and disputes show once you have given yours."
            yield block(Piece(hint, "dim"), indent=2)
    yield GAP


def _part(name: str, part: Part) -> Block:
    people = listed([f"{one_line(who, 20)} {runs:,}" for who, runs in part.people.most_common()], 8)
    done = f" {part.reviewed:,} of {count(part.runs, 'run')} reviewed"
    return block(Piece(f"{name:<12}", "bold"), done, Piece(f" · {people}" if people else "", "dim"), indent=2)


def _disputes(session: Session, team: TeamProgress) -> Iterator[Block]:
    if session.queue.blind:
        yield _heading("Disputes")
        yield block(Piece("Hidden in blind mode. To leave it: Esc, then B.", "dim"), indent=2)
        return
    yield _heading(f"Disputes: {len(team.disputes):,}" if team.disputes else "Disputes: none")
    for number, dispute in enumerate(team.disputes[:_MOST_DISPUTES], 1):
        yield from _dispute(session, number, dispute)
    if len(team.disputes) > _MOST_DISPUTES:
        yield block(Piece(f"and {len(team.disputes) - _MOST_DISPUTES:,} more", "dim"), indent=2)


def _dispute(session: Session, number: int, dispute: Dispute) -> Iterator[Block]:
    key = Piece(str(number), "key") if number <= _NUMBERED else Piece(" ")
    yield block(key, f" {run_name(session, dispute.run, dispute.rule_id)}", indent=2)
    for who, event in (dispute.standing.opinions | dispute.standing.settlements).items():
        said = Piece(f"{one_line(who, 20)}: {in_words(event.verdict)}", event.verdict or "")
        yield block(said, f" “{one_line(event.comment, 120)}”" if event.comment else "", indent=6)
