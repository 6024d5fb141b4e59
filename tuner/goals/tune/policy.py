"""From what was asked, and what is tuned, to the goal that does it."""

from collections.abc import Callable, Sequence

from simho_metaheuristics.core.errors import require
from tuner.core.history import History
from tuner.core.protocols import Strategy
from tuner.core.rows import Prior
from tuner.core.scope import Budget
from tuner.core.tasks import Configuration, TaskOrder, TuningScope
from tuner.goals.tune.ablation import Predict
from tuner.goals.tune.budget import Shares
from tuner.goals.tune.goal import Tune, judge_of
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.tunable import Tunable

USUAL_BUDGET = Budget(units=120)
REPEATS, MOST_REPEATS = 3, 8
MOST_RUNS_SET_ASIDE = 100_000


def tune_goal(
    spec: TuneSpec,
    tunable: Tunable,
    strategy: Strategy,
    predictor: Callable[[History], Predict],
    priors: Sequence[Prior] = (),
) -> Tune:
    scope = _scope(spec, tunable, priors)
    repeats, set_aside = _repeats(spec, strategy, scope), (spec.validation_runs, spec.ablation_runs)
    for key, runs in zip(("validation.runs", "ablation.runs"), set_aside, strict=True):
        require((runs or 0) <= MOST_RUNS_SET_ASIDE, key, runs, f"at most {MOST_RUNS_SET_ASIDE:,}")
    shares = Shares.plan(*_budget(spec, tunable), *set_aside, repeats, scope.tasks)
    return Tune(tunable, scope, strategy, shares, predictor, repeats)


def _scope(spec: TuneSpec, tunable: Tunable, priors: Sequence[Prior]) -> TuningScope:
    seed, instances = tunable.seed if spec.seed is None else spec.seed, tunable.instances
    deterministic = spec.deterministic or tunable.deterministic
    sizes = len(instances.train), len(instances.test)
    defaults = [Configuration(n, each.space.default) for n, each in tunable.heuristics.items()]
    return TuningScope(
        tunable.heuristics,
        seed=seed,
        distinct=True,
        objectives=tunable.objectives,
        priors=priors,
        tasks=TaskOrder(seed, *sizes, deterministic, tunable.shuffle),
        starts=[tunable.default or defaults[0], *tunable.initial, *defaults[1:]],
        aggregate="mean" if tunable.runtime and spec.aggregate == "auto" else spec.aggregate,
    )


def _repeats(spec: TuneSpec, strategy: Strategy, scope: TuningScope) -> int | None:
    """The runs of each configuration. None for a strategy that races."""
    if judge_of(strategy):
        wanted = "none, as a race decides the runs of each configuration itself"
        require(
            not spec.repeats, "repeats", spec.repeats, f"{wanted}; it belongs to strategy=optuna"
        )
        return None
    usual = MOST_REPEATS if strategy.pruner else max(REPEATS, scope.tasks.instances)
    repeats = spec.repeats or min(usual, MOST_REPEATS)
    wanted = "at least 2: pruners stop between seeds"
    require(repeats > 1 or not strategy.pruner, "repeats", repeats, wanted)
    return repeats


def _budget(spec: TuneSpec, tunable: Tunable) -> tuple[Budget, float | None]:
    """With the limit on the target's own time."""
    budget, seconds = Budget(spec.attempts, spec.runs, spec.seconds), spec.target_seconds
    if not spec.has_budget:
        budget, seconds = tunable.budget, tunable.target_seconds
        budget = budget if any(budget) or seconds else USUAL_BUDGET
    timed = seconds is None or tunable.target.is_program
    require(timed, "budget.target_seconds", seconds, "none, unless the target is a program")
    if (evaluations := spec.evaluations) is not None:
        longest, key = tunable.longest_run, "budget.evaluations"
        require(longest, key, evaluations, "none for a target of your own: give budget.runs")
        assert longest
        require(evaluations >= longest, key, evaluations, f"at least one run's {longest:,}")
        budget = budget._replace(units=min(evaluations // longest, budget.units or evaluations))
    return budget, seconds
