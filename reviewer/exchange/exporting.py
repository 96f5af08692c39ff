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
from reviewer.exchange.labelling import CaseLabels, Snapshot
from reviewer.exchange.output_files import write_files
from reviewer.exchange.workbook_choice import MOST_ROWS, questions, runs_that_count
from reviewer.formats.key_removal import agent_without_keys, run_without_keys
from reviewer.formats.writers import FORMATS
from reviewer.model.address import CaseAddress
from reviewer.model.labelled import LabelledRun, LabelledSet, why_unlabelled
from reviewer.model.run import AgentVersion
from reviewer.model.run_summary import RunSummary
from reviewer.model.share import Lot, Share, lot_of_case
from reviewer.model.totals.standing import Standing
from reviewer.workspace.lookup import find_rule
from reviewer.workspace.share_workspace import lot, with_all_verdicts
from reviewer.workspace.workspace import Workspace

__all__ = ["FORMATS", "Export", "ExportOptions", "ExportReport"]

_DECIDED = ("kept", "broken", "disputed")
_Side = Literal["train", "test"]  # of a split


@dataclass(frozen=True)
class ExportOptions:
    format: str = "jsonl"
    all: bool = False  # under each rule that applies, with a verdict or not
    rules: tuple[str, ...] = ()
    verdicts: tuple[str, ...] = ()
    split: float | None = None  # the share of cases that go to the test file
    seed: int = 0
    share: Share | None = None
    blind: bool = False  # a workbook shows no suggestion and no verdict


@dataclass
class ExportReport:
    written: dict[Path | None, int] = field(default_factory=dict)  # rows, by file
    left_out: Counter[str] = field(default_factory=Counter)  # by reason
    notes: Counter[str] = field(default_factory=Counter)
    counts_rows: bool = False  # a run may be left out under one rule and not under another

    def lines(self) -> list[str]:
        lines = [f"Wrote {count(rows, 'row')}{f' to {path}' if path else ''}." for path, rows in self.written.items()]
        if self.left_out:
            noun, meaning = ("row", " (a row is one run under one rule)") if self.counts_rows else ("run", "")
            lines.append(f"Left out {count(self.left_out.total(), noun)}{meaning}:")
            lines += [f"  {runs:,} {reason}" for reason, runs in self.left_out.most_common()]
        return lines + [f"{note}: {number:,}." for note, number in self.notes.items() if number]


