import json
import shlex
import subprocess
import sys
from pathlib import Path

import optuna
import pytest

import tuner
from simho_metaheuristics.problems.tsp.tsplib import read_tour
from tuner.app.config.catalog import Catalog

SAMPLERS, PRUNERS = Catalog().names("sampler"), Catalog().names("pruner")


def trials(result, url="sqlite:///simho.db"):
    return optuna.load_study(study_name=result.study, storage=url).trials


def test_tune_prints_a_command_that_runs(simho, small):
    printed = simho("tune", *small, "budget.runs=40", "output=tuned.json").stdout
    command = next(line for line in printed.splitlines() if "simho run" in line)
    simho(*shlex.split(command)[1:], "repeats=2", "output=run.json")
    tuned, run = (json.loads(Path(f"{name}.json").read_text()) for name in ("tuned", "run"))
    assert run["params"] == tuned["params"] and len(run["scores"]) == 2
    assert tuned["spent"]["runs"] == 40
    assert tuned["validation"]["low"] <= tuned["validation"]["mean"] <= tuned["validation"]["high"]
    assert tuned["study"] in simho("show").stdout


@pytest.mark.parametrize(
    "choice", [*(f"sampler={name}" for name in SAMPLERS), *(f"pruner={name}" for name in PRUNERS)]
)
def test_the_same_command_gives_the_same_result(small, choice):
    urls = ["sqlite:///a.db", "sqlite:///b.db"]
    first, second = (
        tuner.launch("tune", [*small, choice, "budget.attempts=14", f"storage.url={url}"])
        for url in urls
    )
    assert (first.params, first.validation) == (second.params, second.validation)
    a, b = ([(t.params, t.value, t.state) for t in trials(first, url)] for url in urls)
    assert a == b and len(a) == 14 == len({str(params) for params, *_ in a})
    pruned = any(state.name == "PRUNED" for *_, state in a)
    assert pruned == (choice.startswith("pruner") and choice != "pruner=none")


def test_solve_returns_the_best_of_all_trials_and_writes_its_tour():
    settings = ["problem.cities=30", "heuristic=hsppbo", "pruner=median", "attempt.evaluations=640"]
    result = tuner.launch("solve", [*settings, "budget.evaluations=9001", "tour=best.tour"])
    stored = trials(result)
    assert result.spent.evaluations == 9001 == sum(trial.last_step for trial in stored)
    assert result.cost == min(trial.value for trial in stored)
    assert {trial.state.name for trial in stored} == {"COMPLETE", "PRUNED"}
    assert read_tour(Path("best.tour")) == result.solution.tolist()


def test_repeats_alone_gives_each_configuration_that_many_runs(small):
    result = tuner.launch("tune", [*small, "repeats=2", "budget.runs=10", "validation.runs=0"])
    assert [len(trial.intermediate_values) for trial in trials(result)] == [2] * 5


def test_a_larger_budget_extends_the_study(small):
    first = tuner.launch("tune", [*small, "budget.runs=30"])
    before = trials(first)
    assert tuner.launch("tune", [*small, "budget.runs=30"]).validation == first.validation
    extended = tuner.launch("tune", [*small, "budget.runs=70"])
    assert (extended.study, extended.spent.runs) == (first.study, 70)
    assert trials(extended)[: len(before)] == before != trials(extended)


def test_changed_settings_never_meet_old_results(small):
    first = tuner.launch("run", [*small, "repeats=1"])
    assert tuner.launch("run", [*small, "repeats=1", "problem.intensity=0.5"]).study != first.study
    with pytest.raises(tuner.InputError, match=r"problem.intensity: 0.25 -> 0.5"):
        tuner.launch("run", [*small, "problem.intensity=0.5", f"study={first.study}"])


