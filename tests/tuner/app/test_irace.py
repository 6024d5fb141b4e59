from pathlib import Path

import pytest

import tuner

LOG = 'printf "%s|" "$@" >>log; echo >>log\n'
X = 'x "--x " r (0, 1)\n'


def set_up(scenario, runner, parameters='k "--k " c (3, 1, 2)\n', **files):
    files |= {"scenario.txt": scenario, "parameters.txt": parameters}
    files |= {
        "target-runner": f"#!/bin/sh\n{LOG}{runner}\n",
        "Instances/a b.txt": "",
        "Instances/c": "",
    }
    for name, text in files.items():
        (path := Path("set-up", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)


def tune(*overrides):
    return tuner.launch("tune", ["irace=set-up/scenario.txt", "storage.url=memory", *overrides])


def calls(name="log"):
    return [line.split("|")[:-1] for line in Path("set-up", name).read_text().splitlines()]


@pytest.mark.parametrize("strategy", ["auto", "irace"])
def test_a_version_3_scenario_runs_unchanged(strategy):
    set_up(
        'maxExperiments = 60\ndigits = 2\nforbiddenFile = "no"\nconfigurationsFile = "first"\n'
        'testInstancesFile = "tests"\nnbIterations = 3\nfirstTest = 3\n',
        'shift 4; [ "$1" = --fast ] && echo 1 || echo 2',
        'mode "--" c (slow, fast, never)\nrate "--rate " r (0, 1) | mode == "slow"\n',
        no='mode == "never"\n',
        first="rate mode\n0.123 slow\n",
        tests="$(reboot);\n",
    )
    result, seen = tune(f"strategy={strategy}"), calls()
    assert (result.params, result.command_line) == ({"mode": "fast"}, "--fast")
    assert (result.validation.mean, result.validation.default_mean) == (1, 2)
    assert len(seen) <= 60 and seen[0][0] == "1" and seen[0][4:] == ["--slow", "--rate", "0.12"]
    named = {(call[1], Path(call[3]).name) for call in seen}
    assert named == {("1", "a b.txt"), ("2", "c"), ("1t", "$(reboot);")}
    assert len({(call[0], *call[4:]) for call in seen}) == len({call[0] for call in seen})
    assert not any("--never" in call for call in seen)
    assert ["nbIterations" in note for note in result.notes] == [True, False][
        : 1 + (strategy == "auto")
    ]


def test_max_time_with_capping():
    set_up(
        "maxTime = 15\nboundMax = 10\nboundDigits = 2\nboundPar = 10\n",
        '[ "$7" = 500 ] && echo 0.1 0.1 || echo $5 $5',
        'k "--k " i (0, 1000)\n',
    )
    result = tune()
    times = [0.1 if call[6] == "500" else float(call[4]) for call in calls()]
    assert result.is_default and result.spent.attempts > 20
    assert sum(times) <= 15 and set(times) == {0.1, 0.2}


def test_inf_rejects_and_a_failure_is_retried():
    runner = (
        '[ -e "seen$1$3" ] || { touch "seen$1$3"; exit 1; }; [ "$6" = 1 ] && echo Inf || echo $6'
    )
    set_up("maxExperiments = 20\ntargetRunnerRetries = 1\n", runner)
    result = tune()
    assert result.params == {"k": "2"} and "rejected" in result.first_failure


def test_an_evaluator_sees_all_that_ran_on_the_instance():
    evaluator = f'#!/bin/sh\n{LOG.replace("log", "judged")}cat "out-$1-$3"\n'
    set_up(
        'maxExperiments = 20\ntargetEvaluator = "judge"\n', 'echo $6 >"out-$1-$3"', judge=evaluator
    )
    assert tune().params == {"k": "1"}
    assert ["3", "1", "2", "3"] in [call[4:] for call in calls("judged")]


def test_a_launcher_a_layout_and_a_list_with_several_words():
    scenario = (
        'targetRunnerLauncher = "sh"\ntrainInstancesDir = "/data"\ntrainInstancesFile = "list"\n'
        'targetCmdline = "{targetRunnerArgs} --seed={seed} {instance}"\n'
    )
    set_up(scenario, "echo 5", list="# a comment\n  one.tsp --size 3\n")
    assert tune("check=true").cost == 5
    assert calls()[0][:2] + calls()[0][3:] == ["--k", "3", "/data/one.tsp", "--size", "3"]


def aclib(fields):
    return f"echo 'Result of this algorithm run: {{{fields}}}'"


@pytest.mark.parametrize("status", ["SUCCESS", "TIMEOUT"])
def test_an_aclib_wrapper_gets_dashed_switches_and_its_cost_counts(status):
    reply = aclib(f'"status": "{status}", "cost": 4, "runtime": 1')
    set_up("aclib = 1\n", reply, 'alpha "alpha" r (0, 1)\nmode "mode" c (fast, slow)\n')
    assert tune("check=true").cost == 4
    (call,) = calls()
    assert call[:4:2] == ["--instance", "--seed"]
    assert call[4:] == ["--config", "-alpha", "0.5", "-mode", "fast"]


@pytest.mark.parametrize(
    "fields",
    [
        '"status": "CRASHED", "cost": 0, "runtime": 1',
        '"status": "ABORT", "cost": 0, "runtime": 1',
        '"status": "SUCCESS", "runtime": 1',
    ],
)
def test_an_aclib_crash_or_missing_cost_is_a_failure(fields):
    set_up("aclib = 1\n", aclib(fields))
    with pytest.raises(tuner.NothingSucceededError, match="the wrapper's"):
        tune("check=true")


def awk(program):
    return f"""awk -v i="$4" -v b="$5" -v x="$7" 'BEGIN {{ {program} }}'"""


def test_cost_and_time_on_two_lines_tune_the_cost():
    set_up("maxExperiments = 30\n", "echo $6; echo $((9 - $6))")
    assert tune().params == {"k": "1"}


@pytest.mark.parametrize(("first", "second"), [(">&2", ""), ("", ">&2")])
def test_on_two_streams_the_cost_is_what_is_written_first(first, second):
    set_up("maxExperiments = 30\n", f"echo $6 {first}; echo $((9 - $6)) {second}")
    result, seen = tune(), calls()
    assert result.params == {"k": "1"} and result.validation.mean == 1
    assert seen[0] == seen[1] and seen[2] != seen[3] and len(seen) <= 31
    assert {Path(call[3]).name for call in seen} == {"a b.txt", "c"}


def test_an_evaluator_with_a_number_on_each_stream_stops_the_study():
    judge = "#!/bin/sh\necho 1 >&2; echo 5\n"
    set_up('maxExperiments = 30\ntargetEvaluator = "judge"\n', "", judge=judge)
    with pytest.raises(ValueError, match="cannot tell the cost from the time"):
        tune()
    assert len(calls()) == 1


@pytest.mark.parametrize(
    ("keys", "reply", "anew"),
    [
        ("", "echo 1", False),
        ("boundMax = 9", "echo 1 1", True),
        ("aclib = 1", aclib('"status": "SUCCESS", "cost": 4'), True),
    ],
)
def test_only_studies_that_were_misread_start_anew(keys, reply, anew, monkeypatch):
    set_up(f"maxExperiments = 10\n{keys}\n", reply)
    with monkeypatch.context() as earlier:
        earlier.setattr("tuner.goals.tune.irace.READING", None)
        tuner.launch("tune", ["irace=set-up"])
    before = len(calls())
    tuner.launch("tune", ["irace=set-up"])
    assert (len(calls()) > before) == anew


def test_a_runners_own_penalty_is_not_clipped_to_the_bound():
    times = "t = x < 0.5 ? 8 + x : (i <= 2 ? 999 : 1 + x)"
    runner = awk(f"{times}; if (t >= b) print (b >= 10 ? 100 : b), b; else print t, t")
    set_up("maxTime = 900\nboundMax = 10\ninstances = 1:5\n", runner, X)
    result = tune()
    assert result.params["x"] < 0.5 and result.timeouts > 0
    assert {row["cost"] for row in result.history if row["state"] == "timeout"} == {100}


@pytest.mark.parametrize("least", [20000, 0])
def test_a_quality_is_neither_clipped_nor_used_to_cap(least):
    runner = awk(f"t = 1 + 8 * x; print {least} + (t > b ? 0.9 : (x - 0.9)^2), (t > b ? b : t)")
    set_up("maxTime = 500\nboundMax = 10\ninstances = 1:5\n", runner, X)
    result = tune()
    assert result.params["x"] == pytest.approx(0.9, abs=0.1)
    assert result.validation.mean == pytest.approx(least, abs=0.1)
    assert (result.timeouts, result.capped) == (0, 0)


@pytest.mark.parametrize(("keys", "cost"), [("", 10), ("boundAsTimeout = 0", 2)])
def test_a_capped_run_costs_what_irace_gives_it(keys, cost):
    runner = '[ "$7" = 0.5 ] && echo 1 1 || echo $5 $5'
    set_up(f"maxTime = 40\nboundMax = 10\nboundPar = 10\n{keys}\n", runner, X)
    assert {row["cost"] for row in tune().history if row["state"] == "capped"} == {cost}


def test_a_time_past_the_bound_is_a_reported_failure_that_uses_up_the_budget():
    set_up("maxTime = 4000\nboundMax = 102\n", '[ "$7" = 0.5 ] && echo 50 50 || echo 1 1729', X)
    result = tune()
    assert result.is_default and result.capped == 0 and 0 < result.failures <= 3
    assert "1,729 s breaks the bound" in result.first_failure


def test_a_runner_that_is_killed_does_not_get_the_bound_as_its_cost():
    set_up("maxTime = 99\nboundMax = 10\ntargetRunnerTimeout = 0.1\n", "sleep 60")
    with pytest.raises(tuner.NothingSucceededError, match="timeout after"):
        tune("check=true")


def test_an_evaluator_may_print_the_time():
    set_up('maxTime = 50\ntargetEvaluator = "judge"\n', "", judge="#!/bin/sh\necho $1 5\n")
    tune()
    assert len(calls()) <= 11


NAMED = 'parameterFile = "parameters.txt"\ntargetRunner = "./target-runner"\n'


@pytest.mark.parametrize(
    ("keys", "overrides", "folder"),
    [
        (NAMED, [], "."),
        (NAMED + 'execDir = "./"', [], "set-up"),
        (NAMED + 'execDir = "./"', ["scenario.execDir=set-up/Instances"], "set-up/Instances"),
        ("", [], "set-up"),  # irace would find no ./target-runner from here
    ],
)
def test_the_runner_starts_where_irace_starts_it(keys, overrides, folder):
    set_up(keys, "echo 1")
    tune("check=true", *overrides)
    assert list(Path().rglob("log")) == [Path(folder, "log")]


def test_overrides_and_defaults_are_seen_from_the_starting_folder():
    here = {"../parameters.txt": 'n "-n " c (8)', "../list": "mine", "list": "theirs"}
    set_up('targetRunner = "target-runner"\nexecDir = "."', "echo 1", **here)
    tune("check=true", "scenario.trainInstancesFile=list")
    assert calls()[0][3:] == ["mine", "-n", "8"]


@pytest.mark.parametrize(("keys", "prefixed"), [("", False), ("digits = 2", True)])
def test_only_version_3_puts_the_usual_folder_before_a_lists_lines(keys, prefixed):
    set_up(f'trainInstancesFile = "list"\n{keys}', "echo 1", list="c")
    tune("check=true")
    assert calls()[0][3] == (str(Path("set-up/Instances/c").absolute()) if prefixed else "c")


def test_quotes_in_the_layout_keep_words_together():
    layout = "--i={instance} '{instance}' -s{seed} {bound} {targetRunnerArgs}"
    set_up(f'instances = c("a b")\ntargetCmdline = "{layout}"', "echo 1")
    tune("check=true")
    assert calls()[0][:3] + calls()[0][4:] == ["--i=a", "b", "a b", "--k", "3"]


@pytest.mark.parametrize(
    "line",
    [
        'batchmode = "slurm"',
        "sgeCluster = 1",
        'repairConfiguration = "repair"',
        'recoveryFile = "irace.Rdata"',
        "initConfigurations = data.frame(k = 1)",
        'targetCmdline = "{seed} {instance} {targetRunnerArgs} | tail -1"',
    ],
)
def test_a_key_that_cannot_be_honoured_is_refused_before_any_run(line):
    set_up(f"maxExperiments = 20\n{line}\n", "echo 1")
    with pytest.raises(ValueError, match=f"{line.split()[0]}=.*expected"):
        tune()
    assert not Path("set-up/log").exists()


def test_such_a_key_may_be_switched_off():
    set_up('batchmode = "slurm"\nrecoveryFile = ""\nsgeCluster <- FALSE\n', "echo 1")
    assert tune("check=true", "scenario.batchmode=0").cost == 1


@pytest.mark.parametrize("strategy", ["auto", "irace", "optuna"])
@pytest.mark.parametrize("best", [0, 0.9])
def test_the_baseline_may_lie_outside_the_tuned_ranges(strategy, best):
    set_up(
        'maxExperiments = 60\nconfigurationsFile = "first"\n',
        f"""awk -v x="$6" 'BEGIN {{ print (x - {best})^2 }}'""",
        'x "--x " r,log (0.5, 1)\nm "-m " c (a, b)\n',
        first="x m\n0 off\n",
    )
    result = tune(f"strategy={strategy}")
    assert calls()[0][4:] == ["--x", "0", "-m", "off"]
    assert result.validation.default_mean == pytest.approx(best**2)
    assert result.is_default == (best == 0) and "outside what is tuned, in x, m" in result.notes[0]


def test_later_configurations_must_lie_inside_and_forbidden_ones_are_dropped():
    space = X + "[forbidden]\nx > 0.9\n"
    set_up('configurationsFile = "first"\n', "echo $6", space, first="x\n1\n0.25\n")
    assert tune("check=true").cost == 0.25
    Path("set-up/first").write_text("x\n0.25\n-1\n")
    with pytest.raises(ValueError, match="line 3"):
        tune("check=true")
    Path("set-up/first").write_text("")
    with pytest.raises(ValueError, match="first: empty"):
        tune("check=true")


def test_a_runner_that_never_works_is_shown():
    set_up("maxExperiments = 1000\n", "echo no licence >&2; exit 3")
    with pytest.raises(tuner.NothingSucceededError, match=r"(?s)target-runner 1 .*no licence"):
        tune()
    assert len(calls()) <= 20
