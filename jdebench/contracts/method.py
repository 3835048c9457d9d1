"""What every method declares about itself."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field

from jdebench.core.errors import Unsuitable, unknown_name
from jdebench.kernels.cohort import Cohort, MaxTied
from jdebench.kernels.correlations import Correlation
from jdebench.kernels.robust import normal_scores

from .component import Component, Parameter, checked

_SolverTolerance = Annotated[float, Field(ge=0, le=0.1)]

INVARIANCES = {
    "shift": "adding a constant to a gene",
    "scale": "multiplying a gene by a positive constant",
    "sign": "negating a gene",
    "monotone": "an increasing function of a gene",
    "sample_monotone": "an increasing function of a sample",
    "label_swap": "exchanging the two classes",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Method(Component):
    min_class_size: int = 5
    #: Keys of INVARIANCES that leave the score unchanged; `jdebench check` tests them.
    invariances: Collection[str] = ()
    #: Whether its own p-values allow for `cohort.strata`. If not, a stratified run withholds them.
    stratified: bool = False
    #: For an iterative solver: the share of its size by which a score may miss. The checks allow it.
    tolerance: float = 0.0
    #: Checks that do not apply, each with its reason.
    exempt: Mapping[str, str] = field(default_factory=dict)

    level: ClassVar[Literal["pair", "gene"]]
    OPTIONS: ClassVar[Mapping[str, Parameter]] = {"robust": Parameter(bool, False)}

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.invariances, str):
            object.__setattr__(self, "invariances", (self.invariances,))
        checked(f"{self.name}: exempt (each check with its reason)", self.exempt, dict[str, str])
        share = checked(f"{self.name}: tolerance", self.tolerance, _SolverTolerance)
        object.__setattr__(self, "tolerance", share)
        for invariance in self.invariances:
            if invariance not in INVARIANCES:
                raise unknown_name("invariance", invariance, INVARIANCES)

    @property
    def correlation(self) -> Correlation:
        """The kind of correlation that describes its hits."""
        return "pearson"

    @property
    def is_robust(self) -> bool:
        """Whether it gets normal scores. A function with a `robust` of its own keeps that name."""
        return not self.has_own("robust") and self.settings["robust"]

    def as_scored(self, cohort: Cohort) -> Cohort:
        return normal_scores(cohort) if self.is_robust else cohort

    def ranking_tied_genes(self) -> Self:
        """A copy that leaves out only constant genes: each parameter of type `MaxTied` is set to 1."""
        return self.configure(
            **{name: 1 for name, spec in self.parameters.items() if spec.annotation == MaxTied}
        )

    def require_class_sizes(self, cohort: Cohort) -> None:
        if min(cohort.class_sizes) < self.min_class_size:
            n0, n1 = cohort.class_sizes
            raise Unsuitable(
                f"{self.name} needs at least {self.min_class_size} samples in each class, "
                f"but the classes have {n0} and {n1}. Add samples, or merge classes."
            )
