"""From what a user typed to the rule, case or run that they mean, or an error that says what there is."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from itertools import islice

from reviewer.basics.errors import UserError
from reviewer.basics.text import listed
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.workspace.contents import Contents


def find_rule(contents: Contents, rule_id: str) -> Rule:
    if rule_id in contents.rules:
        return contents.rules[rule_id]
    if any(rule.id == rule_id for rule in contents.suite.rules):
        raise UserError(f"Rule {rule_id} is a draft. Accept it in the app first.")
    raise UserError(f"There is no rule {rule_id!r}. {_choices(rule_id, contents.rules)}")


def find_rules(contents: Contents, rule_ids: Sequence[str]) -> list[Rule]:
    return [find_rule(contents, rule_id) for rule_id in dict.fromkeys(rule_ids)]


def find_cases(contents: Contents, rule_ids: Sequence[str] = (), addresses: Sequence[str] = ()) -> list[CaseAddress]:
    """The cases of these rules and the cases named, or every case if none is given."""
    rules = {rule.id for rule in find_rules(contents, rule_ids)}
    for address in addresses:
        if address not in contents.cases:
            raise UserError(f"There is no case {address!r}. {_choices(address, contents.cases)}")
    everything = not rule_ids and not addresses
    return [address for address in contents.cases if everything or address.rule in rules or address in addresses]


def find_run(contents: Contents, run_id: str) -> RunSummary:
    """By its id, or by the first six or more characters of it."""
    if run_id in contents.summaries:
        return contents.summaries[run_id]
    found = [run for key, run in contents.summaries.items() if key.startswith(run_id)] if len(run_id) >= 6 else []
    if len(found) > 1:
        raise UserError(f"{len(found)} runs have an id that starts with {run_id!r}. Give more of it.")
    if not found:
        raise UserError(f"There is no run {run_id!r}. `reviewer export --all` lists every run with its id.")
    return found[0]


def find_versions(contents: Contents, name: str) -> set[str]:
    """The agent versions with this name, or whose hash starts like this."""
    agents = contents.versions.agents
    found = contents.versions.names.get(name) or {v for v in agents if len(name) >= 4 and v.startswith(name)}
    if not found:
        known = ", ".join(agent.label for agent in agents.values())
        raise UserError(
            f"No runs by an agent named {name!r}. " + (f"There are: {known}." if known else "There are no runs.")
        )
    return found


def _choices(typed: str, known: Collection[str]) -> str:
    if not known:
        return "The suite has none yet."
    near = get_close_matches(typed, list(islice(known, 5000)), n=3)
    if near:
        return f"Nearest: {', '.join(near)}."
    return f"There are: {listed(known, 10)}."
