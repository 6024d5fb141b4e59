"""YAML files with a command's keys."""

from pathlib import Path

import pytest

from tuner import InputError
from tuner.app.config.invocation import Invocation


def config(text, *before):
    Path("base.yaml").write_text("seed: 4\nbudget: {runs: 7}")
    Path("study.yaml").write_text(text)
    return Invocation.parse("tune", [*before, "study.yaml"]).config()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((text, "it sets nothing") for text in ["", "# a remark\n---\n", "{}", "target:\nspace:"]),
        ("defaults: [_self_]", "it sets nothing"),
        ("defaults: [base, _self_]\nseed: 1", "give both files, the base first: base.yaml study"),
        ("defaults: [base.yaml]", "give both files"),
        ("defaults: [gone]\nseed: 1", "there is no gone.yaml"),
        ("defaults: base\nseed: 1", "defaults is 'base'; expected a list"),
        ("defaults: {sampler: gp}\nseed: 1", "expected a list"),
        ("defaults: [{study: base}]\nseed: 1", "defaults names 'study'; the groups are"),
    ],
)
def test_a_file_that_would_be_passed_over_is_refused(text, message):
    with pytest.raises(InputError, match=f"study.yaml: .*{message}"):
        config(text)


def test_a_later_file_wins_and_defaults_choose_options():
    found = config("defaults: [{override /sampler: gp}]\nseed: 1", "base.yaml")
    assert (found.seed, found.get("budget.runs"), found.choices) == (1, 7, {"sampler": "gp"})
    assert config("defaults: [{sampler: gp}]\nsampler: tpe").choices["sampler"] == "tpe"
    assert config("defaults: [_self_, {sampler: gp}]\nsampler: tpe").choices["sampler"] == "gp"


def test_an_empty_file_of_an_option_is_refused():
    Path("own/sampler").mkdir(parents=True)
    Path("own/sampler/mine.yaml").touch()
    with pytest.raises(InputError, match=r"mine\.yaml: it sets nothing"):
        config("sampler: mine", "--config-dir=own").option("sampler")
