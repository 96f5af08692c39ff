"""What is typed after `/`: words to find, and terms such as `rule:7` or `verdict:broken,unsure`."""

import re
from dataclasses import dataclass, field

from reviewer.basics.errors import UserError
from reviewer.basics.text import as_json
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult
from reviewer.model.totals.standing import Standing
from reviewer.model.transcript import entries
from reviewer.model.verdict import MACHINES
from reviewer.workspace.contents import Contents
from reviewer.workspace.lookup import find_rule
from reviewer.workspace.workspace import Workspace

CHOICES = {
    "difficulty": ("easy", "medium", "hard"),
    "verdict": ("kept", "broken", "unsure", "disputed", "none", "stale", "carried", "not-mine"),
    "suggestion": ("kept", "broken", "none", "differs"),
}


@dataclass(frozen=True)
class Filter:
    typed: str = ""
    words: tuple[str, ...] = ()
    terms: dict[str, set[str]] = field(default_factory=dict)
    blind: bool = False  # other people's comments are not searched

    def __bool__(self) -> bool:
        return bool(self.words or self.terms)

    @property
    def revisits(self) -> bool:
        """Whether it asks for runs by their verdicts, and so for runs that may have one."""
        return "verdict" in self.terms or "differs" in self.terms.get("suggestion", ())

    def runs(self, workspace: Workspace, result: CaseResult) -> list[RunSummary] | None:
        """The case's runs that match. None if the case is filtered out."""
        if not (self._allows("case", result.address) and self._allows("difficulty", result.case.difficulty)):
            return None
        runs = result.runs
        if not self._allows("rule", result.rule.id):
            runs = [run for run in runs if self._other_standings(workspace, run)]
            if not runs or self.blind:
                return None
        return self._matching(workspace, runs, self._words_missing_from(result))

    def _allows(self, term: str, value: str | None) -> bool:
        return term not in self.terms or value in self.terms[term]

    def _words_missing_from(self, result: CaseResult) -> list[str]:
        """Those that neither the rule nor the case has, and that a run must therefore have."""
        rule, case = result.rule, result.case
        text = "\n".join([result.address, rule.title, rule.text, case.situation, case.expect, *case.turns]).casefold()
        return [word for word in self.words if word not in text]

    def _matching(self, workspace: Workspace, runs: list[RunSummary], words: list[str]) -> list[RunSummary] | None:
        if not words and "verdict" not in self.terms and "suggestion" not in self.terms:
            return runs  # the case matches by itself, even if it has no runs
        return [run for run in runs if self._matches(workspace, run, words)] or None

    def _matches(self, workspace: Workspace, run: RunSummary, words: list[str]) -> bool:
        if "verdict" in self.terms and not self.terms["verdict"] & self._verdict_labels(workspace, run):
            return False
        if "suggestion" in self.terms and not self.terms["suggestion"] & _suggestion_labels(workspace, run):
            return False
        text = _searchable_text(workspace, run, self.blind) if words else ""
        return all(word in text for word in words)

    def _verdict_labels(self, workspace: Workspace, run: RunSummary) -> set[str]:
        labels: set[str] = {other.verdict for other in self._other_standings(workspace, run) if other.verdict}
        if self._allows("rule", run.rule):
            labels |= _own_verdict_labels(workspace, run)
        return labels

    def _other_standings(self, workspace: Workspace, run: RunSummary) -> list[Standing]:
        """How it was judged under the chosen rules, other than that of its own case."""
        others = workspace.other_standings(run)
        return [standing for rule_id, standing in others.items() if self._allows("rule", rule_id)]


def parse_filter(contents: Contents, typed: str, blind: bool = False) -> Filter:
    words: list[str] = []
    terms: dict[str, set[str]] = {}
    for quoted, token in re.findall(r'"([^"]*)"|(\S+)', typed):
        name, colon, values = token.partition(":")
        name = name.lower()
        if token in contents.cases:  # as text, 7/hard would find 17/hard too
            terms.setdefault("case", set()).add(token)
        elif colon and name in ("rule", *CHOICES):
            terms.setdefault(name, set()).update(_term_value(contents, name, value) for value in values.split(","))
        else:
            words.append((quoted or token).casefold())
    return Filter(typed.strip(), tuple(filter(None, words)), terms, blind)


def _term_value(contents: Contents, name: str, typed: str) -> str:
    if name == "rule":
        return find_rule(contents, typed).id
    if typed.lower() not in CHOICES[name]:
        raise UserError(f"{name}: takes {', '.join(CHOICES[name])}.")
    return typed.lower()


def _own_verdict_labels(workspace: Workspace, run: RunSummary) -> set[str]:
    standing = workspace.standing(run)
    also = {
        "stale": standing.stale,
        "carried": standing.carried,
        "not-mine": workspace.reviewer not in standing.opinions,
    }
    return {standing.verdict or "none", *(label for label, applies in also.items() if applies)}


def _suggestion_labels(workspace: Workspace, run: RunSummary) -> set[str]:
    suggested = {by: workspace.suggestions.verdict(run, by) for by in MACHINES}
    labels: set[str] = {verdict for verdict in suggested.values() if verdict} or {"none"}
    if {suggested["judge"], workspace.standing(run).verdict} == {"kept", "broken"}:
        labels.add("differs")
    return labels


def _searchable_text(workspace: Workspace, run: RunSummary, blind: bool) -> str:
    whole, standing = workspace.run(run.id), workspace.standing(run)
    texts = [run.id, *(f"{e.tool} {e.text}" for e in entries(whole.messages, whole.turns) if e.speaker != "system")]
    texts += [as_json(turn.profile) for turn in whole.turns if turn.profile]
    events = (*standing.opinions.values(), *standing.comments.values())
    texts += [event.comment for event in events if not blind or event.reviewer == workspace.reviewer]
    return "\n".join(texts).casefold()
