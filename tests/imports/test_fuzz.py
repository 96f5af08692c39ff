"""Whatever is done to a file, it is either imported so that it can be used, or refused with a message."""

import json
import os
import random
from contextlib import suppress

import pytest

from reviewer.basics.errors import UserError
from reviewer.exchange.importing import import_files
from reviewer.review import marking
from reviewer.workspace.workspace import Workspace
from tests.imports import samples
from tests.support.fuzz import slots
from tests.support.suites import add_run

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
ODD = [None, True, 0, -1, 1.5, 10**400, float("nan"), float("inf"), "", " ", "a/b", "\ud83d", "\x00", "user", "tool"]
ODD += ["assistant", "tool_result", "tool_use", "image", "[{", [], [[]], [None], {}, {"type": []}, {"\ud83d": 1}]
SEEDS = {
    "chat": samples.chat(id="a", case="b", score=1, model="m") | {"tools": [samples.FIND]},
    "anthropic": samples.ANTHROPIC,
    "sharegpt": samples.SHAREGPT,
    "inspect": samples.INSPECT_HEADER | {"samples": [samples.inspect_sample(output={"choices": [{}]}, uuid="u")]},
    "promptfoo": {"results": [samples.promptfoo_result(testCase={"description": "d"}, gradingResult={"reason": "r"})]},
    "tau": samples.tau_trial(),
    "tau2": samples.tau2_results(),
}


def spoiled(seed, pick):
    value = json.loads(json.dumps(seed))
    for _ in range(pick.randint(1, 2)):
        everywhere = list(slots(value))
        (holder, key), (other, other_key) = pick.choice(everywhere), pick.choice(everywhere)
        holder[key] = json.loads(json.dumps(pick.choice(ODD) if pick.random() < 0.8 else other[other_key]))
        if pick.random() < 0.15 and len(holder) > 1:
            del holder[key]
    if isinstance(value.get("restore"), dict):
        value["restore"] = json.dumps(value["restore"])
    return value


@pytest.mark.parametrize("source", [*SEEDS, "export", "export without restore"])
def test_spoiled_values(source, reviewer, suite, home):
    seed, pick = SEEDS.get(source), random.Random(source)
    if seed is None:
        workspace = Workspace(suite)
        marking.mark(workspace, [marking.Mark(add_run(workspace), "kept")])
        seed = json.loads(reviewer("export", suite).stdout)
        seed["restore"] = json.loads(seed["restore"]) if source == "export" else None
    outcomes = set()
    for number in range(25 * ROUNDS):
        (home / "in").write_text(json.dumps(spoiled(seed, pick)))
        folder = home / str(number)
        try:
            said = import_files(folder, [home / "in"])
        except UserError:
            said = []
            assert not folder.exists()
        else:
            assert not Workspace(folder).problems
            assert len(reviewer("export", folder, "--all").stdout_bytes.splitlines()) >= 1
        outcomes.add(folder.exists() and "not understood" not in "".join(said))
    assert outcomes == {True, False}


@pytest.mark.parametrize("form", ["deflate", "zstd", "lines", "array", "utf-16", "sheet"])
def test_spoiled_bytes(form, home):
    members, rows = samples.inspect_members([samples.inspect_sample()]), [samples.chat(), samples.SHAREGPT]
    whole = {
        "deflate": samples.write_zip(home / "in", members).read_bytes(),
        "zstd": samples.write_zstd_zip(home / "in", members).read_bytes(),
        "lines": samples.as_lines(rows).encode(),
        "array": json.dumps(rows, indent=1).encode(),
        "utf-16": samples.as_lines(rows).encode("utf-16"),
        "sheet": b'id,message,route\na,"Hi, you",agent\nb,Bye,\n',
    }[form]
    pick, read = random.Random(form), 0
    for _ in range(200 * ROUNDS):
        data, at = bytearray(whole), pick.randrange(len(whole))
        data[at : at + pick.choice([0, 1, 1, 1, 4, len(whole)])] = pick.randbytes(pick.choice([0, 1, 1, 4]))
        (home / "in").write_bytes(data)
        with suppress(UserError):
            read += bool(import_files(home / "dry", [home / "in"], skip_bad=True, dry_run=True))
    assert read
