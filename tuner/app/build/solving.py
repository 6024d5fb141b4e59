"""The jobs of `solve` and `run`."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from simho_metaheuristics.adapters.dependencies.collector import collecting
from simho_metaheuristics.core.costs import Failure
from simho_metaheuristics.core.errors import SettingError, require
from simho_metaheuristics.core.objectives import COST, Objectives
from simho_metaheuristics.problems.blackbox.problem import Blackbox
from tuner.app.build.heuristics import describe_heuristics, load_heuristics, source_of
from tuner.app.build.isolating import isolated, with_isolated_problem
from tuner.app.build.jobs import checked_path, write_file
from tuner.app.build.problems import LoadedProblem, load_problem
from tuner.app.build.strategies import LoadedStrategy, load_strategy
from tuner.app.build.studies import StudyJob
from tuner.app.config.keys import Config
from tuner.app.words.solving import run_lines, solve_lines
from tuner.core.results import RunResult, SolveResult
from tuner.core.spec import StudySpec
from tuner.core.trees import merged
from tuner.goals.solve.policy import run_goal, solve_goal, works_alone
from tuner.goals.solve.spec import RunSpec, SolveSpec
from tuner.runtime.evaluators import Evaluators


@collecting()
def solve_job(spec: SolveSpec, config: Config) -> StudyJob[SolveResult]:
    _pass_on_objectives(spec, config)
    loaded = _problem(spec, config, spec.noisy)
    heuristics, advice = load_heuristics(config, loaded), None
    if spec.selector:
        from tuner.app.build.selection.advice import load_advice

        advice, heuristics = load_advice(spec.selector, config, loaded, heuristics)
    loaded = with_isolated_problem(loaded, heuristics, spec, config)
    strategy = load_strategy(config, "attempt.evaluations" if spec.attempt_evaluations else None)
    _check_pruner(strategy, loaded)
    goal = solve_goal(spec, loaded.problem, heuristics, strategy.build, loaded.budget("solve"))
    strategy.check(goal.scope)
    tour = _tour_path(spec, loaded)

    def explain(result: SolveResult) -> list[str]:
        again = config.run_command(loaded.kind, result.heuristic, result.params)
        return solve_lines(result, goal.scope, tour, again)

    return StudyJob(
        spec=spec,
        config=config,
        goal=advice.applied_to(goal) if advice else goal,
        settings={
            "problem": loaded.settings,
            "heuristic": describe_heuristics(heuristics),
            "strategy": strategy.settings,
            "attempt": {"evaluations": spec.attempt_evaluations},
            "seed": goal.scope.seed,
            "noisy": spec.noisy or None,
            "selector": advice and advice.digest,
        },
        problem=loaded.describe(),
        strategy=strategy.label,
        processes=1 if works_alone(goal) else spec.workers or 1,
        explain=explain,
        deliver=partial(_write_tour, tour, loaded.problem.name),
    )


@collecting()
def run_job(spec: RunSpec, config: Config) -> StudyJob[RunResult]:
    loaded = _problem(spec, config, noisy=False)
    heuristics, chosen = load_heuristics(config, loaded), config.choices.get("heuristic")
    require(len(heuristics) == 1, "heuristic", chosen, f"one of {', '.join(heuristics)}")
    loaded = with_isolated_problem(loaded, heuristics, spec, config)
    (heuristic,) = heuristics.values()
    goal = run_goal(spec, loaded.problem, heuristic, loaded.run_length)
    described = {
        "params": heuristic.settings | heuristic.space.default,
        "code": source_of(heuristic),
    }
    return StudyJob(
        spec=spec,
        config=config,
        goal=goal,
        settings={
            "problem": loaded.settings,
            "heuristic": {heuristic.name: described},
            "attempt": {"evaluations": goal.attempt_evaluations},
            "seed": goal.scope.seed,
        },
        problem=loaded.describe(),
        strategy="",
        processes=spec.workers or 1,
        explain=partial(run_lines, scope=goal.scope, length=goal.attempt_evaluations),
    )


def _pass_on_objectives(spec: SolveSpec, config: Config) -> None:
    """They are keys of the problem, as it is the problem that negates its costs."""
    objectives = Objectives.parse(spec.objectives, spec.maximize)
    keys: dict[str, object] = {"maximize": True} if objectives.maximize else {}
    if objectives.name != COST:
        named = config.option("problem").name == "function"
        require(named, "objectives", spec.objectives, "the name cost, unless problem=function")
        keys["objectives"] = dict(objectives.directions)
    config.given = merged(config.given, {"problem": keys} if keys else {})


def _problem(spec: StudySpec, config: Config, noisy: bool) -> LoadedProblem:
    """One attempt on a black box may draw on all the workers."""
    loaded = load_problem(config.option("problem"))
    if not isinstance(problem := loaded.problem, Blackbox):
        return loaded
    evaluators, workers = None, spec.workers or 1
    if problem.in_python or workers > 1:
        here = replace(problem, evaluators=None)
        cost = isolated(here.cost, Failure, problem.timeout, spec, config)
        evaluators = Evaluators(cost) if cost else None
    return replace(loaded, problem=replace(problem, noisy=noisy, evaluators=evaluators))


def _check_pruner(strategy: LoadedStrategy, loaded: LoadedProblem) -> None:
    name = strategy.pruner_name
    require(name != "wilcoxon", "pruner", name, "another one: it compares seeds, in simho tune")
    if strategy.pruner and loaded.info.whole_runs:
        reason = "a run cut before the first change says nothing. simho tune prunes over seeds"
        raise SettingError("pruner", name, f"none on the dynamic TSP: {reason}")


def _tour_path(spec: SolveSpec, loaded: LoadedProblem) -> Path | None:
    tour, is_tsp = checked_path(spec.tour, "tour"), loaded.problem.traits & {"tsp", "dynamic_tsp"}
    require(tour is None or is_tsp, "tour", str(tour), "no value, as the problem is no TSP")
    return tour


def _write_tour(path: Path | None, name: str, result: SolveResult) -> None:
    if path:
        from simho_metaheuristics.problems.tsp.tsplib import format_tour

        write_file(path, format_tour(name, result.solution, result.cost))
