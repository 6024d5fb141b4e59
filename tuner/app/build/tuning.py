"""The job of `tune`."""

import shlex
from functools import partial

from simho_metaheuristics.adapters.dependencies.collector import collecting
from simho_metaheuristics.core.errors import InputError
from tuner.app.build.isolating import with_isolated_target
from tuner.app.build.jobs import Job
from tuner.app.build.strategies import load_strategy
from tuner.app.build.studies import StudyJob
from tuner.app.config.keys import Config
from tuner.app.words.answers import parameter_lines
from tuner.app.words.terminal import Terminal, number
from tuner.app.words.tuning import tune_lines
from tuner.core.results import Fields, Result, TuneResult
from tuner.core.trees import merged
from tuner.goals.tune import check
from tuner.goals.tune.goal import Tune
from tuner.goals.tune.own import is_function, load_own
from tuner.goals.tune.policy import tune_goal
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.tunable import Tunable
from tuner.runtime.isolation import contained
from tuner.selectors.racing.guided import predictor

IN_A_SCENARIO = (
    *("target", "problem", "heuristic", "attempt", "space", "forbidden", "program", "maximize"),
    *("objectives", "instances", "test_instances", "initial"),
)


def tune_or_check(spec: TuneSpec, config: Config) -> Job:
    goal, job = tune_job(spec, config)

    def run(terminal: Terminal) -> Result:
        for note in goal.tunable.notes:
            terminal.note(note)
        return _check(goal, terminal) if spec.check else job(terminal)

    return run


@collecting()
def tune_job(spec: TuneSpec, config: Config) -> tuple[Tune, StudyJob[TuneResult]]:
    tunable = with_isolated_target(_tunable(spec, config), spec, config)
    if tunable.race:
        config.given = merged({"strategy": {"selectors": {"race": tunable.race}}}, config.given)
    strategy = load_strategy(config, "repeats" if spec.repeats else None)
    goal = tune_goal(spec, tunable, strategy.build(), predictor)
    strategy.check(scope := goal.scope)
    settings = {
        "strategy": strategy.settings,
        "repeats": goal.repeats,
        "seed": scope.seed,
        "initial": [list(configuration) for configuration in tunable.initial] or None,
        "deterministic": scope.tasks.deterministic or None,
        "aggregate": scope.aggregate,
        "runtime": tunable.runtime and vars(tunable.runtime),
    }
    return goal, StudyJob(
        spec=spec,
        config=config,
        goal=goal,
        settings=tunable.settings | settings,
        problem=tunable.problem,
        strategy=strategy.label,
        processes=spec.workers or tunable.workers,
        explain=partial(tune_lines, optimum=tunable.optimum),
    )


def _tunable(spec: TuneSpec, config: Config) -> Tunable:
    """The one place that tells the kinds of target apart. Each imports what it alone needs."""
    refuse = partial(config.refuse, spec=spec)
    if spec.irace is not None:
        from tuner.goals.tune.irace import load_irace

        refuse(IN_A_SCENARIO, "with irace=; change a key of the scenario with scenario.KEY=VALUE")
        return load_irace(spec, races=config.choices.get("strategy") in ("irace", "frace"))
    if spec.target is not None:
        refuse(("problem", "heuristic", "attempt", "scenario"), "with a target of your own")
        for key, value in config.all_given(spec).get("program", {}).items():
            if is_function(spec.target) and key != "timeout" and value is not None:
                raise InputError(f"program.{key} would have no effect with a function as target")
        return load_own(spec)
    from tuner.app.build.heuristic_target import load_heuristic_target

    unused = "space", "forbidden", "program", "runtime", "maximize", "objectives", "scenario"
    refuse(unused, "without target=; a heuristic's ranges are heuristic.NAME.space.P")
    return load_heuristic_target(spec, config)


def _check(goal: Tune, terminal: Terminal) -> Result:
    """The default on the first task. No study is touched."""
    counts, request, target = (
        check.counts(goal.scope),
        check.first_request(goal),
        goal.tunable.target,
    )
    command = shlex.join(target.arguments(request)) or None
    terminal.say(
        "Read " + ", ".join(f"{name.replace('_', ' ')}: {n:,}" for name, n in counts.items()),
        "Running the default once:",
        *([f"  {command}"] if command else parameter_lines(request.params)),
    )
    with contained():
        cost = check.cost(goal, request)
    terminal.say(f"Cost: {number(cost)}")
    notes = list(goal.tunable.notes)
    return Fields(counts, cost=cost, params=request.params, command=command, notes=notes)
