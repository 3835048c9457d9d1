"""One matrix in every supported spelling reads the same; a damaged one is refused with its cause."""

import csv
import gzip
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from jdebench import JdebenchError, load_expression
from jdebench.io import delimited, limits
from jdebench.io.h5ad import h5ad_layout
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
CSV, TSV = M.to_csv(), M.to_csv(sep="\t")
HEADER, *ROWS = CSV.splitlines(keepends=True)
FEATURECOUNTS = pd.DataFrame(
    {"Chr": "1", "Start": "5", "End": "9", "Strand": "+", "Length": 5}, M.index
).join(M)
GCT = "#1.2\n15\t12\n" + M.assign(Description="na")[["Description", *SAMPLES]].to_csv(sep="\t")
GEO_TABLE = "!series_matrix_table_begin\n" + M.to_csv(sep="\t", quoting=csv.QUOTE_NONNUMERIC)
GEO = (
    '!Series_title\t"A, b; c"\n\n'
    + "\t".join(["!Sample_geo_accession", *SAMPLES])
    # The two characteristics change places from sample to sample.
    + "\t".join(["\n!Sample_characteristics_ch1", *['"class: normal"', '"age: 5"'] * 6])
    + "\t".join(["\n!Sample_characteristics_ch1", *['"age: 7"', '"class: tumor"'] * 6])
    + f"\n{GEO_TABLE}!series_matrix_table_end\n"
)

TEXTS = {
    "csv": CSV,
    "tsv": TSV,
    "excel csv": "\ufeff" + CSV.replace("\n", "\r\n") + ",,,,,,,,,,,,\r\n",
    "old mac": CSV.replace("\n", "\r"),
    "csv2": M.to_csv(sep=";", decimal=","),
    "tabs and decimal commas": M.to_csv(sep="\t", decimal=","),
    "thousands commas": M.map("{:,.2f}".format).to_csv(),
    "thousands points": M.map(lambda v: f"{v:_.2f}".replace(".", ",").replace("_", ".")).to_csv(sep=";"),
    "write.table": M.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "short header": M.to_csv(sep="\t", index_label=False),
    "write.csv": M.rename_axis("").to_csv(quoting=csv.QUOTE_NONNUMERIC),
    "row numbers": M.reset_index().to_csv(),
    "title": "Table S1. Values; raw,,,,,,,,,,,,\nExported,today\n\n" + CSV,
    "comments": '# made by "x\n' * 300 + HEADER + "# more\n" + "".join(ROWS),
    "hash header": "# note\n#" + TSV,
    "empty rows": HEADER + "\n , ,,,,,,,,,,,\n  \n".join(ROWS),
    "trailing separators": HEADER + "".join(ROWS).replace("\n", ",\n"),
    "padding": TSV.replace("\t", " \t "),
    "two header rows": ",".join(["group", *CLASSES]) + "\n" + CSV,
    "total": CSV + "Total," + ",".join(map(str, M.sum())) + "\n",
    "annotated": M.assign(symbol="ABC", chromosome=[*"123456789X", *"12345"]).to_csv(),
    "ids last": M.reset_index().iloc[:, ::-1].to_csv(index=False),
    "samples in rows": M.T.to_csv(),
    "samples in rows, annotated": M.T.assign(sex="f", **{"class": [0, 1] * 6}).to_csv(sep=";", decimal=","),
    "lower case": HEADER.lower() + "".join(ROWS),
    "featureCounts": "# Program:featureCounts\n"
    + FEATURECOUNTS.rename(columns=lambda c: f"bam/{c}.bam" if c in SAMPLES else c).to_csv(sep="\t"),
    "gct": GCT,
    "geo": GEO,
}


def load(path, samples=None, **options):
    return load_expression(path, samples, transform="none", **options)


@pytest.mark.parametrize("spelling", TEXTS)
def test_every_text_spelling_reads_alike(tmp_path, spelling):
    assert_is_the_study(load(write(tmp_path / "m.txt", TEXTS[spelling]), write_sheet(tmp_path)))


def write_workbook(path):
    with pd.ExcelWriter(path) as writer:
        pd.DataFrame({"About": ["a study"], "By": ["us"]}).to_excel(writer, sheet_name="notes", index=False)
        M.to_excel(writer, sheet_name="data", startrow=2, startcol=1)


def write_h5ad(path, form):
    anndata = pytest.importorskip("anndata")
    stored = anndata.AnnData(form(M.T.to_numpy()), sheet().set_index("sample"), pd.DataFrame(index=GENES))
    stored.layers["twice"] = 2 * stored.X
    stored.write_h5ad(path)


