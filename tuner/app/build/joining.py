"""Finding the study that a command means. Old results never answer a changed question."""

from dataclasses import dataclass, replace
from itertools import count
from math import isfinite
from typing import TYPE_CHECKING

from simho_metaheuristics.adapters.dependencies.collector import Dependencies
from simho_metaheuristics.core.errors import InputError
from simho_storage.study import LEASE_SECONDS, Study
from tuner.app.words.terminal import Terminal
from tuner.core.description import Description
from tuner.core.spec import StudySpec
from tuner.runtime.fingerprint import are_akin, differences, variant_of
from tuner.runtime.inputs import MAX_FILES, Inputs
from tuner.runtime.journal import Journal

if TYPE_CHECKING:  # a study in memory does without SQLAlchemy
    from simho_storage.database import Database
    from simho_storage.sql import SqlBackend

SHOWN = 20


@dataclass(frozen=True)
class Comparison:
    """Of a stored study with the question that is asked now."""

    inputs: Inputs
    """For the study to go on with."""
    changes: list[str]
    doubts: list[str]
    """What cannot be compared."""


@dataclass(frozen=True)
class Joining:
    database: "Database"
    asked: Description
    dependencies: Dependencies
    spec: StudySpec
    terminal: Terminal

    def study(self, default_name: str) -> tuple[str, Study]:
        """It is created if need be."""
        while True:
            name = self.spec.study or self._name(default_name)
            backend = self.database.find(name) or self._create(name)
            study = Study(backend, self.spec.lease_seconds or LEASE_SECONDS)
            compared = self._compare(study)
            if self.spec.study or not compared.changes:  # else another question has just taken it
                break
        self._check(name, study, compared)
        study.describe(self.asked.stored())
        if compared.changes:
            study.describe({"inputs": Inputs.of(self.dependencies).stored()})
        else:
            study.amend("inputs", lambda stored: stored or compared.inputs.stored())
        verb = "Continuing" if study.ledger.records else "Starting"
        self.terminal.note(f"{verb} study {name} in {self.database.address}")
        return name, study

    def _create(self, name: str) -> "SqlBackend":
        described = replace(self.asked, inputs=Inputs.of(self.dependencies).stored())
        return self.database.create(name, described.objectives.maximize, described.stored())

    def _name(self, default: str) -> str:
        """Studies with these settings may differ in their files, or be named by another release."""
        backends = {n: b for n, b in self.database.backends().items() if are_akin(n, default)}
        changes = {}
        for name in sorted(backends, key=lambda name: name != default):
            changes[name] = self._compare(Study(backends[name])).changes
            if not changes[name]:
                return name
        if backends:
            latest = list(backends)[-1]
            heading = f"A new study, since this differs from {latest}:"
            remedy = f"To go on with that one all the same, add study={latest} force=true"
            self.terminal.note("\n".join([heading, *changes[latest][:5], remedy]))
        variants = (variant_of(default, number) for number in count())
        return next(name for name in variants if name not in backends)

    def _compare(self, study: Study) -> Comparison:
        stored, dependencies = Description.read(study.description()), self.dependencies
        changes = differences(stored.settings, self.asked.settings) or differences(
            *({"objectives": each.objectives.directions} for each in (stored, self.asked))
        )
        doubts = [f"  the code reads a {kind}" for kind in dict.fromkeys(dependencies.opaque)]
        if changes:
            return Comparison(Inputs.of(dependencies), changes, doubts)
        if stored.inputs is None:
            inputs, newer = Inputs.adopted(dependencies, *study.period())
            unknown = "is newer than the study, which has no record of it"
            return Comparison(inputs, [], doubts + [f"  {key} {unknown}" for key in newer])
        inputs = Inputs.read(stored.inputs)
        doubts += [] if inputs.complete else [f"  the code reads over {MAX_FILES:,} files"]
        return Comparison(inputs, inputs.differences(dependencies), doubts)

    def _check(self, name: str, study: Study, compared: Comparison) -> None:
        spec, stored = self.spec, Description.read(study.description())
        alike = (stored.command, stored.objectives) == (self.asked.command, self.asked.objectives)
        if not alike or (compared.changes and not (spec.force or self._is_blank(study, stored))):
            remedy = ", or add force=true to go on with it all the same" if alike else ""
            heading = f"study={name} was made with other settings; choose another name{remedy}:"
            raise InputError("\n".join([heading, *compared.changes[:SHOWN]]))
        is_settled = spec.study or spec.force or spec.depends_on is not None
        if compared.doubts and not is_settled and study.totals().records:
            heading = f"the study {name} may hold the answer, but not all can be compared with it:"
            remedy = (
                f"If nothing has changed, add study={name}. Otherwise give a new name as study=, "
                "or name the files that hold this content as depends_on="
            )
            raise InputError("\n".join([heading, *compared.doubts[:SHOWN], remedy]))

    def _is_blank(self, study: Study, stored: Description) -> bool:
        """Whether it stopped before any result, as when a program's cost could not be read."""
        if differences(stored.spaces, self.asked.spaces) or study.workers():
            return False
        attempts = Journal(Study(study.backend), stored.scope()).refresh().attempts
        return bool(attempts) and all(
            a.state == "interrupted" and not (a.runs or isfinite(a.score)) for a in attempts
        )
