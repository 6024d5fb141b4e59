"""The command `simho`."""

import io
import sys
from collections.abc import Sequence
from dataclasses import replace

from simho_metaheuristics.core.errors import InputError
from simho_storage.errors import StorageError, StorageRefusedError
from tuner.app.help import command_help, overview

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    try:
        return _dispatch(arguments)
    except (InputError, StorageRefusedError) as error:
        return _fail(error, BAD_INPUT)
    except StorageError as error:
        return _fail(error, FAILED)
    except KeyboardInterrupt:
        return _fail("interrupted; the same command continues from here", INTERRUPTED)
    except BrokenPipeError:
        sys.stdout = sys.stderr  # Python flushes it once more on exit
        return FAILED


def _dispatch(arguments: Sequence[str]) -> int:
    if "--version" in arguments:
        from importlib.metadata import version

        print("simho-tuner", version("simho-tuner"))
        return DONE
    rest = [argument for argument in arguments if argument not in ("-h", "--help", "help")]
    command = next((argument for argument in rest if not argument.startswith("-")), None)
    if command is None or len(rest) < len(arguments):
        print(command_help(command) if command else overview())
        return DONE
    if "=" in command:
        raise InputError("the command comes first: simho COMMAND key=value ...; see simho --help")

    from tuner.app.api.launch import execute
    from tuner.app.config.invocation import Invocation
    from tuner.app.words.terminal import Terminal
    from tuner.core.protocols import NothingSucceededError

    rest.remove(command)
    try:
        execute(replace(Invocation.parse(command, rest), from_shell=True), Terminal())
    except NothingSucceededError as error:
        return _fail(error, FAILED)
    return DONE


def _fail(message: object, status: int) -> int:
    print(f"simho: {message}", file=sys.stderr)
    return status
