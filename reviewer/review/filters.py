"""What is typed after `/`: words to find, and terms such as `rule:7`, `tag:rude` or `verdict:broken,unsure`."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from reviewer.basics.errors import UserError
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.searched_text import case_text, run_text
from reviewer.model.totals.results import CaseResult
from reviewer.model.verdict import MACHINES
from reviewer.review.found_words import FoundWords
from reviewer.review.tag_filter import has_tag, take_tags
from reviewer.workspace.contents import Contents
from reviewer.workspace.lookup import find_rule
from reviewer.workspace.workspace import Workspace

Matching = dict[str, list[str]]  # the ids of cases, by rule

MOST_SWEPT_EXACTLY = 1500  # runs. With more, a sweep begins before it is known which of them its rule applies to
CHOICES = {
    "difficulty": ("easy", "medium", "hard"),
    "verdict": ("kept", "broken", "unsure", "na", "disputed", "none", "stale", "carried", "not-mine"),
    "suggestion": ("kept", "broken", "na", "none", "differs"),
}


@dataclass(frozen=True)
class Filter:
    typed: str = ""
    words: tuple[str, ...] = ()
    terms: dict[str, set[str]] = field(default_factory=dict)
    blind: bool = False  # other people's notes and tags are not searched
    is_rough: bool = False  # `runs` gives all, and only `rules` tells whether the swept rule applies to one
    found: FoundWords | None = None  # without it, every run is read for the words
    among: frozenset[CaseAddress] | None = None  # the first matches of a search that goes on

    def __bool__(self) -> bool:
        return bool(self.words or self.terms)

    @property
    def is_partial(self) -> bool:
        return self.among is not None

    @property
    def revisits(self) -> bool:
        """Whether it asks for runs by their verdicts, and so for runs that may have one."""
        return "verdict" in self.terms or "differs" in self.terms.get("suggestion", ())

    @property
    def picks_rules(self) -> bool:
        """Whether it matches a run under some of its rules and not under others."""
        return any(term in self.terms for term in ("rule", "verdict", "suggestion"))

    def swept(self, contents: Contents) -> str | None:
        """The id of the general rule that it goes through, if it names just one."""
        named = self.terms.get("rule")
        return next((rule.id for rule in contents.general_rules if named == {rule.id}), None)

    def cases(self, workspace: Workspace) -> Collection[CaseAddress]:
        """Those that may match, in the suite's order."""
        likely = self.found.likely_cases(workspace) if self.found else self.among
        return workspace.cases if likely is None else list(filter(likely.__contains__, workspace.places))

    def note_if_matching(self, workspace: Workspace, address: CaseAddress, matching: Matching) -> None:
        result = workspace.totals.of_case(address)
        if self.runs(workspace, result) is not None:
            matching.setdefault(result.rule.id, []).append(result.case.id)

    def runs(self, workspace: Workspace, result: CaseResult) -> list[RunSummary] | None:
        """The case's runs that match. None if the case is filtered out."""
        if self.among is not None and result.address not in self.among:
            return None
        if self.is_rough:
            return result.runs
        if not (self._allows("case", result.address) and self._allows("difficulty", result.case.difficulty)):
            return None
        words = self._words_missing_from(result)
        asks_of_runs = words or self.terms.keys() & {"verdict", "suggestion", "tag"}
        if not asks_of_runs and self._allows("rule", result.rule.id):
            return result.runs  # the case matches by itself, even if it has no runs
        return [run for run in result.runs if self._matches(workspace, run, words)] or None

    def rules(self, workspace: Workspace, run: RunSummary) -> list[str]:
        """The ids of the rules under which the run meets the terms."""
        ids = [run.rule, *(rule.id for rule in workspace.general_rules), *workspace.other_standings(run)]
        return [each for each in dict.fromkeys(ids) if self._allows("rule", each) and self._meets(workspace, run, each)]

    def _allows(self, term: str, value: str | None) -> bool:
        return term not in self.terms or value in self.terms[term]

    def _words_missing_from(self, result: CaseResult) -> list[str]:
        """Those that neither the rule nor the case has, and that a run must therefore have."""
        text = case_text(result.rule, result.case) if self.words else ""
        return [word for word in self.words if word not in text]

    def _matches(self, workspace: Workspace, run: RunSummary, words: list[str]) -> bool:
        if "tag" in self.terms and not has_tag(workspace, run, self.terms["tag"], self.blind):
            return False
        if words and not self._has_words(workspace, run, words):
            return False
        return not self.picks_rules or bool(self.rules(workspace, run))

    def _has_words(self, workspace: Workspace, run: RunSummary, words: list[str]) -> bool:
        missing = self.found.missing_from(workspace, run, words) if self.found else None
        if missing is None:
            text = run_text(workspace.run(run.id))
            missing = [word for word in words if word not in text]
        if not missing:
            return True
        said = workspace.notes(run, workspace.reviewer if self.blind else None)
        text = "\n".join([*said.modes, *(note.text for note in said.notes)]).casefold()
        return all(word in text for word in missing)

    def _meets(self, workspace: Workspace, run: RunSummary, rule_id: str) -> bool:
        """The verdict is asked first, since the rest may read the run from disk."""
        if "verdict" in self.terms and not self.terms["verdict"] & _verdict_labels(workspace, run, rule_id):
            return False
        if "suggestion" in self.terms and not self.terms["suggestion"] & _suggestion_labels(workspace, run, rule_id):
            return False
        if workspace.suggestions.applies(run, rule_id):
            return True
        # It does not apply, so it counts only where someone has judged the run under it all the same.
        standing = workspace.standing(run, rule_id)
        if self.blind:
            return workspace.reviewer in standing.opinions
        if "verdict" in self.terms:
            return standing.verdict in self.terms["verdict"]
        return "rule" in self.terms and bool(standing.verdict or standing.stale)


