"""Finds new runs that say again what a stored run says. That one is never changed, so the suite then has both."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from reviewer.basics.records import digest
from reviewer.model.run import Run
from reviewer.model.transcript import entries
from reviewer.storage.run_store import RunStore

Overlap = Literal["grown", "other rule"]


class Overlaps:
    def __init__(self, store: RunStore) -> None:
        self._store = store
        self._rules: defaultdict[str, set[str]] = defaultdict(set)  # of the stored runs, by the mark of all they say

    def of(self, run: Run) -> Overlap | None:
        for run_id in self._unread.pop(_opening(run.case), ()):
            stored = self._store.load(run_id)
            for mark in list(_marks(stored))[-1:]:
                self._rules[mark].add(stored.rule)
        marks = list(_marks(run)) if self._rules else []
        if marks and marks[-1] in self._rules and run.rule not in self._rules[marks[-1]]:
            return "other rule"
        return "grown" if any(mark in self._rules for mark in marks[:-1]) else None

    @cached_property
    def _unread(self) -> dict[str, list[str]]:
        """The whole runs of earlier imports. One is read only once a new run opens as it does."""
        by_opening = defaultdict(list)
        for run in self._store.summaries.values():
            agent = self._store.versions.agents.get(run.agent)
            if run.status != "failed" and agent and agent.is_imported:
                by_opening[_opening(run.case)].append(run.id)
        return by_opening


def _opening(case_id: str) -> str:
    """The id of an imported case is the human's first words, and then a hash."""
    return case_id.rpartition("-")[0] or case_id


def _marks(run: Run) -> Iterator[str]:
    """Of the conversation up to each of its steps. A result is left out, since a later span may word it otherwise."""
    mark = ""
    for entry in entries(run.messages, []):
        if entry.speaker in ("human", "agent", "call"):
            mark = digest(mark, entry.speaker, entry.tool, entry.text)
            yield mark
