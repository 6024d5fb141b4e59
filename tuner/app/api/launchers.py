"""Starting jobs with one of Hydra's launchers: in turn, by joblib, or on Slurm by submitit."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from hydra import initialize_config_dir
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from omegaconf import DictConfig

from simho_metaheuristics.core.errors import InputError
from tuner.core.protocols import NothingSucceededError
from tuner.core.trees import CONF

T = TypeVar("T")


def uses_submitit(overrides: Sequence[str]) -> bool:
    return any(text.partition("=")[2].startswith("submitit_") for text in overrides)


def launch_jobs(job: Callable[[int, Path], T], count: int, overrides: Sequence[str]) -> list[T]:
    """Calls `job` with each index and a folder of its own.

    Hydra is told only the index, so it logs no password and reads no user's text.
    """
    task = _Task(job, uses_submitit(overrides))
    try:
        with initialize_config_dir(str(CONF / "sweep"), version_base=None):
            hydra = GlobalHydra.instance().hydra
            assert hydra is not None
            sweep = [*overrides, f"job=range({count})"]
            batches = hydra.multirun("sweep", task, sweep, with_log_configuration=False)
    except HydraException as error:
        missing = task.submitted and "Could not find 'hydra/launcher/submitit" in str(error)
        advice = "\nFor submitit, install simho-tuner with the extra [slurm]" * missing
        raise InputError(str(error).split("\n\nConfig search path")[0] + advice) from None
    except RuntimeError as error:
        cause = str(error).strip().partition("\n")[0]
        if task.submitted and '"srun"' in cause:
            raise InputError(f"hydra/launcher=submitit_slurm: {cause}") from None
        if not type(error).__module__.startswith(("submitit", "joblib")):
            raise
        advice = "The same command continues from what has been saved."
        raise NothingSucceededError(f"a job did not finish: {cause}\n{advice}") from None
    finally:
        _end_joblibs_processes()
    return [returned.return_value for batch in batches for returned in batch]


@contextmanager
def inherited(variables: Mapping[str, str]) -> Iterator[None]:
    """The way to hand a secret to jobs: submitit writes everything else to files."""
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)


@dataclass(frozen=True)
class _Task:
    job: Callable[[int, Path], Any]
    submitted: bool

    def __call__(self, config: DictConfig) -> Any:
        arguments = config.job, Path(HydraConfig.get().runtime.output_dir)
        if not self.submitted:
            return self.job(*arguments)
        with _saving_before_requeue():
            return self.job(*arguments)


@contextmanager
def _saving_before_requeue() -> Iterator[None]:
    """On Slurm's warning, submitit's handler would raise in the middle of the user's objective."""
    caught = []

    def interrupt(*arguments: Any) -> None:
        caught.append(arguments)
        signal.raise_signal(signal.SIGINT)

    theirs = signal.signal(signal.SIGUSR2, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGUSR2, theirs)
        if caught and callable(theirs):
            theirs(*caught[0])


def _end_joblibs_processes() -> None:
    """They would serve the next sweep, with this one's variables and working folder."""
    if "hydra_plugins.hydra_joblib_launcher._core" in sys.modules:
        from joblib.externals.loky import get_reusable_executor

        get_reusable_executor(reuse=True).shutdown(kill_workers=True)
