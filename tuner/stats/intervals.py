"""How sure a mean is."""

import math
from collections.abc import Collection

import numpy as np


def interval(values: Collection[float]) -> tuple[float, float] | tuple[None, None]:
    """A 95% interval for the mean. There is none for fewer than two values.

    It is Student's, stretched on the side of a long tail by Hall's cubic transformation (1992).
    A sample that has missed the tail understates both its mean and its spread, which makes
    Student's interval alone miss far more often than one time in twenty.
    """
    if len(values) < 2:
        return None, None
    from scipy.special import stdtrit

    sample, size = np.array(list(values), dtype=float), len(values)
    mean, unit = float(sample.mean()), float(np.ptp(sample))
    if not unit:
        return float(sample[0]), float(sample[0])
    centred = (sample - mean) / unit
    deviation, quantile = float(centred.std(ddof=1)), float(stdtrit(size - 1, 0.975))
    skew = float(np.mean(centred**3)) / deviation**3
    # Small samples understate the skew too: by this factor where it is mild, else by more.
    bend = abs(skew) * size**2 / max((size - 1) * (size - 2), 1) / (3 * math.sqrt(size))
    reach = quantile
    if bend > 1e-6:
        reach = max(reach, (1 - float(np.cbrt(1 - 3 * bend * (quantile + bend / 2)))) / bend)
    below, above = (quantile, reach) if skew > 0 else (reach, quantile)
    error = unit * deviation / math.sqrt(size)
    return mean - below * error, mean + above * error
