"""`simho solve`."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.errors import SettingError, require
from tuner.app.api.launch import output_path
from tuner.app.build.problems import LoadedProblem
from tuner.app.build.strategies import LoadedStrategy, load_strategy
from tuner.app.build.studies import StudyJob, read_budget
from tuner.app.build.subject import Subject
from tuner.app.config.catalog import merged
from tuner.app.config.keys import Config
from tuner.app.words import answers
from tuner.core.draft import UNLIMITED
from tuner.core.result import Result
from tuner.core.scope import Scope
from tuner.goals.solve.cache import Memo
from tuner.goals.solve.goal import Solve, first_report
from tuner.goals.solve.noisy import NoisySolve, search_budget

USUAL_BUDGET = {"evaluations": 10_000}


def prepare(config: Config) -> StudyJob:
    if config.get("maximize", bool):
        config.given = merged(config.given, {"problem": {"maximize": True}})
    noisy = config.get("noisy", bool)
    subject = Subject.load(config, in_parallel=True, noisy=noisy)
    advice = None
    if path := config.get("selector", Path | None):
        from tuner.algorithm_selection.advice import Advice

        advice, subject = Advice.load(path, subject)
    loaded, problem, strategy = subject.loaded, subject.problem, load_strategy(config)
    _check_pruner(strategy, loaded)
    goal, tour = _goal(subject, strategy, noisy), _tour_path(config, problem)

    def present(answer: dict[str, Any]) -> dict[str, Any]:
        answer = answers.negated(answer, "cost") if loaded.maximize else answer
        if tour:
            from simho_metaheuristics.problems.tsp.tsplib import format_tour

            tour.write_text(format_tour(problem.name, answer["solution"], answer["cost"]), "utf-8")
        return answer | {"rpd": answers.rpd(answer["cost"], subject.optimum)}

    def explain(result: Result) -> list[str]:
        word = "value" if loaded.maximize else "cost"
        heading = f"Mean {word} of {result.samples:,} evaluations" if noisy else f"Best {word}"
        return [
            f"{heading}: {answers.with_gap(result.cost, subject.optimum)}",
            *answers.interval_lines(result),
            f"Solution: {answers.solution_text(result.solution)}",
            *answers.caveat_lines(result),
            *([f"Tour written to {tour}"] if tour else []),
            f"Found by {result.heuristic} in attempt {result.attempt}" + ":" * bool(result.params),
            *answers.parameter_lines(result.params),
            "To run that configuration on other seeds:",
            "  " + answers.run_command(config, loaded.kind, result.heuristic, result.params),
        ]

    settings = {"noisy": noisy or None, "selector": advice and advice.digest}
    advised = advice.applied_to(goal) if advice else goal
    job = subject.job(advised, strategy, present, explain, **settings)
    # Attempts that run side by side in a small space would pay for the same points.
    small = goal.memo and goal.memo.total <= 4 * (goal.budget.units or 100)
    return replace(job, loops=1) if small else job


def _goal(subject: Subject, strategy: LoadedStrategy, noisy: bool) -> Solve:
    problem, heuristics = subject.problem, subject.heuristics
    can_repeat = not noisy or "dynamic_tsp" not in problem.traits
    require(can_repeat, "noisy", noisy, "false on the dynamic TSP; simho tune averages over seeds")
    usual = subject.loaded.usual.get("solve", USUAL_BUDGET)
    budget = read_budget(subject.config, "evaluations", usual)
    scope = Scope(heuristics, problem, search_budget(budget) if noisy else budget, subject.seed)
    strategy.check(scope)
    goal = Solve(scope, strategy.build(), subject.evaluations)
    if strategy.pruner:
        stops = [goal.default_stop(name, spec.space.default) for name, spec in heuristics.items()]
        step = first_report(min(stop or UNLIMITED for stop in stops))
        goal = replace(goal, strategy=strategy.build(step))
    if noisy:
        return NoisySolve(scope, goal.strategy, subject.evaluations, whole=budget)
    if "blackbox" not in problem.traits:
        return goal
    memo = Memo(problem.domain, budget.units)
    continuous = isinstance(problem.domain, Box) and memo.total == math.inf
    return goal if continuous else replace(goal, memo=memo)


def _check_pruner(strategy: LoadedStrategy, loaded: LoadedProblem) -> None:
    name = strategy.pruner_name
    require(name != "wilcoxon", "pruner", name, "another one: it compares seeds, in simho tune")
    if strategy.pruner and "dynamic_tsp" in loaded.problem.traits:
        reason = "a run cut before the first change says nothing. simho tune prunes over seeds"
        raise SettingError("pruner", name, f"none on the dynamic TSP: {reason}")


def _tour_path(config: Config, problem: Any) -> Path | None:
    tour = output_path(config, "tour")
    is_tsp = problem.traits & {"tsp", "dynamic_tsp"}
    require(tour is None or is_tsp, "tour", str(tour), "no value, as the problem is no TSP")
    return tour
