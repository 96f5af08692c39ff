"""Tells a folder that was moved or deleted from one that has not been made yet."""

from pathlib import Path

from reviewer.basics import disk


class Anchor:
    """The folder that a store's files go under. It may be made once, and must then stay where it is."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._note_what_exists()

    @property
    def is_missing(self) -> bool:
        return _inode(self._existing) is None

    def holds(self) -> bool:
        """Whether it is still the same folder, and not another one of that name."""
        if _inode(self._existing) != self._inode:
            return False
        if self._existing != self._folder:
            self._note_what_exists()
        return True

    def prepare(self) -> None:
        """Comes before each write."""
        if not self.holds():
            raise disk.FolderGone(self._existing)
        if self._existing != self._folder:
            disk.make_folder(self._folder)
            self._note_what_exists()

    def _note_what_exists(self) -> None:
        """Until the folder is made, the nearest one above it stands in for it."""
        places = (self._folder, *self._folder.parents)
        self._existing = next((place for place in places if _inode(place) is not None), self._folder)
        self._inode = _inode(self._existing)


def _inode(folder: Path) -> int | None:
    try:
        return folder.stat().st_ino
    except OSError:
        return None