def parse_filter(workspace: Workspace, typed: str, blind: bool = False) -> Filter:
    words: list[str] = []
    tags, rest = take_tags(workspace, typed, blind)
    terms: dict[str, set[str]] = {"tag": tags} if tags else {}
    for quoted, token in re.findall(r'"([^"]*)"|(\S+)', rest):
        name, colon, values = token.partition(":")
        name = name.lower()
        if token in workspace.cases:  # as text, 7/hard would find 17/hard too
            terms.setdefault("case", set()).add(token)
        elif colon and name in ("rule", *CHOICES):
            terms.setdefault(name, set()).update(_term_value(workspace, name, value) for value in values.split(","))
        else:
            words.append((quoted or token).casefold())
    only = Filter(typed.strip(), tuple(filter(None, words)), terms, blind)
    return replace(only, is_rough=_is_long_sweep(workspace, only))


def _is_long_sweep(contents: Contents, only: Filter) -> bool:
    is_sweep_alone = only.swept(contents) is not None and len(only.terms) == 1 and not only.words
    return is_sweep_alone and len(contents.summaries) > MOST_SWEPT_EXACTLY


def _term_value(contents: Contents, name: str, typed: str) -> str:
    if name == "rule":
        return find_rule(contents, typed).id
    if typed.lower() not in CHOICES[name]:
        raise UserError(f"{name}: takes {', '.join(CHOICES[name])}.")
    return typed.lower()


def _verdict_labels(workspace: Workspace, run: RunSummary, rule_id: str) -> set[str]:
    standing = workspace.standing(run, rule_id)
    also = {
        "stale": standing.stale,
        "carried": standing.carried,
        "not-mine": workspace.reviewer not in standing.opinions,
    }
    return {standing.verdict or "none", *(label for label, applies in also.items() if applies)}


def _suggestion_labels(workspace: Workspace, run: RunSummary, rule_id: str) -> set[str]:
    suggested = {by: workspace.suggestions.verdict(run, by, rule_id) for by in MACHINES}
    labels: set[str] = {verdict for verdict in suggested.values() if verdict} or {"none"}
    if {suggested["judge"], workspace.standing(run, rule_id).verdict} == {"kept", "broken"}:
        labels.add("differs")
    return labels
