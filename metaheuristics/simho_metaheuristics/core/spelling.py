"""A rule that misspells a choice would never hold, and nothing would show it."""

from collections.abc import Sequence
from difflib import get_close_matches

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.expressions import Expression
from simho_metaheuristics.core.space import Space

LIKENESS = 0.75


def well_spelled(space: Space) -> Space:
    """A word that resembles no choice passes, as the choices may have been narrowed."""
    conditions = [Expression(each.when) for each in space.parameters.values() if each.when]
    rules = [*space.forbidden, *conditions]
    compared = {pair for rule in rules for pair in rule.words}
    for rule in rules:
        for name, word in rule.words:
            choices = space.parameters[name].choices
            if word in choices:
                continue
            # Rules that name both `adam` and `adamw` tell them apart on purpose.
            others = [c for c in choices if not ((name, c) in compared and _kin(word, str(c)))]
            for meant in _alike(word, choices, others):
                raise InputError(
                    f"the expression {rule.text!r:.200}: {name} has no choice {word!r}; "
                    f"the nearest is {meant!r}"
                )
    return space


def _kin(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _alike(word: str, choices: Sequence[object], others: Sequence[object]) -> list[object]:
    """Numbers equal their texts, and `v1` beside `v2` is no slip of the pen."""
    plain = word.strip().casefold()
    same = [c for c in choices if isinstance(c, str | bool) and str(c).casefold() == plain]
    if same or len(choices) < 2 or any(map(str.isdigit, word)):
        return [*same]
    return [*get_close_matches(word, [c for c in others if isinstance(c, str)], 1, LIKENESS)]
