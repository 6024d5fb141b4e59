"""`simho compare`."""

from tuner.app.build.comparisons import load_comparison
from tuner.app.build.jobs import Job, output_path
from tuner.app.build.publishing import Destination
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal
from tuner.core.results import Fields, Result


def prepare(config: Config) -> Job:
    destination = Destination.read(config, "report", output_path(config, "report"))

    def compare(terminal: Terminal) -> Result:
        compared = load_comparison(config)
        terminal.say(*compared.lines(), "")
        if destination.report or destination.folder:
            terminal.say(*destination.write(compared.page()))
        else:
            terminal.say("Add report=FILE.html for the figures, and all tables with their legends.")
        return Fields(compared.fields())

    return compare
