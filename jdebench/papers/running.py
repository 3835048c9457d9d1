"""Running a method as an experiment's configuration asks."""

from jdebench import engine
from jdebench.study.record import StudyRecord


def options_of(record: StudyRecord, *, seed: int | None = None, progress: bool = False) -> engine.Options:
    resources = engine.Resources(threads=record.config["threads"], progress=progress)
    return engine.Options(record.config["seed"] if seed is None else seed, resources=resources)
