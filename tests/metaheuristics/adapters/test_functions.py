import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from simho_metaheuristics.adapters.digests import callable_digest
from simho_metaheuristics.adapters.functions import load_function
from simho_metaheuristics.core.errors import InputError


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_a_file_imports_its_neighbours_and_an_edit_shows_at_once():
    Path("a b").mkdir()
    Path("a b/beside_the_model.py").write_text("K = 2")
    loaded = []
    for digit in "12":
        Path("a b/random.py").write_text(
            f"from beside_the_model import K\ndef f(x): return K * {digit}"
        )
        loaded.append(load_function("a b/random.py:f", "objective"))
    assert [f.call(0) for f in loaded] == [2, 4] and loaded[0].digest != loaded[1].digest


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("model.py", "file.py:name or module:name"),
        ("absent.py:f", "a file that exists"),
        ("absent.inner:f", "there is no module absent.inner"),
        ("model.py:cots", "a function of model.py: cost"),
        ("broken.py:f", r"(?s)broken.py could not be loaded.*line 1.*No module named 'absent'"),
    ],
)
def test_what_cannot_be_loaded_is_explained(reference, message):
    Path("model.py").write_text("def cost(x): return 0")
    Path("broken.py").write_text("import absent")
    with pytest.raises(InputError, match=message):
        load_function(reference, "objective")


def script(text):
    scope = {"__name__": "__main__", "np": np, "partial": partial}
    exec(text, scope)
    return scope["f"]


@pytest.mark.parametrize(
    "text",
    [
        "def f(x): return x + N",
        "k = N\ndef f(x): return x + k",
        "k = [N]\ndef f(x): return x + k[0]",
        "k = np.full(3, N)\ndef g(x): return x + k\ndef f(x): return g(x)",
        "f = partial(lambda x, k: x + k, k=N)",
        "class F:\n  def __call__(self, x): return self.k\nf = F()\nf.k = N",
    ],
)
def test_the_digest_follows_code_and_data(text):
    one, again, two = (
        callable_digest(script(text.replace("N\n", n + "\n").replace("N", n))) for n in "112"
    )
    assert one == again != two


@pytest.mark.parametrize(
    "text",
    [
        "calls = []\ndef f(x): calls.append(x)",
        "calls = 0\ndef f(x):\n  global calls\n  calls += 1",
        "calls = {'n': 0}\ndef f(x):\n  calls['n'] += 1",
        "cache = {}\ndef f(x):\n  cache[x] = 1",
        "class F:\n  calls = 0\n  def __call__(self, x): self.calls += 1\nf = F()",
    ],
)
def test_the_digest_ignores_what_the_function_itself_changes(text):
    function = script(text)
    before = callable_digest(function)
    function(1)
    assert callable_digest(function) == before
