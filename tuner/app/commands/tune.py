"""`simho tune`."""

import shlex
from dataclasses import dataclass
from typing import Any

from simho_metaheuristics.core.errors import require
from tuner.app.build.strategies import load_strategy
from tuner.app.build.studies import StudyJob, read_budget, read_seed
from tuner.app.config.catalog import merged
from tuner.app.config.keys import Config
from tuner.app.words.answers import negated, parameter_lines, rpd
from tuner.app.words.terminal import Terminal, number
from tuner.app.words.tuning import summary
from tuner.core.protocols import NothingSucceededError
from tuner.core.result import Result
from tuner.core.scope import Budget
from tuner.core.tasks import Aggregate, Configuration, TaskOrder, TuningScope
from tuner.goals.tune.budget import Shares
from tuner.goals.tune.goal import Tune, judge_of
from tuner.goals.tune.suite import Request, RunFailedError
from tuner.goals.tune.tunable import OWN, Tunable
from tuner.selectors.racing.guided import predictor

USUAL_BUDGET = {"runs": 120}
REPEATS, MOST_REPEATS = 3, 8
MOST_RUNS_SET_ASIDE = 100_000


@dataclass(frozen=True)
class TuneJob:
    tunable: Tunable
    study: StudyJob
    goal: Tune
    check: bool

    def __call__(self, terminal: Terminal) -> Result:
        for note in self.tunable.notes:
            terminal.note(note)
        result = self._run_once(terminal) if self.check else self.study(terminal)
        return Result(result, notes=list(self.tunable.notes))

    def _run_once(self, terminal: Terminal) -> Result:
        """The default on the first task. No study is touched."""
        target, scope, runtime = self.tunable.target, self.goal.scope, self.tunable.runtime
        request = Request(*scope.starts[0], scope.tasks.task(0))
        request = request._replace(cap=runtime.cutoff) if runtime else request
        spaces = [spec.space for spec in scope.heuristics.values()]
        counts = {
            "parameters": sum(len(space.parameters) for space in spaces),
            "conditions": sum(p.when is not None for s in spaces for p in s.parameters.values()),
            "forbidden": sum(len(space.forbidden) for space in spaces),
            "instances": scope.tasks.instances,
            "test_instances": scope.tasks.test_instances,
        }
        command = shlex.join(target.arguments(request)) if hasattr(target, "arguments") else None
        terminal.say(
            "Read " + ", ".join(f"{name.replace('_', ' ')}: {n:,}" for name, n in counts.items()),
            "Running the default once:",
            *([f"  {command}"] if command else parameter_lines(request.params)),
        )
        try:
            cost = target.measure(request).value * (-1 if self.tunable.maximize else 1)
        except RunFailedError as error:
            raise NothingSucceededError(f"the check failed: {error}") from None
        if not abs(cost) < float("inf"):
            raise NothingSucceededError(f"the check failed: the cost is {cost}")
        terminal.say(f"Cost: {number(cost)}")
        return Result(counts, cost=cost, params=request.params, command=command)


