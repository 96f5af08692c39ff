"""Chooses the runs of an export and writes them."""

import codecs
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO, Literal, get_args

from reviewer.basics.credentials import keys_in
from reviewer.basics.errors import UserError
from reviewer.basics.records import digest
from reviewer.basics.text import count
from reviewer.exchange.labelling import Snapshot
from reviewer.exchange.output_files import write_files
from reviewer.formats.key_removal import agent_without_keys, run_without_keys
from reviewer.formats.writers import FORMATS
from reviewer.model.address import CaseAddress
from reviewer.model.labelled import LabelledRun, LabelledSet, why_unlabelled
from reviewer.model.run import AgentVersion
from reviewer.workspace.lookup import find_rule
from reviewer.workspace.workspace import Workspace

__all__ = ["FORMATS", "Export", "ExportOptions", "ExportReport"]

_Side = Literal["train", "test"]  # of a split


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
    """Takes a snapshot when it is made, in the workspace's thread. Another thread may then do the writing."""

    def __init__(self, workspace: Workspace, options: ExportOptions) -> None:
        if options.split is not None and not 0 < options.split < 1:
            raise UserError("The split is the share of cases for the test file: a number between 0 and 1, such as 0.2.")
        if options.rules:  # a rule that has left the suite may still be named, for its runs
            for rule_id in set(options.rules) - {run.rule for run in workspace.summaries.values()}:
                find_rule(workspace, rule_id)
        self._options, self._format = options, FORMATS[options.format]
        self._snapshot = Snapshot(workspace)
        self._agents: dict[str, tuple[AgentVersion, list[str]]] = {}  # by version: without its keys, and those keys

    def to_file(self, path: Path) -> ExportReport:
        """With a split, `set.jsonl` stands for `set.train.jsonl` and `set.test.jsonl`."""
        report = ExportReport()
        sides: dict[Path, _Side | None] = {path: None}
        if self._options.split is not None:
            sides = {path.parent / f"{path.stem}.{side}{path.suffix}": side for side in get_args(_Side)}
        files = {file: self._bytes(report, file, side) for file, side in sides.items()}
        write_files(self._snapshot.workspace, files)
        return report

    def to_stream(self, stream: BinaryIO) -> ExportReport:
        if self._options.split is not None:
            raise UserError("A split makes two files, so it needs a name for them: give -o FILE.")
        report = ExportReport()
        stream.writelines(self._bytes(report, None, None))
        stream.flush()
        return report

    def _bytes(self, report: ExportReport, file: Path | None, side: _Side | None) -> Iterator[bytes]:
        encode = codecs.getincrementalencoder(self._format.encoding if file else "utf-8")().encode
        runs = self._chosen(report.left_out, side)
        report.written[file] = 0
        yield encode(self._format.header)
        suite, current = self._snapshot.workspace.suite, self._snapshot.current
        for row in self._format.rows(LabelledSet(suite, runs, self._decided, report.left_out, current)):
            report.written[file] += 1
            yield encode(row)

    def _chosen(self, left_out: Counter[str], side: _Side | None) -> Iterator[LabelledRun]:
        for case in self._snapshot.cases():
            if side is not None and side != self._side_of(case.address):
                continue
            for run, rule_id, standing in case:
                if not self._passes_filters(run.agent, rule_id, standing.verdict):
                    continue
                if standing.verdict or self._options.all:
                    yield self._without_keys(case.labelled(run, rule_id, standing))
                else:
                    left_out[why_unlabelled(run.status, standing)] += 1

    def _passes_filters(self, version: str, rule_id: str, verdict: str | None) -> bool:
        options, pinned = self._options, self._snapshot.workspace.pinned
        return (
            (not pinned or version in pinned)
            and (not options.rules or rule_id in options.rules)
            and (not options.verdicts or verdict in options.verdicts)
        )

    def _decided(self) -> Iterator[LabelledRun]:
        for case in self._snapshot.cases():
            for run, rule_id, standing in case:
                if standing.verdict in ("kept", "broken", "disputed"):
                    yield self._without_keys(case.labelled(run, rule_id, standing))

    def _side_of(self, address: CaseAddress) -> _Side:
        """By a hash of the case alone, so that no case changes sides as runs and other cases are added."""
        draw = int(digest(self._options.seed, address), 16) / 16**16
        return "test" if draw < (self._options.split or 0) else "train"

    def _without_keys(self, item: LabelledRun) -> LabelledRun:
        """An earlier release may have stored API keys."""
        agent = item.agent
        if agent.version not in self._agents:
            self._agents[agent.version] = agent_without_keys(agent), keys_in(agent.parameters)
        cleaned, keys = self._agents[agent.version]
        return replace(item, run=run_without_keys(item.run, keys), agent=cleaned)
