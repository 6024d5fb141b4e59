"""`simho features`."""

import math
from pathlib import Path
from typing import Any

from simho_metaheuristics.core.errors import InputError, require
from tuner.algorithm_selection.surveying import OF_A_DESIGN, SurveyPlan, usual_groups
from tuner.app.build.heuristics import load_heuristics
from tuner.app.build.jobs import Job
from tuner.app.build.problems import LoadedProblem
from tuner.app.build.selection import keys
from tuner.app.build.selection.instances import chosen_instances
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal, table
from tuner.core.results import Fields, Result
from tuner.landscape.features import check_population, survey_sample
from tuner.landscape.groups import OF_RUNS, chosen_groups
from tuner.landscape.sample import Features, Sample
from tuner.landscape.survey import Survey
from tuner.tables.writing import write_csv

MAX_SHOWN, FIRST_SHOWN = 150, 20
PICTURES = (".png", ".svg", ".pdf")
ALWAYS = ("groups", "csv", "picture", "population", "seed")
PROBES = {"box": "de", "tsp": "annealing", "dynamic_tsp": "hsppbo", "bpp": "threshold_accepting"}
"""The heuristic whose run is described, by trait, unless the user names one."""


def prepare(config: Config) -> Job:
    keys.written_path(config, "output")
    csv = keys.written_path(config, "csv")
    return _of_table(config, csv) if config.get("table") else _of_problems(config, csv)


def _of_table(config: Config, csv: Path | None) -> Job:
    from tuner.algorithm_selection.tables import read_points

    keys.refuse_others(config, (*ALWAYS, "table", "value", "ignore", "decimal"), "with table=")
    path, groups = (
        config.get("table", Path),
        chosen_groups(keys.listed(config, "groups") or "classical"),
    )
    picture, seed = _picture_path(config, groups), config.seed
    x, y = read_points(
        path,
        config.get("value", str | None),
        keys.listed(config, "ignore") or (),
        keys.read_decimal(config),
    )
    try:
        sample = Sample.of(x, y, seed=seed)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None

    def job(terminal: Terminal) -> Result:
        survey = survey_sample(sample, groups, population=config.positive("population"))
        return _one(path.name, survey, csv, picture, 1, terminal)

    return job


def _of_problems(config: Config, csv: Path | None) -> Job:
    instances = chosen_instances(config)
    first = instances[0].load()
    plan = _plan(config, first)
    picture = _picture_path(config, plan.groups)
    require(not picture or len(instances) == 1, "picture", str(picture), "none for many problems")

    def job(terminal: Terminal) -> Result:
        if instances[0].name is None:
            sign = first.info.objectives.sign
            return _one(
                first.problem.name, plan.survey(first.problem), csv, picture, sign, terminal
            )
        found, spent, failed = dict[str, Features](), 0, 0
        with terminal.progress() as offer:
            for instance in instances:
                offer(lambda: (len(found) / len(instances), f"{len(found):,} instances"))
                survey = plan.survey(instance.load().problem)
                found[str(instance.name)], spent = survey.values, spent + survey.spent
                failed += survey.failed
        header, rows = _wide(found)
        terminal.say(*table(header[:8], (row[:8] for row in rows[:FIRST_SHOWN])))
        terminal.say(f"{len(rows):,} instances, {len(header) - 1:,} features.", *_spent(spent))
        terminal.say(*_failed(failed), _write(csv, found))
        return Fields(instances=found, spent={"evaluations": spent})

    return job


def _plan(config: Config, loaded: LoadedProblem) -> SurveyPlan:
    groups = chosen_groups(keys.listed(config, "groups") or usual_groups(loaded.problem))
    runs, used = set(groups) & set(OF_RUNS), [*ALWAYS, "problem", "instances", "vary"]
    used += ["heuristic"] if runs else []
    used += ["points"] if runs or OF_A_DESIGN & set(groups) else []
    used += ["budget"] if groups != ["instance"] else []
    keys.refuse_others(config, used, f"on a problem with groups=[{','.join(groups)}]")
    if runs and "heuristic" not in config.choices:
        usual = (PROBES[trait] for trait in PROBES if trait in loaded.problem.traits)
        config.choices["heuristic"] = next(usual, "ga")
    check_population(population := config.positive("population"), groups)
    plan = SurveyPlan(
        groups,
        keys.read_points(config),
        config.positive("budget.evaluations"),
        load_heuristics(config, loaded) if runs else {},
        population,
        config.seed,
    )
    plan.check(loaded.problem, loaded.kind)
    return plan


def _picture_path(config: Config, groups: Any) -> Path | None:
    if path := keys.written_path(config, "picture"):
        drawn = {"lon", "clustopt"} & set(groups)
        require(drawn, "picture", str(path), "no value without the group lon or clustopt")
        require(path.suffix.lower() in PICTURES, "picture", str(path), "a .png, .svg or .pdf file")
    return path


def _one(
    name: str, survey: Survey, csv: Path | None, picture: Path | None, sign: int, terminal: Terminal
) -> Result:
    rows = [(key, None if math.isnan(value) else value) for key, value in survey.values.items()]
    shown = rows if len(rows) <= MAX_SHOWN else rows[:FIRST_SHOWN]
    terminal.say(*table(["feature", name], shown), *_spent(survey.spent), *_failed(survey.failed))
    if csv or len(rows) > MAX_SHOWN:
        terminal.say(f"{len(rows):,} features. " + _write(csv, {name: survey.values}))
    if picture:
        from tuner.landscape.pictures import draw

        draw(picture, survey.network, survey.regions, sign)
        terminal.say(f"Picture written to {picture}")
    return Fields(features=survey.values, spent={"evaluations": survey.spent})


def _spent(evaluations: int) -> list[str]:
    return [f"Spent {evaluations:,} evaluations."] if evaluations else []


def _failed(points: int) -> list[str]:
    said = f"{points:,} sampled points failed, so the features describe the others alone."
    return [said] if points else []


def _wide(found: dict[str, Features]) -> tuple[list[str], list[list[Any]]]:
    names = list(dict.fromkeys(name for values in found.values() for name in values))
    return ["instance", *names], [[key, *map(values.get, names)] for key, values in found.items()]


def _write(csv: Path | None, found: dict[str, Features]) -> str:
    if csv is None:
        return "csv=FILE or output=FILE keeps them all."
    write_csv(csv, *_wide(found))
    return f"Written to {csv}"
