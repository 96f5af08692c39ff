"""Large files, under a cap on memory. They are sparse, so they take no room on disk."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap")

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
from reviewer.cli.main import cli
cli()
"""


@pytest.mark.parametrize(
    ("command", "start", "size", "cause"),
    [
        (["import"], b'{}\n{"messages": "', 1_200_000_000, "big:2: This line is over the limit of 1 GB"),
        (["import"], b"message\n", 1_200_000_000, "big:2: This line is over the limit of 1 GB"),
        (["import"], b'{"messages": "', 900_000_000, "big: There is not enough memory"),
        (["mark", "--from"], b"run,verdict\n", 1_200_000_000, "big: is larger than the limit"),
        (["mark", "--from"], b"run,verdict\n", 490_000_000, "big: there is not enough memory"),
    ],
)
def test_a_file_that_is_too_large_is_refused(home, suite, command, start, size, cause):
    with (home / "big").open("wb") as file:
        file.write(start)
        file.truncate(size)
    arguments = [command[0], suite, *command[1:], "big"]
    done = subprocess.run([sys.executable, "-c", CAPPED, *arguments], capture_output=True, text=True, check=False)
    (home / "big").unlink()
    assert done.returncode == 2 and cause in done.stderr
