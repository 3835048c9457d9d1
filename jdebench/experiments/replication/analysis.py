"""From the experiment's keys to its sections."""

from typing import Annotated, cast

import numpy as np
from pydantic import Field

from jdebench import engine
from jdebench.contracts.component import checked
from jdebench.contracts.pair import PairMethod
from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted
from jdebench.io.flags import as_keys, errors_as_keys
from jdebench.kernels import Cohort
from jdebench.preprocess import Transform
from jdebench.preprocess.load import load_expression
from jdebench.preprocess.prepare import Prepared, prepare
from jdebench.report.section import Section
from jdebench.study.config.settings import PointSettings, typed
from jdebench.study.planning.variants import configured_methods
from jdebench.study.record import StudyRecord

from .comparison import compare
from .schemes import Halves, TwoCohorts
from .sections import sections_of
from .splits import subset
from .trial import LEVEL

_PERMUTATIONS = 99
_LEAST_REPLICATES = 2
#: A flag of `jdebench scan`, and the key that stands for it here.
_KEYS = {
    **{key: key for key in ("samples", "class_column", "contrast", "transform", "standardize", "min_count")},
    "unit": "unit_column",
    "strata": "strata_column",
    "covariates": "strata_column",
}
_SECOND_KEYS = _KEYS | {key: f"second_{key}" for key in ("samples", "transform")}


def _pair_methods(record: StudyRecord) -> dict[str, PairMethod]:
    methods = configured_methods(record.config)
    for name, method in methods.items():
        if not isinstance(method, PairMethod) or method.search:
            raise JdebenchError(
                f"{name} cannot score a list of pairs, so its best ones cannot be tested again. Leave it out."
            )
    if not methods:
        raise JdebenchError("methods is empty. Name at least one pair method.")
    return cast(dict[str, PairMethod], methods)


def _permutations(record: StudyRecord) -> int:
    count = typed(PointSettings, record.config).permutations_at("pair")
    if count != "auto" and 1 / (count + 1) > LEVEL:
        raise JdebenchError(
            f"{count} permutations cannot give a p-value of {LEVEL}. Set permutations to 19 or more."
        )
    return _PERMUTATIONS if count == "auto" else count


def _on_shared_genes(first: Prepared, second: Prepared, notes: list[str]) -> tuple[Cohort, Cohort]:
    shared = first.genes[first.genes.isin(second.genes)]
    if len(shared) < 2:
        raise JdebenchError(
            f"The two cohorts have {counted(len(shared), 'gene')} in common: one starts with "
            f"{first.genes[0]!r}, the other with {second.genes[0]!r}. Give both the same kind of identifier."
        )
    one, other = (subset(data.cohort, genes=data.genes.get_indexer(shared)) for data in (first, second))
    seen = {row.tobytes() for row in (one.measured or one).X}
    copies = np.flatnonzero([row.tobytes() in seen for row in (other.measured or other).X])
    if len(copies):
        raise JdebenchError(
            f"The first cohort has the same values as {counted(len(copies), 'sample')} of the second, "
            f"such as {second.samples[copies[0]]}. Remove shared samples from one, or leave out "
            "second_data to use halves."
        )
    notes.append(
        f"The cohorts share {len(shared):,} of their {len(first.genes):,} and {len(second.genes):,} genes, "
        "and only those are used."
    )
    return one, other


def _description(title: str, data: Prepared, keys: dict[str, str]) -> str:
    sizes = (f"{size} {name}" for size, name in zip(data.cohort.class_sizes, data.class_names, strict=True))
    opening = f"{title}: {counted(len(data.genes), 'gene')} in {' and '.join(sizes)} samples."
    return as_keys(" ".join([opening, *data.all_notes, *data.warnings_at(LEVEL)]), keys)


def analyse(
    record: StudyRecord,
    *,
    data: str,
    samples: str | None,
    second_data: str | None,
    second_samples: str | None,
    class_column: str | None,
    contrast: tuple[str | int, str | int] | None,
    transform: Transform,
    second_transform: Transform | None,
    standardize: str | None,
    min_count: float | None,
    unit_column: str | None,
    strata_column: str | None,
    top: Annotated[int, Field(ge=1, le=10_000)],
) -> list[Section]:
    config, methods, permutations = record.config, _pair_methods(record), _permutations(record)
    replicates = checked("replicates", config["replicates"], Annotated[int, Field(ge=_LEAST_REPLICATES)])
    if not second_data and (second_samples or second_transform):
        raise JdebenchError("The second cohort has no matrix. Add second_data=PATH.")

    def read(
        path: str, sheet: str | None, classes: object, scale: Transform, keys: dict[str, str]
    ) -> Prepared:
        choices: dict = {"contrast": classes, "standardize": standardize, "min_count": min_count}
        with errors_as_keys(keys):
            loaded = load_expression(path, sheet, class_column=class_column, transform=scale, **choices)
            return prepare(loaded, unit=unit_column, strata=strata_column)

    first = read(data, samples, contrast, transform, _KEYS)
    options = engine.Options(config["seed"], resources=engine.Resources(threads=config["threads"]))
    notes = [_description("First cohort" if second_data else "Cohort", first, _KEYS)]
    scheme: Halves | TwoCohorts = Halves((first.cohort,), replicates, options)
    if second_data:
        classes = contrast or first.class_names
        second = read(second_data, second_samples, classes, second_transform or transform, _SECOND_KEYS)
        notes.append(_description("Second cohort", second, _SECOND_KEYS))
        scheme = TwoCohorts(_on_shared_genes(first, second, notes), replicates, options)
    found = compare(methods, scheme, top=top, permutations=permutations, progress=True)
    return [*sections_of(found, scheme, top, permutations), Section("Data", "\n\n".join(notes))]
