import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tuner

SIZES = range(1, 41)
OBJECTIVE = "def cost(x):\n    open('calls', 'a').write('.')\n    return float(x @ x)\n"
BOX = ["problem=function", "problem.objective=model.py:cost", "problem.bounds=[[-5,5],[-5,5]]"]


def select(*words):
    return tuner.launch("select", " ".join(words).split())


def write(name, *lines):
    Path(name).write_text("\n".join(lines) + "\n")


def runs(name="runs.csv", sizes=SIZES, small="a", large="b", feature="size"):
    rows = [f"i{n},{a},{cost},{n}" for n in sizes for a, cost in {small: n, large: 20.5}.items()]
    write(name, f"instance,algorithm,cost,{feature}", *rows)


def test_train_predict_and_evaluate_on_a_table(simho):
    runs()
    assert "if size <" in simho("select", "train", "table=runs.csv", "method=tree").stdout
    write("new.csv", "size", "99", "2")
    assert [p.algorithm for p in select("predict table=new.csv").predictions.values()] == ["b", "a"]
    tuner.launch("select", ["evaluate", "table=runs.csv", "output=scores.json"])
    scores = json.loads(Path("scores.json").read_text())
    assert (scores["single_best"], scores["oracle"]) == (20.5, (210 + 20 * 20.5) / 40)
    assert scores["gap_closed"] == pytest.approx((20.5 - scores["selector"]) / 5)
    assert scores["gap_closed"] > 0.95


def test_every_layout_of_a_table_gives_the_same_data():
    runs()
    write("wide.csv", "Results", "", "Instance;b;size;a", *(f"i{n};20,5;{n};{n}" for n in SIZES))
    write("costs.csv", "instance,a,b", *(f"i{n},{n},20.5" for n in reversed(SIZES)))
    write("features.csv", ",instance,size", *(f"{n - 1},i{n},{n}" for n in SIZES))
    select("vectors table=runs.csv csv=expected.csv")
    for source in ["wide.csv algorithms=[a,b]", "costs.csv features=features.csv", "expected.csv"]:
        select(f"vectors table={source} csv=found.csv")
        assert Path("found.csv").read_text() == Path("expected.csv").read_text()


def test_data_frames_give_the_same_data_with_their_index():
    runs()
    long = pd.read_csv("runs.csv")
    wide = long.pivot_table("cost", "instance", "algorithm").rename_axis(None)
    sizes = long.groupby("instance")[["size"]].first().rename_axis(None)
    sizes.to_csv("sizes.csv")
    select("vectors table=runs.csv csv=expected.csv")
    for frame, keys in [
        (long.reset_index(), ""),
        (long.set_index("instance").rename_axis(None), ""),
        (wide, "features=sizes.csv"),
        (wide.rename_axis("instance").reset_index().reset_index(), "features=sizes.csv"),
        (wide.join(sizes), "algorithms=[a,b]"),
    ]:
        frame.to_csv("frame.csv")
        select(f"vectors table=frame.csv csv=found.csv {keys}")
        assert Path("found.csv").read_text() == Path("expected.csv").read_text()


def test_the_numbers_of_a_frames_rows_can_name_its_instances():
    pd.DataFrame({"a": SIZES, "b": 20.5, "size": SIZES}).to_csv("frame.csv")
    assert select("evaluate table=frame.csv algorithms=[a,b] method=tree").instances == len(SIZES)


