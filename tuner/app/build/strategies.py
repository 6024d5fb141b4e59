"""The strategy that a configuration describes: a preset, or the user's own chain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from simho_metaheuristics.core.errors import InputError, SettingError, require, unknown
from tuner.app.config.instantiate import instantiate, own_source, resolve
from tuner.app.config.keys import Config
from tuner.app.config.references import is_whole, overlaid, resolved
from tuner.core.protocols import BaseSelector, Selector, Strategy
from tuner.core.scope import Scope
from tuner.core.trees import Tree
from tuner.runtime.fingerprint import CODE, class_name

if TYPE_CHECKING:
    from optuna.pruners import BasePruner

CHAIN = ("selectors", "pruner")
KEYS = ("about", "goals", "suits", "prefers", *CHAIN)
OWN = "custom"


@dataclass(frozen=True)
class LoadedStrategy:
    name: str
    label: str
    """For the name of the study."""
    chain: Mapping[str, Selector]
    """The selectors by name, in the order in which they decide."""
    pruner: "BasePruner | None"
    pruner_name: str
    settings: Tree
    """Its part of the fingerprint."""
    suits: Sequence[str] = ()
    """The traits of which a problem needs one; none for any problem."""

    @property
    def selectors(self) -> list[Selector]:
        return list(self.chain.values())

    def build(self, pruning_step: int = 1) -> Strategy:
        if self.pruner is None:
            return Strategy(self.selectors)
        from tuner.samplers.pruning import Pruning  # most strategies do without Optuna's import

        return Strategy(self.selectors, Pruning(self.pruner, pruning_step))

    def check(self, scope: Scope) -> None:
        if self.suits and scope.subject is not None and not scope.problem.traits & set(self.suits):
            wanted = f"one that suits this problem; {self.name} is for {' or '.join(self.suits)}"
            raise SettingError("strategy", self.name, wanted)
        for key, selector in self.chain.items():
            try:
                if isinstance(selector, BaseSelector):
                    selector.check(scope)
            except SettingError:
                raise
            except InputError as error:
                subject = (
                    f"strategy.selectors.{key}" if self.name == OWN else f"strategy={self.name}"
                )
                raise InputError(f"{subject} does not fit: {error}") from None


def load_strategy(config: Config, length: str | None = None) -> LoadedStrategy:
    """`length` is the key by which the user has set the length of attempts, if any."""
    name, preset = _preset(config, length)
    given = config.given.get("strategy", {})
    for key in (preset.keys() - set(KEYS)) | (given.keys() - {"about", *CHAIN}):
        raise unknown("key", key, CHAIN, prefix="strategy.")
    if config.command not in preset.get("goals", [config.command]):
        raise SettingError("strategy", name, f"one for simho {config.command}: see simho list")
    tree = overlaid(
        resolved({key: preset.get(key) for key in CHAIN}, config),
        resolved({key: given[key] for key in CHAIN if key in given}, config),
    )
    parts = tree["selectors"]
    require(isinstance(parts, Mapping), "strategy.selectors", parts, "named selectors")
    config.refuse_unused(f"with strategy={name}; it belongs to strategy=optuna")

    chain = _chain(parts, length)
    follows_key = given.get("pruner", preset.get("pruner")) == "${pruner}"
    pruner_name = config.option("pruner").name if follows_key else "none"
    label = [config.option("sampler").name, pruner_name] if name == "optuna" else [name]
    pruner = instantiate(tree["pruner"], "strategy.pruner")
    if pruner is not None:
        from optuna.pruners import BasePruner

        wanted = "a reference such as ${pruner:median}, or null"
        require(isinstance(pruner, BasePruner), "strategy.pruner", pruner, wanted)
    return LoadedStrategy(
        name=name,
        label="-".join(part for part in label if part != "none"),
        chain=chain,
        pruner=pruner,
        pruner_name=pruner_name,
        settings={"name": name, **_fingerprint(tree)}
        | ({"order": list(chain)} if len(chain) > 1 else {}),
        suits=preset.get("suits", ()),
    )


def preferred_heuristics(config: Config) -> list[str]:
    """Those that the preset was made for. Where any suits the problem, they are the default.

    One that chooses among heuristics prefers `all` to a problem's usual one.
    """
    prefers = _preset(config)[1].get("prefers", []) if "strategy" in config.values else []
    return config.catalog.names("heuristic") if "all" in prefers else list(prefers)


def _preset(config: Config, length: str | None = None) -> tuple[str, Tree]:
    """Whole selectors with no preset's name are a chain of their own."""
    parts = config.given.get("strategy", {}).get("selectors")
    whole = isinstance(parts, Mapping) and parts and all(map(is_whole, parts.values()))
    if whole and config.choices.get("strategy", OWN) == OWN:
        config.option("strategy")  # so that its keys count as used
        return OWN, {"pruner": "${pruner}"} if config.mentions("pruner") else {}
    its_keys = config.mentions("sampler"), config.mentions("pruner"), length == "repeats"
    implied = "optuna" if any(its_keys) else None
    name, own = config.option("strategy", implied).name, f"strategy/{config.command}"
    return name, config.catalog.load(own if name in config.catalog.names(own) else "strategy", name)


def _chain(parts: Tree, length: str | None) -> dict[str, Selector]:
    """In the order in which they decide. One that would have no effect is refused."""
    selectors = {}
    for key, part in parts.items():
        if part is not None:
            selectors[key] = instantiate(part, f"strategy.selectors.{key}")
            wanted = "a reference, a mapping with a _target_, or null"
            require(callable(selectors[key]), f"strategy.selectors.{key}", part, wanted)
    declared = {key: each for key, each in selectors.items() if isinstance(each, BaseSelector)}
    order = sorted(selectors, key=lambda key: not (key in declared and declared[key].leads))
    decided: dict[str, str] = {}
    for index, key in enumerate(order):
        decides = declared[key].decides if key in declared else ()
        taken = [component for component in decides if component in decided]
        if taken and (len(taken) == len(decides) or (index and declared[key].leads)):
            raise InputError(
                f"strategy.selectors.{key} would have no effect, as {decided[taken[-1]]} already "
                f"decides the {taken[-1]}; set one of the two to null"
            )
        decided = dict.fromkeys(decides, f"strategy.selectors.{key}") | decided
    if length and "stop" in decided:
        raise InputError(f"{length} would have no effect, as {decided['stop']} decides the stop")
    return {key: selectors[key] for key in order}


def _fingerprint(node: Any) -> Any:
    """A class counts by its name, and one of the user's own by its source too."""
    if not isinstance(node, Mapping):
        return node
    tree = {key: _fingerprint(item) for key, item in node.items()}
    if (target := node.get("_target_")) is None:
        return tree
    return tree | {"_target_": class_name(target), CODE: own_source(resolve(target, "strategy"))}
