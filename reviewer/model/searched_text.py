"""The text in which a filter looks for words, with letter case folded away.

The search index holds these texts, so a change here needs a new `VERSION` in `storage/index/text_index.py`.
"""

from reviewer.basics.text import as_json
from reviewer.model.readable_data import readable
from reviewer.model.run import Run
from reviewer.model.suite import Case, Rule
from reviewer.model.transcript import entries


def case_text(rule: Rule, case: Case) -> str:
    texts = [f"{rule.id}/{case.id}", rule.title, rule.text, case.situation, case.expect, *case.turns]
    return "\n".join(texts).casefold()


def run_text(run: Run) -> str:
    shown = [entry for entry in entries(run.messages, run.turns) if entry.speaker != "system"]
    texts = [run.id, *(f"{entry.tool} {entry.text}" for entry in shown)]
    texts += [readable(entry.text) for entry in shown if "\\u" in entry.text]  # as the screen spells it
    texts += [as_json(turn.profile) for turn in run.turns if turn.profile]
    return "\n".join(texts).casefold()
