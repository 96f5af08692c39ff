"""What the lines among the runs say of agent versions: their names, when each was asked for, and its files."""

from reviewer.basics.records import JsonObject
from reviewer.model.run import AgentFiles, AgentVersion, AskedFor


class AgentVersions:
    def __init__(self) -> None:
        self.agents: dict[str, AgentVersion] = {}
        self.names: dict[str, set[str]] = {}  # every name that versions were run under
        self.recorded: set[str] = set()  # the versions that ship with the suite
        self._named_at: dict[str, int] = {}
        self._asked_for: dict[str, tuple[int, AskedFor]] = {}
        self._hashes: dict[str, set[tuple[str, str]]] = {}
        self._unseen: dict[str, set[str]] = {}

    def agent(self, version: str) -> AgentVersion:
        return self.agents.get(version) or AgentVersion(version=version, name="unknown", model="unknown")

    def asked_for(self) -> list[AskedFor]:
        """One for each version, the latest first."""
        latest_first = sorted(self._asked_for.values(), key=lambda pair: (pair[0], pair[1].version), reverse=True)
        return [asked for _, asked in latest_first]

    def file_hashes(self, version: str) -> set[tuple[str, str]]:
        """A file that two clones hashed differently is there twice, and so can never be found unchanged."""
        return {pair for pair in self._hashes.get(version, ()) if pair[0] not in self.unseen(version)}

    def unseen(self, version: str) -> set[str]:
        return self._unseen.get(version, set())

    def take_agent(self, record: JsonObject, clock: int, recorded: bool) -> None:
        agent = AgentVersion.model_validate(record)
        self.names.setdefault(agent.name, set()).add(agent.version)
        if recorded:
            self.recorded.add(agent.version)
        if clock >= self._named_at.get(agent.version, 0):
            self.agents[agent.version], self._named_at[agent.version] = agent, clock

    def take_asked_for(self, record: JsonObject, clock: int) -> None:
        asked = AskedFor.model_validate(record)
        if asked.version not in self._asked_for or clock > self._asked_for[asked.version][0]:
            self._asked_for[asked.version] = (clock, asked)

    def take_files(self, record: JsonObject) -> None:
        files = AgentFiles.model_validate(record)
        self._hashes.setdefault(files.version, set()).update(files.hashes.items())
        self._unseen.setdefault(files.version, set()).update(files.unseen)
