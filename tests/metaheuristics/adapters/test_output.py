import random
import re
import shlex

import pytest

from simho_metaheuristics.adapters.process import GAP, Completed
from simho_metaheuristics.adapters.programs import Program, ProgramError
from simho_metaheuristics.core.errors import InputError, UnclearOutputError

SMAC2 = "Result for SMAC: {}, 1.5, 0, 7.25, 42"
ACLIB = 'Result of this algorithm run: {{"status": "{}", "cost": 7.25, "runtime": 1.5}}'
SMAC3 = "status={}; cost=7.25; runtime=1.5"


def read(stdout, cost="auto", stderr="", **settings):
    run = Completed(("true",), None, 0, stdout, stderr, 0.1, 0.1)
    value, constraints = Program("true", cost, **settings).read(run)
    return [value, *constraints] if constraints else value


def offered(stdout, **settings):
    with pytest.raises(UnclearOutputError) as stop:
        read(stdout, **settings)
    offers = re.findall(r'^  ("program.cost=.*")  reads', str(stop.value), re.MULTILINE)
    return [shlex.split(offer)[0].partition("=")[2].strip("'") for offer in offers]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("12.5", 12.5),
        ("  -1.5D+02 \r\n", -150),
        (".5\n", 0.5),
        ("\ufeff3.", 3),
        ("\x1b[1;32m12.5\x1b[0m\n", 12.5),
        ("\x1b]0;run 7\a\x1b[38;5;196m\x1b[K12\x1b(B\x1b[m.5", 12.5),
        ("\u22123.5e\u221202", -0.035),
        ("cost: \u20133.5", -3.5),
        ("cost: 1,234.5", 1234.5),
        ("cost: -$1,234,567.50", -1234567.5),
        ("1'234.5", 1234.5),
        ("1\u202f234.5", 1234.5),
        ("cost= 0.5", 0.5),
        ("cost:-0.5", -0.5),
        (r"\033[32m12.5\e[0m", 12.5),
        ("failed tests: 3", 3),
        ('{"a": {"b": "c"}\n, "cost": 4}', 4),
        ("Best cost -0.5", -0.5),
        ("Loading berlin52.tsp\ntour length = 7542\nDone.", 7542),
        ("L2 error: 1e-05", 1e-5),
        ("top-1 accuracy: 0.9", 0.9),
        ("f(x) = 3", 3),
        ("[1] 12.5", 12.5),
        ("50%\b\b\b12.5", 12.5),
        ('{"loss": 0.4}', 0.4),
        ('{\n "status": "ok",\n "time": 3,\n "cost": 4\n}', 4),
        ('epoch 1\n{"cost": "4.5", "epochs": 1}', 4.5),
        ("step 3\ncost= 0.5; runtime=0.01; status=SUCCESS; additional_info=run 2", 0.5),
        ("cost=0.5;runtime=0.01", 0.5),
        (f"solver 2.3.1\n{SMAC2.format('SAT')}\nbye 3", 7.25),
        ("Result of algorithm run: SUCCESS,1.5,0,7.25,42,note", 7.25),
        (f"{ACLIB.format('SUCCESS')}\n{SMAC2.format('SUCCESS')}", 7.25),
        ('Result of this algorithm run: {"status": "SAT", "runtime": 1.5}', 1.5),
    ],
)
def test_output_that_leaves_no_doubt_needs_no_setting(output, expected):
    assert read(output) == expected


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("12.5\ndone in 0.01 s", 12.5),
        ("12.5\nsolver 2.3.1", 12.5),
        ("cost: 12.5\nelapsed: 0.01", 12.5),
        ("val_loss=0.41 over 3 folds", 0.41),
        ("epoch 1 loss 0.9\nepoch 2 loss 0.4\nsaved 2 files", 0.4),
        ('[12:30:01] it\'s the "best" ($): -4e-3!', -0.004),
        (" 10%\r 50%\r100%\r\n12.5\r\n", 12.5),
        ("cost: 12.5ms", 12.5),
        ("1.5," * 60 + " cost: 2\n" + "1.5," * 90, 2),
        ("12,75", 12.75),
        ("1,234.5", 1234.5),
        ("cost: 1.234,5", 1234.5),
        ("cost: 1 234.5", 1234.5),
        ('{"seconds": 3, "fit": {"loss": 0.4}}', 0.4),
        ("cost=3; status=SUCCESS\ncost=2; status=SUCCESS", None),
    ],
)
def test_doubt_stops_and_the_first_setting_offered_reads_the_cost(output, expected):
    assert read(output, offered(output)[0]) == (expected or 2)


def test_a_cost_on_standard_error_is_pointed_out():
    assert read("", offered("", stderr="cost: 4")[0], stderr="cost: 4") == 4
    assert read("4", stderr="epoch 1 loss: 9") == 4
    with pytest.raises(UnclearOutputError):
        read("elapsed: 0.1", stderr="cost: 4")


