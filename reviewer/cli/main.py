"""The entry point: finds the command, and turns errors into messages and exit codes."""

import io
import signal
import sys
from importlib import import_module
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

import click

from reviewer.basics.errors import UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.basics.text import nearest
from reviewer.cli.options import Exit, drop_output, tell

# In the order of the work. Each is `command` in cli/commands/NAME_command.py.
COMMANDS = (
    "open", "init", "check", "run", "status", "mark", "pin", "export", "import", "report",
    "draft", "hunt", "shrink", "judge", "agree", "compare", "gate",
)  # fmt: skip


class _Terminated(KeyboardInterrupt):
    """SIGTERM and SIGHUP end a command as Ctrl+C does, with its finished work saved."""

    def __init__(self, signal_number: int) -> None:
        self.status = 128 + signal_number


def _terminate(signal_number: int, _: FrameType | None) -> None:
    def interrupt() -> NoReturn:
        raise _Terminated(signal_number)

    signal.signal(signal_number, signal.SIG_DFL)  # the same signal again ends the process at once
    try:
        from asyncio import get_running_loop

        get_running_loop().call_soon_threadsafe(interrupt)  # between two steps of the work, not in the middle of one
    except (ImportError, RuntimeError):  # no event loop has started
        interrupt()


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        with no_collection():
            module = import_module(f"reviewer.cli.commands.{cmd_name}_command")
        command: click.Command = module.command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Whatever names no command opens the app."""
        first = args[0] if args else ""
        if ctx.resilient_parsing or first in (*COMMANDS, "-h", "--help", "--version"):
            return super().parse_args(ctx, args)
        if first == "help" and not Path(first).exists():
            return super().parse_args(ctx, [*args[1:], "--help"])
        if first.isalpha() and not Path(first).exists() and (near := nearest(first, COMMANDS)):
            raise click.UsageError(f"{first!r} is neither a folder nor a command. Did you mean {near!r}?", ctx)
        return super().parse_args(ctx, ["open", *args])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except UserError as error:
            tell(str(error))
            ctx.exit(Exit.BAD_INPUT)
        except BrokenPipeError:
            drop_output()
            ctx.exit(Exit.DONE)
        except OSError as error:
            tell(f"{error.filename or 'Stopped'}: {error.strerror or error}.")
            ctx.exit(Exit.BAD_INPUT)
        except (KeyboardInterrupt, click.Abort) as stop:
            tell("Stopped.")
            ctx.exit(stop.status if isinstance(stop, _Terminated) else Exit.INTERRUPTED)
        return result


@click.group("reviewer", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="reviewer", message="reviewer %(version)s")
def cli() -> None:
    """Find out, rule by rule, whether an AI agent keeps its rules.

    `reviewer [SUITE]` opens the app. SUITE is a folder. Without it: the current folder if it is a suite, else a
    suite under ./cases, else your own copy of an example.

    Exit status: 0 done, 1 the gate failed, 2 bad usage or input, 3 some runs failed, 128 + N stopped by signal N.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        if number and signal.getsignal(number) != signal.SIG_IGN:  # `nohup` ignores it
            signal.signal(number, _terminate)
    cli(prog_name="reviewer")
