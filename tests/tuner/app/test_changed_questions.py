"""A stored study answers the question that it was made for, and no other."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

import tuner
from simho_metaheuristics.adapters.dependencies.collector import Dependencies
from simho_metaheuristics.core.errors import InputError
from simho_storage.database import Database
from simho_storage.memory import MemoryBackend
from simho_storage.study import Study
from tuner.runtime import sightings
from tuner.runtime.input_recorder import recording
from tuner.runtime.inputs import Inputs

STORAGE = "sqlite:///studies.db"
PROGRAM = {"command": "./sim.sh target.txt {x} out.txt", "space": {"x": {"low": -5.0, "high": 5.0}}}
SCRIPT = """#!/bin/sh
awk -v x="$2" '{ print (x - $1) ^ 2 }' "$1" | tee "$3"
"""


@pytest.fixture(autouse=True)
def own_modules(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    for name in ("helper", "model", "cases", "pkg", "pkg.inner"):
        sys.modules.pop(name, None)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
        Path(name).chmod(0o755 if name.endswith(".sh") else 0o644)


def solve(objective="model.py:cost", **more):
    more = {"evaluations": 40, "storage": STORAGE} | more
    return tuner.solve(objective, [(-5, 5)], **more)


def tune(command=PROGRAM["command"], runs=12, **more):
    return tuner.tune(command, PROGRAM["space"], runs, storage=STORAGE, **more)


def is_stored(result):
    return any("nothing ran" in note for note in result.notes)


COST = "def cost(x): return (x[0] - %s) ** 2\n"
MODELS = {
    "an imported module": {"model.py": "import helper\n" + COST % "helper.K", "helper.py": "K = N"},
    "a module of a module": {
        "model.py": "from pkg import K\n" + COST % "K",
        "pkg/__init__.py": "from .inner import K",
        "pkg/inner.py": "K = N",
    },
    "a module imported by name": {
        "model.py": "import importlib\nh = importlib.import_module('hel' + 'per')\n" + COST % "h.K",
        "helper.py": "K = N",
    },
    "a file read on import": {
        "model.py": "import numpy\nK = numpy.loadtxt('k' + '.txt')\n" + COST % "K",
        "k.txt": "N",
    },
    "a file that a module reads on import": {
        "model.py": "from helper import K\n" + COST % "K",
        "helper.py": "import pathlib\nK = int(pathlib.Path('k.txt').read_text())",
        "k.txt": "N",
    },
    "a file read in each call": {
        "model.py": "from pathlib import Path\n"
        + COST % "int(Path(__file__).with_name('k').with_suffix('.txt').read_text())",
        "k.txt": "N",
    },
    "the names in a folder": {
        "model.py": "import os\n" + COST % "int(max(os.listdir('data')))",
        "data/N": "any",
    },
    "a file that a program of its own reads": {
        "model.py": "import subprocess\n" + COST % "int(subprocess.check_output('./k.sh'))",
        "k.sh": '#!/bin/sh\ncat "$(dirname "$0")/k.txt"',
        "k.txt": "N",
    },
}


def with_number(files, number):
    pairs = ((n.replace("N", number), t.replace("N", number)) for n, t in files.items())
    return {n: t for n, t in pairs if not Path(n).exists() or Path(n).read_text() != t}


@pytest.mark.parametrize("files", MODELS.values(), ids=MODELS)
def test_a_change_to_what_the_objective_reads_starts_a_new_study(files):
    write(with_number(files, "1"))
    first, again = solve(), solve()
    write(with_number(files, "3"))
    with pytest.raises(InputError, match=r"made with other settings"):
        solve(study=first.study)
    second = solve()
    assert again.study == first.study != second.study == solve().study
    assert [first.solution[0], second.solution[0]] == pytest.approx([1, 3], abs=0.05)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_file_that_is_put_back_finds_its_study_again(workers):
    studies = []
    for number in "1313":
        write(with_number(MODELS["a file read in each call"], number))
        studies.append(solve(workers=workers).study)
    assert studies[:2] == studies[2:] and studies[0] != studies[1]


def test_a_file_is_seen_from_a_worker_that_is_no_fork(monkeypatch):
    monkeypatch.setattr("tuner.runtime.processes.FORK_UNSAFE", ("numpy",))
    name = ["k", "txt"]

    def cost(x):
        return (x[0] - int(Path(".".join(name)).read_text())) ** 2

    write({"k.txt": "1"})
    first = solve(cost, workers=2, heuristic="de")
    write({"k.txt": "3"})
    assert solve(cost, heuristic="de").study != first.study


def test_a_file_counts_for_a_second_study_that_finds_its_data_cached():
    lazily = "import functools, pathlib\n@functools.cache\n"
    lazily += "def k(n): return int(pathlib.Path(n + '.txt').read_text())"
    write(
        {"model.py": "import helper\n" + COST % "helper.k('k')", "helper.py": lazily, "k.txt": "1"}
    )
    solve(seed=0)
    second = solve(seed=1)
    write({"k.txt": "3"})
    with pytest.raises(InputError, match=r"k\.txt: content"):
        solve(seed=1, study=second.study)


def test_instances_that_are_imported_dataclasses_count_by_content():
    write({"cases.py": "import dataclasses\n@dataclasses.dataclass\nclass Case:\n  shift: float"})
    sys.path.append(str(Path.cwd()))
    from cases import Case

    def target(params, instance):
        return (params["x"] - instance.shift) ** 2

    one, again, other = (tune(target, 60, instances=[Case(s), Case(s)]) for s in (1, 1, -3))
    assert one.study == again.study != other.study
    assert [one.params["x"], other.params["x"]] == pytest.approx([1, -3], abs=0.7)


@pytest.mark.parametrize(
    ("command", "files", "edited"),
    [
        (PROGRAM["command"], {}, "target.txt"),
        ("sh -c './sim.sh target.txt $0 out.txt' {x}", {}, "target.txt"),
        (
            "./in.sh --from=target.txt {x}",
            {"in.sh": '#!/bin/sh\n./sim.sh "${1#*=}" $2 o'},
            "target.txt",
        ),
        ("./in.sh data {x}", {"in.sh": "#!/bin/sh\n./sim.sh $1/a $2 $1/out"}, "data/a"),
        ("./in.sh {x}", {"in.sh": "#!/bin/sh\n./sim.sh target.txt $1 o"}, "target.txt"),
        (
            f"{sys.executable} sim.py {{x}}",
            {"sim.py": "import helper, sys; print(sys.argv[1])"},
            "helper.py",
        ),
    ],
)
def test_a_change_to_a_file_that_a_command_names_starts_a_new_study(command, files, edited):
    write({"sim.sh": SCRIPT, "out.txt": "from an earlier day", edited: "1"} | files)
    first = tune(command)
    assert tune(command, 16).study == tune(command, 16).study == first.study
    write({edited: "3"})
    with pytest.raises(InputError, match=f"{edited}: content"):
        tune(command, study=first.study)
    assert tune(command).study != first.study
    assert tune(command, 20, study=first.study, force=True).spent.runs == 20


APPLICATION = """
import argparse, json, logging, sys
from pathlib import Path
import numpy as np
import helper, tuner