@pytest.mark.parametrize(
    "output",
    [
        *("1,234", "1/3", "2^10", "1.5 x 10^3", "1.5\xd710\u207b\xb3", "0x1F", "1.2k", "1:23.5"),
        *("2.3.1", "1.0-100", "(1+2j)", "12.5 \xb1 0.3", "cost: - 3", "\u20143.5", "1 234"),
        *("seed: 42", "done in 0.01 s", "1.#INF", '{"cost": true}', "cost=1, 2; status=SUCCESS"),
        *('{"cost": 10, "gamma": 1}\n0.23', "status=INFEASIBLE; cost=0"),
        *("loss: None\nepochs: 3", '{"loss": "n/a", "time": 3}', "ValueError: 3", "cost >= 3"),
        "The solver crashed\n0",
        "Result for SMAC: SAT, 1,5, 0, 7,25, 42",
    ],
)
def test_what_is_not_plainly_one_cost_stops_with_the_output(output):
    with pytest.raises(UnclearOutputError, match=f"stdout: {re.escape(output)}"):
        read(output)


@pytest.mark.parametrize(
    "output",
    [
        *("", "diverged", "cost: nan", "-inf", '{"cost": null, "time": 3}', '{"cost": NaN}'),
        *('{"status": "failed", "cost": 0}', '{"success": false, "cost": 0}'),
        *(
            "status: crashed\ncost: 0",
            "status=MEMOUT\ncost=0",
            '{"error": "no licence", "cost": 0}',
        ),
    ],
)
def test_output_without_a_cost_is_a_failed_run(output):
    with pytest.raises(ProgramError):
        read(output)


@pytest.mark.parametrize("cost", ["auto", "last", "time", r"(7\.\d+)", "json:cost"])
@pytest.mark.parametrize("form", [SMAC2, SMAC3, ACLIB])
@pytest.mark.parametrize("status", ["CRASHED", "TIMEOUT", "MEMOUT", "ABORT"])
def test_a_wrapper_that_reports_no_success_has_failed_under_every_setting(cost, form, status):
    with pytest.raises(ProgramError, match=f"status {status}"):
        read(form.format(status), cost)


@pytest.mark.parametrize("form", [SMAC2, ACLIB])
def test_a_wrapper_gives_its_run_time_where_that_is_the_cost(form):
    assert read(form.format("SAT"), timed=True) == 1.5


@pytest.mark.parametrize(
    ("output", "cost", "expected"),
    [
        ("step 1\nbest = -1.5e-3.\n", "last", -0.0015),
        ("12 found by run2", "last", 12),
        ("status=TIMEOUT\nbest 3", "last", 3),
        ("cost....12", "last", 12),
        ("1,2,3.5", "last", 3.5),
        ("1e-3,2e-3", "last", 0.002),
        ("5 120.5", "last", 120.5),
        ("took 12.5s", "last", 12.5),
        ("50\x1b[2K\x1b[1G12.5\x1b[0m", "last", 12.5),
        ("c conflicts: 5\nc conflicts: 41 in 2 s", r"^c conflicts: (\d+)", 41),
        ("cost: \x1b[32m12.5\x1b[0m\r\n", r"cost: (\S+)$", 12.5),
        ("cost: 1.5e-05", r"cost: ([\d.]+)", 1.5e-5),
        ("cost: 12.5", r".*(\d+)", 12.5),
        ("cost: -3.5", r"cost\D*([\d.]+)", -3.5),
        ("cost: 1,234.5", r"cost: ([\d.]+)", 1234.5),
        ("cost -3.5", r"cost -([\d.]+)", 3.5),
        ("run-3", r"run.(\d+)", 3),
        ("3,120.5", r"^\d+,(\S+)", 120.5),
        ("12,75", r"^([^,]+)", 12),
        ("cost=0.5,0.3", r"cost=([\d.]+)", 0.5),
        ("best: 12 345", r"best: (\d+) \d+", 12),
        ("used 12.5M", r"([\d.]+)M", 12.5),
        ("real 0m1.25s", r"0m([\d.]+)s", 1.25),
        (f"cost: 4{GAP}more", r"cost: (\d+)", 4),
        ('log\nResult: {"a": {"b": [1, 2.5]}}\nbye 3', "json:a.b.1", 2.5),
        ('{\n "cost": 4,\n "more": {"cost": 9}\n}', "json:cost", 4),
        ('{"cost": 4}\n{"note": 1}', "json:cost", 4),
        ('\x1b[1m{\x1b[34m"a.b"\x1b[0m: 4}', "json:a.b", 4),
    ],
)
def test_a_setting_reads_the_whole_number(output, cost, expected):
    assert read(output, cost) == expected