def test_a_column_of_booleans_is_a_feature():
    runs()
    long = pd.read_csv("runs.csv")
    long.assign(size=long["size"] > 20).to_csv("flags.csv")
    assert select("evaluate table=flags.csv method=tree").gap_closed == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("train table=leak.csv", "line 3: memory differs.*ignore="),
        ("train table=runs.csv folds=3", "folds would have no effect"),
        ("train table=runs.csv presolve=true", "needs run times"),
        ("train table=runs.csv csv=runs.csv", "another file than table="),
        ("train table=runs.csv selector=leak.csv", "a new file"),
        ("train table=runs.csv method=forest", "one of auto, blend"),
        ("evaluate table=leak.csv ignore=memory", "too few"),
        ("evaluate aslib=nowhere", "the folder of a scenario"),
        ("predict table=runs.csv", "select train makes one"),
        ("train", "no data"),
        ("train table=joined.csv algorithms=[a,b]", "no column is called instance"),
        ("train table=cases.csv", "line 3: instance is 'BERLIN', but 'berlin' on line 2"),
    ],
)
def test_bad_input_gets_a_message(words, message):
    runs()
    write("leak.csv", "instance,algorithm,cost,memory", "i,a,1,10", "i,b,2,20")
    write("joined.csv", ",a,b", "0,1,2", "1,2,1", "0,5,3")
    write("cases.csv", "instance,algorithm,cost", "berlin,a,1", "BERLIN,b,2")
    with pytest.raises(tuner.InputError, match=message):
        select(words)


def test_a_saved_selector_is_scored_on_unseen_instances_only():
    runs("train.csv", SIZES[::2])
    runs()
    select("train table=train.csv")
    scores = select("evaluate table=runs.csv selector=selector.npz")
    assert (scores.instances, scores.left_out) == (20, 20)


def test_feedback_stores_and_retrains_when_accuracy_falls():
    runs()
    select("train table=runs.csv method=tree")
    runs("alike.csv", [41, 42])
    assert not select("feedback table=alike.csv").retrained
    assert select("feedback table=alike.csv").added == 0
    runs("other.csv", range(100, 130), small="b", large="a")
    assert select("predict table=other.csv").predictions.i110.algorithm == "b"
    result = select("feedback table=other.csv")
    assert (result.retrained, result.accuracy, result.instances) == (True, 2 / 32, 72)
    assert select("predict table=other.csv").predictions.i110.algorithm == "a"
    with pytest.raises(tuner.InputError, match="holds 32 instances from feedback"):
        select("train table=runs.csv")


@pytest.mark.parametrize("steps", ["[cheap]", "[code, cheap]", "cheap, code"])
def test_aslib_goes_by_status_steps_and_folds(steps):
    def arff(name, attributes, rows):
        header = [f"@ATTRIBUTE {a} STRING" for a in ["instance_id", "repetition", *attributes]]
        write(f"{name}.arff", "% comment", *header, "@data", *rows)

    ids = [f"'p, {n}',1" for n in range(8)]
    write(
        "description.txt",
        "performance_measures: [runtime]\nperformance_type: [runtime]\nalgorithm_cutoff_time: 10",
        "feature_steps: {cheap: {provides: [n]}, dear: {provides: [m]}}",
        f"algorithm_feature_steps: {{code: {{provides: [lines]}}}}\ndefault_steps: {steps}",
    )
    results = [f"{i},{a}" for n, i in enumerate(ids) for a in (f"a,{n},ok", "b,0.1,crash")]
    arff("algorithm_runs", ["algorithm", "runtime", "runstatus"], results)
    arff("feature_values", ["n", "m"], [f"{i},{n or '?'},0" for n, i in enumerate(ids)])
    arff("feature_costs", ["dear", "cheap"], [f"{i},99,2" for i in ids])
    arff("cv", ["fold"], [f"{i},{n % 2 + 1}" for n, i in enumerate(ids)])
    scores = select("evaluate aslib=. csv=data.csv")
    assert (scores.selector, scores.oracle, scores.folds) == (3.5, 3.5, 2)
    assert Path("data.csv").read_text().splitlines()[-1] == '"p, 7",b,100.0,0.0,1,2.0,7.0'


def test_a_public_scenario_has_its_published_baselines(data):
    scores = select(f"evaluate aslib={data}/aslib/CPMP-2015")
    assert (scores.single_best, scores.oracle) == pytest.approx((7002.9, 227.6), abs=0.05)
    assert scores.selector < 5228.6


