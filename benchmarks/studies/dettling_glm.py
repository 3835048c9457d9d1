"""Why BRCA1's on/off correlation in Figure 6 is above Dettling's: R's glm diverges on a few pairs.

python -m benchmarks.studies.dettling_glm expression.tsv.gz samples.tsv genes.tsv    (needs Rscript)
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from jdebench import engine
from jdebench.contracts.catalog import load_method
from jdebench.papers.dettling2005.sources import read_source

PAIRS = 40_000
R_SCRIPT = """
d <- as.matrix(read.table("data.txt")); y <- d[, ncol(d)]
fit <- function(M) suppressWarnings(glm.fit(cbind(1, M), y, family = binomial()))$deviance / -2
gain <- function(p) fit(cbind(d[, p], d[, p[1]] * d[, p[2]])) - fit(d[, p])
cat(apply(as.matrix(read.table("pairs.txt")), 1, gain))
"""


def main(matrix: str, samples: str, annotation: str) -> None:
    reading = {"transform": "none", "contrast": ["rest", "BRCA1"]}
    cohort = read_source(
        matrix, samples, dataset="other", known={}, annotation=annotation, reading=reading
    ).data.cohort
    rng = np.random.default_rng(0)
    pairs = np.array([rng.choice(cohort.n_genes, 2, replace=False) for _ in range(PAIRS)])
    corscor, ours = (
        engine.run(load_method(name), cohort).score(pairs) for name in ("corscor_onoff", "logistic_onoff")
    )
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "data.txt"), np.column_stack([cohort.X, cohort.y]))
        np.savetxt(Path(folder, "pairs.txt"), pairs + 1, "%d")
        printed = subprocess.check_output(["Rscript", "-"], input=R_SCRIPT, cwd=folder, text=True)
    glm = np.array(printed.split(), float)
    apart = abs(glm - ours) > 1e-3
    print(f"glm differs from logistic_onoff on {apart.sum()} of {PAIRS:,} pairs, down to {glm.min():.0f}.")
    for name, score, kept in (("ours", ours, ...), ("glm", glm, ...), ("glm without those", glm, ~apart)):
        print(f"Correlation with corscor_onoff, {name}: {np.corrcoef(corscor[kept], score[kept])[0, 1]:.3f}")
    resamples = (rng.integers(PAIRS, size=PAIRS) for _ in range(500))
    print(
        f"Standard error of glm's: {np.std([np.corrcoef(corscor[i], glm[i])[0, 1] for i in resamples]):.3f}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
