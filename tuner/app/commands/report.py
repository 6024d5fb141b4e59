"""`simho report`."""

from pathlib import Path

from simho_metaheuristics.core.errors import InputError
from tuner.analysis.report.page import Page
from tuner.app.build.comparisons import PROTOCOL_KEYS, TABLE_KEYS, load_comparison
from tuner.app.build.jobs import Job, output_path, write_output
from tuner.app.build.publishing import Destination
from tuner.app.config.keys import Config
from tuner.app.config.overrides import command_line
from tuner.app.words.terminal import Terminal
from tuner.core.results import Fields, Result

USUAL_FILE = Path("report.html")


def prepare(config: Config) -> Job:
    output = output_path(config) or USUAL_FILE
    as_json = output.suffix.lower() == ".json"
    destination = Destination.read(config, "output", USUAL_FILE if as_json else output)
    if comparing := config.get("studies") or config.get("table"):
        config.refuse(["study"], "with studies= or table=")
    else:
        config.refuse(["axis", *TABLE_KEYS, *PROTOCOL_KEYS], "without studies= or table=")

    def report(terminal: Terminal) -> Result:
        page = load_comparison(config).page() if comparing else _study_page(config, terminal)
        terminal.say(page.answer, *destination.write(page))
        result = Fields(answer=page.answer, report=str(destination.report))
        write_output(output if as_json else None, result)
        return result

    return report


def _study_page(config: Config, terminal: Terminal) -> Page:
    from tuner.analysis.study.report import study_page
    from tuner.analysis.study.snapshot import Snapshot
    from tuner.app.build.databases import read_database
    from tuner.runtime.stored import StoredStudy

    with read_database(config) as database:
        name, names = config.get("study", str | None), database.names()
        if not names:
            raise InputError(f"the database {database.address} holds no study")
        if name is None and len(names) > 1:
            terminal.note(
                f"Reporting on {names[-1]}, the newest of {len(names):,} studies. Choose one with "
                "study=NAME, or compare them with 'studies=*'."
            )
        study = Snapshot.of(StoredStudy.open(database, name or names[-1]))
        keys = study.description.keys
        return study_page(
            study, command_line(study.command, keys["choices"], keys["given"]) if keys else None
        )