BINARIES = {
    "m.csv.gz": lambda path: path.write_bytes(gzip.compress(CSV.encode())),
    "m.XLSX": lambda path: (
        write_workbook(path.with_suffix(".xlsx")),
        path.with_suffix(".xlsx").rename(path),
    ),
    "indexed.parquet": M.to_parquet,
    "plain.parquet": M.reset_index().to_parquet,
    "wide.parquet": M.T.to_parquet,
    "dense.h5ad": lambda path: write_h5ad(path, np.asarray),
    "sparse.h5ad": lambda path: write_h5ad(path, scipy.sparse.csc_matrix),
}


@pytest.mark.parametrize("name", BINARIES)
def test_every_binary_format_reads_alike(tmp_path, name):
    BINARIES[name](tmp_path / name)
    assert_is_the_study(load(tmp_path / name, write_sheet(tmp_path)))


@pytest.mark.parametrize(
    "text",
    [
        GEO,
        M.T.assign(Class=CLASSES).to_csv(),
        HEADER + ",".join(["class", *CLASSES]) + "\n" + "".join(ROWS),
        "#1.3\n15\t12\t0\t1\n" + TSV.replace("\n", "\n" + "\t".join(["class", *CLASSES]) + "\n", 1),
    ],
    ids=["geo", "class column", "class row", "gct 1.3"],
)
def test_a_file_may_carry_its_own_classes(tmp_path, text):
    assert_is_the_study(load(write(tmp_path / "m.txt", text)))


@pytest.mark.parametrize("labels", ["0 1 ", "1 2 ", "normal tumor ", "n t "])
def test_cls_labels_a_gct_and_nothing_else(tmp_path, labels):
    cls = write(tmp_path / "m.cls", f"12 2 1\n# normal tumor\n{labels * 6}\n")
    assert_is_the_study(load(write(tmp_path / "m.gct", GCT), cls))
    with pytest.raises(JdebenchError, match="by position"):
        load(write(tmp_path / "m.csv", CSV), cls)


@pytest.mark.parametrize(
    ("labels", "cause"), [("1 0 " * 6, "starts with label 1"), ("0 1 " * 5, "has 10 labels")]
)
def test_a_doubtful_cls_is_refused(tmp_path, labels, cause):
    with pytest.raises(JdebenchError, match=cause):
        load(write(tmp_path / "m.gct", GCT), write(tmp_path / "m.cls", f"12 2 1\n# a b\n{labels}"))


def test_h5ad_layers_and_the_missing_extra(tmp_path, monkeypatch):
    write_h5ad(path := tmp_path / "m.h5ad", np.asarray)
    assert_is_the_study(load(path))
    np.testing.assert_array_equal(load(path, layer="twice").X, 2 * M.T)
    monkeypatch.setitem(sys.modules, "anndata", None)
    with pytest.raises(JdebenchError, match="pip install anndata"):
        load(path)


def test_two_fitting_worksheets_need_a_choice(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "m.xlsx") as writer:
        (M + 1).to_excel(writer, sheet_name="other")
        M.to_excel(writer, sheet_name="raw")
    with pytest.raises(JdebenchError, match="--worksheet"):
        load(path, write_sheet(tmp_path))
    assert_is_the_study(load(path, write_sheet(tmp_path), worksheet="raw"))


def test_repeated_ids_stay_apart_without_taking_another_genes_name(tmp_path):
    twins = M.iloc[:4].set_axis(["a", "a", "a.1", "a"])
    for text in (twins.to_csv(), twins.T.to_csv()):
        X = load(write(tmp_path / "m.csv", text), write_sheet(tmp_path)).X
        assert list(X.columns) == ["a", "a.2", "a.1", "a.3"]
        np.testing.assert_array_equal(X, twins.T)


def test_ids_that_are_all_digits_are_names(tmp_path):
    ids = [f"{i:03}" for i in range(1, 16)]
    X = load(
        write(tmp_path / "m.csv", M.set_axis(ids).rename_axis("probe").to_csv()), write_sheet(tmp_path)
    ).X
    assert list(X.columns) == ids


@pytest.mark.parametrize("token", ["", "NA", "nan", "#N/A", "#DIV/0!", "null", " NaN "])
def test_missing_values(tmp_path, token):
    X = load(write(tmp_path / "m.csv", CSV.replace(str(M.iloc[3, 4]), token)), write_sheet(tmp_path)).X
    assert np.argwhere(X.isna()).tolist() == [[4, 3]]


