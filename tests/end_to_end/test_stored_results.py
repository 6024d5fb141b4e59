"""Stored results count for the question that they answered, and for no other."""

from pathlib import Path

import pandas as pd
import pytest

import tuner

MODEL = "def cost(x):\n    return float(x @ x) + float(open('offset.txt').read())\n"
BOX = "problem=function problem.objective=model.py:cost problem.bounds=[[-1,1]] isolate=false"
RUN = f"{BOX} heuristic=random_search attempt.evaluations=10"


def simho(words):
    command, *keys = words.split()
    return tuner.launch(command, keys)


def run_with_two_offsets():
    Path("model.py").write_text(MODEL)
    for offset in ("0", "100"):
        Path("offset.txt").write_text(offset)
        for seed in (1, 2):
            simho(f"run {RUN} repeats=1 seed={seed}")


def costs_for_selection(*instances):
    Path("features.csv").write_text("instance,size\n" + "".join(f"{i},1\n" for i in instances))
    simho("select vectors studies=* features=features.csv csv=found.csv")
    return pd.read_csv("found.csv").cost.tolist()


def test_studies_of_a_changed_data_file_are_compared_as_two_instances():
    run_with_two_offsets()
    instances = simho("compare").instances
    assert len(instances) == 2 and all("offset.txt=" in name for name in instances)


def test_studies_of_a_changed_data_file_are_two_instances_to_learn_from():
    run_with_two_offsets()
    assert costs_for_selection("cost", "cost #2") == pytest.approx([0, 100], abs=1)


def test_a_seed_without_a_feasible_solution_counts_as_a_failed_run():
    Path("model.py").write_text("def cost(x):\n    return 1, x[0]\n")
    simho(
        f"run {BOX} problem.constraints=1 heuristic=random_search attempt.evaluations=1 repeats=8"
    )
    (cost,) = costs_for_selection("cost")
    assert 1 < cost < 1.1


def test_a_seed_that_failed_counts_against_its_algorithm():
    Path("model.py").write_text("def cost(x):\n    assert x[0] < 0\n    return 1\n")
    simho(f"run {BOX} heuristic=random_search attempt.evaluations=1 repeats=8")
    (cost,) = costs_for_selection("cost")
    assert 1 < cost < 1.1


def test_a_selector_is_judged_on_runs_as_long_as_those_that_it_learned_from():
    problems = "problem=bbob problem.dimension=2"
    simho(f"select train {problems} vary.function=3 heuristic=[de,pso] attempt.evaluations=7")
    simho(f"select evaluate selector=selector.npz {problems} vary.function=[4,5] csv=found.csv")
    assert set(pd.read_csv("found.csv").effort) == {7}


def test_a_written_table_of_scores_is_still_maximized():
    rows = "".join(f"i{n},{n},{10 + n},{n}\n" for n in range(5))
    Path("scores.csv").write_text("instance,poor,good,size\n" + rows)
    simho("select vectors table=scores.csv algorithms=[poor,good] maximize=true csv=kept.csv")
    simho("select train table=kept.csv")
    assert {p.algorithm for p in simho("select predict table=scores.csv").predictions.values()} == {
        "good"
    }
    with pytest.raises(tuner.InputError, match="direction says maximize"):
        simho("select train table=kept.csv maximize=false")
