"""`simho compare table=`."""

import json
from pathlib import Path

import pandas as pd
import pytest

import tuner
from simho_metaheuristics.core.errors import InputError

CLEAN = """instance,method,run,call,value
x,A,1,1,4.5
x,A,1,2,6
x,A,1,3,1200.5
x,A,2,1,3.5
x,A,2,3,0.5
x,B,1,1,7
x,B,1,3,5
"""


def compare(text, *keys):
    Path("runs.csv").write_text(text, "utf-8", newline="")
    return tuner.launch("compare", ["table=runs.csv", *keys])


def test_figures_are_of_the_best_so_far():
    methods = compare(CLEAN, "targets=[4,5]").instances.x.methods
    assert (methods.A.best, methods.A.mean_final, methods.A.auc) == (0.5, 2.5, 7.25)
    assert (methods.A.targets_reached, methods.B.targets_reached) == (0.75, 0.5)


def test_maximizing_and_cutting():
    assert compare(CLEAN, "maximize=true").instances.x.methods.A.best == 1200.5
    assert compare(CLEAN, "last_call=2").instances.x.methods.A.mean_final == 4


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Results, as of May\n\n" + CLEAN + ",,,,\n",
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace(",", "\t").replace("instance", " Instance "),
        CLEAN.replace("1200.5", '"1,200.50"'),
        CLEAN.replace("x,A,2,3", "# a remark\nx ,A,2,3"),
        CLEAN.replace("x,B,1,1", "instance,method,run,call,value\nx,B,1,1"),
    ],
)
def test_tables_as_people_save_them(text):
    assert compare(text).to_dict() == compare(CLEAN).to_dict()


def test_other_names_and_final_values_only():
    result = compare(
        "solver,seed,gap\na,1,1\na,2,3\nb,1,5\n",
        "columns.method=solver",
        "columns.run=seed",
        "value=gap",
    )
    assert result.instances.all.methods.a.mean_final == 2
    assert result.ranking == ["a", "b"]


def test_a_failed_run_ranks_last():
    result = compare("method,value\na,NA\na,\na,1\nb,2\nb,3\nb,4\n")
    assert result.ranking == ["b", "a"]
    assert (
        json.loads(json.dumps(result.to_dict()))["instances"]["all"]["methods"]["a"]["mean_final"]
        is None
    )


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        ("", [], "empty"),
        (CLEAN.replace("value", "rpd"), [], "value=NAME"),
        (CLEAN.replace("0.5\nx,B", "fast\nx,B"), [], "line 6: value is 'fast'"),
        (CLEAN + "x,B,1,3,4\n", [], "line 9: call 3 of run 1 of B is on line 8"),
        (CLEAN + "x,B,1,4,4,5\n", [], "line 9: 6 cells"),
        (CLEAN + "x,,1,4,4\n", [], "line 9: method is empty"),
        ("method;value\na;1.234\nb;2\n", [], "line 2: value is '1.234', which reads in two ways"),
        (CLEAN, ["first_call=9"], "first_call=9.0: expected at most 3"),
        (CLEAN, ["studies=a"], "studies would have no effect"),
        (CLEAN, ["protocol=fast"], "protocol='fast'"),
    ],
)
def test_refusals(text, keys, message):
    with pytest.raises(InputError, match=message):
        compare(text, *keys)


def test_a_clear_winner_is_named_and_a_lucky_one_is_not():
    def table(shift):
        rows = (f"{m},{run + shift * (m == 'b')}\n" for m in "ab" for run in range(8))
        return "method,value\n" + "".join(rows)

    assert compare(table(20)).answer == "a is best: significantly better than b."
    assert compare(table(1)).answer == "a ranks first, but its lead is not significant."


# Tables I to III of Werner et al., for RS, GP, ET and GBRT.
PUBLISHED = {
    "eil51": (
        "0.830 0.900 0.819 0.601",
        "0.026 0.034 0.020 0.024",
        "47.893",
        "-1.644 1.099 8.358 2.743 10.002 7.259",
    ),
    "berlin52": (
        "0.347 0.650 0.227 0.159",
        "0.001 0.019 0.005 0.003",
        "46.960",
        "-7.486 -1.002 2.668 6.485 10.154 3.669",
    ),
    "d198": (
        "2.139 1.698 1.940 1.745",
        "0.092 0.082 0.085 0.081",
        "46.514",
        "10.207 3.936 6.083 -6.271 -4.125 2.146",
    ),
}


def test_the_published_tables_to_their_digits(data):
    keys = [f"table={data}/published/hsppbo-executions.csv", "value=rpd", "first_call=11"]
    result, names = tuner.launch("compare", [*keys, "protocol=paper"]), ["RS", "GP", "ET", "GBRT"]
    for name, expected in PUBLISHED.items():
        found = result.instances[name]
        t = {(pair["first"], pair["second"]): pair["conover_t"] for pair in found.pairs}
        t |= {(b, a): -value for (a, b), value in t.items()}
        rows = (
            [found.methods[method].auc for method in names],
            [found.methods[method].best for method in names],
            [found.kruskal.h],
            [t[a, b] for index, a in enumerate(names) for b in names[index + 1 :]],
        )
        assert tuple(" ".join(f"{value:.3f}" for value in row) for row in rows) == expected
    assert any("overstate" in note for note in result.notes)
    assert tuner.launch("compare", keys).instances.eil51.kruskal.p == pytest.approx(0.56, abs=0.005)


FINALS = pd.DataFrame({"method": [*"aaaabbbb"], "value": [1.2, 1.4, 1.1, 1.3, 1.9, 1.6, 1.7, 2.0]})


@pytest.mark.parametrize(
    "frame",
    [
        FINALS,
        FINALS.reset_index(),
        FINALS.rename_axis("Unnamed: 0").reset_index(),
        FINALS.set_index("method").rename_axis(None),
        FINALS.set_axis([0, 1, 2, 3] * 2),
        FINALS.assign(duration=FINALS.value * 7.1, state=["ok", "late"] * 4),
        FINALS.assign(duration=[1, 2] * 4, machine="one"),
        FINALS.assign(took=pd.to_timedelta(FINALS.value, "s")),
        FINALS.assign(seed=[0, 1, 2, 3] * 2),
    ],
)
def test_data_frames_with_an_index_and_other_columns(frame):
    found, plain = (
        compare(text).to_dict() for text in (frame.to_csv(), FINALS.to_csv(index=False))
    )
    assert found["instances"] == plain["instances"] and found["answer"].startswith("a is best")


def test_an_index_of_names_gives_the_instances_and_unused_columns_are_named():
    result = compare(FINALS.set_axis([*"xy"] * 4).assign(duration=3.5).to_csv())
    assert sorted(result.instances) == ["x", "y"]
    assert "Columns that were not used: duration." in result.notes


@pytest.mark.parametrize("column", [{"city": [*"xy"] * 4}, {"epoch": [1, 2, 3, 4, 1, 2, 5, 6]}])
def test_rows_that_may_be_calls_or_instances_are_not_taken_for_runs(column):
    with pytest.raises(InputError, match=f"'{next(iter(column))}' may divide the rows"):
        compare(FINALS.assign(**column).to_csv())


@pytest.mark.parametrize("row", ["X,B,2,1,4", "x,b,2,1,4", "x,B,1.0,4,4"])
def test_a_second_spelling_of_a_name_is_no_group_of_its_own(row):
    with pytest.raises(InputError, match=r"line 9: .* but '.' on line \d; spell them alike"):
        compare(CLEAN + row)
