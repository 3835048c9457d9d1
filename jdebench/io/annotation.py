"""Telling the rows and columns that annotate a table from its genes and samples."""

import re
from collections.abc import Sequence

import numpy as np

from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix
from jdebench.core.names import first_few

from .limits import LOG_RANGE
from .numbers import MISSING

_GENE_NAMES = re.compile(
    r"(external_|hgnc_|hugo_|mgi_|official_|ensembl_|feature_|pg_)?"
    r"(genes?|(gene_?)?(symbols?|names?|ids?))|(entrez|ncbi)_?(gene)?_?(ids?)?|identifier"
    r"|(majority_)?protein_ids?"
)
#: Numbers about a gene, as annotation, DESeq2, edgeR, limma, RSEM and MaxQuant write them.
_ABOUT_GENES = re.compile(
    r"(entrez|ncbi)_?(gene)?_?(ids?)?|(gene|transcript|protein|probe|tax)_?ids?|id|index|unnamed_\d+"
    r"|chr|chrom|chromosome(_name)?|seqnames?|strand|(gene_|tx_?)?(start|end|stop)(_position)?|width"
    r"|((gene|effective|transcript|exon|sequence)_?)?lengths?|(percentage_gene_)?gc(_content)?"
    r"|basemean|aveexpr|logcpm|log2?_?(fold_?change|fc)|fold_?change|lfcse|stat"
    r"|(adj_)?[pq]_?val(ue)?|p_?adj|fdr"
    r"|score|intensity|ibaq|ms_ms_count|number_of_proteins|mol_weight_kda"
    r"|reverse|(potential_)?contaminant|only_identified_by_site"
    r"|(razor_unique_|unique_)?peptides|(unique_razor_|unique_)?sequence_coverage"
)
_ABOUT_SAMPLES = re.compile(
    r"age(_years|_at_\w+)?|sex|gender|bmi|(body_)?(weight|height)(_kg|_cm)?|batch|plate|replicate|rin|pmi"
    r"|grade|stage|dose|time(_?point)?|status|(os|pfs|dfs|rfs)_(months|days|time|status|event)"
    r"|(sample|patient|subject|donor)(_?id)?|(run|injection)_order"
)


def _key(title: str) -> str:
    return re.sub(r"[\W_]+", "_", title.casefold()).strip("_")


def titles_gene_names(title: str) -> bool:
    return bool(_GENE_NAMES.fullmatch(_key(title)))


def describes_genes(title: str) -> bool:
    return bool(_ABOUT_GENES.fullmatch(_key(title)))


def describes_samples(title: str) -> bool:
    return bool(_ABOUT_SAMPLES.fullmatch(_key(title)))


def is_name(cell: str) -> bool:
    return cell == "NA" or cell.casefold() not in (*MISSING, "-", "---")


def names_genes(title: str, cells: Sequence[str]) -> bool:
    """Whether a column holds symbols or ids, unlike one of chromosomes, types or lengths."""
    if titles_gene_names(title):
        row_numbers = [list(map(str, range(first, first + len(cells[:20])))) for first in (0, 1)]
        return _key(title) != "id" or list(cells[:20]) not in row_numbers
    names = [cell for cell in cells[:2000] if is_name(cell)]
    words = {name for name in names if any(map(str.isalpha, name))}
    return 2 * len(words) > len(names) and not describes_genes(title)


def _at_the_edges(marked: np.ndarray) -> np.ndarray:
    return np.logical_and.accumulate(marked) | np.logical_and.accumulate(marked[::-1])[::-1]


def check_for_traits(matrix: Matrix, genes_in: str, notes: list[str], *, ask: bool) -> None:
    """Name the few rows or columns on a scale of their own, as a clinical trait among genes would be."""
    low, high = np.fmin.reduce(matrix.values, axis=0), np.fmax.reduce(matrix.values, axis=0)
    large = high > LOG_RANGE
    few = min(10, len(low) // 4)
    if 0 < large.sum() <= few:
        odd, reason = large, f"lies mostly above {LOG_RANGE}, which no other gene reaches"
        typical = matrix.values[:, odd] > LOG_RANGE
        # The highest of many counts or abundances is no stranger to them.
        clear = 2 * typical.mean(axis=0).min() > 1 and 2 * np.nanmedian(high[~odd]) < high[odd].min()
        clear = clear and bool(np.nansum(matrix.values[:, ~odd] % 1))
    else:
        odd, reason = low < 0, "has negative values, and no other gene has any"
        clear = 0 < odd.sum() <= few and 2 * large.sum() > len(large)
    # Traits are added above or below the genes, but columns are moved about freely.
    if not clear or (genes_in == "rows" and (odd != _at_the_edges(odd)).any()):
        return
    names = [repr(name) for name in matrix.genes[odd]]
    finding = (
        f"{'The' if len(names) == 1 else 'Each of the'} {genes_in[:-1] if len(names) == 1 else genes_in} "
        f"{first_few(names, 10)} {reason}. If that is a trait, not a gene, leave it out with --exclude "
        f"{' '.join(names)}."
    )
    if ask:
        raise JdebenchError(f"{finding} To scan it as a gene, give --transform.")
    notes.append(finding)
