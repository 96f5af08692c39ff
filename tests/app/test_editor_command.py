from pathlib import Path
from types import SimpleNamespace

import pytest

from reviewer.tui.dialogs.editing import editor_command as module


@pytest.mark.parametrize(
    ("platform", "editor", "words"),
    [
        ("win32", r'"C:\Program Files\Ed\ed.exe" -w', [r"C:\Program Files\Ed\ed.exe", "-w"]),
        ("win32", r"'C:\Program Files\Ed\ed.exe'", [r"C:\Program Files\Ed\ed.exe"]),
        ("win32", r"C:\tools\ed.exe --wait", [r"C:\tools\ed.exe", "--wait"]),
        ("linux", "'/my tools/vim' -n", ["/my tools/vim", "-n", "+7"]),
    ],
)
def test_a_quoted_editor(monkeypatch, platform, editor, words):
    monkeypatch.setattr(module, "sys", SimpleNamespace(platform=platform))
    assert module.editor_command(editor, Path("r.yaml"), 7) == [*words, "r.yaml"]


def test_a_path_with_spaces_needs_no_quotes(tmp_path):
    program = tmp_path / "my editor"
    program.touch(mode=0o755)
    assert module.editor_command(str(program), Path("r.yaml"), 7) == [str(program), "r.yaml"]
