"""`simho solve`."""

from tuner.app.build.jobs import Job
from tuner.app.build.solving import solve_job
from tuner.app.config.keys import Config
from tuner.goals.solve.spec import SolveSpec


def prepare(config: Config) -> Job:
    return solve_job(config.spec(SolveSpec()), config)
