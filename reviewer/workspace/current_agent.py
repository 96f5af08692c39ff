"""The agent as it now stands: the version that `run` last asked for, held against the suite and the code on disk."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from reviewer.agents.own.project_files import changed_files, in_words
from reviewer.model.run import AgentVersion, AskedFor
from reviewer.model.totals.counting import Counting
from reviewer.storage.run_store import RunStore


@dataclass(frozen=True)
class CurrentAgent:
    version: AgentVersion
    changed_files: list[str]  # of a Python agent, since it made its runs
    code_is_missing: bool  # none of its files is here, as in a copy of the suite alone
    stand_in: str | None  # the version whose runs are shown for as long as this one has only failed


def current_agent(
    store: RunStore, folder: Path, prompt_hash: str, pinned: Collection[str] | None
) -> CurrentAgent | None:
    """None where `run` has left no record: in a store of format 1, or one that only holds imports."""
    asked = [each for each in store.versions.asked_for() if pinned is None or each.version in pinned]
    if not asked:
        return None
    project = folder / asked[0].folder
    # Taking an edit back brings back the version from before it, with no need to run.
    chosen = up_to_date_version(store, asked, asked[0], prompt_hash, project) or asked[0].version
    hashes = store.versions.file_hashes(chosen)
    missing = bool(hashes) and not any((project / name).is_file() for name, _ in hashes)
    changed = [] if missing else list(map(in_words, changed_files(project, hashes)))
    stand_in = None if chosen in store.answered else _last_to_answer(store, folder, asked, pinned)
    return CurrentAgent(store.versions.agent(chosen), changed, missing, stand_in)


def up_to_date_version(
    store: RunStore, candidates: list[AskedFor], wanted: AskedFor, prompt_hash: str, project: Path
) -> str | None:
    """The first that is the wanted agent, with the prompt and the code that it has now."""
    for each in candidates:
        same_agent = (each.agent, each.parameters, each.fresh) == (wanted.agent, wanted.parameters, wanted.fresh)
        if same_agent and store.versions.agent(each.version).brief == prompt_hash:
            hashes = store.versions.file_hashes(each.version)
            if (hashes or not each.folder) and not changed_files(project, hashes):
                return each.version
    return None


def counting(
    store: RunStore, current: CurrentAgent | None, pinned: Collection[str] | None, set_aside: frozenset[str]
) -> Counting:
    imported = [agent for agent in store.versions.agents.values() if agent.is_imported]
    return Counting(
        pinned=None if pinned is None else frozenset(pinned),
        asked_for=_counted_versions(current, is_pinned=pinned is not None),
        recorded=frozenset(store.versions.recorded),
        set_aside=set_aside if pinned is None else frozenset(),
        logs=frozenset(agent.version for agent in imported if agent.is_unnamed_import),
        import_names={agent.version: agent.import_name for agent in imported if not agent.is_unnamed_import},
    )


def _counted_versions(current: CurrentAgent | None, is_pinned: bool) -> frozenset[str] | None:
    if current is None:
        return None
    if current.changed_files and not is_pinned:  # a pin is the way to look at the runs of code that has since changed
        return frozenset()
    return frozenset(filter(None, [current.version.version, current.stand_in]))


def _last_to_answer(store: RunStore, folder: Path, asked: list[AskedFor], pinned: Collection[str] | None) -> str | None:
    """So that a mistyped model name, or a server that is down, does not empty the screen."""
    for each in asked:
        if each.version in store.answered:
            outdated = changed_files(folder / each.folder, store.versions.file_hashes(each.version))
            return None if outdated else each.version
    older = [v for v in store.answered if not store.versions.agent(v).is_imported and (pinned is None or v in pinned)]
    return max(older, key=store.answered.__getitem__, default=None)
