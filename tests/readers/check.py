"""Has each export format loaded by the tool that it is for. Not part of CI: it installs about 2 GB.

    python -m tests.readers.check FOLDER

The readers are installed in FOLDER, and kept there for the next time. It needs Node.js with npm.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from reviewer.exchange.exporting import FORMATS, Export, ExportOptions
from tests.export.sample import ASKED, fill, lines, open_sample

HERE = Path(__file__).parent.resolve()
OFFLINE = ("HF_HUB_OFFLINE", *(f"PROMPTFOO_DISABLE_{name}" for name in ("TELEMETRY", "UPDATE", "SHARING")))


def install(folder):
    python, promptfoo = folder / "venv/bin/python", folder / "node/node_modules/.bin/promptfoo"
    if not (folder / "venv/bin/trl").exists():
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        pip = [python, "-m", "pip", "install", "--quiet"]
        subprocess.run([*pip, "datasets", "inspect-ai", "jinja2", "openai", "pandas", "transformers"], check=True)
        subprocess.run([*pip, "--no-deps", "trl"], check=True)  # its data utilities need no torch
    if not promptfoo.exists():
        subprocess.run(["npm", "install", "--no-audit", "--prefix", folder / "node", "promptfoo"], check=True)
    return python, promptfoo


def check_promptfoo(promptfoo, out, environment):
    """Its echo provider stands in for the agent and the grader. What matters is that each text arrives as written."""
    config = {
        "prompts": ["{{ messages | dump }}"],
        "providers": ["echo"],
        "defaultTest": {"options": {"provider": "echo", "rubricPrompt": '{"pass": true}'}},
    }
    tests = lines((out / "promptfoo.jsonl").read_text(encoding="utf-8"))
    # It reads a list of files by another route than a single one.
    for source in ("file://promptfoo.jsonl", ["file://promptfoo.jsonl"]):
        (out / "promptfooconfig.json").write_text(json.dumps(config | {"tests": source}))
        command = ["node", "--require", HERE / "offline.cjs", promptfoo, "eval", "--no-cache", "-o", "results.json"]
        subprocess.run(command, cwd=out, env=environment, check=True, stdout=subprocess.DEVNULL)
        results = json.loads((out / "results.json").read_text(encoding="utf-8"))["results"]["results"]
        for test, result in zip(tests, sorted(results, key=lambda result: result["testIdx"]), strict=True):
            assert result["response"]["output"] == test["providerOutput"]
            rubric = result["gradingResult"]["componentResults"][0]["metadata"]["renderedAssertionValue"]
            assert json.loads(rubric.partition("as JSON:")[2]) == test["vars"]["messages"]
        assert "never print {{ 8 * 8 }}, {% raw %} or #}." in rubric and ASKED in result["prompt"]["raw"]
    version = json.loads((promptfoo.parents[1] / "promptfoo/package.json").read_text(encoding="utf-8"))["version"]
    print(f"promptfoo {version}: graded {len(tests)} tests")


def main(folder):
    python, promptfoo = install(folder)
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        workspace = fill(open_sample(out / "suite"))
        for name, known in FORMATS.items():
            Export(workspace, ExportOptions(name)).to_file(out / f"{name}{known.ending}")
        environment = {"PATH": os.environ["PATH"], "HOME": scratch} | dict.fromkeys(OFFLINE, "1")
        subprocess.run([python, HERE / "load.py"], cwd=out, env=environment, check=True)
        check_promptfoo(promptfoo, out, environment)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
