from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_two_modules_share_a_name():
    names = Counter(path.name for path in (ROOT / "reviewer").rglob("[!_]*.py"))
    assert len(names) > 100
    assert [name for name, times in names.items() if times > 1] == []
