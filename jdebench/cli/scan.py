"""`jdebench scan`: a user's own expression matrix, from file to report."""

import argparse
import sys
from typing import Any

from .parameters import parse_parameters

#: Options that go to `load_expression` under their own names.
_READING = (
    *("class_column", "contrast", "sample_column", "genes_in", "decimal", "worksheet", "layer"),
    *("gene_column", "exclude", "sample_filter", "drop_unmatched"),
    *("transform", "standardize", "floor", "min_count", "min_samples"),
)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "jdebench scan",
        usage="%(prog)s MATRIX [--samples SHEET] [options]",
        description="Find pairs of genes, or genes, that separate two classes of samples.",
        epilog="example: jdebench scan expression.tsv.gz --samples samples.tsv --contrast normal tumor",
        allow_abbrev=False,
    )
    parser.add_argument(
        "matrix",
        metavar="MATRIX",
        help="CSV, TSV, xlsx, Parquet, GCT, GEO series matrix or DataSet, featureCounts or h5ad",
    )

    add = parser.add_argument_group("samples and design").add_argument
    columns: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "COLUMN"}
    add("--samples", metavar="SHEET", help="a table of sample names and classes, or a GCT's CLS file")
    add("--class-column", metavar="COLUMN", help="in the sheet or the matrix's file (default: class)")
    add("--contrast", nargs=2, metavar=("A", "B"), help="class 0 and class 1; one may be 'rest'")
    add("--unit", metavar="COLUMN", help="donors of cells, or sources of replicates; none if independent")
    add(
        "--covariates",
        **columns,
        help="regressed out; a category also acts as strata; age:number or batch:category says which",
    )
    add("--strata", **columns, help="batches or matched pairs; permutations stay within them")

    add = parser.add_argument_group("method and candidates").add_argument
    add("--method", default="synergy", help="see `jdebench list`; or file.py:name (default: synergy)")
    add("--param", action="append", default=[], metavar="KEY=VALUE", help="a method's parameter; repeatable")
    add("--top", type=int, metavar="N", help="pairs to report (default: 1000, or all of --pairs)")
    add("--permutations", type=int, metavar="N", help="0 gives scores alone (default: as many as needed)")
    add("--fdr", type=float, default=0.05, metavar="X", help="the level at which pairs pass (default: 0.05)")
    add("--seed", type=int, default=0, metavar="N", help="of the permutations and folds (default: 0)")
    add("--pairs", metavar="FILE", help="test only these: two genes a line, or an earlier hits.csv")
    add("--genes", metavar="FILE", help="test only among these: one gene a line")

    add = parser.add_argument_group("scale").add_argument
    transforms = ["auto", "none", "log2", "log10", "log2p1", "logcpm"]
    add(
        "--transform",
        choices=transforms,
        default="auto",
        help="auto logs counts and raw intensities, and says so",
    )
    add("--floor", type=float, metavar="X", help="raise lower values to this, before the transform")
    add(
        "--standardize",
        choices=["arrays", "none"],
        help="arrays gives each sample mean 0 and SD 1; auto does so if their levels differ",
    )
    add("--min-count", type=float, metavar="X", help="keep genes that reach this in --min-samples samples")
    add("--min-samples", type=int, metavar="N", help="(default: the size of the smaller class)")

    add = parser.add_argument_group("where a file is ambiguous").add_argument
    add("--sample-column", metavar="COLUMN", help="the sheet's column of sample names")
    add("--sample-filter", metavar="TEXT", help="take only samples whose names hold this, as 'LFQ intensity'")
    add("--drop-unmatched", action="store_true", help="go on where matrix and sheet each have extra samples")
    add(
        "--gene-column", metavar="COLUMN", help="the matrix's column that names the hits (default: the first)"
    )
    add("--exclude", **columns, help="columns or rows of the matrix that are not genes")
    add("--genes-in", choices=["rows", "columns"], help="the matrix's orientation")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the matrix's decimal mark, . or ,")
    add("--worksheet", metavar="NAME", help="the matrix's worksheet in a workbook")
    add("--layer", metavar="NAME", help="an h5ad file's layer, or raw (default: X)")

    add = parser.add_argument_group("running").add_argument
    add("--out", metavar="DIR", help="a new, empty or interrupted folder (default: a new one under outputs/)")
    add("--threads", type=int, metavar="N", help="(default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="spread the work over this Dask cluster")
    return parser


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)

    from jdebench.api.scan_folder import scan_into
    from jdebench.contracts.catalog import load_method
    from jdebench.core.processes import command_line
    from jdebench.io.sheets import read_genes, read_hits, read_pairs
    from jdebench.preprocess.load import load_expression
    from jdebench.preprocess.prepare import prepare
    from jdebench.report.scan.console import console_text
    from jdebench.scanning.origin import trace_origin
    from jdebench.scanning.saving.folder import ScanFolder
    from jdebench.scanning.scan import check_options

    method = load_method(options.method, **parse_parameters(options.param))
    speed = {"threads": options.threads, "scheduler": options.scheduler}
    checked = check_options(
        options.top, options.permutations, options.seed, options.fdr, progress=True, **speed
    )
    pairs = None if options.pairs is None else read_pairs(options.pairs)
    genes = None if options.genes is None else read_genes(options.genes)
    told: set[str] = set()

    def tell(notes: list[str]) -> None:
        for note in notes:
            if note not in told:
                print(note, flush=True)
        told.update(notes)

    with ScanFolder(options.out) as folder:
        expression = load_expression(
            options.matrix,
            options.samples,
            annotations=",".join([*options.covariates, *options.strata, options.unit or ""]).split(","),
            needed_genes=[*(genes or []), *(name for pair in pairs or [] for name in pair)] or None,
            **{name: getattr(options, name) for name in _READING},
        )
        tell(expression.notes)
        data = prepare(
            expression,
            genes=genes,
            pairs=pairs,
            strata=options.strata,
            covariates=options.covariates,
            unit=options.unit,
        )
        lists = {"pairs": options.pairs, "genes": options.genes}
        tables = {name: read_hits(path) for name, path in lists.items() if path is not None}
        origin = trace_origin(expression.matrix, data, **tables)
        del expression, tables
        tell(data.notes)
        command = command_line("jdebench", "scan", *arguments)
        record = scan_into(folder, method, options.method, data, checked, origin, command, tell)
    tell(record.facts["notes"])
    print(f"\n{console_text(record, folder.path)}")
    if not record.facts["scored"]:
        print("jdebench: error: nothing could be scored; genes.csv says why.", file=sys.stderr)
        return 1
    return 0
