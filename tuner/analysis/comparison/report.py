"""A comparison in words and tables."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tuner.analysis.comparison import charts
from tuner.analysis.comparison.contests import Comparison
from tuner.analysis.report.page import (
    Block,
    Page,
    Section,
    Strong,
    Table,
    listed,
    shown,
    value_axis,
)
from tuner.core.wording import counted
from tuner.stats.rank_tests import runs_needed

PAPER_WARNING = (
    "protocol=paper gives Kruskal-Wallis and Conover-Iman the points of each method's mean curve "
    "as its sample. These are not independent: each point repeats or improves on the one before, "
    "and the spread between runs is averaged away. So those p-values overstate significance, and "
    "shrink as calls are added. The answer and the rank-sum tests use the independent runs."
)
FORMATS = {"targets": ".1%", "mean rank": ".2f", "A12": ".2f"}
FORMATS |= dict.fromkeys(("H", "effect", "Conover t"), ".3f")
FORMATS |= dict.fromkeys(("p", "Conover p", "rank-sum p"), ".4g")
FIGURES = {
    "runs": "runs",
    "auc": "AUC",
    "best": "best",
    "mean_final": "mean final",
    "median_final": "median",
    "sd_final": "SD",
    "targets_reached": "targets",
}


def comparison_page(comparison: Comparison, title: str, repeat: Sequence[Block] = ()) -> Page:
    single, sizes = len(comparison.contests) == 1, _sizes(comparison)
    mean, curves = charts.mean_convergence(comparison), charts.convergence(comparison)
    diagram, targets = (
        charts.critical_difference(comparison),
        charts.targets(comparison),
    )
    opening = curves if single else mean or targets
    facts = [
        ("Ranks first", comparison.ranking[0]),
        ("Methods", shown(len(comparison.methods))),
        ("Instances", shown(len(comparison.contests))),
        ("Runs of each", " to ".join(map(shown, sorted({min(sizes), max(sizes)})))),
        (f"Budget, in {comparison.runs.unit}", shown(comparison.last)),
    ]
    sections: dict[str, Sequence[Block | None]] = {
        "Convergence": [chart for chart in (curves, targets) if chart is not opening],
        "Final values": [charts.final_values(comparison), None if single else results(comparison)],
        "By budget": []
        if too_few_runs(comparison)
        else [charts.best_by_budget(comparison), by_budget(comparison)],
        "Significance": [friedman(comparison), diagram, kruskal(comparison), pairs(comparison)],
        "To repeat it": repeat,
    }
    lead = [results(comparison) if single else overall(comparison), *notes(comparison), opening]
    parts = [Section(name, _present(blocks)) for name, blocks in sections.items()]
    return Page(title, answer(comparison), facts, _present(lead), parts)


def answer(comparison: Comparison) -> str:
    (leader, *others), contests = comparison.ranking, comparison.contests.values()
    if not any(np.isfinite(finals).any() for contest in contests for finals in contest.finals):
        return "No run has a result, so there is nothing to compare."
    if not others:
        return f"There is one method only, {leader}, so there is nothing to test."
    if not any(len(contest.methods) > 1 for contest in contests):
        return "No two methods ran on the same instance, so there is nothing to test."
    if all(np.unique(np.concatenate(contest.finals)).size == 1 for contest in contests):
        return "All methods end with the same result."
    wins = [beaten for contest in contests if (beaten := contest.beats(leader))]
    if len(contests) == 1:
        if not wins:
            return f"{leader} ranks first, but its lead is not significant."
        if len(wins[0]) == len(others):
            return f"{leader} is best: significantly better than {_some(others)}."
        rest = [method for method in others if method not in wins[0]]
        return (
            f"{leader} ranks first: significantly better than {_some(wins[0])}, but not "
            f"{_some(rest)}."
        )
    opening = f"{leader} ranks first over {len(contests):,} instances"
    if beaten := _behind(comparison):
        return f"{opening}, significantly ahead of {_some(beaten)}."
    if wins:
        return (
            f"{opening}. It beats a rival significantly on {len(wins):,} of them, but not overall."
        )
    return f"{opening}, but its lead is not significant."


def notes(comparison: Comparison) -> list[str]:
    found, runs, protocol = [*comparison.runs.notes], comparison.runs, comparison.protocol
    contests = comparison.contests.values()
    if protocol.on_curve_points:
        found.append(PAPER_WARNING)
    if few := too_few_runs(comparison):
        found.append(few)
    if failed := sum(int(np.isinf(finals).sum()) for c in contests for finals in c.finals):
        found.append(
            f"Runs without a result rank last, and leave their method no mean: {failed:,}."
        )
    early = {
        method: None
        for contest in contests
        for method, curves in contest.curves.items()
        if (ends := [curve.calls[-1] for curve in curves if len(curve.calls)])
        and max(ends) < 0.9 * contest.grid[-1]
    }
    if early:
        found.append(
            f"The runs of {_some([*early])} end before the others and keep their last value; "
            "last_call=N cuts all at one budget."
        )
    if gaps := len(contests) - len(comparison.shared):
        found.append(f"Instances that lack a method are left out of the mean ranks: {gaps:,}.")
    return found + ["Larger values are better."] * runs.maximize


def too_few_runs(comparison: Comparison) -> str | None:
    methods, most = len(comparison.methods), max(_sizes(comparison))
    if most >= (needed := runs_needed(methods, comparison.protocol.alpha)):
        return None
    return (
        f"With {counted(most, 'run')} each, no rank-sum test can be significant: {methods} methods "
        f"need at least {needed} runs."
    )


def overall(comparison: Comparison) -> Table:
    summary, relative = comparison.summary, comparison.runs.value.lower() == "rpd"
    shared = [
        i["methods"] for i in summary["instances"].values() if [*i["methods"]] == comparison.methods
    ]
    keys = [*(("auc", "best", "mean_final") if relative else ()), "targets_reached"]
    rows = [
        [
            method,
            summary["friedman"] and summary["friedman"]["ranks"][method],
            summary["statistically_best"][method],
            *(float(np.mean([i[method][key] for i in shared])) if shared else None for key in keys),
        ]
        for method in comparison.ranking
    ]
    header = ["method", "mean rank", "statistically best on", *(FIGURES[key] for key in keys)]
    caption = (
        "Means over the instances. A method is statistically best on an instance if no other "
        "beats it there by the rank-sum test with Holm's correction, at "
        f"{comparison.protocol.alpha:g}."
    )
    return Table("methods", caption, header, rows, FORMATS)


def results(comparison: Comparison) -> Table:
    rows, runs = [], comparison.runs
    for name, instance in comparison.summary["instances"].items():
        order = comparison.ranking if len(comparison.contests) == 1 else instance["methods"]
        for method, figures in ((method, instance["methods"][method]) for method in order):
            marked = figures["statistically_best"] and len(comparison.contests[name].best) < len(
                instance["methods"]
            )
            rows.append(
                [name, Strong(method) if marked else method, *(figures[key] for key in FIGURES)]
            )
    caption = (
        f"The {value_axis(runs.value, False).label} at the end of the runs, the area under their "
        f"mean curve ({runs.unit} {shown(comparison.first)} to {shown(comparison.last)}), and the "
        "share of targets reached. Where methods differ significantly, the statistically best are "
        "marked."
    )
    return Table("results", caption, ["instance", "method", *FIGURES.values()], rows, FORMATS)


def by_budget(comparison: Comparison) -> Table | None:
    rows = [
        [entry["budget"], *_largest_marked([*entry["statistically_best"].values()])]
        for entry in comparison.summary["budgets"]
    ]
    caption = (
        f"On how many of {counted(len(comparison.contests), 'instance')} each method is "
        "statistically best."
    )
    header = [comparison.runs.unit, *comparison.methods]
    return Table("best_by_budget", caption, header, rows) if rows else None


def friedman(comparison: Comparison) -> str | None:
    test = comparison.friedman
    return (
        None
        if test is None
        else (
            f"Friedman's test on the mean final values of {len(comparison.shared):,} instances: "
            f"statistic {test.statistic:.3f}, p = {test.p:.3g}."
        )
    )


def kruskal(comparison: Comparison) -> Table | None:
    rows = [
        [name, test.h, _p(test.p, comparison), test.effect]
        for name, contest in comparison.contests.items()
        if (test := contest.kruskal)
    ]
    sample = "points of the mean curves" if comparison.protocol.on_curve_points else "final values"
    caption = (
        f"Kruskal-Wallis on the {sample}. The effect is epsilon squared: the share of the ranks' "
        "variance that lies between the methods."
    )
    return (
        Table("kruskal", caption, ["instance", "H", "p", "effect"], rows, FORMATS) if rows else None
    )


def pairs(comparison: Comparison) -> Table | None:
    rows = [
        [
            *(name, pair["first"], pair["second"]),
            pair["conover_t"],
            *(_p(pair[key], comparison) for key in ("conover_p", "rank_sum_p")),
            pair["a12"],
        ]
        for name, instance in comparison.summary["instances"].items()
        for pair in instance["pairs"]
    ]
    header = ["instance", "first", "second", "Conover t", "Conover p", "rank-sum p", "A12"]
    caption = (
        "Conover-Iman with Bonferroni's correction, where a positive t means that the first has "
        "the larger values; the rank-sum test with Holm's; and Vargha and Delaney's A12, the "
        "chance that a run of the first beats one of the second. Significant p-values are marked."
    )
    return Table("pairs", caption, header, rows, FORMATS) if rows else None


def _behind(comparison: Comparison) -> list[str]:
    """Those that Friedman's and Nemenyi's tests put behind the first."""
    test = comparison.friedman
    if not test or test.p >= comparison.protocol.alpha:
        return []
    behind = dict(zip(comparison.methods, test.ranks - test.ranks.min(), strict=True))
    return [
        method
        for method in comparison.ranking
        if behind[method] > test.critical_difference(comparison.protocol.alpha)
    ]


def _p(p: float | None, comparison: Comparison) -> Any:
    return Strong(p) if p is not None and p < comparison.protocol.alpha else p


def _largest_marked(counts: Sequence[int]) -> list[Any]:
    return [Strong(n) if n == max(counts) > min(counts) else n for n in counts]


def _sizes(comparison: Comparison) -> list[int]:
    return [len(finals) for contest in comparison.contests.values() for finals in contest.finals]


def _some(names: Sequence[str]) -> str:
    return listed(names if len(names) < 6 else [*names[:4], f"{len(names) - 4} more"])


def _present(blocks: Iterable[Block | None]) -> list[Block]:
    return [block for block in blocks if block is not None]
