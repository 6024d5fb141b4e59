"""The paper "When to use which?": optimizers on BBOB, by budget and dimension."""

from dataclasses import replace
from itertools import product

from simho_metaheuristics.core.errors import require
from tuner.analysis.comparison import charts, report
from tuner.analysis.comparison.contests import Comparison, Protocol
from tuner.analysis.report.page import Page, Section, Table, listed, shown
from tuner.app.build.jobs import Job
from tuner.app.experiments.bench import Bench, Cell, chosen
from tuner.app.words.terminal import Terminal
from tuner.core.milestones import milestones
from tuner.core.results import Fields, Result
from tuner.core.trees import Tree

RUNNER_UP = 0.7
"""A method is recommended too if it is best on this share of the winner's functions."""


def prepare(
    bench: Bench,
    functions: list[int],
    dimensions: list[int],
    methods: list[str],
    runs: int,
    budgets: list[int],
    caps: dict[str, int],
    keys: Tree,
    variants: Tree,
) -> Job:
    for key, values in {
        "functions": functions,
        "dimensions": dimensions,
        "budgets": budgets,
    }.items():
        require(values and len(set(values)) == len(values), key, values, "different numbers")
    is_round = set(budgets) <= set(milestones(max(budgets)))
    require(is_round, "budgets", budgets, "1, 1.5, 2, 2.5, 3, 4, 5, 6, 7 or 8 times a power of ten")
    chosen("caps", [*caps, *variants], variants)
    picked, most = chosen("methods", methods, variants), max(budgets)

    def cell(dimension: int, function: int, method: str) -> Cell:
        problem = {"problem.dimension": dimension, "problem.function": function}
        spend = {"budget.evaluations": min(caps.get(method, most), most)}
        # A run ends only with the budget, or when it has converged.
        length = {"attempt.evaluations": 10**9}
        return Cell(
            f"f{function}", method, "solve", keys | problem | spend | length | picked[method]
        )

    plans = {
        dimension: bench.plan([cell(dimension, *pair) for pair in product(functions, picked)], runs)
        for dimension in dimensions
    }

    def experiment(terminal: Terminal) -> Result:
        comparisons = {}
        for dimension, plan in plans.items():
            results = bench.studies(plan, f"runs in {dimension} dimensions", terminal)
            protocol = Protocol(last_call=most, budgets=budgets)
            comparisons[dimension] = Comparison(bench.runs(plan, results, "regret"), protocol)
        capped = {m: cap for m, cap in caps.items() if m in picked and cap < most}
        page = _page(comparisons, capped, runs)
        repeat = Section("To repeat it", bench.repeat)
        bench.publish(replace(page, sections=[*page.sections, repeat]), terminal)
        return Fields(
            answer=page.answer, dimensions={str(d): c.summary for d, c in comparisons.items()}
        )

    return experiment


def _page(comparisons: dict[int, Comparison], caps: dict[str, int], runs: int) -> Page:
    advice = {dimension: _advice(comparison) for dimension, comparison in comparisons.items()}
    main = min(comparisons, key=lambda dimension: abs(dimension - 10))
    budgets, comparison = [*advice[main]], comparisons[main]
    table = Table(
        "table_2",
        "Table 2. What to try: the method that is statistically best on the most functions, and "
        f"those with at least {RUNNER_UP:.0%} of its count.",
        ["evaluations", *(f"{dimension} dimensions" for dimension in advice)],
        [[budget, *(" / ".join(own[budget]) for own in advice.values())] for budget in budgets],
    )
    counts = [
        replace(found, name=f"table_1_{d}d", caption=f"Table 1, in {d} dimensions. {found.caption}")
        for d, each in comparisons.items()
        if (found := report.by_budget(each))
    ]
    notes = [
        f"{method} stops at {cap:,} evaluations, and keeps its best."
        for method, cap in caps.items()
    ]
    ends = dict.fromkeys([budgets[0], budgets[-1]])
    winners = [f"{advice[main][budget][0]} at {budget:,} evaluations" for budget in ends]
    answer = f"In {main} dimensions, the method most often best is {listed(winners)}."
    if few := report.too_few_runs(comparison):
        answer = few
    facts = {
        "Methods": len(comparison.methods),
        "Functions": len(comparison.contests),
        "Runs of each": runs,
    }
    return Page(
        "When to use which?",
        answer,
        [(name, shown(count)) for name, count in facts.items()],
        [table, *counts, *([" ".join(notes)] if notes else [])],
        [_section(dimension, each) for dimension, each in comparisons.items()],
    )


def _advice(comparison: Comparison) -> dict[int, list[str]]:
    advice = {}
    for entry in comparison.summary["budgets"]:
        counts = entry["statistically_best"]
        order = sorted(comparison.ranking, key=lambda method: -counts[method])
        advice[entry["budget"]] = [m for m in order if counts[m] >= RUNNER_UP * counts[order[0]]]
    return advice


def _section(dimension: int, comparison: Comparison) -> Section:
    makers = charts.best_by_budget, charts.targets, charts.critical_difference, charts.convergence
    blocks = [*(make(comparison) for make in makers), report.results(comparison)]
    named = [replace(block, name=f"{block.name}_{dimension}d") for block in blocks if block]
    return Section(f"{dimension} dimensions", named)
