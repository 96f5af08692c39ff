"""Finds a model for work that is not the agent's, such as drafting."""

from reviewer.agents.settings import AgentSettings
from reviewer.running.helper import resolve_helper
from reviewer.tui.dialogs.agent_dialogs import ServerForm, UseAgent, with_agent
from reviewer.tui.dialogs.common.dialog import NextScreen
from reviewer.tui.state.session import Session

_PLAYS_THE_HUMAN = "A helper model plays the human in this case."
_HOW = (
    "Give the address of an OpenAI-compatible server. "
    "It is used until you quit. You can also start reviewer with --helper-model and --helper-base-url."
)


def helper_form(session: Session, agent: AgentSettings, then: UseAgent, why: str = _PLAYS_THE_HUMAN) -> ServerForm:
    """It offers the agent's address, but never its model or key."""

    def use(settings: AgentSettings) -> NextScreen:
        session.helper = resolve_helper(settings)
        return then(session.helper) if session.helper else None

    offered = AgentSettings(base_url=agent.base_url, timeout=agent.timeout)
    return ServerForm(offered, use, "Choose a helper", f"{why} {_HOW}")


def with_helper(session: Session, then: UseAgent) -> NextScreen:
    """The helper if one was named, else the agent's own model, else one that it asks for."""
    if session.helper is not None:
        return then(session.helper)

    def use_the_agents_model(settings: AgentSettings) -> NextScreen:
        if not settings.model:
            return helper_form(session, settings, then, "That needs a model, and the agent is your own code.")
        return then(settings)

    return with_agent(session, use_the_agents_model)
