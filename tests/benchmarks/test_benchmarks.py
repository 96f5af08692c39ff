"""The benchmarks still run. Nothing here looks at a time."""

import math
import sys

import pytest
from click.testing import CliRunner

from benchmarks.__main__ import PARTS, main
from benchmarks.support.figure import HEADER, Figure, middle


@pytest.mark.skipif(sys.platform != "linux", reason="they read memory from /proc")
@pytest.mark.parametrize("part", [name for name in PARTS if name != "peers"])
def test_every_part_prints_its_figures(part):
    result = CliRunner().invoke(main, [part, "--quick"], catch_exceptions=False)
    assert result.exit_code == 0 and result.output.startswith(HEADER)
    rows = result.output.removeprefix(HEADER).strip().splitlines()
    assert rows
    for row in rows:
        work, measured, baseline, ratio, _target, _goal = (cell.strip() for cell in row.split("|")[1:-1])
        assert work and measured.split()[1] == baseline.split()[1], "both amounts are in one unit"
        assert 0 < float(ratio.removesuffix("x")) < math.inf, "both sides measured something"


def test_a_miss_is_called_one():
    assert Figure("work", 3, 2, "s", 2, 1.2).row() == "| work | 3.00 s | 2.00 s | 1.50x | 2x met | 1.2x **missed** |"
    assert Figure("work", 130, 65, "MB", under=120).row() == "| work | 130 MB | 65 MB | 2.00x | 120 MB **missed** |  |"


def test_a_figure_of_several_measurements_shows_their_range():
    row = Figure("work", middle([4, 3, 9]), middle([2, 2]), "s").row()
    assert row == "| work | 4.00 s (3.00-9.00) | 2.00 s | 2.00x |  |  |"
