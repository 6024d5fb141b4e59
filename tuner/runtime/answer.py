"""A study's result: its goal's answer, and what all goals have in common."""

from dataclasses import replace
from typing import TypeVar

from tuner.core import accounts
from tuner.core.attempt import paid_runs
from tuner.core.history import History
from tuner.core.history_table import HistoryTable
from tuner.core.protocols import Goal
from tuner.core.results import Spent, StudyResult

R = TypeVar("R", bound=StudyResult)


def result_of(
    goal: Goal[R], history: History, study: str | None, stopped: str, with_history: bool = True
) -> R:
    result, failures = goal.answer(history), accounts.failures(history)
    evaluations, runs = history.spent, len({attempt.run for attempt in history.attempts})
    if goal.command == "tune":
        evaluations = sum(run.evaluations for _, run in paid_runs(history.attempts))
        runs = history.spent
    if with_history:
        instance = goal.scope.problem.name if goal.command == "run" else None
        result = replace(result, table=HistoryTable.read(history, goal.command, instance))
    return replace(
        result,
        study=study,
        stopped=stopped,
        spent=Spent(history.counted, evaluations, runs, history.seconds),
        first_failure=accounts.first_failure(history),
        failed_attempts=failures.attempts,
        failed_evaluations=failures.evaluations,
    )
