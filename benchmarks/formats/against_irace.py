"""Runs real irace on many set-ups, repeats each of its runs here, and compares the two.

    python benchmarks/formats/against_irace.py [PART_OF_A_NAME ...]

`Rscript` must be on the PATH, with the package irace. Compared are the runner's arguments, its
working folder, and the cost that the search is given. The exit code is 1 if any differs.
"""

import csv
import math
import os
import re
import subprocess
import sys
from collections import Counter
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from irace_setups import SCRIPT, SET_UPS, SetUp, X

from simho_metaheuristics.adapters.irace.parameters import read_configurations
from simho_metaheuristics.core.errors import InputError
from tuner.core.tasks import Task
from tuner.goals.tune.irace import load_irace
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.targets import Request, RunFailedError
from tuner.goals.tune.tunable import OWN, Tunable

DRIVER = Path(__file__).absolute().with_name("irace_runs.R")


def write(set_up: SetUp) -> None:
    usual = {
        "scenario.txt": f"seed = 1\n{set_up.scenario}\n",
        "parameters.txt": X,
        "list.txt": "1\n2\n3\n4\n5\n6\n",
        "target-runner": f"{SCRIPT}{set_up.runner}\n",
    }
    files = {f"{set_up.folder}/{name}": text for name, text in usual.items()}
    for name, text in (*files.items(), *set_up.files.items()):
        (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)


def run_irace(set_up: SetUp, out: Path) -> bool:
    options = ["--scenario", f"{set_up.folder}/scenario.txt"]
    for key, value in set_up.overrides.items():
        options += ["--" + re.sub("(?=[A-Z])", "-", key).lower(), value]
    path = {"PATH": f"{Path('bin').absolute()}:{os.environ['PATH']}", "LC_ALL": "C"}
    command = ["Rscript", str(DRIVER), str(out), *options]
    done = subprocess.run(command, env=os.environ | path, capture_output=True, text=True)
    (out / "error").write_text(done.stderr)
    return done.returncode == 0


def cost_of(tunable: Tunable, request: Request) -> float:
    """Infinite if the run failed."""
    try:
        run = tunable.target.measure(request)
    except RunFailedError:
        return math.inf
    runtime = tunable.runtime
    return runtime.score(run.score, request.cap, run.stopped)[0] if runtime else run.score


def calls() -> set[str]:
    """Since the last look. An evaluator's field depends on the search, and is left out."""
    log = Path(os.environ["CALLS"])
    lines = log.read_text().splitlines()
    log.write_text("")
    return {
        "\t".join(line.split("\t")[: 6 if line.startswith("judge") else None]) for line in lines
    }


def repeat(tunable: Tunable, out: Path, counts: Counter[str]) -> str:
    theirs, space = calls(), tunable.heuristics[OWN].space
    notes: list[str] = []
    configurations = read_configurations(out / "configurations.txt", space, notes.append)
    if notes:
        return notes[0]
    for row in csv.DictReader((out / "runs.csv").read_text().splitlines()):
        number, test = int(row["configuration"]), row["instance"].endswith("t")
        task = Task(0, int(row["instance"].rstrip("t")) - 1, int(row["seed"]), test, test)
        cap = float(row["bound"]) if tunable.runtime else math.inf
        cost = cost_of(tunable, Request(OWN, configurations[number - 1], task, cap, number))
        expected = math.inf if "Inf" in row["cost"] else float(row["cost"])
        if not math.isclose(cost, expected, rel_tol=1e-12):
            return f"our cost is {cost} for {row}"
        counts["runs"] += 1
    if (ours := calls()) != theirs:
        return f"only we call {sorted(ours - theirs)[:1]}, only irace {sorted(theirs - ours)[:1]}"
    return "same"


def outcome(set_up: SetUp, out: Path, counts: Counter[str]) -> str:
    write(set_up)
    ran = run_irace(set_up, out)
    spec = TuneSpec(irace=Path(set_up.folder, "scenario.txt"), scenario=set_up.overrides)
    try:
        tunable = load_irace(spec, races=False)
        if ran:
            return repeat(tunable, out, counts)
    except InputError as error:
        if ran and set_up.expected != "we refuse":
            return str(error)
        return "we refuse" if ran else "both stop"
    cap = tunable.runtime.cutoff if tunable.runtime else math.inf
    first = Request(OWN, tunable.heuristics[OWN].space.default, Task(0, 0, 1, False, False), cap)
    return "we go on" if math.isfinite(cost_of(tunable, first)) else "both stop"


def unused_keys() -> list[str]:
    code = 'cat(grep("^[a-z]", irace:::.irace.params.def$name, value = TRUE))'
    keys = subprocess.check_output(["Rscript", "-e", code], text=True).split()
    used = set(re.findall(r"(\w+) =", "\n".join(set_up.scenario for set_up in SET_UPS.values())))
    print(f"irace has {len(keys)} scenario keys")
    return sorted(set(keys) - used)


def main(parts: list[str]) -> int:
    counts: Counter[str] = Counter()
    for name, set_up in SET_UPS.items():
        if parts and not any(part in name for part in parts):
            continue
        with TemporaryDirectory() as start, TemporaryDirectory() as out, chdir(start):
            os.environ["CALLS"] = f"{out}/calls"
            found = outcome(set_up, Path(out), counts)
            counts[found if found == set_up.expected else "unexpected"] += 1
            print(f"{name:40} {found}", flush=True)
            if found != set_up.expected:
                print(f"  UNEXPECTED. {Path(out, 'error').read_text()[:600]}")
    print(f"Keys in no set-up: {unused_keys()}\n{dict(counts)}")
    return int(counts["unexpected"] > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
