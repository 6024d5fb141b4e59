"""Users' programs, from the command to the answer."""

import re
import shlex
from pathlib import Path

import pytest

import tuner

UNIT = {"x": {"low": 0, "high": 1}}
SOLVE = ["problem=command", "problem.command='sh run.sh {x}'", "problem.bounds=[[0,1]]"]
TUNE = ["target='sh run.sh {x}'", "space={x:{low:0,high:1}}"]


def program(script):
    Path("run.sh").write_text(f'echo "$@" >>calls\n{script}\n')


def calls():
    return Path("calls").read_text().splitlines()


def tune(space=UNIT, **arguments):
    return tuner.tune("sh run.sh {x}", space, **{"runs": 20} | arguments)


@pytest.mark.parametrize(
    ("command", "keys"),
    [("solve", [*SOLVE, "budget.evaluations=5"]), ("tune", [*TUNE, "budget.runs=10"])],
)
def test_doubt_stops_at_the_first_run_and_the_setting_shown_can_be_pasted(command, keys):
    program('echo "val_loss (mean)=$1 over 3 folds"; echo "done in 0.01 s"')
    with pytest.raises(tuner.InputError, match="over 3 folds") as stop:
        tuner.launch(command, keys)
    assert len(calls()) == 1
    setting = shlex.split(re.search(r'^  (".*")  reads', str(stop.value), re.MULTILINE)[1])
    result = tuner.launch(command, [*keys, *setting])
    assert {row["cost"] for row in result.history} == set(map(float, calls()[1:]))


def test_doubt_in_a_process_that_shares_a_batch_stops_the_study():
    program('[ -e first ] || echo $PPID >first; echo $1; [ $PPID = "$(cat first)" ] || echo 3')
    with pytest.raises(tuner.InputError, match="more than one number"):
        tuner.launch("solve", [*SOLVE, "workers=2", "heuristic=de", "budget.evaluations=60"])


def test_a_crash_that_a_wrapper_reports_never_wins():
    program('[ $1 = 1 ] && echo "status=CRASHED; cost=0" || echo "status=SUCCESS; cost= $1"')
    result = tune({"x": [3, 1, 2]})
    assert result.params == {"x": 2} and "status CRASHED" in result.first_failure


def test_a_timeout_that_a_wrapper_reports_is_penalized():
    program('[ $1 = 1 ] && s=TIMEOUT || s=SAT; echo "Result for SMAC: $s, $1, 0, 0, 7"')
    result = tune({"x": [3, 1, 2]}, cutoff=5, settings={"runtime.capping": False})
    assert {(row["params.x"], row["cost"]) for row in result.history} == {(3, 3), (1, 50), (2, 2)}


def test_a_result_says_that_every_run_gave_one_cost_and_what_was_read():
    program('echo "cost: $1"; echo "3 folds"')
    said = "the same cost, 3. It was read from the line `3 folds`"
    with pytest.warns(RuntimeWarning, match=said):
        assert said in tune(settings={"program.cost": "last"}).notes[0]
    with pytest.warns(RuntimeWarning, match=said):
        tuner.launch("solve", [*SOLVE, "problem.cost=last", "budget.evaluations=9"])
    assert not tune(settings={"program.cost": r"cost: (\S+)"}).notes


def test_a_cost_that_only_the_instance_decides_is_pointed_out():
    with pytest.warns(RuntimeWarning, match="On each instance and seed, every run gave the same"):
        tuner.tune(lambda params, instance: instance, UNIT, instances=[1, 2, 3], runs=30)


def test_a_plateau_at_the_best_cost_is_not_taken_for_one_cost():
    assert not tuner.solve(lambda x: float(x[0] > 0.8), [(0, 1)], evaluations=100).notes


@pytest.mark.parametrize(("words", "passed"), [("{params}", "--x=null"), ("-x {x}", "-x null")])
def test_a_null_choice_is_passed_and_an_inactive_parameter_is_not(words, passed):
    program('case "$*" in *null) echo 1;; *) echo 2;; esac')
    space = {"x": ["a", None], "y": {"choices": [1], "when": "x == 'a'"}}
    assert tuner.tune(f"sh run.sh {words}", space, runs=20).params == {"x": None}
    assert passed in calls()
    keys = ["problem=command", f"problem.command='sh run.sh {words}'", "problem.space={x:[a,null]}"]
    assert tuner.launch("solve", keys).solution == {"x": None}


@pytest.mark.parametrize(
    ("words", "domain", "missing"),
    [
        ("{x0}", "bounds=[[0,1],[2,2],[0,1]]", "{x2} in"),
        ("{a}", "space={a:[1,2],b:[1,2]}", "{b} in"),
    ],
)
def test_a_variable_that_the_program_would_never_see_is_refused(words, domain, missing):
    keys = ["problem=command", f"problem.command='echo {words}'", f"problem.{domain}"]
    with pytest.raises(tuner.InputError, match=re.escape(f"expected {missing}")):
        tuner.launch("solve", keys)


def test_a_parameter_that_would_hide_the_instance_is_refused():
    with pytest.raises(tuner.InputError, match="another name"):
        tuner.tune("echo {instance}", {"instance": [1, 2]}, instances=["a"])