HERE = Path(__file__).resolve().parent
LOG, calls, args = HERE / "log.txt", [], argparse.Namespace(shift=1, budget=int(sys.argv[2]))
logging.basicConfig(filename="debug.log", level="INFO")

def cost(x):
    calls.append(x)
    logging.info("%s", x)
    with LOG.open("a") as log:
        print(x, file=log)
    if not Path("cache.npy").exists():
        np.save("cache.npy", np.loadtxt(HERE / "weights.txt"))
    return helper.square(x[0] - args.shift) * np.load("cache.npy")

storage, space = sys.argv[1], {"x": {"low": -5.0, "high": 5.0}}
solved = tuner.solve(cost, [(-5, 5)], evaluations=args.budget, storage=storage)
tuned = tuner.tune("./sim.sh target.txt {x} out.txt", space, args.budget, storage=storage)
print(json.dumps([solved.study, tuned.study, len(calls)]))
"""


def test_what_the_code_writes_is_no_change_in_any_process_or_folder():
    files = {"main.py": APPLICATION, "helper.py": "def square(x): return x * x", "sim.sh": SCRIPT}
    files |= {"weights.txt": "2", "target.txt": "1"}
    storage = f"sqlite:///{Path.cwd()}/studies.db"

    def run(folder, budget):
        environment = os.environ | {"PYTHONHASHSEED": str(budget)}
        command = [sys.executable, "main.py", storage, str(budget)]
        return json.loads(subprocess.check_output(command, cwd=folder, env=environment))

    write({f"{folder}/{name}": text for folder in "ab" for name, text in files.items()})
    *studies, calls = run("a", 10)
    assert calls == 10 and run("a", 15) == [*studies, 5]
    shutil.rmtree("a")
    assert run("b", 20) == [*studies, 5]


def test_an_edit_while_the_study_runs_is_said_and_ends_its_use():
    write({"k.txt": "1"})
    calls = []

    def target(params):
        calls.append(params)
        if len(calls) == 5:
            subprocess.run([sys.executable], input=b"open('k.txt', 'w').write('33')", check=True)
        return (params["x"] - int(Path("k.txt").read_text())) ** 2

    first = tune(target, 30)
    assert "k.txt changed while the study ran" in first.notes[-1]
    assert tune(target, 30).study != first.study


def test_a_worker_that_joined_at_once_with_other_files_saves_nothing():
    write({"a/target.txt": "1", "b/target.txt": "3"})
    study = Study(MemoryBackend())

    def save_from(folder):
        with recording(Dependencies(directory=Path(folder).resolve())) as record:
            Path(folder, "target.txt").read_text()
            record(study)

    study.describe({"inputs": Inputs.of(Dependencies()).stored()})
    save_from("a")
    save_from("a")
    with pytest.raises(InputError, match=r"target\.txt is not the file that the other workers"):
        save_from("b")


def test_what_cannot_be_compared_is_never_answered_unasked():
    connection = sqlite3.connect(":memory:")

    def cost(x):
        return (x[0] - connection.execute("select 1").fetchone()[0]) ** 2

    write({"data/k": "1"})
    first = solve(cost)
    with pytest.raises(
        InputError, match=f"(?s)a sqlite3.Connection.*study={first.study}.*depends_on"
    ):
        solve(cost)
    assert is_stored(solve(cost, study=first.study))
    declared = solve(cost, depends_on=["data"])
    assert solve(cost, depends_on=["data"]).study == declared.study
    write({"data/k": "2"})
    assert solve(cost, depends_on=["data"]).study != declared.study
    connection.close()


def test_too_many_files_to_compare_are_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(sightings, "MAX_FILES", 3)
    write(
        {f"data/{n}": "1" for n in range(5)}
        | {
            "model.py": "import pathlib\n"
            + COST % "sum(int(p.read_text()) for p in pathlib.Path('data').iterdir())"
        }
    )
    solve()
    with pytest.raises(InputError, match="reads over 10,000 files"):
        solve()


def test_depends_on_must_exist():
    with pytest.raises(InputError, match=r"depends_on.*absent\.csv"):
        solve(lambda x: x[0], depends_on="absent.csv")
    assert not Path("studies.db").exists()


def test_what_a_study_does_to_a_model_makes_no_other_question():
    from sklearn.linear_model import Ridge

    model = Ridge()

    def cost(x):
        return -model.set_params(alpha=abs(x[0])).fit([[0], [1]], [0, 1]).score([[0], [2]], [0, 2])

    assert solve(cost, evaluations=10).study == solve(cost, evaluations=20).study


def test_a_finished_study_says_that_its_answer_is_stored(caplog):
    write({"model.py": COST % 1})
    fresh, stored, extended = solve(), solve(), solve(evaluations=60)
    assert [is_stored(result) for result in (fresh, stored, extended)] == [False, True, False]
    assert re.match(r"This answer is stored, from \d{4}-\d\d-\d\d \d\d:\d\d", stored.notes[-1])
    assert caplog.messages == [stored.notes[-1]]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_database_that_is_deleted_meanwhile_is_said_to_be_and_the_answer_is_given(workers):
    calls = []

    def target(params):
        calls.append(params)
        for path in Path().glob("studies.db*") if len(calls) == 20 else ():
            path.unlink(missing_ok=True)
        return (params["x"] - 1) ** 2

    result = tune(target, 80, workers=workers)
    assert "studies.db was deleted" in result.notes[-1]
    assert result.spent.runs == 80 and result.params["x"] == pytest.approx(1, abs=1)


def test_a_study_without_a_record_of_its_files_takes_on_only_older_ones():
    write({"sim.sh": SCRIPT, "target.txt": "1"})
    name = tune().study

    def forget():
        with Database(STORAGE) as database:
            Study(database.find(name)).describe({"inputs": None})

    forget()
    os.utime("sim.sh", (2e9, 2e9))  # its content is among the settings
    assert tune().study == name
    write({"target.txt": "3"})
    assert tune().study != name
    forget()
    with pytest.raises(InputError, match=r"target\.txt is newer than the study"):
        tune()
    assert tune(study=name).study == name


def test_a_named_study_that_could_read_no_cost_takes_the_setting_that_does():
    write({"sim.sh": '#!/bin/sh\necho "loss=$1 over 3 folds"'})
    with pytest.raises(InputError, match="cannot tell the program's cost"):
        tune("./sim.sh {x}", study="mine")
    result = tune("./sim.sh {x}", study="mine", settings={"program.cost": r"=(\S+)"})
    assert result.params["x"] < 0
    with pytest.raises(InputError, match="made with other settings"):
        tune("./sim.sh {x}", study="mine", settings={"program.cost": "last"})


OWN_PROBLEM = """
import pathlib, tuner
class Bowl:
    name, traits, domain = "bowl", {"box"}, tuner.Box([-5.0], [5.0])
    def __init__(self, data): self.k = int(pathlib.Path(data).read_text())
    def cost(self, x): return (x[0] - self.k) ** 2
"""


def test_a_file_that_a_problem_reads_when_it_is_made_counts_undeclared():
    write({"bowl.py": OWN_PROBLEM, "problem/bowl.yaml": "{_target_: bowl.py:Bowl, data: k.txt}"})
    found = []
    for number in "113":
        write({"k.txt": number})
        keys = "problem=bowl", "heuristic=nelder_mead", "budget.evaluations=100"
        found.append(tuner.launch("solve", ["--config-dir", ".", *keys]))
    assert found[0].study == found[1].study
    assert [each.solution[0] for each in found] == pytest.approx([1, 1, 3], abs=0.05)


def test_empty_files_that_steer_a_run_are_no_part_of_the_question():
    steered = (
        "import glob, os\n" + COST % "len(glob.glob('hold-*')) * os.path.exists('go.flag') * 0"
    )
    write({"model.py": steered, "go.flag": "", "hold-1": ""})
    first = solve()
    Path("go.flag").rename("hold-2")
    assert solve().study == first.study
