"""The domain and the starting point, as users write them."""

from numbers import Integral
from typing import Any

import numpy as np

from simho_metaheuristics.core.domains import Bits, Box, Permutation
from simho_metaheuristics.core.errors import InputError, require
from simho_metaheuristics.core.protocols import Solution
from simho_metaheuristics.core.space import Space
from simho_metaheuristics.core.spelling import well_spelled

Variables = Box | Permutation | Bits | Space
TRAITS = {Box: "box", Permutation: "permutation", Bits: "bits", Space: "mixed"}
MAX_SIZE = 1_000_000


def read_domain(bounds: Any, permutation: Any, bits: Any, space: Any, forbidden: Any) -> Variables:
    kinds = {"bounds": bounds, "permutation": permutation, "bits": bits, "space": space}
    given = [key for key, value in kinds.items() if value is not None]
    if len(given) != 1:
        raise InputError(
            "the problem needs exactly one of problem.bounds, problem.permutation, problem.bits "
            f"and problem.space; got {' and '.join(given) or 'none'}"
        )
    if space is not None:
        require(space, "space", space, "at least one parameter")
        return well_spelled(Space.parse(space, forbidden))
    require(not forbidden, "forbidden", forbidden, "no value, as it needs problem.space")
    if bounds is not None:
        return _box(bounds)
    key, size = given[0], kinds[given[0]]
    fits = isinstance(size, Integral) and not isinstance(size, bool) and 0 < int(size) <= MAX_SIZE
    require(fits, key, size, "a whole number from 1 to 1,000,000")
    return Bits(int(size)) if key == "bits" else Permutation(int(size))


def read_start(start: Any, domain: Variables) -> Solution | None:
    if start is None:
        return None
    if isinstance(domain, Space):
        return domain.complete(start, "start")
    point = _numbers(start)
    require(point.shape == (domain.size,), "start", start, f"a list of {domain.size} numbers")
    if isinstance(domain, Box):
        inside = np.all((domain.low <= point) & (point <= domain.high))
        require(inside, "start", start, "a point within the bounds")
        return point
    if isinstance(domain, Bits):
        require(np.isin(point, (0, 1)).all(), "start", start, "only 0 and 1")
    else:
        each_once = np.array_equal(np.sort(point), np.arange(domain.size))
        require(each_once, "start", start, f"each of 0 to {domain.size - 1} once")
    return point.astype(np.int64)


def describe_domain(domain: Variables) -> dict[str, Any]:
    """The same for every way of writing it."""
    if isinstance(domain, Space):
        described = domain.describe()
        return {"space": described["spec"], "forbidden": described["forbidden"] or None}
    if isinstance(domain, Box):
        return {"bounds": np.column_stack([domain.low, domain.high]).tolist()}
    return {TRAITS[type(domain)]: domain.size}


def _box(bounds: Any) -> Box:
    if hasattr(bounds, "lb"):  # as SciPy and ioh have them
        bounds = np.column_stack([bounds.lb, bounds.ub])
    pairs = _numbers(bounds)
    shaped = pairs.ndim == 2 and pairs.shape[1] == 2 and 0 < len(pairs) <= MAX_SIZE
    require(shaped, "bounds", bounds, "a [low, high] pair for each axis, as in [[-5,5],[0,1]]")
    for axis, (low, high) in enumerate(pairs.tolist()):
        require(np.isfinite(high - low), f"bounds.{axis}", [low, high], "two finite numbers")
        require(low <= high, f"bounds.{axis}", [low, high], "[low, high] with low at most high")
    return Box(pairs[:, 0].copy(), pairs[:, 1].copy())


def _numbers(value: Any) -> np.ndarray:
    try:
        return np.array(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return np.empty(0)
