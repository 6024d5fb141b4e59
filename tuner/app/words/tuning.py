"""What `simho tune` prints."""

from collections.abc import Callable

from tuner.app.words.answers import interval_lines, parameter_lines, with_gap
from tuner.app.words.terminal import number, table
from tuner.core.results import Estimate, TuneResult, Validation
from tuner.core.wording import counted
from tuner.goals.tune.tunable import OWN


def tune_lines(result: TuneResult, optimum: float | None) -> list[str]:
    usage = "Best configuration as a command line:" if result.heuristic == OWN else "To use it:"
    return [
        "Best configuration:"
        if result.heuristic == OWN
        else f"Best configuration of {result.heuristic}:",
        *parameter_lines(result.params),
        *_validation_lines(result.validation, optimum),
        *_gain_lines(result, optimum),
        *_ablation_lines(result),
        *_trouble_lines(result),
        *([usage, f"  {result.command_line}"] if result.command_line is not None else []),
    ]


def _validation_lines(figures: Validation, optimum: float | None) -> list[str]:
    failures = [f"  {figures.failures} more of its runs FAILED"] if figures.failures else []
    if not figures.runs:
        return ["It was not validated on fresh seeds, so it may owe its lead to luck.", *failures]
    runs = f"{figures.runs} {figures.on}"
    if figures.on == "test instances":
        runs = f"the test instances ({figures.runs} runs)"
    spread = interval_lines(figures) if figures.low != figures.high else []
    return [f"Mean on {runs}: {with_gap(figures.mean, optimum)}", *spread, *failures]


def _gain_lines(result: TuneResult, optimum: float | None) -> list[str]:
    figures, gain = result.validation, result.gain
    if result.is_default:
        return ["Nothing was gained: no configuration was shown to beat the default."]
    lines = []
    if figures.default_runs:
        mean = with_gap(figures.default_mean, optimum)
        lines.append(f"The default's mean on {figures.default_runs} of them: {mean}")
    if figures.default_failures:
        lines.append(f"The default failed in {figures.default_failures} of its runs.")
    if gain.mean is None:
        return lines
    lines.append(f"Gain over the default: {_with_interval(gain, number)}")
    if gain.relative:
        lines.append(f"  on the average instance: {_with_interval(gain.relative, '{:.1%}'.format)}")
    if gain.significant:
        return lines
    if max(gain.mean, (gain.relative or gain).mean or 0) <= 0:
        return [*lines, "Nothing was gained: the default did as well or better. Keep it."]
    return [*lines, "This gain is not proven: it may be noise."]


def _with_interval(found: Estimate, write: Callable[[float | None], str]) -> str:
    if found.low == found.high:
        return write(found.mean)
    return f"{write(found.mean)} (95% interval: {write(found.low)} to {write(found.high)})"


def _ablation_lines(result: TuneResult) -> list[str]:
    steps = result.ablation
    if len(steps) < 3 or (not result.gain.significant and (result.gain.mean or 0) < 0):
        return []
    measured = steps[0].runs > 0
    rows = [
        [
            ", ".join(f"{n}: {number(a)} -> {number(b)}" for n, (a, b) in step.changes.items())[:70]
            or "the default",
            "" if step.share is None else f"{round(100 * step.share):d}%",
            *([step.mean] if measured else []),
        ]
        for step in steps[not measured :]
    ]
    header = ["change", "share (model)", *([f"mean of {steps[0].runs}"] if measured else [])]
    return ["From the default to the winner:", *(f"  {line}" for line in table(header, rows))]


def _trouble_lines(result: TuneResult) -> list[str]:
    lines = []
    if result.timeouts or result.capped:
        lines.append(f"{result.timeouts:,} runs timed out, and {result.capped:,} were capped.")
    if result.failures:
        lines.append(f"{counted(result.failures, 'run')} failed, the first with:")
        first, *rest = str(result.first_failure).splitlines()
        lines += [f"  {line}" for line in (first, *rest[-11:])]
    return lines
