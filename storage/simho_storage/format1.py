"""Reading format 1 as format 2. It states what that release did, and so shares no code."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from simho_storage.records import Record

Json = dict[str, Any]

NOTES = {
    **{name: name for name in ("why", "partial", "leader", "verdict", "rung")},
    **{"allowed": "caps", "pruner": "pruner_state"},
}
"""Notes that other layers read, and the fields that they have become."""
FINDINGS = {
    **{name: name for name in ("failures", "error", "objective", "constraints", "conclusion")},
    "placements": "effort",
}
OF_RUNS = ("values", "seconds", "evaluations", "timeouts", "capped", "revised")


def description(stored: Json) -> Json:
    if "maximize" not in stored:
        return stored
    kept = {name: value for name, value in stored.items() if name != "maximize"}
    strategy = {"strategy": _without_paths(stored["settings"].get("strategy"))}
    return kept | {
        "objectives": {"cost": "max" if stored["maximize"] else "min"},
        "settings": stored["settings"] | strategy,
    }


def checkpoint(record: Record) -> Json | None:
    """The new checkpoint of a configuration's tasks. That of a heuristic has not changed."""
    holder, position = record.data.get("checkpoint", (None, 0))
    if holder != record.number or "runs" not in record.data:
        return None
    return {"runs": record.data["runs"][:position]}


class Upgrade:
    """Of one study's attempts. Their tasks follow from its settings."""

    def __init__(self, description: Json) -> None:
        settings = description.get("settings", {})
        self._seed = settings.get("seed", 0)
        self._train, self._test = (
            int(str(settings.get(key) or 0).partition(",")[0])
            for key in ("instances", "test_instances")
        )
        self._exact = bool(settings.get("deterministic")) and not self._test
        self._shuffled = (settings.get("scenario") or {}).get("sampleInstances", True)

    def attempt(self, record: Json) -> Json:
        """The new `data` of a record."""
        data, slot = dict(record["data"]), record["slot"] or ""
        notes, details = dict(data.pop("notes", {})), dict(data.pop("details", {}))
        data |= {field: notes.pop(name) for name, field in NOTES.items() if name in notes}
        if "values" in details:
            data["runs"] = self._runs(data, details)
        findings = {field: details.pop(name) for name, field in FINDINGS.items() if name in details}
        if rest := {name: value for name, value in details.items() if name not in OF_RUNS}:
            findings["notes"] = rest
        if data["stage"] != "search" and (closing := re.match(r"\w+@([^@]*)@", slot)):
            data["edition"] = closing[1]
        if repetition := re.fullmatch(r"seed:(\d+)", slot):
            data["repetition"] = int(repetition[1])
        return data | {
            name: value for name, value in {"notes": notes, "findings": findings}.items() if value
        }

    def _runs(self, data: Json, details: Json) -> list[Json]:
        """Only totals of time and evaluations were kept, so each run gets an equal part."""
        values, first, held_out = details["values"], data.get("first_task", 0), data.get("held_out")
        count, timeouts = len(values), details.get("timeouts", 0)
        runs = [
            self._task(first + index, bool(held_out))
            for index in range(count + ("error" in details))
        ]
        for index, (run, value) in enumerate(zip(runs, values, strict=False)):
            run["values"] = [value]
            if seconds := details.get("seconds"):
                run["seconds"] = seconds / count
            if evaluations := details.get("evaluations"):
                run["evaluations"] = (evaluations + index) // count
            revised = details.get("revised", ())
            if own := [[key, cost] for key, task, cost in revised if task == run["task"]]:
                run["revised"] = own
        if "error" in details:
            late = details["error"].startswith("timeout after")
            runs[-1]["state"], timeouts = "timeout" if late else "failed", timeouts - late
        elif "capped" in details:
            runs[-1]["state"] = "capped"
        for index in sorted(range(count), key=lambda index: -values[index])[:timeouts]:
            runs[index]["state"] = "timeout"  # its penalty is above any run time
        return runs

    def _task(self, number: int, held_out: bool) -> Json:
        fresh, size = held_out and not self._exact, (held_out and self._test) or self._train or 1
        word = np.random.SeedSequence(self._seed, spawn_key=(number, fresh)).generate_state(1)[0]
        lap, position = divmod(number, size)
        if self._shuffled:
            position = int(_order(self._seed, lap, fresh, size)[position])
        return {"task": number, "seed": (int(word) // 4 or 1) * 2 + fresh, "position": position}


@lru_cache(maxsize=64)
def _order(seed: int, lap: int, fresh: bool, size: int) -> np.ndarray:
    return np.random.default_rng([seed, lap, fresh]).permutation(size)


def _without_paths(node: Any) -> Any:
    if not isinstance(node, Mapping):
        return node
    tree = {key: _without_paths(item) for key, item in node.items()}
    if isinstance(target := node.get("_target_"), str):
        parts = re.split(r"[.:]", target)
        package = f"{parts[0]}:" if parts[0] in ("tuner", "optuna") else ""
        tree["_target_"] = package + parts[-1]
    return tree
