"""The follow-up of Hu et al. 2009: with which genes did a selected gene's correlation change?

Each class is cut into consecutive subgroups. A partner's correlations with the gene, one from each
subgroup, are compared between the classes by a univariate test under the extended Bonferroni rule.
"""

import math

import numpy as np
import pandas as pd

from jdebench import engine
from jdebench.contracts.gene import GeneMethod
from jdebench.core.errors import Unsuitable
from jdebench.kernels.class_moments import standardise
from jdebench.kernels.cohort import Cohort
from jdebench.preprocess.prepare import Prepared
from jdebench.report.section import Section, Table


def _correlations(cohort: Cohort, gene: int, samples: np.ndarray) -> np.ndarray:
    unit = standardise(cohort.by_gene, samples).unit
    return unit @ unit[gene]


def partner_changes(cohort: Cohort, gene: int, test: GeneMethod, group_size: int) -> pd.DataFrame:
    """A row for each other column: its correlation with `gene` in each class, p-value and selection."""
    classes = [np.flatnonzero(cohort.y == label) for label in (0, 1)]
    groups = [np.array_split(members, math.ceil(len(members) / group_size)) for members in classes]
    counts, partners = [len(part) for part in groups], np.delete(np.arange(cohort.n_genes), gene)
    if 2 / math.comb(sum(counts), counts[0]) > test.settings["pfer"] / len(partners):
        raise Unsuitable(
            f"A rank test of {counts[0]} against {counts[1]} subgroups cannot single out any of "
            f"{len(partners):,} partners. It needs more samples, or a smaller analyses.data.group_size."
        )
    vectors = np.array([_correlations(cohort, gene, group)[partners] for part in groups for group in part])
    run = engine.run(test, Cohort.of(vectors, np.repeat([0, 1], counts)))
    found = run.test(run.all_candidates())
    assert found is not None
    r0, r1 = (_correlations(cohort, gene, members)[partners] for members in classes)
    return pd.DataFrame({"r0": r0, "r1": r1, "p_value": found.p_value, "selected": found.selected}, partners)


def partner_section(data: Prepared, gene: int, test: GeneMethod, group_size: int) -> Section:
    title, pfer = f"Partners of {data.genes[gene]}", test.settings["pfer"]
    try:
        changes = partner_changes(data.cohort, gene, test, group_size)
    except Unsuitable as reason:
        return Section(title, str(reason), warning=True)
    changed = changes[changes.pop("selected")]
    changed = changed.iloc[np.lexsort([-(changed["r1"] - changed["r0"]).abs(), changed["p_value"]])]
    changed.insert(0, "partner", data.genes[changed.index])
    text = (
        f"{len(changed):,} of {len(changes):,} partners changed their correlation with this gene, where at "
        f"most {pfer:g} are expected by chance. The paper found 252 of 7,083 for CYB5A. The gene was "
        "picked on the same data, so read the list as a description of its change, not as a second test."
    )
    caption = "r0 and r1 are the correlations in {} and in {}.".format(*data.class_names)
    return Section(title, text, [Table("changed_partners", changed, caption, max_rows=20)])