def test_a_study_file_narrows_and_fixes_the_space(small):
    Path("study.yaml").write_text(
        "sampler: random\nbudget: {attempts: 9}\n"
        "heuristic:\n  hsppbo:\n    params: {reaction: full}\n"
        "    space:\n      beta: {low: 8}\n      alpha: {choices: [1, 3]}\n"
    )
    result = tuner.launch("tune", ["study.yaml", *small, "budget.attempts=20"])
    values = [
        [t.params[f"hsppbo.{p}"] for t in trials(result)] for p in ("beta", "alpha", "reaction")
    ]
    assert len(values[0]) == 20
    assert list(map(set, values)) == [{8, 9, 10}, {1, 3}, {"full"}]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("heuristic.hsppbo.space.theta.low=0.9", r"heuristic.hsppbo.space.theta.low=0.9.*0.5"),
        ("heuristic.hsppbo.space.alpha.log=true", r"heuristic.hsppbo.space.alpha.low=0.*above 0"),
        ("heuristic.hsppbo.space.beta.high=99", r"heuristic.hsppbo.space.beta=99"),
        ("heuristic.hsppbo.params.alpah=1", r"params.alpah.*nearest.*params.alpha"),
        ("heuristic.hsppbo.params.reaction=some", r"reaction='some'.*full, partial"),
        ("budget.run=5", r"budget.run'.*nearest.*budget.runs"),
        ("budget.runs=-5", r"budget.runs=-5"),
        ("budget.runs=many", r"budget.runs='many'.*whole number"),
        ("problem.intensty=1", r"nearest.*problem.intensity"),
        ("sampler=gbr", r"nearest is 'gbrt'"),
        ("sampler=GBRT", r"nearest is 'gbrt'"),
        ("validation.runs=1000000000", r"validation.runs.*at most 100,000"),
        ("budget=5", r"budget.runs"),
        ("sampler.xi=1", r"sampler.xi"),
        ("pruner.x=1", r"pruner.x"),
        ("seed=1,2", r"need -m"),
        ("problem.instance=nowhere.tsp", r"nowhere.tsp"),
        ("output=nowhere/result.json", r"output="),
    ],
)
def test_bad_input_is_refused_before_a_study_exists(override, message):
    with pytest.raises(tuner.InputError, match=message):
        tuner.launch("tune", [override])
    assert not Path("simho.db").exists()


def test_an_enormous_sweep_is_refused_without_being_listed():
    with pytest.raises(tuner.InputError, match="100,000 jobs"):
        tuner.launch("run", ["-m", "seed=range(1000000000000)"])


def test_bad_input_has_status_2_and_one_line(simho):
    assert len(simho("tune", "sed=1", status=2).stderr.splitlines()) == 1


@pytest.mark.parametrize("launcher", ["basic", "joblib"])
def test_each_job_of_a_multirun_has_its_own_study(simho, small, launcher):
    sweep = ["sampler=random,qmc", "-m", "seed=1,2", f"hydra/launcher={launcher}"]
    simho("tune", *small, *sweep, "budget.runs=10", "output=all.json")
    names = {result["study"] for result in json.loads(Path("all.json").read_text())}
    assert names == set(optuna.get_all_study_names("sqlite:///simho.db")) and len(names) == 4


@pytest.mark.parametrize("command", Catalog().names("command"))
def test_help_names_the_keys(simho, command):
    keys = [key for key in Catalog().load("command", command) if key != "about" and key[0] != "_"]
    text = simho(command, "--help").stdout
    assert all(f"\n  {key}:" in text for key in keys)


def test_list_places_samplers_in_the_review():
    samplers = tuner.launch("list", ["samplers"]).samplers
    assert (
        samplers.gbrt.taxonomy.utility == "EQI" and samplers.random.taxonomy.parameters == "fixed"
    )


@pytest.mark.parametrize("package", [True, False], ids=["packages", "plain folders"])
def test_a_project_keeps_its_own_storage_metaheuristics_and_conf(simho, package):
    Path("storage.py").write_text("SHIFT = 1")
    for folder in map(Path, ("metaheuristics", "conf")):
        folder.mkdir()
        (folder / "core.py").write_text("SHIFT = 0.5")
        if package:
            (folder / "__init__.py").touch()
    Path("model.py").write_text(
        "import conf.core, metaheuristics.core, storage\n"
        "BEST = storage.SHIFT + metaheuristics.core.SHIFT + conf.core.SHIFT\n"
        "def cost(x): return (x[0] - BEST) ** 2\n"
    )
    keys = ["problem=function", "problem.objective=model.py:cost", "problem.bounds=[[-5,5]]"]
    assert "Solution: 2\n" in simho("solve", *keys, "budget.evaluations=200").stdout
    script = (
        "import tuner, model\n"
        "found = tuner.solve(model.cost, [(-5, 5)], evaluations=200, storage='sqlite:///a.db')\n"
        "print(round(found.solution[0], 3))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "2.0\n", done.stderr
