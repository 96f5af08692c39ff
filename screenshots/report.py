"""The HTML report."""

from pathlib import Path

from reviewer.presentation.report.reporting import write_report
from reviewer.workspace.workspace import Workspace
from screenshots.camera import photograph


def take(suite: Path) -> None:
    page = suite.parent / "report.html"
    write_report(Workspace(suite), page, by="checks")
    photograph(page, "report", 1280, 800)
