"""Changing the suite: by a form, as YAML, or from a model's drafts."""

from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from reviewer.agents.settings import AgentSettings
from reviewer.assist.drafting_cases import CaseDrafting, cases_wanted
from reviewer.assist.drafts import pending_drafts
from reviewer.basics.errors import BadInput, UserError
from reviewer.basics.records import JsonObject
from reviewer.basics.text import count
from reviewer.model.address import CaseAddress
from reviewer.model.suite import Case
from reviewer.review import suite_editing
from reviewer.tui.actions.running import CALLS
from reviewer.tui.dialogs.agent_dialogs import with_agent
from reviewer.tui.dialogs.common.form import Form, Values
from reviewer.tui.dialogs.common.form_fields import TextInput
from reviewer.tui.dialogs.common.picker import Picker
from reviewer.tui.dialogs.editing.source_editor import SourceEditor
from reviewer.tui.dialogs.editing.suite_forms import case_form, rule_form
from reviewer.tui.screens.drafts_screen import DraftsScreen
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session

if TYPE_CHECKING:
    from reviewer.tui.screens.review.review_screen import ReviewScreen

LIKE_THIS = 3  # cases drafted from one broken run


def edit(screen: "ReviewScreen") -> Screen[Any]:
    session, rule, result = screen.session, screen.session.rule, screen.session.result
    if rule is None:
        return edit_source(screen)

    form_edit = suite_editing.FormEdit(session.workspace, rule, result.case if result else None)

    def save(changes: JsonObject) -> None:
        form_edit.save(changes)
        session.say("Saved." if changes else "Nothing was changed.", "kept")

    if result is None:
        return rule_form(f"Edit rule {rule.id}", rule, save)
    return case_form(f"Edit case {result.address}", result.case, save)


def edit_source(screen: "ReviewScreen") -> Screen[Any]:
    session = screen.session
    path, before, line = suite_editing.source(session.workspace, session.cursor.rule, session.cursor.case)

    def save(after: str) -> None:
        nonlocal before
        if (now := suite_editing.text_on_disk(session.workspace, path)) != before:
            before = now
            raise suite_editing.ChangedMeanwhile(
                f"Not saved: {path.name} changed on disk meanwhile. Ctrl+S replaces that with your text."
            )
        try:
            suite_editing.save_source(session.workspace, path, before, after)
        except BadInput as error:
            raise UserError(session.within_suite(error)) from error
        session.say(f"Saved {path.name}.", "kept")

    return SourceEditor(path, before, line, save, busy=bool(session.batches))


def add(screen: "ReviewScreen") -> Screen[Any]:
    session, rule = screen.session, screen.session.rule
    if rule is None:
        return _new_rule(session)
    options = {"case": f"A case for rule {rule.id}", "rule": "A rule"}
    return Picker("Add", options, lambda what: _new_case(session, rule.id) if what == "case" else _new_rule(session))


def _new_rule(session: Session) -> Form:
    def save(written: JsonObject) -> None:
        rule = suite_editing.add_rule(session.workspace, written)
        session.go(Cursor(rule.id))
        session.say(f"Added rule {rule.id}. Press a to give it a case, or d to have some drafted.", "kept")

    return rule_form("Add a rule", None, save)


def _new_case(session: Session, rule_id: str) -> Form:
    def save(written: JsonObject) -> None:
        filled = {key: value for key, value in written.items() if value}
        case = Case.model_validate({"id": filled.get("difficulty", "case"), **filled})
        case = suite_editing.add_case(session.workspace, rule_id, case)
        session.go(Cursor(rule_id, case.id))
        session.say(f"Added case {CaseAddress.of(rule_id, case.id)}. Press r to run it.", "kept")

    return case_form(f"Add a case to rule {rule_id}", None, save)


def review_drafts(screen: "ReviewScreen") -> Screen[Any]:
    if not pending_drafts(screen.session.workspace):
        raise UserError("There are no drafts. Press d on a rule, or use `reviewer draft`.")
    return DraftsScreen(screen.session)


def draft(screen: "ReviewScreen") -> Screen[Any] | None:
    session, workspace, rule = screen.session, screen.session.workspace, screen.session.rule
    if rule is None:
        raise UserError("Move to a rule, or to a broken run, to have cases drafted for it.")
    run = session.run
    like = run if run is not None and session.standing(run).verdict == "broken" else None

    def start(settings: AgentSettings, number: int) -> None:
        if not settings.model:
            raise UserError("Drafting needs a model, and the agent is your own code. Press m to switch.")
        screen.run_worker(_draft(screen, CaseDrafting(workspace, settings, [rule.id], number, like)), group=CALLS)

    if like is not None:
        return with_agent(session, lambda settings: start(settings, LIKE_THIS))

    def asked(values: Values) -> Screen[Any] | None:
        typed = values["How many"].strip()
        if not (typed.isdecimal() and len(typed) < 4 and 1 <= int(typed) <= 100):
            raise UserError("Give a number from 1 to 100.")
        return with_agent(session, lambda settings: start(settings, int(typed)))

    wanted = cases_wanted(workspace, rule)
    note = f"{count(wanted[0], 'more case')} would let it reach {wanted[1].capitalize()}. " if wanted else ""
    note += "On a run marked broken, d drafts cases like that run."
    fields = {"How many": TextInput(str(wanted[0] if wanted and rule.cases else 3))}
    return Form(f"Draft cases for rule {rule.id}", fields, asked, note, verb="draft")


async def _draft(screen: "ReviewScreen", drafting: CaseDrafting) -> None:
    def tell(text: str) -> None:
        screen.session.say(text, "live")
        screen.repaint()

    try:
        tell(f"Drafting {count(drafting.total, 'case')}. Esc stops.")
        await drafting.run(lambda: tell(f"Drafting: {drafting.progress()}"))
        tell(
            " ".join([*drafting.summary(), *drafting.failures[:1], "Press D to decide on them." * bool(drafting.saved)])
        )
    except UserError as error:
        screen.session.complain(error)
        screen.repaint()
