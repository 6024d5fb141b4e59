"""`simho run`."""

from typing import Any

from simho_metaheuristics.core.errors import require
from tuner.app.api.launch import Job
from tuner.app.build.heuristics import source_of
from tuner.app.build.subject import Subject
from tuner.app.config.keys import Config
from tuner.app.words import answers
from tuner.app.words.terminal import number
from tuner.core.protocols import Strategy
from tuner.core.result import Result
from tuner.core.scope import Budget, Scope
from tuner.goals.solve.goal import usual_length
from tuner.goals.solve.repeat import EachSeed, Repeat


def prepare(config: Config) -> Job:
    subject = Subject.load(config, in_parallel=True)
    problem, heuristics, maximize = subject.problem, subject.heuristics, subject.loaded.maximize
    chosen = config.choices.get("heuristic")
    require(len(heuristics) == 1, "heuristic", chosen, f"one of {', '.join(heuristics)}")
    (spec,) = heuristics.values()
    usual = subject.loaded.usual.get("run", {}).get("evaluations") or usual_length(problem)
    length = subject.evaluations or spec.length(spec.space.default, problem) or usual
    repeats = config.positive("repeats") or 1
    scope = Scope(heuristics, problem, Budget(attempts=repeats), subject.seed)

    def present(answer: dict[str, Any]) -> dict[str, Any]:
        if maximize:
            scores = [0 - score for score in answer["scores"]]
            answer = answers.negated(answer, "mean", "cost") | {"scores": scores}
        return answer | {"rpd": answers.rpd(answer["mean"], subject.optimum)}

    def explain(result: Result) -> list[str]:
        solution, infeasible = answers.solution_text(result.solution), result.infeasible_runs
        return [
            f"{spec.name} on {problem.name}, for up to {length:,} evaluations:",
            *answers.parameter_lines(result.params),
            f"Mean on {len(result.scores)} seeds: {answers.with_gap(result.mean, subject.optimum)}",
            *answers.interval_lines(result),
            *([f"  {infeasible} of them ended on an infeasible solution"] if infeasible else []),
            f"Scores: {answers.solution_text(result.scores)}",
            f"Best solution, of cost {number(result.cost)}: {solution}",
            *answers.caveat_lines(result),
        ]

    settings = {
        "heuristic": {
            spec.name: {"params": spec.settings | spec.space.default, "code": source_of(spec)}
        },
        "attempt": {"evaluations": length},
    }
    goal = Repeat(scope, Strategy([EachSeed(repeats)]), length)
    return subject.job(goal, None, present, explain, **settings)
