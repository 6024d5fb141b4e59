"""Turning `_target_` nodes into objects, with their keys checked against the signature.

Unlike Hydra's own `instantiate`, this names the key of a bad value, and never reads
`${...}` in a user's text.
"""

import inspect
import pkgutil
import typing
import warnings
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import cache, partial
from typing import Any

from simho_metaheuristics.adapters.dependencies.collector import current
from simho_metaheuristics.adapters.dependencies.contents import content_of
from simho_metaheuristics.adapters.dependencies.digests import collect_files, source_digest
from simho_metaheuristics.adapters.dependencies.loading import noting_reads
from simho_metaheuristics.adapters.functions import load_function
from simho_metaheuristics.core.errors import InputError, SettingError, unknown
from tuner.core.conversion import convert

PACKAGED = ("tuner.", "simho_metaheuristics.", "optuna.")


def instantiate(node: Any, key: str) -> Any:
    """Inner nodes first. `_partial_: true` gives a factory; `about` is for readers."""
    if isinstance(node, list):
        return [instantiate(item, f"{key}.{index}") for index, item in enumerate(node)]
    if not isinstance(node, Mapping):
        return node
    if "_target_" not in node:
        return {name: instantiate(item, f"{key}.{name}") for name, item in node.items()}
    key = node.get("_key_", key)
    arguments = {
        name: instantiate(item, f"{key}.{name}")
        for name, item in node.items()
        if name not in ("_target_", "_partial_", "_key_", "about")
    }
    factory = partial(call, resolve(node["_target_"], key), key, **arguments)
    return factory if node.get("_partial_") else factory()


def resolve(target: Any, key: str) -> Callable[..., Any]:
    """A dotted name, which may also lie in the working folder, or `file.py:name`."""
    if callable(target):
        if _is_own(target):
            collect_files(content_of(target, only_code=True))
        return target
    if isinstance(target, str) and not target.startswith(PACKAGED):
        module, _, name = target.rpartition(":" if ":" in target else ".")
        return load_function(f"{module}:{name}", f"{key}._target_").call
    try:
        return pkgutil.resolve_name(target)
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise SettingError(f"{key}._target_", target, f"an importable name ({error})") from None


def own_source(target: Callable[..., Any]) -> str | None:
    """The digest of the file that a target of the user's own comes from."""
    return source_digest(inspect.getmodule(target)) if _is_own(target) else None


def _is_own(target: Callable[..., Any]) -> bool:
    return not (getattr(target, "__module__", None) or "").startswith(PACKAGED)


def call(target: Callable[..., Any], key: str, /, **arguments: Any) -> Any:
    kinds, required, takes_any = _signature(target)
    if not takes_any:
        for name in arguments.keys() - kinds.keys():
            raise unknown("key", name, kinds, prefix=f"{key}.")
    for name in required - arguments.keys():
        raise InputError(f"{key}.{name} is missing")
    converted = {n: convert(v, kinds.get(n, Any), f"{key}.{n}") for n, v in arguments.items()}
    if getattr(target, "__module__", "").startswith("optuna"):
        return _call_optuna(target, key, converted)
    try:
        with noting_reads(current()) if _is_own(target) else nullcontext():
            return target(**converted)
    except SettingError as error:
        raise error.under(key) from None


@cache
def _signature(target: Callable[..., Any]) -> tuple[dict[str, Any], set[str], bool]:
    parameters = inspect.signature(target).parameters.values()
    try:
        hints = typing.get_type_hints(target.__init__ if inspect.isclass(target) else target)
    except (NameError, TypeError):  # names that the library imports for type checkers only
        hints = {}
    named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    return (
        {p.name: hints.get(p.name, Any) for p in named},
        {p.name for p in named if p.default is p.empty},
        any(p.kind == p.VAR_KEYWORD for p in parameters),
    )


def _call_optuna(target: Callable[..., Any], key: str, arguments: dict[str, Any]) -> Any:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* is experimental")
            return target(**arguments)
    except (ValueError, TypeError) as error:
        raise InputError(f"{key}: {error}") from None
