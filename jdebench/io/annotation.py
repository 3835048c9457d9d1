"""What the titles of a table's rows and columns say about them: names of genes, or annotation."""

import re
from collections.abc import Sequence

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
    r"|(razor_unique_|unique_)?peptides|(unique_razor_|unique_)?sequence_coverage"
)
_ABOUT_SAMPLES = re.compile(
    r"age(_years|_at_\w+)?|sex|gender|bmi|(body_)?(weight|height)(_kg|_cm)?|batch|plate|replicate|rin|pmi"
    r"|grade|stage|dose|time(_?point)?|status|(os|pfs|dfs|rfs)_(months|days|time|status|event)"
    r"|(sample|patient|subject|donor)(_?id)?|(run|injection)_order"
)


def _key(title: str) -> str:
    return re.sub(r"[\W_]+", "_", title.casefold()).strip("_")


def describes_genes(title: str) -> bool:
    return bool(_ABOUT_GENES.fullmatch(_key(title)))


def describes_samples(title: str) -> bool:
    return bool(_ABOUT_SAMPLES.fullmatch(_key(title)))


def is_name(cell: str) -> bool:
    return cell == "NA" or cell.casefold() not in (*MISSING, "-", "---")


def names_genes(title: str, cells: Sequence[str]) -> bool:
    """Whether a column holds symbols or ids, unlike one of chromosomes, types or lengths."""
    if _GENE_NAMES.fullmatch(_key(title)):
        return True
    names = [cell for cell in cells[:2000] if is_name(cell)]
    words = {name for name in names if any(map(str.isalpha, name))}
    return 2 * len(words) > len(names) and not describes_genes(title)
