"""SIMHO Tuner: spend a budget on many attempts, each chosen from what earlier ones showed."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `simho --help` and workers start quickly.
_PUBLIC = {
    "solve": "tuner.app.api.solving",
    "tune": "tuner.app.api.tuning",
    "AskTell": "tuner.app.api.ask_tell",
    "features": "tuner.landscape.features",
    "launch": "tuner.app.api.launch",
    "read_problem": "tuner.app.build.problems",
    "read_space": "tuner.goals.tune.inputs",
    "Result": "tuner.core.result",
    "InputError": "simho_metaheuristics.core.errors",
    "SettingError": "simho_metaheuristics.core.errors",
    "NothingSucceededError": "tuner.core.protocols",
    "StorageError": "simho_storage.errors",
    "function_problem": "simho_metaheuristics.problems.blackbox.function",
    "Search": "simho_metaheuristics.core.search",
    "SearchRun": "simho_metaheuristics.core.search",
    "Box": "simho_metaheuristics.core.domains",
    "Permutation": "simho_metaheuristics.core.domains",
    "Bits": "simho_metaheuristics.core.domains",
    "Space": "simho_metaheuristics.core.space",
    "BatchedStorage": "simho_storage.batched",
    "QMCSampler": "tuner.samplers.designs",
    "GridSampler": "tuner.samplers.designs",
    "GPSampler": "tuner.samplers.surrogates",
    "ExtraTreesSampler": "tuner.samplers.surrogates",
    "RandomForestSampler": "tuner.samplers.surrogates",
    "GBRTSampler": "tuner.samplers.surrogates",
    "CmaEsSampler": "tuner.samplers.cmaes",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'tuner' has no attribute '{name}'")
    return getattr(import_module(_PUBLIC[name]), name)


def __dir__() -> list[str]:
    return __all__
