from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from simho_metaheuristics.adapters.irace.parameters import read_configurations, read_parameters
from simho_metaheuristics.adapters.irace.r_expressions import translate
from simho_metaheuristics.adapters.irace.settings import read_settings
from simho_metaheuristics.adapters.pcs import read_pcs
from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.expressions import Expression

IRACE = """
algo     "--"       c      (sa, "tabu, long", "")   # a comment
pop.size "--pop "   i,log  (2, 64)
k        "-k="      i      (1, "min(pop.size, 8)") | algo == "sa"
rate     "--rate "  r      (1e-2, 0.5) | algo %in% c("sa", "") && !(pop.size < 4)
[forbidden]
k == 1 & pop.size > 32
[global]
digits = 2
"""
PCS = """
mode categorical {a, b-2} [a]
level ordinal {low, mid, high} [mid]
@1:n [1, 100] [10]il
x real [0.1, 9] [1] log
x | level >= mid && mode == a || @1:n > 50
{mode=b-2, level=low}
{ x^2 > 80 && level != high }
"""
SCENARIO = 'maxTime <- 2 * 3600 # two hours\n.mine = 1; instanceDir = "a #b"\ncapping = FALSE\n'


def written(text, name="file.txt"):
    Path(name).write_text(text)
    return Path(name)


def counts(space):
    conditions = sum(parameter.when is not None for parameter in space.parameters.values())
    return len(space.parameters), conditions, len(space.forbidden)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pcs/probSAT.pcs", (9, 4, 0)),
        ("pcs/minisat-HACK_999ED_CSSC-cssc14.pcs", (10, 3, 3)),
        ("pcs/spear-params-mixed.pcs", (26, 9, 0)),
        ("pcs/clasp-3.1.4.pcs", (98, 63, 2)),
        ("pcs/examples.pcs", (11, 3, 0)),
        ("irace/acotsp/parameters-acotsp.txt", (11, 5, 1)),
        ("irace/Spear/parameters-mixed.txt", (26, 9, 0)),
        ("irace/moaco/parameters.txt", (16, 5, 0)),
        ("irace/dependencies.txt", (5, 0, 0)),
        ("irace/logparameters.txt", (5, 2, 3)),
    ],
)
def test_public_files_load_with_the_right_counts(data, name, expected):
    space = read_pcs(data / name) if name.endswith("pcs") else read_parameters(data / name).space
    assert counts(space) == expected
    params = space.sample(np.random.default_rng(0))
    assert space.complete(params, "sample") == params


def test_the_acotsp_scenario_and_its_default(data):
    folder, warnings = data / "irace/acotsp", []
    assert read_settings(folder / "scenario.txt", {})["maxExperiments"] == 5000
    space = read_parameters(folder / "parameters-acotsp.txt").space
    (default,) = read_configurations(folder / "default.txt", space, warnings.append)
    assert default == {
        "algorithm": "as",
        "localsearch": "0",
        "alpha": 1,
        "beta": 1,
        "rho": 0.95,
        "ants": 10,
    }
    assert "q0 is inactive" in warnings[0]


def test_an_irace_space_keeps_its_rules():
    space, rng = read_parameters(written(IRACE)).space, np.random.default_rng(0)
    assert space.parameters["algo"].choices == ("sa", "tabu, long", "")
    for params in (space.sample(rng) for _ in range(200)):
        size = params["pop.size"]
        assert ("k" in params) == (params["algo"] == "sa")
        assert 1 <= params.get("k", 1) <= min(size, 8) and not (params.get("k") == 1 and size > 32)
        assert ("rate" in params) == (params["algo"] != "tabu, long" and size >= 4)
        assert round(params.get("rate", 0), 2) == params.get("rate", 0)


def test_a_pcs_space_keeps_its_rules():
    space, rng = read_pcs(written(PCS)), np.random.default_rng(0)
    assert space.default == {"mode": "a", "level": "mid", "@1:n": 10, "x": 1}
    for p in (space.sample(rng) for _ in range(200)):
        assert ("x" in p) == ((p["level"] != "low" and p["mode"] == "a") or p["@1:n"] > 50)
        assert (p["mode"], p["level"]) != ("b-2", "low")


LEVELS = ["low", "mid", "high"]


