"""The setting `cost`, and reading by it."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass

from simho_metaheuristics.adapters.output.auto import read_plain, read_results
from simho_metaheuristics.adapters.output.numerals import Decimal
from simho_metaheuristics.adapters.output.objects import read_keys
from simho_metaheuristics.adapters.output.outcomes import DoubtError, Found, NoCostError
from simho_metaheuristics.adapters.output.patterns import read_last, read_pattern
from simho_metaheuristics.adapters.output.wrappers import ResultLine, result_lines
from simho_metaheuristics.adapters.process import Completed
from simho_metaheuristics.adapters.terminal import plain
from simho_metaheuristics.core.errors import SettingError, require


@dataclass(frozen=True)
class Reader:
    cost: str
    decimal: Decimal
    count: int
    """Of the values to read: the cost, and then the constraints."""
    timed: bool
    """Whether the cost is a run time."""

    def __post_init__(self) -> None:
        cost, decimal = self.cost, self.decimal
        require(decimal in (None, "point", "comma"), "decimal", decimal, "point, comma or null")
        wanted = (
            "auto, last, time, json:KEY, or a regular expression with one group round the number"
        )
        if self.count > 1:
            wanted = (
                f"auto, last, json:KEY,KEY... or a regular expression with {self.count} groups, "
                "for the cost and the constraints"
            )
        require(isinstance(cost, str) and cost != "json:", "cost", cost, wanted)
        named = cost in ("auto", "last") or (cost, self.count) == ("time", 1)
        if not (named or cost.startswith("json:")):
            try:
                require(re.compile(cost).groups == self.count, "cost", cost, wanted)
            except (re.error, RecursionError, OverflowError) as error:
                raise SettingError("cost", cost, f"{wanted} ({error})") from None

    def read(self, run: Completed) -> Found:
        """With a finite cost. Otherwise `NoCostError` or `DoubtError`."""
        stdout, stderr = plain(run.stdout), plain(run.stderr)
        # Whatever the setting, a wrapper that reports a crash has no cost.
        results = result_lines(stdout) or [r for r in result_lines(stderr) if "Result" in r.line]
        if results:
            results[-1].check()
        if self.cost == "time":
            return Found([run.cpu_seconds], "")
        found = self._find(stdout, stderr, results)
        if not math.isfinite(found.values[0]):
            raise NoCostError(f"the output has no finite cost, but {found.values[0]}")
        if len(found.values) != self.count:
            amount = f"{len(found.values)} value(s), not {self.count}"
            raise DoubtError(f"the output has {amount}, for the cost and any constraints")
        return found

    def _find(self, stdout: str, stderr: str, results: list[ResultLine]) -> Found:
        count, decimal = self.count, self.decimal
        if self.cost == "auto":
            if with_costs := [result for result in results if result.cost is not None]:
                return read_results(with_costs, count, decimal, self.timed)
            return self._find_plain(stdout, stderr)
        if self.cost == "last":
            return read_last(stdout, count, decimal)
        if self.cost.startswith("json:"):
            keys = self.cost.removeprefix("json:")
            return read_keys(stdout, keys.split(",") if count > 1 else [keys], decimal)
        pattern = re.compile(self.cost, re.MULTILINE)
        found = read_pattern(pattern, stdout, decimal) or read_pattern(pattern, stderr, decimal)
        if found is None:
            raise NoCostError(f"nothing in the output matches cost={self.cost}")
        return found

    def _find_plain(self, stdout: str, stderr: str) -> Found:
        if not stdout.strip() and self._is_plain(stderr):
            raise DoubtError("the only number is on standard error")
        return read_plain(stdout, stderr, self.count, self.decimal)

    def _is_plain(self, text: str) -> bool:
        with suppress(NoCostError, DoubtError):
            return bool(read_plain(text, "", self.count, self.decimal))
        return False
