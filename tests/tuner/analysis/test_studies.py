"""`simho compare` and `simho report` on stored studies."""

import csv
import json
import re
from html.parser import HTMLParser
from pathlib import Path
from wsgiref.util import setup_testing_defaults

import numpy as np
import pytest

import tuner
from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.problems.tsp.dynamic import Schedule
from simho_storage.batched.storage import BatchedStorage
from simho_storage.database import Database
from tuner.analysis.report.page import Chart
from tuner.analysis.study.importance import importances
from tuner.analysis.study.progress import curves_of
from tuner.analysis.study.report import study_page
from tuner.analysis.study.snapshot import Snapshot
from tuner.analysis.study.tracking import Detection, replay, stored_problem
from tuner.app.dashboard.figures import with_figures
from tuner.core.protocols import NothingSucceededError
from tuner.runtime.stored import StoredStudy

URL = "sqlite:///simho.db"
HOSTILE = '=1+1 <script>alert("x")</script> $\\input{a}$ & _b'


class Parsed(HTMLParser):
    def __init__(self, path="report.html"):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def database():
    with Database(URL) as opened:
        yield opened


def charts(study):
    return {block.name for block in study_page(study).blocks() if isinstance(block, Chart)}


def test_a_multirun_is_grouped_by_what_differs(small):
    sweep = ["-m", "sampler=random,tpe", "seed=1,2", "problem.intensity=0.1,0.5"]
    tuned = tuner.launch("tune", [*small, *sweep, "budget.runs=15", "repeats=1"])
    result = tuner.launch("compare")
    assert [name.split()[-1] for name in result.instances] == ["intensity=0.1", "intensity=0.5"]
    methods = next(iter(result.instances.values())).methods
    assert {name: figures.runs for name, figures in methods.items()} == {"random": 2, "tpe": 2}
    own = [r.validation.mean for r in tuned if re.search("random.*0.1", r.overrides)]
    assert methods.random.mean_final == pytest.approx(np.mean(own))


def test_the_seeds_of_run_are_runs_and_its_parameters_name_the_methods(small):
    tuner.launch("run", [*small, "-m", "heuristic.hsppbo.params.beta=0,6", "repeats=6"])
    assert tuner.launch("compare").answer == "beta=6 is best: significantly better than beta=0."
    tuner.launch("tune", [*small, "budget.runs=10"])
    with pytest.raises(InputError, match="one kind"):
        tuner.launch("compare", ["studies=*"])


@pytest.mark.parametrize("strategy", ["random_portfolio", "successive_halving"])
def test_a_curve_is_exact_at_round_budgets(strategy, database):
    seen = []

    def height(x):
        seen.append(-float(np.sum(x**2)))
        return seen[-1]

    keys = {"strategy": strategy, "heuristic": "random_search", "storage": URL, "study": "s"}
    tuner.solve(height, bounds=[(-5, 5)] * 3, evaluations=900, maximize=True, **keys)
    (curve,), budgets = (
        curves_of(Snapshot.of(StoredStudy.open(database, "s"))),
        [1, 25, 200, 700, len(seen)],
    )
    assert (-curve.at(budgets)).tolist() == [max(seen[:budget]) for budget in budgets]


def test_replayed_runs_are_the_runs_of_the_study(small, database):
    result = tuner.launch("run", [*small, "repeats=3", "seed=7"])
    study = Snapshot.of(StoredStudy.open(database, result.study))
    traces = [replay(stored_problem(study.problem), result.params, 7, n) for n in range(3)]
    assert [trace.score for trace in traces] == result.scores
    assert traces[0].lengths[[19, 29, 39]].mean() == pytest.approx(result.scores[0])
    assert charts(study) >= {"changes", "tour"}


def test_precision_and_recall():
    schedule = Schedule(iterations=400, first_change=100, period=100)
    found = Detection.of([np.array([3, 100, 104, 150, 304]), np.array([205])], schedule)
    assert (found.precision, found.recall) == (2 / 5, 2 / 6)