@pytest.mark.parametrize(
    ("rule", "forbids"),
    [
        ("a > b", lambda a, b, **_: a > b),
        ("a == b", lambda a, b, **_: a == b),
        ("a==b+1", lambda a, b, **_: a == b + 1),
        ("a^2 + 2*b <= 3 || b == 2", lambda a, b, **_: a**2 + 2 * b <= 3 or b == 2),
        ("a % 2 == -1", lambda a, **_: a in (-3, -1)),
        ("(a - 1) && log10(b) > 0.4", lambda a, b, **_: a > 1 and b > 2),
        ("abs(a) >= 2, lambda = low", lambda a, level, **_: abs(a) >= 2 and level == 0),
        ("lambda > low && mode != on", lambda level, mode, **_: level > 0 and mode != "on"),
        ("mid >= lambda", lambda level, **_: level <= 1),
        ("lambda < other", lambda level, other, **_: level < LEVELS.index(other)),
        (
            "mode == 2 && size * b > 20",
            lambda mode, size, b, **_: mode == "2" and int(size) * b > 20,
        ),
    ],
)
def test_smac2s_forbidden_expressions(rule, forbids):
    text = (
        "a integer [-3, 3] [0]\nb integer [1, 3] [1]\nmode categorical {'on', 2} ['on']\n"
        "lambda ordinal {low, mid, high} [mid]\nother ordinal {low, mid, high} [low]\n"
        "size ordinal {4, 16} [4]\n"
    )
    free, ruled = (read_pcs(written(text + more)) for more in ("", f"{{ {rule} }}"))
    for params in free.configurations():
        assert ruled.allows(params) != forbids(level=LEVELS.index(params["lambda"]), **params)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("na == 1 | TRUE", True),
        ("na == 1 & FALSE", False),
        ("na != 1", None),
        ("!na %in% c(1, 2)", True),
        ("is.na(na) & !is.na(two)", True),
        ("text %in% c(0.0001, 5)", True),
        ("two %in% c(1:3, 7)", True),
        ("-two^2 + 7 %% 4 * 2", 2),
        ("2^3^2", 512),
        ("flag == TRUE & flag %in% c(TRUE) & !(flag != TRUE)", True),
        ("flag == FALSE", False),
        ('flag == c("TRUE")', True),
        ('text == "0.00010"', False),
        ("ceiling(as.numeric(text)) == 1L", True),
    ],
)
def test_r_expressions_mean_what_they_do_in_r(source, expected):
    values = {"two": 2, "text": "0.0001", "flag": "TRUE"}
    assert Expression(translate(source))(values) == expected


def test_scenario_literals_and_old_names():
    expected = {"maxTime": 7200, "trainInstancesDir": "a #b", "capping": False, "seed": 3}
    assert read_settings(written(SCENARIO), {"seed": 3}) == expected


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        (read_parameters, 'a "" r (0, 1)\nb "" x (0, 1)', "line 2: b.type='x'"),
        (read_parameters, 'a "" r (0.00001, 1)', "4 decimal places"),
        (read_parameters, 'a "" c (x, y) | system("ls")', r"system\(\) is not supported"),
        (read_parameters, 'a "" c (x, y) | ' + "(" * 5000, "nested deeper"),
        (read_parameters, 'a "" c (x) | b == 1\nb "" c (1) | a == "x"', "depend on each other"),
        (read_pcs, "a {x, y} [x]\na | b in {1}", "line 2: unknown parameter 'b'"),
        (read_parameters, 'a "" c (x, y)\nb "" c (z) | a == c("x", "y")', "use %in%"),
        (read_parameters, "a {x, y} [x]", "PCS syntax"),
        (read_pcs, 'a "--a " r (0, 1)', "line 1: .* irace's syntax"),
        (read_pcs, "a {x} [x]\nb {y} [y]\nb | a %in% c(x)", "line 3: .* irace's syntax"),
        (read_pcs, "a {x, y} [x]\n{ a > x }", "as it is categorical"),
        (read_pcs, "a {x, y} [x]\n{ a == z }", "one of"),
        (read_pcs, "a [0, 1] [0]\n{ system(a) > 0 }", "unknown function 'system'"),
        (read_pcs, "a [0, 1] [0]\n{ 0 < a < 1 }", "or an expression"),
        (read_pcs, "a [0, 1] [0]\n{ " + "-" * 900 + "a }", "nested deeper"),
        (read_pcs, "a [0, 1] [2]", "line 1: default=2"),
        (lambda p: read_settings(p, {}), "maxExperiment = 5", "nearest is 'maxExperiments'"),
        (lambda p: read_settings(p, {}), "targetRunner <- function(x) {", "R code is not run"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(reader, text, message):
    with pytest.raises(InputError, match=message):
        reader(written(text))


PIECES = [*"()[]{}|,\"'`#=<>!&%:^ \n\\.-", "1e999", "nan", "0", "-1", "c(", "%in%", "log", "x", "k"]


@pytest.mark.parametrize(
    ("reader", "text"),
    [(read_parameters, IRACE), (read_pcs, PCS), (lambda p: read_settings(p, {}), SCENARIO)],
    ids=["parameters", "pcs", "scenario"],
)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    edits=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 4), st.sampled_from(PIECES)), max_size=3
    )
)
def test_a_damaged_file_loads_or_is_refused(reader, text, edits):
    for place, dropped, piece in edits:
        text = text[: int(place * len(text))] + piece + text[int(place * len(text)) + dropped :]
    with suppress(InputError):
        assert reader(written(text)) is not None
