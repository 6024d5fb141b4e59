"""What a process of its own costs a function that takes a microsecond.

    python benchmarks/isolation.py

Wall time of the command, over that with `isolate=false`.
Each uses a new SQLite file. The best of three counts.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

MODEL = """
def cost(x):
    return float(x @ x)

def target(params):
    return params["x"] ** 2
"""
SOLVE = [
    *("solve", "problem=function", "problem.objective=model.py:cost"),
    f"problem.bounds=[{','.join(['[-5,4]'] * 10)}]",
]
TUNE = ["tune", "target=model.py:target", "space={x:{type:float,low:-5,high:4}}"]
JOBS = {
    "solve, 10,000 evaluations": SOLVE,
    "solve, de, 100,000": [*SOLVE, "heuristic=de", "budget.evaluations=100000"],
    "solve, nelder_mead, 100,000": [*SOLVE, "heuristic=nelder_mead", "budget.evaluations=100000"],
    "tune, 120 runs": TUNE,
    "tune, random, 2,000": [*TUNE, "sampler=random", "budget.runs=2000"],
}


def seconds(job, isolate):
    with TemporaryDirectory() as folder:
        Path(folder, "model.py").write_text(MODEL)
        command = [sys.executable, "-m", "tuner", *job, f"isolate={isolate}"]
        began = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - began


def main():
    print("job", "in process, s", "isolated, s", "ratio", sep="\t")
    for name, job in JOBS.items():
        rounds = [[seconds(job, isolate) for isolate in ("false", "true")] for _ in range(3)]
        shared, apart = map(min, zip(*rounds, strict=True))
        print(name, f"{shared:.2f}", f"{apart:.2f}", f"{apart / shared:.2f}", sep="\t", flush=True)


if __name__ == "__main__":
    main()
