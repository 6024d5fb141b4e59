"""What `tune` is asked, apart from built-in problems and heuristics, and the strategy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from simho_metaheuristics.adapters.output.numerals import Decimal
from tuner.core.spec import Key, SearchSpec
from tuner.core.tasks import Aggregate


@dataclass(frozen=True, kw_only=True)
class TuneSpec(SearchSpec):
    """conf/command/tune.yaml explains the fields. Those that take many forms have own readers."""

    target: Any = None
    space: Any = None
    forbidden: Any = None
    initial: Any = None
    instances: Any = None
    test_instances: Any = None
    aggregate: Aggregate = "auto"
    deterministic: bool = False
    irace: Path | None = None
    scenario: Any = None
    check: bool = False

    repeats: Annotated[int | None, Key("repeats", positive=True)] = None
    runs: Annotated[int | None, Key("budget.runs", positive=True)] = None
    target_seconds: Annotated[float | None, Key("budget.target_seconds", positive=True)] = None
    validation_runs: Annotated[int | None, Key("validation.runs")] = None
    ablation_runs: Annotated[int, Key("ablation.runs")] = 0

    cutoff: Annotated[float | None, Key("runtime.cutoff")] = None
    penalty: Annotated[float | None, Key("runtime.penalty")] = None
    capping: Annotated[bool | None, Key("runtime.capping")] = None
    slack: Annotated[float | None, Key("runtime.slack")] = None

    cost: Annotated[Any, Key("program.cost")] = "auto"
    decimal: Annotated[Decimal, Key("program.decimal")] = None
    exit_codes: Annotated[Any, Key("program.exit_codes")] = (0,)
    timeout: Annotated[Any, Key("program.timeout")] = None
    memory: Annotated[Any, Key("program.memory")] = None
    switch: Annotated[Any, Key("program.switch")] = "--{name}={value}"
    directory: Annotated[Any, Key("program.directory")] = None

    @property
    def has_budget(self) -> bool:
        return any((self.attempts, self.runs, self.evaluations, self.seconds, self.target_seconds))

    @property
    def runtime(self) -> dict[str, Any]:
        """The keys that say that the cost is a run time, as far as they are given."""
        pairs = ((key.partition("."), value) for key, value in self.given().items())
        return {name: value for (group, _, name), value in pairs if group == "runtime"}
