"""`simho tune`."""

from tuner.app.build.jobs import Job
from tuner.app.build.tuning import tune_or_check
from tuner.app.config.keys import Config
from tuner.goals.tune.spec import TuneSpec


def prepare(config: Config) -> Job:
    return tune_or_check(config.spec(TuneSpec()), config)
