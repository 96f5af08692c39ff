"""Writes docs/commands.md from `--help`: what each command does, and the names of its flags."""

from collections import defaultdict
from pathlib import Path

import click

from reviewer.cli.main import cli

PAGE = Path(__file__).parent.parent / "docs/commands.md"
MOST_REPEATS = 3  # a flag that more commands take goes under "Shared flags"
OPENING = """\
# Commands

`reviewer COMMAND --help` explains each flag and gives its default. Data goes to standard output, and messages to
standard error.
"""
COMPLETION = """\
## Shell completion

Put one of these in your shell's start-up file:

```sh
eval "$(_REVIEWER_COMPLETE=bash_source reviewer)"
eval "$(_REVIEWER_COMPLETE=zsh_source reviewer)"
_REVIEWER_COMPLETE=fish_source reviewer | source
```
"""


def contexts(group):
    """Of each command that can be run."""
    for name in group.command.list_commands(group):
        command = group.command.get_command(group, name)
        context = click.Context(command, group, name)
        yield from contexts(context) if isinstance(command, click.Group) else [context]


def name_of(context):
    return context.command_path.removeprefix("reviewer ")


def flags_of(context):
    flags = [flag for flag in context.command.params if isinstance(flag, click.Option)]
    return [name for flag in flags for name in (*flag.opts, *flag.secondary_opts) if name.startswith("--")]


def paragraphs(command):
    return [" ".join(paragraph.split()) for paragraph in command.help.split("\n\n")]


def as_code(flags):
    return " ".join(f"`{flag}`" for flag in flags)


def entry(context, flags):
    usage = " ".join([name_of(context), *context.command.collect_usage_pieces(context)[1:]])
    line = f"- **`{usage}`** {paragraphs(context.command)[0]}"
    return f"{line}\\\n  {as_code(flags)}\n" if flags else f"{line}\n"


def reference():
    commands = list(contexts(click.Context(cli, info_name="reviewer")))
    takers = defaultdict(list)
    for context in commands:
        for flag in flags_of(context):
            takers[flag].append(name_of(context))
    shared = {flag: names for flag, names in takers.items() if len(names) > MOST_REPEATS}
    flags_by_takers = defaultdict(list)
    for flag, names in shared.items():
        flags_by_takers[who(names, [name_of(context) for context in commands])].append(flag)

    return "\n".join(
        [
            OPENING,
            *(f"{paragraph}\n" for paragraph in paragraphs(cli)[1:]),
            "".join(entry(each, [flag for flag in flags_of(each) if flag not in shared]) for each in commands),
            "## Shared flags\n",
            "".join(f"- For {names}: {as_code(flags)}\n" for names, flags in flags_by_takers.items()),
            COMPLETION,
        ]
    )


def who(takers, everyone):
    """Names the commands that take a flag, or those that do not if they are far fewer."""
    others = [name for name in everyone if name not in takers]
    return f"all but {', '.join(others)}" if 0 < len(others) < len(takers) / 2 else ", ".join(takers)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
