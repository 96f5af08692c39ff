"""Finds a model for work that is not the agent's, such as drafting."""

from reviewer.agents.settings import AgentSettings
from reviewer.basics.errors import UserError
from reviewer.running.helper import HOW_TO_NAME_A_HELPER, resolve_helper
from reviewer.tui.dialogs.agent_dialogs import ServerForm, UseAgent, with_agent
from reviewer.tui.dialogs.common.dialog import NextScreen
from reviewer.tui.state.session import Session

_WHY = (
    "A helper model plays the human in this case. Give the address of an OpenAI-compatible server. "
    "It is used until you quit. You can also start reviewer with --helper-model and --helper-base-url."
)


def helper_form(session: Session, agent: AgentSettings, then: UseAgent) -> ServerForm:
    """It offers the agent's address, but never its model or key."""

    def use(settings: AgentSettings) -> NextScreen:
        session.helper = resolve_helper(settings)
        return then(session.helper) if session.helper else None

    return ServerForm(AgentSettings(base_url=agent.base_url, timeout=agent.timeout), use, "Choose a helper", _WHY)


def with_helper(session: Session, then: UseAgent) -> NextScreen:
    """The helper if one was named, and else the agent's own model."""
    if session.helper is not None:
        return then(session.helper)

    def use_the_agents_model(settings: AgentSettings) -> NextScreen:
        if not settings.model:
            raise UserError(f"That needs a model, and the agent is your own code. {HOW_TO_NAME_A_HELPER}")
        return then(settings)

    return with_agent(session, use_the_agents_model)
