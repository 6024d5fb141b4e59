"""From a command's arguments to its result."""

from collections.abc import Sequence
from typing import Any

from tuner.app.build.jobs import Interrupted, output_path, prepare, write_output
from tuner.app.config.invocation import Invocation
from tuner.app.words.terminal import Terminal
from tuner.core.results import Result


def launch(command: str, overrides: Sequence[str] = ()) -> Any:
    """Run any command in this process, printing nothing.

    Returns that command's result, or with `-m` a list of them.
    """
    return execute(Invocation.parse(command, list(map(str, overrides))), Terminal(quiet=True))


def execute(invocation: Invocation, terminal: Terminal) -> Result | list[Result]:
    if invocation.multirun:
        from tuner.app.api.multirun import multirun

        return multirun(invocation, terminal)
    config = invocation.config()
    output = None if config.declared("own_output") else output_path(config)
    try:
        result = prepare(config)(terminal)
    except Interrupted as interruption:
        write_output(output, interruption.result)
        raise
    write_output(output, result)
    return result
