"""`-m`: one job per combination of values."""

import itertools
import json
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from simho_metaheuristics.core.errors import InputError
from simho_storage.errors import StorageError
from tuner.app.api.launchers import inherited, launch_jobs, uses_submitit
from tuner.app.build.jobs import output_path, prepare, write_output
from tuner.app.config.invocation import Invocation
from tuner.app.config.overrides import sweep_of
from tuner.app.words.terminal import Terminal
from tuner.core.protocols import NothingSucceededError
from tuner.core.results import Fields, Result, StudyResult
from tuner.core.wording import counted

MAX_JOBS = 100_000
WORKER_KEY = "worker"
"""It tells jobs apart and changes no setting, so that they all work on one study."""
STORAGE_VARIABLE = "SIMHO_SWEEP_STORAGE"


@dataclass(frozen=True)
class Sweep:
    jobs: list[Invocation]
    labels: list[str]
    quiet: bool

    def __call__(self, index: int, folder: Path) -> tuple[Result | Exception, list[str]]:
        """A job's outcome, and what it printed."""
        terminal = Terminal(self.quiet, self.labels[index])
        try:
            result = prepare(_with_storage(self.jobs[index]).config())(terminal)
        except (InputError, StorageError, NothingSucceededError) as error:
            return error, []  # the other jobs go on
        if isinstance(result, StudyResult):
            result = replace(result, overrides=self.labels[index])
        else:
            result = Fields(result, overrides=self.labels[index])
        write_output(folder / "result.json", result)
        return result, terminal.said


def multirun(invocation: Invocation, terminal: Terminal) -> list[Result]:
    for_hydra = [text for text in invocation.overrides if _topic(text) == "hydra"]
    storage = [text for text in invocation.overrides if _topic(text) == "storage"]
    swept = [text for text in invocation.overrides if text not in for_hydra + storage]
    axes = [sweep_of(text, MAX_JOBS + 1) for text in swept]
    sweep = _sweep(invocation, axes, terminal.quiet)
    with inherited({STORAGE_VARIABLE: json.dumps(storage)}):
        outputs = _checked_outputs(sweep.jobs)
        if elsewhere := uses_submitit(for_hydra):
            terminal.note(f"Waiting for {counted(len(outputs), 'job')}; simho show has their news")
        returned = launch_jobs(sweep, len(outputs), for_hydra)

    outcomes = [outcome for outcome, _ in returned]
    for label, (_, lines) in zip(sweep.labels, returned, strict=True):
        if elsewhere and lines:
            replace(terminal, label=label).say(*lines)
    for path in set(outputs):
        pairs = zip(outputs, outcomes, strict=True)
        results = [result for own, result in pairs if own == path and isinstance(result, Result)]
        write_output(path, results if outputs.count(path) > 1 else next(iter(results), None))
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            raise outcome
    return [outcome for outcome in outcomes if isinstance(outcome, Result)]


def _sweep(invocation: Invocation, axes: list[list[str]], quiet: bool) -> Sweep:
    combinations = list(itertools.islice(itertools.product(*axes), MAX_JOBS + 1))
    if not 0 < len(combinations) <= MAX_JOBS:
        raise InputError(f"a multirun takes 1 to {MAX_JOBS:,} jobs")
    settings = ([text for text in texts if _topic(text) != WORKER_KEY] for texts in combinations)
    jobs = [replace(invocation, overrides=texts, multirun=False) for texts in settings]
    labels = [
        " ".join(text for text, axis in zip(texts, axes, strict=True) if len(axis) > 1)
        for texts in combinations
    ]
    return Sweep(jobs, labels, quiet)


def _checked_outputs(jobs: list[Invocation]) -> list[Path | None]:
    """Prepares every job, so that a mistake in the last one costs no budget either."""
    outputs = {}
    for key, job in {tuple(job.overrides): job for job in jobs}.items():
        prepare(config := _with_storage(job).config())
        outputs[key] = None if config.declared("own_output") else output_path(config)
    return [outputs[tuple(job.overrides)] for job in jobs]


def _topic(override: str) -> str:
    return re.split(r"[./=@]", override.lstrip("+~"), maxsplit=1)[0]


def _with_storage(job: Invocation) -> Invocation:
    if STORAGE_VARIABLE not in os.environ:
        raise InputError(f"the job did not inherit {STORAGE_VARIABLE}: let Slurm export it")
    return replace(job, overrides=[*job.overrides, *json.loads(os.environ[STORAGE_VARIABLE])])
