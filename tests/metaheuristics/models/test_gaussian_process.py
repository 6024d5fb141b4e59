import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from simho_metaheuristics.models import acquisition
from simho_metaheuristics.models.gaussian_process import (
    GaussianProcess,
    Kernel,
    negative_log_likelihood,
)

X, QUERIES = np.split(np.random.default_rng(0).random((24, 3)), [20])
Y = 5 + 3 * np.sin(X @ [4, 1, 2])
LENGTHS = np.array([0.3, 0.9, 0.5])


@pytest.fixture(params=[False, True], ids=["matern", "rbf"])
def model(request):
    return GaussianProcess(X, Y, Kernel(LENGTHS, 1.5, 1e-3, request.param))


def test_predictions_and_likelihood_agree_with_scikit_learn(model):
    kernel = 1.5 * kernels.Matern(LENGTHS, nu=np.inf if model.kernel.smooth else 2.5)
    peer = GaussianProcessRegressor(kernel, alpha=1e-3, optimizer=None, normalize_y=True).fit(X, Y)
    np.testing.assert_allclose(model.predict(QUERIES), peer.predict(QUERIES, return_std=True))
    value, gradient = peer.log_marginal_likelihood(peer.kernel_.theta, eval_gradient=True)
    loss, slopes = negative_log_likelihood(model.kernel, X, (Y - Y.mean()) / Y.std())
    assert loss == pytest.approx(-value - 10 * np.log(2 * np.pi))
    np.testing.assert_allclose(slopes[[3, 0, 1, 2]], -gradient)


def test_gradients_agree_with_differences(model):
    gradients = np.array(model.predict_with_gradients(QUERIES)[2:])[:, 0]
    differences = approx_fprime(QUERIES[0], lambda x: np.ravel(model.predict(x[None])), 1e-7)
    np.testing.assert_allclose(gradients, differences, atol=1e-4)


def test_samples_have_the_predicted_mean_and_deviation(model):
    rng = np.random.default_rng(1)
    draws = np.hstack([model.sample(QUERIES, 50, rng) for _ in range(60)])
    mean, deviation = model.predict(QUERIES)
    assert np.all(np.abs(draws.mean(axis=1) - mean) < 0.1 * deviation)
    np.testing.assert_allclose(draws.std(axis=1), deviation, rtol=0.1)


@pytest.mark.parametrize("mean", [-90.0, -1.0, 0.5, 12.0])
@pytest.mark.parametrize(
    ("logarithm", "plain"),
    [
        (acquisition.log_expected_improvement, acquisition.expected_improvement),
        (acquisition.log_probability_below, acquisition.probability_of_improvement),
    ],
)
def test_logarithmic_acquisitions_agree_with_plain_ones(mean, logarithm, plain):
    def expected(belief):
        return np.log(plain(*belief, 0.0))

    wanted = [expected([mean, 2.0]), *approx_fprime([mean, 2.0], expected, 1e-6)]
    np.testing.assert_allclose(logarithm(mean, 2.0, 0.0), wanted, atol=1e-4)
