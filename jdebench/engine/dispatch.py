"""The one way to run a method, whether it scores pairs or genes."""

from typing import overload

from jdebench.contracts.gene import GeneMethod
from jdebench.contracts.method import Method
from jdebench.contracts.pair import PairMethod
from jdebench.kernels.cohort import Cohort

from .base import Options, Run
from .gene_run import GeneRun
from .pair_run import PairRun


@overload
def run(method: PairMethod, cohort: Cohort, options: Options | None = None) -> PairRun: ...
@overload
def run(method: GeneMethod, cohort: Cohort, options: Options | None = None) -> GeneRun: ...
@overload
def run(method: Method, cohort: Cohort, options: Options | None = None) -> Run: ...
def run(method: Method, cohort: Cohort, options: Options | None = None) -> Run:
    """Prepare a method on a cohort. The result scores, ranks and tests its candidates on demand."""
    method.require_class_sizes(cohort)
    kind = GeneRun if isinstance(method, GeneMethod) else PairRun
    return kind(method, cohort, options or Options())  # type: ignore[arg-type]
