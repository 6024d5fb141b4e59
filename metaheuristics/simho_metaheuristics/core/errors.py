"""Refusing bad input with one clear message."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """The user's input is wrong; the message says where, and what is allowed."""


class SettingError(InputError):
    """One setting has a wrong value. Whoever knows its full key calls `under`."""

    def __init__(self, key: str, value: object, allowed: str) -> None:
        super().__init__(key, value, allowed)
        self.key, self.value, self.allowed = key, value, allowed

    def __str__(self) -> str:
        return f"{self.key}={self.value!r:.200}: expected {self.allowed}"

    def under(self, prefix: str) -> "SettingError":
        key = ".".join(filter(None, (prefix, self.key)))
        return SettingError(key, self.value, self.allowed)


class UnclearOutputError(InputError):
    """A program's cost is in doubt. That ends the study, as a guess would spoil its answer."""


def require(holds: object, key: str, value: object, allowed: str) -> None:
    if not holds:
        raise SettingError(key, value, allowed)


def check_range(settings: object, keys: Iterable[str], low: float, high: float) -> None:
    """Of some fields of a dataclass."""
    for key in keys:
        value = vars(settings)[key]
        require(low <= value <= high, key, value, f"a number from {low:,} to {high:,}")


def unknown(what: str, name: str, known: Iterable[str], prefix: str = "") -> InputError:
    """An error for a mistyped name, with the nearest valid one."""
    names = sorted(known)
    if not names:
        return InputError(f"unknown {what} '{prefix}{name}': there are none to choose from")
    by_lower_case = {each.lower(): each for each in names}
    nearest = by_lower_case[get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0)[0]]
    return InputError(
        f"unknown {what} '{prefix}{name}'. The nearest is '{prefix}{nearest}'; "
        f"allowed: {', '.join(names[:40])}"
    )
