"""What `simho solve` and `simho run` print."""

from pathlib import Path

from simho_metaheuristics.core.objectives import COST
from tuner.app.words.answers import interval_lines, parameter_lines, solution_text, with_gap
from tuner.app.words.terminal import number
from tuner.core.results import RunResult, SolveResult
from tuner.core.scope import Scope


def solve_lines(result: SolveResult, scope: Scope, tour: Path | None, again: str) -> list[str]:
    """`again` is the command that runs the configuration which found it."""
    objectives = scope.objectives
    word = "value" if objectives.maximize and objectives.name == COST else objectives.name
    noisy = result.samples is not None
    heading = f"Mean {word} of {result.samples:,} evaluations" if noisy else f"Best {word}"
    return [
        f"{heading}: {with_gap(result.cost, scope.info.optimum)}",
        *interval_lines(result),
        f"Solution: {solution_text(result.solution)}",
        *([f"Metrics: {solution_text(result.metrics)}"] if result.metrics else []),
        *_caveat_lines(result),
        *([f"Tour written to {tour}"] if tour else []),
        f"Found by {result.heuristic} in attempt {result.attempt}" + ":" * bool(result.params),
        *parameter_lines(result.params),
        "To run that configuration on other seeds:",
        f"  {again}",
    ]


def run_lines(result: RunResult, scope: Scope, length: int | None) -> list[str]:
    infeasible = result.infeasible_runs
    return [
        f"{result.heuristic} on {scope.problem.name}, for up to {length:,} evaluations:",
        *parameter_lines(result.params),
        f"Mean on {len(result.scores)} seeds: {with_gap(result.mean, scope.info.optimum)}",
        *interval_lines(result),
        *([f"  {infeasible} of them ended on an infeasible solution"] if infeasible else []),
        f"Scores: {solution_text(result.scores)}",
        f"Best solution, of cost {number(result.cost)}: {solution_text(result.solution)}",
        *_caveat_lines(result),
    ]


def _caveat_lines(result: SolveResult) -> list[str]:
    """What is wrong with the solution, or went wrong on the way to it."""
    lines = []
    if result.constraints is not None:
        verdict = "Feasible" if result.feasible else "NO FEASIBLE SOLUTION was found"
        lines.append(
            f"{verdict}. Constraints, to be at most 0: {solution_text(result.constraints)}"
        )
    if result.first_failure:
        lines.append("The first failure:")
        lines += [f"  {line}" for line in result.first_failure.splitlines()[-12:]]
    return lines
