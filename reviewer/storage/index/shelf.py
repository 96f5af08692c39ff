"""A mapping that takes each value from the index when it is first asked for. With no index it is a plain dict."""

from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from sys import intern
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from reviewer.model.address import CaseAddress

if TYPE_CHECKING:
    from reviewer.storage.index.entries import Entries

MOST_UNWRITTEN = 1000  # values that wait in memory for an index that is being written


class Packing(NamedTuple):
    """A tuple is much quicker to pickle than an object."""

    pack: Callable[[Any], object] = lambda value: value
    unpack: Callable[[Any], Any] = lambda value: value


def shared(row: tuple[Any, ...]) -> list[Any]:
    """For `unpack`: one copy of each text, since many rows hold the same names and hashes."""
    return [intern(value) if type(value) is str else value for value in row]


class _OfCase(Protocol):
    @property
    def address(self) -> CaseAddress: ...


V = TypeVar("V")
C = TypeVar("C", bound=_OfCase)
_AS_IT_IS = Packing()


class Shelf(Mapping[str, V]):
    """What is put here lies on top of a finished index, and moves into one that is being written."""

    def __init__(self, index: "Entries | None", name: str, packing: Packing = _AS_IT_IS) -> None:
        self._index, self._name, self._packing = index, name, packing
        self._held: dict[str, V] = {}
        self._new: dict[str, V] = {} if index else self._held  # those that the index lacks
        self._unread = index  # None once all of it is held

    def find(self, key: str) -> V | None:
        value = self._held.get(key)
        if value is None and self._unread and (packed := self._unread.get(self._name, key)) is not None:
            return self._hold(key, packed)
        return value

    def put(self, key: str, value: V) -> None:
        self._held[key] = self._new[key] = value
        if self._index and self._index.is_writable and len(self._new) >= MOST_UNWRITTEN:
            self.let_go()

    @property
    def unindexed(self) -> ValuesView[V]:
        return self._new.values()

    def let_go(self) -> None:
        """Frees the memory, if the index is one that is being written. Values are then made anew when asked for."""
        if self._index and self._index.is_writable:
            pack = self._packing.pack
            self._index.put_all(self._name, ((k, self._address_of(v), pack(v)) for k, v in self._new.items()))
            self._held, self._new, self._unread = {}, {}, self._index

    def whole(self) -> dict[str, V]:
        if self._unread:
            indexed = {key: self._hold(key, packed) for key, packed in self._unread.on(self._name)}
            self._held, self._unread = indexed | self._new, None
        return self._held

    def __getitem__(self, key: str) -> V:
        value = self.find(key)
        if value is None:
            raise KeyError(key)
        return value

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self.find(key) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.whole())

    def values(self) -> ValuesView[V]:
        return self.whole().values()

    def items(self) -> ItemsView[str, V]:
        return self.whole().items()

    def __bool__(self) -> bool:
        return bool(self._held or (self._unread and self._unread.has_any(self._name)))

    def __len__(self) -> int:
        index = self._unread
        if index is None:
            return len(self._held)
        return index.size(self._name) + sum(index.get(self._name, key) is None for key in self._new)

    def _hold(self, key: str, packed: object) -> V:
        """Runs are compared by identity, so none is made twice."""
        value = self._held.get(key)
        return self._held.setdefault(key, self._packing.unpack(packed)) if value is None else value

    def _address_of(self, value: V) -> str | None:
        return None


class CaseShelf(Shelf[C]):
    """Of runs or events, which are also asked for by their case."""

    def __init__(self, index: "Entries | None", name: str, packing: Packing) -> None:
        super().__init__(index, name, packing)
        self.changed: set[CaseAddress] = set()  # since the caller last emptied this
        self._by_case: dict[CaseAddress, dict[str, C]] = {}
        self._read_cases: set[CaseAddress] = set()  # while some are unread, `_by_case` is whole for these alone

    def of_case(self, address: CaseAddress) -> ValuesView[C]:
        if self._unread and address not in self._read_cases:
            indexed = self._unread.of_case(self._name, address)
            held = {key: self._hold(key, packed) for key, packed in indexed if key not in self._new}
            if held:
                self._by_case[address] = held | self._by_case.get(address, {})
            self._read_cases.add(address)
        return self._by_case.get(address, {}).values()

    def held_in(self, address: CaseAddress) -> int:
        """How many of the case's are in memory."""
        return len(self._by_case.get(address, ()))

    def addresses(self) -> list[CaseAddress]:
        indexed = self._unread.addresses(self._name) if self._unread else ()
        return list(dict.fromkeys([*map(CaseAddress, indexed), *self._by_case]))

    def put(self, key: str, value: C) -> None:
        """To replace a value, `find` it first."""
        if replaced := self._held.get(key):
            self._by_case.get(replaced.address, {}).pop(key, None)
            self.changed.add(replaced.address)
        address = value.address
        self._by_case.setdefault(address, {})[key] = value
        self.changed.add(address)
        super().put(key, value)

    def let_go(self) -> None:
        super().let_go()
        if not self._held:
            self._by_case, self._read_cases = {}, set()

    def whole(self) -> dict[str, C]:
        if self._unread:
            by_case: dict[CaseAddress, dict[str, C]] = {}
            for key, value in super().whole().items():
                by_case.setdefault(value.address, {})[key] = value
            self._by_case, self._read_cases = by_case, set()
        return self._held

    def _address_of(self, value: C) -> str:
        return value.address
