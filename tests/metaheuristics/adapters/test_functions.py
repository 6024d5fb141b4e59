import sys
from pathlib import Path

import pytest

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