@pytest.mark.parametrize(
    ("output", "cost", "error"),
    [
        ("cost: 1 234.5", r"cost: ([\d.]+)", UnclearOutputError),
        *((text, "last", UnclearOutputError) for text in ("1\ufffd234.5", "1.5 e-3", "3\xb2")),
        ("12,75", "last", UnclearOutputError),
        ("cost: 12,75", r"cost: ([\d.]+)", UnclearOutputError),
        ("cost: 1,234", r"cost: (\S+)", UnclearOutputError),
        ("cost: 5\ncost: -3", r"cost: ([\d.]+)", UnclearOutputError),
        (f"cost: 5\ncost: 4{GAP}more", r"cost: (\d+)", UnclearOutputError),
        ("cost: -1", r"cost: (?!-)(\d+)", ProgramError),
        ("loss: 0.5\nloss: nan", r"loss: (\d+\.\d+)", ProgramError),
        ('{"cost": 5}\n{"cost": nan}', "json:cost", ProgramError),
    ],
)
def test_a_setting_takes_neither_a_part_of_the_cost_nor_an_earlier_one(output, cost, error):
    with pytest.raises(error):
        read(output, cost)


def test_the_decimal_mark_settles_what_a_comma_means():
    assert read("1,234", decimal="point") == read("1.234", decimal="comma") == 1234
    assert read("cost: 1,234", "last", decimal="comma") == 1.234
    assert read("1,5; -2,25", decimal="comma", constraints=1) == [1.5, -2.25]
    with pytest.raises(InputError, match="point, comma or null"):
        read("1", decimal=",")


@pytest.mark.parametrize(
    ("output", "cost"),
    [
        *((output, "auto") for output in ("12 -3 4", "12\n-3\n4", "12,-3,4", "[12.0, -3.0, 4.0]")),
        ("error: 12\nexcess: -3\ng2 = 4", "auto"),
        ("f=12 g1=-3, g2=4", "auto"),
        ('{"g": [-3, 4], "cost": 12}', "auto"),
        ("1 2\n12 -3\n4", "last"),
        ('{"t": 1, "g": [-3, 4], "f": 12}', "json:f,g"),
        ("f 12 (-3, 4) in 2 s", r"f (\S+) \((\S+), (\S+)\)"),
    ],
)
def test_constraints_follow_the_cost(output, cost):
    assert read(output, cost, constraints=2) == [12, -3, 4]


@pytest.mark.parametrize("output", ["12", "12 -3 4", "12,5 -3", "g: -3\ncost: 12"])
def test_other_values_than_the_cost_and_its_constraints_stop(output):
    with pytest.raises(UnclearOutputError):
        read(output, constraints=1)


def test_the_pattern_offered_has_a_group_for_each_constraint():
    output = "cost: 12\nexcess: -3\ntime: 0.5"
    assert read(output, offered(output, constraints=1)[0], constraints=1) == [12, -3]


def spelt(rng, value):
    grouped = f"{value:,.2f}"
    text = rng.choice(
        [
            *(repr(value), f"{value:.12e}", f"{value:+.2f}", grouped),
            f"{value:.2f}".replace(".", ","),
            *(grouped.replace(",", mark) for mark in "'_\xa0\u202f"),
            grouped.translate(str.maketrans(",.", ".,")),
        ]
    )
    text = text.replace("-", rng.choice("-\u2212"))
    return rng.choice(["{}", "\x1b[1;31m{}\x1b[0m", "\x1b[38;2;1;2;3m{}\x1b[39m"]).format(text)


@pytest.mark.parametrize("cost", ["auto", "last", r"cost: (\S+)", r"cost: ([\d.]+)", r"t\D*(\d+)"])
def test_however_a_number_is_written_it_is_read_rightly_or_not_at_all(cost):
    rng, right = random.Random(0), 0
    for _ in range(300):
        value = round(rng.uniform(-1, 1) * 10 ** rng.randrange(8), 2)
        noise = rng.choice(["", "", "go\n", " 5%\r99%\r", "run 3 of 4\n"])
        output = f"{noise}cost: {spelt(rng, value)}" + rng.choice(["", "\n", "\r\n"])
        try:
            assert read(output, cost) == value, output
            right += 1
        except UnclearOutputError:
            assert read(output, offered(output, cost=cost)[0]) == value, output
    assert right > 75


def test_any_text_gives_a_cost_a_failure_or_a_stop():
    rng, kinds = random.Random(1), set()
    pieces = [*"0123,.-+e:= \n\r\b{}[]\";'\\\x1b\u0663", "cost", "status=", "nan", '{"cost": ']
    for _ in range(1500):
        output = "".join(rng.choices(pieces, k=rng.randrange(12)))
        try:
            kinds.add(type(float(read(output, rng.choice(["auto", "last", "json:cost", r"(\d)"])))))
        except (ProgramError, UnclearOutputError) as error:
            kinds.add(type(error))
    assert kinds == {float, ProgramError, UnclearOutputError}
