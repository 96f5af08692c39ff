"""Works out which agent version a batch makes runs for, and keeps track of that version's code."""

from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.agents.own.project_files import current_hash, relative, sketch
from reviewer.agents.settings import AgentSettings
from reviewer.agents.version import identity_of, version_of
from reviewer.basics.records import digest, new_id
from reviewer.model.run import AgentFiles, AgentVersion, AskedFor
from reviewer.workspace.current_agent import up_to_date_version
from reviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.agents.own.project_watch import ProjectWatch


def choose_version(workspace: Workspace, settings: AgentSettings, fresh: bool) -> tuple[AgentVersion, AskedFor]:
    """It runs none of the agent's code, and stores nothing."""
    agent, identity = version_of(workspace.suite, settings), identity_of(settings)
    earlier = [each for each in workspace.versions.asked_for() if each.agent == identity]
    asked = AskedFor(
        version=agent.version,
        recipe=agent.version,
        agent=identity,
        parameters=digest(agent.parameters),
        fresh=new_id() if fresh else earlier[0].fresh if earlier else "",
        folder=relative(Path.cwd(), workspace.folder) if settings.python else "",
    )
    version = digest(agent.version, asked.fresh) if asked.fresh else agent.version
    if settings.python:
        version = _python_version(workspace, asked, earlier, version)
    asked = asked.model_copy(update={"version": version})
    return agent.model_copy(update={"version": version}), asked


def _python_version(workspace: Workspace, asked: AskedFor, earlier: list[AskedFor], start: str) -> str:
    """Which files an agent reads shows only as it runs. So a version is known by its files, and its hash is a label."""
    versions, project = workspace.versions, Path.cwd()
    same_module = [each for each in earlier if each.recipe == asked.recipe]
    if found := up_to_date_version(workspace.store.runs, same_module, asked, workspace.prompt_hash, project):
        return found
    names = sorted({name for each in same_module for name, _ in versions.file_hashes(each.version)})
    version = digest(start, sketch(project, workspace.data), [(name, current_hash(project, name)) for name in names])
    while version in workspace.store.runs.answered or versions.file_hashes(version):
        version = digest(version)
    return version


def files_read(version: str, watch: "ProjectWatch") -> AgentFiles:
    return AgentFiles(version=version, hashes=watch.hashes.copy(), unseen=sorted(watch.unseen.copy()))
