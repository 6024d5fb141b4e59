"""SIMHO Tuner: spend a budget on many attempts, each chosen from what earlier ones showed."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from simho_metaheuristics.core.domains import Bits, Box, Permutation
    from simho_metaheuristics.core.errors import InputError, SettingError
    from simho_metaheuristics.core.info import ProblemInfo
    from simho_metaheuristics.core.objectives import Objectives
    from simho_metaheuristics.core.search import Search, SearchRun
    from simho_metaheuristics.core.space import Space
    from simho_metaheuristics.problems.blackbox.function import function_problem
    from simho_storage.batched.storage import BatchedStorage
    from simho_storage.errors import StorageError
    from tuner.app.api.ask_tell import AskTell, Question
    from tuner.app.api.launch import launch
    from tuner.app.api.reading import read_problem
    from tuner.app.api.solving import solve
    from tuner.app.api.tuning import tune
    from tuner.core.protocols import NothingSucceededError
    from tuner.core.results import Result, RunResult, SolveResult, TuneResult
    from tuner.goals.tune.inputs import read_space
    from tuner.landscape.features import features
    from tuner.samplers.cmaes import CmaEsSampler
    from tuner.samplers.designs import GridSampler, QMCSampler
    from tuner.samplers.surrogates import (
        ExtraTreesSampler,
        GBRTSampler,
        GPSampler,
        RandomForestSampler,
    )
else:
    # Imported on first use, so that `simho --help` and workers start quickly. Type checkers must
    # not see this, or they would take any misspelt name for one of these.
    _HOMES = {
        "simho_metaheuristics.core.domains": "Bits Box Permutation",
        "simho_metaheuristics.core.errors": "InputError SettingError",
        "simho_metaheuristics.core.info": "ProblemInfo",
        "simho_metaheuristics.core.objectives": "Objectives",
        "simho_metaheuristics.core.search": "Search SearchRun",
        "simho_metaheuristics.core.space": "Space",
        "simho_metaheuristics.problems.blackbox.function": "function_problem",
        "simho_storage.batched.storage": "BatchedStorage",
        "simho_storage.errors": "StorageError",
        "tuner.app.api.ask_tell": "AskTell Question",
        "tuner.app.api.launch": "launch",
        "tuner.app.api.reading": "read_problem",
        "tuner.app.api.solving": "solve",
        "tuner.app.api.tuning": "tune",
        "tuner.core.protocols": "NothingSucceededError",
        "tuner.core.results": "Result RunResult SolveResult TuneResult",
        "tuner.goals.tune.inputs": "read_space",
        "tuner.landscape.features": "features",
        "tuner.samplers.cmaes": "CmaEsSampler",
        "tuner.samplers.designs": "GridSampler QMCSampler",
        "tuner.samplers.surrogates": "ExtraTreesSampler GBRTSampler GPSampler RandomForestSampler",
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return vars(import_module(home))[name]
        raise AttributeError(f"module 'tuner' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "AskTell",
    "BatchedStorage",
    "Bits",
    "Box",
    "CmaEsSampler",
    "ExtraTreesSampler",
    "GBRTSampler",
    "GPSampler",
    "GridSampler",
    "InputError",
    "NothingSucceededError",
    "Objectives",
    "Permutation",
    "ProblemInfo",
    "QMCSampler",
    "Question",
    "RandomForestSampler",
    "Result",
    "RunResult",
    "Search",
    "SearchRun",
    "SettingError",
    "SolveResult",
    "Space",
    "StorageError",
    "TuneResult",
    "features",
    "function_problem",
    "launch",
    "read_problem",
    "read_space",
    "solve",
    "tune",
]
