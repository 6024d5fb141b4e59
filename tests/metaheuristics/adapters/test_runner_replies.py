import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simho_metaheuristics.adapters.irace.command_line import Call, CommandLine
from simho_metaheuristics.adapters.irace.replies import printed_numbers
from simho_metaheuristics.adapters.process import Completed
from simho_metaheuristics.adapters.programs import ProgramError
from simho_metaheuristics.core.errors import UnclearOutputError


def printed(stdout, stderr=""):
    return printed_numbers(Completed(("runner",), None, 0, stdout, stderr, 0, 0))


@given(
    numbers=st.lists(st.floats(allow_nan=False), min_size=1, max_size=2),
    blanks=st.text(" \t\r\n", min_size=1, max_size=3),
    form=st.sampled_from(["{!r}", "{:+.17E}"]),
    warning=st.sampled_from(["", "warning: 3 cores\n"]),
)
def test_numbers_are_read_whatever_lies_between_them(numbers, blanks, form, warning):
    assert printed(blanks + blanks.join(map(form.format, numbers)), warning) == numbers


@pytest.mark.parametrize(
    ("stdout", "stderr", "expected"),
    [
        ("5 0.2\n", "threads\n4\n", [5, 0.2]),
        ("", "5", [5]),
        ("reading\n1 2 3\n5 0.2\n", "", [5, 0.2]),
        ("1.5E2 0x10", "", [150, 16]),
        ("1_000", "", []),
        ("5\ndone in 3", "", []),
    ],
)
def test_other_forms_of_output(stdout, stderr, expected):
    assert printed(stdout, stderr) == expected


@pytest.mark.parametrize("stdout", ["1\n2\n3\n", "log\n5\n0.2\n", "5\ntook\n0.2\n"])
def test_output_that_leaves_doubt_is_a_failure(stdout):
    with pytest.raises(ProgramError):
        printed(stdout)


@pytest.mark.parametrize("log", ["", "starting\n"])
def test_a_number_on_each_stream_is_not_put_in_a_guessed_order(log):
    with pytest.raises(UnclearOutputError, match="print both on one"):
        printed("0.2\n", f"{log}5\n")


@given(instance=st.text("a '\"\\$;{}*", min_size=1), value=st.floats(-1e20, 1e20))
def test_an_instance_and_a_value_reach_the_runner_as_they_are(instance, value):
    command = CommandLine("my runner", [], {"x": "-x "})
    words = command.words(Call(1, "2", 3, [instance], None, {"x": value}))
    assert words[:-1] == ["my runner", "1", "2", "3", instance, "-x"], shlex.join(words)
    assert float(words[-1]) == pytest.approx(value, rel=1e-14) and "e" not in words[-1]