@pytest.mark.parametrize("mark", ".,")
def test_a_mark_that_could_group_thousands_is_not_guessed(tmp_path, mark):
    counts = M.round()
    path = write(tmp_path / "m.tsv", counts.map(lambda v: f"{v:,.0f}".replace(",", mark)).to_csv(sep="\t"))
    with pytest.raises(JdebenchError, match="--decimal"):
        load(path, write_sheet(tmp_path))
    np.testing.assert_array_equal(
        load(path, write_sheet(tmp_path), decimal=".,".replace(mark, "")).X, counts.T
    )


CELL = str(M.loc["001", "S5"])
DAMAGED = {
    "text": (CSV.replace(CELL, "low"), "gene 001, sample S5 is 'low'"),
    "text, samples in rows": (M.T.to_csv().replace(CELL, "low"), "gene 001, sample S5 is 'low'"),
    "a sample of text": (M.assign(S5="<LOD").to_csv(), "gene TP53, sample S5 is '<LOD'"),
    "infinite": (CSV.replace(CELL, "-Inf"), "gene 001, sample S5 is -inf"),
    "mixed marks": (TEXTS["csv2"].replace(CELL.replace(".", ","), "1.25"), "sample S5 is '1.25'"),
    "cut short": (CSV[:-30], "line 16 .* has 9 cells"),
    "open quotes": (
        M.assign(about=['"a', "b", 'c"', *"d" * 12])
        .rename(index={"a b,c": "x"})
        .to_csv(quoting=csv.QUOTE_NONE, quotechar="'"),
        "unclosed quotation",
    ),
    "short gct": (GCT[: GCT.index("g8")], "declares 15 genes"),
    "short geo": (GEO[: GEO.index('"g8')], "lacks its last line"),
    "empty geo": (GEO[: GEO.index('"TP53')] + "!series_matrix_table_end\n", "holds no values"),
    "sample twice": (
        M.assign(again=1.5).rename(columns={"again": "S1"}).to_csv(),
        "sample S1 more than once",
    ),
    "empty": ("\n", "is empty"),
    "header only": (HEADER, "no table"),
    "a sheet": (sheet().to_csv(index=False), "no column of numbers"),
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_damage_is_named(tmp_path, damage):
    text, cause = DAMAGED[damage]
    with pytest.raises(JdebenchError, match=cause):
        load(write(tmp_path / "m.txt", text), write_sheet(tmp_path))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("m.csv", CSV.encode("utf-16"), "not UTF-8"),
        (
            "m.csv",
            (CSV + "x,1,1,1,1,1,1,1,1,1,1,1,1\n" * 900 + "é" + ",1" * 12).encode("cp1252"),
            "not UTF-8",
        ),
        ("m.csv.gz", gzip.compress(CSV.encode())[:-40], "cannot be read"),
        ("m.xlsx", CSV.encode(), "not a readable workbook"),
        ("m.parquet", CSV.encode(), "not a readable Parquet"),
    ],
    ids=["utf-16", "cp1252", "gzip", "xlsx", "parquet"],
)
def test_wrong_bytes_are_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(JdebenchError, match=cause):
        load(tmp_path / name, write_sheet(tmp_path))


@pytest.mark.parametrize(("module", "limit"), [(limits, "MAX_CELLS"), (delimited, "MAX_TEXT_BYTES")])
def test_size_limits(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 150)
    with pytest.raises(JdebenchError, match="limit"):
        load(write(tmp_path / "m.csv", CSV), two_classes=False)


def mangled(text, rng):
    for _ in range(rng.integers(1, 4)):
        start = rng.integers(len(text) + 1) // rng.choice([1, 10])
        text = text[:start] + rng.choice(["", *'",;\t\n #x']) + text[start + rng.choice([0, 1, 9, 2000]) :]
    return text


@pytest.mark.parametrize("seed", range(3))
def test_random_damage_never_gives_a_traceback(tmp_path, seed):
    rng, outcomes = np.random.default_rng(seed), set()
    for text in TEXTS.values():
        listed = sheet().to_csv(index=False)
        texts = (mangled(text, rng), listed) if rng.random() < 0.7 else (text, mangled(listed, rng))
        paths = [write(tmp_path / name, content) for name, content in zip("ms", texts, strict=True)]
        try:
            outcomes.add(load(*paths[: rng.choice([1, 2, 2])], two_classes=False).X.size > 0)
        except JdebenchError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.filterwarnings("ignore:Element .* was written without encoding")
def test_an_old_h5ad_file_lists_only_its_named_layers(tmp_path):
    h5py = pytest.importorskip("h5py")
    write_h5ad(path := tmp_path / "old.h5ad", np.asarray)
    with h5py.File(path, "a") as file:
        file.attrs.clear()
    with pytest.raises(JdebenchError, match=r"Unknown layer 'absent'\. Choices: X\b") as refusal:
        h5ad_layout(path, "absent")
    assert "None" not in str(refusal.value)
