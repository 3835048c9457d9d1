"""Benchmark and run methods that find genes which separate two phenotypes only jointly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

# Names load on first use, so that `jdebench --help` imports no numerical library.
_HOMES = {
    "ClassSize": "contracts.simulator",
    "Dataset": "contracts.simulator",
    "GeneCount": "contracts.simulator",
    "GeneScores": "contracts.gene",
    "InputFile": "contracts.simulator",
    "JdebenchError": "core.errors",
    "PairScorer": "contracts.pair",
    "Share": "contracts.simulator",
    "Tolerance": "contracts.pair",
    "Transform": "preprocess",
    "Unsuitable": "core.errors",
    "assert_baseline": "checks.baseline.check",
    "assert_sound": "checks.soundness.suite",
    "block_score": "contracts.pair",
    "check": "checks.soundness.suite",
    "check_baseline": "checks.baseline.check",
    "check_size": "contracts.simulator",
    "correlation_score": "contracts.correlation",
    "gene_score": "contracts.gene",
    "load_expression": "preprocess.load",
    "matrix_score": "contracts.matrix",
    "method_tests": "checks.method_tests",
    "metric": "contracts.metric",
    "pair_pattern": "contracts.pair_pattern",
    "pair_score": "contracts.pair",
    "plot_error_rates": "api.plots",
    "plot_fdr_tpr": "api.plots",
    "plot_metric": "api.plots",
    "plot_overview": "api.plots",
    "plot_precision_recall": "api.plots",
    "plot_roc": "api.plots",
    "program_score": "programs.adapter",
    "r_score": "programs.adapter",
    "read_real_matrix": "simulation.real_matrix",
    "read_recorded": "simulation.recorded",
    "run_study": "api.study",
    "scan": "api.scan",
    "simulate": "simulation.simulate",
    "simulator": "contracts.simulator",
}
__all__ = sorted(_HOMES)

if TYPE_CHECKING:
    from .api.plots import plot_error_rates as plot_error_rates
    from .api.plots import plot_fdr_tpr as plot_fdr_tpr
    from .api.plots import plot_metric as plot_metric
    from .api.plots import plot_overview as plot_overview
    from .api.plots import plot_precision_recall as plot_precision_recall
    from .api.plots import plot_roc as plot_roc
    from .api.scan import scan as scan
    from .api.study import run_study as run_study
    from .checks.baseline.check import assert_baseline as assert_baseline
    from .checks.baseline.check import check_baseline as check_baseline
    from .checks.method_tests import method_tests as method_tests
    from .checks.soundness.suite import assert_sound as assert_sound
    from .checks.soundness.suite import check as check
    from .contracts.correlation import correlation_score as correlation_score
    from .contracts.gene import GeneScores as GeneScores
    from .contracts.gene import gene_score as gene_score
    from .contracts.matrix import matrix_score as matrix_score
    from .contracts.metric import metric as metric
    from .contracts.pair import PairScorer as PairScorer
    from .contracts.pair import Tolerance as Tolerance
    from .contracts.pair import block_score as block_score
    from .contracts.pair import pair_score as pair_score
    from .contracts.pair_pattern import pair_pattern as pair_pattern
    from .contracts.simulator import ClassSize as ClassSize
    from .contracts.simulator import Dataset as Dataset
    from .contracts.simulator import GeneCount as GeneCount
    from .contracts.simulator import InputFile as InputFile
    from .contracts.simulator import Share as Share
    from .contracts.simulator import check_size as check_size
    from .contracts.simulator import simulator as simulator
    from .core.errors import JdebenchError as JdebenchError
    from .core.errors import Unsuitable as Unsuitable
    from .preprocess import Transform as Transform
    from .preprocess.load import load_expression as load_expression
    from .programs.adapter import program_score as program_score
    from .programs.adapter import r_score as r_score
    from .simulation.real_matrix import read_real_matrix as read_real_matrix
    from .simulation.recorded import read_recorded as read_recorded
    from .simulation.simulate import simulate as simulate


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'jdebench' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
