"""`simho show`."""

import heapq
from collections import Counter
from typing import Any

from tuner.app.build.databases import read_database
from tuner.app.build.jobs import Job
from tuner.app.config.keys import Config
from tuner.app.words.accounts import failure_lines, spending_lines
from tuner.app.words.terminal import Terminal, number, table
from tuner.core import accounts
from tuner.core.history import History
from tuner.core.results import Fields, Result
from tuner.core.wording import counted
from tuner.runtime.stored import StoredStudy


def prepare(config: Config) -> Job:
    name, top = config.get("study", str | None), config.positive("top") or 5

    def show(terminal: Terminal) -> Result:
        with read_database(config) as database:
            if name is None and len(database.names()) != 1:
                studies = [_overview(stored) for stored in StoredStudy.all(database)]
                terminal.say(*_listing(studies))
                return Fields(studies=studies)
            stored = StoredStudy.choose(database, name)
            history = stored.history()
            result = Fields(
                _overview(stored),
                trials=Counter(a.state for a in history.attempts if a.trial is not None),
                active_workers=_workers(stored, history),
                spending=accounts.spending(history),
                failures=accounts.failures(history),
                best_attempts=_best(history, top),
            )
            terminal.say(*_details(stored, result))
            return result

    return show


def _overview(stored: StoredStudy) -> dict[str, Any]:
    ledger, description = stored.study.totals(), stored.description
    spent = {"attempts": ledger.attempts, description.unit: ledger.spent, "seconds": ledger.seconds}
    budget = description.limits
    return {
        "study": stored.name,
        "command": description.command,
        "budget": budget,
        "spent": spent,
        "remaining": {key: max(limit - spent[key], 0) for key, limit in budget.items()},
        "workers": len(stored.study.workers()),
        "result": description.result,
    }


def _listing(studies: list[dict[str, Any]]) -> list[str]:
    if not studies:
        return ["The database holds no study."]
    rows = [
        (s["study"], f"{s['spent']['attempts']:,}", _remaining(s), s["workers"], _figure(s))
        for s in studies
    ]
    header = ["study", "attempts", "remaining", "workers", "result"]
    return [*table(header, rows), "", "More: simho show STUDY"]


def _remaining(overview: dict[str, Any]) -> str:
    budget, left = overview["budget"], overview["remaining"].items()
    return ", ".join(f"{amount:,.0f} of {budget[key]:,.0f} {key}" for key, amount in left) or "-"


def _figure(overview: dict[str, Any]) -> float | None:
    result = overview["result"] or {}
    return (result.get("validation") or result).get("mean", result.get("cost"))


def _workers(stored: StoredStudy, history: History) -> list[dict[str, Any]]:
    busy = {record.worker: record.number for record in stored.study.running()}
    workers = []
    for lease in sorted(stored.study.workers(), key=lambda lease: lease.seat):
        attempt = history.running.get(busy.get(lease.worker, -1))
        doing = {"attempt": attempt and attempt.number, "heuristic": attempt and attempt.heuristic}
        workers.append({"host": lease.host, "pid": lease.process.rpartition(":")[2], **doing})
    return workers


def _best(history: History, top: int) -> list[dict[str, Any]]:
    trials = [a for a in history.finished if a.succeeded and a.trial is not None]
    return [
        {
            "trial": a.trial,
            "score": history.scope.objectives.value(a.score),
            "spent": a.spent,
            "heuristic": a.heuristic,
        }
        | {"params": a.params}
        for a in heapq.nsmallest(top, trials, key=lambda a: (a.state == "pruned", a.score))
    ]


def _details(stored: StoredStudy, result: Fields) -> list[str]:
    unit, workers = stored.description.unit, result.active_workers
    states = ", ".join(f"{count:,} {state}" for state, count in result.trials.items())
    abandoned = result.trials.get("running") and not workers
    rows = [
        [*list(row.values())[:-1], " ".join(f"{k}={number(v)}" for k, v in row["params"].items())]
        for row in result.best_attempts
    ]
    return [
        *(stored.description.summary or [f"Study: {stored.name}"]),
        "",
        f"Remaining: {_remaining(result)}",
        f"Trials: {states or 'none yet'}"
        + ("; run the same command again to retry those whose worker died" if abandoned else ""),
        *failure_lines(result.failures, unit),
        f"{counted(len(workers), 'worker')} active" + ":" * bool(workers),
        *(table(list(workers[0]), (worker.values() for worker in workers)) if workers else ()),
        "",
        *spending_lines(result.spending, unit),
        *(["", "Best trials:"] if rows else ()),
        *(table(["trial", "score", unit, "heuristic", "params"], rows) if rows else ()),
    ]
