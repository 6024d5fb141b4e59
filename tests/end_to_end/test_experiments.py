from pathlib import Path

import pytest

import tuner
from simho_metaheuristics.core.errors import InputError

QUICK = """\
defaults: [{}]
instances: [ring]
keys: {{problem.iterations: 40, problem.first_change: 20, problem.period: 10, problem.optimum: 120}}
"""


@pytest.fixture
def experiment():
    """Runs a packaged experiment, with short executions on twelve cities around a square."""
    border = [(x, y) for x in range(4) for y in range(4) if {x, y} & {0, 3}]
    cities = "".join(f"{n} {10 * x} {10 * y}\n" for n, (x, y) in enumerate(border, 1))
    header = "NAME: ring\nTYPE: TSP\nDIMENSION: 12\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
    Path("ring.tsp").write_text(header + cities)
    Path("own/experiment").mkdir(parents=True)

    def run(name, *keys):
        Path("own/experiment/quick.yaml").write_text(QUICK.format(name))
        return tuner.launch(
            "experiment", ["quick", "--config-dir=own", "tsplib=.", "workers=1", *keys]
        )

    return run


def spent():
    studies = tuner.launch("show", ["storage.url=sqlite:///quick/simho.db"]).studies
    return sum(study["spent"].get("runs", 0) for study in studies)


def test_part_1_resumes_and_writes_the_papers_tables(experiment):
    keys = "methods=[RS,TPE]", "calls=12"
    experiment("xfopt_part1", *keys, "runs=1")
    result = experiment("xfopt_part1", *keys, "runs=2", "repeats=2")
    assert spent() == 2 * 2 * 12
    assert result.instances.ring.methods.TPE.runs == 2
    assert result.paper.protocol == "paper"
    assert {"table_1.tex", "table_2.csv", "convergence.pdf"} <= {
        p.name for p in Path("quick/figures").iterdir()
    }


def test_part_2_measures_tuned_and_reference_values_as_run_does(experiment):
    result = experiment("xfopt_part2", "intensities=0.5", "runs=2", "calls=3", "repeats=3")
    problem = ["problem.instance=ring.tsp", "problem.rounded=false", "problem.intensity=0.5"]
    schedule = ["problem.iterations=40", "problem.first_change=20", "problem.period=10"]
    usual = tuner.launch("run", [*problem, *schedule, "repeats=3", "seed=1"])
    assert result.cases[0]["reference"] == pytest.approx(usual.mean / 120 - 1)
    assert Path("quick/figures/figure_2.png").is_file()


def test_the_bbob_experiment_finds_that_a_simplex_beats_chance_on_a_sphere():
    keys = ["functions=1", "dimensions=2", "methods=[RS,NM]", "runs=4", "budgets=[1,100]"]
    result = tuner.launch("experiment", ["when_to_use_which", *keys, "workers=1"])
    counts = [entry["statistically_best"] for entry in result.dimensions["2"].budgets]
    assert counts == [{"RS": 1, "NM": 1}, {"RS": 0, "NM": 1}]


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("dimensions=2", "no effect"),
        ("methods=GBRTT", "nearest is 'GBRT'"),
        ("instances=a", "a.tsp"),
    ],
)
def test_mistakes_cost_nothing(experiment, key, message):
    with pytest.raises(InputError, match=message):
        experiment("xfopt_part1", key)
    assert not Path("quick").exists()
