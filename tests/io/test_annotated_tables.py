"""Tables that hold more than genes and samples, or name them in their own way."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from jdebench import JdebenchError, load_expression, scan
from jdebench.preprocess.prepare import prepare
from tests.io.study_files import (
    CLASSES,
    GENES,
    SAMPLES,
    assert_is_the_study,
    matrix,
    sheet,
    write,
    write_sheet,
)

M = matrix()
NUMBERS = np.arange(7001, 7016)
SYMBOLS = ["A", "B", "B", "", "C;D", *(f"Sym{i}" for i in range(10))]
ANNOTATIONS = {
    "entrez": {"Entrez_Gene_Id": NUMBERS},
    "positions": {"chromosome_name": [*"12345678912345X"], "start_position": NUMBERS, "Length": NUMBERS},
    "start": {"start": NUMBERS, "end": NUMBERS + 9},
    "types": {"biotype": "protein_coding", "GC content": 0.4},
    "deseq2": dict.fromkeys(["baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"], NUMBERS / 7),
    "maxquant": {"Peptides": 3, "Mol. weight [kDa]": 9.5, "Q-value": 0, "Intensity": 9, "Reverse": ""},
}
BARCODES = [f"TCGA-AB-{1000 + i}" for i in range(12)]
#: The matrix's name and the sheet's, from a sample's number and a digit that varies.
NAMES = {
    "bam": ("/runs/r{d}/S{i}/Aligned.out.bam", "S{i}"),
    "lanes": ("S{i}_L00{d}.sorted.bam", "s{i}"),
    "make.names": ("X.data.{i}.ko.{d}x.bam", "{i}-ko"),
    "lfq": ("LFQ intensity S{i}", "S{i}"),
    "numbers": ("LFQ intensity {i}", "{i}"),
    "patients": ("TCGA-AB-10{i:02}-01A-1{d}R", "TCGA-AB-10{i:02}"),
    "vials": ("TCGA.AB.10{i:02}.01A.1{d}R", "TCGA-AB-10{i:02}-01"),
    "paths in the sheet": ("S{i}", "C:\\r{d}\\S{i}_R1_{d}x.fastq.gz"),
}


def load(folder, table, listed=None, **options):
    path = write(folder / "m.csv", table.to_csv(index=table.index.name is not None))
    return load_expression(path, write_sheet(folder, listed), **{"transform": "none"} | options)


@pytest.mark.parametrize("place", [0, 1, 13])
@pytest.mark.parametrize("kind", ANNOTATIONS)
def test_annotation_is_no_sample(tmp_path, kind, place):
    table = M.reset_index()
    for offset, (title, cells) in enumerate(ANNOTATIONS[kind].items()):
        table.insert(place + offset, title, cells)
    longer = pd.concat([sheet(), pd.DataFrame({"sample": ["S99"], "class": "tumor"})])
    # Ids in the first column name the genes, unless another is chosen.
    expression = load(tmp_path, table, longer, gene_column="gene" if kind == "entrez" else None)
    assert_is_the_study(expression)
    assert "The matrix lacks 1 sample of the sheet: S99." in expression.notes
    assert load_expression(tmp_path / "m.csv", two_classes=False).X.shape == (12, 15)


def test_a_sample_may_have_the_title_of_an_annotation(tmp_path):
    expression = load(tmp_path, M.rename(columns={"S3": "End"}), sheet().replace("S3", "End"))
    np.testing.assert_array_equal(expression.X, M.T)


def test_extra_names_on_both_sides_are_left_out_only_if_asked(tmp_path):
    with pytest.raises(JdebenchError, match="--drop-unmatched"):
        load(tmp_path, M, sheet().replace("S1", "S99"))
    assert list(load(tmp_path, M, sheet().replace("S1", "S99"), drop_unmatched=True).X.index) == SAMPLES[1:]


@pytest.mark.parametrize("kind", NAMES)
def test_names_inside_longer_names(tmp_path, kind):
    ours, theirs = ([form.format(i=i, d=i % 3) for i in range(1, 13)] for form in NAMES[kind])
    expression = load(tmp_path, M.set_axis(ours, axis=1), sheet().assign(sample=theirs))
    assert expression.labels.to_dict() == dict(zip(theirs, CLASSES, strict=True))
    np.testing.assert_array_equal(expression.X.loc[theirs], M.T)
    assert any(note.startswith("Matched names such as") for note in expression.notes)


def test_several_columns_for_one_name_need_a_choice(tmp_path):
    table = pd.concat([(2 * M).add_prefix("Intensity "), M.add_prefix("LFQ intensity ")], axis=1)
    with pytest.raises(JdebenchError, match=r"'S1' fits 2 names.*--sample-filter"):
        load(tmp_path, table)
    assert_is_the_study(load(tmp_path, table, sample_filter="LFQ"))


def test_a_patients_normal_tissue_is_pointed_out(tmp_path):
    names = [f"{name}-{11 if i == 4 else 1:02}A-{i}R" for i, name in enumerate(BARCODES)]
    notes = load(tmp_path, M.set_axis(names, axis=1), sheet().assign(sample=BARCODES)).notes
    assert any("several sample types: 01 (11), 11 (1)" in note for note in notes)


@pytest.mark.parametrize(
    ("table", "names", "cause"),
    [
        (M.set_axis([f"{'ab'[i % 2]}_{i}" for i in range(1, 13)], axis=1), range(1, 13), "never by position"),
        (M.T.reset_index(drop=True).rename_axis(columns=None), range(1, 13), "never by position"),
        (M.set_axis([f"S{i}_S{13 - i}_L{i % 2}" for i in range(1, 13)], axis=1), SAMPLES, "fits 2 names"),
    ],
    ids=["replicate numbers", "row numbers", "two names in one"],
)
def test_a_doubtful_match_is_refused(tmp_path, table, names, cause):
    with pytest.raises(JdebenchError, match=cause):
        load(tmp_path, table, sheet().assign(sample=names))


def test_lists_may_use_any_name_of_a_gene(tmp_path):
    expression = load(tmp_path, M.assign(symbol=SYMBOLS, entrez=NUMBERS, chr="X"))
    listed = prepare(expression, genes=["a", "B", "D", "7015", "g0", "X"])
    assert list(listed.genes) == ["TP53", "SEPT2", "NA", "1e5", "g0", "g8"]
    assert [row.gene for row in listed.affected] == ["X"]
    paired = prepare(expression, pairs=[("A", "B"), ("B", "B"), ("TP53", "7001"), ("g0", "none")])
    assert paired.pairs.tolist() == [[0, 1], [0, 2]]
    assert "Left out 2 listed pairs of a gene with itself: B, TP53." in paired.notes


def test_an_ensembl_id_fits_any_version(tmp_path):
    ids = pd.Index([f"ENSG{i:011}.{i}" for i in range(15)], name="gene")
    listed = prepare(load(tmp_path, M.set_axis(ids)), genes=["ENSG00000000003", "ENSG00000000004.9"])
    assert list(listed.genes) == list(ids[3:5])


def test_another_column_may_name_the_genes(tmp_path):
    expression = load(tmp_path, M.assign(symbol=SYMBOLS), gene_column="Symbol")
    assert list(expression.X.columns[:5]) == ["A", "B", "B.1", "001", "C;D"]
    assert list(prepare(expression, genes=["TP53", "NA"]).genes) == ["A", "B.1"]
    with pytest.raises(JdebenchError, match="Did you mean 'symbol'"):
        load(tmp_path, M.assign(symbol=SYMBOLS), gene_column="symbl")


def test_a_gene_without_a_symbol_goes_by_its_id(tmp_path):
    table = M.set_axis(pd.Index(SYMBOLS, name="Hugo_Symbol")).assign(Entrez_Gene_Id=NUMBERS)
    assert list(load(tmp_path, table).X.columns[2:5]) == ["B.1", "7004", "C;D"]


@pytest.mark.parametrize("genes_in", ["rows", "columns"])
@pytest.mark.parametrize(("genes", "trait"), [(M, np.arange(-5.5, 6)), (np.log2(M), np.arange(300, 312))])
def test_a_trait_among_the_genes_is_named(tmp_path, genes, trait, genes_in):
    table = genes.T.assign(**{"my trait": trait}).rename_axis("sample")
    table = table if genes_in == "columns" else table.T.rename_axis("gene")
    with pytest.raises(JdebenchError, match="--exclude 'my trait'"):
        load(tmp_path, table, transform="auto", floor=1)
    assert list(load(tmp_path, table, transform="auto", exclude=["My trait"]).X.columns) == GENES
    with pytest.raises(JdebenchError, match="Did you mean 'my trait'"):
        load(tmp_path, table, exclude=["my trat"])


def test_age_is_no_gene(tmp_path):
    expression = load(tmp_path, M.T.assign(Age=range(40, 52), BMI=22.5).rename_axis("sample"))
    assert_is_the_study(expression)
    assert expression.samples.loc["S2", "Age"] == "41"


def test_a_geo_dataset_brings_its_classes(tmp_path):
    names = [f"GSM{i}" for i in range(12)]
    subsets = "".join(
        f"^SUBSET = {i}\n!subset_description = {label}\n!subset_sample_id = {','.join(names[i::2])}\n"
        "!subset_type = disease state\n"
        for i, label in enumerate(CLASSES[:2])
    )
    table = M.set_axis(names, axis=1).assign(IDENTIFIER=SYMBOLS).to_csv(sep="\t")
    text = f"^DATASET = 1\n{subsets}#ID_REF = probe\n!dataset_table_begin\n{table}!dataset_table_end\n"
    expression = load_expression(
        write(tmp_path / "m.soft", text), class_column="disease state", transform="none"
    )
    assert list(expression.labels) == CLASSES
    np.testing.assert_array_equal(expression.X, M.T)


def test_a_class_column_without_a_sheet_asks_for_one(tmp_path):
    with pytest.raises(JdebenchError, match="Add --samples"):
        load_expression(write(tmp_path / "m.csv", M.to_csv()), class_column="state")


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("matrix.mtx.gz", "Matrix Market.*read_10x_mtx"),
        ("a.h5", "HDF5.*read_10x_h5"),
        ("a.RDS", "RDS.*readRDS"),
    ],
)
def test_other_formats_are_named(tmp_path, name, advice):
    with pytest.raises(JdebenchError, match=advice):
        load_expression(write(tmp_path / name, "1 1 1\n"))


def arrow_table(names, number):
    return pa.table({"gene": names(pa.array(GENES))} | {name: number(cells) for name, cells in M.items()})


@pytest.mark.parametrize(
    ("names", "number"),
    [
        (pa.Array.dictionary_encode, lambda cells: pa.array(cells).dictionary_encode()),
        (lambda names: names.cast(pa.large_string()), lambda cells: [Decimal(f"{v:.3f}") for v in cells]),
        (lambda names: names.cast(pa.binary()), pa.array),
    ],
    ids=["dictionaries", "decimals", "bytes"],
)
def test_parquet_types(tmp_path, names, number):
    table = arrow_table(names, number).append_column("terms", pa.array([["a", "b"]] * 15))
    pq.write_table(table.append_column("note", pa.nulls(15)), tmp_path / "m.parquet")
    assert_is_the_study(load_expression(tmp_path / "m.parquet", write_sheet(tmp_path), transform="none"))


def test_parquet_nulls_in_float32(tmp_path):
    table = arrow_table(pa.array, lambda cells: pa.array(cells, pa.float32(), mask=(cells > 900).to_numpy()))
    pq.write_table(table, tmp_path / "m.parquet")
    X = load_expression(tmp_path / "m.parquet", write_sheet(tmp_path), transform="none").X
    np.testing.assert_array_equal(X, M.mask(M > 900).T.astype(np.float32))


def test_a_folder_of_parquet_parts(tmp_path):
    table = pa.table(M.T.assign(**{"class": CLASSES}).reset_index(names="sample"))
    pq.write_to_dataset(table, folder := tmp_path / "parts", partition_cols=["class"])
    write(folder / "_SUCCESS", "")
    assert_is_the_study(load_expression(folder, transform="none"))
    sheet().to_parquet(folder / "sheet.parquet")
    with pytest.raises(JdebenchError, match="different columns"):
        load_expression(folder)


def test_the_verdict_counts_only_the_pairs_that_were_tested():
    X = np.random.default_rng(0).normal(size=(40, 10))
    X[4:, 4:] = 0
    result = scan(X, [0, 1] * 20, permutations=0, threads=1, progress=False)
    assert result.verdict.startswith("Scored 6 pairs.")
