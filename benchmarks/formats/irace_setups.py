"""irace set-ups that use each scenario key, path rule and output form of its user guide."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Outcome = Literal["same", "both stop", "we refuse", "we go on"]

# X is the last argument, which is the value of x.
SCRIPT = """#!/bin/sh
for X; do :; done
{ printf '%s\\t' "${0##*/}" "$(pwd -P)" "$@"; echo; } >>"$CALLS"
"""
X = 'x "--x " r (0, 1)\n'
LIST = 'trainInstancesFile = "list.txt"\n'
RUNS = "maxExperiments = 60\n"
TIMED = "maxTime = 2000\nboundMax = 10\n"  # on a smaller budget, irace lowers the bound
TYPES = """
algo   "--"        c      (sa, "tabu long", "")
flag   "--flag="   c      (TRUE, FALSE)
level  "-l "       c      (low, mid, high)  | flag == TRUE
effort "-e "       o      (1, 2, 10)
size   "--size "   i,log  (2, 200000)
k      "-k"        i      (1, "min(size, 8)") | algo == c("sa")
tiny   "--tiny "   r,log  (0.000001, 0.01)  | !(level %in% c("low", "mid")) & size > 4
v      "--v "      c      ("1.1", "1.10")
w      "--w "      r      (-1, 1)           | v == "1.10" | flag %in% c(FALSE)
fixed  "--fixed "  c      (7)
quoted "--q "      c      ("'a b'", "'c'")
x      "--x "      r      (0, 1)
[forbidden]
k == 1 & size > 32
[global]
digits = 6
"""


@dataclass(frozen=True)
class SetUp:
    scenario: str = LIST + RUNS
    runner: str = "echo $X"
    files: Mapping[str, str] = field(default_factory=dict)
    """By their path from the starting folder."""
    folder: str = "."
    """Of the scenario, and of the usual files."""
    overrides: Mapping[str, str] = field(default_factory=dict)
    expected: Outcome = "same"


def awk(printed: str, before: str = "") -> str:
    return f"""awk -v i="$4" -v b="$5" -v x="$X" 'BEGIN {{ {before}; print {printed} }}'"""


def aclib(reply: str) -> str:
    reply = reply.replace('"', '\\"')
    return f'echo log; echo "Result of this algorithm run: {{{reply}}}"; echo'


def keyed(keys: str, expected: Outcome = "same") -> SetUp:
    return SetUp(LIST + "maxExperiments = 120\n" + keys, expected=expected)


RUN_TIME = awk("t, t", "t = 0.5 + 14 * x * i / 6; if (t > b) t = b")
NAMED = 'parameterFile = "parameters.txt"\ntargetRunner = "./target-runner"\n'
FILES = {f"data/{name}": "" for name in ("a", "b", "a-b", "sub/c", "sub-d", ".hidden")}
LINES = "# comment\n\n  a --size 3 # more\n'b c'\n\"d\" e\\ f\n~/g\n/h\n"
JUDGED = 'targetEvaluator = "./judge"\n'
KEEP = 'echo $X >"out-$1-$2-$3"'
JUDGE = SCRIPT + 'cat "out-$1-$2-$3"'
ACLIB = "aclib = 1\n"
SUCCESS = aclib('"status": "SUCCESS", "cost": $X, "runtime": 0.5')
ROWS = {"first.txt": "# start\nx\n0.123456\n1\n"}

OUTPUTS = {
    "cost": SetUp(),
    "cost and time": SetUp(runner="echo $X 3"),
    "two lines": SetUp(runner="echo $X; echo 3"),
    "blanks, tabs and CRLF": SetUp(runner=r"printf '\n  %s\t2 \r\n\n' $X"),
    "no newline": SetUp(runner="printf %s $X"),
    "cost on stderr": SetUp(runner="echo $X >&2"),
    "time on stderr": SetUp(LIST + "maxTime = 300\n", "echo $X; echo 3 >&2"),
    "cost on stderr, then time": SetUp(LIST + "maxTime = 300\n", "echo $X >&2; echo 3"),
    "signs and exponents": SetUp(runner='echo "-${X}E+2 +1."'),
    "Fortran's exponent": SetUp(runner="echo ${X}D2", expected="both stop"),
    "hexadecimal": SetUp(runner="echo 0x1$1"),
    "Inf": SetUp(runner=awk('(x > 0.7 ? "Inf" : x)')),
    "-Inf": SetUp(runner=awk('(x > 0.7 ? "-inf" : x)')),
    "short times": SetUp(LIST + "maxTime = 30\nminMeasurableTime = 0.3\n", "echo $X 0.001"),
    "three numbers": SetUp(runner="echo $X; echo 2; echo 3", expected="both stop"),
    "nothing": SetUp(runner="", expected="both stop"),
    "NaN": SetUp(runner="echo NaN", expected="both stop"),
    "a decimal comma": SetUp(runner="echo 1,5", expected="both stop"),
    "an underscore": SetUp(runner="echo 1_000", expected="both stop"),
    "a negative time": SetUp(runner="echo 1 -1", expected="both stop"),
    "no time": SetUp(LIST + TIMED, expected="both stop"),
    "a broken bound": SetUp(LIST + TIMED, "echo 1729 1729", expected="both stop"),
    "an exit code": SetUp(runner="echo 1; exit 1", expected="both stop"),
    "a log": SetUp(runner="echo starting; echo $X", expected="we go on"),
    "a time of 0": SetUp(runner="echo $X 0", expected="we go on"),
    "aclib": SetUp(LIST + RUNS + ACLIB, SUCCESS),
    "aclib: types": SetUp(
        LIST
        + "maxExperiments = 120\n"
        + ACLIB
        + 'targetCmdline = "{seed} {instance} {targetRunnerArgs}"',
        SUCCESS,
        {"parameters.txt": 'm "m" c (a, b)\nn "n" i (1, 9) | m == "a"\nx "x" r,log (1e-7, 1)'},
    ),
    "aclib: TIMEOUT": SetUp(
        LIST + RUNS + ACLIB, aclib('"status": "TIMEOUT", "cost": $X, "runtime": 5')
    ),
    "aclib: TIMEOUT under a bound": SetUp(
        LIST + TIMED + ACLIB, aclib('"status": "TIMEOUT", "cost": 10$X, "runtime": $2')
    ),
    **{
        f"aclib: {status}": SetUp(
            LIST + RUNS + ACLIB,
            aclib(f'"status": "{status}", "cost": 0, "runtime": 1'),
            expected="both stop",
        )
        for status in ("CRASHED", "ABORT", "SAT")
    },
    "aclib: no cost": SetUp(
        LIST + RUNS + ACLIB, aclib('"status": "SUCCESS", "runtime": 1'), expected="both stop"
    ),
    "evaluator": SetUp(LIST + RUNS + JUDGED, KEEP + "; echo 1", {"judge": JUDGE}),
    # The guide allows these two, and irace 4.4.1 stops at them.
    "evaluator: the runner's time": SetUp(
        LIST + "maxTime = 300\n" + JUDGED, KEEP + "; echo 3", {"judge": JUDGE}, expected="we go on"
    ),
    "evaluator: a silent runner": SetUp(
        LIST + RUNS + JUDGED, KEEP, {"judge": JUDGE + "; echo 3"}, expected="we go on"
    ),
}
PATHS = {
    "a scenario in a subfolder": SetUp(LIST + RUNS + NAMED, folder="tuning"),
    "defaults are in the starting folder": SetUp(
        folder="tuning",
        files={"parameters.txt": 'y "-y " i (1, 99)', "target-runner": SCRIPT + "echo 1$X"},
    ),
    "execDir": SetUp(LIST + RUNS + NAMED + 'execDir = "../data"', files=FILES, folder="tuning"),
    "overrides": SetUp(
        RUNS + NAMED + 'execDir = "."',
        folder="tuning",
        files=FILES
        | ROWS
        | {"other.txt": "a\nb\n", "p.txt": 'x "-x " r (0, 1)', "run": SCRIPT + "echo 1$X"},
        overrides={
            "execDir": "data",
            "trainInstancesDir": "data",
            "trainInstancesFile": "other.txt",
            "testInstancesDir": "data/sub",
            "parameterFile": "p.txt",
            "targetRunner": "run",
            "configurationsFile": "first.txt",
        },
    ),
    "a folder of instances": SetUp(RUNS + 'trainInstancesDir = "data/"', files=FILES),
    "a folder and a list": SetUp(LIST + RUNS + 'trainInstancesDir = "~/nowhere/../x"'),
    "lines with several words": SetUp(files={"list.txt": LINES}),
    "a list beside ./Instances": SetUp(files={f"Instances/{n}": "" for n in range(1, 7)}),
    "test instances": SetUp(
        LIST + RUNS + NAMED + 'testInstancesDir = "../data"\ntestInstancesFile = "list.txt"\n'
        "testNbElites = 2\ntestIterationElites = 1\n",
        folder="tuning",
    ),
    "instances in the scenario": SetUp(RUNS + 'instances = 3:8\ntestInstances = c("a b", "c,d")'),
    "a launcher on the PATH": keyed('targetRunnerLauncher = "sh"'),
    "a launcher beside the scenario": SetUp(
        LIST + RUNS + NAMED + 'targetRunnerLauncher = "start"',
        folder="tuning",
        files={"tuning/start": SCRIPT + 'exec sh "$@"'},
    ),
    "a runner on the PATH": SetUp(
        LIST + RUNS + 'targetRunner = "sh"\ntargetCmdline = '
        '"./target-runner {seed} {instance} {targetRunnerArgs}"'
    ),
}
KEYS = {
    "every type of parameter": SetUp(
        LIST + "maxExperiments = 400", files={"parameters.txt": TYPES}
    ),
    "configurationsFile": SetUp(LIST + RUNS + 'configurationsFile = "first.txt"', files=ROWS),
    "targetCmdline": SetUp(
        LIST + RUNS + "targetCmdline = \"--i={instance} '{instance}' -b {bound} {targetRunner} "
        '{configurationID}-{instanceID} -s{seed} {targetRunnerArgs}"',
        files={"list.txt": "a b\nc\n"},
    ),
    "targetCmdline with a launcher": keyed(
        'targetRunnerLauncher = "sh"\n'
        'targetCmdline = "-e {targetRunner} {seed} {instance} {targetRunnerArgs}"'
    ),
    "targetCmdline with a redirection": keyed(
        'targetCmdline = "{seed} {instance} {targetRunnerArgs} 2>/dev/null"', "we refuse"
    ),
    "targetRunnerRetries": SetUp(
        LIST + RUNS + "targetRunnerRetries = 1",
        "if [ -e tried ]; then rm tried; echo $X; else touch tried; exit 1; fi",
    ),
    "targetRunnerTimeout": SetUp(
        LIST + TIMED + "targetRunnerTimeout = 1", "exec sleep 3", expected="both stop"
    ),
    "boundMax without capping": SetUp(LIST + RUNS + "boundMax = 10\nboundPar = 10", RUN_TIME),
    "capping": SetUp(LIST + TIMED, RUN_TIME),
    "capping by a count": SetUp(LIST + RUNS + "boundMax = 10\ncapping = 1", RUN_TIME),
    "capping off": SetUp(LIST + TIMED + "capping = 0\nboundPar = 10", RUN_TIME),
    "boundPar": SetUp(
        LIST + TIMED + 'boundPar = 10\nboundDigits = 2\ntestInstancesFile = "list.txt"', RUN_TIME
    ),
    "boundAsTimeout": SetUp(
        LIST + TIMED + 'boundAsTimeout = 0\ncappingType = "best"\nboundType = "instance"\n'
        "cappingAfterFirstTest = 1\nbudgetEstimation = 0.1",
        RUN_TIME,
    ),
    "the runner's own PAR10": SetUp(
        LIST + TIMED, awk("(t >= 10 ? 100 : t), t", "t = 1 + 14 * x * i / 6; if (t > b) t = b")
    ),
    "a quality under a bound": SetUp(LIST + TIMED, awk("20000 + 100 * x, (b < 5 ? b : 5)")),
    "deterministic": keyed("deterministic = 1\nsampleInstances = 0\nseed = 7"),
    "minExperiments": SetUp(LIST + "minExperiments = 60"),
    "the race": keyed(
        'firstTest = 2\neachTest = 2\nblockSize = 2\nconfidence = 0.9\ntestType = "t-test-holm"\n'
        "mu = 6\nelitistNewInstances = 2\nelitistLimit = 1\npostselection = 0"
    ),
    "the iterations": keyed(
        "nbIterations = 2\nnbExperimentsPerIteration = 50\nnbConfigurations = 5\n"
        "minNbSurvival = 2\nsoftRestart = 0\nsoftRestartThreshold = 0.1"
    ),
    "not elitist": keyed("elitist = 0\nnbIterations = 1"),
    "running": keyed(
        "parallel = 1\nloadBalancing = 0\nmpi = 0\nbatchmode = 0\nquiet = 1\ndebugLevel = 1\n"
        'logFile = "log.Rdata"\nrecoveryFile = ""\ntargetRunnerData = 3\n.own <- 1\n'
        'scenarioFile = "scenario.txt"'
    ),
    "batchmode": SetUp(
        LIST + RUNS + JUDGED + 'batchmode = "slurm"\nparallel = 99',
        KEEP + "; echo 17",
        {"judge": JUDGE, "bin/squeue": "#!/bin/sh\n"},
        expected="we refuse",
    ),
    "repairConfiguration": keyed("repairConfiguration = function(c, p) c", "we refuse"),
    "initConfigurations": keyed("initConfigurations = data.frame(x = 0.5)", "we refuse"),
    "parameters": keyed('parameters = irace::readParameters("parameters.txt")', "we refuse"),
    "targetRunnerParallel": keyed(
        "targetRunnerParallel = function(all, run, ...) lapply(all, run, ...)", "we refuse"
    ),
}
SET_UPS = OUTPUTS | PATHS | KEYS
