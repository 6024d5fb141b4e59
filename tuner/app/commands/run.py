"""`simho run`."""

from tuner.app.build.jobs import Job
from tuner.app.build.solving import run_job
from tuner.app.config.keys import Config
from tuner.goals.solve.spec import RunSpec


def prepare(config: Config) -> Job:
    return run_job(config.spec(RunSpec()), config)