def prepare(config: Config) -> TuneJob:
    tunable = _load(config)
    if usual := tunable.usual.get("strategy"):
        config.given["strategy"] = merged(usual, config.given.get("strategy", {}))
    loaded, scope = load_strategy(config), _scope(config, tunable)
    strategy, repeats = loaded.build(), config.positive("repeats")
    if judge_of(strategy):
        wanted = f"none: strategy={loaded.name} decides the runs of each configuration itself"
        require(repeats is None, "repeats", repeats, f"{wanted}; it belongs to strategy=optuna")
    else:
        usual_repeats = min(max(REPEATS, scope.tasks.instances), MOST_REPEATS)
        repeats = repeats or (MOST_REPEATS if strategy.pruner else usual_repeats)
        wanted = "at least 2: pruners stop between seeds"
        require(repeats > 1 or not strategy.pruner, "repeats", 1, wanted)
    validation = config.get("validation.runs", int | None)
    ablation = config.get("ablation.runs", int)
    for key, runs in {"validation.runs": validation, "ablation.runs": ablation}.items():
        require((runs or 0) <= MOST_RUNS_SET_ASIDE, key, runs, f"at most {MOST_RUNS_SET_ASIDE:,}")
    shares = Shares.plan(*_budget(config, tunable), validation, ablation, repeats, scope.tasks)
    parts = shares, predictor, repeats or 1, tunable.runtime, tunable.initial
    goal = Tune(tunable.target, scope, strategy, *parts)
    loaded.check(goal.scope)
    optimum, builtin = tunable.problem.get("optimum"), OWN not in scope.heuristics

    def present(answer: dict[str, Any]) -> dict[str, Any]:
        figures, steps = answer["validation"], answer["ablation"]
        if tunable.maximize:
            figures = negated(figures, "mean", "default_mean")
            steps = [negated(step, "mean") for step in steps]
        return answer | {
            "validation": figures | {"rpd": rpd(figures["mean"], optimum)},
            "ablation": steps,
            "command_line": tunable.usage(Configuration(answer["heuristic"], answer["params"])),
        }

    settings = tunable.settings | {
        "strategy": loaded.settings,
        "repeats": repeats,
        "seed": scope.seed,
        "initial": [list(configuration) for configuration in tunable.initial] or None,
        "deterministic": scope.tasks.deterministic or None,
        "aggregate": scope.aggregate,
        "runtime": tunable.runtime and vars(tunable.runtime),
    }
    chosen = "+".join(scope.heuristics) if builtin and len(scope.heuristics) <= 3 else ""
    name = (
        tunable.problem["kind"],
        tunable.problem["name"],
        chosen,
        loaded.label,
        f"seed{scope.seed}",
    )
    study = StudyJob(
        config,
        goal,
        settings,
        name,
        tunable.problem,
        tunable.maximize,
        present,
        lambda result: summary(result, optimum, builtin),
        loops=None if "workers" in config.given else tunable.usual.get("workers") or None,
    )
    return TuneJob(tunable, study, goal, config.get("check", bool))


def _load(config: Config) -> Tunable:
    """Each kind imports what it alone needs."""
    if config.get("irace") is not None:
        from tuner.goals.tune.irace import load_irace as load
    elif config.get("target") is not None:
        from tuner.goals.tune.own import load_own as load
    else:
        from tuner.app.build.heuristic_target import load_builtin as load
    return load(config)


def _scope(config: Config, tunable: Tunable) -> TuningScope:
    seed = read_seed(config) if "seed" in config.given else tunable.usual.get("seed", 0)
    deterministic = config.get("deterministic", bool) or tunable.deterministic
    train, test = tunable.instances
    tasks = TaskOrder(seed, len(train), len(test), deterministic, tunable.shuffle)
    defaults = [
        Configuration(name, spec.space.default) for name, spec in tunable.heuristics.items()
    ]
    aggregate = config.get("aggregate", Aggregate)
    return TuningScope(
        tunable.heuristics,
        seed=seed,
        distinct=True,
        tasks=tasks,
        starts=[tunable.default or defaults[0], *tunable.initial, *defaults[1:]],
        aggregate="mean" if tunable.runtime and aggregate == "auto" else aggregate,
    )


def _budget(config: Config, tunable: Tunable) -> tuple[Budget, float | None]:
    usual = tunable.usual.get("budget", {})
    usual = usual if any(usual.values()) else USUAL_BUDGET
    budget, own = read_budget(config, "runs", usual), any(config.get("budget").values())
    seconds = (
        config.positive("budget.target_seconds", float) if own else usual.get("target_seconds")
    )
    timed = seconds is None or hasattr(tunable.target, "arguments")
    require(timed, "budget.target_seconds", seconds, "none, unless the target is a program")
    if (evaluations := config.positive("budget.evaluations")) is not None:
        longest, key = tunable.longest_run, "budget.evaluations"
        require(longest, key, evaluations, "none for a target of your own: give budget.runs")
        assert longest
        require(evaluations >= longest, key, evaluations, f"at least one run's {longest:,}")
        budget = budget._replace(units=min(evaluations // longest, budget.units or evaluations))
    return budget, seconds
