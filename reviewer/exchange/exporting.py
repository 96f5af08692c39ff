"""Chooses the runs of an export and writes them."""

import codecs
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from reviewer.basics.credentials import keys_in
from reviewer.basics.errors import UserError
from reviewer.basics.records import digest
from reviewer.basics.text import count
from reviewer.exchange.labelling import Snapshot
from reviewer.exchange.output_files import write_files
from reviewer.formats.key_removal import agent_without_keys, run_without_keys
from reviewer.formats.writers import FORMATS
from reviewer.model.labelled import LabelledRun, LabelledSet, why_unlabelled
from reviewer.model.run import AgentVersion
from reviewer.workspace.lookup import find_rule
from reviewer.workspace.workspace import Workspace

__all__ = ["FORMATS", "Export", "ExportOptions", "ExportReport"]


@dataclass(frozen=True)
class ExportOptions:
    format: str = "jsonl"
    all: bool = False  # runs with no verdict too
    rules: tuple[str, ...] = ()
    verdicts: tuple[str, ...] = ()
    split: float | None = None  # the share of cases that go to the test file
    seed: int = 0


@dataclass
class ExportReport:
    written: dict[Path | None, int] = field(default_factory=dict)  # rows, by file
    left_out: Counter[str] = field(default_factory=Counter)  # runs, by reason

    def lines(self) -> list[str]:
        lines = [f"Wrote {count(rows, 'row')}{f' to {path}' if path else ''}." for path, rows in self.written.items()]
        if self.left_out:
            lines.append(f"Left out {count(self.left_out.total(), 'run')}:")
            lines += [f"  {runs:,} {reason}" for reason, runs in self.left_out.most_common()]
        return lines


class Export:
    """Make it where the workspace lives, which takes a snapshot. Writing may then be done in a thread."""

    def __init__(self, workspace: Workspace, options: ExportOptions) -> None:
        if options.split is not None and not 0 < options.split < 1:
            raise UserError("The split is the share of cases for the test file: a number between 0 and 1, such as 0.2.")
        for rule_id in set(options.rules) - {run.rule for run in workspace.summaries.values() if options.rules}:
            find_rule(workspace, rule_id)
        self._options, self._format = options, FORMATS[options.format]
        self._snapshot = Snapshot(workspace)
        self._agents: dict[str, tuple[AgentVersion, list[str]]] = {}  # by version: without its keys, and those keys

    def to_file(self, path: Path) -> ExportReport:
        """With a split, `set.jsonl` stands for `set.train.jsonl` and `set.test.jsonl`."""
        report = ExportReport()
        sides: dict[Path, bool | None] = {path: None}
        if self._options.split is not None:
            sides = {path.parent / f"{path.stem}.{side}{path.suffix}": side == "test" for side in ("train", "test")}
        files = {file: self._bytes(report, file, test) for file, test in sides.items()}
        write_files(self._snapshot.workspace, files)
        return report

    def to_stream(self, stream: BinaryIO) -> ExportReport:
        if self._options.split is not None:
            raise UserError("A split makes two files, so it needs a name for them: give -o FILE.")
        report = ExportReport()
        stream.writelines(self._bytes(report, None, None))
        stream.flush()
        return report

    def _bytes(self, report: ExportReport, file: Path | None, test: bool | None) -> Iterator[bytes]:
        encode = codecs.getincrementalencoder(self._format.encoding if file else "utf-8")().encode
        runs = self._chosen(report.left_out, test)
        report.written[file] = 0
        yield encode(self._format.header)
        for row in self._format.rows(LabelledSet(self._snapshot.workspace.suite, runs, self._decided, report.left_out)):
            report.written[file] += 1
            yield encode(row)

    def _chosen(self, left_out: Counter[str], test: bool | None) -> Iterator[LabelledRun]:
        options, pinned = self._options, self._snapshot.workspace.pinned
        for case in self._snapshot.cases():
            if test is not None and test != self._is_test(case.address):
                continue
            for run, rule_id, standing in case:
                if (pinned and run.agent not in pinned) or (options.rules and rule_id not in options.rules):
                    continue
                if options.verdicts and standing.verdict not in options.verdicts:
                    continue
                if standing.verdict or options.all:
                    yield self._without_keys(case.labelled(run, rule_id, standing))
                else:
                    left_out[why_unlabelled(run.status, standing)] += 1

    def _decided(self) -> Iterator[LabelledRun]:
        for case in self._snapshot.cases():
            for run, rule_id, standing in case:
                if standing.verdict in ("kept", "broken", "disputed"):
                    yield self._without_keys(case.labelled(run, rule_id, standing))

    def _is_test(self, address: str) -> bool:
        """By a hash of the case alone, so that no case changes sides as runs and other cases are added."""
        return int(digest(self._options.seed, address), 16) / 16**16 < (self._options.split or 0)

    def _without_keys(self, item: LabelledRun) -> LabelledRun:
        """An earlier release may have stored some."""
        agent = item.agent
        if agent.version not in self._agents:
            self._agents[agent.version] = agent_without_keys(agent), keys_in(agent.parameters)
        cleaned, keys = self._agents[agent.version]
        return replace(item, run=run_without_keys(item.run, keys), agent=cleaned)