def test_explanations_name_the_feature_that_matters():
    pytest.importorskip("shap")
    write("t.csv", "instance,a,b,size,noise", *(f"i{n},{n},20.5,{n},{n * 7 % 5}" for n in SIZES))
    found = select("explain table=t.csv algorithms=[a,b]").algorithms
    assert [next(iter(found[name]["features"])) for name in "ab"] == ["size", "size"]
    assert [found[name]["features"]["size"].better for name in "ab"] == ["low", "high"]
    assert sorted(select("portfolio table=t.csv algorithms=[a,b] size=2").portfolio) == ["a", "b"]
    assert len(select("benchmark table=t.csv algorithms=[a,b] size=4").instances) == 4


def test_studies_are_matched_to_files_by_content_and_advise_solve():
    Path("files").mkdir()
    for number in range(3):
        weights = ["4", "4", "3", "3", "3", "3"] * (number + 1)
        write(f"files/{number}.txt", str(len(weights)), "10", *weights)
        for heuristic in ("first_fit", "modified_best_fit"):
            problem = ["problem=bpp", f"problem.instance=files/{number}.txt"]
            tuner.launch("run", [*problem, f"heuristic={heuristic}", "repeats=1"])
    Path("files").rename("moved")
    with pytest.raises(tuner.InputError, match="give instances="):
        select("train studies=run-*")
    assert select("train studies=run-* instances=moved").instances == 3
    (choice,) = select("predict problem=bpp").predictions.values()
    solved = tuner.launch("solve", ["problem=bpp", "selector=selector.npz", "budget.attempts=1"])
    assert solved.heuristic == choice.algorithm == "modified_best_fit"


@pytest.mark.parametrize("budget", [1, 59, 101, 500])
def test_the_sample_for_a_selector_is_paid_from_the_budget_once(budget):
    write("model.py", OBJECTIVE)
    fits = [f"i{n},{n / 40},{n},20.5" for n in SIZES]
    write("t.csv", "instance,ela_meta.quad_simple.adj_r2,pso,de", *fits)
    select("train table=t.csv algorithms=[pso,de] method=tree")
    words = [*BOX, "selector=selector.npz", f"budget.evaluations={budget}", "study=s"]
    for _ in range(2):
        assert tuner.launch("solve", words).spent.evaluations == budget
    assert len(Path("calls").read_text()) == budget
    if budget > 100:
        import optuna

        first = optuna.load_study(study_name="s", storage="sqlite:///simho.db").trials[0]
        assert first.params["heuristic"] == "de"


@pytest.mark.parametrize("budget", [30, 101, 3000])
def test_features_keep_to_the_budget(budget):
    write("model.py", OBJECTIVE)
    groups = "groups=[classical,convexity,local,dynamorep]"
    result = tuner.launch("features", [*BOX, groups, f"budget.evaluations={budget}"])
    assert len(Path("calls").read_text()) == result.spent.evaluations <= budget
    assert result["features"]["ela_meta.quad_simple.adj_r2"] == pytest.approx(1)


def test_features_of_a_file_are_those_of_its_numbers():
    x = np.random.default_rng(0).random((120, 2))
    y = np.sin(9 * x).sum(axis=1)
    np.savetxt("s.csv", np.column_stack([y, x]), delimiter=";", header="y;a;b", comments="")
    found = tuner.launch("features", ["table=s.csv"])["features"]
    assert found == pytest.approx(tuner.features(x, y))


def test_pictures_are_drawn():
    from matplotlib.image import imread

    words = (
        "problem=bbob problem.dimension=2 heuristic=[de,pso] groups=[lon,clustopt] picture=p.png"
    )
    tuner.launch("features", [*words.split(), "budget.evaluations=3000"])
    assert len(np.unique(imread("p.png").reshape(-1, 4), axis=0)) > 100
