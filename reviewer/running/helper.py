"""Works out which model is the helper: the one that plays the human, hunts and drafts, apart from the agent."""

from dataclasses import replace

from reviewer.agents.settings import AgentSettings
from reviewer.agents.user_config import named_agents
from reviewer.basics.errors import UserError
from reviewer.basics.text import listed
from reviewer.running.endpoints import NoEndpoint, resolve

HOW_TO_NAME_A_HELPER = "Give --helper-model and --helper-base-url, or --helper with the name of a model in your config."


def resolve_helper(given: AgentSettings, agent: AgentSettings | None = None) -> AgentSettings | None:
    """None if no helper was named. With no address of its own, it is served where the agent's model is."""
    if not any((given.name, given.model, given.base_url)):
        return None
    _require_a_model(given)
    agent = agent or AgentSettings()
    if agent.base_url and not (given.name or given.base_url):
        given = replace(given, base_url=agent.base_url, api_key_env=given.api_key_env or agent.api_key_env)
    helper = _resolved(given)
    return replace(helper, timeout=helper.timeout or agent.timeout)


def _require_a_model(given: AgentSettings) -> None:
    if given.name and given.name not in (known := named_agents()):
        fix = f"There are: {listed(known, 10)}." if known else HOW_TO_NAME_A_HELPER
        raise UserError(f"Your config has no model named {given.name!r}. {fix}")
    if not (given.name or given.model):
        raise UserError("--helper-base-url needs --helper-model beside it.")


def _resolved(given: AgentSettings) -> AgentSettings:
    try:
        helper = resolve(given)
    except NoEndpoint:
        raise UserError(f"The helper has no address. {HOW_TO_NAME_A_HELPER}") from None
    if helper.python or helper.url:
        raise UserError(f"{given.name!r} is your own code, and the helper must be a model. {HOW_TO_NAME_A_HELPER}")
    return helper
