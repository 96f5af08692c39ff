"""Writes docs/commands.md from `--help`. A flag that several commands share is described once."""

from collections import defaultdict
from pathlib import Path

import click

from reviewer.cli.main import cli

PAGE = Path(__file__).parent.parent / "docs/commands.md"
MOST_REPEATS = 3  # a flag that more commands take goes under "Shared flags"
OPENING = """\
# Commands

Made from `--help`. Flags that many commands take, such as `--rule` and `--model`, are [at the end](#shared-flags).
Data goes to standard output, and messages to standard error.

For shell completion, put one of these in your shell's start-up file:

```sh
eval "$(_REVIEWER_COMPLETE=bash_source reviewer)"
eval "$(_REVIEWER_COMPLETE=zsh_source reviewer)"
_REVIEWER_COMPLETE=fish_source reviewer | source
```
"""


def contexts(command, name, parent=None):
    """Of the program, and then of each command that can be run."""
    context = click.Context(command, parent, name, **command.context_settings)
    is_group = isinstance(command, click.Group)
    if not (parent and is_group):
        yield context
    for child in command.list_commands(context) if is_group else ():
        yield from contexts(command.get_command(context, child), child, context)


def name_of(context):
    return context.command_path.removeprefix("reviewer ")


def flags_of(context):
    """Each as its name and its help."""
    return [flag.get_help_record(context) for flag in context.command.params if isinstance(flag, click.Option)]


def block(flags, context=None):
    page = click.HelpFormatter(width=120)
    if context:
        page.write_usage(context.command_path, " ".join(context.command.collect_usage_pieces(context)[1:]), prefix="")
        context.command.format_help_text(context, page)
    if flags:
        page.write_paragraph()
        with page.indentation():
            page.write_dl(flags, col_max=36)
    if context:
        context.command.format_epilog(context, page)
    return f"```text\n{page.getvalue()}```\n"


def reference():
    commands = list(contexts(cli, "reviewer"))
    takers = defaultdict(list)
    for context in commands:
        for flag in flags_of(context):
            takers[flag].append(name_of(context))
    shared = {flag: tuple(names) for flag, names in takers.items() if len(names) > MOST_REPEATS}

    parts = [OPENING]
    for context in commands:
        parts += [
            f"## {name_of(context)}\n",
            block([flag for flag in flags_of(context) if flag not in shared], context),
        ]
    parts.append("## Shared flags\n")
    for names in dict.fromkeys(shared.values()):
        parts += [f"For {', '.join(names)}:\n", block([flag for flag in shared if shared[flag] == names])]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
