"""Heuristics of the catalog as the target, on one instance or many."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from simho_metaheuristics.core.errors import require
from tuner.app.build.heuristics import describe_heuristics, load_heuristics, source_of
from tuner.app.build.problems import LoadedProblem, kind_of, load_problem
from tuner.app.config.keys import Config, Option
from tuner.app.config.overrides import write_override
from tuner.core.scope import Budget
from tuner.core.tasks import Configuration
from tuner.core.trees import merged
from tuner.goals.tune.inputs import load_initial
from tuner.goals.tune.instances import Instances, InstanceSet, label_of, list_instances
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.targets import HeuristicTarget
from tuner.goals.tune.tunable import Tunable


def load_heuristic_target(spec: TuneSpec, config: Config) -> Tunable:
    listed = list_instances(spec)
    entry, evaluations = listed[0][0], spec.attempt_evaluations
    kind = kind_of(entry, config.catalog) if isinstance(entry, str | Path) else None
    option = config.option("problem", kind)
    alone = isinstance(entry, Mapping | None) or "instance" not in config.given.get("problem", {})
    require(alone, "problem.instance", option.values.get("instance"), "none, as instances is set")
    train, test = ([_load(option, each) for each in part] for part in listed)
    first, heuristics = train[0], load_heuristics(config, train[0])
    for heuristic in heuristics.values():
        for loaded in (*train[1:], *test):
            heuristic.check(loaded.problem)
    instances = Instances(_instances(listed[0], train, spec), _instances(listed[1], test, spec))
    target = HeuristicTarget(heuristics, instances, evaluations, first.run_length)

    def usage(winner: Configuration) -> str:
        words = [config.run_command(first.kind, *winner)]
        words += [write_override(f"problem.{key}", value) for key, value in _keys(entry).items()]
        if len(heuristics) > 1 and not evaluations:
            length = target.length(winner.params, first.problem)
            words.append(write_override("attempt.evaluations", length))
        return " ".join(words)

    many, default = len(train) > 1 or bool(test), next(iter(heuristics.values())).space.default
    return Tunable(
        target=target,
        heuristics=heuristics,
        instances=instances,
        problem={"kind": first.kind, "name": f"{len(train)}instances"}
        if many
        else first.describe(),
        settings={
            "problem": first.settings,
            "instances": instances.train.fingerprint if many else None,
            "test_instances": instances.test.fingerprint,
            "heuristic": describe_heuristics(heuristics),
            "attempt": {"evaluations": evaluations},
        },
        in_python=first.in_python or any(map(source_of, heuristics.values())),
        objectives=first.info.objectives,
        optimum=None if many else first.info.optimum,
        usage=usage,
        initial=load_initial(spec.initial, heuristics),
        longest_run=max(target.length(default, one.problem) for one in (*train, *test)),
        budget=first.budget("tune") or Budget(),
    )


def _keys(entry: Any) -> Mapping[str, Any]:
    """An instance is the problem's `instance`, or a mapping of any of the problem's keys."""
    if entry is None or isinstance(entry, Mapping):
        return entry or {}
    return {"instance": str(entry) if isinstance(entry, Path) else entry}


def _load(option: Option, entry: Any) -> LoadedProblem:
    return load_problem(Option(option.name, merged(option.values, _keys(entry))))


def _instances(entries: list[Any], loaded: Sequence[LoadedProblem], spec: TuneSpec) -> InstanceSet:
    labels = [
        one.problem.name if entry is None else label_of(entry, position)
        for position, (entry, one) in enumerate(zip(entries, loaded, strict=True))
    ]
    contents = [one.settings for one in loaded] if spec.stored else None
    return InstanceSet([one.problem for one in loaded], labels, contents)