class Export:
    """Takes a snapshot when it is made, in the workspace's thread. Another thread may then do the writing."""

    def __init__(self, workspace: Workspace, options: ExportOptions) -> None:
        if options.split is not None and not 0 < options.split < 1:
            raise UserError("The split is the share of cases for the test file: a number between 0 and 1, such as 0.2.")
        if options.rules:  # a rule that has left the suite may still be named, for its runs
            for rule_id in set(options.rules) - {address.rule for address in workspace.gone}:
                find_rule(workspace, rule_id)
        self._options, self._format = options, FORMATS[options.format]
        self._snapshot = Snapshot(with_all_verdicts(workspace))
        self._general = [rule for rule in workspace.general_rules if not options.rules or rule.id in options.rules]
        self._agents: dict[str, tuple[AgentVersion, list[str]]] = {}  # by version: without its keys, and those keys

    def to_file(self, path: Path) -> ExportReport:
        """With a split, `set.jsonl` stands for `set.train.jsonl` and `set.test.jsonl`."""
        report = self._new_report()
        sides: dict[Path, _Side | None] = {path: None}
        if self._options.split is not None:
            sides = {path.parent / f"{path.stem}.{side}{path.suffix}": side for side in get_args(_Side)}
        files = {file: self._bytes(report, file, side) for file, side in sides.items()}
        write_files(self._snapshot.workspace, files)
        return report

    def to_stream(self, stream: BinaryIO) -> ExportReport:
        if self._options.split is not None:
            raise UserError("A split makes two files, so it needs a name for them: give -o FILE.")
        report = self._new_report()
        stream.writelines(self._bytes(report, None, None))
        stream.flush()
        return report

    def _new_report(self) -> ExportReport:
        report = ExportReport(
            counts_rows=bool(self._snapshot.workspace.general_rules) and not self._format.merges_rules
        )
        report.notes["Not written, as they are runs of a hunt's finds that nobody has accepted"] = (
            self._snapshot.runs_of_finds
        )
        return report

    def _bytes(self, report: ExportReport, file: Path | None, side: _Side | None) -> Iterator[bytes]:
        encode = codecs.getincrementalencoder(self._format.encoding if file else "utf-8")().encode
        runs = (self._chosen if self._format.rows else self._to_ask_about)(report, side)
        suite, current = self._snapshot.workspace.suite, self._snapshot.current
        labelled = LabelledSet(suite, runs, self._decided, report.left_out, current, self._general, report.notes)
        if self._format.rows is None:
            from reviewer.formats.writers.workbook import workbook_bytes

            content, report.written[file] = workbook_bytes(labelled, self._options.blind)
            yield content
            return
        report.written[file] = 0
        yield encode(self._format.header(suite))
        for row in self._format.rows(labelled):
            report.written[file] += 1
            yield encode(row)

    def _chosen(self, report: ExportReport, side: _Side | None) -> Iterator[LabelledRun]:
        pinned = self._snapshot.workspace.pinned
        for case in self._cases_on(side):
            for run in self._in_share([run for run in case.runs if not pinned or run.agent in pinned], report):
                yield from self._labelled(case, run, self._to_write(run, self._asked_for(case, run), report.left_out))

    def _to_ask_about(self, report: ExportReport, side: _Side | None) -> Iterator[LabelledRun]:
        """For a workbook. The overlap is asked of everyone, whoever has answered already."""
        options, rows = self._options, 0
        for case in self._cases_on(side):
            for run in self._in_share(runs_that_count(self._snapshot.workspace, case), report):
                is_overlap = options.share is not None and options.share.overlaps(self._lot(run))
                items = self._labelled(case, run, self._asked_for(case, run))
                asked = questions(
                    items, options.all or bool(options.verdicts) or is_overlap, options.blind, report.left_out
                )
                rows += len(asked)
                if rows > MOST_ROWS:
                    raise UserError(f"A workbook takes up to {MOST_ROWS:,} rows. Name a rule, or a share such as 1/10.")
                yield from asked

    def _cases_on(self, side: _Side | None) -> Iterator[CaseLabels]:
        return (case for case in self._snapshot.cases() if side is None or side == self._side_of(case.address))

    def _in_share(self, runs: list[RunSummary], report: ExportReport) -> list[RunSummary]:
        share = self._options.share
        if share is None:
            return runs
        own = [run for run in runs if share.holds(self._lot(run))]
        report.notes[f"Runs outside share {share}"] += len(runs) - len(own)
        return own

    def _lot(self, run: RunSummary) -> Lot:
        return lot_of_case(run.address) if self._format.pairs_runs else lot(self._snapshot.workspace, run)

    def _asked_for(self, case: CaseLabels, run: RunSummary) -> dict[str, Standing]:
        """The rules under which this run passes the filters."""
        rules, verdicts = self._options.rules, self._options.verdicts
        if verdicts:
            judged = case.judged_under(run).items()
            return {key: each for key, each in judged if each.verdict in verdicts and (not rules or key in rules)}
        # A run that no rule applies to is still a run of the suite, which an import of this file should have.
        return case.held_to(run, rules) or ({} if rules else case.judged_under(run))

    def _to_write(self, run: RunSummary, by_rule: dict[str, Standing], left_out: Counter[str]) -> dict[str, Standing]:
        """Counts the rest as left out."""
        if self._options.all:
            return by_rule
        with_verdict = {rule_id: standing for rule_id, standing in by_rule.items() if standing.verdict}
        rest = [standing for standing in by_rule.values() if not standing.verdict]
        if self._format.merges_rules:
            rest = [] if with_verdict else sorted(rest, key=lambda standing: not standing.stale)[:1]
        left_out.update(why_unlabelled(run.status, standing) for standing in rest)
        return with_verdict

    def _decided(self) -> Iterator[LabelledRun]:
        for case in self._snapshot.cases():
            for run in case.runs:
                judged = case.judged_under(run).items()
                decided = {key: each for key, each in judged if each.verdict in _DECIDED or each.was_broken}
                yield from self._labelled(case, run, decided)

    def _side_of(self, address: CaseAddress) -> _Side:
        """By a hash of the case alone, so that no case changes sides as runs and other cases are added."""
        draw = int(digest(self._options.seed, address), 16) / 16**16
        return "test" if draw < (self._options.split or 0) else "train"

    def _labelled(self, case: CaseLabels, run: RunSummary, by_rule: dict[str, Standing]) -> list[LabelledRun]:
        """Without API keys, which an earlier release may have stored."""
        items = [case.labelled(run, rule_id, standing) for rule_id, standing in by_rule.items()]
        if not items:
            return []
        agent = items[0].agent
        if agent.version not in self._agents:
            self._agents[agent.version] = agent_without_keys(agent), keys_in(agent.parameters)
        cleaned_agent, keys = self._agents[agent.version]
        cleaned_run = run_without_keys(items[0].run, keys)
        return [replace(item, run=cleaned_run, agent=cleaned_agent) for item in items]
