import numpy as np
import pytest
from scipy import stats

from tuner.stats.intervals import interval


def test_a_symmetric_sample_has_students_interval():
    sample = [1, 2, 3, 4, 5]
    assert interval(sample) == pytest.approx(stats.ttest_1samp(sample, 0).confidence_interval())


@pytest.mark.parametrize("noise", [stats.norm(), stats.expon(), stats.lognorm(1)])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_true_mean_is_covered_on_skewed_noise_too(noise, sign):
    samples = sign * noise.rvs((500, 20), random_state=0)
    covered = [low <= sign * noise.mean() <= high for low, high in map(interval, samples)]
    assert 0.92 <= np.mean(covered) <= 0.99
