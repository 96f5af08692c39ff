"""A rule's cases as the index gives them. Each is read when it is first asked for."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from reviewer.basics.lazy_list import LazyList

if TYPE_CHECKING:
    from reviewer.model.suite import Case


class LazyCases(LazyList["Case"]):
    def __init__(self, ids: list[str], draft_ids: list[str], with_id: Callable[[str], "Case"]) -> None:
        super().__init__(len(ids), lambda place: with_id(ids[place]))
        self.ids, self.draft_ids, self.with_id = ids, draft_ids, with_id

    def without_drafts(self) -> "LazyCases":
        drafts = set(self.draft_ids)
        return LazyCases([each for each in self.ids if each not in drafts], [], self.with_id) if drafts else self
