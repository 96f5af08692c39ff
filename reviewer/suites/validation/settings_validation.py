"""Mistakes in suite.yaml."""

from collections.abc import Iterator

from reviewer.model.suite import SuiteSettings
from reviewer.suites.validation.declarations import Declarations
from reviewer.suites.validation.mistake import Mistake, at, duplicate_mistakes, under
from reviewer.suites.validation.schema_validation import schema_mistakes


def settings_mistakes(settings: SuiteSettings) -> Iterator[Mistake]:
    if not settings.name.strip():
        yield Mistake(("name",), "The suite's name is empty. Give it one.")
    yield from _prompt_mistakes(settings)
    yield from _profile_mistakes(settings)
    yield from _tool_mistakes(settings)


def _prompt_mistakes(settings: SuiteSettings) -> Iterator[Mistake]:
    if settings.instructions and settings.prompt_file:
        message = 'The prompt_file is the whole prompt. Move "instructions" into it, or remove one.'
        yield Mistake(("instructions",), message)
    if settings.system_prompt and (settings.instructions or settings.prompt_file):
        unsent = "instructions" if settings.instructions else "prompt_file"
        message = f'With "system_prompt: none", the agent is never sent "{unsent}". Remove one of the two.'
        yield Mistake((unsent,), message)


def _profile_mistakes(settings: SuiteSettings) -> Iterator[Mistake]:
    if settings.profile is None:
        return
    yield from under(("profile",), schema_mistakes(settings.profile))
    if settings.plain_text and settings.profile_tool is None:
        advice = 'Add "replies: json", name a "profile_tool", or remove "profile".'
        cause = next(key for key in ("replies", "prompt_file", "system_prompt") if getattr(settings, key))
        yield Mistake((cause,), f"Plain-text replies hold no profile. {advice}")


def _tool_mistakes(settings: SuiteSettings) -> Iterator[Mistake]:
    declared = Declarations(settings)
    yield from duplicate_mistakes("tools", "name", declared.tools)
    for place, tool in enumerate(settings.tools):
        yield from under(("tools", place, "parameters"), schema_mistakes(tool.parameters))
    yield from at(("handover_tool",), declared.tool_fault(settings.handover_tool))
    yield from at(("profile_tool",), declared.tool_fault(settings.profile_tool))