def test_importance_follows_the_target_and_its_conditions(database):
    space = {
        "kind": {"choices": ["plain", "fancy"]},
        "knob": {"low": 0, "high": 1, "when": "kind == 'fancy'"},
        "idle": {"low": 0, "high": 1},
    }

    def target(params, instance, seed):
        return 10 if params["kind"] == "plain" else params["knob"]

    tuner.tune(target, space, runs=120, sampler="random", repeats=1, storage=URL, study="s")
    (found,) = importances(Snapshot.of(StoredStudy.open(database, "s")))
    shares = {found.label(axes): share for axes, share in found.effects.items()}
    assert shares["kind"] > 0.8 > 0.005 > shares["idle"]


def test_configurations_that_raced_on_different_instances_are_comparable(database):
    def target(params, instance, seed):
        return instance * (1 + params["x"])

    space = {"x": {"low": 0, "high": 1}}
    tuner.tune(target, space, runs=60, instances=[1, 30, 900], storage=URL, study="s")
    study = Snapshot.of(StoredStudy.open(database, "s"))
    ratios = [mean / (1 + attempt.params["x"]) for attempt, mean in study.configurations]
    assert len(ratios) > 10
    assert ratios == pytest.approx([ratios[0]] * len(ratios), rel=0.01)


def test_a_report_is_self_contained_and_has_the_tour():
    tuner.launch(
        "solve", ["problem=tsp", "problem.cities=12", "heuristic=hsppbo", "budget.evaluations=200"]
    )
    tuner.launch("report", ["output=r.html", "export=out"])
    page = Parsed("r.html")
    assert "through 12 cities" in page.text
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert Path("out/tour.png").read_bytes().startswith(b"\x89PNG")
    assert Path("out/tour.pdf").read_bytes().startswith(b"%PDF")


def test_failed_and_empty_studies_give_a_page(database):
    def broken(x):
        raise ValueError(HOSTILE)

    with pytest.raises((NothingSucceededError, ValueError)):
        tuner.solve(broken, bounds=[(0, 1)], evaluations=50, storage=URL, study="failed")
    assert tuner.launch("report").answer.startswith("Nothing succeeded")
    page = Parsed()
    assert HOSTILE in page.text
    assert "script" not in page.tags
    assert "Convergence" not in page.text

    database.create(
        "empty", False, Snapshot.of(StoredStudy.open(database, "failed")).description.stored()
    )
    assert tuner.launch("report", ["empty"]).answer == "This study has no attempts yet."


def test_a_running_study_says_so():
    calls = []

    def cost(x):
        calls.append(x)
        if len(calls) == 50:
            tuner.launch("report")
        return float(x[0])

    tuner.solve(
        cost, bounds=[(0, 1)], evaluations=100, strategy="naive", heuristic="de", storage=URL
    )
    assert "still running" in Parsed().text
    assert "The best cost so far" in Parsed().text


def test_users_text_stays_text():
    with Path("runs.csv").open("w", newline="") as file:
        rows = [["x", method, run, run] for method in (HOSTILE, "b") for run in range(3)]
        csv.writer(file).writerows([["instance", "method", "run", "value"], *rows])
    tuner.launch(
        "compare", ["table=runs.csv", "report=report.html", "export=out", "formats=[csv,tex]"]
    )
    assert "script" not in Parsed().tags
    assert HOSTILE in Parsed().text
    with Path("out/results.csv").open(newline="") as file:
        assert list(csv.reader(file))[1][1] == "'" + HOSTILE
    assert r"\$\textbackslash{}input\{a\}\$ \& \_b" in Path("out/results.tex").read_text()


def test_the_dashboard_gets_figures(small, database):
    from optuna_dashboard import wsgi

    tuner.launch("run", [*small, "repeats=2"])
    storage = BatchedStorage(database)
    request = {"PATH_INFO": "/api/studies/1"}
    setup_testing_defaults(request)
    app = with_figures(wsgi(storage), database, storage, patience=None)
    figures = json.loads(b"".join(app(request, lambda *_: None)))["plotly_graph_objects"]
    tour = next(json.loads(f["graph_object"]) for f in figures if f["id"] == "simho-tour")
    assert len(tour["data"][0]["x"]) == 21
